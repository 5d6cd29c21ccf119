package server

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5/middleware"
)

// Console serves the built console. Any path that is no file is one of its screens.
func Console(files fs.FS) http.Handler {
	const gzipLevel = 6
	return middleware.Compress(gzipLevel)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		info, err := fs.Stat(files, name)
		isFile, isAsset := err == nil && !info.IsDir(), strings.HasPrefix(name, "assets/")
		switch {
		case isFile && isAsset: // named by their content
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		case isAsset:
			http.NotFound(w, r)
			return
		case !isFile:
			name = "index.html"
		}
		http.ServeFileFS(w, r, files, name)
	}))
}
