//go:build desktop || dev || bindings

// With Wails' build tags, MeetClub is the desktop app.
package main

import (
	"log"
	"os"

	"meetclub/app/desktop"
)

func main() {
	if err := desktop.Run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
