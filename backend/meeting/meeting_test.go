package meeting

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseNumber(t *testing.T) {
	for _, text := range []string{"82345678901", "823 4567 8901", "823-4567–8901", "８２３４５６７８９０１\u200b", "https://meet.example.com/j/82345678901?pwd=1-2", "/s/82345678901/"} {
		number, err := ParseNumber(text)
		assert.NoError(t, err, text)
		assert.Equal(t, "82345678901", number)
	}
	for _, text := range []string{"", "123", "823456789012", "8234567890x", "https://example.com/82345678901"} {
		_, err := ParseNumber(text)
		assert.ErrorIs(t, err, ErrNumber, text)
	}
}

func TestWallTimesAroundAChangeOfClocks(t *testing.T) {
	for _, c := range []struct{ wall, zone, want string }{
		{"2027-03-14T02:30:00", "America/New_York", "2027-03-14T03:30:00-04:00"},
		{"2027-10-31T02:30:00", "Europe/Berlin", "2027-10-31T02:30:00+02:00"},
		{"2027-10-31T03:30:00", "Europe/Berlin", "2027-10-31T03:30:00+01:00"},
		{"2027-03-15T07:00", "Asia/Shanghai", "2027-03-15T07:00:00+08:00"},
	} {
		wall, err := ParseWall(c.wall)
		require.NoError(t, err)
		zone, err := Zone(c.zone)
		require.NoError(t, err)
		assert.Equal(t, c.want, wall.In(zone).Format(time.RFC3339))
	}
}

func TestAZoneHasOneSpelling(t *testing.T) {
	for _, name := range []string{"", "Local", "Asia//Shanghai", "Asia/./Shanghai"} {
		_, err := Zone(name)
		assert.ErrorIs(t, err, ErrZone, name)
	}
}
