package s3

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/minio/minio-go/v7"
)

// A reader reads an object from any position. Seeking costs nothing, and the next read asks for the rest from there.
// Unlike the library's reader, it carries on when the store has closed the connection, as it does while a player is paused.
type reader struct {
	ctx    context.Context
	bucket *Bucket
	key    string
	size   int64

	position int64
	body     io.ReadCloser // It is nil, or its next byte is the one at position.
}

func (r *reader) Read(b []byte) (int, error) {
	if r.position >= r.size {
		return 0, io.EOF
	}
	fresh := r.body == nil
	if fresh {
		if err := r.request(); err != nil {
			return 0, r.bucket.classify(r.ctx, err)
		}
	}
	n, err := r.body.Read(b)
	if r.position += int64(n); err != nil {
		_ = r.Close() // The connection is given up either way.
	}
	switch {
	case n > 0 || err == nil:
		return n, nil
	case fresh:
		return 0, r.bucket.classify(r.ctx, errors.Join(errors.New("the store cut a file short"), err))
	}
	return r.Read(b)
}

func (r *reader) request() error {
	var options minio.GetObjectOptions
	if r.position > 0 {
		if err := options.SetRange(r.position, 0); err != nil {
			return err
		}
	}
	body, info, _, err := r.bucket.client.GetObject(r.ctx, r.bucket.name, r.key, options)
	if err != nil {
		return err
	} else if info.Size != r.size-r.position {
		return errors.Join(errors.New("the store ignored a range, or the file was replaced while it was read"), body.Close())
	}
	r.body = body
	return nil
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.position
	case io.SeekEnd:
		offset += r.size
	}
	if offset < 0 {
		return 0, fs.ErrInvalid
	} else if offset == r.position {
		return offset, nil
	}
	r.position = offset
	return offset, r.Close()
}

func (r *reader) Close() (err error) {
	if r.body != nil {
		err, r.body = r.body.Close(), nil
	}
	return err
}
