//go:build peers

package api_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/s3"
	"meetclub/backend/media/sfu"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/s3test"
	"meetclub/backend/workflow/live/room"
)

func TestARecordingOutlivesItsNodeInARealStore(t *testing.T) {
	t.Parallel()
	config := apitest.StartSeaweedFS(t)
	before, after := apitest.Tone(t, 400), apitest.Tone(t, 1000)
	bucket, err := s3.Open(config)
	require.NoError(t, err)
	s3test.Contract(t, bucket)
	wrong := config
	wrong.SecretKey += "!"
	refused, err := s3.Open(wrong)
	require.NoError(t, err)
	require.ErrorContains(t, refused.Check(t.Context()), "signature")

	// Each node has its own way to the store. The leader's is cut before it stops, so it sends nothing that a kill would not.
	target, err := url.Parse(config.Endpoint)
	require.NoError(t, err)
	nodes := apitest.NewCluster(t)
	var dead atomic.Pointer[apitest.Node]
	for _, n := range nodes {
		way := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if dead.Load() == n {
				w.WriteHeader(http.StatusForbidden)
			} else {
				httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			}
		}))
		t.Cleanup(way.Close)
		n.Config.Storage.Config = config
		n.Config.Storage.Endpoint = way.URL
	}
	leader, others := nodes.Start().Leader()
	owner := others[0].Guest.SignIn(apitest.OwnerEmail)
	number := owner.Call("POST /meetings", fields{"topic": "Failover", "options": fields{"autoRecord": "cloud"}}).Text("number")
	host, seat := owner.Join(room.Join{Number: number, Microphone: true})
	began := time.Now()
	voice := play(t, host.Media(), sfu.Microphone, before)
	file := postFile(others[0].Guest, host, number, seat.Key, "notes")
	apitest.PlayOn(t, voice, 10*time.Second)
	dead.Store(leader)
	recorded := time.Since(began)
	leader.Stop()

	successor, _ := others.Leader()
	host, _ = owner.Join(room.Join{Number: number, Key: seat.Key, Microphone: true})
	began = time.Now()
	speakInRecording(t, host, after, successor.Config.Data, 2*time.Second)
	assert.Equal(t, "notes", string(owner.Call(file).Body))
	host.Send(room.End{})
	recorded += time.Since(began)
	awaitStatus(owner, "ready")

	// A node that did not compose it serves it.
	nodes.Start()
	composer, others := nodes.Leader()
	require.NotSame(t, leader, composer)
	dead.Store(nil)
	composer.Stop()
	others.Leader()
	owner = others[0].For(owner)
	require.Len(t, rows(owner, "/recordings/page"), 1)
	path := filepath.Join(t.TempDir(), "video.mp4")
	require.NoError(t, os.WriteFile(path, owner.Call("GET /recordings/1/file").Body, 0o600))
	probed, err := exec.Command("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", path).Output()
	require.NoError(t, err)
	seconds, err := strconv.ParseFloat(strings.TrimSpace(string(probed)), 64)
	require.NoError(t, err)
	t.Logf("%.1f s of %.1f s were lost", recorded.Seconds()-seconds, recorded.Seconds())
	assert.InDelta(t, recorded.Seconds(), seconds, 8, "an upload every 5 s, and a heartbeat every second")

	video := apitest.DecodeVideo(t, path)
	heard := func(hertz int) time.Duration {
		return video.First(0, func(at time.Duration) bool { return video.HasTone(at, hertz) })
	}
	assert.Less(t, heard(400), heard(1000))
	assert.Less(t, heard(1000), video.Length())
}
