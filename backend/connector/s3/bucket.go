package s3

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/minio/minio-go/v7"

	"meetclub/backend/base/blob"
)

// A Bucket is the part of a bucket that is below the configured prefix.
type Bucket struct {
	client       *minio.Core
	name, prefix string
	probe        string // the file that [Bucket.Check] writes
	problem      atomic.Pointer[error]
}

func (b *Bucket) key(name string) string { return path.Join(b.prefix, name) }

// Address implements [blob.Remote].
func (b *Bucket) Address(name string) string {
	return b.client.EndpointURL().String() + "/" + path.Join(b.name, b.key(name))
}

// Problem implements [blob.Remote]. Any failed request sets it, and only [Bucket.Check] clears it, since a store that
// can be read may still refuse writes.
func (b *Bucket) Problem() error {
	if problem := b.problem.Load(); problem != nil {
		return *problem
	}
	return nil
}

// classify turns the library's error into one of package blob's, and notes a failure of the store.
func (b *Bucket) classify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case minio.ToErrorResponse(err).Code == minio.NoSuchKey:
		return blob.ErrNotFound
	}
	b.problem.Store(&err)
	return blob.ErrUnavailable.WithCause(err)
}

// Put implements [blob.Store]. A large file goes up in parts, of which one at a time is in memory.
func (b *Bucket) Put(ctx context.Context, name string, content *io.SectionReader) error {
	// Every store verifies an MD5 sum, while some do not understand the chunked signature that is the default over HTTP.
	_, err := b.client.Client.PutObject(ctx, b.name, b.key(name), content, content.Size(), minio.PutObjectOptions{SendContentMd5: true, DisableContentSha256: true})
	return b.classify(ctx, err)
}

// Open implements [blob.Store].
func (b *Bucket) Open(ctx context.Context, name string) (*blob.File, error) {
	info, err := b.client.StatObject(ctx, b.name, b.key(name), minio.StatObjectOptions{})
	if err != nil {
		return nil, b.classify(ctx, err)
	}
	return &blob.File{ReadSeekCloser: &reader{ctx: ctx, bucket: b, key: b.key(name), size: info.Size}, Size: info.Size, Modified: info.LastModified}, nil
}

// List implements [blob.Store].
func (b *Bucket) List(ctx context.Context, folder string) (files []blob.Info, err error) {
	prefix := strings.TrimPrefix(b.key(folder)+"/", "/")
	// Not every store has the second version of the listing.
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true, UseV1: true}) {
		if object.Err != nil {
			return nil, b.classify(ctx, object.Err)
		}
		if !strings.HasSuffix(object.Key, "/") { // Some stores list their folders.
			files = append(files, blob.Info{Name: strings.TrimPrefix(object.Key, prefix), Size: object.Size})
		}
	}
	if ctx.Err() != nil { // The listing may have stopped early.
		return nil, ctx.Err()
	}
	slices.SortFunc(files, func(a, b blob.Info) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// Delete implements [blob.Store].
func (b *Bucket) Delete(ctx context.Context, name string) error {
	if err := b.classify(ctx, b.client.RemoveObject(ctx, b.name, b.key(name), minio.RemoveObjectOptions{})); !errors.Is(err, blob.ErrNotFound) {
		return err
	}
	return nil
}

// Check writes, reads, lists and deletes a small file, and updates [Bucket.Problem]. Its error names the step that failed.
func (b *Bucket) Check(ctx context.Context) error {
	step, err := b.tryProbe(ctx)
	if err == nil {
		b.problem.Store(nil)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	if errors.Is(err, blob.ErrUnavailable) {
		err = errors.Unwrap(err)
	}
	err = fmt.Errorf("%s: %w", step, err)
	b.problem.Store(&err)
	return err
}

func (b *Bucket) tryProbe(ctx context.Context) (step string, err error) {
	content := []byte("MeetClub checks that it can use this bucket.\n")
	if err := b.Put(ctx, b.probe, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))); err != nil {
		return "writing", err
	}
	defer func() {
		if deleteErr := b.Delete(ctx, b.probe); err == nil {
			step, err = "deleting", deleteErr
		}
	}()
	file, err := b.Open(ctx, b.probe)
	if err != nil {
		return "reading", err
	}
	defer file.Close()
	if read, err := io.ReadAll(file); err != nil {
		return "reading", err
	} else if !bytes.Equal(read, content) {
		return "reading", errors.New("the content differs from what was written")
	}
	listed, err := b.List(ctx, path.Dir(b.probe))
	if err == nil && blob.Sizes(listed)[path.Base(b.probe)] == 0 {
		err = errors.New("a file that was just written is not listed")
	}
	return "listing", err
}
