package icalimport

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
)

const (
	// A meeting's limits, in characters.
	maxTopic  = 200
	maxAgenda = 2000
	// maxTextBytes is how much of a description is read. Markup can make it far longer than its text.
	maxTextBytes = 100_000
	maxAttendees = 2000
)

var (
	untitled      = fault.NewText("（无主题）", "(No topic)")
	locationLabel = fault.NewText("地点：", "Location: ")

	markup      = regexp.MustCompile(`(?i)<(?:br ?/?|/(?:a|b|i|u|p|div|span|li|html|body))>`)
	blankLines  = regexp.MustCompile(`\n{3,}`)
	meetingLink = regexp.MustCompile(`meeting\.tencent\.com/|voovmeeting\.com/|zoom\.(?:us|com)/|teams\.(?:microsoft|live)\.com/|meet\.google\.com/|webex\.com/|vc\.feishu\.cn/|meeting\.dingtalk\.com/`)
)

// describe returns an event with everything but its schedule.
func (e entry) describe(key string) Event {
	event := Event{Key: key, UID: e.text("UID"), Private: e.text("CLASS") != "" && !e.is("CLASS", "PUBLIC")}
	if start := e.text("DTSTART"); len(start) >= len(dateLayout) {
		if day, err := time.Parse(dateLayout, start[:len(dateLayout)]); err == nil {
			event.Day = day.Format(time.DateOnly)
		}
	}
	topic := normalize.Line(clip(e.text("SUMMARY")))
	event.Topic = cmp.Or(normalize.Truncate(topic, maxTopic), untitled.In(e.Language))

	agenda := plainText(clip(e.text("DESCRIPTION")))
	if location := normalize.Line(clip(e.text("LOCATION"))); location != "" {
		agenda = locationLabel.In(e.Language) + location + "\n\n" + agenda
	}
	agenda, _ = normalize.Paragraphs(agenda, 4*maxTextBytes) // It was clipped to less than that.
	event.Agenda = blankLines.ReplaceAllString(agenda, "\n\n")
	characters := []rune(event.Agenda)
	if len(characters) > maxAgenda {
		event.Agenda = string(characters[:maxAgenda-1]) + "…"
	}
	if len(characters) > maxAgenda || len([]rune(topic)) > maxTopic || len(e.text("DESCRIPTION")) > maxTextBytes {
		event.Note(noteShortened)
	}
	if meetingLink.MatchString(event.Agenda) {
		event.Note(noteOldLink)
	}
	if e.notUTF8 {
		event.Note(noteEncoding)
	}
	if e.properties["ATTACH"] != nil {
		event.Note(noteAttachments)
	}
	e.people(&event)
	return event
}

func clip(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "") }

// plainText turns a description in HTML, as Google writes them, into text. Any other is left as it is.
func plainText(description string) string {
	if !markup.MatchString(description) {
		return description
	}
	var text strings.Builder
	var link string // the target of the open link, unless its text has shown it
	hidden := false
	for tokens := html.NewTokenizer(strings.NewReader(description)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch opens := token.Type != html.EndTagToken; {
		case token.Type == html.TextToken && !hidden:
			if text.WriteString(token.Data); strings.Contains(token.Data, "://") {
				link = ""
			}
		case token.Type == html.TextToken, token.Type == html.CommentToken:
		case token.Data == "style" || token.Data == "script" || token.Data == "title":
			hidden = opens
		case token.Data == "a" && opens:
			for _, attribute := range token.Attr {
				if attribute.Key == "href" && strings.HasPrefix(attribute.Val, "http") {
					link = attribute.Val
				}
			}
		case token.Data == "a" && link != "":
			text.WriteString(" (" + link + ")")
			link = ""
		case token.Data == "br", !opens && slices.Contains([]string{"p", "div", "li", "tr", "h1", "h2", "h3"}, token.Data):
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// people reads the organizer and the attendees.
func (e entry) people(event *Event) {
	// Google names a secondary calendar as the organizer of its events, and that is no person.
	if organizer := address(e.first("ORGANIZER")); !strings.HasSuffix(organizer, "calendar.google.com") {
		event.Organizer = organizer
	}
	attendees, lost := e.properties["ATTENDEE"], 0
	if len(attendees) > maxAttendees {
		attendees = attendees[:maxAttendees]
		event.Note(noteCrowd.With("max", maxAttendees))
	}
	for _, p := range attendees {
		kind := strings.ToUpper(p.params["CUTYPE"])
		if email := address(p); email == "" || kind == "ROOM" || kind == "RESOURCE" || strings.HasSuffix(email, "calendar.google.com") {
			lost++
		} else {
			event.Attendees = append(event.Attendees, email)
		}
	}
	slices.Sort(event.Attendees)
	if event.Attendees = slices.Compact(event.Attendees); lost > 0 {
		event.Note(noteAttendees.With("count", lost))
	}
}

// address returns a person's e-mail address, or "". Apple puts it in a parameter, beside an ID of its own.
func address(p property) string {
	for _, text := range []string{strings.TrimPrefix(strings.ToLower(strings.TrimSpace(p.value)), "mailto:"), p.params["EMAIL"]} {
		if email, err := normalize.Email(text); err == nil && email != "" {
			return email
		}
	}
	return ""
}
