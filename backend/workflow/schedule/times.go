package schedule

import (
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/model/meeting"
)

var timeLabel = fault.NewText("会议时间：", "Time: ")

// timesFor says when and where a meeting takes place, for a reader in a time zone, which may be "". If only is set, it is
// about that one occurrence.
func (c Summary) timesFor(only *meeting.Occurrence, timezone string, now time.Time) []fault.Text {
	zone, _ := meeting.Zone(timezone) // The zone is nil if it is not known.
	next, _ := c.Next(now)
	lines := c.times(next, zone)
	if only != nil {
		lines = dateLines(timeLabel, *only, zone)
	}
	return append(lines, c.placeLines()...)
}

func (c Summary) placeLines() []fault.Text {
	if c.PlaceName == "" {
		return nil
	}
	return []fault.Text{join(fault.NewText("会议地点：", "Place: "), fault.Untranslated(c.PlaceName))}
}

// times describes when a meeting takes place, given its next occurrence and the reader's zone, which may be nil. If that
// occurrence has been moved, it gets a line of its own after the series' usual time.
func (c Summary) times(next meeting.Occurrence, reader *time.Location) []fault.Text {
	if c.Personal {
		return nil
	}
	if c.Instant { // An instant meeting has no planned end.
		next.End = next.Start
	}
	if c.Rule == "" {
		return dateLines(timeLabel, next, reader)
	}
	repeats := join(fault.NewText("重复：", "Repeats: "), c.RepeatsWithExceptions())
	regular := c.Original(next.ID)
	if next.ID == "" || next.Start.Equal(regular.Start) && next.End.Equal(regular.End) {
		return append(dateLines(timeLabel, next, reader), repeats)
	}
	usual := join(timeLabel, hours(regular), zoneNote(regular.Start))
	return append([]fault.Text{usual, repeats}, dateLines(fault.NewText("下一场（已调整）：", "Next date (changed): "), next, reader)...)
}

// dateLines describes one occurrence. It adds a line in the reader's zone if the time there is different.
func dateLines(label fault.Text, date meeting.Occurrence, reader *time.Location) []fault.Text {
	if date.ID == "" {
		return nil
	}
	lines := []fault.Text{join(label, when(date))}
	if reader != nil && meeting.WallTimeAt(date.Start.In(reader)) != meeting.WallTimeAt(date.Start) {
		date.Start, date.End = date.Start.In(reader), date.End.In(reader)
		lines = append(lines, join(fault.NewText("您的当地时间：", "Your time: "), when(date)))
	}
	return lines
}

func when(o meeting.Occurrence) fault.Text {
	day := fault.NewText(o.Start.Format("2006年1月2日 ")+meeting.ChineseDay(o.Start.Weekday())+" ", o.Start.Format("Monday 2 January 2006, "))
	return join(day, hours(o), zoneNote(o.Start))
}

func hours(o meeting.Occurrence) fault.Text {
	start, end := o.Start.Format("15:04"), o.End.Format("15:04")
	switch {
	case o.End.Equal(o.Start):
		return fault.Untranslated(start)
	case o.End.Day() != o.Start.Day():
		return fault.NewText(start+"–次日 "+end, start+"–"+end+" the next day")
	}
	return fault.Untranslated(start + "–" + end)
}

func zoneNote(t time.Time) fault.Text {
	zone := t.Format("GMT-07:00") + ", " + t.Location().String()
	if t.Location().String() == "Asia/Shanghai" {
		return fault.NewText("（北京时间）", " ("+zone+")")
	}
	return fault.NewText("（"+zone+"）", " ("+zone+")")
}

func join(parts ...fault.Text) (whole fault.Text) {
	for _, part := range parts {
		whole = fault.NewText(whole.Chinese+part.Chinese, whole.English+part.English)
	}
	return whole
}
