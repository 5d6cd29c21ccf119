package telephone

import (
	"errors"
	"sync"
	"time"

	"github.com/pion/rtp"

	"meetclub/backend/base/fault"
	"meetclub/backend/connector/sip"
	"meetclub/backend/media"
	"meetclub/backend/media/phone"
	"meetclub/backend/model/dialplan"
	"meetclub/backend/model/meeting"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/live/room"
)

// A leg is one call, from its answer to its end. It implements [live.Leg]. One goroutine runs it.
type leg struct {
	*Service
	call      *sip.Call
	line      *phone.Line
	languages []fault.Language
	changed   chan struct{}
	ended     chan string // It carries the prompt to end with, which may be empty.

	stateMu sync.Mutex
	state   room.LegState
	wanted  media.Room // The line belongs in this room, or in none.
	plugged media.Room
}

// newLeg starts a call's audio. The caller must close the leg's line.
func (s *Service) newLeg(call *sip.Call, settings dialplan.Settings) *leg {
	line := phone.NewLine(phone.PCMU, func(codec phone.Codec, payload []byte) { call.Send(string(codec), payload) })
	call.Attach(sip.Sink{
		Codec:  func(name string) { line.SetCodec(phone.Codec(name)) },
		Packet: func(codec string, p *rtp.Packet) { line.Receive(phone.Codec(codec), p) },
	})
	return &leg{Service: s, call: call, line: line, languages: settings.DialIn.Languages(), changed: make(chan struct{}, 1), ended: make(chan string, 1)}
}

// change alters what the leg knows, and mutes the line at once if that calls for it. Moving the line can take a while.
func (l *leg) change(alter func()) {
	l.stateMu.Lock()
	defer l.stateMu.Unlock()
	alter()
	l.line.SetMuted(l.state.Muted || l.wanted != l.plugged)
}

func (l *leg) Update(state room.LegState, in media.Room) {
	l.change(func() { l.state, l.wanted = state, in })
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

func (l *leg) End(why room.GoodbyeReason) {
	l.change(func() { l.wanted = nil })
	l.endWith(map[room.GoodbyeReason]string{room.Ended: "ended", room.Removed: "removed", room.Revoked: "refused", room.Failed: "unavailable"}[why])
}

func (l *leg) endWith(prompt string) {
	select {
	case l.ended <- prompt:
	default:
	}
}

// say queues prompts, first all in one language and then all in the next. The channel is closed when they have been said.
func (l *leg) say(names ...string) <-chan struct{} {
	var sounds [][]int16
	for _, language := range l.languages {
		for _, name := range names {
			if sound, err := l.sound(dialplan.PromptKey{Language: language, Name: name}); err != nil {
				l.Log.Error("a prompt could not be read", "prompt", name, "error", err)
			} else {
				sounds = append(sounds, sound)
			}
		}
	}
	return l.line.Say(sounds...)
}

// sayGoodbye returns when the last words have been said, or the caller has hung up. reason may be empty.
func (l *leg) sayGoodbye(reason string) {
	if l.call.Context().Err() != nil {
		return
	}
	names := []string{reason, "goodbye"}
	if l.line.Hush(); reason == "" {
		names = names[1:]
	}
	select {
	case <-l.say(names...):
	case <-l.call.Context().Done():
	}
}

// promptFor returns the prompt that tells a caller why they get no seat.
func (l *leg) promptFor(refusal error) string {
	for prompt, errs := range map[string][]error{
		"tooMany": {fault.ErrTooMany}, "locked": {room.ErrLocked}, "removed": {room.ErrRemoved}, "ended": {live.ErrNoRoom, room.ErrNotSeated},
		"full": {room.ErrFull, room.ErrServerFull, room.ErrWebinarFull, room.ErrPanelFull}, "wrongNumber": {meeting.ErrNoMeeting, meeting.ErrNumber},
		"wrongPasscode": {live.ErrWrongPasscode},
	} {
		for _, err := range errs {
			if errors.Is(refusal, err) {
				return prompt
			}
		}
	}
	if fault.From(refusal).Code == fault.Forbidden {
		return "refused"
	}
	l.Log.Error("a caller could not be seated", "error", refusal)
	return "unavailable"
}

const (
	// firstKeyWait is how long a caller has to start keying, once the question has been asked.
	firstKeyWait = 8 * time.Second
	// nextKeyWait is how long a pause in the digits lasts before they count as complete without a #.
	nextKeyWait = 5 * time.Second
	maxDigits   = 16
)

// ask says prompts, and returns the digits that the caller keys in, up to a # or a number of them. A key cuts the prompts
// short, and * starts again. The result is empty if they keep silent or hang up.
func (l *leg) ask(most int, prompts ...string) string {
	var digits []byte
	var timeout <-chan time.Time
	for said := l.say(prompts...); len(digits) < most; {
		select {
		case <-l.call.Context().Done():
			return ""
		case <-said:
			said, timeout = nil, time.After(firstKeyWait)
		case <-timeout:
			return string(digits)
		case key := <-l.call.Keys():
			l.line.Hush()
			said, timeout = nil, time.After(nextKeyWait)
			switch {
			case key == '#' && len(digits) > 0:
				return string(digits)
			case key == '#' || key == '*':
				digits = nil
			default:
				digits = append(digits, key)
			}
		}
	}
	return string(digits)
}
