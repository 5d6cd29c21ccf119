package api_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/apitest"
	"meetclub/backend/live"
)

func TestNobodyTouchesARoleAtOrAboveTheirOwn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	adminID, admin := hire(s, "admin", fields{"role": "1"})
	peer, plain := add(s.Owner, "peer", fields{"role": "1"}), add(s.Owner, "plain", nil)

	for _, id := range []string{"1", adminID, peer} {
		admin.Form("POST /users/edit", fields{"userId": id, "phone": "13800138000"}).Refused(401, "A0301")
		admin.Call("PATCH /users/"+id+"/password?password="+password).Refused(401, "A0301")
		admin.Form("POST /users/delete", fields{"ids": plain + "," + id}).Refused(401, "A0301")
	}
	admin.Form("POST /users/edit", fields{"userId": plain, "role": "1"}).Refused(401, "A0301")
	admin.Form("POST /users/edit", fields{"userId": plain, "role": "10"}).Invalid("groupId")
	s.Owner.Form("POST /users/edit", fields{"userId": plain, "role": "0"}).Refused(401, "A0301")
	s.Owner.Form("POST /users/edit", fields{"userId": 1, "disabled": true}).Refused(401, "A0301")
	s.Owner.Form("POST /users/edit", fields{"userId": 1, "phone": "13800138000"}).OK()
	assert.Len(t, rows(s.Owner, "/users/page"), 4, "a refused bulk change changes nobody")

	s.Owner.Call("POST /users/"+adminID+"/makeOwner", fields{"password": "wrong"}).Invalid("password")
	s.Owner.Call("POST /users/"+adminID+"/makeOwner", fields{"password": password}).OK()
	assert.Equal(t, []any{"admin"}, column(s.Owner, "/users/page?role=0", "displayName"))
	assert.Equal(t, []any{"1"}, s.Owner.Call("GET /users/me").OK()["roles"])
}

func TestChangesToAUserTakeEffectAtOnce(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, ann := hire(s, "ann", fields{"role": "1"})
	s.Owner.Form("POST /users/edit", fields{"userId": id, "role": "2"}).OK()
	ann.Call("GET /users/page").Refused(401, "A0301")

	other := s.Guest.SignIn("ann@example.com")
	ann.Form("POST /profile/savepwd", fields{"oldPassword": "wrong", "newPassword": "Harbour-stone-91"}).Invalid("oldPassword")
	ann.Form("POST /profile/savepwd", fields{"oldPassword": password, "newPassword": "Harbour-stone-91"}).OK()
	other.Call("GET /users/me").Refused(401, "A0230")

	seat, _ := ann.Join(live.Join{Number: ann.Call("POST /meetings", fields{"topic": "x"}).Text("number")})
	s.Owner.Form("POST /users/edit", fields{"userId": id, "disabled": true}).OK()
	ann.Call("GET /users/me").Refused(401, "A0230")
	assert.Equal(t, live.SignedOut, apitest.Next[live.Goodbye](seat).Why)
	assert.Equal(t, "disabled", s.Guest.Login("ann@example.com", "Harbour-stone-91").Reason)
}

func TestSearchAndFilters(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "研发中心")
	add(s.Owner, "a", fields{"displayName": "曾小明", "groupId": east, "phone": "13800138000"})
	add(s.Owner, "b", fields{"displayName": "单立", "userType": 2, "disabled": true})

	for query, want := range map[string][]any{
		"keywords=" + url.QueryEscape("小明"): {"曾小明"},
		"keywords=zengxiao":                 {"曾小明"},
		"keywords=ZXM":                      {"曾小明"},
		"keywords=shanli":                   {"单立"},
		"keywords=b@ex":                     {"单立"},
		"keywords=" + url.QueryEscape("１３８ 0013 8000"): {"曾小明"},
		"groupId=" + east:         {"曾小明"},
		"groupId=0&status=active": {"owner"},
		"userType=2":              {"单立"},
		"pageNum=2&pageSize=2":    {"owner"},
	} {
		assert.Equal(t, want, column(s.Owner, "/users/page?"+query, "displayName"), query)
	}
	assert.Equal(t, []any{1.0}, column(s.Owner, "/groups/page?keywords=yfzx", "users"))
	s.Owner.Call("GET /users/page?pageSize=301").Invalid("pageSize")
}

func TestSeatsAndExpiry(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := s.Owner.Call("POST /groups", fields{"name": "East", "seats": []fields{{"userType": 2, "limit": 1}}}).Text("id")
	s.Owner.Call("PUT /account/types", fields{"types": []fields{{"userType": 2, "meetingCapacity": 7, "webinarCapacity": 0, "seats": 2}}}).OK()
	licensed := func(name string, more fields) apitest.Reply {
		return s.Owner.Form("POST /users/add", with(fields{"email": name + "@example.com", "displayName": name, "password": password, "userType": 2}, more))
	}

	first := licensed("a", fields{"groupId": east}).Text("userId")
	assert.Equal(t, "no_group_seat", licensed("b", fields{"groupId": east}).Invalid("userType").Reason)
	second := licensed("b", nil).Text("userId")
	assert.Equal(t, "no_seat", licensed("c", nil).Reason)
	s.Owner.Form("POST /users/changeGroup", fields{"ids": second, "groupId": east}).Invalid("userType")
	assert.Equal(t, "7", s.Guest.SignIn("a@example.com").Call("GET /users/me").Text("meetingCapacity"))

	s.Owner.Form("POST /users/edit", fields{"userId": first, "expireTime": "2020-01-01"}).OK()
	assert.Subset(t, s.Guest.SignIn("a@example.com").Call("GET /users/me").OK(), fields{"userType": 1.0, "meetingCapacity": 100.0})
	assert.Contains(t, string(s.Owner.Call("GET /users/availableCount").Data), `{"userType":2,"used":1,"limit":2,"available":1}`)
	licensed("c", fields{"groupId": east}).OK()
}

func TestDeletingAUserOrAGroupLosesNothingElse(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	annID, ann := hire(s, "ann", nil)
	bobID, bob := hire(s, "bob", fields{"groupId": east, "role": "10"})
	path := "GET /meetings/" + ann.Call("POST /meetings", fields{"topic": "x"}).Text("id")

	s.Owner.Form("POST /users/delete", fields{"ids": annID, "transferTo": annID}).Invalid("transferTo")
	s.Owner.Form("POST /users/delete", fields{"ids": annID, "transferTo": bobID}).OK()
	number := bob.Call(path).Text("number")

	s.Owner.Call("DELETE /groups/" + east).OK()
	assert.Subset(t, bob.Call("GET /users/me").OK(), fields{"roles": []any{"2"}, "groupId": 0.0})
	s.Owner.Form("POST /users/delete", fields{"ids": bobID}).OK()
	s.Guest.Call("POST /rooms/preview", fields{"number": number}).Refused(404, "A0401")
}

func TestTheAuditLog(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id := add(s.Owner, "ann", nil)
	s.Owner.Form("POST /users/edit", fields{"userId": id, "role": "1"}).OK()
	s.Guest.Login("ann@example.com", "wrong")
	s.Guest.Login("a password typed here", "wrong")
	s.Owner.Call("GET /users/_export")

	assert.Equal(t, []any{"export.users", "signIn.failed", "signIn.failed", "change.userEdited", "change.userAdded", "signIn.ok"}, column(s.Owner, "/audit/page", "action"))
	assert.Equal(t, []any{"Role: Administrator", "Role: Member"}, column(s.Owner, "/audit/page?kind=change&keywords=ann@", "detail"))
	assert.Empty(t, rows(s.Owner, "/audit/page?to=2020-01-01T00:00:00Z"))
	assert.Len(t, rows(s.Owner, "/audit/page?from=2020-01-01T00:00:00Z"), 6)
	exported := readable(t, s.Owner.Call("GET /audit/_export?timezone=Asia/Shanghai"))
	assert.Contains(t, exported, "+08:00 owner (owner@example.com) 127.0.0.1 Exported users")
	assert.NotContains(t, exported, "typed here")
}
