package pastapi

import (
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/inbox"
)

func (h *Handlers) noticeRoutes() {
	rest.Handle(h.Router, "GET /notices", rest.SignedIn, "List your notices, newest first", h.listNotices)
	rest.Handle(h.Router, "POST /notices/read", rest.SignedIn, "Mark some of your notices as read", h.markRead)
}

type bellNotice struct {
	ID    store.ID   `json:"id"`
	Kind  inbox.Kind `json:"kind" enum:"invited,changed,cancelled,declined,reminder,missedCall,recording,transcript,minutes,other"`
	Text  string     `json:"text" doc:"In the language of the request."`
	Topic string     `json:"topic"`
	Start time.Time  `json:"start,omitzero" doc:"Of the meeting."`
	End   time.Time  `json:"end,omitzero"`
	Path  string     `json:"path" doc:"Of the console's page that it leads to, or empty."`
	At    time.Time  `json:"at"`
	Read  bool       `json:"read"`
}

func (h *Handlers) listNotices(c *rest.Call, _ *rest.None) ([]bellNotice, error) {
	items, err := h.Bell.List(c.Caller())
	return rest.Map(items, func(n inbox.Item) bellNotice {
		return bellNotice{n.ID, n.Kind, n.Headline.In(c.Language), n.Topic, n.Start, n.End, n.Path, n.At, n.Read}
	}), err
}

type readNotices struct {
	IDs []store.ID `json:"ids" maxItems:"100" doc:"To mark all, send all that are listed. One that arrives meanwhile then stays unread."`
}

func (h *Handlers) markRead(c *rest.Call, in *rest.Body[readNotices]) (rest.None, error) {
	return rest.None{}, h.Bell.MarkRead(c.Caller(), in.Body.IDs)
}
