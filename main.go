//go:build !desktop && !dev && !bindings

// MeetClub is a video-meeting and webinar system that a company runs itself.
package main

import (
	"os"

	"meetclub/app"
)

func main() { os.Exit(app.Run(os.Args[1:], os.Stdout, os.Stderr)) }
