package blob

import (
	"context"
	"errors"
	"io"
	"path"
)

// Backing says where files can be besides this machine's disk. With the zero value, they are nowhere else.
type Backing struct {
	Remote    Remote // nil without a remote store
	Clustered bool   // Other nodes have disks of their own.
}

// Failing reports whether there is a remote store, and it is known not to work.
func (b Backing) Failing() bool { return b.Remote != nil && b.Remote.Problem() != nil }

// Area returns the files of one kind. They are in a folder on disk, or below a prefix in the remote store.
func (b Backing) Area(folder, prefix string) Area {
	area := Area{Local: Folder(folder), clustered: b.Clustered}
	if b.Remote != nil {
		area.Remote = below{b.Remote, prefix}
	}
	return area
}

// An Area holds the files of one kind under the same names in two places. A file is always written to the disk first, so
// that nothing waits for the remote store or is lost while it is down. Whoever wrote it then uploads it.
type Area struct {
	Local  Folder
	Remote Store // nil without a remote store

	clustered bool
}

// Open opens a file wherever it is. In a cluster, a file that is in neither place is reported as [ErrElsewhere].
func (a Area) Open(ctx context.Context, name string) (*File, error) {
	file, err := a.Local.Open(ctx, name)
	if errors.Is(err, ErrNotFound) && a.Remote != nil {
		file, err = a.Remote.Open(ctx, name)
	}
	if errors.Is(err, ErrNotFound) && a.clustered {
		return nil, ErrElsewhere
	}
	return file, err
}

// Upload copies a file from the disk to the remote store.
func (a Area) Upload(ctx context.Context, name string) error {
	return Upload(ctx, a.Remote, name, a.Local.Path(name))
}

// below is the part of a store that is inside one folder.
type below struct {
	store  Store
	folder string
}

func (b below) Put(ctx context.Context, name string, content *io.SectionReader) error {
	return b.store.Put(ctx, path.Join(b.folder, name), content)
}

func (b below) Open(ctx context.Context, name string) (*File, error) {
	return b.store.Open(ctx, path.Join(b.folder, name))
}

func (b below) List(ctx context.Context, folder string) ([]Info, error) {
	return b.store.List(ctx, path.Join(b.folder, folder))
}

func (b below) Delete(ctx context.Context, name string) error {
	return b.store.Delete(ctx, path.Join(b.folder, name))
}
