package sip

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	wire "github.com/emiago/sipgo/sip"
	"github.com/icholy/digest"
)

// maxChallenges allows for a proxy's challenge, the registrar's, and a stale nonce.
const maxChallenges = 3

var errNoResponse = errors.New("no response came")

// requestHooks are told of the responses to an INVITE.
type requestHooks struct {
	provisional func(*wire.Request, *wire.Response)
	succeeded   func(*wire.Response, wire.ClientTransaction) // It is called before the response is returned.
}

// exchange sends the request that build makes, and returns its final response. After a challenge it sends a new one
// with the account's credentials, if it has any.
func (a *Agent) exchange(ctx context.Context, account PBX, build func() *wire.Request, hooks requestHooks) (*wire.Response, error) {
	credentials := map[string]string{}
	for challenges := 0; ; challenges++ {
		req := build()
		for name, value := range credentials {
			req.AppendHeader(wire.NewHeader(name, value))
		}
		res, err := a.send(ctx, req, hooks)
		if err != nil || account.Password == "" || challenges == maxChallenges {
			return res, err
		}
		asked, given := "WWW-Authenticate", "Authorization"
		if res.StatusCode == wire.StatusProxyAuthRequired {
			asked, given = "Proxy-Authenticate", "Proxy-Authorization"
		} else if res.StatusCode != wire.StatusUnauthorized {
			return res, nil
		}
		challenge := challengeIn(res, asked)
		if challenge == nil || credentials[given] != "" && !challenge.Stale { // Repeating a wrong password gets an account locked.
			return res, nil
		}
		proof, err := digest.Digest(challenge, digest.Options{
			Method: string(req.Method), URI: req.Recipient.String(), Username: cmp.Or(account.AuthName, account.Username), Password: account.Password,
		})
		if err != nil {
			return nil, err
		}
		credentials[given] = proof.String()
	}
}

// challengeIn returns the first challenge that we can answer, or nil.
func challengeIn(res *wire.Response, name string) *digest.Challenge {
	for _, h := range res.GetHeaders(name) {
		if challenge, err := digest.ParseChallenge(h.Value()); err == nil {
			if challenge.Algorithm = wire.ASCIIToUpper(challenge.Algorithm); digest.CanDigest(challenge) {
				return challenge
			}
		}
	}
	return nil
}

func (a *Agent) send(ctx context.Context, req *wire.Request, hooks requestHooks) (*wire.Response, error) {
	tx, err := a.ua.TransactionLayer().Request(ctx, req)
	if err != nil {
		return nil, err
	}
	for {
		select {
		case <-ctx.Done():
			tx.Terminate()
			return nil, ctx.Err()
		case <-tx.Done():
			if errors.Is(tx.Err(), wire.ErrTransactionTimeout) {
				return nil, errNoResponse
			}
			return nil, errors.Join(errNoResponse, tx.Err())
		case res := <-tx.Responses():
			switch {
			case res.IsProvisional() && hooks.provisional != nil:
				hooks.provisional(req, res)
			case res.IsProvisional():
			case !req.IsInvite():
				tx.Terminate()
				return res, nil
			default: // An INVITE's transaction ends by itself, once the final response can no longer be repeated.
				if res.IsSuccess() {
					hooks.succeeded(res, tx)
				}
				return res, nil
			}
		}
	}
}

// transact is [Agent.exchange] within a call. It acknowledges the answer to an INVITE.
func (c *Call) transact(ctx context.Context, build func() *wire.Request, provisional func(*wire.Request, *wire.Response)) (*wire.Response, error) {
	return c.agent.exchange(ctx, c.account, build, requestHooks{provisional, func(res *wire.Response, tx wire.ClientTransaction) {
		c.mu.Lock()
		if c.learn(res, res.Contact()); !c.established && res.To() != nil {
			c.established, c.proxied, c.remote, c.routes, c.flow.peer = true, true, *res.To(), routesOf(res), res.Source()
			slices.Reverse(c.routes)
		}
		c.mu.Unlock()
		ack := c.request(wire.ACK, res.CSeq().SeqNo)
		acknowledge := func(*wire.Response) { _ = c.agent.ua.TransportLayer().WriteMsg(ack.Clone()) } // The peer repeats its answer.
		tx.OnRetransmission(acknowledge)
		acknowledge(res)
	}})
}

// cancel asks for an INVITE to be given up (RFC 3261, section 9.1).
func (a *Agent) cancel(invite *wire.Request) {
	req := wire.NewRequest(wire.CANCEL, invite.Recipient)
	for _, h := range []wire.Header{invite.Via(), invite.MaxForwards(), invite.From(), invite.To(), invite.CallID()} {
		req.AppendHeader(wire.HeaderClone(h))
	}
	req.AppendHeader(&wire.CSeqHeader{SeqNo: invite.CSeq().SeqNo, MethodName: wire.CANCEL})
	req.SetBody(nil)
	req.SetTransport(invite.Transport())
	req.SetDestination(invite.Destination())
	req.Laddr = invite.Laddr
	ctx, stop := context.WithTimeout(a.alive, 4*time.Second)
	defer stop()
	_, _ = a.send(ctx, req, requestHooks{}) // What counts is the response to the INVITE.
}
