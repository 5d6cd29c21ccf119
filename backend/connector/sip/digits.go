package sip

import (
	"strconv"
	"strings"

	"github.com/pion/rtp"
)

// keys are in the order of their event codes (RFC 4733, section 3.2).
const keys = "0123456789*#"

// An eventReader finds the key presses in RFC 4733 packets, of which each press has many.
type eventReader struct {
	current, previous event
	ended             bool
}

type event struct {
	key       byte
	timestamp uint32
}

// read returns the key if a packet is the first that we get of its press, and otherwise 0.
func (r *eventReader) read(p *rtp.Packet) byte {
	if len(p.Payload) < 4 || int(p.Payload[0]) >= len(keys) {
		return 0
	}
	e, end := event{keys[p.Payload[0]], p.Timestamp}, p.Payload[1]&0x80 != 0
	begins := p.Marker && !end
	switch {
	case e == r.current && (!r.ended || !begins): // Some gateways give the next press of a key the same timestamp.
		r.ended = r.ended || end
		return 0
	case e == r.previous && !begins: // It has been overtaken on the way.
		return 0
	}
	r.previous, r.current, r.ended = r.current, e, end
	return e.key
}

// keyInInfo returns the key in the body of an INFO request, or 0.
func keyInInfo(contentType string, body []byte) byte {
	signal := ""
	switch kind, _, _ := strings.Cut(strings.ToLower(contentType), ";"); strings.TrimSpace(kind) {
	case "application/dtmf":
		signal = string(body)
	case "application/dtmf-relay":
		for line := range strings.Lines(string(body)) {
			if name, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(name), "signal") {
				signal = value
			}
		}
	}
	signal = strings.TrimSpace(signal)
	if code, err := strconv.ParseUint(signal, 10, 8); err == nil && int(code) < len(keys) {
		return keys[code]
	} else if signal == "*" || signal == "#" {
		return signal[0]
	}
	return 0
}
