package dialplan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/connector/sip"
)

func TestPrefixes(t *testing.T) {
	for _, c := range []struct {
		prefix, dialled string
		allowed         bool
	}{
		{"+86", "１３８ 0013 8000", true}, {"+8621", "(021) 5555-0100", true}, {"+86", "00 1 415 555 0100", false}, {"0", "0014155550100", false},
		{"8xxx", "8001", true}, {"8xxx", "80012", false}, {"xxxx", "+123", false}, {"+", "8001", false}, {"+", "+14155550100", true},
		{"@example.com", "SIP:Room@Example.com:5070", true}, {"@example.com", "room@example.com.evil.test", false}, {"+86", "+8613800138000@example.com", false},
	} {
		to, err := ParseTarget(c.dialled)
		require.NoError(t, err, c.dialled)
		assert.Equal(t, c.allowed, matches(c.prefix, to), "%s to %s", c.prefix, c.dialled)
	}
}

func TestMinutesAreForEachPersonAndDay(t *testing.T) {
	db, err := store.Open(t.TempDir(), nil)
	require.NoError(t, err)
	defer db.Close()
	plan := Settings{Rules: []CallRule{{Prefixes: "8", Minutes: 1}, {GroupID: 7, Prefixes: "8", Minutes: 2}}}
	charge := func(user, group store.ID, day int) error {
		return db.Update(func(tx *store.Tx) error {
			return Charge(tx, user, plan.RulesFor(user, group), sip.Target{User: "8001"}, time.Date(2030, 1, day, 12, 0, 0, 0, time.UTC))
		})
	}
	assert.Equal(t, []error{nil, ErrNoMinutes}, []error{charge(1, 0, 1), charge(1, 0, 1)})
	assert.Equal(t, []error{nil, nil, ErrNoMinutes}, []error{charge(2, 7, 1), charge(2, 7, 1), charge(2, 7, 1)})
	assert.NoError(t, charge(1, 0, 2))
}

func FuzzParseTarget(f *testing.F) {
	f.Add("+86 138-0013-8000")
	f.Add("sip:room@example.com:5060")
	f.Fuzz(func(t *testing.T, text string) {
		if to, err := ParseTarget(text); err == nil {
			require.Regexp(t, `^[\w+.-]+@[\w.-]*$`, to.User+"@"+to.Host, "nothing can break out of a SIP header")
		}
	})
}
