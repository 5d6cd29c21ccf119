// Package quality owns what clients have measured of their connections: each person's samples over time, and the
// totals by which calls and networks are ranked. It stores no name, topic or full address. For those it refers to
// attendance records, so erasing a person or hiding a topic there holds here too.
//
// Samples are only appended. The records that are rewritten have a fixed size.
package quality

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
)

const (
	// KeptDays is how long everything in this package is kept.
	KeptDays = 30
	// maxRows bounds each table. Beyond it, the oldest rows go before their time.
	maxRows = 500_000
	// maxChunksRead is a day of chunks. Of a longer stay, the charts show the end.
	maxChunksRead = 288
)

// ErrNotMeasured is returned for a call or a person of which nothing is stored.
var ErrNotMeasured = fault.Define(fault.NotFound, "quality_not_found", "没有质量数据，或数据已超过 30 天", "Nothing was measured, or it is more than 30 days old")

// Call sums up one run of a meeting.
type Call struct {
	ID         store.ID  `json:"id"`
	Number     string    `json:"number"`
	StartedAt  time.Time `json:"startedAt"`
	At         time.Time `json:"at"`     // when it was last added to
	Record     store.ID  `json:"record"` // one of its attendance records, which has the topic
	People     int       `json:"people"` // the stays that were measured
	PoorPeople int       `json:"poorPeople,omitempty"`
	Totals
}

// Stay sums up the time that one attendance record covers.
type Stay struct {
	ID     store.ID  `json:"id"`
	Call   store.ID  `json:"call"`
	Record store.ID  `json:"record"`
	At     time.Time `json:"at"` // when it was last added to
	Verdict
}

// A chunk is a few minutes of one stay's samples. It is never changed.
type chunk struct {
	ID      store.ID  `json:"id"`
	Record  store.ID  `json:"record"`
	At      time.Time `json:"at"`
	Samples []byte    `json:"samples"`
}

// Network sums up the stays that came from one range of addresses. A stored one covers one day in UTC.
type Network struct {
	ID     store.ID  `json:"id"`
	Prefix string    `json:"prefix"`
	Day    time.Time `json:"day"`
	People int       `json:"people,omitempty"`
	Totals
}

func timeKey(t time.Time) string { return t.UTC().Format("20060102T150405") }

func (c *Call) key() string {
	return c.Number + " " + c.StartedAt.UTC().Format("20060102T150405.000")
}

func (n *Network) key() string { return n.Prefix + " " + timeKey(n.Day) }

// troubledKey leaves whatever was always good out of an index, so that a ranking need not read it.
func troubledKey(t Totals, at time.Time) string {
	if t.UnsteadySeconds == 0 {
		return ""
	}
	return timeKey(at)
}

var (
	callsByRun    = store.Index[Call]{Name: "quality.calls.run", Key: (*Call).key}
	callsByTime   = store.Index[Call]{Name: "quality.calls.at", Key: func(c *Call) string { return timeKey(c.At) }}
	troubledCalls = store.Index[Call]{Name: "quality.calls.troubled", Key: func(c *Call) string { return troubledKey(c.Totals, c.At) }}
	// Calls is the table of calls. Write through [Append].
	Calls = store.Table[Call]{
		Name: "quality.calls", ID: func(c *Call) *store.ID { return &c.ID }, ErrNotFound: ErrNotMeasured,
		Indexes: []store.Index[Call]{callsByRun, callsByTime, troubledCalls},
	}

	staysByRecord = store.Index[Stay]{Name: "quality.stays.record", Key: func(s *Stay) string { return s.Record.String() }}
	staysByCall   = store.Index[Stay]{Name: "quality.stays.call", Key: func(s *Stay) string { return s.Call.String() }}
	staysByTime   = store.Index[Stay]{Name: "quality.stays.at", Key: func(s *Stay) string { return timeKey(s.At) }}
	stays         = store.Table[Stay]{
		Name: "quality.stays", ID: func(s *Stay) *store.ID { return &s.ID }, ErrNotFound: ErrNotMeasured,
		Indexes: []store.Index[Stay]{staysByRecord, staysByCall, staysByTime},
	}

	chunksByRecord = store.Index[chunk]{Name: "quality.samples.record", Key: func(c *chunk) string { return c.Record.String() }}
	chunksByTime   = store.Index[chunk]{Name: "quality.samples.at", Key: func(c *chunk) string { return timeKey(c.At) }}
	chunks         = store.Table[chunk]{
		Name: "quality.samples", ID: func(c *chunk) *store.ID { return &c.ID }, ErrNotFound: ErrNotMeasured,
		Indexes: []store.Index[chunk]{chunksByRecord, chunksByTime},
	}

	networksByPrefix = store.Index[Network]{Name: "quality.networks.prefix", Key: (*Network).key}
	networksByTime   = store.Index[Network]{Name: "quality.networks.day", Key: func(n *Network) string { return timeKey(n.Day) }}
	troubledNetworks = store.Index[Network]{Name: "quality.networks.troubled", Key: func(n *Network) string { return troubledKey(n.Totals, n.Day) }}
	networks         = store.Table[Network]{
		Name: "quality.networks", ID: func(n *Network) *store.ID { return &n.ID }, ErrNotFound: ErrNotMeasured,
		Indexes: []store.Index[Network]{networksByPrefix, networksByTime, troubledNetworks},
	}
)

// Origin says whose samples are being added.
type Origin struct {
	Record    store.ID // their attendance record
	Number    string
	StartedAt time.Time // when the room opened
	Address   string
}

// Append stores a person's next samples, and adds them to the totals of their call and their network.
func Append(tx *store.Tx, from Origin, samples []Sample) error {
	if len(samples) == 0 {
		return nil
	}
	at := samples[len(samples)-1].end()
	call := &Call{Number: from.Number, StartedAt: from.StartedAt, Record: from.Record}
	network := &Network{Prefix: prefixOf(from.Address), Day: dayOf(at)}
	call, callErr := findOr(tx, &Calls, callsByRun, call)
	network, networkErr := findOr(tx, &networks, networksByPrefix, network)
	stay, stayErr := findOr(tx, &stays, staysByRecord, &Stay{Record: from.Record})
	packed, packErr := pack(samples)
	if err := errors.Join(callErr, networkErr, stayErr, packErr); err != nil {
		return err
	}

	added := totalsOf(samples...)
	if stay.ID == 0 {
		call.People++
	}
	if stay.ID == 0 || dayOf(stay.At).Before(network.Day) {
		network.People++
	}
	if stay.PoorSeconds == 0 && added.PoorSeconds > 0 {
		call.PoorPeople++
	}
	if at.After(call.At) {
		call.At = at
	}
	call.add(added)
	network.add(added)
	stay.Add(samples...)
	if err := Calls.Put(tx, call); err != nil {
		return err
	}
	stay.Call, stay.At = call.ID, at
	err := errors.Join(stays.Put(tx, stay), chunks.Put(tx, &chunk{Record: from.Record, At: at, Samples: packed}))
	if err != nil || network.Prefix == "" {
		return err
	}
	return networks.Put(tx, network)
}

// findOr returns the stored record that has the same key as fresh, or else fresh.
func findOr[T any](tx *store.Tx, table *store.Table[T], index store.Index[T], fresh *T) (*T, error) {
	found, err := table.Find(tx, index, index.Key(fresh))
	if errors.Is(err, ErrNotMeasured) {
		return fresh, nil
	}
	return found, err
}

func dayOf(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }

// prefixOf returns the range that usually is one site: a /24 of IPv4, or a /48 of IPv6.
func prefixOf(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return ""
	}
	bits := 48
	if ip = ip.Unmap(); ip.Is4() {
		bits = 24
	}
	return netip.PrefixFrom(ip, bits).Masked().String()
}

// Timeline returns the verdict and the samples of an attendance record. Both are empty if nothing is stored.
func Timeline(tx *store.Tx, record store.ID) (Verdict, []Sample, error) {
	stay, stayErr := findOr(tx, &stays, staysByRecord, &Stay{Record: record})
	ids := slices.Collect(chunksByRecord.IDs(tx, record.String()))
	stored, err := chunks.GetAll(tx, ids[max(0, len(ids)-maxChunksRead):])
	if err := errors.Join(stayErr, err); err != nil {
		return Verdict{}, nil, err
	}
	var samples []Sample
	for _, c := range stored {
		more, err := unpack(c.Samples)
		if err != nil {
			return Verdict{}, nil, err
		}
		samples = append(samples, more...)
	}
	return stay.Verdict, samples, nil
}
