package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"meetclub/backend/auth"
	"meetclub/backend/store"
)

// The database's lock is exclusive, so a command reaches a running server
// through a socket in the data folder. Its own folder keeps other users out.
func controlSocket(data string) string { return filepath.Join(data, "control", "socket") }

func serveControl(data string, db *store.DB) (stop func() error, err error) {
	path := controlSocket(data)
	// We hold the database, so whatever is there is left from a crash.
	if err := errors.Join(os.RemoveAll(filepath.Dir(path)), os.Mkdir(filepath.Dir(path), 0o700)); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /rescue", func(w http.ResponseWriter, r *http.Request) {
		rescued, err := auth.Rescue(db, r.FormValue("address"), time.Now())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(rescued) // the command has gone
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: drainTimeout}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // it ends with the shutdown below
	return func() error {
		err := server.Shutdown(context.Background())
		serving.Wait()
		return err
	}, nil
}

// Running reports whether a server has the data folder.
func Running(data string) bool {
	conn, err := net.Dial("unix", controlSocket(data))
	return err == nil && conn.Close() == nil
}

// Rescue is [auth.Rescue] on a data folder, whether or not a server is running on it.
func Rescue(data, address string) (rescued auth.Rescued, err error) {
	if _, err := os.Stat(filepath.Join(data, store.FileName)); err != nil {
		return rescued, fmt.Errorf("%s is no MeetClub data folder: %w", data, err)
	}
	conn, err := net.Dial("unix", controlSocket(data))
	if err != nil {
		db, err := store.Open(data, migrations)
		if err != nil {
			return rescued, err
		}
		rescued, err = auth.Rescue(db, address, time.Now())
		return rescued, errors.Join(err, db.Close())
	}

	client := http.Client{Timeout: time.Minute, Transport: &http.Transport{
		DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}}
	response, err := client.PostForm("http://control/rescue", url.Values{"address": {address}})
	if err != nil {
		return rescued, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		words, _ := io.ReadAll(response.Body)
		return rescued, errors.New(strings.TrimSpace(string(words)))
	}
	err = json.NewDecoder(response.Body).Decode(&rescued)
	return rescued, err
}
