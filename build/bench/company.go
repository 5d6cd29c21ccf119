package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/model/account"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/meeting"
	"meetclub/backend/model/place"
	"meetclub/backend/workflow/metering"
)

const userCount, groupCount, meetingCount, recordCount = 100_000, 50, 100_000, 1_000_000

func nameOf(n int) string {
	surnames, given := []rune("王李张刘陈杨黄赵吴周曾单"), []rune("伟芳娜敏静丽强磊军洋勇艳杰娟涛明超")
	return string([]rune{surnames[n%len(surnames)], given[n%len(given)], given[n/len(given)%len(given)]})
}

// shuffled permutes n, so that the generated addresses are not inserted in sorted order.
func shuffled(n int) int { return n * 7919 % 1_000_003 }

func numberOf(meeting int) string { return strconv.Itoa(80_000_000_000 + meeting*104_729) }

// seedCompany adds a large company to a database that has only the owner.
func seedCompany(db *store.DB) error {
	err := errors.Join(db.Update(seedUsers), db.Update(seedMeetings))
	for from := 0; from < recordCount && err == nil; from += recordCount / 10 {
		err = db.Update(func(tx *store.Tx) error { return seedRecords(tx, from, recordCount/10) })
	}
	return errors.Join(err, metering.Counter{DB: db}.Count(context.Background(), time.Now())) // A running server would have counted them.
}

const departmentCount = 5000

func seedUsers(tx *store.Tx) error {
	groups, users := make([]*account.Group, groupCount), make([]*account.User, userCount)
	for i := range groups {
		groups[i] = &account.Group{Name: fmt.Sprint("部门", i)}
	}
	// Each of the first 50 departments is the top of a tree of 100, and the rest hang under them in two levels.
	departments := make([]*account.Department, departmentCount)
	for i := range departments {
		departments[i] = &account.Department{Name: fmt.Sprint(nameOf(i), "组", i), GroupID: store.ID(1 + i%50%groupCount)}
		if i >= 500 {
			departments[i].ParentID = store.ID(1 + i%500)
		} else if i >= 50 {
			departments[i].ParentID = store.ID(1 + i%50)
		}
	}
	for i := range users {
		users[i] = &account.User{
			Email: fmt.Sprintf("u%d@example.com", shuffled(i)), Phone: fmt.Sprint("+86", 13_800_000_000+shuffled(i)),
			DisplayName: nameOf(i), Role: account.Member, Type: account.Basic, GroupID: departments[i%departmentCount].GroupID,
			Departments: account.SetOf(store.ID(1 + i%departmentCount)),
		}
	}
	return errors.Join(account.Groups.Put(tx, groups...), account.Departments.Put(tx, departments...), account.Users.Put(tx, users...))
}

// seedMeetings spreads the meetings over two years and 100 hosts, of whom the owner is one. Each meeting invites five
// other hosts and books its host's place, and one in fifty is a weekly series with no end.
func seedMeetings(tx *store.Tx) (err error) {
	const hosts = 100
	meetings, first := make([]*meeting.Meeting, meetingCount), time.Now().UTC().AddDate(-1, 0, 0)
	for i := range hosts {
		err = errors.Join(err, place.Save(tx, &place.Place{Name: fmt.Sprint("会议室 ", i)}))
	}
	for i := range meetings {
		start := meeting.WallTimeAt(first.Add(time.Duration(i) * (2 * 365 * 24 * time.Hour / meetingCount)))
		m := &meeting.Meeting{
			HostID: store.ID(1 + i%hosts), PlaceID: store.ID(1 + i%hosts), Kind: meeting.KindMeeting, Topic: fmt.Sprint("会议 ", i), Number: numberOf(i),
			Schedule: meeting.Schedule{Start: start, Timezone: "Asia/Shanghai", Minutes: 30},
		}
		for n := range 5 {
			m.Invitees.Users = append(m.Invitees.Users, store.ID(1+(i+n*17+1)%hosts))
		}
		if i/hosts%50 == 0 {
			m.Rule = "FREQ=WEEKLY"
		}
		meetings[i], err = m, errors.Join(err, m.Normalize())
	}
	return errors.Join(err, meeting.Meetings.Put(tx, meetings...))
}

// seedRecords adds attendance records from the last half year: ten random people and one audit entry for each meeting.
func seedRecords(tx *store.Tx, from, count int) error {
	var records []*attendance.Record
	var entries []*audit.Entry
	random, first := rand.New(rand.NewPCG(1, uint64(from))), time.Now().AddDate(0, 0, -180)
	for i := from; i < from+count; i++ {
		m, n := i/10, random.IntN(userCount)
		at := first.Add(time.Duration(m) * (179 * 24 * time.Hour / meetingCount))
		who := attendance.Who{
			UserID: store.ID(2 + n), RealName: nameOf(n), Email: fmt.Sprintf("u%d@example.com", shuffled(n)), Phone: fmt.Sprint("+86", 13_800_000_000+shuffled(n)),
			Identity: attendance.ByAccount, Group: fmt.Sprint("部门", n%groupCount), Address: fmt.Sprintf("10.%d.%d.%d", n>>16, n>>8&255, n&255), Client: "Chrome on Windows",
		}
		records = append(records, &attendance.Record{
			Run: attendance.Run{MeetingID: store.ID(1 + m), Number: numberOf(m), Topic: fmt.Sprint("会议 ", m), StartedAt: at},
			Who: who, Seat: strconv.Itoa(i), DisplayName: who.RealName, Role: "participant", JoinedAt: at, LeftAt: at.Add(30 * time.Minute),
		})
		if i%10 == 0 {
			entries = append(entries, &audit.Entry{Actor: audit.Actor{Name: who.Email, Address: who.Address, At: at}, Action: audit.SignedIn})
		}
	}
	return errors.Join(attendance.Records.Put(tx, records...), audit.Entries.Put(tx, entries...))
}
