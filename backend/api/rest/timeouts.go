package rest

import (
	"net/http"
	"slices"
	"time"
)

const (
	// ioTimeout is how long a client may take to read one chunk of a response, or to send a body that has no timeout of its own.
	ioTimeout  = time.Minute
	chunkBytes = 256 << 10
)

// A responseWriter records the status for the log, and gives up on a client that has stopped reading. It renews the
// deadline for each chunk, so a long download that makes progress is never cut off.
type responseWriter struct {
	http.ResponseWriter
	status int
}

// WithTimeouts gives a response that is written outside a [Router] the same limit on a client that has stopped reading.
func WithTimeouts(w http.ResponseWriter) http.ResponseWriter {
	return &responseWriter{ResponseWriter: w}
}

func (w *responseWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *responseWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *responseWriter) Write(b []byte) (written int, err error) {
	for chunk := range slices.Chunk(b, chunkBytes) {
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(ioTimeout)) // Only a test's writer lacks deadlines.
		n, err := w.ResponseWriter.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
