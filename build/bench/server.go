package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
	"meetclub/backend/store"
)

// A process is the binary on a data folder of its own.
type process struct {
	Guest, Owner *apitest.Client

	b             *bench
	data, address string
	cmd           *exec.Cmd
}

// serve runs the binary until the scenario ends, and signs the owner in. Seed, if given, fills the database first.
func (b *bench) serve(seed func(*store.Tx) error) *process {
	data, err := os.MkdirTemp("", "meetclub-bench")
	require.NoError(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(data) })
	if seed != nil {
		db, err := store.Open(data, nil)
		require.NoError(b, err)
		require.NoError(b, errors.Join(db.Update(seed), db.Close()))
		debug.FreeOSMemory() // or our own collector would run beside the measurement
	}

	p := &process{b: b, data: data, address: apitest.FreeAddress(b).String()}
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
	server.Env = append(os.Environ(), "MEETCLUB_OWNER_EMAIL="+apitest.OwnerEmail, "MEETCLUB_OWNER_PASSWORD="+apitest.Password)
	server.Stderr = os.Stderr
	require.NoError(b, server.Start())
	p.cmd = server
	apitest.Until(b, "the server listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func (p *process) kill() { _, _ = p.cmd.Process.Kill(), p.cmd.Wait() }

// proc reads a file of the process from Linux's /proc, as words.
func (p *process) proc(name string) []string {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, name))
	require.NoError(p.b, err, "memory and CPU are measured on Linux only")
	return strings.Fields(string(content))
}

func (p *process) number(word string) float64 {
	n, err := strconv.ParseFloat(word, 64)
	require.NoError(p.b, err)
	return n
}

// peakMegabytes is the most that it has had resident.
func (p *process) peakMegabytes() float64 {
	status := p.proc("status")
	return p.number(status[slices.Index(status, "VmHWM:")+1]) / 1024
}

// cpu is its time so far, in the kernel too.
func (p *process) cpu() time.Duration {
	const userTicks, systemTicks, tick = 13, 14, 10 * time.Millisecond
	stat := p.proc("stat")
	return time.Duration(p.number(stat[userTicks])+p.number(stat[systemTicks])) * tick
}
