package sip

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	wire "github.com/emiago/sipgo/sip"
)

const (
	// A PBX may go on answering for a phone that has gone. So a call ends in any case after this many periods of
	// [Config.Quiet] without RTP, which is 15 minutes, or on hold two hours.
	maxQuietPeriods, maxHeldPeriods = 30, 240
	// expiryMargin is how long before a session's end its BYE is sent at most (RFC 4028, section 10).
	expiryMargin = 32 * time.Second
)

var (
	errVanished = errors.New("the other end no longer answers")
	errExpired  = errors.New("the session was not refreshed")
)

// A sessionTimer is the agreement of RFC 4028 on who shows that a call is still alive, and how often.
type sessionTimer struct {
	interval  time.Duration // It is 0 if there is none.
	weRefresh bool
	retrying  bool // Our last refresh was refused.
}

// parseSessionExpires returns the interval, and the refresher: "uac", "uas" or "".
func parseSessionExpires(value string) (interval time.Duration, refresher string) {
	number, parameters, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(value), "")), ";")
	seconds, err := strconv.ParseUint(number, 10, 31)
	if err != nil {
		return 0, ""
	}
	for parameter := range strings.SplitSeq(parameters, ";") {
		if parameter == "refresher=uac" || parameter == "refresher=uas" {
			refresher = strings.TrimPrefix(parameter, "refresher=")
		}
	}
	return time.Duration(seconds) * time.Second, refresher
}

func supportsTimer(req *wire.Request) bool {
	for _, name := range []string{"Supported", "k", "Require"} {
		for _, h := range req.GetHeaders(name) {
			if strings.Contains(h.Value(), "timer") {
				return true
			}
		}
	}
	return false
}

// timerAskedBy leaves the refreshing to the peer, unless it asks us to or cannot do it (RFC 4028, section 9).
func timerAskedBy(req *wire.Request) sessionTimer {
	interval, refresher := parseSessionExpires(header(req, "Session-Expires", "x"))
	return sessionTimer{interval: interval, weRefresh: refresher == "uas" || !supportsTimer(req)}
}

// answerTo returns the headers that confirm a timer.
func (t sessionTimer) answerTo(req *wire.Request) (headers []wire.Header) {
	if t.interval == 0 {
		return nil
	}
	if supportsTimer(req) {
		headers = append(headers, wire.NewHeader("Require", "timer"))
	}
	return append(headers, t.header(map[bool]string{true: "uas", false: "uac"}[t.weRefresh]))
}

func (t sessionTimer) header(refresher string) wire.Header {
	return wire.NewHeader("Session-Expires", fmt.Sprintf("%d;refresher=%s", int(t.interval.Seconds()), refresher))
}

// timerGrantedBy reads the response to a request of ours.
func (a *Agent) timerGrantedBy(res *wire.Response) sessionTimer {
	interval, refresher := parseSessionExpires(header(res, "Session-Expires", "x"))
	if interval == 0 {
		return sessionTimer{}
	}
	return sessionTimer{interval: max(interval, a.MinSession), weRefresh: refresher != "uas"}
}

// due returns a channel that fires when the session must be refreshed, or has expired.
func (t sessionTimer) due() <-chan time.Time {
	switch {
	case t.interval == 0:
		return nil
	case t.retrying:
		return time.After(t.interval / 8)
	case t.weRefresh:
		return time.After(t.interval / 2)
	}
	return time.After(t.interval - min(expiryMargin, t.interval/3))
}

func (c *Call) setTimer(timer sessionTimer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer = timer
	select {
	case c.renewed <- struct{}{}:
	default:
	}
}

// supervise keeps an established call alive, ends it if the other end has gone, and finally releases it.
func (c *Call) supervise() {
	checks := time.NewTicker(c.agent.Quiet)
	defer checks.Stop()
	var timer sessionTimer
	for due := timer.due(); c.ctx.Err() == nil; {
		select {
		case <-c.ctx.Done():
		case <-c.renewed:
			c.mu.Lock()
			timer = c.timer
			c.mu.Unlock()
			due = timer.due()
		case <-checks.C:
			c.checkSilence()
		case <-due:
			if timer.weRefresh {
				c.refresh(timer)
			} else {
				c.end(errExpired)
			}
		}
	}
	c.release()
	if why := context.Cause(c.ctx); !errors.Is(why, errHungUp) {
		if !errors.Is(why, context.Canceled) {
			c.agent.Log.Info("a call was ended", "why", why)
		}
		_, _ = c.transact(c.agent.alive, func() *wire.Request { return c.request(wire.BYE, 0) }, nil) // Nothing more can be done.
	}
}

// checkSilence asks a peer who sends no RTP whether the call still exists. A muted phone may send none either.
func (c *Call) checkSilence() {
	lasted, held := c.stream.silence()
	switch periods := lasted / c.agent.Quiet; {
	case periods >= maxHeldPeriods, periods >= maxQuietPeriods && !held:
		c.end(errVanished)
	case periods > 0:
		ctx, cancel := context.WithTimeout(c.ctx, c.agent.Quiet)
		defer cancel()
		res, err := c.transact(ctx, func() *wire.Request { return c.request(wire.OPTIONS, 0) }, nil)
		if now, _ := c.stream.silence(); now > lasted && isGone(res, err) {
			c.end(errVanished)
		}
	}
}

// isGone reports whether the outcome of a request means that its dialog is over (RFC 3261, section 12.2.1.2).
func isGone(res *wire.Response, err error) bool {
	return err != nil || res.StatusCode == wire.StatusRequestTimeout || res.StatusCode == wire.StatusCallTransactionDoesNotExists
}

func (c *Call) refresh(timer sessionTimer) {
	c.mu.Lock()
	method := map[bool]wire.RequestMethod{true: wire.UPDATE, false: wire.INVITE}[c.hasUpdate]
	c.offering = method == wire.INVITE
	c.mu.Unlock()
	res, err := c.transact(c.ctx, func() *wire.Request {
		req := c.request(method, 0)
		if req.AppendHeader(timer.header("uac")); method == wire.INVITE {
			withSDP(req, c.stream.offer(false))
		}
		return req
	}, nil)
	c.mu.Lock()
	c.offering = false
	c.mu.Unlock()
	switch {
	case isGone(res, err):
		c.end(errVanished)
	case !res.IsSuccess(): // It may have crossed a request of theirs. The next try comes before the session expires.
		timer.retrying = true
		c.setTimer(timer)
	default:
		timer.retrying = false
		if granted := c.agent.timerGrantedBy(res); granted.interval != 0 {
			timer = granted
		}
		c.setTimer(timer)
		if method == wire.INVITE {
			_, _ = c.stream.accept(sdpIn(res), false) // Without a usable answer, the audio stays as it is.
		}
	}
}
