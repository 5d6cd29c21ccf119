package backup

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"filippo.io/age"

	"meetclub/backend/base/store"
)

// Errors from [Restore].
var (
	ErrDamaged  = errors.New("it is damaged, cut short, or no MeetClub backup")
	ErrNotEmpty = errors.New("it is not empty; restore into a new folder")
)

// lostAndFound exists on a newly formatted disk, which still counts as empty.
const lostAndFound = "lost+found"

// Restore unpacks a backup into the folder data, and then calls check. It validates the whole backup before it
// writes anything. If unpacking or check fails, the folder is left as it was. An encrypted backup needs one of its
// identities.
func Restore(ctx context.Context, file, data string, identities []age.Identity, check func() error) error {
	found, err := listFolder(data)
	existed := !errors.Is(err, fs.ErrNotExist)
	if len(found) > 0 {
		err = ErrNotEmpty
	}
	if err != nil && existed {
		return fmt.Errorf("data folder %s: %w", data, err)
	}
	opened, _, err := openRegular(file)
	if err != nil {
		return err
	}
	defer opened.Close()
	source := contextFile{ctx: ctx, file: opened}
	err = walkArchive(source, identities, func(string, io.Reader) error { return nil })
	if errors.Is(err, ErrIdentityNeeded) || errors.Is(err, ErrWrongIdentity) {
		return fmt.Errorf("%s: %w", file, err)
	} else if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w (%w)", file, ErrDamaged, err))
	}

	if err = unpack(source, identities, data); err == nil {
		err = check()
	}
	if err != nil {
		made, _ := listFolder(data) // If the folder cannot be listed, there is nothing to remove.
		for _, name := range made {
			err = errors.Join(err, os.RemoveAll(filepath.Join(data, name)))
		}
		if !existed {
			_ = os.Remove(data) // It may not have been created.
		}
	}
	return err
}

func listFolder(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != lostAndFound {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// unpack extracts the backup. The database gets its real name last, so that a server cannot mistake an interrupted
// restore for a complete one.
func unpack(source contextFile, identities []age.Identity, data string) error {
	const unfinished = ".restoring"
	err := walkArchive(source, identities, func(name string, content io.Reader) error {
		path := filepath.Join(data, name)
		if name == store.FileName {
			path += unfinished
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Sync(), file.Close())
	})
	if err != nil {
		return err
	}
	database := filepath.Join(data, store.FileName)
	return os.Rename(database+unfinished, database)
}

func unzip(source io.Reader) (*gzip.Reader, error) {
	zipped, err := gzip.NewReader(source)
	if err == nil && zipped.Comment != gzipComment {
		err = errors.New("meetclub backup did not write it, or it has been packed again")
	}
	return zipped, err
}

// walkArchive calls visit for each file, from the start. It then reads to the end of the stream, so that gzip verifies
// its checksum and age its last chunk.
func walkArchive(source contextFile, identities []age.Identity, visit func(name string, content io.Reader) error) error {
	if _, err := source.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	plain, err := decrypt(source, identities)
	if err != nil {
		return err
	}
	zipped, err := unzip(plain)
	if err != nil {
		return err
	}
	archive := tar.NewReader(zipped)
	for first := true; ; first = false {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) && !first:
			_, err = io.Copy(io.Discard, zipped)
			return err
		case err != nil:
			return err
		case header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name) || first != (header.Name == store.FileName):
			return fmt.Errorf("%q has no place in it", header.Name)
		}
		if err := visit(header.Name, archive); err != nil {
			return err
		}
	}
}
