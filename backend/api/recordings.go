package api

import (
	"cmp"
	"crypto/rand"
	"errors"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/attendance"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/recording"
	"meetclub/backend/settings"
	"meetclub/backend/store"
	"meetclub/backend/studio"
	"meetclub/backend/typed"
)

func (a *API) recordingRoutes() {
	handle(a, route{"GET /recordings/page", signedIn, "Search your cloud recordings, those shared with you, or your bin"}, a.listRecordings)
	handle(a, route{"GET /recordings/space", signedIn, "Read how much of your quota is used"}, a.readSpace)
	handle(a, route{"PATCH /recordings/{id}", signedIn, "Rename or share your recording"}, a.editRecording)
	handle(a, route{"DELETE /recordings/{id}", signedIn, "Move your recording into the bin, or purge it from there"}, a.deleteRecording)
	handle(a, route{"POST /recordings/{id}/restore", signedIn, "Take your recording out of the bin"}, a.restoreRecording)
	handle(a, route{"POST /recordings/{id}/retry", signedIn, "Compose your failed recording again"}, a.retryRecording)
	handle(a, route{"PUT /recordings/{id}/link", signedIn, "Share your recording by a link, or change the link's terms"}, a.linkRecording)
	handle(a, route{"DELETE /recordings/{id}/link", signedIn, "Revoke that link"}, a.unlinkRecording)
}

var (
	errStillRecording = fault.Define(fault.Invalid, "still_recording", "请先停止录制", "Stop the recording first")
	errPastExpiry     = fault.Define(fault.Invalid, "expiry_past", "到期时间已过", "That time has passed")
)

// RecordingSummary is what anyone who may watch a recording is told.
type RecordingSummary struct {
	ID          store.ID  `json:"id"`
	Topic       string    `json:"topic"`
	StartedAt   time.Time `json:"startedAt"`
	Seconds     float64   `json:"seconds"`
	Size        int64     `json:"size" doc:"In bytes, of all its files."`
	HasChat     bool      `json:"hasChat"`
	MayDownload bool      `json:"mayDownload"`
}

func summariseRecording(r *recording.Recording, own bool) RecordingSummary {
	return RecordingSummary{r.ID, r.Topic, r.StartedAt, r.Duration.Seconds(), r.Size, r.HasChat, own || r.Sharing.Download}
}

type linkView struct {
	URL       string    `json:"url"`
	Passcode  string    `json:"passcode"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
}

type recordingView struct {
	RecordingSummary
	MeetingNumber string           `json:"meetingNumber"`
	OwnerName     string           `json:"ownerName"`
	Status        recording.Status `json:"status" enum:"recording,processing,ready,failed"`
	Progress      float64          `json:"progress" doc:"From 0 to 1, while it is being composed."`
	Problem       string           `json:"problem" doc:"Why it failed, or why it waits."`
	Thumbnail     string           `json:"thumbnail" doc:"A short-lived address, or empty."`

	Sharing   recording.Sharing `json:"sharing" doc:"This and the rest are for its owner."`
	Link      linkView          `json:"link,omitzero"`
	KeptUntil time.Time         `json:"keptUntil,omitzero" doc:"When it goes into the bin, or is purged from it."`
}

func (a *API) viewRecording(tx *store.Tx, c *call, r *recording.Recording) (view recordingView, err error) {
	own := r.OwnerID == c.User.ID
	view = recordingView{
		RecordingSummary: summariseRecording(r, own), MeetingNumber: r.Number, Status: r.Status, Progress: a.Studio.Progress(r.ID), Problem: r.Problem.In(c.Language),
	}
	if owner, err := account.Users.Get(tx, r.OwnerID); err == nil {
		view.OwnerName = owner.DisplayName
	}
	if r.Status == recording.Processing && !a.Studio.CanCompose() {
		view.Problem = studio.NoFFmpeg.In(c.Language)
	}
	if r.Status == recording.Ready {
		view.Thumbnail, err = a.address(r, permit{Part: recording.Thumbnail, User: c.User.ID}, c.Now)
	}
	if !own || err != nil {
		return view, err
	}
	if view.Sharing = r.Sharing; r.Link.Token != "" {
		view.Link = linkView{c.origin + "/watch/" + r.Link.Token, r.Link.Passcode, r.Link.ExpiresAt}
	}
	view.KeptUntil, err = studio.KeptUntil(tx, r)
	return view, err
}

type recordingQuery struct {
	Shelf recording.Shelf `query:"shelf" enum:"mine,shared,bin" default:"mine"`
	Paging
}

func (a *API) listRecordings(c *call, in *recordingQuery) (page[recordingView], error) {
	return store.Read(a.DB, func(tx *store.Tx) (page[recordingView], error) {
		filter := store.Filter{Keywords: in.Keywords}.Only(recording.On(tx, in.Shelf, c.User.ID, c.User.GroupID))
		return pageOf(tx, &recording.Recordings, filter, in.Paging, func(r *recording.Recording) (recordingView, error) { return a.viewRecording(tx, c, r) })
	})
}

type space struct {
	Used  int64 `json:"used" doc:"In bytes, without the bin."`
	Quota int64 `json:"quota" doc:"0 is no limit."`
}

func spaceOf(tx *store.Tx, user *account.User) (space, error) {
	used, usedErr := recording.Used(tx, user.ID)
	policy, policyErr := settings.ChainOf(user.GroupID, user.ID).Resolve(tx)
	return space{used, policy.Quota()}, errors.Join(usedErr, policyErr)
}

func (a *API) readSpace(c *call, _ *none) (space, error) {
	return store.Read(a.DB, func(tx *store.Tx) (space, error) { return spaceOf(tx, c.User) })
}

func ownRecording(tx *store.Tx, c *call, id store.ID) (*recording.Recording, error) {
	r, err := recording.Recordings.Get(tx, id)
	if err == nil && r.OwnerID != c.User.ID {
		return nil, recording.ErrNoRecording
	}
	return r, err
}

// changeRecording saves a change to one of the caller's own, and shows what it leaves.
func (a *API) changeRecording(c *call, id store.ID, change func(*store.Tx, *recording.Recording) error) (recordingView, error) {
	return store.Write(a.DB, func(tx *store.Tx) (recordingView, error) {
		r, err := ownRecording(tx, c, id)
		if err == nil {
			err = change(tx, r)
		}
		if err == nil {
			err = recording.Recordings.Put(tx, r)
		}
		if err != nil {
			return recordingView{}, err
		}
		return a.viewRecording(tx, c, r)
	})
}

func labelOf(r *recording.Recording) string { return r.Topic + " (#" + r.ID.String() + ")" }

func onOrOff(field fault.Text, on bool) fault.Text {
	return audit.Changed(field, map[bool]fault.Text{true: fault.Say("开", "on"), false: fault.Say("关", "off")}[on])
}

type recordingForm struct {
	Topic   *string            `json:"topic,omitempty"`
	Sharing *recording.Sharing `json:"sharing,omitempty"`
}

func (a *API) editRecording(c *call, in *bodyFor[recordingForm]) (recordingView, error) {
	return a.changeRecording(c, in.ID, func(tx *store.Tx, r *recording.Recording) (err error) {
		set(&r.Topic, in.Body.Topic)
		if r.Topic, err = typed.Required(r.Topic, 200); err != nil || in.Body.Sharing == nil {
			return fault.At("topic", err)
		}
		r.Sharing, r.GroupID = *in.Body.Sharing, c.User.GroupID
		r.Attendees, err = attendance.Run{MeetingID: r.MeetingID, StartedAt: r.RoomAt}.Users(tx)
		return errors.Join(err, c.actor().Did(tx, audit.SharedRecording, labelOf(r), onOrOff(fault.Say("参会者", "participants"), r.Sharing.Participants),
			onOrOff(fault.Say("全公司", "company"), r.Sharing.Company), onOrOff(fault.Say("下载", "download"), r.Sharing.Download)))
	})
}

func (a *API) deleteRecording(c *call, in *byID) (none, error) {
	r, err := store.Read(a.DB, func(tx *store.Tx) (*recording.Recording, error) { return ownRecording(tx, c, in.ID) })
	if err != nil || r.Status == recording.Running {
		return none{}, cmp.Or[error](err, errStillRecording)
	}
	return none{}, a.Studio.Delete(r, c.Now, func(tx *store.Tx) error { return c.actor().Did(tx, audit.DeletedRecording, labelOf(r)) })
}

func (a *API) restoreRecording(c *call, in *byID) (recordingView, error) {
	return a.changeRecording(c, in.ID, func(tx *store.Tx, r *recording.Recording) error {
		room, err := spaceOf(tx, c.User)
		switch {
		case err != nil || !r.Binned():
			return err
		case room.Quota > 0 && room.Used+r.Size > room.Quota:
			return recording.ErrQuota
		}
		r.DeletedAt, r.RestoredAt = time.Time{}, c.Now
		return c.actor().Did(tx, audit.RestoredRecording, labelOf(r))
	})
}

func (a *API) retryRecording(c *call, in *byID) (recordingView, error) {
	defer a.Recorded()
	return a.changeRecording(c, in.ID, func(_ *store.Tx, r *recording.Recording) error {
		if r.Status == recording.Failed {
			r.Status, r.Problem = recording.Processing, fault.Text{}
		}
		return nil
	})
}

type linkForm struct {
	Passcode  string    `json:"passcode,omitempty" maxLength:"32"`
	ExpiresAt time.Time `json:"expiresAt,omitzero" required:"false"`
}

var aLink = fault.Say("链接", "link")

func (a *API) linkRecording(c *call, in *bodyFor[linkForm]) (recordingView, error) {
	return a.changeRecording(c, in.ID, func(tx *store.Tx, r *recording.Recording) error {
		if at := in.Body.ExpiresAt; !at.IsZero() && at.Before(c.Now) {
			return fault.At("expiresAt", errPastExpiry)
		}
		r.Link = recording.Link{Token: cmp.Or(r.Link.Token, rand.Text()), Passcode: typed.Code(in.Body.Passcode), ExpiresAt: in.Body.ExpiresAt}
		return c.actor().Did(tx, audit.SharedRecording, labelOf(r), onOrOff(aLink, true))
	})
}

func (a *API) unlinkRecording(c *call, in *byID) (recordingView, error) {
	return a.changeRecording(c, in.ID, func(tx *store.Tx, r *recording.Recording) error {
		r.Link = recording.Link{}
		return c.actor().Did(tx, audit.SharedRecording, labelOf(r), onOrOff(aLink, false))
	})
}
