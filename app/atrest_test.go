package app

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/outside"
)

// runs executes a command line, and checks its exit status and that its output has want.
func runs(t *testing.T, status int, want string, args ...string) string {
	t.Helper()
	var output bytes.Buffer
	require.Equal(t, status, Run(args, &output, &output), "%v: %s", args, &output)
	assert.Contains(t, output.String(), want, args)
	return output.String()
}

// allBytes joins the name and the content of every file beneath a folder.
func allBytes(t *testing.T, folder string) (all []byte) {
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		all = append(append(all, path...), content...)
		return err
	}))
	return all
}

func TestEncryptedBackupsWorkWithTheRealAge(t *testing.T) {
	outside.UsesProgram(t)
	scratch, data := t.TempDir(), t.TempDir()
	in := func(name string) string { return filepath.Join(scratch, name) }
	tool := func(name string, args ...string) string {
		output, err := exec.Command(name, args...).Output()
		require.NoError(t, err, args)
		return strings.TrimSpace(string(output))
	}
	public := map[string]string{}
	for _, name := range []string{"ann", "bob", "eve"} {
		tool("age-keygen", "-o", in(name))
		public[name] = tool("age-keygen", "-y", in(name))
	}
	require.NoError(t, server.Restore(t.Context(), data, "../backend/server/testdata/format-4.tar.gz"))

	for range 2 { // The second replaces the first.
		runs(t, 0, "backed up", "backup", "--data", data, "--recipient", public["ann"], "--recipient", public["bob"], in("ours"))
	}
	tool("age", "-d", "-i", in("ann"), "-o", in("opened"), in("ours"))
	tool("age", "-r", public["eve"], "-o", in("theirs"), in("opened"))
	runs(t, 0, "restored", "restore", "--data", t.TempDir(), in("opened"))
	runs(t, 0, "restored", "restore", "--data", t.TempDir(), "--identity", in("bob"), in("ours"))
	runs(t, 0, "restored", "restore", "--data", t.TempDir(), "--identity", in("eve"), in("theirs"))

	runs(t, 1, "no backup to replace", "backup", "--data", data, in("theirs"))
	for _, bad := range []string{"", "age1short", "AGE-SECRET-KEY-1PRIVATE"} {
		assert.NotContains(t, runs(t, 1, "not an age public key", "backup", "--data", data, "--recipient", bad, in("none")), "PRIVATE")
	}
	assert.NoFileExists(t, in("none"))

	restore := []string{"restore", "--data", in("fresh")}
	runs(t, 1, "it is encrypted; name", append(restore, in("ours"))...)
	runs(t, 1, "encrypted to other keys", append(restore, "--identity", in("eve"), in("ours"))...)
	runs(t, 1, "not a private key", append(restore, "--identity", in("opened"), in("ours"))...)
	runs(t, 1, "--identity: open", append(restore, "--identity", in("none"), in("ours"))...)
	whole, err := os.ReadFile(in("ours"))
	require.NoError(t, err)
	for _, length := range []int{10, 100, len(whole) / 2, len(whole) - 16, len(whole) - 1} {
		require.NoError(t, os.WriteFile(in("cut"), whole[:length], 0o600))
		runs(t, 1, "cut short", append(restore, "--identity", in("ann"), in("cut"))...)
	}
	assert.NoDirExists(t, in("fresh"))
}

func TestASecretKeyHidesEverySecretAndEveryCommandStillWorks(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	t.Setenv("MEETCLUB_HTTP", "127.0.0.1:0")
	t.Setenv("MEETCLUB_HTTPS", "off")
	t.Setenv("MEETCLUB_MEDIA", "127.0.0.1:0")
	t.Setenv("MEETCLUB_FFMPEG", "missing")
	t.Setenv("MEETCLUB_DISK_RESERVE", "0")
	data, err := os.MkdirTemp("", "data") // A socket's path must be short.
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(data)) })
	t.Setenv("MEETCLUB_DATA", data)
	scratch := t.TempDir()
	key, other, file, link := filepath.Join(scratch, "key"), filepath.Join(scratch, "other"), filepath.Join(scratch, "backup"), filepath.Join(scratch, "link")
	runs(t, 0, "key written", "secret-key", "new", key)
	runs(t, 0, "key written", "secret-key", "new", other)
	runs(t, 1, "exists", "secret-key", "new", key)

	runs(t, 0, "restored", "restore", "../backend/server/testdata/format-4.tar.gz")
	require.FileExists(t, filepath.Join(data, store.FileName+".format-4"))
	s := apitest.Start(t, func(c *server.Config) { c.Data, c.Domain = data, "https://meet.example.com" })
	for _, password := range []string{"replaced-mail-password", "present-mail-password"} {
		s.Owner.Call("PUT /settings/mail", apitest.Fields{"password": password}).OK()
	}
	hook := s.Owner.Call("POST /webhooks", apitest.Fields{"url": "http://127.0.0.1:9/", "events": []string{"recording.ready"}}).Text("secret")
	require.NoError(t, s.Close())
	secrets := []string{"-mail-password", strings.TrimPrefix(hook, "whsec_"), "SECONDFACTORSEED"}
	db, err := store.Open(data, server.Migrations)
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		signingKey, err := store.Value[[]byte]{Name: "auth.key"}.Get(tx)
		require.NoError(t, err)
		user, err := account.ByAddress(tx, "zhang@example.com")
		require.NoError(t, err)
		user.SecondFactor.Secret, secrets = "SECONDFACTORSEED", append(secrets, base64.StdEncoding.EncodeToString(signingKey), string(user.Password))
		return account.Users.Put(tx, user)
	}))
	require.NoError(t, db.Close())
	assertExposed := func(want bool) {
		t.Helper()
		all := allBytes(t, data)
		for _, secret := range secrets {
			assert.Equal(t, want, bytes.Contains(all, []byte(secret)), secret)
		}
	}
	assertExposed(true)

	runs(t, 0, "The next start will encrypt", "doctor", "--secret-key", key)
	s.Config.SecretKey = key
	s.Restart()
	s.Owner.Call("PUT /settings/mail", apitest.Fields{"password": "later-mail-password"}).OK()
	runs(t, 0, "temporary password", "reset-password")
	runs(t, 0, "backed up", "backup", file)
	runs(t, 0, "can be read", "doctor", "--secret-key", key)
	runs(t, 1, "stop the server first", "secret-key", "remove", "--secret-key", key)
	require.NoError(t, s.Close())
	assertExposed(false)

	inside := filepath.Join(data, "key")
	runs(t, 0, "key written", "secret-key", "new", inside)
	require.NoError(t, os.Symlink(inside, link))
	before := allBytes(t, data)
	for given, want := range map[string]string{
		"": "name the key's file", other: "another key", inside: "inside the data folder", link: "inside the data folder",
		file: "holds no secret key", key + ".lost": "key.lost", store.NewKeyText(): "and not the key",
	} {
		for _, command := range [][]string{{"serve"}, {"reset-password"}, {"doctor"}, {"secret-key", "remove"}} {
			assert.NotContains(t, runs(t, 1, want, append(command, "--secret-key", given)...), store.KeyPrefix)
		}
	}
	assert.True(t, bytes.Equal(before, allBytes(t, data)), "a refusal changes no byte")

	runs(t, 0, "backed up", "backup", file)
	runs(t, 0, "serve needs --secret-key", "restore", "--data", t.TempDir(), file)
	runs(t, 1, "another key", "restore", "--data", t.TempDir(), "--secret-key", other, file)
	runs(t, 0, "key changed", "secret-key", "change", "--secret-key", key, other)
	assertExposed(false)
	t.Setenv("MEETCLUB_SECRET_KEY", other)
	runs(t, 0, "opens the stored secrets", "doctor")
	words := strings.Fields(runs(t, 0, "temporary password", "reset-password"))
	runs(t, 0, "decrypted", "secret-key", "remove")
	assertExposed(true)
	s.Config.SecretKey = ""
	s.Restart()
	s.Guest.Login(apitest.OwnerEmail, words[len(words)-1]).OK()
}
