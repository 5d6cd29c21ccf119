package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

func enrolAuthenticator(t *testing.T, c *apitest.Client) {
	code, err := totp.GenerateCode(c.Call("POST /profile/totp", fields{"password": password}).Text("secret"), time.Now())
	require.NoError(t, err)
	c.Call("POST /profile/totp/enable", fields{"code": code}).OK()
}

func TestPasswordRulesBindEveryWayOfSettingOne(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, member := addAndSignIn(s, "member", nil)
	mailbox := apitest.NewMailbox(t).Start()
	configure(s, "mail", mailbox.Settings)
	configure(s, "signIn", fields{"registration": true})
	s.Owner.Call("PUT /settings/security", fields{"passwordMinLength": 12, "passwordKinds": 3, "passwordHistory": 3, "refuseCommonPasswords": true}).OK()
	tickets := map[string]string{}
	for purpose, email := range map[string]string{"reset": "member@example.com", "register": "new@example.com"} {
		form := fields{"email": email, "purpose": purpose}
		s.Guest.Form("POST //signup/sendsms", form).OK()
		tickets[purpose] = s.Guest.Form("POST //signup/verify_sms", with(form, fields{"code": sixDigits.FindString(mailbox.Take(email).Text())})).Text("ticket")
	}
	setPassword := func(ticket, password string) apitest.Reply {
		return s.Guest.Form("POST //signup/reset_password", fields{"ticket": ticket, "password": password})
	}

	for weak, reason := range map[string]string{"Harbour-91": "password_length", "harbourstonebridge": "password_kinds", "Password@12345": "password_common"} {
		for way, reply := range map[string]apitest.Reply{
			"add":      s.Owner.Multipart("POST /users/add", fields{"email": "x@example.com", "displayName": "x", "password": weak}),
			"reset":    s.Owner.Call("PATCH /users/"+id+"/password", fields{"password": weak}),
			"import":   s.Owner.Multipart("POST /users/_import", fields{"file": []byte("email\nx@example.com"), "password": weak}),
			"change":   member.Multipart("POST /profile/savepwd", fields{"oldPassword": password, "newPassword": weak}),
			"forgot":   setPassword(tickets["reset"], weak),
			"register": setPassword(tickets["register"], weak),
		} {
			assert.Equal(t, reason, reply.Reason, way)
		}
	}
	assert.Equal(t, "password_reused", s.Owner.Call("PATCH /users/"+id+"/password", fields{"password": password}).Reason)
	assert.Equal(t, "password_reused", setPassword(tickets["reset"], password).Reason)
	_, admin := addAndSignIn(s, "admin", fields{"role": "1"})
	assert.Equal(t, "outranked", admin.Call("PATCH /users/1/password", fields{"password": password}).Reason, "the history is no oracle")
}

func TestARequiredSecondFactorComesBeforeAnythingElse(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	_, member := addAndSignIn(s, "member", nil)
	elsewhere := s.Guest.SignIn("member@example.com")
	s.Owner.Call("PUT /settings/security", fields{"twoStepMembers": true}).OK()

	assert.Equal(t, "true", member.Call("GET /users/me").Text("mustEnrol"))
	assert.Equal(t, "second_factor_needed", member.Call("GET /profile").Reason)
	assert.Equal(t, "second_factor_needed", member.Call("POST /profile/tokens", fields{"name": "x", "days": 1, "password": password}).Reason)
	s.Owner.Call("GET /profile").OK()

	code, err := totp.GenerateCode(member.Call("POST /profile/totp", fields{"password": password}).Text("secret"), time.Now())
	require.NoError(t, err)
	recovery := member.Call("POST /profile/totp/enable", fields{"code": code}).OK()["recoveryCodes"].([]any)
	member.Call("GET /profile").OK()
	elsewhere.Call("GET /users/me").Refused(401, "A0230")
	assert.Equal(t, "factor_required", member.Call("POST /profile/totp/disable", fields{"code": recovery[0]}).Reason)

	challenge := s.Guest.Login("member@example.com", password).Text("challenge")
	s.Guest.As(s.Guest.Call("POST /auth/totp", fields{"challenge": challenge, "code": recovery[1]})).Call("GET /profile").OK()
}

func TestNoSettingLocksTheOwnerOutForGood(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, func(c *server.Config) { c.TrustedProxies = []string{"127.0.0.1"} })
	_, admin := addAndSignIn(s, "admin", fields{"role": "1"})
	_, auditor := addAndSignIn(s, "auditor", fields{"role": "3"})
	enrolAuthenticator(t, admin)
	enrolAuthenticator(t, s.Owner)
	rules := fields{"adminNetworks": "１０.1.2.3/16，2001:db8::1", "passwordMinLength": 64, "passwordKinds": 4, "twoStepAdmins": true}
	admin.Call("PUT /settings/security", rules).Invalid("adminNetworks")
	admin.Call("PUT /settings/security", fields{"adminNetworks": "office"}).Invalid("adminNetworks")
	saved := admin.With("X-Forwarded-For", "10.1.9.9").Call("PUT /settings/security", rules).OK()
	assert.Equal(t, "10.1.0.0/16\n2001:db8::1/128", saved["security"].(fields)["adminNetworks"])

	assert.Equal(t, "admin_network", s.Owner.Call("GET /settings").Reason)
	s.Owner.Call("POST /meetings", fields{"topic": "From the road"}).OK()
	auditor.Call("GET /audit/page").OK()

	recovered, err := server.ResetPassword(s.Config.Data, "")
	require.NoError(t, err)
	owner := s.Guest.As(s.Guest.Login(apitest.OwnerEmail, recovered.Password))
	chosen := password + password + password + password
	owner.Multipart("POST /profile/savepwd", fields{"oldPassword": recovered.Password, "newPassword": chosen}).OK()
	code, err := totp.GenerateCode(owner.Call("POST /profile/totp", fields{"password": chosen}).Text("secret"), time.Now())
	require.NoError(t, err)
	owner.Call("POST /profile/totp/enable", fields{"code": code}).OK()
	owner.Call("PUT /settings/security", fields{"adminNetworks": ""}).OK()
}

func TestAdministratorsCannotReachAnAuditor(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	east := group(s.Owner, "East")
	id, before := addAndSignIn(s, "auditor", fields{"groupId": east})
	_, admin := addAndSignIn(s, "admin", fields{"role": "1"})
	_, lead := addAndSignIn(s, "lead", fields{"role": "10", "groupId": east})
	assert.Equal(t, "auditor", admin.Multipart("POST /users/edit", fields{"userId": id, "role": "3"}).Reason)
	assert.Equal(t, "unfit_auditor", s.Owner.Multipart("POST /users/edit", fields{"userId": add(admin, "given", fields{"mustChangePassword": true}), "role": "3"}).Reason)
	s.Owner.Multipart("POST /users/edit", fields{"userId": id, "role": "3"}).OK()
	before.Call("GET /users/me").Refused(401, "A0230")

	for _, by := range []*apitest.Client{admin, lead} {
		for way, reply := range map[string]apitest.Reply{
			"add":     by.Multipart("POST /users/add", fields{"email": "x@example.com", "displayName": "x", "password": password, "role": "3"}),
			"demote":  by.Multipart("POST /users/edit", fields{"userId": id, "role": "2"}),
			"disable": by.Multipart("POST /users/edit", fields{"userId": id, "disabled": true}),
			"reset":   by.Call("PATCH /users/"+id+"/password", fields{"password": "Taken-over-77"}),
			"delete":  by.Multipart("POST /users/delete", fields{"ids": id}),
		} {
			assert.Equal(t, "auditor", reply.Reason, way)
		}
		assert.Equal(t, "1", by.Multipart("POST /users/_import", fields{"file": []byte("email,name\nauditor@example.com,Renamed")}).Text("invalidCount"))
	}
	assert.Equal(t, "owner_not_linked", admin.Call("POST /users/"+id+"/identities", fields{"source": "saml", "subject": "admin"}).Reason)

	s.Owner.Call("PUT /settings/general", fields{"auditDays": 200}).OK()
	assert.Equal(t, "below_owners_retention", admin.Call("PUT /settings/general", fields{"auditDays": 199}).Reason)
	admin.Call("PUT /settings/general", fields{"auditDays": 400}).OK()
	admin.Call("PUT /settings/general", fields{"auditDays": 200}).OK()
	s.Owner.Call("PUT /settings/general", fields{"auditDays": 30}).OK()
}

func TestATokenKeepsToItsScope(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	for scope, allowed := range map[string][]string{
		"read":         {"GET /meetings/page", "GET /users/page", "GET /contacts/page", "GET /settings", "GET //scim/v2/Users"},
		"meetings":     {"GET /meetings/page", "POST /meetings", "GET /contacts/page"},
		"provisioning": {"GET /users/page", "POST /groups", "GET //scim/v2/Users"},
	} {
		token := s.Owner.Call("POST /profile/tokens", fields{"name": scope, "days": 1, "scope": scope, "password": password}).Text("token")
		program := (&apitest.Client{T: t, URL: s.URL, Token: token}).With("Authorization", "Bearer "+token)
		program.Call("GET /users/me").OK()
		var passed []string
		for _, route := range []string{
			"GET /meetings/page", "POST /meetings", "GET /users/page", "POST /groups", "GET /contacts/page", "GET /settings", "PUT /settings/general", "GET //scim/v2/Users",
		} {
			if program.Call(route).Status != 401 {
				passed = append(passed, route)
			}
		}
		assert.ElementsMatch(t, allowed, passed, scope)
	}
}

func TestThePresetOnlyTightensAndItsPreviewIsTrue(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Owner.Call("PUT /settings/security", fields{"passwordMinLength": 14, "idleMinutes": 10, "dormantDays": 365}).OK()
	type review struct {
		Controls []struct {
			Name string
			Met  bool
		}
		PresetChanges []string
	}
	var before, after review
	s.Owner.Call("GET /security").Into(&before)
	assert.Contains(t, before.PresetChanges, "Days until a dormant account is disabled: 365 → 90")

	s.Owner.Call("POST /security/preset").Into(&after)
	assert.Empty(t, after.PresetChanges)
	var unmet []string
	for _, control := range after.Controls {
		if !control.Met {
			unmet = append(unmet, control.Name)
		}
	}
	assert.ElementsMatch(t, []string{"twoStepMembers", "adminNetworks", "auditor", "syslog", "https", "backups", "encryptedBackups", "secretKey"}, unmet)

	enrolAuthenticator(t, s.Owner)
	rules := section(s, "security")
	assert.Equal(t, []any{14.0, 10.0}, []any{rules["passwordMinLength"], rules["idleMinutes"]})
	logged := fmt.Sprint(column(s.Owner, "/audit/page?kind=change", "detail"))
	for _, change := range before.PresetChanges {
		assert.Contains(t, logged, change)
	}
}
