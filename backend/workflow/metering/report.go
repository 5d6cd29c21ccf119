package metering

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/usage"
)

const (
	maxDays = 366
	// lookBack is how long before a range a meeting may have started and still count towards its peaks.
	lookBack = 7 * 24 * time.Hour
)

var (
	errRange = fault.Define(fault.Invalid, "usage_range", "请选择 1 至 366 天", "Choose from 1 to 366 days")

	noGroup     = fault.NewText("未分配企业", "No enterprise")
	goneGroup   = fault.NewText("已删除的企业", "Deleted enterprise")
	goneHost    = fault.NewText("已删除的用户", "Deleted user")
	unknownHost = fault.NewText("未知主持人", "Unknown host")
)

// Query asks for the usage of a range of days.
type Query struct {
	First, Last time.Time // Only their dates count, and both are included.
	Zone        *time.Location
	Language    fault.Language
	Limit       int // If it is not 0, each list has at most this many rows.
}

// Row is the usage of one day, enterprise, department or host.
type Row struct {
	ID       store.ID
	Name     string // For a day, it is the date.
	Group    string // This is the enterprise of a department or a host.
	Email    string // This is a host's.
	Meetings int
	People   int // A person counts once in each meeting.
	Seconds  int64
	Peak     int // This is the most people who were in these meetings at once.
	PeakAt   time.Time

	present int
}

// Minutes is the time of all participants together.
func (r *Row) Minutes() int { return int((r.Seconds + 30) / 60) }

func (r *Row) count(run *usage.Run) {
	r.Meetings, r.People, r.Seconds = r.Meetings+1, r.People+run.People, r.Seconds+run.Seconds
}

func (r *Row) reach(present int, at int64) {
	if r.present = present; present > r.Peak {
		r.Peak, r.PeakAt = present, time.Unix(at, 0)
	}
}

// Report is the usage of a range of days. A meeting counts for the day on which it started, and for its host with their
// enterprise and departments. The lists other than Days have the most minutes first.
type Report struct {
	Total                            Row
	Days, Groups, Departments, Hosts []*Row
	Incomplete                       bool // The job is still working through earlier records.
}

// rows holds the rows of one list by their IDs.
type rows map[store.ID]*Row

func (all rows) of(id store.ID) *Row {
	if all[id] == nil {
		all[id] = &Row{ID: id}
	}
	return all[id]
}

func (all rows) ranked(limit int) (list []*Row) {
	for _, r := range all {
		if r.Meetings > 0 {
			list = append(list, r)
		}
	}
	slices.SortFunc(list, func(a, b *Row) int { return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.ID, b.ID)) })
	return list[:min(len(list), cmp.Or(limit, len(list)))]
}

// A change is a step in the number of people in one run.
type change struct {
	at      int64
	by, run int32
}

// Read works out a report.
func Read(tx *store.Tx, q Query) (*Report, error) {
	if q.Last.Before(q.First) || q.Last.After(q.First.AddDate(0, 0, maxDays-1)) {
		return nil, fault.InField("last", errRange)
	}
	report := &Report{}
	var midnights []int64 // There is one more than there are days.
	for day := q.First; !day.After(q.Last.AddDate(0, 0, 1)); day = day.AddDate(0, 0, 1) {
		midnights = append(midnights, meeting.WallTimeAt(day).In(q.Zone).Unix())
		if !day.After(q.Last) {
			report.Days = append(report.Days, &Row{Name: day.Format(time.DateOnly)})
		}
	}
	from, before := midnights[0], midnights[len(report.Days)]
	runs, runsErr := usage.Between(tx, time.Unix(from, 0).Add(-lookBack), time.Unix(before, 0))
	current, departmentsErr := currentDepartments(tx)
	progress, progressErr := usage.StoredProgress.Get(tx)
	if err := errors.Join(runsErr, departmentsErr, progressErr); err != nil {
		return nil, err
	}
	report.Incomplete = lastRecord(tx) > progress.After+batch

	groups, departments, hosts := rows{}, rows{}, rows{}
	rowsOf := make([][]*Row, len(runs))
	var changes []change
	for i, run := range runs {
		rowsOf[i] = []*Row{&report.Total, groups.of(run.Group), hosts.of(run.Host)}
		for _, id := range run.Departments {
			if d := current[id]; d != nil && !slices.Contains(rowsOf[i], departments.of(d.ID)) {
				rowsOf[i] = append(rowsOf[i], departments.of(d.ID))
			}
		}
		if run.Start >= from {
			report.Days[sort.Search(len(report.Days), func(day int) bool { return run.Start < midnights[day+1] })].count(run)
			for _, r := range rowsOf[i] {
				r.count(run)
			}
		}
		for at, by := range run.Changes() {
			if at < before {
				changes = append(changes, change{max(at, from), int32(by), int32(i)})
			}
		}
	}
	report.findPeaks(changes, rowsOf, midnights)
	report.Groups, report.Departments, report.Hosts = groups.ranked(q.Limit), departments.ranked(q.Limit), hosts.ranked(q.Limit)
	return report, report.name(tx, current, q.Language)
}

// findPeaks replays the joining and leaving. Within one second those who leave go first, so that meetings which follow
// each other do not overlap.
func (r *Report) findPeaks(changes []change, rowsOf [][]*Row, midnights []int64) {
	slices.SortFunc(changes, func(a, b change) int {
		if a.at != b.at {
			return int(a.at - b.at)
		}
		return int(a.by - b.by)
	})
	for i, day := range r.Days {
		if len(changes) == 0 || changes[0].at > midnights[i] {
			day.reach(r.Total.present, midnights[i])
		}
		for ; len(changes) > 0 && changes[0].at < midnights[i+1]; changes = changes[1:] {
			c := changes[0]
			for _, row := range rowsOf[c.run] {
				row.reach(row.present+int(c.by), c.at)
			}
			if len(changes) == 1 || changes[1].at > c.at {
				day.reach(r.Total.present, c.at)
			}
		}
	}
}

// currentDepartments maps the ID of each department, and of each that was merged into it, to that department.
func currentDepartments(tx *store.Tx) (map[store.ID]*account.Department, error) {
	all, err := account.Departments.GetAll(tx, slices.Collect(account.Departments.Select(tx, store.Filter{})))
	current := map[store.ID]*account.Department{}
	for _, d := range all {
		for _, id := range append(d.Merged, d.ID) {
			current[id] = d
		}
	}
	return current, err
}

func (r *Report) name(tx *store.Tx, departments map[store.ID]*account.Department, lang fault.Language) error {
	groups, tree := account.GroupNames{}, account.NewTree(tx)
	for _, row := range r.Groups {
		if row.Name = cmp.Or(groups.Of(tx, row.ID), goneGroup.In(lang)); row.ID == 0 {
			row.Name = noGroup.In(lang)
		}
	}
	for _, row := range r.Departments {
		row.Name, row.Group = tree.Path(row.ID).String(), groups.Of(tx, departments[row.ID].GroupID)
	}
	for _, row := range r.Hosts {
		switch user, err := account.Optional(account.Users.Get(tx, row.ID)); {
		case err != nil:
			return err
		case user != nil:
			row.Name, row.Email, row.Group = user.DisplayName, user.Email, groups.Of(tx, user.GroupID)
		case row.ID == 0:
			row.Name = unknownHost.In(lang)
		default:
			row.Name = goneHost.In(lang)
		}
	}
	return nil
}
