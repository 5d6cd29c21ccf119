//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// copyOwner gives a file that root has written the owner of the one that it replaces, so that the server can open it.
func copyOwner(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return os.Lchown(to, int(stat.Uid), int(stat.Gid))
	}
	return nil
}

// syncFolder makes the renames in a folder survive a power cut.
func syncFolder(folder string) error {
	opened, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}
