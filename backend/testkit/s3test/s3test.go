// Package s3test runs an S3 store inside the test's process. It checks no signature.
package s3test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/connector/s3"
)

// A Store has one bucket, and lasts until the test ends.
type Store struct {
	*httptest.Server
	Config s3.Config
	Down   atomic.Bool // While it is set, every request is answered with status 503.

	t       *testing.T
	backend *s3mem.Backend
}

// Start starts a store whose bucket is empty.
func Start(t *testing.T, options ...gofakes3.Option) *Store {
	s := &Store{t: t, backend: s3mem.New()}
	fake := gofakes3.New(s.backend, append(options, gofakes3.WithTimeSkewLimit(0))...).Server()
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	s.Config = s3.Config{Endpoint: s.URL, Bucket: "files", Prefix: "ours", Region: "here", AccessKey: "access", SecretKey: "a-secret-for-loopback"}
	require.NoError(t, s.backend.CreateBucket(s.Config.Bucket))
	return s
}

// Open returns a new client of the store.
func (s *Store) Open() *s3.Bucket {
	bucket, err := s3.Open(s.Config)
	require.NoError(s.t, err)
	return bucket
}

// Names lists the files below a folder, even while the store is down.
func (s *Store) Names(folder string) (names []string) {
	prefix := s.Config.Prefix + "/" + folder + "/"
	listed, err := s.backend.ListBucket(s.Config.Bucket, &gofakes3.Prefix{HasPrefix: true, Prefix: prefix}, gofakes3.ListBucketPage{})
	if assert.NoError(s.t, err) {
		for _, object := range listed.Contents {
			names = append(names, object.Key[len(prefix):])
		}
	}
	return names
}
