package app

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/crypto/acme"

	"meetclub/backend/media"
	"meetclub/backend/server"
	"meetclub/backend/server/cluster"
	"meetclub/frontend"
)

const (
	defaultData      = "data"
	defaultReserveMB = 500
)

// serveFlags holds the flags that the serve and doctor commands share.
type serveFlags struct {
	server.Config
	engine              engineFlags
	logFormat, logLevel string
}

func newServeFlags(flags *pflag.FlagSet) *serveFlags {
	s := &serveFlags{Config: server.Config{
		Console:       frontend.Console(),
		OwnerEmail:    os.Getenv("MEETCLUB_OWNER_EMAIL"),
		OwnerPassword: os.Getenv("MEETCLUB_OWNER_PASSWORD"),
		Cluster:       cluster.Config{Secret: os.Getenv("MEETCLUB_CLUSTER_SECRET"), Version: Version()},
	}}
	flags.StringVar(&s.Data, "data", defaultData, "the folder that holds all data")
	flags.StringVar(&s.SecretKey, "secret-key", "", "a file outside the data folder, with the key that encrypts the stored secrets; see secret-key")
	flags.StringVar(&s.BackupFolder, "backup-folder", "", "where scheduled backups go, best on another disk; by default, backups in the data folder")
	flags.StringVar(&s.HTTP, "http", "127.0.0.1:8080", "address for plain HTTP")
	flags.StringVar(&s.HTTPS, "https", ":8443", `address for HTTPS, or "off"`)
	s.engine.define(flags)
	defineSIPFlags(flags, &s.SIP)
	defineStorageFlags(flags, &s.Storage.Config)
	flags.StringVar(&s.TURN, "turn", "", `an address of its own for the TURN relay, or "off"; by default it shares the HTTPS port`)
	flags.StringVar(&s.Metrics, "metrics", "", "a private address for Prometheus metrics and the profiler, such as 127.0.0.1:9464")
	flags.StringSliceVar(&s.TrustedProxies, "trusted-proxies", nil, "addresses or networks of reverse proxies, whose X-Forwarded-For is believed")
	flags.StringVar(&s.Domain, "domain", "", "the public address, such as https://meet.example.com")
	flags.StringVar(&s.CertFile, "tls-cert", "", "PEM certificate chain; without it a private CA issues one")
	flags.StringVar(&s.KeyFile, "tls-key", "", "PEM key of --tls-cert")
	flags.BoolVar(&s.ACME.On, "acme", false, "get the certificate for --domain by ACME, accepting the authority's terms")
	flags.StringVar(&s.ACME.Directory, "acme-directory", acme.LetsEncryptURL, "the authority")
	flags.StringVar(&s.ACME.Email, "acme-email", "", "where the authority may write")
	flags.StringVar(&s.ACME.RootFile, "acme-root", "", "PEM root of a private authority's own HTTPS")
	flags.StringVar(&s.FFmpeg, "ffmpeg", "ffmpeg", "the program that composes recordings")
	flags.StringVar(&s.Font, "font", "", "a font file for names in recordings; without it a Chinese system font is looked for")
	flags.Int64Var(&s.ReserveMB, "disk-reserve", defaultReserveMB, "megabytes of the disk that recording and scheduled backups leave free")
	flags.UintVar(&s.MaxPeople, "max-people", 0, "the most people in all meetings together; by default, as many as the CPU can serve")
	flags.StringVar(&s.Cluster.Address, "cluster", "", "this node's address for the other nodes of a cluster, such as 10.0.0.1:7900; it needs MEETCLUB_CLUSTER_SECRET")
	flags.StringSliceVar(&s.Cluster.Peers, "peers", nil, "the --cluster addresses of all nodes, this one included")
	flags.StringVar(&s.logFormat, "log-format", "text", "text or json")
	flags.StringVar(&s.logLevel, "log-level", "info", "debug, info, warn or error")
	return s
}

func (s *serveFlags) start(logTo io.Writer) (running *server.Server, err error) {
	if s.Log, err = newLogger(logTo, s.logFormat, s.logLevel); err != nil {
		return nil, err
	}
	mediaAt := s.engine.address
	if s.engine.usesLiveKit() {
		s.TURN, mediaAt = server.Off, "LiveKit" // The embedded TURN server relays only to the embedded engine.
	}
	s.OpenEngine = func(turn net.Listener) (media.Engine, error) { return s.engine.open(turn, s.Domain, s.Log) }
	if running, err = server.Start(s.Config); err == nil {
		s.Log.Info("serving", "http", s.HTTP, "https", s.HTTPS, "media", mediaAt, "data", s.Data)
	}
	return running, err
}

// Host starts a server inside the desktop app. It uses the defaults of serve and the MEETCLUB_ environment
// variables.
func Host(data string) (*server.Server, error) {
	flags := new(pflag.FlagSet)
	s := newServeFlags(flags)
	err := flagsFromEnvironment(flags)
	if err != nil {
		return nil, err
	}
	s.Data, s.HTTP = data, "127.0.0.1:0" // Any port will do, since only the app's gateway connects to it.
	return s.start(os.Stderr)
}

// gcPercent is how far the heap may grow between collections. Most of it is connections that stay, and forwarding makes
// little garbage, so half of Go's default saves a tenth of the memory for a few percent of CPU.
const gcPercent = 50

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server",
		Long: "Run the server. Each flag can also be set as MEETCLUB_<FLAG>.\n\n" +
			"In an empty data folder, MEETCLUB_OWNER_EMAIL and MEETCLUB_OWNER_PASSWORD create\n" +
			"the owner. Without them the server prints a one-time set-up link.",
		Args: cobra.NoArgs,
	}
	s := newServeFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent)
		}
		if s.Metrics == "" {
			runtime.MemProfileRate = 0 // Nobody can fetch the heap profile, so its samples would only take memory.
		}
		s.Leads = func(url string, links server.Links) { printBanner(cmd, url, links) }
		running, err := s.start(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if s.Cluster.Address == "" {
			printBanner(cmd, running.URL, running.Links)
		} else {
			cmd.Printf("\n节点已启动，正在联系集群；主节点会显示访问链接 / This node is looking for its cluster, whose leader prints the links\n\n  本机 / on this machine:  %s\n\n", running.URL)
		}
		err = running.Wait(cmd.Context())
		s.Log.Info("shutting down")
		return errors.Join(err, running.Close())
	}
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

// printBanner prints the server's addresses. The set-up secret is in the URL fragment, so it never reaches a proxy
// or an access log.
func printBanner(cmd *cobra.Command, url string, links server.Links) {
	heading, path := "会议俱乐部已启动 / MeetClub is running", ""
	if links.SetupToken != "" {
		heading = "请打开一次性链接，创建所有者账号 / Open this one-time link to create the owner"
		path = "/setup#" + links.SetupToken
	}
	cmd.Printf("\n%s\n\n  本机 / on this machine:  %s%s\n", heading, url, path)
	if links.SecureURL != "" {
		cmd.Printf("  其他设备 / from others:  %s%s\n", links.SecureURL, path)
	}
	if links.Fingerprint != "" {
		cmd.Printf("  证书指纹 / fingerprint:  %s\n", links.Fingerprint)
	}
	cmd.Println()
}
