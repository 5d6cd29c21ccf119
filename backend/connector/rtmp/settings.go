// Package rtmp publishes a live stream to an RTMP or RTMPS receiver, and defines the list of receivers that
// administrators allow. It encodes nothing: it is given FLV, and sends its tags on.
//
// A receiver may quote the stream key in its answers, so no error of this package holds anything that a receiver said.
package rtmp

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/tlsconfig"
)

const (
	maxAddresses     = 50
	maxAddressLength = 300
	maxKeyLength     = 1000
	maxCertificate   = 20_000
)

// These errors refuse what somebody has typed. They do not quote it, because it may hold a key.
var (
	ErrAddress = fault.Define(fault.Invalid, "bad_stream_address",
		"第 {line} 行不是推流地址。请填写 rtmps://live.example.com/app 这样的地址，不含推流密钥、账号或参数",
		"Line {line} is no streaming address. Give one such as rtmps://live.example.com/app, with no stream key, user or query")
	ErrTooManyAddresses = fault.Define(fault.Invalid, "too_many_stream_addresses", "最多 {max} 个地址", "List at most {max} addresses")
	ErrKey              = fault.Define(fault.Invalid, "bad_stream_key", "推流密钥格式不正确，请从直播平台重新复制", "This is no stream key. Copy it from the platform again")
)

// StreamReceivers holds the settings of streaming.
type StreamReceivers struct {
	Addresses       string `json:"addresses" doc:"One on each line, without the stream key. With none, nobody can stream."`
	MaxStreams      int    `json:"maxStreams" minimum:"1" maximum:"50" doc:"At once, on the whole server."`
	FullHD          bool   `json:"fullHd" doc:"Sends 1080p in place of 720p."`
	RootCertificate string `json:"rootCertificate" doc:"Trusted for RTMPS in place of the system's roots."`
}

// List returns the allowed addresses, in the form that [Canonical] gives them.
func (r *StreamReceivers) List() []string { return strings.Fields(r.Addresses) }

// Secrets reports that the section has none. A stream key belongs to a host, and is never stored.
func (*StreamReceivers) Secrets() (map[string]*string, string) { return nil, "" }

// Normalize rewrites each address in its canonical form, and leaves out empty lines and repeats.
func (r *StreamReceivers) Normalize() error {
	var list []string
	for i, line := range strings.Split(r.Addresses, "\n") {
		address, valid := Canonical(line)
		switch {
		case strings.TrimSpace(line) == "" || slices.Contains(list, address):
		case !valid:
			return fault.InField("addresses", ErrAddress.With("line", i+1))
		case len(list) == maxAddresses:
			return fault.InField("addresses", ErrTooManyAddresses.With("max", maxAddresses))
		default:
			list = append(list, address)
		}
	}
	if r.Addresses = strings.Join(list, "\n"); len(r.RootCertificate) > maxCertificate {
		return fault.InField("rootCertificate", fault.ErrTooLong.With("max", maxCertificate))
	}
	_, err := tlsconfig.Client("", r.RootCertificate)
	return err
}

var defaultPorts = map[string]string{"rtmp": "1935", "rtmps": "443"}

// addressShape has no room for a user, a query, a fragment, an escape or a dot segment, so every parser reads an address
// that fits it in the same way.
var addressShape = regexp.MustCompile(`^(?i:(rtmps?)://)([A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\])(?::([0-9]{1,5}))?((?:/[\w~-][\w.~-]*)+)/?$`)

// Canonical returns an address with its scheme and host in lower case, and without a default port or a final slash.
// Two addresses are the same receiver only if their canonical forms are equal.
func Canonical(text string) (address string, valid bool) {
	parts := addressShape.FindStringSubmatch(normalize.Code(text))
	if parts == nil || len(parts[0]) > maxAddressLength {
		return "", false
	}
	scheme, host := strings.ToLower(parts[1]), strings.ToLower(parts[2])
	port, err := strconv.ParseUint(cmp.Or(parts[3], defaultPorts[scheme]), 10, 16)
	if number := strconv.FormatUint(port, 10); number != defaultPorts[scheme] {
		host += ":" + number
	}
	address = scheme + "://" + host + parts[4]
	if _, unparsed := url.Parse(address); err != nil || port == 0 || unparsed != nil {
		return "", false
	}
	return address, true
}

// Key is a stream key. It prints as a mask, so that it cannot reach a log by accident.
type Key string

// Format implements [fmt.Formatter].
func (Key) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "********") }

// Normalize trims a key that was pasted, and checks it. A key may have a query, as those of many platforms do. Some
// receivers append it to the address, so it must not be able to lead to another path there.
func (k Key) Normalize() (Key, error) {
	key := strings.TrimFunc(string(k), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	name, _, _ := strings.Cut(key, "?")
	name, err := url.PathUnescape(name)
	switch {
	case key == "" || len(key) > maxKeyLength || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", ErrKey
	case err != nil || strings.Contains(name, `\`) || slices.Contains(strings.Split(name, "/"), ".."):
		return "", ErrKey
	}
	return Key(key), nil
}
