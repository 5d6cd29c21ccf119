// Package backup writes and restores backup files. A backup is a gzipped tar of the data folder, with the database
// as its first entry. The gzip checksum detects damage to any name or content. The whole file may be encrypted with age.
//
// The package touches only files. Its caller supplies the database snapshot, and verifies a restored database.
package backup

import (
	"archive/tar"
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"filippo.io/age"

	"meetclub/backend/base/store"
)

// gzipComment in the gzip header identifies a file as a MeetClub backup.
const gzipComment = "MeetClub backup"

// bufferSize is how many bytes go to the disk at a time.
const bufferSize = 1 << 20

// Options say what goes into a backup, and how it is made.
type Options struct {
	Data     string
	Folders  []string                                             // the subfolders of Data to include
	Snapshot func(open func(size int64) (io.Writer, error)) error // supplies the database

	Recipients []age.Recipient // if there are any, the file is encrypted to them
	Room       func() error    // if set, it is asked before each write, and its error stops the backup
	Trial      *Trial          // if set, the backup must pass it
}

// Write creates a backup of the database and of some subfolders of the data folder. The file
// appears atomically, once it is complete. An existing file is replaced only if it is a backup or is empty.
func Write(ctx context.Context, file string, o Options) error {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		if file = target; !replaceable(file) {
			return fmt.Errorf("%s is there already, and is no backup to replace; name a new file", file)
		}
	}
	temp, err := newTempFile(filepath.Dir(file))
	if err != nil {
		return fmt.Errorf("writing into the folder %s: %w", filepath.Dir(file), cmp.Or(errors.Unwrap(err), err))
	}
	defer temp.discard()

	var identities []age.Identity
	if o.Trial != nil {
		if o.Recipients, identities, err = withThrowawayKey(o.Recipients); err != nil {
			return err
		}
	}
	written := contextFile{ctx, temp.File, o.Room}
	if err := cmp.Or(writeArchive(written, o), temp.Sync()); err != nil {
		return err
	}
	if o.Trial != nil {
		if err := o.Trial.run(written, identities); err != nil {
			return fmt.Errorf("%w: %w", ErrTrialFailed, err)
		}
	}
	return temp.commit(file)
}

func writeArchive(w io.Writer, o Options) error {
	buffered := bufio.NewWriterSize(w, bufferSize)
	encrypted, err := encrypt(buffered, o.Recipients)
	if err != nil {
		return err
	}
	zipped, _ := gzip.NewWriterLevel(encrypted, gzip.BestSpeed) // It fails only for an invalid level.
	zipped.Comment = gzipComment
	archive := tar.NewWriter(zipped)
	err = o.Snapshot(func(size int64) (io.Writer, error) {
		return archive, archive.WriteHeader(&tar.Header{Name: store.FileName, Size: size, Mode: 0o600, ModTime: time.Now()})
	})
	for _, folder := range o.Folders {
		if err == nil {
			err = addFolder(archive, os.DirFS(o.Data), folder)
		}
	}
	return cmp.Or(err, archive.Close(), zipped.Close(), encrypted.Close(), buffered.Flush())
}

func replaceable(path string) bool {
	file, info, err := openRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	if info.Size() == 0 || startsWith(buffered, ageMagic+"-> "+markerType+"\n") {
		return true
	}
	_, err = unzip(buffered)
	return err == nil
}

// openRegular opens a regular file. It checks the type first, because opening a named pipe would block.
func openRegular(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	} else if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	file, err := os.Open(path)
	return file, info, err
}

// A contextFile is a file whose reads and writes fail once its context is canceled.
type contextFile struct {
	ctx  context.Context
	file *os.File
	room func() error // may be nil; see [Options.Room]
}

func (s contextFile) Read(b []byte) (int, error) { return s.unlessCanceled(s.file.Read, b) }

func (s contextFile) Write(b []byte) (int, error) {
	if s.room != nil {
		if err := s.room(); err != nil {
			return 0, err
		}
	}
	return s.unlessCanceled(s.file.Write, b)
}

func (s contextFile) unlessCanceled(move func([]byte) (int, error), b []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return move(b)
}

// addFolder adds a folder's files to the archive. It follows symbolic links, and skips files that the running server
// deletes in the meantime.
func addFolder(archive *tar.Writer, data fs.FS, folder string) error {
	return fs.WalkDir(data, folder, func(name string, entry fs.DirEntry, err error) error {
		if draft, _ := filepath.Match("draft*", filepath.Base(name)); err == nil && draft && entry.IsDir() {
			return fs.SkipDir // This recording is still being composed. Its captured tracks are backed up instead.
		}
		if err == nil && entry.Type().IsRegular() {
			err = addFile(archive, data, name)
		} else if err == nil && entry.Type() == fs.ModeSymlink {
			err = addFolder(archive, data, name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// addFile adds one file to the archive. If the file is still growing, it copies the size that it had when it was
// opened.
func addFile(archive *tar.Writer, data fs.FS, name string) error {
	file, err := data.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size(), Mode: 0o600, ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, info.Size())
	return err
}
