package rest

import (
	"net/http"
	"slices"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/account"
)

var errScope = fault.Define(fault.Forbidden, "token_scope", "此 API 令牌的权限范围不包含该操作", "This API token’s scope does not include that")

// scopes lists, by the first part of their paths, the resources that each limited token may change and those that it may
// only read. A resource that is in neither list is refused, so a new one is closed until it is added here.
var scopes = map[account.Scope]struct{ changes, reads []string }{
	account.ScopeMeetings: {
		changes: []string{"meetings", "templates", "agenda", "rooms", "documents", "materials", "recordings", "transcripts"},
		reads:   []string{"contacts", "departments", "places", "freebusy"},
	},
	account.ScopeProvisioning: {changes: []string{"users", "groups", "departments", "scim"}},
}

func inScope(scope account.Scope, r *http.Request) bool {
	resource, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, Prefix), "/"), "/")
	reads := isRead(r) && !isSocket(r)
	return scope == "" || slices.Contains(scopes[scope].changes, resource) ||
		reads && (scope == account.ScopeRead || slices.Contains(scopes[scope].reads, resource))
}

func isSocket(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/socket") }
