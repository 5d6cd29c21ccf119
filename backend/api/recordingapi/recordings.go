package recordingapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow/past"
	"meetclub/backend/workflow/recordings"
)

func (h *Handlers) recordingRoutes() {
	rest.Handle(h.Router, "GET /recordings/page", rest.SignedIn, "Search your cloud recordings, those shared with you, or your bin", h.listRecordings)
	rest.Handle(h.Router, "GET /recordings/space", rest.SignedIn, "Read how much of your quota is used", h.readSpace)
	rest.Handle(h.Router, "PATCH /recordings/{id}", rest.SignedIn, "Rename or share your recording", h.editRecording)
	rest.Handle(h.Router, "DELETE /recordings/{id}", rest.SignedIn, "Move your recording into the bin, or purge it from there", h.deleteRecording)
	rest.Handle(h.Router, "POST /recordings/{id}/restore", rest.SignedIn, "Take your recording out of the bin, shared with nobody", h.restoreRecording)
	rest.Handle(h.Router, "POST /recordings/{id}/retry", rest.SignedIn, "Compose your failed recording again", h.retryRecording)
}

// RecordingSummary holds the facts about a recording that anyone who may watch it can see.
type RecordingSummary struct {
	ID          store.ID       `json:"id"`
	Kind        recording.Kind `json:"kind,omitempty" enum:"transcript" doc:"Left out for a video."`
	Topic       string         `json:"topic"`
	StartedAt   time.Time      `json:"startedAt"`
	Seconds     float64        `json:"seconds"`
	Size        int64          `json:"size" doc:"In bytes, of all its files."`
	HasChat     bool           `json:"hasChat"`
	MayDownload bool           `json:"mayDownload"`
}

func viewSummary(r *recording.Recording, own bool) RecordingSummary {
	return RecordingSummary{r.ID, r.Kind, r.Topic, r.StartedAt, r.Duration.Seconds(), r.Size, r.HasChat, own || r.Sharing.Download}
}

type recordingView struct {
	RecordingSummary
	MeetingNumber string           `json:"meetingNumber"`
	OwnerName     string           `json:"ownerName"`
	Status        recording.Status `json:"status" enum:"recording,processing,ready,failed"`
	Progress      float64          `json:"progress" doc:"From 0 to 1, while it is being composed."`
	Problem       string           `json:"problem" doc:"Why it failed, or why it waits."`
	Thumbnail     string           `json:"thumbnail" doc:"A short-lived address, or empty."`
	Transcribing  transcribingView `json:"transcribing,omitzero"`
	MeetingPath   string           `json:"meetingPath" required:"false" doc:"Of the console's page of the meeting in which it was made."`

	Sharing     recording.Sharing `json:"sharing" doc:"This and the rest are for its owner."`
	Departments []rest.Named      `json:"departments,omitempty" doc:"Those that it is shared with."`
	Link        linkView          `json:"link,omitzero"`
	KeptUntil   time.Time         `json:"keptUntil,omitzero" doc:"When it goes into the bin, or is purged from it."`
}

func (h *Handlers) viewRecording(tx *store.Tx, c *rest.Call, r *recording.Recording) (view recordingView, err error) {
	own := r.OwnerID == c.User.ID
	view = recordingView{
		RecordingSummary: viewSummary(r, own), MeetingNumber: r.Number, Status: r.Status, Progress: h.Recordings.Progress(r.ID), Problem: r.Problem.In(c.Language),
		MeetingPath: past.Path(r.MeetingID, r.RoomOpenedAt),
	}
	if owner, err := account.Users.Get(tx, r.OwnerID); err == nil {
		view.OwnerName = owner.DisplayName
	}
	if r.Status == recording.Processing {
		view.Problem = h.Recordings.WhyWaiting(r.ID).In(c.Language)
	}
	if r.Status == recording.Ready && r.Kind == recording.KindVideo {
		var ticket string
		ticket, err = h.Recordings.ThumbnailTicket(c.Caller(), r.ID)
		view.Thumbnail = fileURL(r.ID, ticket)
	}
	if !own || err != nil {
		return view, err
	}
	if view.Sharing = r.Sharing; r.Link.Token != "" {
		view.Link = linkView{c.Origin + "/watch/" + r.Link.Token, r.Link.Passcode, r.Link.ExpiresAt, r.Link.Expired(c.Now)}
	}
	view.Departments = rest.NameDepartments(account.NewTree(tx), r.Departments)
	view.Transcribing = h.viewTranscribing(c, r)
	view.KeptUntil, err = recordings.KeptUntil(tx, r)
	return view, err
}

type recordingQuery struct {
	Shelf recording.Shelf `query:"shelf" enum:"mine,shared,bin" default:"mine"`
	Kind  recording.Kind  `query:"kind" enum:"transcript" doc:"Without it, videos are listed. The other routes of a recording take a transcript's ID too."`
	rest.Paging
}

func (h *Handlers) listRecordings(c *rest.Call, in *recordingQuery) (rest.Page[recordingView], error) {
	return store.Read(h.DB, func(tx *store.Tx) (rest.Page[recordingView], error) {
		filter := in.Kind.Filter().Only(recording.OnShelf(tx, in.Shelf, account.MemberOf(tx, c.User)))
		filter.Keywords = in.Keywords
		return rest.PageOf(tx, &recording.Recordings, filter, in.Paging, func(r *recording.Recording) (recordingView, error) { return h.viewRecording(tx, c, r) })
	})
}

type space struct {
	Used  int64 `json:"used" doc:"In bytes, without the bin."`
	Quota int64 `json:"quota" doc:"0 is no limit."`
}

func (h *Handlers) readSpace(c *rest.Call, _ *rest.None) (space, error) {
	used, err := h.Recordings.Space(c.User)
	return space(used), err
}

// viewChangedRecording shows the recording that a change has returned, unless the change failed.
func (h *Handlers) viewChangedRecording(c *rest.Call, r *recording.Recording, err error) (recordingView, error) {
	if err != nil {
		return recordingView{}, err
	}
	return store.Read(h.DB, func(tx *store.Tx) (recordingView, error) { return h.viewRecording(tx, c, r) })
}

type sharingForm struct {
	Participants *bool       `json:"participants,omitempty"`
	Company      *bool       `json:"company,omitempty"`
	Download     *bool       `json:"download,omitempty"`
	Departments  *[]store.ID `json:"departments,omitempty" maxItems:"100" doc:"They are replaced whole."`
}

type recordingForm struct {
	Topic   *string      `json:"topic,omitempty"`
	Sharing *sharingForm `json:"sharing,omitempty" doc:"A switch that is left out stays as it is."`
}

func (h *Handlers) editRecording(c *rest.Call, in *rest.BodyByID[recordingForm]) (recordingView, error) {
	r, err := h.Recordings.Edit(c.Caller(), in.ID, in.Body.Topic, (*recordings.SharingChange)(in.Body.Sharing))
	return h.viewChangedRecording(c, r, err)
}

type recordingDeletion struct {
	ID    store.ID        `path:"id"`
	Shelf recording.Shelf `query:"shelf" enum:"mine,bin" doc:"Where to delete it from: mine moves it into the bin, and bin purges it. Repeating either does nothing. Without this, it is deleted from wherever it is now."`
}

func (h *Handlers) deleteRecording(c *rest.Call, in *recordingDeletion) (rest.None, error) {
	return rest.None{}, h.Recordings.Delete(c.Caller(), in.ID, in.Shelf)
}

func (h *Handlers) restoreRecording(c *rest.Call, in *rest.ByID) (recordingView, error) {
	r, err := h.Recordings.Restore(c.Caller(), in.ID)
	return h.viewChangedRecording(c, r, err)
}

func (h *Handlers) retryRecording(c *rest.Call, in *rest.ByID) (recordingView, error) {
	r, err := h.Recordings.Retry(c.Caller(), in.ID)
	return h.viewChangedRecording(c, r, err)
}
