package meeting

// Options are the rules that a meeting's room starts with.
type Options struct {
	WaitingRoom       bool   `json:"waitingRoom,omitempty"`
	JoinBeforeHost    bool   `json:"joinBeforeHost,omitempty"`
	MuteOnEntry       bool   `json:"muteOnEntry,omitempty"`
	AuthenticatedOnly bool   `json:"authenticatedOnly,omitempty"`
	Watermark         bool   `json:"watermark,omitempty"`
	Transcript        bool   `json:"transcript,omitempty"`
	KeepChat          bool   `json:"keepChat,omitempty"`
	InviteesOnly      bool   `json:"inviteesOnly,omitempty"`
	EnterpriseOnly    bool   `json:"enterpriseOnly,omitempty"`
	Confidential      bool   `json:"confidential,omitempty"`
	AutoRecord        string `json:"autoRecord,omitempty"`
}

// Switches returns pointers to the boolean options, keyed by their names. A policy of the same name governs one.
func (o *Options) Switches() map[string]*bool {
	return map[string]*bool{
		"waitingRoom": &o.WaitingRoom, "joinBeforeHost": &o.JoinBeforeHost, "muteOnEntry": &o.MuteOnEntry,
		"authenticatedOnly": &o.AuthenticatedOnly, "watermark": &o.Watermark, "transcript": &o.Transcript, "keepChat": &o.KeepChat,
		"inviteesOnly": &o.InviteesOnly, "enterpriseOnly": &o.EnterpriseOnly, "confidential": &o.Confidential,
	}
}
