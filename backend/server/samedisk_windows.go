package server

import (
	"path/filepath"
	"strings"
)

// sameDisk reports whether two absolute paths are on one drive.
func sameDisk(a, b string) bool {
	return strings.EqualFold(filepath.VolumeName(a), filepath.VolumeName(b))
}
