package schedule

import (
	"strings"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/notify"
)

// event describes a mail about a meeting as a card. If only is set, it is about that one occurrence.
func (c Summary) event(what mailKind, only *meeting.Occurrence, now time.Time) notify.Event {
	e := notify.Event{
		Title: fault.NewText(what.subject.Chinese+c.Topic, what.subject.English+c.Topic), Button: notify.Join, Path: c.JoinURL(""), At: now,
		Text: func(lang fault.Language, timezone string) string {
			lines := []string{c.headline(what).In(lang)}
			for _, line := range c.timesFor(only, timezone, now) {
				lines = append(lines, line.In(lang))
			}
			return strings.Join(append(lines, c.numberLine(lang)), "\n")
		},
	}
	e.Notice = c.notice(what, only, now)
	if what.method != request {
		e.Button, e.Path = notify.Open, "/calendar"
	}
	return e
}
