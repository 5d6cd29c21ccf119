// Package blob is the seam between the server and the place where its files live. It defines a [Store], implements one
// on a [Folder], and joins that folder with a remote store in an [Area]. Package connector/s3 is the remote store.
package blob

import (
	"context"
	"io"
	"os"
	"time"

	"meetclub/backend/base/fault"
)

// Errors about a file.
var (
	ErrNotFound    = fault.Define(fault.NotFound, "file_missing", "服务器上找不到此文件，请联系管理员", "The server does not have this file; please tell an administrator")
	ErrUnavailable = fault.Define(fault.Upstream, "store_unavailable", "文件存储暂时无法访问，请稍后重试", "The file store cannot be reached; please try again later")
	ErrElsewhere   = fault.Define(fault.NotFound, "file_on_other_node", "此文件在集群的另一个节点上，暂时无法读取，请联系管理员",
		"This file is on another node of the cluster, and cannot be read now; please tell an administrator")
)

// A Store holds files under names whose parts are separated by slashes. It is safe for concurrent use.
type Store interface {
	// Put creates or replaces a file. The file appears whole or not at all.
	Put(ctx context.Context, name string, content *io.SectionReader) error
	// Open returns [ErrNotFound] if there is no such file. The file can be read for as long as ctx lasts.
	Open(ctx context.Context, name string) (*File, error)
	// List returns the files at any depth below a folder, sorted by their names, which are relative to that folder.
	List(ctx context.Context, folder string) ([]Info, error)
	// Delete succeeds if there is no such file.
	Delete(ctx context.Context, name string) error
}

// A Remote is a store on other machines. Each of its methods may fail with [ErrUnavailable].
type Remote interface {
	Store
	// Problem says why the store is failing, and is nil while it works. It does not wait for the store.
	Problem() error
	// Address tells an administrator where a name is. It contains no secret.
	Address(name string) string
}

// Info describes a file in a listing.
type Info struct {
	Name string
	Size int64
}

// A File is open for reading.
type File struct {
	io.ReadSeekCloser
	Size     int64
	Modified time.Time
}

// Upload copies a file on disk into a store.
func Upload(ctx context.Context, to Store, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return to.Put(ctx, name, io.NewSectionReader(file, 0, info.Size()))
}

// DeleteAll deletes the files below a folder.
func DeleteAll(ctx context.Context, from Store, folder string) error {
	files, err := from.List(ctx, folder)
	for _, file := range files {
		if err := from.Delete(ctx, folder+"/"+file.Name); err != nil {
			return err
		}
	}
	return err
}

// Sizes maps the names in a listing to their sizes.
func Sizes(files []Info) map[string]int64 {
	sizes := make(map[string]int64, len(files))
	for _, file := range files {
		sizes[file.Name] = file.Size
	}
	return sizes
}
