package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/media/sfu"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/disktest"
	"meetclub/backend/workflow/live/room"
)

func awaitHealth(t *testing.T, s *apitest.Server, status string) {
	apitest.Until(t, "/healthz says "+status, func() bool {
		reply := s.Guest.Call("GET //healthz")
		return reply.Status == 200 && string(reply.Body) == status+"\n"
	})
}

// useUpDatabase writes until the database has no free page left, and returns the refusal.
func useUpDatabase(t *testing.T, c *apitest.Client) (refusal apitest.Reply) {
	apitest.Until(t, "a write is refused", func() bool {
		refusal = c.Call("POST /meetings", fields{"topic": "Filler", "agenda": strings.Repeat("满", 2000), "start": "2037-01-05T09:00:00"})
		return refusal.Status != 200
	})
	return refusal
}

func TestAFullDiskIsNamedToWritersAdministratorsAndMonitors(t *testing.T) {
	disktest.Run(t, 16, func(disk disktest.Disk) {
		s := apitest.Start(t, func(c *server.Config) { c.Data = disk.Path })
		alerts := func() (texts []string) {
			s.Owner.Call("GET /dashboard/alerts").Into(&texts)
			return texts
		}
		assert.Empty(t, alerts())

		disk.Fill()
		awaitHealth(t, s, "disk full")
		assert.Contains(t, useUpDatabase(t, s.Owner).Msg, "disk is full")
		assert.Contains(t, strings.Join(alerts(), ""), "disk is full")
		assert.Contains(t, s.Owner.Call("GET /dashboard").Text("warnings"), "disk is full")
		s.Restart()
		awaitHealth(t, s, "disk full")

		disk.Free()
		awaitHealth(t, s, "ok")
		assert.Empty(t, alerts())
		s.Owner.Call("POST /meetings", fields{"topic": "Again"}).OK()
	})
}

func TestARecordingThatAFullDiskStoppedPlaysOnceThereIsSpace(t *testing.T) {
	disktest.Run(t, 32, func(disk disktest.Disk) {
		s := apitest.Start(t, func(c *server.Config) { c.Data = disk.Path })
		host, _ := s.Owner.Join(room.Join{Number: s.Owner.Call("POST /meetings", fields{"topic": "x"}).Text("number"), Microphone: true})
		voice := play(t, host.Media(), sfu.Microphone, apitest.Tone(t, 400))
		host.Send(room.Record{Cloud: room.CloudOn})
		apitest.AwaitCapture(t, s.Config.Data, 1)
		apitest.PlayOn(t, voice, 1500*time.Millisecond)

		disk.Fill()
		useUpDatabase(t, s.Owner)
		assert.Contains(t, apitest.Next[room.Refused](host).Msg, "disk is full")
		awaitHealth(t, s, "disk full")

		disk.Free()
		awaitStatus(s.Owner, "ready")
		video := watch(t, s.Owner.Call("GET /recordings/1/file"))
		assert.Less(t, video.First(0, func(at time.Duration) bool { return video.HasTone(at, 400) }), video.Length())
	})
}
