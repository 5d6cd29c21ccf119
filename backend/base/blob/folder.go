package blob

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// draftPrefix starts the name of a file that is still being written.
const draftPrefix = ".draft-"

// A Folder is a [Store] on this machine's disk. A file's name is its path inside the folder.
type Folder string

// Path returns where a file is on disk.
func (f Folder) Path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Put implements [Store].
func (f Folder) Put(_ context.Context, name string, content *io.SectionReader) error {
	path := f.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), draftPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.CopyN(draft, content, content.Size())
	if err := cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Open implements [Store].
func (f Folder) Open(_ context.Context, name string) (*File, error) {
	file, err := os.Open(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound.WithCause(err)
	} else if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &File{file, info.Size(), info.ModTime()}, nil
}

// List implements [Store].
func (f Folder) List(_ context.Context, folder string) (files []Info, err error) {
	root := os.DirFS(f.Path(folder))
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), draftPrefix) {
			var info fs.FileInfo
			if info, err = fs.Stat(root, name); err == nil { // On Windows, the entry of a file that is open has an old size.
				files = append(files, Info{name, info.Size()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	slices.SortFunc(files, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// Delete implements [Store].
func (f Folder) Delete(_ context.Context, name string) error {
	if err := os.Remove(f.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
