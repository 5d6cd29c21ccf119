package api

import (
	"net/http"

	"meetclub/backend/account"
	"meetclub/backend/fault"
	"meetclub/backend/live"
	"meetclub/backend/media"
	"meetclub/backend/socket"
)

// RoomSocket is the path of the socket that a meeting runs on.
const RoomSocket = prefix + "/rooms/socket"

func (a *API) roomRoutes() {
	handle(a, route{"POST /rooms/preview", anyone, "Check a meeting number and its passcode"}, a.previewRoom)

	sockets := a.router.With(a.sameOrigin)
	sockets.Get(RoomSocket, a.serveRoom)
	sockets.Mount(media.Path, a.Engine)
	a.describeSocket(RoomSocket, "Room", live.FromClient.Incoming, live.FromServer.Incoming)
	fromClient, fromServer := a.Engine.Messages()
	a.describeSocket(media.Path, "Media", fromClient, fromServer)
}

func (a *API) visitor(r *http.Request, user *account.User) live.Visitor {
	return live.Visitor{User: user, Address: clientAddress(r), Origin: a.origin(r)}
}

type previewForm struct {
	Number   string `json:"number" doc:"In any grouping, a join link, or the name in a personal link."`
	Passcode string `json:"passcode,omitempty"`
}

func (a *API) previewRoom(c *call, in *body[previewForm]) (live.Preview, error) {
	return a.Rooms.Preview(in.Body.Number, in.Body.Passcode, a.visitor(c.request, c.User))
}

// serveRoom takes the token from the first message: a browser cannot put a header on a socket.
func (a *API) serveRoom(w http.ResponseWriter, r *http.Request) {
	conn, err := socket.Accept(w, r, live.FromClient)
	if err != nil {
		return
	}
	defer conn.Close()
	join, err := socket.First[live.Join](conn)
	if err != nil {
		return
	}
	identity, _ := a.identify(join.Token, signedIn) // without a good token they are a guest
	visitor := a.visitor(r, identity.User)
	if identity.User != nil {
		visitor.Attend = func(signedOut func()) func() {
			leave, stop := a.Presence.EnterRoom(identity.User.ID), a.Auth.Watch(identity.Session.ID, signedOut)
			return func() { stop(); leave() }
		}
	}
	if err := a.Rooms.Serve(conn, join, visitor); err != nil {
		a.logIfOurs(r, err)
		conn.Send(live.Refusal(join, err, fault.Negotiate(join.Language)))
	}
}
