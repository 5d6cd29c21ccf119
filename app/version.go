package app

import (
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

// Version names this build: the release, or else what Go knows of the commit.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			cmd.Printf("meetclub %s %s/%s %s\n", Version(), runtime.GOOS, runtime.GOARCH, runtime.Version())
		},
	}
}
