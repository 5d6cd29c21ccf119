package sip

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/pion/srtp/v3"
)

// SDP is read here, and not with pion's parser, because that refuses a whole description for one line that WebRTC does
// not have, such as a room system's BFCP stream or a fax's.

const (
	maxSDP      = 16 << 10
	maxSections = 16

	pcmu, pcma, opus, events = "PCMU", "PCMA", "opus", "telephone-event"

	// An SRTP key in SDP is a master key followed by its salt (RFC 4568, section 6.2).
	keyBytes, saltBytes = 16, 14
	defaultSuite        = "AES_CM_128_HMAC_SHA1_80"
)

var (
	errNoAudio = errors.New("the SDP has no audio that we can use")

	suites = map[string]srtp.ProtectionProfile{
		defaultSuite: srtp.ProtectionProfileAes128CmHmacSha1_80, "AES_CM_128_HMAC_SHA1_32": srtp.ProtectionProfileAes128CmHmacSha1_32,
	}
	// ownFormats are those that we offer, and all that we know.
	ownFormats = []format{{111, opus, 48000}, {8, pcma, 8000}, {0, pcmu, 8000}, {101, events, 8000}, {102, events, 48000}}
	// answerTo gives the direction that answers another (RFC 3264, section 6.1).
	answerTo = map[string]string{"sendrecv": "sendrecv", "sendonly": "recvonly", "recvonly": "sendonly", "inactive": "inactive"}
)

// A format is an RTP payload type with its meaning.
type format struct {
	number uint8
	name   string
	rate   int
}

func (f format) isSound() bool { return f.name != events }

// A crypto is one SRTP key. The zero value means plain RTP.
type crypto struct {
	tag   uint64
	suite string
	key   [keyBytes + saltBytes]byte
}

// A section is one m= line with its attributes.
type section struct {
	kind, protocol string
	listed         []string // These are the formats as the m= line has them.
	address        netip.Addr
	port           uint16
	direction      string
	formats        []format // These are the listed ones that we know, in the same order.
	crypto         crypto
}

// A description is an offer or an answer, of which we use one audio section.
type description struct {
	sections []section
	chosen   int
}

func (d description) audio() *section { return &d.sections[d.chosen] }

func (s section) codec() format { return s.formats[slices.IndexFunc(s.formats, format.isSound)] }

func (s section) usable() bool {
	plain, secure := s.protocol == "RTP/AVP" || s.protocol == "RTP/AVPF", s.protocol == "RTP/SAVP" || s.protocol == "RTP/SAVPF"
	return s.kind == "audio" && s.port != 0 && s.address.IsValid() && !s.address.IsMulticast() &&
		(plain || secure && s.crypto.suite != "") && slices.ContainsFunc(s.formats, format.isSound)
}

func parseSDP(body []byte) (d description, err error) {
	if len(body) > maxSDP {
		return d, errNoAudio
	}
	session := section{direction: "sendrecv"}
	current := &session
	for line := range strings.Lines(string(body)) {
		kind, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		switch words := strings.Fields(value); {
		case kind == "m" && (len(words) < 4 || len(d.sections) == maxSections):
			return description{}, errNoAudio
		case kind == "m":
			d.sections = append(d.sections, newSection(session, words))
			current = &d.sections[len(d.sections)-1]
		case kind == "c" && len(words) == 3:
			address, _ := netip.ParseAddr(words[2]) // A name leaves the section unusable.
			current.address = address.Unmap()
		case kind == "a" && len(words) > 0:
			current.readAttribute(words)
		}
	}
	for i := range d.sections {
		s := &d.sections[i]
		s.formats = slices.DeleteFunc(s.formats, func(f format) bool { return f.name == "" })
	}
	// Some phones offer the same audio twice, with and without encryption.
	if d.chosen = slices.IndexFunc(d.sections, func(s section) bool { return s.usable() && s.crypto.suite != "" }); d.chosen < 0 {
		d.chosen = slices.IndexFunc(d.sections, section.usable)
	}
	if d.chosen < 0 {
		return description{}, errNoAudio
	}
	return d, nil
}

func newSection(session section, words []string) section {
	port, err := strconv.ParseUint(words[1], 10, 16)
	if err != nil {
		port = 0
	}
	s := section{kind: words[0], port: uint16(port), protocol: words[2], listed: words[3:], address: session.address, direction: session.direction}
	for _, word := range s.listed {
		if number, err := strconv.ParseUint(word, 10, 7); err == nil {
			// These two numbers need no rtpmap (RFC 3551, section 6).
			s.formats = append(s.formats, format{uint8(number), map[uint64]string{0: pcmu, 8: pcma}[number], 8000})
		}
	}
	return s
}

func (s *section) readAttribute(words []string) {
	name, value, _ := strings.Cut(words[0], ":")
	number, err := strconv.ParseUint(value, 10, 32)
	switch {
	case answerTo[name] != "":
		s.direction = name
	case err != nil:
	case name == "rtpmap" && len(words) >= 2:
		for i, listed := range s.formats {
			if uint64(listed.number) == number {
				s.formats[i] = formatNamed(listed.number, words[1])
			}
		}
	// More words are session parameters, such as UNENCRYPTED_SRTP, and a colon in the key's is an MKI. We have neither.
	case name == "crypto" && len(words) == 3 && s.crypto.suite == "" && suites[words[1]] != 0:
		encoded, lifetime, _ := strings.Cut(strings.TrimPrefix(words[2], "inline:"), "|")
		if key, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(key) == keyBytes+saltBytes && !strings.Contains(lifetime, ":") {
			s.crypto = crypto{number, words[1], [keyBytes + saltBytes]byte(key)}
		}
	}
}

// formatNamed reads an encoding such as opus/48000/2. The result has no name if we do not know it.
func formatNamed(number uint8, encoding string) format {
	for _, known := range ownFormats {
		if strings.HasPrefix(strings.ToLower(encoding)+"/", fmt.Sprintf("%s/%d/", strings.ToLower(known.name), known.rate)) {
			return format{number, known.name, known.rate}
		}
	}
	return format{number: number}
}

// answerFormats returns the offer's first codec, and the digits that go with it.
func answerFormats(offer section) []format {
	codec := offer.codec()
	digits := slices.IndexFunc(offer.formats, func(f format) bool { return !f.isSound() && f.rate == codec.rate })
	if digits < 0 { // Many phones have only 8 kHz digits, even with Opus.
		digits = slices.IndexFunc(offer.formats, func(f format) bool { return !f.isSound() })
	}
	if digits < 0 {
		return []format{codec}
	}
	return []format{codec, offer.formats[digits]}
}

// write returns a description's SDP. Every section but the chosen one is declined.
func (d description) write(id uint32, version int) []byte {
	audio, family := d.audio(), "IP4"
	if audio.address.Is6() {
		family = "IP6"
	}
	var text []byte
	line := func(format string, args ...any) { text = fmt.Appendf(text, format+"\r\n", args...) }
	address := audio.address.WithZone("")
	line("v=0\r\no=- %d %d IN %s %s\r\ns=-\r\nc=IN %s %s\r\nt=0 0", id, version, family, address, family, address)
	for i, s := range d.sections {
		if i != d.chosen {
			line("m=%s 0 %s %s", s.kind, s.protocol, s.listed[0])
			continue
		}
		var numbers []string
		for _, f := range s.formats {
			numbers = append(numbers, strconv.Itoa(int(f.number)))
		}
		line("m=audio %d %s %s", s.port, s.protocol, strings.Join(numbers, " "))
		for _, f := range s.formats {
			switch f.name {
			case opus:
				line("a=rtpmap:%d opus/48000/2\r\na=fmtp:%d maxplaybackrate=16000", f.number, f.number)
			case events:
				line("a=rtpmap:%d %s/%d\r\na=fmtp:%d 0-15", f.number, f.name, f.rate, f.number)
			default:
				line("a=rtpmap:%d %s/%d", f.number, f.name, f.rate)
			}
		}
		if s.crypto.suite != "" {
			line("a=crypto:%d %s inline:%s", s.crypto.tag, s.crypto.suite, base64.StdEncoding.EncodeToString(s.crypto.key[:]))
		}
		line("a=ptime:20\r\na=%s", s.direction)
	}
	return text
}
