//go:build unix

package compose

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

// A priority is a nice value.
type priority int

const (
	lowestPriority priority = 19
	livePriority   priority = 5 // A stream yields to meetings, but must keep up with the clock.
)

// startLowPriority starts cmd at a low CPU priority. It sets the priority of a new process group, because on Linux
// setting that of a process reaches only one of its threads.
func startLowPriority(cmd *exec.Cmd, level priority) error {
	cmd.SysProcAttr = &unix.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if err == nil {
		_ = unix.Setpriority(unix.PRIO_PGRP, cmd.Process.Pid, int(level)) // The process may have exited already.
	}
	return err
}
