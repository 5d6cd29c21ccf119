// Package layer decides which simulcast layer a viewer gets, and when its
// sender is asked for a keyframe.
package layer

import "time"

const (
	// None is the choice when there is nothing to send.
	None = -1

	// A layer has stopped when it falls this far behind its siblings. The
	// wall clock cannot tell: a still screen sends next to nothing.
	stoppedAfter = time.Second

	// A picture may be stretched by a quarter before the next layer, at four
	// times the pixels, is worth its bandwidth.
	stretchPercent = 125
)

// Status is what is known of one layer.
type Status struct {
	Size    int       // the picture's shorter side in pixels; 0 before its first keyframe
	HeardAt time.Time // zero if it never sent
}

// Choose returns the smallest running layer that fills size pixels, or else
// the largest. Layers go from small to large; a size of 0 wants none.
func Choose(layers []Status, size int) int {
	if size <= 0 {
		return None
	}
	var latest time.Time
	for _, l := range layers {
		if l.HeardAt.After(latest) {
			latest = l.HeardAt
		}
	}
	choice := None
	for i, l := range layers {
		if l.HeardAt.IsZero() || latest.Sub(l.HeardAt) > stoppedAfter {
			continue
		}
		choice = i
		if l.Size*stretchPercent >= size*100 {
			break
		}
	}
	return choice
}
