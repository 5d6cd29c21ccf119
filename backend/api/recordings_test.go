package api_test

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest/mediaclient"
	"meetclub/backend/media/sfu"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/outside"
	"meetclub/backend/workflow/live/room"
)

func awaitStatus(c *apitest.Client, status string) (row fields) {
	c.T.Helper()
	apitest.Until(c.T, "the recording is "+status, func() bool {
		if list := rows(c, "/recordings/page"); len(list) > 0 {
			row = list[0]
		}
		return row["status"] == status
	})
	return row
}

func watch(t *testing.T, reply apitest.Reply) apitest.DecodedVideo {
	require.Equal(t, "video/mp4", reply.Header.Get("Content-Type"), "%.200s", reply.Body)
	path := filepath.Join(t.TempDir(), "film.mp4")
	require.NoError(t, os.WriteFile(path, reply.Body, 0o600))
	return apitest.DecodeVideo(t, path)
}

func play(t *testing.T, c *mediaclient.Client, source sfu.Source, clip mediaclient.Clip) *mediaclient.Layer {
	layer, err := c.PublishClip(source, clip)
	require.NoError(t, err)
	return layer
}

// speakInRecording opens a microphone, and returns once the server with this data folder has recorded d of it.
func speakInRecording(t *testing.T, who *apitest.Person, clip mediaclient.Clip, data string, d time.Duration) {
	voice := play(t, who.Media(), sfu.Microphone, clip)
	apitest.AwaitCapture(t, data, 1)
	apitest.PlayOn(t, voice, d)
}

func TestARecordingHasItsColoursAndTonesInStepThroughAKill(t *testing.T) {
	blue, cyan, high := apitest.VideoClip(t, "color=blue:640x360", 1), apitest.VideoClip(t, "color=cyan:800x600", 1), apitest.Tone(t, 1000)
	lips := apitest.NewLipSync(t)
	s := apitest.Start(t)
	number := s.Owner.Call("POST /meetings", fields{"topic": "周会: A/B", "options": fields{"autoRecord": "cloud"}}).Text("number")
	host, _ := s.Owner.Join(room.Join{Number: number, Microphone: true, Camera: true})
	hostMedia := host.Media()
	lips.Publish(hostMedia)
	apitest.AwaitCapture(t, s.Config.Data, 2)
	apitest.PlayOn(t, lips.Voice, 2*time.Second)
	lips.Change()

	ann, annSeat := s.Guest.Join(room.Join{Number: number, Name: "安娜", Microphone: true, Camera: true})
	annMedia := ann.Media()
	play(t, annMedia, sfu.Camera, blue)
	play(t, annMedia, sfu.Microphone, high)
	ann.Send(room.Say{Text: "大家好"})
	apitest.AwaitCapture(t, s.Config.Data, 4)
	apitest.PlayOn(t, lips.Voice, 2*time.Second)
	host.Send(room.Stop{Seat: annSeat.Self, Source: room.Microphone})
	host.Send(room.Share{On: true})
	play(t, hostMedia, sfu.Screen, cyan)
	apitest.AwaitCapture(t, s.Config.Data, 5)
	apitest.PlayOn(t, lips.Voice, 3*time.Second)

	started, _ := time.Parse(time.RFC3339, awaitStatus(s.Owner, "recording")["startedAt"].(string))
	killedAt := time.Since(started)
	after := s.AfterKill(func(c *server.Config) { c.SeatGrace = time.Millisecond })
	assert.Subset(t, awaitStatus(after.Owner, "ready"), fields{"meetingNumber": number, "hasChat": true})
	reply := after.Owner.Call("GET /recordings/1/file")
	assert.Contains(t, reply.Header.Get("Content-Disposition"), "%E5%91%A8%E4%BC%9A_%20A_B%20")
	video := watch(t, reply)
	assert.Greater(t, video.Length(), killedAt-5*time.Second)

	shows := func(from time.Duration, colour string, x float64) time.Duration {
		return video.First(from, func(at time.Duration) bool { return video.Colour(at, x, .5) == colour })
	}
	changed := lips.Check(video)
	joined := shows(changed, "blue", .75)
	shared := shows(joined, "cyan", .4)
	require.Less(t, shared, video.Length())
	both, last := video.First(changed, func(at time.Duration) bool { return video.HasTone(at, 700) && video.HasTone(at, 1000) }), video.Length()-200*time.Millisecond
	assert.Less(t, both, shared)
	assert.Equal(t, []any{"lime", false}, []any{video.Colour(last, .93, .5), video.HasTone(last, 1000)}, "the speaker is beside the screen, and the muted one is silent")

	assert.Contains(t, string(after.Owner.Call("GET /recordings/1/file?part=chat").Body), "安娜\t大家好")
	assert.Equal(t, "audio/mp4", after.Owner.Call("GET /recordings/1/file?part=audio").Header.Get("Content-Type"))
	assert.Equal(t, 206, after.Owner.With("Range", "bytes=100-199").Call("GET /recordings/1/file").Status)
	apitest.Until(t, "the capture is deleted", func() bool {
		left, _ := filepath.Glob(filepath.Join(after.Config.Data, "recordings/*/tape"))
		return len(left) == 0
	})
}

// recordBriefly has a host record a little audio, with others in the room.
func recordBriefly(t *testing.T, s *apitest.Server, by *apitest.Client, others ...*apitest.Client) {
	number := by.Call("POST /meetings", fields{"topic": "Brief"}).Text("number")
	host, _ := by.Join(room.Join{Number: number, Microphone: true})
	for _, other := range others {
		other.Join(room.Join{Number: number})
	}
	host.Send(room.Record{Cloud: room.CloudOn})
	speakInRecording(t, host, apitest.Tone(t, 400), s.Config.Data, 500*time.Millisecond)
	host.Send(room.End{})
	records(s.Owner, 1+len(others), 1+len(others))
}

func TestARecordingIsPrivateUntilSharedAndGoesByTheBin(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	hostID, host := addAndSignIn(s, "host", fields{"groupId": east})
	_, attendee := addAndSignIn(s, "attendee", nil)
	_, colleague := addAndSignIn(s, "colleague", fields{"groupId": east})
	recordBriefly(t, s, host, attendee)
	row := awaitStatus(host, "ready")
	get := func(url string) int { return s.Guest.Call("GET /" + url).Status }
	assert.Equal(t, 200, get(row["thumbnail"].(string)))

	watchers := func() (may []bool) {
		for _, c := range []*apitest.Client{attendee, colleague, s.Owner} {
			opens := c.Call("POST /recordings/1/open", fields{}).Status == 200
			require.Equal(t, opens, len(rows(c, "/recordings/page?shelf=shared")) == 1)
			may = append(may, opens)
		}
		return may
	}
	share := func(participants, company, download bool) {
		host.Call("PATCH /recordings/1", fields{"sharing": fields{"participants": participants, "company": company, "download": download}}).OK()
	}
	assert.Equal(t, []bool{false, false, false}, watchers())
	s.Guest.Call("GET /recordings/1/file").Refused(401, "A0200")
	for _, route := range []string{"PATCH /recordings/1", "DELETE /recordings/1", "PUT /recordings/1/link", "POST /recordings/1/restore", "GET /recordings/1/file"} {
		s.Owner.Call(route, fields{}).Refused(404, "A0401")
	}
	share(true, false, false)
	assert.Equal(t, []bool{true, false, false}, watchers())
	attendee.Call("GET /recordings/1/file").Refused(401, "A0301")
	address := attendee.Call("POST /recordings/1/open", fields{}).Text("url")
	assert.Equal(t, 200, get(address))
	share(false, true, true)
	assert.Equal(t, []bool{false, true, false}, watchers())
	assert.Equal(t, 404, get(address), "an address dies with the sharing")

	host.Call("PUT /recordings/1/link", fields{"expiresAt": "2020-01-01T00:00:00Z"}).Invalid("expiresAt")
	link := func(terms fields) string {
		_, token, _ := strings.Cut(host.Call("PUT /recordings/1/link", terms).OK()["link"].(fields)["url"].(string), "/watch/")
		return token
	}
	token := link(fields{"passcode": "4321"})
	open := func(passcode string) apitest.Reply {
		return s.Guest.Call("POST /recordings/open", fields{"token": token, "passcode": passcode, "download": "audio"})
	}
	open("1").Invalid("passcode")
	address = open("４３２１").Text("url")
	assert.Equal(t, 200, get(address))
	host.Call("DELETE /recordings/1/link").OK()
	assert.Equal(t, []any{404, "link_over"}, []any{get(address), open("4321").Reason})
	token = link(fields{"expiresAt": time.Now().Add(time.Second)})
	apitest.Until(t, "the link expires", func() bool { return open("").Reason == "link_over" })
	assert.Contains(t, column(s.Owner, "/audit/page?keywords=Downloaded", "detail"), "m4a; by its link")
	assert.Contains(t, column(s.Owner, "/audit/page?keywords=Watched", "actor"), "attendee (attendee@example.com)")

	host.Call("DELETE /recordings/1").OK()
	assert.Equal(t, []bool{false, false, false}, watchers())
	assert.Equal(t, []any{"Brief"}, column(host, "/recordings/page?shelf=bin&keywords=brief", "topic"))
	assert.Equal(t, true, host.Call("POST /recordings/1/open", fields{}).OK()["inBin"])
	host.Call("POST /recordings/1/restore").OK()
	assert.Equal(t, false, host.Call("POST /recordings/1/open", fields{}).OK()["inBin"])
	s.Owner.Call("POST /users/delete", fields{"ids": hostID, "transferTo": 1}).OK()
	s.Owner.Call("DELETE /recordings/1").OK()
	s.Owner.Call("DELETE /recordings/1").OK()
	left, _ := os.ReadDir(filepath.Join(s.Config.Data, "recordings"))
	assert.Empty(t, left)
}

func TestWithoutFFmpegItWaitsAndAFailureCanBeRetried(t *testing.T) {
	outside.UsesProgram(t)
	t.Parallel()
	program := filepath.Join(t.TempDir(), "ffmpeg")
	s := apitest.Start(t, func(c *server.Config) { c.FFmpeg = program })
	recordBriefly(t, s, s.Owner)
	assert.Contains(t, awaitStatus(s.Owner, "processing")["problem"], "apt install ffmpeg")
	assert.Contains(t, s.Owner.Call("GET /dashboard").Text("warnings"), "ffmpeg")

	install := func(name string) {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		_ = os.Remove(program)
		require.NoError(t, os.Symlink(path, program))
	}
	install("false")
	s.Restart()
	assert.Contains(t, awaitStatus(s.Owner, "failed")["problem"], "tried again")
	install("ffmpeg")
	s.Owner.Call("POST /recordings/1/retry").OK()
	awaitStatus(s.Owner, "ready")
	video := watch(t, s.Owner.Call("GET /recordings/1/file"))
	assert.Less(t, video.First(0, func(at time.Duration) bool { return video.HasTone(at, 400) }), video.Length())
}

func TestAnFFmpegWithoutLibx264IsNamedAndRecordingsWaitForAnother(t *testing.T) {
	outside.UsesProgram(t)
	t.Parallel()
	program := apitest.FFmpegWithout(t, "libx264")
	s := apitest.Start(t, func(c *server.Config) { c.FFmpeg = program })
	assert.Contains(t, s.Owner.Call("GET /dashboard").Text("warnings"), "lacks libx264")
	recordBriefly(t, s, s.Owner)
	assert.Contains(t, awaitStatus(s.Owner, "processing")["problem"], "lacks libx264")

	full, err := exec.LookPath("ffmpeg")
	require.NoError(t, errors.Join(err, os.Remove(program), os.Symlink(full, program)))
	awaitStatus(s.Owner, "ready")
	assert.NotContains(t, s.Owner.Call("GET /dashboard").Text("warnings"), "ffmpeg")
}

func TestAFullDiskAndPolicyStopRecordingAndNothingElse(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *server.Config) { c.ReserveMB = math.MaxInt32 })
	host, _ := s.Owner.Join(room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "x"}).Text("number")})
	host.Send(room.Record{Cloud: room.CloudOn})
	assert.Contains(t, apitest.Next[room.Refused](host).Msg, "disk is nearly full")
	host.Send(room.Say{Text: "still here"})
	apitest.Next[room.ChatLine](host)
	assert.Empty(t, rows(s.Owner, "/recordings/page"))

	s.Owner.Call("PUT /profile/policy", fields{"key": "recordingQuota", "value": "500"}).Refused(401, "A0301")
	s.Owner.Call("PUT /account/policy", fields{"key": "cloudRecording", "value": "off", "locked": true}).Into(new([]any))
	s.Owner.Call("POST /meetings", fields{"topic": "x", "options": fields{"autoRecord": "cloud"}}).Refused(401, "A0301")
	host, _ = s.Owner.Join(room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "y"}).Text("number")})
	host.Send(room.Record{Cloud: room.CloudOn})
	assert.Equal(t, "recording_off", apitest.Next[room.Refused](host).Reason)
}
