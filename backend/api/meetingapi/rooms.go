package meetingapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/media"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/auth"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
	"meetclub/backend/workflow/spreadsheet"
)

// RoomSocket is the path of the socket that a meeting runs on.
const RoomSocket = rest.Prefix + "/rooms/socket"

func (h *Handlers) roomRoutes() {
	rest.Handle(h.Router, "POST /rooms/preview", rest.Anyone, "Check a meeting number and its passcode", h.previewRoom)
	rest.Handle(h.Router, "POST /rooms/code", rest.Anyone, "Send a code to the phone of a guest who must prove it", h.sendGuestCode)
	rest.Handle(h.Router, "POST /rooms/verify", rest.Anyone, "Check a guest's phone number, and its code if one was sent", h.verifyGuest)
	rest.Handle(h.Router, "POST /rooms/invitee/code", rest.Anyone, "Mail a code to an address, if the meeting invites it", h.sendInviteeCode)
	rest.Handle(h.Router, "POST /rooms/invitee/verify", rest.Anyone, "Exchange that code for a proof of the address", h.verifyInvitee)
	rest.Handle(h.Router, "POST /rooms/check", rest.Anyone, "Get tickets to try the network with", h.checkNetwork)
	rest.Handle(h.Router, "POST /rooms/{number}/files", rest.Anyone, "Post a file of at most 50 MB to the chat", h.uploadFile, rest.TakesBytes)
	rest.Stream(h.Router, "GET /rooms/{number}/files/{id}", rest.Anyone, "Download a file of the chat", h.findFile)
	rest.Download(h.Router, "GET /rooms/{number}/polls", rest.Anyone, "Download the polls of a room that you are hosting", spreadsheet.ContentType, h.exportPolls)

	h.Router.Socket(RoomSocket, h.serveRoom)
	h.Router.MountSockets(media.Path, h.serveMedia)
	h.Router.DescribeSocket(RoomSocket, "Room", room.FromClient.Incoming, room.FromServer.Incoming)
	fromClient, fromServer := h.Engine.Messages()
	h.Router.DescribeSocket(media.Path, "Media", fromClient, fromServer)
}

// serveMedia passes a media socket to the engine. A proxy may have rewritten Host, so it first restores the public one.
func (h *Handlers) serveMedia(w http.ResponseWriter, r *http.Request) {
	if _, host, ok := strings.Cut(h.Router.Domain(), "://"); ok && r.TLS == nil {
		r.Host = host
	}
	h.Engine.ServeHTTP(w, r)
}

func (h *Handlers) checkNetwork(c *rest.Call, _ *rest.None) ([]media.Ticket, error) {
	const paths = 3 // UDP, TCP and a relay
	return h.Rooms.StartNetworkTest(c, c.Address, paths)
}

func (h *Handlers) visitor(r *http.Request, user *account.User) live.Visitor {
	return live.Visitor{User: user, Address: rest.ClientAddress(r), Client: r.UserAgent(), Origin: h.Router.Origin(r)}
}

func (h *Handlers) previewRoom(c *rest.Call, in *rest.Body[live.Claim]) (live.Preview, error) {
	return h.Joining.Look(in.Body, h.visitor(c.HTTP, c.User))
}

type guestCodeForm struct {
	live.Claim
	Phone string `json:"phone"`
	rest.CaptchaAnswer
}

func (h *Handlers) sendGuestCode(c *rest.Call, in *rest.Body[guestCodeForm]) (rest.None, error) {
	form := in.Body
	return rest.None{}, h.Joining.SendGuestCode(c.Request, form.Claim, h.visitor(c.HTTP, nil), form.Phone, auth.Captcha(form.CaptchaAnswer))
}

type guestForm struct {
	Phone string  `json:"phone"`
	Code  *string `json:"code,omitempty"`
}

type guestPhone struct {
	Phone string `json:"phone" doc:"In E.164."`
	Proof string `json:"proof" doc:"Good for 12 hours. Empty if no code was given."`
}

func (h *Handlers) verifyGuest(c *rest.Call, in *rest.Body[guestForm]) (guestPhone, error) {
	phone, proof, err := h.Joining.VerifyGuest(c.Request, in.Body.Phone, in.Body.Code)
	return guestPhone{phone, proof}, err
}

type inviteeCodeForm struct {
	live.Claim
	Email string `json:"email" doc:"The reply does not say whether it is invited."`
	rest.CaptchaAnswer
}

func (h *Handlers) sendInviteeCode(c *rest.Call, in *rest.Body[inviteeCodeForm]) (rest.None, error) {
	form := in.Body
	return rest.None{}, h.Joining.SendInviteeCode(c.Request, form.Claim, h.visitor(c.HTTP, c.User), form.Email, auth.Captcha(form.CaptchaAnswer))
}

type inviteeForm struct {
	Email string `json:"email"`
	Code  string `json:"code"`
}

type inviteeProof struct {
	EmailProof string `json:"emailProof" doc:"Good for 12 hours."`
}

func (h *Handlers) verifyInvitee(c *rest.Call, in *rest.Body[inviteeForm]) (inviteeProof, error) {
	proof, err := h.Joining.VerifyInvitee(c.Request, in.Body.Email, in.Body.Code)
	return inviteeProof{proof}, err
}

// uploadTimeout is long enough to upload 50 MB at 1 Mbit/s.
const uploadTimeout = 8 * time.Minute

type chatFile struct {
	live.SeatCredentials
	Name string      `query:"name" required:"true" maxLength:"1000"`
	To   room.SeatID `query:"to" doc:"Empty for everyone."`
}

func (h *Handlers) uploadFile(c *rest.Call, in *chatFile) (rest.None, error) {
	_ = http.NewResponseController(c.Response).SetReadDeadline(c.Now.Add(uploadTimeout)) // Only a test's writer lacks deadlines.
	return rest.None{}, h.Rooms.UploadFile(in.SeatCredentials, in.To, in.Name, c.HTTP.ContentLength, c.HTTP.Body)
}

type fileInRoom struct {
	Number string `path:"number"`
	ID     string `path:"id"`
}

func (h *Handlers) findFile(c *rest.Call, in *fileInRoom) (rest.StoredFile, error) {
	name, content, err := h.Rooms.OpenFile(c.HTTP.Context(), in.Number, in.ID)
	return rest.StoredFile{Content: content, ContentType: rest.BytesType, Name: name}, err
}

type pollExport struct {
	live.SeatCredentials
	rest.InZone
}

func (h *Handlers) exportPolls(c *rest.Call, in *pollExport) (string, []byte, error) {
	zone, zoneErr := in.Zone()
	results, err := h.Rooms.PollResults(in.SeatCredentials)
	if err := cmp.Or(err, zoneErr); err != nil {
		return "", nil, err
	}
	content, err := spreadsheet.ExportPolls(results, c.Language, zone)
	return c.WorkbookName(fault.NewText("投票结果", "polls")), content, err
}

// serveRoom reads the token from the first message, because a browser cannot set a header on a WebSocket.
func (h *Handlers) serveRoom(w http.ResponseWriter, r *http.Request) {
	conn, err := socket.Accept(w, r, room.FromClient)
	if err != nil {
		return
	}
	defer conn.Close()
	join, err := socket.ReceiveFirst[room.Join](conn)
	if err != nil {
		return
	}
	identity, _ := h.Router.Identify(r, join.Token, rest.SignedIn) // Without a valid token, the visitor is a guest.
	visitor := h.visitor(r, identity.User)
	if identity.User != nil {
		visitor.Session = identity.Session.ID
	}
	if err := h.Joining.Serve(conn, join, visitor); err != nil {
		h.Router.LogIfInternal(r, err)
		refused := room.Refusal(join, err, fault.Negotiate(join.Language))
		conn.Send(refused)
		conn.CloseNormal(refused.Reason)
	}
}
