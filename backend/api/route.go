package api

import (
	"context"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"meetclub/backend/account"
	"meetclub/backend/auth"
	"meetclub/backend/fault"
	"meetclub/backend/typed"
)

// Who may call a route: the lowest role, or anyone.
const (
	anyone   account.Role = ""
	signedIn              = account.Member
)

// maxBody is the size of a request that carries no file.
const maxBody = 256 << 10

// A route is declared in one line; its handler's types say the rest.
type route struct {
	pattern string // "GET /users/me", under the prefix
	least   account.Role
	summary string
}

// A call is one request, after its token has been checked.
type call struct {
	context.Context
	auth.Identity // empty on a route for anyone, unless a good token came
	request       *http.Request
	lang          fault.Language
	now           time.Time
}

type callKey struct{}

// none is the input or output of a route that has none.
type none struct{}

// body is an input that is all body.
type body[T any] struct{ Body T }

// An option adjusts a route's operation before it is registered.
type option func(*API, *huma.Operation)

// handle registers a route whose answer goes out in the envelope.
func handle[I, O any](a *API, r route, handler func(*call, *I) (O, error), options ...option) {
	register(a, r, func(c *call, in *I) (*body[reply[O]], error) {
		out, err := handler(c, in)
		return &body[reply[O]]{succeed(out, c.lang)}, err
	}, options...)
}

func register[I, O any](a *API, r route, handler func(*call, *I) (*O, error), options ...option) {
	method, path, _ := strings.Cut(r.pattern, " ")
	op := huma.Operation{
		Method: method, Path: prefix + path, Summary: r.summary, DefaultStatus: http.StatusOK,
		OperationID:  huma.GenerateOperationID(method, path, none{}),
		Tags:         []string{strings.Split(path, "/")[1]},
		MaxBodyBytes: maxBody, BodyReadTimeout: 30 * time.Second,
		Middlewares: huma.Middlewares{a.admit(r.least)},
	}
	if r.least != anyone {
		op.Security = []map[string][]string{{tokenHeader: {}}}
	}
	for _, adjust := range options {
		adjust(a, &op)
	}
	huma.Register(a.huma, op, func(ctx context.Context, in *I) (*O, error) {
		c := ctx.Value(callKey{}).(*call)
		out, err := handler(c, in)
		if err != nil {
			return nil, a.problem(c.request, err)
		}
		return out, nil
	})
}

// admit checks the token and the role, before the body is read.
func (a *API) admit(least account.Role) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humachi.Unwrap(ctx)
		c := &call{Context: r.Context(), request: r, lang: language(r), now: time.Now()}
		identity, err := a.Auth.Identify(r.Header.Get(tokenHeader), c.now)
		switch {
		case err == nil && identity.User.Role.AtLeast(least):
			c.Identity = identity
		case least == anyone:
		case err == nil:
			a.refuse(w, r, fault.ErrForbidden)
			return
		default:
			a.refuse(w, r, err)
			return
		}
		next(huma.WithValue(ctx, callKey{}, c))
	}
}

func language(r *http.Request) fault.Language {
	return fault.Negotiate(r.Header.Get("Accept-Language"))
}

func device(r *http.Request) auth.Device {
	const maxClient = 300
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	client := r.UserAgent()
	return auth.Device{Address: address, Client: typed.Line(client[:min(len(client), maxClient)])}
}
