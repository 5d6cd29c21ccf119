package settings

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"meetclub/backend/base/fault"
)

// Key names a policy.
type Key string

// The policies.
const (
	WhoCanShare      Key = "whoCanShare"
	PasscodeRequired Key = "passcodeRequired"
	RealNames        Key = "realNames"
	CloudRecording   Key = "cloudRecording"
	LocalRecording   Key = "localRecording"
	AutoRecord       Key = "autoRecord"
	RecordingDays    Key = "recordingDays"
	RecordingQuota   Key = "recordingQuota"
	Transcription    Key = "transcription"
)

// On and Off are the values of a policy that is a switch.
const (
	On  = "on"
	Off = "off"
)

// These are the values of [Transcription].
const (
	Allowed   = "allowed"
	Required  = "required" // Every meeting saves a transcript.
	Forbidden = "forbidden"
)

const unlimited = "unlimited"

// SetAt reports whether the policy can be set at a level. The only exception is that users cannot set their own
// recording quota.
func (k Key) SetAt(level Level) bool { return k != RecordingQuota || level != UserLevel }

type definition struct {
	key     Key
	name    fault.Text
	choices []string // the first is the default
}

var definitions = []definition{
	{PasscodeRequired, fault.NewText("必须设置入会密码", "Require a passcode"), []string{Off, On}},
	{RealNames, fault.NewText("访客须实名入会", "Guests give a real name and phone"), []string{Off, On}},
	// These are the defaults for a meeting's options, and have the same names as those options.
	{"waitingRoom", fault.NewText("等候室", "Waiting room"), []string{Off, On}},
	{"joinBeforeHost", fault.NewText("允许在主持人之前入会", "Join before the host"), []string{Off, On}},
	{"muteOnEntry", fault.NewText("入会时静音", "Mute on entry"), []string{Off, On}},
	{"authenticatedOnly", fault.NewText("仅限已登录的用户", "Signed-in users only"), []string{Off, On}},
	{"enterpriseOnly", fault.NewText("仅限本企业成员和受邀者", "The host’s enterprise and invitees only"), []string{Off, On}},
	{"inviteesOnly", fault.NewText("仅限受邀者", "Invitees only"), []string{Off, On}},
	{"confidential", fault.NewText("保密会议", "Confidential"), []string{Off, On}},
	{"watermark", fault.NewText("会议水印", "Watermark"), []string{Off, On}},
	{"keepChat", fault.NewText("会后保留公开聊天", "Keep the public chat afterwards"), []string{Off, On}},
	{WhoCanShare, fault.NewText("谁可以共享屏幕", "Who can share"), []string{"all", "host"}},
	{CloudRecording, fault.NewText("云录制", "Cloud recording"), []string{On, Off}},
	{LocalRecording, fault.NewText("本地录制", "Local recording"), []string{On, Off}},
	{AutoRecord, fault.NewText("自动录制", "Record automatically"), []string{"none", "local", "cloud"}},
	{Transcription, fault.NewText("字幕与转写", "Captions and transcripts"), []string{Allowed, Required, Forbidden}},
	{RecordingDays, fault.NewText("云录制保留天数", "Days that cloud recordings are kept"), []string{unlimited, "7", "30", "90", "180", "365"}},
	{RecordingQuota, fault.NewText("每人的云录制空间（GB）", "Cloud recording space for each user (GB)"), []string{unlimited, "1", "5", "20", "100", "500"}},
}

// Name returns the policy's display name.
func (k Key) Name() fault.Text {
	for _, d := range definitions {
		if d.key == k {
			return d.name
		}
	}
	return fault.Text{}
}

// ChoiceName returns the display name of a policy's value. A number is returned unchanged.
func ChoiceName(value string) fault.Text {
	return cmp.Or(map[string]fault.Text{
		On: fault.NewText("开", "on"), Off: fault.NewText("关", "off"), unlimited: fault.NewText("不限", "no limit"),
		"all": fault.NewText("所有人", "everyone"), "host": fault.NewText("仅主持人", "hosts only"),
		"none": fault.NewText("不录制", "no"), "local": fault.NewText("本地录制", "local"), "cloud": fault.NewText("云录制", "cloud"),
		Allowed: fault.NewText("允许", "allowed"), Required: fault.NewText("必须转写", "required"), Forbidden: fault.NewText("禁止", "forbidden"),
	}[value], fault.Untranslated(value))
}

// Setting is the effective value of one policy for a chain.
type Setting struct {
	Key     Key
	Name    fault.Text
	Choices []string
	Rule
	From Level // the level whose rule applies; "" for the default
}

// Policy is every setting, in the order that screens list them.
type Policy []Setting

// Of returns one setting.
func (p Policy) Of(key Key) Setting {
	if i := slices.IndexFunc(p, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return p[i]
	}
	return Setting{}
}

// ApplyDefaults sets each of a meeting's switches to the value of the policy with the same name.
func (p Policy) ApplyDefaults(switches map[string]*bool) {
	for name, on := range switches {
		*on = p.Of(Key(name)).Value == On
	}
}

// ApplyLocks is like [Policy.ApplyDefaults], but applies only the locked policies. It lets a lock take effect in
// meetings that were created before it. It removes the other switches from the map.
func (p Policy) ApplyLocks(switches map[string]*bool) {
	maps.DeleteFunc(switches, func(name string, _ *bool) bool { return p.Of(Key(name)).LockedBy == "" })
	p.ApplyDefaults(switches)
}

// Number returns the value of a numeric limit, or 0 for no limit.
func (s Setting) Number() int {
	n, _ := strconv.Atoi(s.Value)
	return n
}

// Quota returns the space that a user has for cloud recordings in bytes, or 0 for no limit.
func (p Policy) Quota() int64 { return int64(p.Of(RecordingQuota).Number()) << 30 }

// AutoRecordMode applies the policy to the automatic recording that a meeting asks for. It returns "none", "local" or
// "cloud".
func (p Policy) AutoRecordMode(wanted string) string {
	if setting := p.Of(AutoRecord); setting.LockedBy != "" {
		wanted = setting.Value
	}
	if p.Of(Key(wanted+"Recording")).Value != On {
		return "none"
	}
	return wanted
}

// LockedError returns the error for an attempt to override this setting while it is locked.
func (s Setting) LockedError() error { return ErrLocked.With("policy", s.Name).With("by", s.LockedBy) }
