package sheet

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"meetclub/backend/attendance"
	"meetclub/backend/fault"
	"meetclub/backend/poll"
	"meetclub/backend/store"
)

// Report is a workbook of what happened in rooms. Each method adds a sheet.
type Report struct {
	*Writer
	zone *time.Location
}

// NewReport starts one, with its times in zone.
func NewReport(lang fault.Language, zone *time.Location) Report { return Report{newBook(lang), zone} }

// Attendance adds the stays that a search finds, the newest first.
func (r Report) Attendance(tx *store.Tx, search attendance.Search, now time.Time) {
	r.sheet(fault.Say("参会记录", "Attendance"), []Column{
		{fault.Say("会议主题", "Topic"), 28}, {fault.Say("会议号", "Meeting number"), 16}, {fault.Say("入会名称", "Display name"), 18},
		{fault.Say("真实姓名", "Real name"), 18}, {fault.Say("手机号", "Phone"), 18}, {fault.Say("邮箱", "Email"), 30},
		{fault.Say("认证方式", "Identity"), 14}, {fault.Say("企业", "Group"), 20}, {fault.Say("角色", "Role"), 14},
		{fault.Say("IP 地址", "Address"), 16}, {fault.Say("客户端", "Client"), 20}, {fault.Say("入会时间", "Joined"), 27},
		{fault.Say("离会时间", "Left"), 27}, {fault.Say("时长（分钟）", "Minutes"), 14}, {fault.Say("入会次数", "Joins"), 10},
	})
	err := search.Each(tx, now, func(s attendance.Stay) {
		r.Add(s.Topic, s.Number, s.DisplayName, s.RealName, s.MaskedPhone(), s.Email, s.Identity.Name().In(r.lang), s.Group, s.RoleName().In(r.lang),
			s.Address, s.Client, stamp(s.JoinedAt, r.zone), stamp(s.LeftAt, r.zone), strconv.FormatFloat(s.Time.Minutes(), 'f', 1, 64), strconv.Itoa(s.Joins))
	})
	r.err = errors.Join(r.err, err)
}

// Polls adds a row for each option, with those who chose it if the poll was named.
func (r Report) Polls(results []*poll.Result) {
	r.sheet(fault.Say("投票", "Polls"), []Column{
		{fault.Say("会议开始时间", "Meeting started"), 27}, {fault.Say("问题", "Question"), 40}, {fault.Say("投票人数", "Voters"), 10},
		{fault.Say("选项", "Option"), 28}, {fault.Say("票数", "Votes"), 10}, {fault.Say("投票人", "Chosen by"), 60},
	})
	for _, p := range results {
		names := make([][]string, len(p.Options))
		for _, ballot := range p.Ballots {
			for _, choice := range ballot.Choices {
				names[choice] = append(names[choice], ballot.Name)
			}
		}
		for i, option := range p.Options {
			chosenBy := strings.Join(names[i], fault.Say("、", ", ").In(r.lang))
			if p.Anonymous {
				chosenBy = fault.Say("（匿名）", "(anonymous)").In(r.lang)
			}
			r.Add(stamp(p.At, r.zone), p.Question, strconv.Itoa(p.Voters), option, strconv.Itoa(p.Counts[i]), chosenBy)
		}
	}
}
