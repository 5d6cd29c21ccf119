package recordings

import (
	"cmp"
	"context"
	"errors"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow"
)

// ErrNoTicket is returned by [Service.OpenFile] to a caller who has no valid ticket and is not signed in.
var ErrNoTicket = errors.New("no valid playback ticket")

var errPassExpired = fault.Define(fault.NotFound, "pass_over", "本次观看已超时，请重新打开", "This viewing has timed out; please open the recording again")

// OpenOptions say what a recording is opened for.
type OpenOptions struct {
	Download recording.Part // the file to download; with "", the video is watched
	Timezone string         // of the date in a download's name
}

// Playback is an opened recording.
type Playback struct {
	Recording *recording.Recording
	AsOwner   bool   // false if it was opened by its link, even by the owner
	Ticket    string // for [Service.OpenFile]
	Pass      string // for [Service.Renew]
}

// Open starts watching or downloading a recording that is the caller's or is shared with them, and writes that to the audit log.
func (s *Service) Open(by workflow.Caller, id store.ID, options OpenOptions) (Playback, error) {
	return s.open(by, id, options, grant{User: by.User.ID})
}

func (s *Service) open(by workflow.Caller, id store.ID, options OpenOptions, g grant) (Playback, error) {
	g.Part, g.Download = cmp.Or(options.Download, recording.Video), options.Download != ""
	if g.Download {
		g.Zone, g.Language = viewerZone(by.User, options.Timezone), by.Language
	}
	if err := s.checkReadable(g, id, by.Now); err != nil {
		return Playback{}, err
	}
	r, err := s.checkAndAudit(by, g, id)
	if err != nil {
		return Playback{}, err
	}
	ticket, ticketErr := s.signTicket(id, g, by.Now)
	pass, passErr := s.signGrant(passPurpose(id), grant{Part: recording.Video, User: g.User, Link: g.Link}, by.Now.Add(passLifetime))
	return Playback{r, r.OwnerID == g.User, ticket, pass}, errors.Join(ticketErr, passErr)
}

// checkReadable says at the opening why a file that may be elsewhere cannot be had. A player could not show the reason.
func (s *Service) checkReadable(g grant, id store.ID, now time.Time) error {
	if s.Disk.Backing == (blob.Backing{}) || g.Part.IsTranscript() {
		return nil
	}
	r, err := s.checkGrant(g, id, now)
	if err != nil || r.Kind != recording.KindVideo {
		return err
	}
	file, err := s.Disk.Files().Open(context.Background(), g.Part.Of(r.Key))
	if err != nil {
		return err
	}
	return file.Close()
}

// Renew exchanges a pass for a fresh ticket. A player calls it every few seconds, even when it has
// buffered the whole file, to learn whether the recording is still shared. So it writes nothing.
func (s *Service) Renew(by workflow.Caller, id store.ID, pass string) (ticket string, err error) {
	g, _, err := s.checkPass(by, id, pass)
	if err != nil {
		return "", err
	}
	return s.signTicket(id, g, by.Now)
}

func (s *Service) checkPass(by workflow.Caller, id store.ID, pass string) (grant, *recording.Recording, error) {
	g, ok := s.verifyGrant(passPurpose(id), pass, by.Now)
	if !ok || g.User != 0 && (by.User == nil || by.User.ID != g.User) {
		return g, nil, errPassExpired
	}
	r, err := s.checkGrant(g, id, by.Now)
	if errors.Is(err, recording.ErrNoRecording) && g.Link != "" {
		err = s.linkGrantError(g, id, by.Now)
	}
	return g, r, err
}

// CheckPass returns the recording that a pass was given for, if the caller may still see it. The user is nil if it was
// opened by its link.
func (s *Service) CheckPass(by workflow.Caller, id store.ID, pass string) (*recording.Recording, *account.User, error) {
	g, r, err := s.checkPass(by, id, pass)
	if g.User == 0 {
		return r, nil, err
	}
	return r, by.User, err
}

// ThumbnailTicket returns the caller's ticket for a recording's thumbnail. Their access is checked when it is used.
func (s *Service) ThumbnailTicket(by workflow.Caller, id store.ID) (string, error) {
	return s.signTicket(id, grant{Part: recording.Thumbnail, User: by.User.ID}, by.Now)
}

// File is one file of a recording that a caller may read.
type File struct {
	Stored       *blob.File // The caller must close it.
	Content      []byte     // in place of a stored file, for an exported transcript
	Part         recording.Part
	DownloadName string // "" if the file is played rather than saved

	// Recheck fails once the caller has lost access. Call it now and then during a long transfer.
	Recheck func(now time.Time) error
}

// OpenFile returns the file that a ticket is for. A signed-in caller without
// a valid ticket gets the file that options names, which is audited as a download.
func (s *Service) OpenFile(ctx context.Context, by workflow.Caller, id store.ID, ticket string, options OpenOptions) (file File, err error) {
	var r *recording.Recording
	g, valid := s.verifyGrant(ticketPurpose(id), ticket, by.Now)
	switch {
	case valid:
		r, err = s.checkGrant(g, id, by.Now)
	case by.User != nil:
		g = grant{Part: cmp.Or(options.Download, recording.Video), Download: true, User: by.User.ID, Zone: viewerZone(by.User, options.Timezone), Language: by.Language}
		r, err = s.checkAndAudit(by, g, id)
	default:
		err = ErrNoTicket
	}
	if err != nil {
		return File{}, err
	}
	file = File{Part: g.Part, Recheck: func(now time.Time) error {
		_, err := s.checkGrant(g, id, now)
		return err
	}}
	if g.Download {
		file.DownloadName = downloadName(r, g)
	}
	if g.Part.IsTranscript() {
		file.Content, err = store.Read(s.DB, func(tx *store.Tx) ([]byte, error) { return export(tx, r, g) })
	} else {
		file.Stored, err = s.Disk.Files().Open(ctx, g.Part.Of(r.Key))
	}
	return file, err
}

// viewerZone returns the named time zone, or else the one in the user's profile. An unknown name is
// ignored rather than refused: a browser may know newer zones than we do, and only a file's name depends on it.
func viewerZone(user *account.User, named string) string {
	if _, err := meeting.Zone(named); err == nil && named != "" {
		return named
	}
	if user != nil {
		return user.Timezone
	}
	return ""
}

func downloadName(r *recording.Recording, g grant) string {
	started := r.StartedAt
	if zone, err := meeting.Zone(g.Zone); err == nil && g.Zone != "" {
		started = started.In(zone)
	}
	return normalize.FileName(normalize.Truncate(r.Topic, 45) + " " + started.Format(time.DateOnly) + g.Part.Extension())
}
