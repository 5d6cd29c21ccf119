package main

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/store"
)

// A process is the binary on a data folder of its own.
type process struct {
	Guest, Owner *apitest.Client

	gauge
	flags         []string
	data, address string
	cmd           *exec.Cmd
}

// serve runs the binary until the scenario ends, and signs the owner in. Seed, if given, fills the database first.
func (b *bench) serve(seed func(*store.Tx) error, flags ...string) *process {
	data, err := os.MkdirTemp("", "meetclub-bench")
	require.NoError(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(data) })
	if seed != nil {
		db, err := store.Open(data, nil)
		require.NoError(b, err)
		require.NoError(b, errors.Join(db.Update(seed), db.Close()))
		debug.FreeOSMemory() // or our own collector would run beside the measurement
	}

	p := &process{gauge: gauge{b: b}, flags: flags, data: data, address: apitest.FreeAddress(b).String()}
	p.start()
	b.Cleanup(p.kill)
	p.Guest = &apitest.Client{T: b, URL: "http://" + p.address}
	p.Owner = p.Guest.SignIn(apitest.OwnerEmail)
	return p
}

// start returns once the server listens.
func (p *process) start() {
	b, data, address := p.b, p.data, p.address
	server := exec.Command("build/bin/meetclub", "serve", "--data", data, "--http", address, "--https", "off", "--media", "127.0.0.1:0", "--log-level", "warn")
	server.Args = append(server.Args, p.flags...)
	server.Env = append(os.Environ(), "MEETCLUB_OWNER_EMAIL="+apitest.OwnerEmail, "MEETCLUB_OWNER_PASSWORD="+apitest.Password)
	server.Stderr = os.Stderr
	require.NoError(b, server.Start())
	p.cmd, p.pid = server, server.Process.Pid
	apitest.Until(b, "the server listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }
