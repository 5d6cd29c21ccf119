package adminapi

import (
	"errors"
	"math"
	"time"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/model/attendance"
	"meetclub/backend/model/quality"
	"meetclub/backend/workflow/live/room"
)

const (
	callsShown    = 50
	networksShown = 20
)

func (h *Handlers) qualityRoutes() {
	rest.Handle(h.Router, "GET /quality/calls", rest.Admins, "List the 50 worst or latest calls", h.listMeasuredCalls)
	rest.Handle(h.Router, "GET /quality/calls/{id}", rest.Admins, "List the people of a call, the worst connection first", h.listMeasuredPeople)
	rest.Handle(h.Router, "GET /quality/people/{id}", rest.Admins, "Read the samples of an attendance record", h.readTimeline)
	rest.Handle(h.Router, "GET /quality/rooms/{number}/{seat}", rest.Admins, "Read the samples of somebody in a live room", h.readLiveTimeline)
	rest.Handle(h.Router, "GET /quality/networks", rest.Admins, "List the 20 worst networks", h.listWorstNetworks)
}

// QualityTotals sums up the samples of a person, a call or a network.
type QualityTotals struct {
	Seconds         int     `json:"seconds" doc:"The time that was measured, of all its people."`
	UnsteadySeconds int     `json:"unsteadySeconds" doc:"These include the poor ones."`
	PoorSeconds     int     `json:"poorSeconds"`
	LossPercent     float64 `json:"lossPercent" doc:"The mean, in the worse direction."`
	DelayMs         int     `json:"delayMs" doc:"The mean round trip."`
	Reconnections   int     `json:"reconnections"`
}

func tenths(n float64) float64 { return math.Round(10*n) / 10 }

func viewTotals(t quality.Totals) QualityTotals {
	return QualityTotals{t.Seconds, t.UnsteadySeconds, t.PoorSeconds, tenths(t.LossPercent()), t.DelayMs(), t.Reconnections}
}

// QualityPeriod is how far back a list goes.
type QualityPeriod struct {
	Days int `query:"days" minimum:"1" maximum:"30" default:"7"`
}

func (p QualityPeriod) since(c *rest.Call) time.Time { return c.Now.AddDate(0, 0, -p.Days) }

type measuredCallsQuery struct {
	QualityPeriod
	Order  string `query:"order" enum:"worst,latest" default:"worst" doc:"The worst leave out the calls that had no trouble."`
	Number string `query:"number" maxLength:"20" doc:"Only the runs of this meeting, the latest first."`
}

type measuredCall struct {
	ID         store.ID  `json:"id"`
	Number     string    `json:"number"`
	Topic      string    `json:"topic" doc:"That of a confidential meeting is replaced."`
	StartedAt  time.Time `json:"startedAt"`
	People     int       `json:"people" doc:"The attendance records that were measured."`
	PoorPeople int       `json:"poorPeople"`
	QualityTotals
}

// recordOrBlank reads an attendance record. One that has passed its own retention period comes back without names.
func recordOrBlank(tx *store.Tx, id store.ID) (*attendance.Record, error) {
	r, err := attendance.Records.Get(tx, id)
	if errors.Is(err, attendance.Records.ErrNotFound) {
		return &attendance.Record{ID: id}, nil
	}
	return r, err
}

func (h *Handlers) listMeasuredCalls(c *rest.Call, in *measuredCallsQuery) ([]measuredCall, error) {
	return store.Read(h.DB, func(tx *store.Tx) (views []measuredCall, err error) {
		var calls []*quality.Call
		if in.Order == "latest" || in.Number != "" {
			calls, err = quality.RecentCalls(tx, in.since(c), in.Number, callsShown)
		} else {
			calls, err = quality.WorstCalls(tx, in.since(c), callsShown)
		}
		for _, call := range calls {
			r, err := recordOrBlank(tx, call.Record)
			if err != nil {
				return nil, err
			}
			views = append(views, measuredCall{call.ID, call.Number, r.Topic, call.StartedAt, call.People, call.PoorPeople, viewTotals(call.Totals)})
		}
		return rest.NonNil(views), err
	})
}

type qualityFinding struct {
	Cause quality.Cause `json:"cause" enum:"blocked,uplink,downlink,loss,delay" doc:"It is loss if an older client did not say in which direction."`
	From  time.Time     `json:"from"`
	Until time.Time     `json:"until"`
	Mean  float64       `json:"mean" doc:"Milliseconds for a delay, and otherwise the percentage that was lost."`
}

type measuredPerson struct {
	ID       store.ID         `json:"id" doc:"Their attendance record."`
	Name     string           `json:"name"`
	Address  string           `json:"address"`
	Client   string           `json:"client" doc:"The browser and the operating system."`
	JoinedAt time.Time        `json:"joinedAt,omitzero"`
	LeftAt   time.Time        `json:"leftAt,omitzero"`
	Path     string           `json:"path" enum:"udp,tcp,relay,blocked," doc:"The latest."`
	Findings []qualityFinding `json:"findings" doc:"The worst stretch of each kind of trouble, the most harmful first."`
	QualityTotals
}

func viewMeasuredPerson(r *attendance.Record, v quality.Verdict) measuredPerson {
	findings := rest.Map(v.Findings(), func(e quality.Episode) qualityFinding {
		return qualityFinding{e.Cause, e.From, e.Until, tenths(e.Mean)}
	})
	return measuredPerson{r.ID, r.DisplayName, r.Address, r.Client, r.JoinedAt, r.LeftAt, v.Path, findings, viewTotals(v.Totals)}
}

func (h *Handlers) listMeasuredPeople(_ *rest.Call, in *rest.ByID) ([]measuredPerson, error) {
	return store.Read(h.DB, func(tx *store.Tx) (views []measuredPerson, err error) {
		if _, err := quality.Calls.Get(tx, in.ID); err != nil {
			return nil, err
		}
		stays, err := quality.StaysOf(tx, in.ID)
		for _, stay := range stays {
			r, err := recordOrBlank(tx, stay.Record)
			if err != nil {
				return nil, err
			}
			views = append(views, viewMeasuredPerson(r, stay.Verdict))
		}
		return rest.NonNil(views), err
	})
}

type qualitySample struct {
	At            time.Time   `json:"at"`
	Seconds       int         `json:"seconds" doc:"It is 0 if the sample only counts reconnections."`
	Report        room.Report `json:"report" doc:"The mean of the client's reports."`
	Reconnections int         `json:"reconnections"`
}

type qualityTimeline struct {
	Person  measuredPerson  `json:"person"`
	Samples []qualitySample `json:"samples" doc:"Of a stay that is longer than a day, the last day."`
}

func viewSample(s quality.Sample) qualitySample {
	report := room.Report{LossPercent: tenths(s.Loss()), DelayMs: s.DelayMs, Path: s.Path}
	if s.Split {
		report.Directions = &room.Directions{UpLossPercent: tenths(s.UpLoss), DownLossPercent: tenths(s.DownLoss), UpKbps: s.UpKbps, DownKbps: s.DownKbps}
	}
	return qualitySample{s.At, s.Seconds, report, s.Reconnections}
}

func (h *Handlers) readTimeline(_ *rest.Call, in *rest.ByID) (qualityTimeline, error) {
	return store.Read(h.DB, func(tx *store.Tx) (qualityTimeline, error) {
		r, recordErr := recordOrBlank(tx, in.ID)
		verdict, samples, err := quality.Timeline(tx, in.ID)
		if err := errors.Join(recordErr, err); err != nil {
			return qualityTimeline{}, err
		}
		if verdict.Totals == (quality.Totals{}) {
			return qualityTimeline{}, quality.ErrNotMeasured
		}
		return qualityTimeline{viewMeasuredPerson(r, verdict), rest.Map(samples, viewSample)}, nil
	})
}

type byLiveSeat struct {
	Number string      `path:"number"`
	Seat   room.SeatID `path:"seat"`
}

func (h *Handlers) readLiveTimeline(_ *rest.Call, in *byLiveSeat) (qualityTimeline, error) {
	r, unsaved, err := h.Rooms.UnsavedSamples(in.Number, in.Seat)
	if err != nil {
		return qualityTimeline{}, err
	}
	return store.Read(h.DB, func(tx *store.Tx) (_ qualityTimeline, err error) {
		if r.ID, err = r.StoredID(tx); err != nil {
			return qualityTimeline{}, err
		}
		verdict, samples, err := quality.Timeline(tx, r.ID)
		for len(samples) > 0 && len(unsaved) > 0 && unsaved[0].At.Unix() <= samples[len(samples)-1].At.Unix() {
			unsaved = unsaved[1:] // The room has stored it in the meantime.
		}
		verdict.Add(unsaved...)
		return qualityTimeline{viewMeasuredPerson(&r, verdict), rest.Map(append(samples, unsaved...), viewSample)}, err
	})
}

type measuredNetwork struct {
	Prefix string `json:"prefix" doc:"A /24 of IPv4, or a /48 of IPv6."`
	People int    `json:"people" doc:"The attendance records that were measured."`
	QualityTotals
}

func (h *Handlers) listWorstNetworks(c *rest.Call, in *QualityPeriod) ([]measuredNetwork, error) {
	worst, err := store.Read(h.DB, func(tx *store.Tx) ([]*quality.Network, error) {
		return quality.WorstNetworks(tx, in.since(c), networksShown)
	})
	return rest.Map(worst, func(n *quality.Network) measuredNetwork {
		return measuredNetwork{n.Prefix, n.People, viewTotals(n.Totals)}
	}), err
}
