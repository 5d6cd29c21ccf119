package icalimport

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"meetclub/backend/model/meeting"
)

// A zone is what a TZID stands for. It has an IANA zone, or the file's own rules, or both if those match.
type zone struct {
	name     string
	location *time.Location
	rules    transitions
}

func (z zone) instant(wall time.Time) time.Time {
	if z.rules != nil {
		return z.rules.instant(wall)
	}
	return meeting.WallTimeAt(wall).In(z.location)
}

// A calendar is what the events of one VCALENDAR share.
type calendar struct {
	Reader
	method      string
	outlook     bool
	floating    zone
	definitions map[string]*component
	zones       map[string]zone
}

// maxDefinitions is how many of a calendar's own zones are worked out. Events in any others are skipped.
const maxDefinitions = 100

func newCalendar(r Reader, source *component) *calendar {
	c := &calendar{
		Reader: r, method: strings.ToUpper(source.text("METHOD")), outlook: strings.Contains(source.text("PRODID"), "Microsoft"),
		floating: zone{location: cmp.Or(namedZone(source.text("X-WR-TIMEZONE")), r.Zone)}, definitions: map[string]*component{}, zones: map[string]zone{},
	}
	for _, child := range source.children {
		if child.name == "VTIMEZONE" && len(c.definitions) < maxDefinitions {
			c.definitions[strings.Trim(child.text("TZID"), `"`)] = child
		}
	}
	return c
}

// zone identifies a TZID. A known name wins over the file's definition, which is only as new as the program that wrote it.
func (c *calendar) zone(name string) zone {
	z, known := c.zones[name]
	if known {
		return z
	}
	z = zone{name: name, location: namedZone(name)}
	if definition := c.definitions[name]; z.location == nil && definition != nil {
		if z.rules = readTransitions(definition, c.Now.Year()+checkedYears+1); z.rules != nil {
			z.location = z.rules.match(c.Now, labelledZone(name), namedZone(definition.text("X-LIC-LOCATION")), c.floating.location, c.Zone)
		}
	}
	if z.location == nil && z.rules == nil {
		z.location = labelledZone(name)
	}
	c.zones[name] = z
	return z
}

func load(name string) *time.Location {
	location, _ := meeting.Zone(name) // It is nil if the name is unknown.
	return location
}

// namedZone knows IANA names, also after a prefix such as /mozilla.org/20050126_1/, and Windows names. The library has
// those from the Unicode CLDR.
func namedZone(name string) *time.Location {
	if windows := ics.WindowsTimezoneToIANA(name); windows != nil && name != "UTC" {
		return load(windows.String())
	}
	if name == "PRC" {
		return load("Asia/Shanghai")
	}
	parts := strings.Split(name, "/")
	for i := max(0, len(parts)-3); i < len(parts); i++ {
		// Old names such as GMT+0 and EST are left to the file's definition, since programs mean other things by them.
		if rest := strings.Join(parts[i:], "/"); strings.Contains(rest, "/") || rest == "UTC" {
			if location := load(rest); location != nil {
				return location
			}
		}
	}
	return nil
}

var (
	offsetLabel = regexp.MustCompile(`^\(?(?:UTC|GMT) ?(?:([+-])(\d\d?)(?:[:.]?(\d\d))?)?\)?(.*)$`)
	// places are the words in Windows' labels that are not the city of an IANA name.
	places = [][2]string{
		{"北京", "Asia/Shanghai"},
		{"Beijing", "Asia/Shanghai"},
		{"中国标准时间", "Asia/Shanghai"},
		{"台北", "Asia/Taipei"},
		{"新加坡", "Asia/Singapore"},
		{"东京", "Asia/Tokyo"},
		{"首尔", "Asia/Seoul"},
		{"伦敦", "Europe/London"},
		{"柏林", "Europe/Berlin"},
		{"巴黎", "Europe/Paris"},
		{"Eastern Time (US", "America/New_York"},
		{"Central Time (US", "America/Chicago"},
		{"Mountain Time (US", "America/Denver"},
		{"Pacific Time (US", "America/Los_Angeles"},
	}
)

// labelledZone reads a label such as "(UTC+08:00) Beijing, Chongqing" or "GMT+8". An offset beside places that are not
// known is not enough, since it does not tell whether they have daylight saving time.
func labelledZone(label string) *time.Location {
	for _, place := range places {
		if strings.Contains(label, place[0]) {
			return load(place[1])
		}
	}
	parts := offsetLabel.FindStringSubmatch(label)
	if parts == nil {
		return nil
	}
	if parts[4] == "" && (parts[3] == "" || parts[3] == "00") {
		hours, _ := strconv.Atoi(parts[1] + parts[2]) // Without an offset, it is 0.
		return fixedZone(hours)
	}
	for _, name := range commonZones {
		if city := name[strings.LastIndexByte(name, '/')+1:]; strings.Contains(parts[4], strings.ReplaceAll(city, "_", " ")) {
			return load(name)
		}
	}
	return nil
}

func fixedZone(hours int) *time.Location {
	if hours == 0 {
		return time.UTC
	}
	return load(fmt.Sprintf("Etc/GMT%+d", -hours)) // These names have the opposite sign.
}

// commonZones are tried in this order against a zone that only the file defines.
var commonZones = strings.Fields(`Asia/Shanghai Asia/Tokyo Asia/Kolkata Asia/Bangkok Asia/Dubai Asia/Karachi Asia/Dhaka Asia/Kathmandu
	Asia/Yangon Asia/Tehran Asia/Kabul Asia/Jerusalem Asia/Beirut Asia/Singapore Asia/Seoul Asia/Taipei Europe/London Europe/Berlin
	Europe/Paris Europe/Athens Europe/Helsinki Europe/Moscow Europe/Istanbul Europe/Chisinau Africa/Lagos Africa/Johannesburg Africa/Cairo
	America/New_York America/Chicago America/Denver America/Los_Angeles America/Phoenix America/Anchorage America/Halifax America/St_Johns
	America/Mexico_City America/Bogota America/Sao_Paulo America/Santiago America/Havana Atlantic/Azores Australia/Sydney Australia/Brisbane
	Australia/Adelaide Australia/Darwin Pacific/Auckland Pacific/Honolulu`)
