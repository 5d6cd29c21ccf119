package api

import (
	"net/http"
	"slices"
	"time"
)

const (
	// patience is how long a client may take over a body that has no limit of its own, or over a piece of an answer.
	patience   = time.Minute
	pieceBytes = 256 << 10
)

// An answer notes its status, and gives up on a client that has stopped reading.
type answer struct {
	http.ResponseWriter
	status int
}

func (w *answer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *answer) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *answer) Write(b []byte) (written int, err error) {
	for piece := range slices.Chunk(b, pieceBytes) {
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(patience)) // likewise
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
