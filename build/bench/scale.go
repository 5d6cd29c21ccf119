package main

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/loadtest"
	"meetclub/backend/testkit/apitest"
)

// unconfigured measures the first start on an empty data folder, and the memory that the server then idles in.
func unconfigured(b *bench) {
	server := b.newProcess()
	b.measure("firstStart", 2*time.Second, 1, server.start)
	server.kill() // Hashing the new owner's password takes memory that goes back to the system only minutes later.
	server.start()
	b.Cleanup(server.kill)
	time.Sleep(5 * time.Second) // Let its first maintenance jobs finish.
	b.atMost("emptyIdleMegabytes", server.megabytes(), 70)
	b.atMost("emptyOwnMegabytes", server.status("RssAnon"), 0)
}

// scale measures start-up, idle memory and every list on the database of a large company.
func scale(b *bench) {
	server := b.serve(seedCompany)
	b.measure("start", 2*time.Second, 5, func() {
		server.kill()
		server.start()
	})
	time.Sleep(5 * time.Second) // Let its first maintenance jobs finish.
	b.atMost("idleMegabytes", server.megabytes(), 60)

	today := time.Now().UTC().Truncate(24 * time.Hour)
	days := func(from, to int) string {
		return "from=" + today.AddDate(0, 0, from).Format(time.RFC3339) + "&to=" + today.AddDate(0, 0, to).Format(time.RFC3339)
	}
	records := func(keywords string) string { return "/joinedUsers/page?keywords=" + url.QueryEscape(keywords) }
	for _, list := range []struct{ name, path string }{
		{"usersFirstPage", "/users/page"},
		{"usersLastPage", "/users/page?pageNum=10000"},
		{"usersByPinyin", "/users/page?keywords=zengwei"},
		{"usersNoMatch", "/users/page?keywords=u999999999"},
		{"usersOfGroup", "/users/page?groupId=7"},
		{"groups", "/groups/page"},
		{"usersOfDepartment", "/users/page?departmentId=7"},
		{"contactsOfDepartment", "/contacts/page?departmentId=7&keywords=zeng"},
		{"departmentsAtTop", "/departments?parentId=0&pageSize=100"},
		{"departmentsByPinyin", "/departments?keywords=zeng&pageSize=100"},
		{"contacts", "/contacts/page"},
		{"contactsByName", "/contacts/page?keywords=zengwei"},
		{"dashboard", "/dashboard"},
		{"todaysSchedule", "/agenda?" + days(0, 1)},
		{"monthsCalendar", "/agenda?" + days(0, 42)},
		{"upcomingMeetings", "/meetings/page"},
		{"previousMeetings", "/meetings/page?when=previous"},
		{"meetingsNoMatch", "/meetings/page?when=previous&kind=meeting&keywords=nothing"},
		{"recordings", "/recordings/page"},
		{"recordsFirstPage", "/joinedUsers/page"},
		{"recordsLastPage", "/joinedUsers/page?pageNum=100000"},
		{"recordsMerged", "/joinedUsers/page?merged=true&" + days(-90, 1)},
		{"recordsByIdentity", "/joinedUsers/page?identity=sms"},
		{"recordsByName", records(nameOf(7))},
		{"recordsBySurname", records("曾")},
		{"recordsByGroup", records("部门17")},
		{"recordsByEmail", records("u7919@example.com")},
		{"recordsByPhone", records("13800007919")},
		{"recordsByNumber", records(numberOf(3))},
		{"recordsNoMatch", records("nobody")},
		{"recordsOfMeeting", "/meetings/1/attendance"},
		{"auditNoMatch", "/audit/page?keywords=nobody"},
	} {
		times := timeEach(200, func() { fetch(b, server.Owner, list.path) })
		limit := 50.0
		if list.name == "todaysSchedule" {
			limit = 20
		}
		b.atMost(list.name+"P99Ms", p99Ms(times), limit)
	}

	var fifty []string
	for i := range 50 {
		fifty = append(fifty, strconv.Itoa(1+i))
	}
	freeTimes := "/freebusy?users=" + strings.Join(fifty, ",") + "&" + days(0, 31)
	b.atMost("freeTimesP99Ms", p99Ms(timeEach(200, func() { fetch(b, server.Owner, freeTimes) })), 100)
	// Once the series is booked, booking it again is refused, and only after it has been compared with every other booking.
	series := map[string]any{"topic": "Weekly", "start": today.AddDate(0, 0, 1).Format("2006-01-02T15:04:05"), "rrule": "FREQ=WEEKLY", "placeId": 7}
	server.Owner.Call("POST /meetings", series)
	b.atMost("placeCheckP99Ms", p99Ms(timeEach(200, func() { server.Owner.Call("POST /meetings", series).Invalid("placeId") })), 100)
}

func p99Ms(times []time.Duration) float64 {
	slices.Sort(times)
	return loadtest.Quantile(times, .99).Seconds() * 1000
}

// fetch reads a response without decoding it, since decoding is not the server's time.
func fetch(b *bench, c *apitest.Client, path string) {
	request, err := http.NewRequest(http.MethodGet, c.URL+"/rest/v1"+path, nil)
	require.NoError(b, err)
	request.Header.Set("Sid", c.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(b, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(b, err)
	require.Equal(b, http.StatusOK, response.StatusCode, path)
}
