//go:build unix

package server

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// sameDisk reports whether two absolute paths are on one file system. They need not exist yet.
func sameDisk(a, b string) bool { return statNearest(a).Dev == statNearest(b).Dev }

func statNearest(path string) (stat unix.Stat_t) {
	for unix.Stat(path, &stat) != nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return stat
}
