package documentapi

import (
	"net/http"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/socket"
	"meetclub/backend/model/account"
	"meetclub/backend/workflow/documents"
)

// Socket is the path of the socket that one document is edited on.
const Socket = rest.Prefix + "/documents/socket"

func (h *Handlers) documentRoutes() {
	rest.Handle(h.Router, "POST /documents/images/{fileId}", rest.Anyone, "Add an image of at most 2 MB to a whiteboard", h.addImage, rest.TakesBytes)
	rest.HandleRaw(h.Router, "GET /documents/images/{fileId}", rest.Anyone, "Download an image of a whiteboard", h.readImage, rest.RespondsWith("image/*"))
	h.Router.Socket(Socket, h.serveDocument)
	h.Router.DescribeSocket(Socket, "Document", documents.FromClient.Incoming, documents.FromServer.Incoming)
}

func (h *Handlers) serveDocument(w http.ResponseWriter, r *http.Request) {
	conn, err := socket.Accept(w, r, documents.FromClient)
	if err != nil {
		return
	}
	defer conn.Close()
	open, err := socket.ReceiveFirst[documents.OpenDocument](conn)
	switch {
	case err != nil:
		return
	case open.Folder == 0:
		err = h.Rooms.ServeDocument(conn, open)
	default:
		err = h.Documents.ServeUser(conn, open, func() (*account.User, error) {
			identity, err := h.Router.Identify(r, open.Token, rest.SignedIn)
			return identity.User, err
		})
	}
	if err != nil {
		h.Router.LogIfInternal(r, err)
		conn.Send(documents.Refusal(0, err, fault.Negotiate(open.Language)))
	}
}

type boardImage struct {
	FileID string `path:"fileId" pattern:"^[A-Za-z0-9_-]{1,64}$"`
	Ticket string `header:"X-Document-Ticket" doc:"From the document socket's opened."`
}

func (h *Handlers) addImage(c *rest.Call, in *boardImage) (rest.None, error) {
	return rest.None{}, h.Documents.AddImage(in.Ticket, in.FileID, c.HTTP.Body)
}

type imageResponse struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (h *Handlers) readImage(_ *rest.Call, in *boardImage) (*imageResponse, error) {
	content, err := h.Documents.Image(in.Ticket, in.FileID)
	return &imageResponse{http.DetectContentType(content), content}, err
}
