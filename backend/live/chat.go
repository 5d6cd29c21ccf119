package live

import (
	"cmp"
	"slices"
	"time"

	"meetclub/backend/fault"
	"meetclub/backend/typed"
)

const (
	maxChatText = 4000
	// keptLines is how much of the chat a newcomer, or a restart, gets.
	keptLines = 300

	// What a seat says goes to everyone, so it is rationed more tightly than other commands.
	remarkBurst    = 10
	remarkInterval = 500 * time.Millisecond
)

// ChatLine is one message. It keeps the names, which outlast the seats.
type ChatLine struct {
	ID       int       `json:"id"`
	From     SeatID    `json:"from"`
	FromName string    `json:"fromName"`
	To       SeatID    `json:"to" doc:"Empty for everyone."`
	ToName   string    `json:"toName"`
	Text     string    `json:"text"`
	File     File      `json:"file,omitzero" doc:"In place of text."`
	At       time.Time `json:"at"`

	Breakout  Breakout `json:"breakout" doc:"Where a line for everyone was said."`
	Broadcast bool     `json:"broadcast" doc:"It is from a host to every breakout."`
}

func (ChatLine) Type() string { return "chatLine" }

func (o outlook) reads(line ChatLine) bool {
	if line.To != "" {
		return o.inside && (line.To == o.self || line.From == o.self)
	}
	return o.inside && (line.Broadcast || line.Breakout == o.breakout)
}

// remark takes one from a seat's ration, which fills up again with time.
func (s *step) remark(x *seat) error {
	if x.rationedTo.Before(s.now) {
		x.rationedTo = s.now
	}
	if x.rationedTo.Sub(s.now) >= remarkBurst*remarkInterval {
		return fault.ErrTooMany
	}
	x.rationedTo = x.rationedTo.Add(remarkInterval)
	return nil
}

// Say writes to everyone, or to one person. Hosts cannot read private messages.
type Say struct {
	To   SeatID `json:"to,omitempty"`
	Text string `json:"text"`
}

func (Say) Type() string { return "say" }
func (Say) needs() rank  { return inside }

func (c Say) run(s *step, by *seat) error { return s.write(by, ChatLine{To: c.To, Text: c.Text}) }

// Broadcast writes to everyone in every breakout.
type Broadcast struct {
	Text string `json:"text"`
}

func (Broadcast) Type() string { return "broadcast" }
func (Broadcast) needs() rank  { return moderator }

func (c Broadcast) run(s *step, by *seat) error {
	return s.write(by, ChatLine{Text: c.Text, Broadcast: true})
}

// write posts a line of typed text.
func (s *step) write(by *seat, line ChatLine) (err error) {
	if line.Text, err = typed.Paragraphs(line.Text, maxChatText); err != nil || line.Text == "" {
		return cmp.Or[error](err, fault.ErrRequired)
	}
	if err := s.remark(by); err != nil {
		return err
	}
	return s.post(by, line)
}

func (s *step) post(by *seat, line ChatLine) error {
	if line.To != "" {
		to := s.byID(line.To)
		if to == nil || to.Place != Inside {
			return ErrNoSeat
		}
		line.ToName = to.Name
	} else if !line.Broadcast {
		line.Breakout = by.Breakout
	}
	line.ID, line.From, line.FromName, line.At = s.nextNumber(), by.ID, by.Name, s.now
	s.Chat = append(s.Chat[max(0, len(s.Chat)+1-keptLines):], line)
	s.tellAll(line, func(x *seat) bool { return x.outlook().reads(line) })
	return nil
}

var reactions = []string{"👍", "👏", "❤️", "😂", "😮", "🎉"}

// React shows an emoji on the sender's tile for a moment.
type React struct {
	Emoji string `json:"emoji" enum:"👍,👏,❤️,😂,😮,🎉"`
}

func (React) Type() string { return "react" }
func (React) needs() rank  { return inside }

// Reacted passes a [React] on.
type Reacted struct {
	Seat  SeatID `json:"seat"`
	Emoji string `json:"emoji"`
}

func (Reacted) Type() string { return "reacted" }

func (c React) run(s *step, by *seat) error {
	if !slices.Contains(reactions, c.Emoji) {
		return errMalformed
	}
	if err := s.remark(by); err != nil {
		return err
	}
	s.tellAll(Reacted{by.ID, c.Emoji}, func(x *seat) bool { return x.outlook().sees(by.Seat) })
	return nil
}
