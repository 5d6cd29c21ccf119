package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/account"
	"meetclub/backend/apitest"
	"meetclub/backend/meeting"
	"meetclub/backend/store"
)

// seedMeetings stores 100,000 meetings of 100 hosts over two years. Each invites
// five of the others, and one in fifty is a weekly series with no end.
func seedMeetings(tx *store.Tx) error {
	const hosts, count = 100, 100_000
	password, err := account.HashPassword(apitest.Password)
	if err != nil {
		return err
	}
	users := make([]*account.User, hosts)
	for i := range users {
		users[i] = &account.User{Email: fmt.Sprintf("u%d@example.com", i), DisplayName: fmt.Sprint("Host ", i), Role: account.Member, Type: account.Basic}
	}
	users[0].Email, users[0].Role, users[0].Password = apitest.OwnerEmail, account.Owner, password

	meetings, first := make([]*meeting.Meeting, count), time.Now().UTC().AddDate(-1, 0, 0)
	for i := range meetings {
		start := meeting.WallAt(first.Add(time.Duration(i) * (2 * 365 * 24 * time.Hour / count)))
		m := &meeting.Meeting{
			HostID: store.ID(1 + i%hosts), Kind: meeting.KindMeeting, Topic: fmt.Sprint("会议 ", i), Number: strconv.Itoa(10_000_000_000 + i),
			Schedule: meeting.Schedule{Start: start, Timezone: "Asia/Shanghai", Minutes: 30},
		}
		for n := range 5 {
			m.Invitees.Users = append(m.Invitees.Users, store.ID(1+(i+n*17+1)%hosts))
		}
		if i/hosts%50 == 0 {
			m.Rule = "FREQ=WEEKLY"
		}
		meetings[i], err = m, errors.Join(err, m.Tidy())
	}
	return errors.Join(err, account.Users.Put(tx, users...), meeting.Meetings.Put(tx, meetings...))
}

func meetings(b *bench) {
	owner := b.serve(seedMeetings).Owner
	today := time.Now().UTC().Truncate(24 * time.Hour)
	path := "GET /agenda?from=" + today.Format(time.RFC3339) + "&to=" + today.AddDate(0, 0, 1).Format(time.RFC3339)
	var entries []apitest.Fields
	b.measure("todaysSchedule", 20*time.Millisecond, 50, func() { owner.Call(path).Into(&entries) })
	require.NotEmpty(b, entries)
}
