package app

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/model/recording"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/s3test"
)

func TestMoveFilesMovesOnlyWhatIsSafeAndCanBeRunAgain(t *testing.T) {
	data, remote := t.TempDir(), s3test.Start(t)
	for name, value := range map[string]string{
		"DATA": data, "HTTPS": "off", "HTTP": "127.0.0.1:0", "MEDIA": "127.0.0.1:0", "S3_ENDPOINT": remote.URL, "S3_BUCKET": remote.Config.Bucket,
		"S3_PREFIX": remote.Config.Prefix, "S3_ACCESS_KEY": remote.Config.AccessKey, "S3_SECRET_KEY": remote.Config.SecretKey,
	} {
		t.Setenv("MEETCLUB_"+name, value)
	}
	t.Setenv("LC_ALL", "C")
	run := func(status int, args ...string) string {
		t.Helper()
		var output bytes.Buffer
		assert.Equal(t, status, Run(args, &output, &output), output.String())
		assert.NotContains(t, output.String(), remote.Config.SecretKey)
		return output.String()
	}
	db, err := store.Open(data, server.Migrations)
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		return recording.Recordings.Put(tx, &recording.Recording{Key: "a", OwnerID: 1, Status: recording.Ready})
	}))
	require.NoError(t, db.Close())
	folder := blob.Folder(filepath.Join(data, "recordings"))
	for _, name := range []string{"a/video.mp4", "a/audio.m4a", "stranger/video.mp4"} {
		s3test.Put(t, folder, name, []byte("film"))
	}
	key := filepath.Join(t.TempDir(), "key")
	require.NoError(t, server.NewSecretKey(key))
	s := apitest.Start(t, func(c *server.Config) { c.Data, c.SecretKey = data, key })
	s.Owner.Call("POST /backups").OK()
	apitest.Until(t, "the backup is made", func() bool { return s.Owner.Call("GET /backups").OK()["running"] == false })
	assert.Contains(t, run(1, "move-files"), "restart it with the same --s3 flags")

	s.Config.Storage.Config = remote.Config
	s.Restart()
	remote.Down.Store(true)
	assert.Contains(t, run(1, "move-files"), "the store cannot be used")
	assert.Contains(t, run(1, "doctor"), "FAIL  The file store cannot be used")
	assert.FileExists(t, folder.Path("a/video.mp4"))

	remote.Down.Store(false)
	assert.Contains(t, run(1, "move-files"), "--secret-key")
	t.Setenv("MEETCLUB_SECRET_KEY", key)
	output := run(0, "move-files")
	for _, want := range []string{"[1/2, ", "a: 已迁移 / moved", "left alone", ".tar.gz: 已迁移", "done: 2 moved"} {
		assert.Contains(t, output, want)
	}
	assert.Equal(t, []string{"a/audio.m4a", "a/video.mp4"}, remote.Names("recordings"))
	assert.Len(t, remote.Names("backups"), 1)
	assert.NoDirExists(t, folder.Path("a"))
	assert.FileExists(t, folder.Path("stranger/video.mp4"))
	assert.Equal(t, "film", string(s.Owner.Call("GET /recordings/1/file").Body))
	assert.Contains(t, run(0, "backup", "--recordings", filepath.Join(t.TempDir(), "backup")), "are not in this backup")

	require.NoError(t, s.Close())
	assert.Contains(t, run(0, "move-files"), "done: 0 moved")
	assert.Contains(t, run(0, "doctor"), "ok    The file store")
}
