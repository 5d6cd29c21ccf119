package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/stretchr/testify/require"

	"meetclub/backend/base/store"
	"meetclub/backend/server"
	"meetclub/backend/testkit/apitest"
)

// A process is the server's binary, running on a temporary data folder.
type process struct {
	Guest, Owner *apitest.Client

	procStats
	flags         []string
	data, address string
	cmd           *exec.Cmd
}

// serve runs the binary until the scenario ends, and signs the owner in. If seed is not nil, it fills the database
// first.
func (b *bench) serve(seed func(*store.DB) error, flags ...string) *process {
	p := b.newProcess(flags...)
	if seed != nil {
		first := &process{procStats: procStats{b: b}, data: p.data, address: apitest.FreeAddress(b).String()}
		first.start() // This creates the owner, and a database in the current format.
		first.kill()
		db, err := store.Open(p.data, server.Migrations)
		require.NoError(b, err)
		require.NoError(b, errors.Join(seed(db), db.Close()))
		debug.FreeOSMemory() // Otherwise our own garbage collector would run during the measurement.
	}
	p.start()
	b.Cleanup(p.kill)
	p.Owner = p.Guest.SignIn(apitest.OwnerEmail)
	return p
}

// newProcess prepares an empty data folder, and does not start the binary.
func (b *bench) newProcess(flags ...string) *process {
	data, err := os.MkdirTemp("", "meetclub-bench")
	require.NoError(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(data) })
	address := apitest.FreeAddress(b).String()
	return &process{procStats: procStats{b: b}, flags: flags, data: data, address: address, Guest: &apitest.Client{T: b, URL: "http://" + address}}
}

// start returns once the server answers.
func (p *process) start() {
	b, data, address := p.b, p.data, p.address
	cmd := exec.Command("build/bin/meetclub", "serve", "--data", data, "--http", address, "--https", "off", "--media", "127.0.0.1:0", "--log-level", "warn")
	cmd.Args = append(cmd.Args, p.flags...)
	cmd.Env = append(os.Environ(), "MEETCLUB_OWNER_EMAIL="+apitest.OwnerEmail, "MEETCLUB_OWNER_PASSWORD="+apitest.Password)
	cmd.Stderr = os.Stderr
	require.NoError(b, cmd.Start())
	p.cmd, p.pid = cmd, cmd.Process.Pid
	apitest.Until(b, "the server answers", func() bool {
		response, err := http.Get("http://" + address + "/healthz")
		return err == nil && response.Body.Close() == nil
	})
}

func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }
