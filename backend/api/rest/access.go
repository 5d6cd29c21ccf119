package rest

import (
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/auth"
)

// Access says who may call a route.
type Access struct {
	role          account.Role // the lowest role that may; with "", no token is needed
	auditors      bool         // also allows an auditor
	firstPassword bool         // also allows a user who has yet to change a first or expired password
	firstFactor   bool         // also allows a user who has yet to set up a required second factor
	noAPIToken    bool         // refuses API tokens, so that one cannot create a way in that outlives its revocation
}

// The levels of access. A workflow may have stricter rules of its own.
var (
	Anyone         = Access{}
	AnySession     = Access{role: account.Member, firstPassword: true, firstFactor: true}
	PasswordChange = Access{role: account.Member, firstPassword: true, firstFactor: true, noAPIToken: true}
	Enrolling      = Access{role: account.Member, firstFactor: true, noAPIToken: true}
	SignedIn       = Access{role: account.Member}
	NoAPIToken     = Access{role: account.Member, noAPIToken: true}
	GroupAdmins    = Access{role: account.GroupAdmin}
	Admins         = Access{role: account.Admin}
	Records        = Access{role: account.Admin, auditors: true}
	Owner          = Access{role: account.Owner, noAPIToken: true}
)

var (
	errChangePassword  = fault.Define(fault.Forbidden, "password_change_needed", "请先修改初始密码", "Please change your first password before anything else")
	errPasswordExpired = fault.Define(fault.Forbidden, "password_change_needed", "密码已过期，请先修改密码", "Your password has expired; please change it before anything else")
	errEnrol           = fault.Define(fault.Forbidden, "second_factor_needed", "请先开启两步验证", "Please set up two-step verification before anything else")
	errNetwork         = fault.Define(fault.Forbidden, "admin_network", "不能从当前网络（{address}）进行管理操作", "Administration is not allowed from this network ({address})")
)

// IdleHeader holds the seconds since the person at a console last did something. Without it, a request counts as activity
// itself, and a page that only refreshes itself would never reach the idle timeout.
const IdleHeader = "X-Idle-Seconds"

// authenticate returns the middleware that checks the token and the role before the body is read, and makes the [Call].
func (rt *Router) authenticate(needs Access) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humachi.Unwrap(ctx)
		identity, err := rt.Identify(r, r.Header.Get(TokenHeader), needs)
		if err != nil && needs != Anyone {
			rt.Refuse(w, r, err)
			return
		}
		from := auth.Request{Context: r.Context(), Address: ClientAddress(r), Client: normalize.Truncate(r.UserAgent(), 300), Language: LanguageOf(r), Now: time.Now()}
		next(huma.WithValue(ctx, callKey{}, &Call{from, identity, r, w, rt.Origin(r)}))
	}
}

// Identify returns who a token belongs to, if they have the access that a request needs. With an error, the identity is empty.
func (rt *Router) Identify(r *http.Request, token string, needs Access) (auth.Identity, error) {
	now := time.Now()
	who, err := rt.Auth.Identify(token, now)
	if err == nil {
		err = needs.check(r, who, now)
	}
	if err != nil {
		return auth.Identity{}, err
	}
	if !isSocket(r) { // A console reconnects its sockets by itself.
		idle, _ := strconv.ParseUint(r.Header.Get(IdleHeader), 10, 32)
		rt.Auth.NoteActivity(who, now.Add(-time.Duration(idle)*time.Second))
	}
	return who, nil
}

func (needs Access) check(r *http.Request, who auth.Identity, now time.Time) error {
	audits := needs.auditors && who.User.Role == account.Auditor
	switch {
	case who.User.MustChangePassword && !needs.firstPassword:
		return errChangePassword
	case who.PasswordExpired(now) && !needs.firstPassword:
		return errPasswordExpired
	case who.MustEnrol() && !needs.firstFactor:
		return errEnrol
	case !who.User.Role.AtLeast(needs.role) && !audits, needs.noAPIToken && who.Session.LoginType == account.LoginToken:
		return fault.ErrForbidden
	case needs.role.AtLeast(account.GroupAdmin) && !audits && !who.MayAdministerFrom(ClientAddress(r), now):
		return errNetwork.With("address", ClientAddress(r))
	case needs != AnySession && !inScope(who.Session.Scope, r):
		return errScope
	}
	return nil
}

// WithoutAPITokens returns the same access for people alone.
func (needs Access) WithoutAPITokens() Access {
	needs.noAPIToken = true
	return needs
}
