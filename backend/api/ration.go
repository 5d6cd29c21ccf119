package api

import (
	"net/http"
	"time"

	"meetclub/backend/fault"
)

// What one address may ask. A large office behind one NAT stays well within it.
const (
	requestBurst    = 10_000
	requestInterval = time.Millisecond
	requestsAtOnce  = 5000 // a person in a meeting holds up to three sockets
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
