package accountapi

import (
	"net/http"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/model/presence"
)

// PresenceSocket is the path of the socket that each signed-in tab keeps open.
const PresenceSocket = rest.Prefix + "/presence/socket"

func (h *Handlers) presenceRoutes() {
	rest.Handle(h.Router, "PUT /presence", rest.SignedIn, "Choose your state", h.setState)
	rest.Handle(h.Router, "POST /contacts/{id}/ring", rest.SignedIn, "Ring a colleague into a room that you host or are in", h.ring)
	rest.Handle(h.Router, "POST /rings/{id}/answer", rest.SignedIn, "Accept or decline a ring", h.answerRing)
	rest.Handle(h.Router, "DELETE /rings/missed", rest.SignedIn, "Clear your missed calls", h.clearMissedCalls)
	h.Router.Socket(PresenceSocket, h.servePresence)
	h.Router.DescribeSocket(PresenceSocket, "Presence", presence.FromClient.Incoming, presence.FromServer.Incoming)
}

type stateForm struct {
	State presence.State `json:"state" enum:"online,break,leave,offWork" doc:"online goes back to automatic."`
}

func (h *Handlers) setState(c *rest.Call, in *rest.Body[stateForm]) (rest.None, error) {
	return rest.None{}, h.Presence.SetState(c.User.ID, in.Body.State)
}

type ringForm struct {
	Number string `json:"number"`
}

func (h *Handlers) ring(c *rest.Call, in *rest.BodyByID[ringForm]) (rest.None, error) {
	return rest.None{}, h.Contacts.Ring(c.Caller(), in.ID, in.Body.Number)
}

type ringAnswer struct {
	Accept bool `json:"accept"`
}

type ringAnswerInput struct {
	ID   string `path:"id"`
	Body ringAnswer
}

func (h *Handlers) answerRing(c *rest.Call, in *ringAnswerInput) (rest.None, error) {
	outcome := presence.Declined
	if in.Body.Accept {
		outcome = presence.Accepted
	}
	return rest.None{}, h.Presence.Answer(c.User.ID, in.ID, outcome)
}

func (h *Handlers) clearMissedCalls(c *rest.Call, _ *rest.None) (rest.None, error) {
	return rest.None{}, h.Presence.ClearMissed(c.User.ID)
}

func (h *Handlers) servePresence(w http.ResponseWriter, r *http.Request) {
	conn, err := socket.Accept(w, r, presence.FromClient)
	if err != nil {
		return
	}
	defer conn.Close()
	hello, err := socket.ReceiveFirst[presence.SignOn](conn)
	if err != nil {
		return
	}
	conn.SetPeerFeatures(hello.Features)
	who, err := h.Router.Identify(r, hello.Token, rest.SignedIn)
	if err != nil {
		conn.CloseViolation(fault.From(err).Reason)
		return
	}
	h.Contacts.ServePresence(conn, who)
}
