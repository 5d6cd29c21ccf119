package live

import (
	"encoding/json"

	"meetclub/backend/model/document"
	"meetclub/backend/workflow/documents"
	"meetclub/backend/workflow/live/room"
)

// A markSink is a recorder or a live stream.
type markSink interface {
	ClearMarks()
	ChangeMarks(map[string]json.RawMessage)
}

// A markWatch passes the marks over the shared screen to a sink. The zero value watches nothing.
type markWatch struct{ unwatch func() }

// follow clears a sink's marks, and passes it those of a layer from now on. The layer 0 has none.
func (w *markWatch) follow(in *documents.Service, marks room.RecordMarks, sink markSink) (err error) {
	w.stop()
	if sink.ClearMarks(); marks.Layer == 0 {
		return nil
	}
	layer := documents.InRoom{About: marks.About, Name: document.Name{Kind: document.Marks, Layer: marks.Layer}}
	w.unwatch, err = in.Watch(layer, func(change document.Change) {
		changed := map[string]json.RawMessage{}
		for _, entry := range change.Entries {
			changed[entry.ID] = entry.Data
		}
		sink.ChangeMarks(changed)
	})
	return err
}

func (w *markWatch) stop() {
	if w.unwatch != nil {
		w.unwatch()
		w.unwatch = nil
	}
}
