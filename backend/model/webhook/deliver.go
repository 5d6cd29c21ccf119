package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
)

const (
	minBackoff    = 5 * time.Second // The wait doubles with each failure.
	maxBackoff    = time.Hour
	maxMessageAge = 3 * 24 * time.Hour
)

var client = &http.Client{
	Timeout:       10 * time.Second,
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (e *Endpoint) due(now time.Time) bool {
	return e.Failures == 0 || now.Sub(e.TriedAt) >= min(maxBackoff, minBackoff<<min(e.Failures-1, 10))
}

// A Dispatcher sends the queued events. It uses one goroutine for each endpoint, so that a slow endpoint delays no other.
type Dispatcher struct {
	DB     *store.DB
	Failed func(error) // is called for each failed attempt

	busy    sync.Map // holds the IDs of the endpoints that are being sent to
	sending sync.WaitGroup
}

// Deliver starts sending what is due, until ctx ends. Each endpoint gets its messages in order, and at least once.
func (c *Dispatcher) Deliver(ctx context.Context, now time.Time) error {
	endpoints, err := store.Read(c.DB, All)
	for _, e := range endpoints {
		if !e.due(now) {
			continue
		}
		if _, busy := c.busy.LoadOrStore(e.ID, true); !busy {
			c.sending.Go(func() {
				defer c.busy.Delete(e.ID)
				if err := e.drain(ctx, c.DB, now); err != nil && ctx.Err() == nil {
					c.Failed(err)
				}
			})
		}
	}
	return errors.Join(err, pruneDeliveries(c.DB, now))
}

// Wait returns once nothing is being sent.
func (c *Dispatcher) Wait() { c.sending.Wait() }

func (e *Endpoint) drain(ctx context.Context, db *store.DB, now time.Time) error {
	for ctx.Err() == nil {
		m, err := store.Read(db, func(tx *store.Tx) (*message, error) { return queue.Find(tx, byEndpoint, e.ID.String()) })
		if errors.Is(err, errNoMessage) {
			return nil
		} else if err != nil {
			return err
		}
		failure := e.send(ctx, m)
		if ctx.Err() != nil {
			break
		}
		err = db.Update(func(tx *store.Tx) error { return recordAttempt(tx, m, failure, now) })
		if errors.Is(err, ErrNoEndpoint) { // The endpoint was deleted meanwhile.
			return nil
		} else if err != nil || failure != nil {
			return errors.Join(err, failure)
		}
	}
	return ctx.Err()
}

// recordAttempt stores the result of sending a message. After a failure, it also drops the messages that are older than maxMessageAge.
func recordAttempt(tx *store.Tx, m *message, failure error, now time.Time) error {
	e, err := Endpoints.Get(tx, m.Endpoint)
	if err != nil {
		return err
	}
	if m, err = queue.Get(tx, m.ID); err != nil { // A person may have been erased from it while it was being sent.
		return err
	}
	if e.TriedAt = now; failure == nil {
		e.Problem, e.Failures, e.Waiting = "", 0, max(0, e.Waiting-1)
		return errors.Join(noteAttempt(tx, m, Delivered, nil, now), Endpoints.Put(tx, e), queue.Delete(tx, m.ID))
	}
	e.Problem, e.Failures = failure.Error(), e.Failures+1
	err = errors.Join(noteAttempt(tx, m, Waiting, failure, now), queue.Put(tx, m))
	for err == nil && now.Sub(m.At) > maxMessageAge {
		e.Waiting = max(0, e.Waiting-1)
		if err = errors.Join(e.giveUp(tx, m, now), queue.Delete(tx, m.ID)); err == nil {
			m, err = queue.Find(tx, byEndpoint, e.ID.String())
		}
	}
	if err != nil && !errors.Is(err, errNoMessage) {
		return err
	}
	return Endpoints.Put(tx, e)
}

// SendPing sends a [Ping] at once, and lists it among the deliveries. It is not retried.
func (e *Endpoint) SendPing(ctx context.Context, db *store.DB, now time.Time) error {
	m, status := newMessage(Ping, now, struct{}{}), Delivered
	m.Endpoint = e.ID
	failure := e.send(ctx, m)
	if failure != nil {
		status = Failed
	}
	err := db.Update(func(tx *store.Tx) error {
		if _, err := Endpoints.Get(tx, e.ID); err != nil {
			return err
		}
		return noteAttempt(tx, m, status, failure, now)
	})
	if failure != nil {
		return ErrPingFailed.With("error", failure)
	}
	return err
}

// send posts one message. Its errors leave out the URL, because they are logged and the URL may hold a secret.
func (e *Endpoint) send(ctx context.Context, m *message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(m.Body))
	if err != nil {
		return err
	}
	at := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"MeetClub"},
		"Webhook-Id": {m.Name}, "Webhook-Timestamp": {at}, "Webhook-Signature": {e.sign(m.Name, at, m.Body)},
	}
	response, err := client.Do(request)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		return errors.New(normalize.Truncate(withAddress.Err.Error(), 200))
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return nil
}

func (e *Endpoint) sign(name, at string, body []byte) string {
	mac := hmac.New(sha256.New, e.Key)
	mac.Write([]byte(name + "." + at + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
