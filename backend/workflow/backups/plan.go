package backups

import (
	"io"
	"slices"
	"strings"
	"time"

	"filippo.io/age"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/meeting"
)

// MaxKeep is the most backups that can be kept.
const MaxKeep = 365

// Errors about a plan.
var (
	ErrRecipient = fault.Define(fault.Invalid, "bad_backup_key", "请填写以 age1 开头的 age 公钥，不要填写私钥", "Enter an age public key, which starts with age1, and never the private key")
	ErrTime      = fault.Define(fault.Invalid, "bad_backup_time", "时间格式应为 03:00", "Write a time as 03:00")
	ErrFrequency = fault.Define(fault.Invalid, "bad_backup_frequency", "请选择备份的频率和日期", "Choose how often to back up, and on which day")
	ErrKeep      = fault.Define(fault.Invalid, "bad_backup_keep", "可保留 1 到 {max} 份", "Keep 1 to {max} backups").With("max", MaxKeep)
)

// Frequency is how often backups are made.
type Frequency string

// The frequencies.
const (
	SixHours    Frequency = "sixHours"
	TwelveHours Frequency = "twelveHours"
	Daily       Frequency = "daily"
	Weekly      Frequency = "weekly"
)

var frequencies = map[Frequency]struct {
	hours int
	name  fault.Text
}{
	SixHours:    {6, fault.NewText("每 6 小时", "every 6 hours")},
	TwelveHours: {12, fault.NewText("每 12 小时", "every 12 hours")},
	Daily:       {24, fault.NewText("每天", "daily")},
	Weekly:      {7 * 24, fault.NewText("每周", "weekly")},
}

// Timing says when backups are made.
type Timing struct {
	Frequency Frequency    `json:"frequency"`
	Weekday   time.Weekday `json:"weekday"` // for [Weekly]
	Time      string       `json:"time"`    // as 03:00; more frequent backups are counted from it
	Timezone  string       `json:"timezone"`
}

// Plan is what the administrators have chosen.
type Plan struct {
	Enabled bool `json:"enabled"`
	Timing
	Keep       int    `json:"keep"`
	Recordings bool   `json:"recordings"`
	Recipient  string `json:"recipient"` // an age public key, or "" for backups that are not encrypted

	EnabledAt time.Time `json:"enabledAt,omitzero"`
	TimedAt   time.Time `json:"timedAt,omitzero"` // when Enabled or Timing last changed; no earlier backup is owed
}

var storedPlan = store.Value[Plan]{Name: "backups.plan", Default: func() Plan {
	return Plan{Timing: Timing{Frequency: Daily, Time: "03:00", Timezone: "Asia/Shanghai"}, Keep: 7}
}}

const timeLayout = "15:04"

func (p Plan) validate() error {
	_, zoneErr := meeting.Zone(p.Timezone)
	_, timeErr := time.Parse(timeLayout, p.Time)
	switch {
	case frequencies[p.Frequency].hours == 0:
		return fault.InField("frequency", ErrFrequency)
	case p.Weekday < time.Sunday || p.Weekday > time.Saturday:
		return fault.InField("weekday", ErrFrequency)
	case timeErr != nil || len(p.Time) != len(timeLayout):
		return fault.InField("time", ErrTime)
	case zoneErr != nil:
		return fault.InField("timezone", zoneErr)
	case p.Keep < 1 || p.Keep > MaxKeep:
		return fault.InField("keep", ErrKeep)
	}
	return nil
}

// ParseRecipient reads one age public key, classic or post-quantum. Its error never quotes the text.
func ParseRecipient(text string) (age.Recipient, error) {
	text = strings.TrimSpace(text)
	recipients, err := age.ParseRecipients(strings.NewReader(text))
	if err != nil || strings.Contains(text, "\n") {
		return nil, ErrRecipient
	}
	if _, err := age.Encrypt(io.Discard, recipients...); err != nil { // Some well-formed keys cannot be encrypted to.
		return nil, ErrRecipient
	}
	return recipients[0], nil
}

func (t Timing) period() time.Duration {
	return time.Duration(frequencies[t.Frequency].hours) * time.Hour
}

// next returns the first scheduled time after the given one. Times follow the zone's clocks through daylight saving.
func (t Timing) next(after time.Time) time.Time {
	zone, err := meeting.Zone(t.Timezone)
	if err != nil { // The zone was valid when it was stored, but another system may not know it.
		zone = time.UTC
	}
	clock, _ := time.Parse(timeLayout, t.Time) // It was validated.
	step := min(frequencies[t.Frequency].hours, 24)
	year, month, day := after.In(zone).Date()
	for hour := clock.Hour() % step; ; hour += step {
		weekday := time.Date(year, month, day, hour, 0, 0, 0, time.UTC).Weekday()
		at := time.Date(year, month, day, hour, clock.Minute(), 0, 0, zone)
		if at.After(after) && (t.Frequency != Weekly || weekday == t.Weekday) {
			return at
		}
	}
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
