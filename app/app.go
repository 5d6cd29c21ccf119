// Package app is the meetclub program: its commands, its flags and the choice of media engine. It turns a command
// line into a call to package server or loadtest, and holds no product rules. The desktop app is in app/desktop.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"meetclub/backend/api"
	"meetclub/backend/media/sfu"
)

// Run executes a command line and returns the exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // After the first signal, a second one kills the process.

	root := &cobra.Command{
		Use:               "meetclub",
		Short:             "MeetClub (会议俱乐部): video meetings on your own server",
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return flagsFromEnvironment(cmd.Flags()) },
	}
	root.AddCommand(serveCommand(), doctorCommand(), backupCommand(), restoreCommand(), loadTestCommand(), resetPasswordCommand(), secretKeyCommand(),
		verifyAuditCommand(), leaveClusterCommand(), moveFilesCommand(), openAPICommand(), versionCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if root.ExecuteContext(ctx) != nil {
		return 1
	}
	return 0
}

// flagsFromEnvironment fills each flag that was not given from MEETCLUB_<FLAG>.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "MEETCLUB_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed {
			if otherErr := flag.Value.Set(value); otherErr != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, otherErr))
			}
		}
	})
	return err
}

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use:   "openapi",
		Short: "Print the API's OpenAPI description",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			description, err := api.Describe(new(sfu.Engine))
			cmd.Println(string(description))
			return err
		},
	}
}
