package api

import (
	"net/http"
	"slices"
	"time"

	"meetclub/backend/fault"
)

// What one address may ask. A large office behind one NAT stays well within it.
const (
	requestBurst    = 10_000
	requestInterval = time.Millisecond
	requestsAtOnce  = 5000 // a person in a meeting holds up to three sockets
)

const (
	// patience is how long a client may take over a body that has no limit of its own, or over a piece of an answer.
	patience   = time.Minute
	pieceBytes = 256 << 10
)

// ration refuses an address that asks too much, and bounds the wait for a body.
func (a *API) ration(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		address, now := clientAddress(r), time.Now()
		if r.ContentLength != 0 {
			_ = http.NewResponseController(w).SetReadDeadline(now.Add(patience)) // every real connection has one
		}
		leave := a.inFlight.Enter(address)
		if leave != nil {
			defer leave()
		}
		if leave == nil || !a.requests.Spend(address, now) {
			a.refuse(w, r, fault.ErrTooMany)
			return
		}
		next.ServeHTTP(w, r)
	})
}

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
