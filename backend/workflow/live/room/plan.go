package room

import (
	"slices"

	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/poll"
	"meetclub/backend/model/settings"
)

// Plan holds the settings that a room takes from its meeting and from policy when it opens. [PlanChanged] says which
// may change later.
type Plan struct {
	Room
	MeetingID store.ID
	// This is the meeting that attendance and recordings belong to. It differs from MeetingID when a scheduled meeting
	// is held in a personal room.
	OccupantID        store.ID
	Date              meeting.Date // This is the occupant's date that the room holds. Its documents belong to that date.
	HostID            store.ID
	OwnerName         string
	HostKey           string // It is empty while the owner's account is disabled.
	Capacity          int
	JoinBeforeHost    bool
	AuthenticatedOnly bool
	RealNames         RealNames
	AutoRecord        string          // It is "cloud" or "local" until that recording has been started.
	WantsTranscript   bool            // The meeting's options or its hosts have asked for a transcript to be saved.
	PolicyLocks       map[string]bool // It says for each policy key whether an administrator has locked it.

	// This is the meeting whose invitees may get in. It differs from OccupantID when a personal room was opened before a
	// scheduled meeting's time.
	ListID    store.ID
	Called    []store.ID           // A host has invited these users to this run by ringing them.
	Uninvited map[Credentials]bool // These may no longer be in the room. Only a [PlanChanged] has any.

	StreamAddresses []string // Administrators allow streaming to these.

	OwnerDisabled bool
	PreparedPolls []poll.Questionnaire
}

// These policy keys have no constant in the settings package, because they are also options of a meeting.
const (
	WaitingRoomPolicy    = "waitingRoom"
	MuteOnEntryPolicy    = "muteOnEntry"
	JoinBeforeHostPolicy = "joinBeforeHost"
	WatermarkPolicy      = "watermark"
	KeepChatPolicy       = "keepChat"
)

// RealNames says how a guest must identify themselves, beyond a display name.
type RealNames string

// These are the levels of identification.
const (
	NoRealNames RealNames = "none"
	Declared    RealNames = "declared" // A guest gives a real name and a phone number.
	BySMS       RealNames = "sms"      // A guest also proves that number with a code.
)

// PlanChanged is the input that carries a meeting's current plan. A room that nobody has entered takes all of it.
// Later the hosts control the options, so the room takes only the owner, the passcode, whether speech may be
// transcribed, where it may be streamed, who may be in it, and whatever administrators have locked. A room that has become confidential stays
// so, because of what has been said in it.
type PlanChanged Plan

func (p PlanChanged) applyTo(s *step) {
	defer s.removeUninvited(p.Uninvited)
	p.Called, p.Uninvited = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Called, p.Called)))), nil
	if !s.Begun() {
		p.StartedAt = s.StartedAt
		s.Plan = Plan(p)
		return
	}
	s.HostID, s.OwnerName, s.HostKey = p.HostID, p.OwnerName, p.HostKey
	s.ListID, s.Called, s.Confidential = p.ListID, p.Called, s.Confidential || p.Confidential
	if s.Passcode != p.Passcode { // Otherwise the link is kept, since it has the address by which the host reached the server.
		s.Passcode, s.JoinURL = p.Passcode, p.JoinURL
	}
	if p.OccupantID == s.OccupantID {
		s.PreparedPolls = p.PreparedPolls
	}
	s.StreamAddresses = p.StreamAddresses
	t := &s.Transcription
	t.Available, t.Translates, t.Required = p.Transcription.Available, p.Transcription.Translates, p.Transcription.Required
	p.applyLocks(s)
}

// Begun reports whether the meeting is under way, as opposed to people only waiting for it.
func (st *State) Begun() bool {
	return st.HostHasJoined || st.RecordingKey != "" || st.findPresentOrAbsent(func(x *seat) bool { return x.Place == Inside }) != nil
}

func (p PlanChanged) applyLocks(s *step) {
	for _, option := range []struct {
		policy settings.Key
		now    *bool
		locked bool
	}{
		{WaitingRoomPolicy, &s.Controls.WaitingRoom, p.Controls.WaitingRoom},
		{MuteOnEntryPolicy, &s.Controls.MuteOnEntry, p.Controls.MuteOnEntry},
		{KeepChatPolicy, &s.Controls.KeepChat, p.Controls.KeepChat},
		{WatermarkPolicy, &s.Watermark, p.Watermark},
		{JoinBeforeHostPolicy, &s.JoinBeforeHost, p.JoinBeforeHost},
		{settings.WhoCanShare, &s.Controls.OnlyHostsShare, p.Controls.OnlyHostsShare},
		{settings.CloudRecording, &s.Recording.CloudAllowed, p.Recording.CloudAllowed},
		{settings.LocalRecording, &s.Recording.LocalAllowed, p.Recording.LocalAllowed},
	} {
		if p.PolicyLocks[string(option.policy)] {
			*option.now = option.locked
		}
	}
	if policy := string(settings.AutoRecord); p.PolicyLocks[policy] && !s.PolicyLocks[policy] {
		s.AutoRecord = p.AutoRecord
	}
	s.PolicyLocks = p.PolicyLocks
	if !s.Recording.CloudAllowed {
		s.RecordingKey, s.Recording.Cloud = "", CloudOff
	}
}
