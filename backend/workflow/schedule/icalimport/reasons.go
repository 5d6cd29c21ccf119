package icalimport

import "meetclub/backend/base/fault"

func reason(code, chinese, english string) *fault.Error {
	return fault.Define(fault.Invalid, code, chinese, english)
}

// Errors about a whole file.
var (
	ErrNotCalendar = reason("not_a_calendar", "这不是 .ics 日历文件。如果是压缩包，请先解压", "This is not an .ics calendar file. If it is a ZIP archive, unpack it first")
	ErrIncomplete  = reason("calendar_incomplete", "日历文件不完整或已损坏，请重新导出", "The calendar file is incomplete or damaged; please export it again")
	ErrTooLarge    = reason("calendar_too_large", "日历内容过多，请缩短日期范围后重新导出", "The calendar holds too much; please export a shorter range of dates")
)

// Why an event is skipped.
var (
	skipNotEvent   = reason("not_an_event", "这是任务或日记，不是日程", "It is a task or a journal entry, not an event")
	skipReply      = reason("only_a_reply", "这是对邀请的答复，不是日程", "It is an answer to an invitation, not an event")
	skipCancelled  = reason("event_cancelled", "日程已取消", "It was cancelled")
	skipSuperseded = reason("event_superseded", "文件中有此日程的更新版本", "The file has a newer version of this event")
	skipBadTime    = reason("event_time", "时间缺失、有误或无法识别（年份须在 1970 到 2200 之间）", "A time is missing, wrong, or outside the years 1970 to 2200")
	skipAllDay     = reason("all_day", "全天日程没有开始时间", "An all-day event has no time of day")
	skipTooLong    = reason("over_a_day", "时长超过 24 小时", "It lasts more than 24 hours")
	skipZone       = reason("event_zone", "无法确定时区“{zone}”", "The time zone “{zone}” cannot be identified")
	skipRule       = reason("event_rule", "不支持这种重复方式：{rule}", "Meetings cannot repeat in this way: {rule}")
	skipRange      = reason("event_range", "包含对“此后所有日程”的修改，无法准确导入", "It has a change to “this and all following” dates, which cannot be imported exactly")
	skipNoDates    = reason("event_no_dates", "此重复日程没有剩余的场次", "The series has no date left")
	skipExceptions = reason("event_exceptions", "单独调整、删除或增加的场次超过 {max} 个", "More than {max} of its dates were moved, deleted or added")
)

// What an event loses, or what had to be assumed.
var (
	noteFloating    = reason("zone_assumed", "文件未注明时区，按 {zone} 导入", "The file gives no time zone, so {zone} is used")
	noteTwoZones    = reason("zone_conflict", "开始时间同时标有 UTC 和另一时区，按 UTC 导入，请核对", "Its start is marked both as UTC and with another zone. UTC is used, so check the time")
	noteMatchedZone = reason("zone_matched", "时区“{name}”按规则相同的 {zone} 导入", "The time zone “{name}” becomes {zone}, which has the same rules")
	notePastZone    = reason("zone_history", "部分已结束场次的时间可能与原日历不同", "Some past dates may show another hour than in the file")
	noteUTC         = reason("repeats_in_utc", "按 UTC 时间重复，不随夏令时调整", "It repeats in UTC, so it does not follow daylight saving time")
	noteNoLength    = reason("length_assumed", "文件未注明时长，按 60 分钟导入", "It has no length, so it gets 60 minutes")
	noteRounded     = reason("length_rounded", "时长已向上取整到分钟", "Its length is rounded up to whole minutes")
	noteShortMonths = reason("short_months", "没有该日期的月份不开会（Outlook 会改到月末）", "A month without that day has no meeting, though Outlook uses the month’s last")
	noteExtraDate   = reason("extra_date", "此场次不符合重复规则，作为单独的会议导入", "This date is outside its series’ rule, so it becomes a meeting of its own")
	noteOrphan      = reason("orphaned_date", "文件中没有此场次所属的重复日程或原定时间，作为单独的会议导入", "The file lacks the series or the date that this one changes, so it becomes a meeting of its own")
	noteStrayDate   = reason("stray_exception", "文件删除了 {date} 的一场，但时间与重复规则不符，当天的会议仍保留", "The file deletes a date on {date} at a time that the series does not have, so that day’s meeting stays")
	noteDateDetails = reason("date_details", "有 {count} 场单独修改过主题、说明或参会人，导入后与其他场次相同", "Dates with a topic, description or attendees of their own get those of the series: {count}")
	noteShortened   = reason("text_shortened", "主题或说明过长，已截断", "Its topic or description is too long, and is shortened")
	noteEncoding    = reason("encoding_guessed", "文件不是 UTF-8 编码，请检查文字是否正确", "The file is not in UTF-8, so check its text")
	noteOldLink     = reason("old_link", "说明中仍有其他会议软件的入会链接", "Its description still has a link to another meeting service")
	noteAttachments = reason("attachments_lost", "附件不会导入", "Attachments are left out")
	noteCrowd       = reason("attendees_unread", "只读取了前 {max} 位参会人", "Only its first {max} attendees are read")
	noteAttendees   = reason("attendees_lost", "{count} 个会议室、设备或没有有效邮箱的参会人不会导入", "Rooms, equipment and attendees without a valid e-mail address are left out: {count}")
)
