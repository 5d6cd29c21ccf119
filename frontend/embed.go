// Package frontend holds the built console.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Console returns the files that `npm run build` wrote.
func Console() fs.FS {
	files, _ := fs.Sub(built, "dist") // fails only for a malformed name
	return files
}
