package compose

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// A priority is a priority class.
type priority uint32

const (
	lowestPriority priority = windows.IDLE_PRIORITY_CLASS
	livePriority   priority = windows.BELOW_NORMAL_PRIORITY_CLASS
)

func startLowPriority(cmd *exec.Cmd, level priority) error {
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: uint32(level) | windows.CREATE_NO_WINDOW}
	return cmd.Start()
}
