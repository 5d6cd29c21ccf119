package api

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"meetclub/backend/account"
	"meetclub/backend/audit"
	"meetclub/backend/fault"
	"meetclub/backend/recording"
	"meetclub/backend/store"
	"meetclub/backend/typed"
)

func (a *API) playbackRoutes() {
	handle(a, route{"POST /recordings/{id}/open", signedIn, "Get a short-lived address to watch or download a recording"}, a.openRecording)
	handle(a, route{"POST /recordings/open", anyone, "The same for whoever has a recording's link"}, a.openLink)
	stream(a, route{"GET /recordings/{id}/file", anyone, "Read a recording's file, with your token or from such an address"}, a.readRecordingFile)
}

const (
	// An address lasts one to two of these. It stays the same within one, so that lists do not flicker.
	permitTime = 5 * time.Minute

	// Wrong passcodes are rationed for each address and link.
	linkGuessBurst    = 10
	linkGuessInterval = time.Minute

	// Each opening is written to the audit log. A whole office may still watch from one address.
	linkOpenBurst    = 1000
	linkOpenInterval = 5 * time.Second
)

var (
	errNotReady      = fault.Define(fault.NotFound, "recording_not_ready", "录制尚未生成，或没有这个文件", "The recording is not ready, or has no such file")
	errLinkOver      = fault.Define(fault.NotFound, "link_over", "此分享链接已过期或已被撤销", "This link has expired or been revoked")
	errLinkPasscode  = fault.Define(fault.Invalid, "passcode_needed", "请输入访问密码", "Please enter the passcode")
	errWrongPasscode = fault.Define(fault.Invalid, "wrong_passcode", "访问密码错误", "The passcode is wrong")
)

// A permit is what an address is signed for, since a <video> cannot send a token.
// It is checked again at each use, so that an end of sharing takes effect at once.
type permit struct {
	Part     recording.Part `json:"part"`
	Download bool           `json:"download,omitempty"`
	User     store.ID       `json:"user,omitempty"`
	Link     string         `json:"link,omitempty"` // in place of a user; see [termsOf]
}

// termsOf changes when a link is replaced or gets another passcode.
func termsOf(link recording.Link) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(link.Token+" "+link.Passcode)))
}

func purposeOf(id store.ID) string { return "recording " + id.String() }

func (a *API) address(r *recording.Recording, p permit, now time.Time) (string, error) {
	statement, _ := json.Marshal(p) // it has only strings, numbers and booleans
	ticket, err := a.Auth.Vouch(purposeOf(r.ID), string(statement), now.Truncate(permitTime).Add(2*permitTime))
	return prefix + "/recordings/" + r.ID.String() + "/file?ticket=" + ticket, err
}

// check returns the recording if the permit holds for it now.
func (p permit) check(tx *store.Tx, id store.ID, now time.Time) (*recording.Recording, error) {
	r, err := recording.Recordings.Get(tx, id)
	if err != nil {
		return nil, err
	}
	user, err := account.Optional(account.Users.Get(tx, p.User))
	known := user != nil && !user.Disabled
	own := known && user.ID == r.OwnerID
	switch {
	case err != nil:
		return nil, err
	case !own && (!known || !r.SharedWith(user.ID, user.GroupID)) && (p.Link != termsOf(r.Link) || !r.OpensBy(r.Link.Token, now)):
		return nil, recording.ErrNoRecording
	case !own && p.Download && !r.Sharing.Download:
		return nil, fault.ErrForbidden
	case r.Status != recording.Ready, p.Part == recording.Chat && !r.HasChat:
		return nil, errNotReady
	}
	return r, nil
}

// grant checks a permit, and has the audit log say so.
func (a *API) grant(c *call, id store.ID, p permit) (*recording.Recording, error) {
	return store.Write(a.DB, func(tx *store.Tx) (*recording.Recording, error) {
		r, err := p.check(tx, id, c.Now)
		if err != nil {
			return nil, err
		}
		actor, action, details := audit.Actor{Name: "–", Address: c.Address, At: c.Now}, audit.ViewedRecording, []fault.Text{}
		if c.User != nil {
			actor = c.actor()
		}
		if p.Download {
			action, details = audit.DownloadedRecording, append(details, fault.Verbatim(p.Part.Extension()[1:]))
		}
		if p.Link != "" {
			details = append(details, fault.Say("通过分享链接", "by its link"))
		}
		return r, actor.Did(tx, action, labelOf(r), details...)
	})
}

// Opening is what a recording is opened for.
type Opening struct {
	Download recording.Part `json:"download,omitempty" enum:"video,audio,chat" doc:"Without it, the video is to be watched."`
}

type opened struct {
	RecordingSummary
	URL     string `json:"url" doc:"Good for at least five minutes. It answers ranges."`
	Address string `json:"address" doc:"The caller's own, for the watermark of a guest."`
}

func (a *API) open(c *call, id store.ID, in Opening, p permit) (opened, error) {
	p.Part, p.Download = cmp.Or(in.Download, recording.Video), in.Download != ""
	r, err := a.grant(c, id, p)
	if err != nil {
		return opened{}, err
	}
	url, err := a.address(r, p, c.Now)
	return opened{summariseRecording(r, r.OwnerID == p.User), url, c.Address}, err
}

func (a *API) openRecording(c *call, in *bodyFor[Opening]) (opened, error) {
	return a.open(c, in.ID, in.Body, permit{User: c.User.ID})
}

type linkOpening struct {
	Token    string `json:"token" doc:"The end of the link."`
	Passcode string `json:"passcode,omitempty"`
	Opening
}

func (a *API) openLink(c *call, in *body[linkOpening]) (opened, error) {
	form := in.Body
	r, err := store.Read(a.DB, func(tx *store.Tx) (*recording.Recording, error) { return recording.ByLink(tx, form.Token) })
	if err != nil || !r.OpensBy(form.Token, c.Now) {
		return opened{}, errLinkOver.Because(err)
	}
	if err := a.checkLinkPasscode(c, r.Link, form.Passcode); err != nil {
		return opened{}, err
	}
	if !a.linkOpenings.Spend(c.Address, c.Now) {
		return opened{}, fault.ErrTooMany
	}
	return a.open(c, r.ID, form.Opening, permit{Link: termsOf(r.Link)})
}

func (a *API) checkLinkPasscode(c *call, link recording.Link, passcode string) error {
	switch {
	case link.Passcode == "":
		return nil
	case passcode == "":
		return fault.At("passcode", errLinkPasscode)
	}
	return a.linkGuesses.Guess(c.Address+" "+link.Token, typed.Code(passcode), link.Passcode, c.Now, fault.At("passcode", errWrongPasscode))
}

type fileQuery struct {
	ID     store.ID       `path:"id"`
	Part   recording.Part `query:"part" enum:"video,audio,chat" default:"video" doc:"For a caller with a token, for whom this counts as a download."`
	Ticket string         `query:"ticket"`
}

var contentTypes = map[recording.Part]string{
	recording.Video: "video/mp4", recording.Audio: "audio/mp4", recording.Chat: "text/plain; charset=utf-8", recording.Thumbnail: "image/jpeg",
}

func (a *API) readRecordingFile(c *call, in *fileQuery) (storedFile, error) {
	var p permit
	var r *recording.Recording
	var err error
	switch {
	case json.NewDecoder(strings.NewReader(a.Auth.Vouched(purposeOf(in.ID), in.Ticket, c.Now))).Decode(&p) == nil:
		r, err = store.Read(a.DB, func(tx *store.Tx) (*recording.Recording, error) { return p.check(tx, in.ID, c.Now) })
	case c.User != nil:
		p = permit{Part: in.Part, Download: true, User: c.User.ID}
		r, err = a.grant(c, in.ID, p)
	default:
		_, err = a.identify(c.request.Header.Get(tokenHeader), signedIn) // which says what is wrong with it
	}
	if r == nil {
		return storedFile{}, cmp.Or[error](err, recording.ErrNoRecording)
	}
	file := storedFile{path: p.Part.In(a.Studio.Disk.Folder(r.Key)), contentType: contentTypes[p.Part]}
	if p.Download {
		file.name = typed.FileName(typed.Clip(r.Topic, 45) + " " + r.StartedAt.Format(time.DateOnly) + p.Part.Extension())
	}
	return file, err
}
