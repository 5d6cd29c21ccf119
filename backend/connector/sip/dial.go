package sip

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	wire "github.com/emiago/sipgo/sip"
)

// These errors say why a call was not connected.
var (
	ErrNoPBX    = errors.New("no PBX has been set")
	ErrBusy     = errors.New("the line is busy")
	ErrDeclined = errors.New("the call was declined")
	ErrNoAnswer = errors.New("nobody answered")
	ErrNoNumber = errors.New("the number does not exist")
)

// A Target is whom to call: a number, which has no host, or a SIP address.
type Target struct {
	User, Host string
	Port       int
}

// Direct returns the address to which a call goes without a PBX. That is so only for an IP address among the trunks.
func (a *Agent) Direct(to Target) (netip.Addr, bool) {
	address, _ := netip.ParseAddr(to.Host)
	return address, a.trusts(address)
}

// Dial places a call, and returns once it has been answered. If ctx ends before that, the call is cancelled. ringing is
// called when the other end rings. The caller must hang up the result.
func (a *Agent) Dial(ctx context.Context, pbx PBX, to Target, ringing func()) (*Call, error) {
	if !a.begin() {
		return nil, net.ErrClosed
	}
	defer a.workers.Done()
	var over flow
	var err error
	if address, direct := a.Direct(to); direct {
		over = flow{"UDP", net.JoinHostPort(to.Host, strconv.Itoa(cmp.Or(to.Port, wire.DefaultUdpPort))), a.ownAddress(address)}
		pbx = PBX{CallerID: pbx.CallerID, Domain: hostOf(over.own)} // Its password is for the PBX alone.
	} else if over, err = a.flowTo(ctx, pbx); err != nil {
		return nil, err
	}
	c, err := a.newCall(rand.Text(), over)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.account, c.target = pbx, wire.Uri{Scheme: "sip", User: to.User, Host: cmp.Or(to.Host, pbx.domain()), Port: to.Port}
	c.local.Address = wire.Uri{Scheme: "sip", User: cmp.Or(pbx.CallerID, pbx.Username, "meeting"), Host: pbx.domain()}
	c.local.Params.Add("tag", c.tag)
	c.remote.Address = c.target
	c.mu.Unlock()

	outcome := make(chan error, 1)
	a.workers.Go(func() {
		answered, err := c.invite(over.transport == "TLS", ringing)
		if outcome <- err; err != nil {
			c.end(err)
		}
		if answered {
			c.supervise() // This also sends the BYE for an answer that has crossed our CANCEL.
		} else {
			c.release()
		}
	})
	select {
	case err = <-outcome:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		c.HangUp()
		return nil, err
	}
	return c, nil
}

// invite sends the first INVITE, and waits for its outcome even if the call is hung up meanwhile.
func (c *Call) invite(encrypted bool, ringing func()) (answered bool, err error) {
	ctx, giveUp := context.WithCancel(c.agent.alive)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer giveUp()
	var cancellable *wire.Request // A CANCEL may only follow a provisional response.
	offer := c.stream.offer(encrypted)
	res, err := c.transact(ctx, func() *wire.Request { return withSDP(c.request(wire.INVITE, 0), offer) }, func(req *wire.Request, res *wire.Response) {
		if res.StatusCode > wire.StatusTrying {
			ringing()
		}
		if cancellable != req {
			cancellable = req
			helpers.Go(func() { c.cancelOnHangUp(ctx, req, giveUp) })
		}
	})
	if err != nil {
		return false, err
	} else if !res.IsSuccess() {
		return false, refusalOf(res)
	}
	c.setTimer(c.agent.timerGrantedBy(res))
	_, err = c.stream.accept(sdpIn(res), false)
	return true, err
}

// cancelOnHangUp runs until ctx ends, which it does when the INVITE has had its outcome.
func (c *Call) cancelOnHangUp(ctx context.Context, invite *wire.Request, giveUp func()) {
	select {
	case <-ctx.Done():
		return
	case <-c.ctx.Done():
		c.agent.cancel(invite)
	}
	select {
	case <-ctx.Done():
	case <-time.After(64 * wire.T1):
		giveUp()
	}
}

func refusalOf(res *wire.Response) error {
	status := fmt.Errorf("%d %.80s", res.StatusCode, strings.ToValidUTF8(res.Reason, ""))
	switch res.StatusCode {
	case wire.StatusBusyHere, wire.StatusGlobalBusyEverywhere:
		return errors.Join(ErrBusy, status)
	case wire.StatusGlobalDecline:
		return errors.Join(ErrDeclined, status)
	case wire.StatusRequestTimeout, wire.StatusTemporarilyUnavailable:
		return errors.Join(ErrNoAnswer, status)
	case wire.StatusNotFound, wire.StatusAddressIncomplete, wire.StatusGlobalDoesNotExistAnywhere:
		return errors.Join(ErrNoNumber, status)
	}
	return status
}
