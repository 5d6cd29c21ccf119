package recordingapi

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/recording"
	"meetclub/backend/workflow/recordings"
)

func (h *Handlers) playbackRoutes() {
	rest.Handle(h.Router, "POST /recordings/{id}/open", rest.SignedIn, "Get a short-lived address to watch or download a recording", h.openRecording)
	rest.Handle(h.Router, "POST /recordings/{id}/renew", rest.Anyone, "Check that a recording may still be watched, and get a fresh address", h.renewPlayback)
	rest.HandleRaw(h.Router, "GET /recordings/{id}/file", rest.Anyone, "Read a recording's file, with your token or from such an address", h.readRecordingFile, rest.RespondsWith(rest.BytesType))
}

// recheckInterval is how long a response that is being sent may continue after the viewer has lost access.
const recheckInterval = time.Second

func fileURL(id store.ID, ticket string) string {
	return rest.Prefix + "/recordings/" + id.String() + "/file?ticket=" + ticket
}

// Opening says whether a recording is opened to watch it or to download one of its files.
type Opening struct {
	Download recording.Part `json:"download,omitempty" enum:"video,audio,chat,text,vtt,srt" doc:"Without it, the video is to be watched. The last three are its transcript."`
	Timezone string         `json:"timezone,omitempty" maxLength:"64" doc:"The IANA zone of the date in a download's name. Without a known one, the zone in the caller's profile, or else the server's."`
}

type opened struct {
	RecordingSummary
	URL     string `json:"url" doc:"Good for at least five minutes. It answers ranges."`
	Address string `json:"address" doc:"The caller's own, for the watermark of a guest."`
	Pass    string `json:"pass" doc:"Renews the address for 12 hours, for as long as the recording is shared."`
	InBin   bool   `json:"inBin" required:"false" doc:"It has been deleted, so only its owner can open it."`
}

func viewPlayback(c *rest.Call, p recordings.Playback, err error) (opened, error) {
	if err != nil {
		return opened{}, err
	}
	return opened{viewSummary(p.Recording, p.AsOwner), fileURL(p.Recording.ID, p.Ticket), c.Address, p.Pass, p.Recording.InBin()}, nil
}

func (h *Handlers) openRecording(c *rest.Call, in *rest.BodyByID[Opening]) (opened, error) {
	playback, err := h.Recordings.Open(c.Caller(), in.ID, recordings.OpenOptions(in.Body))
	return viewPlayback(c, playback, err)
}

type playbackRenewal struct {
	Pass string `json:"pass" maxLength:"1000" doc:"From the opening. One that a user got needs that user's token too."`
}

type renewedPlayback struct {
	URL string `json:"url"`
}

func (h *Handlers) renewPlayback(c *rest.Call, in *rest.BodyByID[playbackRenewal]) (renewedPlayback, error) {
	ticket, err := h.Recordings.Renew(c.Caller(), in.ID, in.Body.Pass)
	return renewedPlayback{fileURL(in.ID, ticket)}, err
}

type fileQuery struct {
	ID       store.ID       `path:"id"`
	Part     recording.Part `query:"part" enum:"video,audio,chat,text,vtt,srt" default:"video" doc:"For a caller with a token, for whom this counts as a download."`
	Timezone string         `query:"timezone" maxLength:"64" doc:"Likewise. The IANA zone of the date in the file's name; without it, the one in the caller's profile."`
	Ticket   string         `query:"ticket"`
}

var contentTypes = map[recording.Part]string{
	recording.Video: "video/mp4", recording.Audio: "audio/mp4", recording.Chat: "text/plain; charset=utf-8", recording.Thumbnail: "image/jpeg",
	recording.PlainText: "text/plain; charset=utf-8", recording.WebVTT: "text/vtt; charset=utf-8", recording.SubRip: "application/x-subrip",
}

func (h *Handlers) readRecordingFile(c *rest.Call, in *fileQuery) (*huma.StreamResponse, error) {
	file, err := h.Recordings.OpenFile(c.HTTP.Context(), c.Caller(), in.ID, in.Ticket, recordings.OpenOptions{Download: in.Part, Timezone: in.Timezone})
	if errors.Is(err, recordings.ErrNoTicket) { // Say what is wrong with the token, as a route that needs one would.
		_, err = h.Router.Identify(c.HTTP, c.HTTP.Header.Get(rest.TokenHeader), rest.SignedIn)
		err = cmp.Or[error](err, recording.ErrNoRecording)
	}
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		request, w := humachi.Unwrap(ctx)
		if w.Header().Set("Content-Type", contentTypes[file.Part]); file.DownloadName != "" {
			w.Header().Set("Content-Disposition", rest.Attachment(file.DownloadName))
		}
		if file.Stored == nil {
			_, _ = w.Write(file.Content) // It fails only if the caller has gone.
			return
		}
		defer file.Stored.Close()
		http.ServeContent(&revocableWriter{w, file.Recheck, c.Now}, request, "", file.Stored.Modified, file.Stored)
	}}, nil
}

// A revocableWriter aborts a response once the viewer has lost access. One check at the start would not do: a player asks
// for the rest of a file in one request, and reads it for as long as it plays.
type revocableWriter struct {
	http.ResponseWriter
	check     func(now time.Time) error
	checkedAt time.Time
}

func (w *revocableWriter) Write(b []byte) (int, error) {
	if now := time.Now(); now.Sub(w.checkedAt) >= recheckInterval {
		if err := w.check(now); err != nil {
			return 0, err
		}
		w.checkedAt = now
	}
	return w.ResponseWriter.Write(b)
}
