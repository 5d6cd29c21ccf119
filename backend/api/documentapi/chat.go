package documentapi

import (
	"cmp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/document"
	"meetclub/backend/workflow/live"
)

const textType = "text/plain; charset=utf-8"

func (h *Handlers) chatRoutes() {
	rest.Download(h.Router, "GET /rooms/{number}/chat", rest.Anyone, "Download what you can read of a room's chat", textType, h.saveRoomChat)
	rest.Handle(h.Router, "GET /materials/{id}/chat", rest.SignedIn, "List the lines of a meeting's kept chat", h.listKeptChat)
	rest.Download(h.Router, "GET /materials/{id}/chat/export", rest.SignedIn, "Download a meeting's kept chat", textType, h.saveKeptChat)
}

func chatFileName(c *rest.Call, topic string) string {
	return normalize.FileName(topic + " - " + fault.NewText("聊天", "chat").In(c.Language) + ".txt")
}

type roomChatExport struct {
	live.SeatCredentials
	rest.InZone
}

func (h *Handlers) saveRoomChat(c *rest.Call, in *roomChatExport) (string, []byte, error) {
	zone, zoneErr := in.Zone()
	topic, lines, err := h.Rooms.SavedChat(in.SeatCredentials)
	if err := cmp.Or(err, zoneErr); err != nil {
		return "", nil, err
	}
	return chatFileName(c, topic), document.ChatText(lines, zone), nil
}

type keptChatQuery struct {
	ID store.ID `path:"id"`
	rest.Paging
}

func (h *Handlers) listKeptChat(c *rest.Call, in *keptChatQuery) (rest.Page[document.KeptLine], error) {
	_, lines, err := h.Documents.Chat(c.Caller(), in.ID)
	w := in.Window()
	page := lines[min(len(lines), w.Offset):min(len(lines), w.Offset+w.Limit)]
	return rest.Page[document.KeptLine]{List: rest.NonNil(page), Total: len(lines)}, err
}

type keptChatExport struct {
	ID store.ID `path:"id"`
	rest.InZone
}

func (h *Handlers) saveKeptChat(c *rest.Call, in *keptChatExport) (string, []byte, error) {
	zone, zoneErr := in.Zone()
	folder, lines, err := h.Documents.ExportChat(c.Caller(), in.ID)
	if err := cmp.Or(err, zoneErr); err != nil {
		return "", nil, err
	}
	return chatFileName(c, folder.Topic), document.ChatText(lines, zone), nil
}
