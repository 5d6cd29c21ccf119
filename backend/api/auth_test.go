package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"

	"meetclub/backend/model/account"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

func TestMain(m *testing.M) {
	account.HashCheaply() // Under the race detector, real hashes would take a third of these tests' time.
	goleak.VerifyTestMain(m)
}

type fields = apitest.Fields

const password = apitest.Password

func noOwner(c *server.Config) { c.OwnerEmail, c.OwnerPassword = "", "" }

func TestTheSetUpLinkCreatesTheOwnerOnce(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, noOwner)
	setUp := func(token, email, password string) apitest.Reply {
		return s.Guest.Call("POST /auth/setup", fields{"token": token, "email": email, "phone": "１３８ 0013 8000", "password": password})
	}
	assert.Equal(t, true, s.Guest.Call("GET /site").OK()["setupNeeded"])

	setUp("", "ann@example.com", password).Refused(400, "A0400")
	setUp(s.SetupToken, "ann", password).Invalid("email")
	setUp(s.SetupToken, "ann@example.com", "short").Invalid("password")
	owner := s.Guest.As(setUp(s.SetupToken, "Ann@example.com", password))
	setUp(s.SetupToken, "eve@example.com", password).Refused(400, "A0400")
	setUp("", "eve@example.com", password).Refused(400, "A0400")

	assert.Subset(t, owner.Call("GET /users/me").OK(), fields{
		"roles": []any{"0", "ROOT"}, "email": "ann@example.com", "phone": "+8613800138000", "displayName": "ann",
		"userType": 3.0, "meetingCapacity": 500.0, "webinarCapacity": 1000.0, "loginType": 100.0, "avatar": "",
	})
	assert.Equal(t, "11", s.Guest.SignIn("13800138000").Call("GET /users/me").Text("loginType"))

	s.Restart()
	assert.Empty(t, s.SetupToken)
	owner.Call("GET /users/me").OK()
}

func TestSigningIn(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	form := fields{"email": " OWNER＠example.com", "password": password, "remember": true}
	s.Guest.Form("POST /auth/login", form).OK()
	s.Guest.Multipart("POST /auth/login", form).OK()
	s.Guest.Call("POST /auth/login", form).OK()

	wrong := s.Guest.Login(apitest.OwnerEmail, "not-the-password").Refused(400, "A0210")
	for _, name := range []string{"nobody@example.com", "13900139000", "?", ""} {
		assert.Equal(t, wrong.Body, s.Guest.Login(name, password).Body, "an unknown name is answered alike")
	}
	s.Guest.Form("POST /auth/login", fields{"email": "a@b.cn"}).Invalid("password")
	s.Guest.Form("POST /auth/login", fields{"email": "a@b.cn", "password": "x", "type": "phone"}).Invalid("type")
}

func TestSigningOutRevokesThatTokenOnly(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	other := s.Guest.SignIn(apitest.OwnerEmail)

	s.Owner.Call("POST /auth/logout").OK()
	s.Owner.Call("GET /users/me").Refused(401, "A0230")
	other.Call("GET /users/me").OK()
	s.Guest.Call("GET /users/me").Refused(401, "A0200")
	other.With("sid", other.Token+"x").Call("GET /users/me").Refused(401, "A0200")
}
