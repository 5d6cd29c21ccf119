package room

import (
	"slices"

	"meetclub/backend/base/fault"
)

// An older desktop app shows nothing of captions or of a live stream. Nobody may be transcribed or streamed without being
// told, so such a client is told in the chat.

var (
	noticeSender  = fault.NewText("系统消息", "Notice")
	captionNotice = fault.NewText("会议中的发言正在被转为字幕，不会保存。", "Speech in this meeting is being turned into captions, which are not saved.")
	savedNotice   = fault.NewText("会议中的发言正在被转写并保存。", "Speech in this meeting is being transcribed and saved.")
)

// tellOlderClientsOfCaptions tells each client that does not know [Captions] when its speech begins to be recognised.
func (s *step) tellOlderClientsOfCaptions() {
	for _, x := range s.Seats {
		if x.takesCaptions || !x.hasSnapshot() || x.Place != Inside || !slices.Contains(s.Transcription.Rooms, x.Breakout) {
			continue
		}
		notice := captionNotice
		if s.termsIn(x.Breakout).Saved {
			notice = savedNotice
		}
		if x.lastNotice != notice {
			x.lastNotice = notice
			s.sendNotice(x, notice)
		}
	}
}

var streamNotices = map[bool]fault.Text{
	true:  fault.NewText("会议正在直播，主会场的画面和声音会被会议之外的人看到和听到。", "This meeting is being streamed live. People outside it can see and hear the main room."),
	false: fault.NewText("直播已结束。", "The live stream has ended."),
}

// tellOlderClientsOfStream tells each client that does not know [LiveStream] when a stream begins and ends.
func (s *step) tellOlderClientsOfStream() {
	on := s.Streaming.On
	for _, x := range s.Seats {
		if x.toldOfStream != on && !x.showsStream && x.hasSnapshot() && x.Place == Inside {
			x.toldOfStream = on
			s.sendNotice(x, streamNotices[on])
		}
	}
}

// sendNotice writes a private chat line from the server to a seat.
func (s *step) sendNotice(x *seat, notice fault.Text) {
	line := ChatLine{ID: s.nextNumber(), FromName: noticeSender.In(x.language), To: x.ID, ToName: x.Name, Text: notice.In(x.language), At: s.now}
	s.appendLine(line)
	s.send(x, line)
}
