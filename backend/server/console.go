package server

import (
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5/middleware"

	"meetclub/backend/api/rest"
)

var (
	titleElement  = regexp.MustCompile(`<title>.*</title>`)
	acceptsBrotli = regexp.MustCompile(`\bbr(,|$)`)
)

// Console serves the built web console. A path that matches no file is a client-side route, and gets index.html.
func Console(files fs.FS) http.Handler {
	const gzipLevel = 6
	return middleware.Compress(gzipLevel)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		info, err := fs.Stat(files, name)
		isFile, isAsset := err == nil && !info.IsDir(), strings.HasPrefix(name, "assets/")
		switch {
		case isFile && isAsset: // An asset's name has a hash of its content, so it can be cached for ever.
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			name = preferBrotli(w, r, files, name)
		case isAsset:
			http.NotFound(w, r)
			return
		case rest.HeadOf(r) != nil:
			servePageWithHead(w, r, files)
			return
		case !isFile:
			name = "index.html"
		}
		http.ServeFileFS(w, r, files, name)
	}))
}

// preferBrotli returns the name of an asset's Brotli copy, if the build has made one and the client accepts it.
func preferBrotli(w http.ResponseWriter, r *http.Request, files fs.FS, name string) string {
	if _, err := fs.Stat(files, name+".br"); err != nil || !acceptsBrotli.MatchString(r.Header.Get("Accept-Encoding")) {
		return name
	}
	w.Header().Set("Content-Encoding", "br")
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Add("Vary", "Accept-Encoding")
	return name + ".br"
}

func servePageWithHead(w http.ResponseWriter, r *http.Request, files fs.FS) {
	page, err := fs.ReadFile(files, "index.html")
	if err != nil { // The binary was built without the console.
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(titleElement.ReplaceAllLiteral(page, rest.HeadOf(r)))
}
