package recordings

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/notify"
)

const maxTopic = 200 // characters

var (
	errPastExpiry   = fault.Define(fault.Invalid, "expiry_past", "到期时间已过", "That time has passed")
	errExpiryFormat = fault.Define(fault.Invalid, "bad_time", "时间格式应为 2027-03-15T09:00:00Z", "Write the time as 2027-03-15T09:00:00Z")
	errNoLink       = fault.Define(fault.NotFound, "no_link", "此链接已被撤销，请重新创建", "The link has been revoked; please create another")
)

// SharingChange sets the switches of [recording.Sharing], and the departments that may watch. A nil field stays as it is.
type SharingChange struct {
	Participants, Company, Download *bool
	Departments                     *[]store.ID
}

// Edit renames one of the caller's recordings, or changes who may watch it. A nil argument changes nothing.
func (s *Service) Edit(by workflow.Caller, id store.ID, topic *string, sharing *SharingChange) (*recording.Recording, error) {
	return s.editOwn(by, id, func(tx *store.Tx, r *recording.Recording) (err error) {
		workflow.SetIfGiven(&r.Topic, topic)
		if r.Topic, err = normalize.Required(r.Topic, maxTopic); err != nil || sharing == nil {
			return fault.InField("topic", err)
		}
		return Share(tx, by, r, *sharing)
	})
}

// Share changes who may see one of the caller's recordings. The caller stores the result.
func Share(tx *store.Tx, by workflow.Caller, r *recording.Recording, change SharingChange) (err error) {
	before, knew := r.Sharing, namedAudience(tx, r)
	workflow.SetIfGiven(&r.Sharing.Participants, change.Participants)
	workflow.SetIfGiven(&r.Sharing.Company, change.Company)
	workflow.SetIfGiven(&r.Sharing.Download, change.Download)
	r.GroupID = by.User.GroupID
	if r.Attendees, err = (attendance.Run{MeetingID: r.MeetingID, StartedAt: r.RoomOpenedAt}).Users(tx); err != nil {
		return err
	}
	var changes audit.Changes
	changes.Bool(fault.NewText("参会人", "participants"), before.Participants, r.Sharing.Participants)
	changes.Bool(fault.NewText("全公司", "company"), before.Company, r.Sharing.Company)
	changes.Bool(fault.NewText("下载", "download"), before.Download, r.Sharing.Download)
	if change.Departments != nil {
		tree, wanted := account.NewTree(tx), account.SetOf(*change.Departments...)
		for _, id := range wanted.IDs() {
			if !slices.Contains(r.Departments, id) && !tree.IsVisible(id, account.HiddenFrom(tx, by.User)) {
				return fault.InField("departments", account.ErrForeignDepartment)
			}
		}
		changes.Text(fault.NewText("部门", "departments"), tree.Describe(account.SetOf(r.Departments...)), tree.Describe(wanted))
		r.Departments = wanted.IDs()
	}
	event := notify.Event{
		Title: fault.NewText(by.User.DisplayName+" 分享了会议录制", by.User.DisplayName+" has shared a recording"), Text: func(fault.Language, string) string { return r.Topic },
		Button: notify.Open, Path: "/recordings?shelf=shared", At: by.Now, Language: by.Language,
	}
	if r.Kind != recording.KindVideo {
		event.Title = fault.NewText(by.User.DisplayName+" 分享了会议转写", by.User.DisplayName+" has shared a transcript")
		event.Path += "&tab=transcripts"
	}
	event.Notice = notify.Shared(event.Title, by.User, r)
	newcomers := slices.DeleteFunc(namedAudience(tx, r), func(id store.ID) bool {
		_, known := slices.BinarySearch(knew, id)
		return known || id == by.User.ID
	})
	return errors.Join(notify.Emit(tx, event, newcomers...), logSharing(tx, by, r, changes))
}

// namedAudience lists in order who may watch a recording as a participant or through a department. Sharing with the whole
// company sends no cards.
func namedAudience(tx *store.Tx, r *recording.Recording) []store.ID {
	users := account.InDepartments(tx, r.Departments)
	if r.Sharing.Participants {
		users = append(users, r.Attendees...)
	}
	slices.Sort(users)
	return users
}

// SetLink shares one of the caller's recordings by a link. An existing link keeps its address, and gets the
// new passcode and expiry. An empty passcode means none, and a zero time means that the link never expires.
func (s *Service) SetLink(by workflow.Caller, id store.ID, passcode string, expiresAt time.Time) (*recording.Recording, error) {
	return s.editOwn(by, id, func(tx *store.Tx, r *recording.Recording) error {
		link := recording.Link{Token: cmp.Or(r.Link.Token, rand.Text()), Passcode: normalize.Code(passcode), ExpiresAt: expiresAt}
		if link.Expired(by.Now) {
			return fault.InField("expiresAt", errPastExpiry)
		}
		return replaceLink(tx, by, r, link)
	})
}

// LinkChange changes an existing link. A nil field stays as it is, and "" removes the value.
type LinkChange struct {
	Passcode  *string
	ExpiresAt *string // in RFC 3339
}

// EditLink changes the link of one of the caller's recordings. It never creates a link.
func (s *Service) EditLink(by workflow.Caller, id store.ID, change LinkChange) (*recording.Recording, error) {
	return s.editOwn(by, id, func(tx *store.Tx, r *recording.Recording) error {
		link := r.Link
		if link.Token == "" {
			return errNoLink
		}
		if change.Passcode != nil {
			link.Passcode = normalize.Code(*change.Passcode)
		}
		switch expiry := change.ExpiresAt; {
		case expiry == nil:
		case *expiry == "":
			link.ExpiresAt = time.Time{}
		case link.ExpiresAt.UnmarshalText([]byte(*expiry)) != nil:
			return fault.InField("expiresAt", errExpiryFormat)
		case link.Expired(by.Now):
			return fault.InField("expiresAt", errPastExpiry)
		}
		return replaceLink(tx, by, r, link)
	})
}

// RevokeLink removes the link of one of the caller's recordings.
func (s *Service) RevokeLink(by workflow.Caller, id store.ID) (*recording.Recording, error) {
	return s.editOwn(by, id, func(tx *store.Tx, r *recording.Recording) error { return replaceLink(tx, by, r, recording.Link{}) })
}

func replaceLink(tx *store.Tx, by workflow.Caller, r *recording.Recording, link recording.Link) error {
	expiry := func(link recording.Link) string {
		if link.ExpiresAt.IsZero() {
			return ""
		}
		return link.ExpiresAt.UTC().Format(time.RFC3339)
	}
	var changes audit.Changes
	changes.Bool(fault.NewText("链接", "link"), r.Link.Token != "", link.Token != "")
	changes.Secret(fault.NewText("访问密码", "passcode"), r.Link.Passcode, link.Passcode)
	changes.Text(fault.NewText("有效期至", "expiry"), expiry(r.Link), expiry(link))
	r.Link = link
	return logSharing(tx, by, r, changes)
}

func logSharing(tx *store.Tx, by workflow.Caller, r *recording.Recording, changes audit.Changes) error {
	if len(changes) == 0 {
		return nil
	}
	return Audit(tx, by.Actor(), audit.SharedRecording, r, changes...)
}
