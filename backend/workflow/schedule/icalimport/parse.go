package icalimport

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	ics "github.com/arran4/golang-ical"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth = 8
	maxNames = 500 // of one component's properties
	// The library allocates a whole line's length for each parameter value, so both are bounded before it sees a line.
	maxHeadBytes  = 1000
	maxParameters = 40
)

type property struct {
	value  string
	params map[string]string
}

// A component is what stands between a BEGIN and its END.
type component struct {
	name       string
	properties map[string][]property
	children   []*component
	damaged    bool // It has no END, or a line about its time cannot be read.
	notUTF8    bool
}

func (c *component) first(name string) property {
	if all := c.properties[name]; len(all) > 0 {
		return all[0]
	}
	return property{}
}

func (c *component) text(name string) string { return strings.TrimSpace(c.first(name).value) }

func (c *component) is(name, value string) bool { return strings.EqualFold(c.text(name), value) }

// parse returns the calendars in a file. The library unfolds the lines and parses each one. Its parser of whole files is
// not used, because it refuses a file for one bad line, and for holding a second calendar.
func parse(file []byte) ([]*component, error) {
	file, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, ErrNotCalendar
	}
	root, count := &component{}, 0
	open := []*component{root}
	stream := ics.NewCalendarStream(bytes.NewReader(file))
	for err == nil { // Reading from memory fails only at the end, which may come with the last line.
		var raw *ics.ContentLine
		if raw, _, err = stream.ReadLine(); raw == nil {
			continue
		}
		current := open[len(open)-1]
		line, wasUTF8 := decode(string(*raw))
		name, p, ok := parseLine(line)
		switch {
		case name == "BEGIN":
			if count++; count > maxComponents {
				return nil, ErrTooLarge
			}
			if len(open) > maxDepth { // No calendar nests so deep, unless ENDs are missing.
				return nil, ErrIncomplete
			}
			child := &component{name: strings.ToUpper(strings.TrimSpace(p.value)), properties: map[string][]property{}, damaged: !ok}
			current.children, open = append(current.children, child), append(open, child)
		case name == "END":
			open = closeComponent(open, strings.ToUpper(strings.TrimSpace(p.value)))
		case name != "" && current != root && (len(current.properties) < maxNames || timeProperties[name]):
			current.properties[name] = append(current.properties[name], p)
			current.damaged = current.damaged || !ok && timeProperties[name]
			current.notUTF8 = current.notUTF8 || !wasUTF8
		}
	}
	calendars := slices.DeleteFunc(root.children, func(c *component) bool { return c.name != "VCALENDAR" })
	if len(calendars) == 0 {
		return nil, ErrNotCalendar
	}
	// What is missing might have moved or cancelled a date of an event that is complete.
	if len(open) > 1 || slices.ContainsFunc(calendars, hasUnclosedEvent) {
		return nil, ErrIncomplete
	}
	return calendars, nil
}

// hasUnclosedEvent reports whether an event lies inside another component, which happens when an END is missing.
func hasUnclosedEvent(calendar *component) bool {
	return slices.ContainsFunc(calendar.children, func(c *component) bool {
		return slices.ContainsFunc(c.children, func(inner *component) bool { return inner.name == "VEVENT" })
	})
}

// closeComponent closes the innermost component of that name. Any that are still open inside it are damaged.
func closeComponent(open []*component, name string) []*component {
	for i := len(open) - 1; i > 0; i-- {
		if open[i].name == name {
			for _, inner := range open[i+1:] {
				inner.damaged = true
			}
			return open[:i]
		}
	}
	return open
}

// decode reads a line that is not UTF-8 as GB 18030, or else as Windows-1252. It runs after unfolding, since some
// programs fold inside a character.
func decode(line string) (text string, wasUTF8 bool) {
	if utf8.ValidString(line) {
		return strings.TrimPrefix(line, "\uFEFF"), true // Files that were joined have a byte order mark each.
	}
	text, err := simplifiedchinese.GB18030.NewDecoder().String(line)
	if err != nil || strings.ContainsRune(text, utf8.RuneError) {
		text, _ = charmap.Windows1252.NewDecoder().String(line) // It has a character for every byte.
	}
	return text, false
}

var (
	timeProperties = map[string]bool{"DTSTART": true, "DTEND": true, "DURATION": true, "RRULE": true, "RDATE": true, "EXDATE": true, "RECURRENCE-ID": true}

	propertyName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*`)
	lineHead     = regexp.MustCompile(`^(?:[^":]|"[^"]*")*:`)
	unquotedZone = regexp.MustCompile(`(?i);TZID=([^";]+)`)
)

// parseLine returns the name of a line's property, or "" if it has none. If the parameters cannot be read, ok is false.
func parseLine(line string) (name string, p property, ok bool) {
	name = strings.ToUpper(propertyName.FindString(line))
	rest := strings.TrimLeft(line[len(name):], " ")
	if value, plain := strings.CutPrefix(rest, ":"); plain {
		return name, property{value: ics.FromText(value)}, true
	}
	if !strings.HasPrefix(rest, ";") {
		return "", p, false
	}
	end := len(lineHead.FindString(rest)) - 1
	if timeProperties[name] { // Outlook leaves a zone such as (UTC+08:00) Beijing unquoted, and a time has no colon.
		end = strings.LastIndexByte(rest, ':')
	}
	if end < 0 {
		return name, p, false
	}
	head := unquotedZone.ReplaceAllString(rest[:end], `;TZID="$1"`)
	p.value = ics.FromText(rest[end+1:])
	if len(head) > maxHeadBytes || strings.Count(head, ";")+strings.Count(head, ",") > maxParameters {
		return name, p, false
	}
	parsed, err := ics.ParseProperty(ics.ContentLine(name + head + ":-"))
	if err != nil || parsed == nil {
		return name, p, false
	}
	p.params = map[string]string{}
	for key, values := range parsed.ICalParameters {
		p.params[strings.ToUpper(key)] = strings.Join(values, ",")
	}
	return name, p, true
}
