// Package telephoneapi has the routes of the telephone: its settings and prompts, and what a person in a room can do
// with it.
package telephoneapi

import (
	"meetclub/backend/api/rest"
	"meetclub/backend/connector/sip"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/telephone"
)

// maxPromptBytes has room for the longest prompt.
const maxPromptBytes = 1 << 20

// Handlers holds what the routes work with.
type Handlers struct {
	Router    *rest.Router
	Rooms     *live.Rooms
	Telephone *telephone.Service
}

// Register adds the routes to the router.
func (h *Handlers) Register() {
	const prompt = "/telephone/prompts/{language}/{name}"
	rest.Handle(h.Router, "GET /telephone", rest.Admins, "Read the telephone's settings and state", h.readSettings)
	rest.Handle(h.Router, "PUT /telephone", rest.Admins, "Change the given parts of those settings", h.saveSettings)
	rest.Download(h.Router, "GET "+prompt, rest.Admins, "Download a prompt", "audio/wav", h.downloadPrompt)
	rest.Handle(h.Router, "POST "+prompt, rest.Admins, "Replace a prompt with a WAV file", h.replacePrompt, rest.TakesFile(maxPromptBytes))
	rest.Handle(h.Router, "DELETE "+prompt, rest.Admins, "Go back to the built-in prompt", h.restorePrompt)

	rest.Handle(h.Router, "GET /rooms/{number}/telephone", rest.Anyone, "Read how to dial into your room, and the calls that you have placed", h.readForSeat)
	rest.Handle(h.Router, "PUT /rooms/{number}/telephone", rest.Anyone, "Mute or unmute the telephone that carries your sound", h.mute)
	rest.Handle(h.Router, "POST /rooms/{number}/calls", rest.SignedIn, "Call somebody into your room, or have yourself called", h.dial)
	rest.Handle(h.Router, "DELETE /rooms/{number}/calls/{id}", rest.Anyone, "Cancel or hang up a call that you have placed", h.hangUp)
}

type telephoneView struct {
	DialIn  dialplan.DialInSettings `json:"dialIn"`
	PBX     sip.PBX                 `json:"pbx"`
	Rules   []namedCallRule         `json:"rules"`
	Prompts []telephone.PromptInfo  `json:"prompts"`

	Listening           string `json:"listening" doc:"The address of --sip, or empty."`
	Calls               int    `json:"calls" doc:"Ringing or connected now."`
	Registration        string `json:"registration" enum:"off,trying,registered,failed"`
	RegistrationProblem string `json:"registrationProblem"`
}

type namedCallRule struct {
	dialplan.CallRule
	Name string `json:"name" doc:"Of the user or the enterprise. Empty for everyone, and for one that has been deleted."`
}

func view(o telephone.Overview, err error) (telephoneView, error) {
	v := telephoneView{o.DialIn, o.PBX, []namedCallRule{}, o.Prompts, o.Listening, o.Calls, o.Registration.State, o.Registration.Problem}
	v.DialIn.Numbers = append([]dialplan.DialInNumber{}, v.DialIn.Numbers...)
	for i, name := range o.RuleNames {
		v.Rules = append(v.Rules, namedCallRule{o.Rules[i], name})
	}
	return v, err
}

func (h *Handlers) readSettings(c *rest.Call, _ *rest.None) (telephoneView, error) {
	return view(h.Telephone.Overview(c.Caller()))
}

type telephoneChange struct {
	DialIn *dialplan.DialInSettings `json:"dialIn,omitempty"`
	PBX    *sip.PBX                 `json:"pbx,omitempty"`
	Rules  *[]dialplan.CallRule     `json:"rules,omitempty" maxItems:"100"`
}

func (h *Handlers) saveSettings(c *rest.Call, in *rest.Body[telephoneChange]) (telephoneView, error) {
	return view(h.Telephone.Update(c.Caller(), telephone.Change(in.Body)))
}

func (h *Handlers) downloadPrompt(c *rest.Call, in *dialplan.PromptKey) (string, []byte, error) {
	wav, err := h.Telephone.Prompt(c.Caller(), *in)
	return in.Name + ".wav", wav, err
}

type promptUpload struct {
	dialplan.PromptKey
	Body rest.Upload
}

func (h *Handlers) replacePrompt(c *rest.Call, in *promptUpload) (telephoneView, error) {
	wav, err := c.File()
	if err != nil {
		return telephoneView{}, err
	}
	return view(h.Telephone.ReplacePrompt(c.Caller(), in.PromptKey, wav))
}

func (h *Handlers) restorePrompt(c *rest.Call, in *dialplan.PromptKey) (telephoneView, error) {
	return view(h.Telephone.ReplacePrompt(c.Caller(), *in, nil))
}

type roomTelephone struct {
	DialIn     *dialplan.DialIn         `json:"dialIn,omitempty" doc:"Left out if nobody can dial into this meeting."`
	MayCallOut bool                     `json:"mayCallOut"`
	MayCallMe  bool                     `json:"mayCallMe"`
	Calls      []telephone.OutgoingCall `json:"calls" doc:"Oldest first. One that has ended stays for five minutes."`
}

func (h *Handlers) readForSeat(_ *rest.Call, in *live.SeatCredentials) (roomTelephone, error) {
	t, err := h.Telephone.ForSeat(*in)
	t.Calls = append([]telephone.OutgoingCall{}, t.Calls...)
	return roomTelephone(t), err
}

type telephoneMute struct {
	Muted bool `json:"muted"`
}

type muteInRoom struct {
	live.SeatCredentials
	Body telephoneMute
}

func (h *Handlers) mute(_ *rest.Call, in *muteInRoom) (rest.None, error) {
	return rest.None{}, h.Rooms.MuteTelephone(in.SeatCredentials, in.Body.Muted)
}

type callOutForm struct {
	To   string `json:"to" maxLength:"400" doc:"A number, or a SIP address."`
	Name string `json:"name,omitempty" doc:"Theirs in the room. By default, the masked number."`
	Me   bool   `json:"me,omitempty" doc:"The call takes over your own sound."`
}

type callFromRoom struct {
	live.SeatCredentials
	Body callOutForm
}

func (h *Handlers) dial(c *rest.Call, in *callFromRoom) (telephone.OutgoingCall, error) {
	return h.Telephone.Dial(c.Caller(), in.SeatCredentials, telephone.Request(in.Body))
}

type callInRoom struct {
	live.SeatCredentials
	ID string `path:"id"`
}

func (h *Handlers) hangUp(_ *rest.Call, in *callInRoom) (rest.None, error) {
	return rest.None{}, h.Telephone.HangUp(in.SeatCredentials, in.ID)
}
