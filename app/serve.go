package app

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"meetclub/backend/media"
	"meetclub/backend/server"
	"meetclub/backend/sfu"
	"meetclub/frontend"
)

const (
	defaultData      = "data"
	defaultReserveMB = 500
)

func serveCommand() *cobra.Command {
	config := server.Config{
		Console:       frontend.Console(),
		OwnerEmail:    os.Getenv("MEETCLUB_OWNER_EMAIL"),
		OwnerPassword: os.Getenv("MEETCLUB_OWNER_PASSWORD"),
	}
	var mediaAddress, logFormat, logLevel string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: "Run the server. Each flag can also be set as MEETCLUB_<FLAG>.\n\n" +
			"In an empty data folder, MEETCLUB_OWNER_EMAIL and MEETCLUB_OWNER_PASSWORD create\n" +
			"the owner. Without them the server prints a one-time set-up link.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Log, err = newLogger(cmd.ErrOrStderr(), logFormat, logLevel); err != nil {
				return err
			}
			config.OpenEngine = func() (media.Engine, error) { return sfu.New(mediaAddress, config.Log) }
			running, err := server.Start(config)
			if err != nil {
				return err
			}
			config.Log.Info("serving", "http", config.HTTP, "https", config.HTTPS, "media", mediaAddress, "data", config.Data)
			welcome(cmd, running)
			err = running.Wait(cmd.Context())
			config.Log.Info("shutting down")
			return errors.Join(err, running.Close())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Data, "data", defaultData, "the folder that holds all data")
	flags.StringVar(&config.HTTP, "http", "127.0.0.1:8080", "address for plain HTTP")
	flags.StringVar(&config.HTTPS, "https", ":8443", `address for HTTPS, or "off"`)
	flags.StringVar(&mediaAddress, "media", ":7882", "address for sound and pictures")
	flags.StringVar(&config.Domain, "domain", "", "the public address, such as https://meet.example.com")
	flags.StringVar(&config.CertFile, "tls-cert", "", "PEM certificate chain; without it a private CA issues one")
	flags.StringVar(&config.KeyFile, "tls-key", "", "PEM key of --tls-cert")
	flags.StringVar(&config.FFmpeg, "ffmpeg", "ffmpeg", "the program that composes recordings")
	flags.StringVar(&config.Font, "font", "", "a font file for names in recordings; without it a Chinese system font is looked for")
	flags.Int64Var(&config.ReserveMB, "disk-reserve", defaultReserveMB, "megabytes of the disk that recording leaves free")
	flags.StringVar(&logFormat, "log-format", "text", "text or json")
	flags.StringVar(&logLevel, "log-level", "info", "debug, info, warn or error")
	return cmd
}

func newLogger(w io.Writer, format, level string) (*slog.Logger, error) {
	var least slog.Level
	if err := least.UnmarshalText([]byte(level)); err != nil {
		return nil, fmt.Errorf("--log-level: %q is not debug, info, warn or error", level)
	}
	options := &slog.HandlerOptions{Level: least}
	switch format {
	case "text":
		return slog.New(slog.NewTextHandler(w, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(w, options)), nil
	}
	return nil, fmt.Errorf("--log-format: %q is not text or json", format)
}

// welcome prints where to go. The set-up secret is a fragment, which no proxy or log sees.
func welcome(cmd *cobra.Command, running *server.Server) {
	heading, path := "会议俱乐部已启动 / MeetClub is running", ""
	if running.SetupToken != "" {
		heading = "请打开一次性链接，创建所有者账号 / Open this one-time link to create the owner"
		path = "/setup#" + running.SetupToken
	}
	cmd.Printf("\n%s\n\n  本机 / on this machine:  %s%s\n", heading, running.URL, path)
	if running.SecureURL != "" {
		cmd.Printf("  其他设备 / from others:  %s%s\n", running.SecureURL, path)
	}
	cmd.Println()
}
