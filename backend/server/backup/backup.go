// Package backup is the format of a backup: a gzipped tar of the data folder with
// the database first. gzip's checksum covers every name and every byte.
package backup

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"meetclub/backend/store"
)

// mark is the comment in a backup's gzip header.
const mark = "MeetClub backup"

// Write makes a backup of the database, which snapshot copies, and of some folders
// under data. The file appears whole or not at all, and replaces nothing but a backup.
func Write(file, data string, folders []string, snapshot func(open func(size int64) (io.Writer, error)) error) error {
	if old, err := os.Open(file); err == nil {
		_, err = unzip(old)
		if info, statErr := old.Stat(); errors.Join(statErr, old.Close()) != nil || err != nil && info.Size() > 0 {
			return fmt.Errorf("%s is there already, and is no backup to replace", file)
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".meetclub-backup-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())

	buffered := bufio.NewWriterSize(draft, 1<<20)
	zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // the level is sound
	zipped.Comment = mark
	archive := tar.NewWriter(zipped)
	err = snapshot(func(size int64) (io.Writer, error) {
		return archive, archive.WriteHeader(&tar.Header{Name: store.FileName, Size: size, Mode: 0o600, ModTime: time.Now()})
	})
	for _, folder := range folders {
		if err == nil {
			err = addFolder(archive, os.DirFS(data), folder)
		}
	}
	if err := errors.Join(err, archive.Close(), zipped.Close(), buffered.Flush(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

// addFolder passes over what the server deletes meanwhile.
func addFolder(archive *tar.Writer, data fs.FS, folder string) error {
	return fs.WalkDir(data, folder, func(name string, entry fs.DirEntry, err error) error {
		if draft, _ := filepath.Match("draft*", filepath.Base(name)); err == nil && draft && entry.IsDir() {
			return fs.SkipDir // a film that is being composed, whose tape is still there
		}
		if err == nil && entry.Type().IsRegular() {
			err = addFile(archive, data, name)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// addFile takes a file that is growing as far as it has come.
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
