package notify

import (
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/inbox"
	"meetclub/backend/model/presence"
	"meetclub/backend/model/recording"
)

func aboutRecording(kind inbox.Kind, headline fault.Text, r *recording.Recording) inbox.Notice {
	return inbox.Notice{Kind: kind, Headline: headline, MeetingID: r.MeetingID, RecordingID: r.ID, Topic: r.Topic, Start: r.RoomOpenedAt, At: time.Now()}
}

// Shared is the notice that somebody has shared a video or a transcript.
func Shared(headline fault.Text, by *account.User, r *recording.Recording) inbox.Notice {
	n := aboutRecording(inbox.Recording, headline, r)
	if n.People = []inbox.Person{{ID: by.ID, Name: by.DisplayName}}; r.Kind == recording.KindTranscript {
		n.Kind = inbox.Transcript
	}
	return n
}

// Missed is the notice of a call that was not answered.
func Missed(headline fault.Text, call presence.Call, ring presence.Ring) inbox.Notice {
	return inbox.Notice{
		Kind: inbox.MissedCall, Headline: headline, People: []inbox.Person{{ID: call.Caller, Name: ring.From}}, MeetingID: call.Meeting, Topic: ring.Topic, Path: ring.Path,
	}
}

// RecordingReady tells its owner that a video can be watched. Like the next two functions, it sends no card.
func RecordingReady(tx *store.Tx, r *recording.Recording) error {
	return inbox.Post(tx, aboutRecording(inbox.Recording, fault.NewText("云录制已生成", "Your recording is ready"), r), r.OwnerID)
}

// TranscriptReady tells its owner that a video has been transcribed, or that a transcript is complete.
func TranscriptReady(tx *store.Tx, r *recording.Recording) error {
	return inbox.Post(tx, aboutRecording(inbox.Transcript, fault.NewText("会议转写已生成", "Your transcript is ready"), r), r.OwnerID)
}

// MinutesReady tells the owner of a transcript that its minutes have been drafted.
func MinutesReady(tx *store.Tx, transcript store.ID) error {
	r, err := recording.Recordings.Get(tx, transcript)
	if err != nil {
		return err
	}
	return inbox.Post(tx, aboutRecording(inbox.Minutes, fault.NewText("会议纪要草稿已生成", "Your draft minutes are ready"), r), r.OwnerID)
}

// MinutesSent tells those who were in a meeting of its minutes. It sends cards too, since mail may be off, and whoever had the
// transcript before gets no card for its being shared.
func MinutesSent(tx *store.Tx, by *account.User, r *recording.Recording) error {
	e := Event{
		Title: fault.NewText(by.DisplayName+" 发送了会议纪要", by.DisplayName+" has sent the minutes"), Text: func(fault.Language, string) string { return r.Topic },
		Button: Open, Path: "/recordings?tab=transcripts&open=" + r.ID.String(), At: time.Now(), Language: fault.Language(by.Locale),
	}
	e.Notice = Shared(e.Title, by, r)
	e.Notice.Kind = inbox.Minutes
	return Emit(tx, e, slices.DeleteFunc(slices.Clone(r.Attendees), func(id store.ID) bool { return id == by.ID })...)
}
