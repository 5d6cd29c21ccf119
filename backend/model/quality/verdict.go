package quality

import (
	"cmp"
	"slices"
	"time"
)

// Totals add up samples. They have a fixed size, however many samples they cover.
type Totals struct {
	Seconds         int     `json:"seconds,omitempty"`
	UnsteadySeconds int     `json:"unsteady,omitempty"` // These include the poor ones.
	PoorSeconds     int     `json:"poor,omitempty"`
	LossSum         float64 `json:"loss,omitempty"` // Both sums are weighted by each sample's seconds.
	DelaySum        int64   `json:"delay,omitempty"`
	Reconnections   int     `json:"reconnections,omitempty"`
}

func totalsOf(samples ...Sample) (t Totals) {
	for _, s := range samples {
		t.add(Totals{Seconds: s.Seconds, LossSum: s.Loss() * float64(s.Seconds), DelaySum: int64(s.DelayMs * s.Seconds), Reconnections: s.Reconnections})
		if s.Unsteady() {
			t.UnsteadySeconds += s.Seconds
		}
		if s.Poor() {
			t.PoorSeconds += s.Seconds
		}
	}
	return t
}

func (t *Totals) add(more Totals) {
	t.Seconds += more.Seconds
	t.UnsteadySeconds += more.UnsteadySeconds
	t.PoorSeconds += more.PoorSeconds
	t.LossSum += more.LossSum
	t.DelaySum += more.DelaySum
	t.Reconnections += more.Reconnections
}

// LossPercent is the mean loss in the worse direction.
func (t Totals) LossPercent() float64 { return t.LossSum / float64(max(1, t.Seconds)) }

// DelayMs is the mean round trip.
func (t Totals) DelayMs() int { return int(t.DelaySum / int64(max(1, t.Seconds))) }

// WorstFirst orders totals by their poor time, then by their unsteady time, and then by their reconnections.
func WorstFirst(a, b Totals) int {
	return cmp.Or(b.PoorSeconds-a.PoorSeconds, b.UnsteadySeconds-a.UnsteadySeconds, b.Reconnections-a.Reconnections)
}

// Cause is a kind of trouble.
type Cause string

// These are the causes.
const (
	NoPath       Cause = "blocked"
	UplinkLoss   Cause = "uplink"
	DownlinkLoss Cause = "downlink"
	EitherLoss   Cause = "loss" // An older client does not say in which direction.
	LongDelay    Cause = "delay"
)

// troubles returns what was wrong in a sample, with the loss in percent or the delay in milliseconds.
func (s Sample) troubles() map[Cause]float64 {
	if s.Path == Blocked {
		return map[Cause]float64{NoPath: 100}
	}
	found, losses := map[Cause]float64{}, map[Cause]float64{EitherLoss: s.Loss()}
	if s.Split {
		losses = map[Cause]float64{UplinkLoss: s.UpLoss, DownlinkLoss: s.DownLoss}
	}
	for cause, percent := range losses {
		if percent >= FairLossPercent {
			found[cause] = percent
		}
	}
	if s.DelayMs >= FairDelayMs {
		found[LongDelay] = float64(s.DelayMs)
	}
	return found
}

// An Episode is an unbroken stretch of one kind of trouble.
type Episode struct {
	Cause   Cause     `json:"cause"`
	From    time.Time `json:"from"`
	Until   time.Time `json:"until"`
	Seconds int       `json:"seconds"`
	Mean    float64   `json:"mean"` // It is in milliseconds for [LongDelay], and otherwise the percentage that was lost.
}

// harm makes episodes comparable. A second at the threshold of poor counts as one.
func (e Episode) harm() float64 {
	if e.Cause == LongDelay {
		return float64(e.Seconds) * e.Mean / PoorDelayMs
	}
	return float64(e.Seconds) * e.Mean / PoorLossPercent
}

// maxEpisodeGap is how long a client may be silent without ending an episode. Loss often delays the reports too.
const maxEpisodeGap = time.Minute

// A Verdict sums up one person's samples. It keeps at most two episodes for each cause, so it does not grow with time.
type Verdict struct {
	Totals
	Path    string            `json:"path,omitempty"` // the latest
	Worst   map[Cause]Episode `json:"worst,omitempty"`
	Ongoing map[Cause]Episode `json:"ongoing,omitempty"`
}

// Add takes account of the samples that follow those it has seen.
func (v *Verdict) Add(samples ...Sample) {
	v.add(totalsOf(samples...))
	if v.Worst == nil {
		v.Worst = map[Cause]Episode{}
	}
	for _, s := range samples {
		if s.Seconds == 0 {
			continue
		}
		ongoing := map[Cause]Episode{}
		for cause, value := range s.troubles() {
			e, continues := v.Ongoing[cause]
			if !continues || s.At.Sub(e.Until) > maxEpisodeGap {
				e = Episode{Cause: cause, From: s.At}
			}
			e.Until, e.Seconds = s.end(), e.Seconds+s.Seconds
			e.Mean += (value - e.Mean) * float64(s.Seconds) / float64(e.Seconds)
			if ongoing[cause] = e; e.harm() > v.Worst[cause].harm() {
				v.Worst[cause] = e
			}
		}
		v.Path, v.Ongoing = s.Path, ongoing
	}
}

// Findings returns the worst episode of each cause, the most harmful first.
func (v *Verdict) Findings() (all []Episode) {
	for _, e := range v.Worst {
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b Episode) int { return cmp.Or(cmp.Compare(b.harm(), a.harm()), cmp.Compare(a.Cause, b.Cause)) })
	return all
}
