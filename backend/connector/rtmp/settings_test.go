package rtmp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const allowed = "rtmps://live.example.com/app"

func TestOnlyTheSameReceiverHasTheSameCanonicalAddress(t *testing.T) {
	for _, same := range []string{allowed, " RTMPS://Live.Example.com:443/app/ ", "rtmps://live.example.com:0443/app", "ｒｔｍｐｓ://live.example.com/app\u200b"} {
		address, _ := Canonical(same)
		assert.Equal(t, allowed, address, same)
	}
	for _, other := range []string{
		"rtmp://live.example.com/app", "rtmps://live.example.com.example.org/app", "rtmps://notlive.example.com/app", "rtmps://live.example.com:1935/app",
		"rtmps://live.example.com/app2", "rtmps://live.example.com/App", "rtmps://live.example.com/app/key", "rtmps://[::1]:8443/app",
	} {
		address, valid := Canonical(other)
		assert.True(t, valid, other)
		assert.Equal(t, other, address)
	}
	for _, bad := range []string{
		"", "live.example.com/app", "https://live.example.com/app", "rtmps://live.example.com", "rtmps:///app",
		"rtmps://live.example.com@example.org/app", "rtmps://user:pass@live.example.com/app", `rtmps://example.org\@live.example.com/app`,
		"rtmps://live.example.com/app/../other", "rtmps://live.example.com/./app", "rtmps://live.example.com/app/%2e%2e/other", "rtmps://live.example.com//app",
		"rtmps://live.example.com/app?vhost=other", "rtmps://live.example.com/app#key", "rtmps://live.exаmple.com/app", "rtmps://live.example.com/app\nrtmp://example.org/x",
		"rtmps://live.example.com:0/app", "rtmps://live.example.com:65979/app", allowed + strings.Repeat("p", maxAddressLength),
	} {
		_, valid := Canonical(bad)
		assert.False(t, valid, bad)
	}
}

func TestTheListIsTidiedAndABadLineIsNotQuoted(t *testing.T) {
	list := StreamReceivers{Addresses: "\r\nRTMPS://live.example.com:443/app/\r\n\r\n" + allowed + "\nrtmp://cdn.example.com/live"}
	require.NoError(t, list.Normalize())
	assert.Equal(t, []string{allowed, "rtmp://cdn.example.com/live"}, list.List())

	list.Addresses += "\n" + allowed + "?key=s3cret"
	err := list.Normalize()
	require.ErrorContains(t, err, "Line 3")
	assert.NotContains(t, err.Error(), "s3cret")

	list.Addresses = ""
	for i := range maxAddresses + 1 {
		list.Addresses += fmt.Sprintln(allowed + fmt.Sprint(i))
	}
	assert.ErrorIs(t, list.Normalize(), ErrTooManyAddresses)
}

func TestAKeyIsTrimmedCannotLeaveItsPathAndNeverPrints(t *testing.T) {
	for _, good := range []Key{"abcd-1234", "name?txSecret=a/../b&txTime=5C", "?streamname=live_1&key=2", "a/b"} {
		key, err := (" " + good + "\u200b\n").Normalize()
		require.NoError(t, err)
		assert.Equal(t, string(good), string(key))
	}
	for _, bad := range []Key{"", "two words", "密钥", "../other/name", "%2e%2e%2f1", `..\up`, Key(strings.Repeat("k", maxKeyLength+1))} {
		_, err := bad.Normalize()
		assert.ErrorIs(t, err, ErrKey, string(bad))
	}
	target := Target{Key: "s3cret"}
	assert.NotContains(t, fmt.Sprintf("%v %+v %#v %s %q", target, target, target, target.Key, target.Key), "s3cret")
}
