package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
	"meetclub/backend/testkit/phonetest"
	"meetclub/backend/testkit/workplacetest"
	"meetclub/backend/workflow/live/room"
)

// These are the answers that a visitor can get.
const (
	inside    = "inside"
	unlisted  = "not_invited"
	hostGone  = "host_disabled"
	noSignIn  = "disabled" // The platform's sign-in refuses them, before they get to the room.
	noCaller  = "refused"  // The telephone has one prompt for every rule.
	waysCount = 7
)

var waysIn = [waysCount]struct {
	name    string
	prepare func(*visitor)
}{
	{"link", byLink}, {"mailed code", byMailedCode}, {"telephone", byTelephone}, {"card", byCard}, {"delegate", asDelegate}, {"SCIM", bySCIM}, {"API token", byToken},
}

// rulesOfEntry has an answer for each of [waysIn], in that order. Each meeting has invited the visitor, and they have got in,
// when its rules are applied.
var rulesOfEntry = []struct {
	name  string
	rules []entryRule
	want  [waysCount]string
}{
	{"invitees only", []entryRule{inviteesOnly}, [...]string{unlisted, inside, noCaller, inside, inside, inside, inside}},
	{"invitees only, struck off", []entryRule{inviteesOnly, struckOff}, [...]string{unlisted, unlisted, noCaller, unlisted, inside, unlisted, unlisted}},
	{"confidential", []entryRule{madeConfidential}, [...]string{unlisted, inside, noCaller, inside, inside, inside, inside}},
	{"confidential, struck off", []entryRule{madeConfidential, struckOff}, [...]string{unlisted, unlisted, noCaller, unlisted, unlisted, unlisted, unlisted}},
	{"invitees only by a lock", []entryRule{locked("inviteesOnly"), struckOff}, [...]string{unlisted, unlisted, noCaller, unlisted, inside, unlisted, unlisted}},
	{"confidential by a lock", []entryRule{locked("confidential"), struckOff}, [...]string{unlisted, unlisted, noCaller, unlisted, unlisted, unlisted, unlisted}},
	{"the host's enterprise is hidden", []entryRule{hiddenEnterprise}, [...]string{inside, inside, inside, inside, inside, inside, inside}},
	{"the host is disabled", []entryRule{hostDisabled}, [...]string{hostGone, hostGone, noCaller, hostGone, hostGone, hostGone, hostGone}},
	{"the visitor is disabled", []entryRule{inviteesOnly, visitorDisabled}, [...]string{unlisted, unlisted, noCaller, noSignIn, unlisted, unlisted, unlisted}},
}

func TestEveryWayInMeetsEveryRule(t *testing.T) {
	t.Parallel()
	x, mailbox := startExchange(t), apitest.NewMailbox(t).Start()
	platform := workplacetest.Start(t, "wecom", workplacetest.Company{People: []workplacetest.Person{{ID: "card", Name: "Card"}, {ID: "scim", Name: "SCIM"}}})
	configure(x.Server, "general", fields{"domain": x.URL})
	configure(x.Server, "wecom", platform.Settings())
	configure(x.Server, "mail", mailbox.Settings)

	cases := map[string]func(exchange){}
	for place, way := range waysIn {
		cases[way.name] = func(x exchange) {
			v := &visitor{exchange: x, platform: platform, mailbox: mailbox, name: strings.ToLower(strings.ReplaceAll(way.name, " ", "-"))}
			v.enterprise = group(x.Owner, way.name)
			v.hostID, v.host = addAndSignIn(x.Server, v.name+"-host", fields{"groupId": v.enterprise})
			way.prepare(v)
			meetings := make([]visitedMeeting, len(rulesOfEntry)) // They are planned together, so that their cards come together.
			for i := range meetings {
				meetings[i].path, meetings[i].Join = planMeeting(v.host, fields{"topic": "Takeover", "options": fields{"joinBeforeHost": true}, "invitees": v.invitees})
			}
			for i, row := range rulesOfEntry {
				v.meeting, v.undo = meetings[i], nil
				require.Equal(x.t, inside, v.enter(), "before: %s", row.name)
				for _, apply := range row.rules {
					apply(v)
				}
				assert.Equal(x.t, row.want[place], v.enter(), row.name)
				if row.want[place] == unlisted {
					assert.NotContains(x.t, v.shown(), "Takeover", row.name)
				}
				for _, undo := range v.undo {
					undo()
				}
			}
		}
	}
	x.cases(cases)
}

// A visitor comes by one way in, and has a host and an enterprise of their own.
type visitor struct {
	exchange
	platform *workplacetest.Server
	mailbox  *apitest.Mailbox

	name, enterprise, hostID string
	host                     *apitest.Client
	meeting                  visitedMeeting
	undo                     []func()

	// Each way sets these.
	invitees fields
	client   *apitest.Client // It is nil for somebody who does not sign in.
	enter    func() string
	disable  func()
}

type visitedMeeting struct {
	room.Join
	path string
}

// shown returns what the visitor can read about the meeting without entering it.
func (v *visitor) shown() string {
	text := fmt.Sprint(cardAt(v.Guest, "/j/"+v.meeting.Number), string(v.Guest.Call("POST /registrations/form", fields{"number": v.meeting.Number}).Body))
	if v.client != nil {
		text += string(v.client.Call("POST /rooms/preview", fields{"number": v.meeting.Number}).Body)
		text += string(v.client.Call("GET "+v.meeting.path).Body) + string(v.client.Call("GET "+v.meeting.path+"/invitation").Body)
	}
	return text
}

// asUser makes the visitor a user who is invited by name, joins with their client and is disabled by an administrator.
func (v *visitor) asUser(id string) {
	v.invitees = fields{"users": userIDs(id)}
	v.enter = func() string { return entersAs(v.client, v.meeting.Join) }
	v.disable = func() { v.Owner.Form("POST /users/edit", fields{"userId": id, "disabled": true}).OK() }
}

// linkToPlatform lets a user sign in on the platform, and returns the function that does so.
func (v *visitor) linkToPlatform(id string) (signIn func() apitest.Reply) {
	v.Owner.Call("POST /users/"+id+"/identities", fields{"source": "wecom", "subject": v.name}).OK()
	return func() apitest.Reply {
		begun := v.Guest.Call("POST /auth/sso/begin?source=wecom")
		state, code := v.platform.Scan(begun.Text("url"), v.name)
		return v.Guest.Call("POST /auth/sso/finish", fields{"flow": begun.Text("flow"), "state": state, "code": code})
	}
}

// byLink is an invited user who opens the link without signing in.
func byLink(v *visitor) {
	v.asUser(add(v.Owner, v.name, nil))
	v.enter = func() string { return entersAs(v.Guest, v.meeting.Join) }
}

// byMailedCode is a user whose address was typed in, and who proves it as a guest would.
func byMailedCode(v *visitor) {
	v.asUser(add(v.Owner, v.name, nil))
	address := v.name + "@example.com"
	v.invitees = fields{"emails": []string{address}}
	_, first := planMeeting(v.host, fields{"options": fields{"inviteesOnly": true}, "invitees": v.invitees})
	v.mailbox.Take(address) // This is the invitation.
	v.Guest.Call("POST /rooms/invitee/code", fields{"number": first.Number, "email": address}).OK()
	code := sixDigits.FindString(v.mailbox.Take(address).Text())
	proof := v.Guest.Call("POST /rooms/invitee/verify", fields{"email": address, "code": code}).Text("emailProof")
	v.enter = func() string { return entersAs(v.Guest, room.Join{Number: v.meeting.Number, EmailProof: proof}) }
}

// byTelephone is an invited user who calls from the number in their profile, which proves nothing.
func byTelephone(v *visitor) {
	const number = "13700000001"
	v.asUser(add(v.Owner, v.name, fields{"phone": number}))
	v.enter = func() (answer string) {
		p := phonetest.New(v.t, v.address, number).Call(v.meeting.Number)
		apitest.Until(v.t, "the caller is answered", func() bool {
			joined, refused := toneOfPrompt("joined"), toneOfPrompt("refused")
			answer = map[int]string{joined: inside, refused: noCaller}[p.FirstNoticed(3, joined, refused)]
			return answer != ""
		})
		if answer == inside {
			p.HangUp()
		} else {
			p.Respond(p.Await("BYE"), 200)
		}
		return answer
	}
}

// byCard follows the invitation's card, whose link signs them in on the platform.
func byCard(v *visitor) {
	id := add(v.Owner, v.name, nil)
	v.asUser(id)
	signIn := v.linkToPlatform(id)
	v.enter = func() string {
		apitest.Until(v.t, "the card arrives", func() bool {
			return slices.ContainsFunc(v.platform.Cards(v.name), func(c workplacetest.Card) bool {
				return strings.Contains(c.URL, "/login?redirect="+url.QueryEscape("/j/"+v.meeting.Number))
			})
		})
		signedIn := signIn()
		if signedIn.Reason != "" {
			return signedIn.Reason
		}
		v.client = v.Guest.As(signedIn)
		return entersAs(v.client, v.meeting.Join)
	}
}

func asDelegate(v *visitor) {
	var id string
	id, v.client = addAndSignIn(v.Server, v.name, nil)
	v.asUser(id)
	v.host.Call("PUT /profile/delegates", fields{"users": userIDs(id)}).OK()
}

// bySCIM is a user whom an identity provider creates and disables.
func bySCIM(v *visitor) {
	token := v.Owner.Call("POST /profile/tokens", fields{"name": "idp", "days": 1, "password": password}).Text("token")
	put := func(route string, active bool) apitest.Reply {
		body := fmt.Sprintf(`{"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], "userName": "provisioned@example.com", "active": %t}`, active)
		reply := v.Guest.With("Authorization", "Bearer "+token).Raw(route, "application/scim+json", []byte(body))
		require.Less(v.t, reply.Status, 300, string(reply.Body))
		return reply
	}
	_, resource, _ := strings.Cut(put("POST //scim/v2/Users", true).Header.Get("Location"), "/scim/")
	id := fmt.Sprint(column(v.Owner, "/users/page?keywords=provisioned", "userId")[0])
	v.asUser(id)
	v.client, v.disable = v.Guest.As(v.linkToPlatform(id)()), func() { put("PUT //scim/"+resource, false) }
}

func byToken(v *visitor) {
	id, user := addAndSignIn(v.Server, v.name, nil)
	v.asUser(id)
	v.client = &apitest.Client{T: v.t, URL: v.URL, Token: user.Call("POST /profile/tokens", fields{"name": "OA", "days": 1, "scope": "meetings", "password": password}).Text("token")}
}

// An entryRule changes the present meeting or its surroundings. What outlasts the meeting, it undoes afterwards.
type entryRule func(*visitor)

func inviteesOnly(v *visitor) {
	v.host.Call("PATCH "+v.meeting.path, fields{"options": fields{"inviteesOnly": true}}).OK()
}

func madeConfidential(v *visitor) {
	v.host.Call("PATCH "+v.meeting.path, fields{"options": fields{"confidential": true}}).OK()
}

func struckOff(v *visitor) {
	v.host.Call("PATCH "+v.meeting.path, fields{"remove": fields{"invitees": v.invitees}}).OK()
}

func locked(option string) entryRule {
	return func(v *visitor) {
		set := func(value string, locked bool) {
			v.Owner.Call("PUT /groups/"+v.enterprise+"/policy", fields{"key": option, "value": value, "locked": locked}).Into(new(any))
		}
		set("on", true)
		v.undo = append(v.undo, func() { set("off", false) })
		if v.client != nil {
			reason := v.client.Call("PATCH "+v.meeting.path, fields{"options": fields{option: false}}).Reason
			assert.Contains(v.t, []string{"policy_locked", "forbidden"}, reason, "nobody lifts the lock on %s", option)
		}
	}
}

// hiddenEnterprise keeps nobody out of a meeting. It takes the host out of the visitor's contacts.
func hiddenEnterprise(v *visitor) {
	hide := func(hidden bool) {
		v.Owner.Call("PATCH /groups/"+v.enterprise, fields{"hidden": hidden}).OK()
		if v.client != nil {
			assert.Equal(v.t, hidden, len(rows(v.client, "/contacts/page?keywords="+v.name+"-host")) == 0, "the host is hidden")
		}
	}
	hide(true)
	v.undo = append(v.undo, func() { hide(false) })
}

func hostDisabled(v *visitor) {
	v.Owner.Form("POST /users/edit", fields{"userId": v.hostID, "disabled": true}).OK()
	v.undo = append(v.undo, func() {
		v.Owner.Form("POST /users/edit", fields{"userId": v.hostID, "disabled": false}).OK()
		v.host = v.Guest.SignIn(v.name + "-host@example.com")
	})
}

// visitorDisabled ends the visitor's sessions and tokens for good, so it comes last.
func visitorDisabled(v *visitor) { v.disable() }
