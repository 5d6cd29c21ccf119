package spreadsheet

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/audit"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/metering"
)

var usageFigures = []Column{
	{fault.NewText("会议场次", "Meetings held"), 16}, {fault.NewText("参会人次", "Participants"), 14}, {fault.NewText("参会分钟数", "Participant minutes"), 20},
	{fault.NewText("最高同时在线", "Most at once"), 16}, {fault.NewText("峰值时间", "Time of the peak"), 27},
}

// ExportUsage returns a workbook with a sheet each for the days, the enterprises, the departments and the hosts.
func (s *Service) ExportUsage(by workflow.Caller, query metering.Query) ([]byte, error) {
	return s.export(by, by.Require(account.Admin), audit.ExportedUsage, func(tx *store.Tx) ([]byte, error) {
		report, err := metering.Read(tx, query)
		if err != nil {
			return nil, err
		}
		w, group := newBook(by.Language), Column{fault.NewText("企业", "Enterprise"), 28}
		w.usageSheet(fault.NewText("按日", "Days"), report.Days, query.Zone, Column{fault.NewText("日期", "Day"), 14})
		w.usageSheet(fault.NewText("按企业", "Enterprises"), report.Groups, query.Zone, group)
		w.usageSheet(fault.NewText("按部门", "Departments"), report.Departments, query.Zone, Column{fault.NewText("部门", "Department"), 36}, group)
		w.usageSheet(fault.NewText("按主持人", "Hosts"), report.Hosts, query.Zone, Column{fault.NewText("主持人", "Host"), 20}, group, Column{fault.NewText("邮箱", "Email"), 30})
		return w.Finish()
	})
}

// usageSheet adds a sheet whose first columns are as many of a row's name, enterprise and address as there are labels.
// The figures are numbers, unlike those of other exports, so that they can be summed and charted.
func (w *Writer) usageSheet(title fault.Text, rows []*metering.Row, zone *time.Location, labels ...Column) {
	const wholeNumberFormat = 1
	w.sheet(title, slices.Concat(labels, usageFigures))
	number, err := w.book.NewStyle(&excelize.Style{NumFmt: wholeNumberFormat})
	w.err = errors.Join(w.err, err)
	for _, r := range rows {
		if w.err != nil {
			return
		}
		var cells []any
		for _, label := range []string{r.Name, r.Group, r.Email}[:len(labels)] {
			cells = append(cells, excelize.Cell{StyleID: w.text, Value: label})
		}
		for _, figure := range []int{r.Meetings, r.People, r.Minutes(), r.Peak} {
			cells = append(cells, excelize.Cell{StyleID: number, Value: figure})
		}
		w.rows++
		w.err = w.stream.SetRow("A"+strconv.Itoa(w.rows), append(cells, excelize.Cell{StyleID: w.text, Value: formatTime(r.PeakAt, zone)}))
	}
}
