//go:build peers

package api_test

import (
	"testing"

	"meetclub/backend/testkit/apitest"
)

func TestEveryRoomFeatureInEverySettingOnLiveKit(t *testing.T) {
	testRoomTable(t, apitest.OnLiveKit(apitest.StartLiveKit(t).URL))
}
