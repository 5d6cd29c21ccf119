package backup

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"

	"filippo.io/age"

	"meetclub/backend/base/store"
)

// ErrTrialFailed is returned by [Write] for a backup that does not restore.
var ErrTrialFailed = errors.New("the backup did not restore")

// A Trial restores a new backup before it gets its name. It reads the whole file as [Restore] does, but unpacks only
// the database, since the recordings may not fit on the disk twice. The checksum covers them.
type Trial struct {
	Folder string       // where the database is unpacked; the trial creates it and removes it
	Room   func() error // like [Options.Room], for that folder
	Check  func() error // examines the unpacked database
}

func (t *Trial) run(source contextFile, identities []age.Identity) (err error) {
	if err := errors.Join(os.RemoveAll(t.Folder), os.Mkdir(t.Folder, 0o700)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.Folder)) }()
	err = walkArchive(source, identities, func(name string, content io.Reader) error {
		if name != store.FileName {
			return nil
		}
		file, err := os.OpenFile(filepath.Join(t.Folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		buffered := bufio.NewWriterSize(contextFile{source.ctx, file, t.Room}, bufferSize)
		_, err = io.Copy(buffered, content)
		return cmp.Or(err, buffered.Flush(), file.Close())
	})
	if err != nil {
		return err
	}
	return t.Check()
}
