package sip

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strconv"
	"strings"
	"time"

	wire "github.com/emiago/sipgo/sip"
)

const statusIntervalTooSmall = 422

var errNoAck = errors.New("the answer was not acknowledged")

// answer takes a call that comes in.
func (a *Agent) answer(req *wire.Request, tx *wire.ServerTx) {
	trunk := addressOf(req.Source())
	if req.Contact() == nil || !a.trusts(trunk) {
		respond(req, tx, wire.StatusBadRequest, "Bad Request")
		return
	}
	c, err := a.newCall(req.CallID().Value(), flow{strings.ToUpper(req.Transport()), req.Source(), a.ownAddress(trunk)})
	if err != nil {
		a.Log.Warn("a call was refused; widen --sip-ports", "error", err)
		respond(req, tx, wire.StatusBusyHere, "Busy Here")
		return
	}
	c.Dialled, c.Caller, c.Trunk = userOf(req.Recipient), userOf(req.From().Address), trunk
	c.mu.Lock()
	c.local, c.remote = req.To().AsFrom(), req.From().AsTo()
	c.local.Params.Add("tag", c.tag)
	c.routes, c.proxied, c.remoteSeq, c.established = routesOf(req), len(req.GetHeaders("Via")) > 1, req.CSeq().SeqNo, true
	c.mu.Unlock()
	if !c.accept(req, tx) {
		c.release()
		return
	}
	a.workers.Go(c.supervise)
	if c.ctx.Err() == nil {
		a.workers.Go(func() {
			defer c.HangUp()
			a.answered(c)
		})
	}
}

// userOf returns the number or the name in an address, without any parameters.
func userOf(uri wire.Uri) string {
	user := uri.User
	if uri.Scheme == "tel" && user == "" {
		user = uri.Host
	}
	user, _, _ = strings.Cut(user, ";")
	if plain, err := url.PathUnescape(user); err == nil {
		return plain
	}
	return user
}

// renegotiate takes a re-INVITE or an UPDATE, with which a peer holds, resumes, moves or refreshes a call.
func (c *Call) renegotiate(req *wire.Request, tx *wire.ServerTx) {
	c.mu.Lock()
	stale, glare := req.CSeq().SeqNo < c.remoteSeq, c.offering || !c.established
	c.remoteSeq = max(c.remoteSeq, req.CSeq().SeqNo)
	c.mu.Unlock()
	switch {
	case stale:
		respond(req, tx, wire.StatusInternalServerError, "Out Of Order")
	case glare:
		respond(req, tx, wire.StatusRequestPending, "Request Pending")
	default:
		c.accept(req, tx)
	}
}

// accept answers an INVITE or an UPDATE, and reports whether it did so with success. If the INVITE is then not
// completed as it should be, the call is ended.
func (c *Call) accept(req *wire.Request, tx *wire.ServerTx) bool {
	timer := timerAskedBy(req)
	if unknown := unsupportedIn(req); unknown != "" {
		respond(req, tx, wire.StatusBadExtension, "Bad Extension", wire.NewHeader("Unsupported", unknown))
		return false
	} else if least := c.agent.MinSession; timer.interval != 0 && timer.interval < least {
		respond(req, tx, statusIntervalTooSmall, "Session Interval Too Small", wire.NewHeader("Min-SE", strconv.Itoa(int(least.Seconds()))))
		return false
	}
	var body []byte
	var err error
	offer := sdpIn(req)
	if offer != nil {
		body, err = c.stream.accept(offer, true)
	} else if req.IsInvite() { // The offer is then ours, and the answer comes in the ACK.
		body = c.stream.offer(strings.EqualFold(req.Transport(), "TLS"))
	}
	if err != nil {
		c.agent.Log.Info("a call's audio was refused", "error", err)
		respond(req, tx, wire.StatusNotAcceptableHere, "Not Acceptable Here")
		return false
	}

	res := withSDP(wire.NewResponseFromRequest(req, wire.StatusOK, "OK", nil), body)
	res.To().Params.Add("tag", c.tag)
	c.mu.Lock()
	c.learn(req, req.Contact())
	res.AppendHeader(c.agent.contact(c.flow, c.local.Address.User))
	c.mu.Unlock()
	for _, h := range append(timer.answerTo(req), wire.NewHeader("Allow", allowedMethods), wire.NewHeader("Supported", "timer")) {
		res.AppendHeader(h)
	}
	if tx.Respond(res) != nil || errors.Is(tx.Err(), wire.ErrTransactionCanceled) {
		return false
	}
	c.setTimer(timer)
	if !req.IsInvite() {
		return true
	}
	ack, err := c.awaitAck(res, tx)
	if err == nil && ack != nil && offer == nil {
		_, err = c.stream.accept(sdpIn(ack), false)
	}
	if err != nil {
		c.end(err)
	}
	return true
}

// awaitAck repeats a response until its ACK comes (RFC 3261, section 13.3.1.4). It returns nil if the call has ended or
// gone on to a later INVITE meanwhile.
func (c *Call) awaitAck(res *wire.Response, tx *wire.ServerTx) (*wire.Request, error) {
	timeout, seq := time.After(64*wire.T1), res.CSeq().SeqNo
	for wait := wire.T1; ; wait = min(2*wait, wire.T2) {
		var ack *wire.Request
		select {
		case ack = <-c.acks:
		case ack = <-tx.Acks():
		case <-c.ctx.Done():
			return nil, nil
		case <-timeout:
			return nil, errNoAck
		case <-time.After(wait):
			_ = tx.Respond(res) // The timeout covers a failure.
		}
		c.mu.Lock()
		overtaken := c.remoteSeq > seq
		c.mu.Unlock()
		switch {
		case ack != nil && ack.CSeq().SeqNo == seq:
			return ack, nil
		case overtaken:
			if ack != nil && ack.CSeq().SeqNo > seq {
				c.handle(ack, nil) // It is for whoever waits for the later INVITE's.
			}
			return nil, nil
		}
	}
}

// unsupportedIn returns an extension that a request requires and we lack, or "".
func unsupportedIn(req *wire.Request) string {
	for _, required := range req.GetHeaders("Require") {
		for option := range strings.SplitSeq(required.Value(), ",") {
			if option = strings.TrimSpace(option); option != "timer" && option != "" {
				return option
			}
		}
	}
	return ""
}

// sdpIn returns a message's SDP, or nil. A carrier's gateway may send it as one part among others.
func sdpIn(message wire.Message) []byte {
	kind, parameters, _ := mime.ParseMediaType(header(message, "Content-Type")) // Any other body is tried as SDP.
	if len(message.Body()) == 0 {
		return nil
	} else if !strings.HasPrefix(kind, "multipart/") {
		return message.Body()
	}
	for parts := multipart.NewReader(bytes.NewReader(message.Body()), parameters["boundary"]); ; {
		part, err := parts.NextRawPart()
		if err != nil {
			return nil
		}
		if strings.HasPrefix(strings.ToLower(part.Header.Get("Content-Type")), "application/sdp") {
			body, _ := io.ReadAll(part) // A part that is cut short will not parse.
			return body
		}
	}
}
