// Package dialplan owns what administrators configure for the telephone: the numbers to dial, the PBX, the rules on who
// may call where, and their own prompts. It also counts the minutes that each user has called today.
package dialplan

import (
	"regexp"
	"strings"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
)

// BothLanguages has each prompt said in Chinese, and then in English.
const BothLanguages = "both"

var (
	errDialInNumber = fault.Define(fault.Invalid, "bad_dial_in", "“{text}”不是电话号码", "“{text}” is not a telephone number")
	errSIPHost      = fault.Define(fault.Invalid, "bad_sip_host", "请填写主机名或 IP 地址，可带端口", "Give a host name or an IP address, with a port if needed")

	numberShape  = regexp.MustCompile(`^\+?\d{2,20}$`)
	sipHostShape = regexp.MustCompile(`^([a-zA-Z0-9._-]+(:\d{1,5})?)?$`)
)

// Settings are the telephone's. The API exposes the types of the parts, so their names are unique.
type Settings struct {
	DialIn DialInSettings `json:"dialIn"`
	PBX    sip.PBX        `json:"pbx"`
	Rules  []CallRule     `json:"rules"`
}

// DialInSettings say how people call in.
type DialInSettings struct {
	Numbers  []DialInNumber `json:"numbers" maxItems:"10" doc:"Those that the PBX routes to this server."`
	SIPHost  string         `json:"sipHost" maxLength:"260" doc:"Room systems dial NUMBER@ this. Empty shows no SIP address."`
	Language string         `json:"language" enum:"both,zh-cn,en" doc:"Of the prompts."`
}

// DialInNumber is a number to dial.
type DialInNumber struct {
	Number string `json:"number" maxLength:"32" doc:"As it is to be shown."`
	Label  string `json:"label" doc:"Such as a city."`
}

var (
	// Stored holds the settings.
	Stored = store.Value[Settings]{Name: "telephone", Default: func() Settings {
		return Settings{DialIn: DialInSettings{Language: BothLanguages}, PBX: sip.PBX{Port: 5060, Transport: "udp"}}
	}}
	// Listening says whether the server was last started with --sip. Without that, no number is offered to anyone.
	Listening = store.Value[bool]{Name: "telephone.listening"}
)

// Normalize cleans up what an administrator entered, and names the first invalid field.
func (d *DialInSettings) Normalize() (err error) {
	for i := range d.Numbers {
		n := &d.Numbers[i]
		if n.Number = normalize.Line(normalize.Code(n.Number)); !numberShape.MatchString(Digits(n.Number)) {
			return fault.InField("numbers", errDialInNumber.With("text", n.Number))
		}
		if n.Label, err = normalize.Optional(n.Label, normalize.MaxName); err != nil {
			return fault.InField("numbers", err)
		}
	}
	if d.SIPHost = normalize.Code(d.SIPHost); !sipHostShape.MatchString(d.SIPHost) {
		return fault.InField("sipHost", errSIPHost)
	}
	return nil
}

// Languages lists those in which each prompt is said, in order.
func (d *DialInSettings) Languages() []fault.Language {
	if d.Language == BothLanguages {
		return []fault.Language{fault.Chinese, fault.English}
	}
	return []fault.Language{fault.Language(d.Language)}
}

// Digits removes the spaces, dashes and brackets with which people write a telephone number.
func Digits(number string) string {
	return strings.NewReplacer("(", "", ")", "").Replace(normalize.Digits(number))
}

// DialIn tells people how to call into one meeting.
type DialIn struct {
	Numbers    []OneTapNumber `json:"numbers"`
	SIPAddress string         `json:"sipAddress" doc:"For room systems, or empty."`
	Passcode   string         `json:"passcode" doc:"In digits. Empty if the meeting has none."`
}

// OneTapNumber is a number to dial, with a link that also keys in the meeting's number and passcode.
type OneTapNumber struct {
	DialInNumber
	Link string `json:"link"`
}

// DialInFor returns the ways to call into a meeting, or nil if there are none. passcode is the one for callers.
func DialInFor(tx *store.Tx, number, passcode string) (*DialIn, error) {
	if listening, err := Listening.Get(tx); !listening {
		return nil, err
	}
	settings, err := Stored.Get(tx)
	if err != nil || len(settings.DialIn.Numbers) == 0 && settings.DialIn.SIPHost == "" {
		return nil, err
	}
	// A comma makes a telephone pause. A # would begin a link's fragment, so it is escaped (RFC 3966, section 3).
	ways, keyed := &DialIn{Numbers: []OneTapNumber{}, Passcode: passcode}, ",,"+number+"%23"
	if passcode != "" {
		keyed += ",," + passcode + "%23"
	}
	for _, n := range settings.DialIn.Numbers {
		ways.Numbers = append(ways.Numbers, OneTapNumber{n, "tel:" + Digits(n.Number) + keyed})
	}
	if host := settings.DialIn.SIPHost; host != "" {
		ways.SIPAddress = number + "@" + host
	}
	return ways, nil
}
