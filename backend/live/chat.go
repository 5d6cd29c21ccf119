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
	At       time.Time `json:"at"`
}

func (ChatLine) Type() string { return "chatLine" }

func (o outlook) reads(line ChatLine) bool {
	return o.inside && (line.To == "" || line.To == o.self || line.From == o.self)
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

func (c Say) run(s *step, by *seat) (err error) {
	line := ChatLine{ID: 1, From: by.ID, FromName: by.Name, To: c.To, At: s.now}
	if line.Text, err = typed.Paragraphs(c.Text, maxChatText); err != nil || line.Text == "" {
		return cmp.Or[error](err, fault.ErrRequired)
	}
	if c.To != "" {
		to := s.byID(c.To)
		if to == nil || to.Place != Inside {
			return ErrNoSeat
		}
		line.ToName = to.Name
	}
	if err := s.remark(by); err != nil {
		return err
	}
	if len(s.Chat) > 0 {
		line.ID = s.Chat[len(s.Chat)-1].ID + 1
	}
	s.Chat = append(s.Chat[max(0, len(s.Chat)+1-keptLines):], line)
	for _, x := range s.Seats {
		if x.outlook().reads(line) {
			s.tell(x, line)
		}
	}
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
	for _, x := range s.Seats {
		if x.Place == Inside {
			s.tell(x, Reacted{by.ID, c.Emoji})
		}
	}
	return nil
}
