package main

import (
	"net"
	"os"
	"os/exec"

	"github.com/stretchr/testify/require"

	"meetclub/backend/apitest"
)

// serve runs the binary on an empty data folder until the scenario ends, and signs the owner in.
func (b *bench) serve() *apitest.Client {
	data, err := os.MkdirTemp("", "meetclub-bench")
	require.NoError(b, err)
	b.Cleanup(func() { _ = os.RemoveAll(data) })

	address := apitest.FreeAddress(b).String()
	server := exec.Command("build/bin/meetclub", "serve", "--data", data, "--http", address, "--https", "off", "--media", "127.0.0.1:0", "--log-level", "warn")
	server.Env = append(os.Environ(), "MEETCLUB_OWNER_EMAIL="+apitest.OwnerEmail, "MEETCLUB_OWNER_PASSWORD="+apitest.Password)
	server.Stderr = os.Stderr
	require.NoError(b, server.Start())
	b.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	apitest.Until(b, "the server listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return (&apitest.Client{T: b, URL: "http://" + address}).SignIn(apitest.OwnerEmail)
}
