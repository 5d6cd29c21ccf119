package backup

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix = ".meetclub-backup-"

// A tempFile is a backup that is still being written. On Linux it is an unnamed file (O_TMPFILE), so a killed
// process leaves nothing behind. Elsewhere it has a temporary name, and the next backup removes it if it was
// abandoned.
type tempFile struct {
	*os.File
	path  string
	named bool
}

func newTempFile(folder string) (d *tempFile, err error) {
	removeAbandoned(folder)
	d = &tempFile{path: filepath.Join(folder, tempPrefix+rand.Text())}
	if d.File, err = createUnnamed(folder); err != nil {
		if d.File, err = os.OpenFile(d.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return nil, err
		}
		d.named = true
	}
	markInUse(d.File)
	return d, nil
}

func removeAbandoned(folder string) {
	entries, _ := os.ReadDir(folder) // If the folder is unusable, creating the temporary file reports that.
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.HasPrefix(entry.Name(), tempPrefix) && entry.Type().IsRegular() && !inUse(path) {
			_ = os.Remove(path) // It may be another user's.
		}
	}
}

// commit closes the temporary file, and atomically renames it to file.
func (d *tempFile) commit(file string) error {
	if !d.named {
		if err := linkUnnamed(d.File, d.path); err != nil {
			return err
		}
	}
	if err := d.Close(); err != nil { // Windows cannot rename an open file.
		return err
	}
	return os.Rename(d.path, file)
}

// discard removes the temporary file. After commit both calls fail, which is harmless.
func (d *tempFile) discard() { _ = errors.Join(d.Close(), os.Remove(d.path)) }
