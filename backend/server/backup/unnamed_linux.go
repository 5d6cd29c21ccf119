package backup

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed fails on a file system without O_TMPFILE, such as NFS.
func createUnnamed(folder string) (*os.File, error) {
	return os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, 0o600)
}

func linkUnnamed(file *os.File, path string) error {
	err := unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	return os.NewSyscallError("linkat", err)
}
