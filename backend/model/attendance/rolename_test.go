package attendance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"meetclub/backend/base/fault"
)

func TestRoleNamesStayAsReleased(t *testing.T) {
	for role, want := range map[string]fault.Text{
		"host": fault.NewText("主持人", "Host"), "coHost": fault.NewText("联席主持人", "Co-host"), "participant": fault.NewText("参会者", "Participant"),
		"panelist": fault.NewText("嘉宾", "Panelist"), "viewer": fault.NewText("观众", "Viewer"),
	} {
		assert.Equal(t, want, (&Record{Role: role}).RoleName())
	}
}
