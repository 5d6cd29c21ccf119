// Package clustertest runs three nodes of the built binary, each in a network namespace of its own, behind a real nginx.
// It can kill, pause and cut off a node, and check what clients saw meanwhile. It needs Linux with user namespaces.
package clustertest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"meetclub/backend/testkit/apitest"
)

// A host is a simulated machine: a network namespace, which a waiting process keeps alive.
type host struct {
	t   apitest.T
	pid string
}

// newHost makes the first host in a user namespace of its own, so that it needs no root, and the others beside it.
func newHost(t apitest.T, beside *host) *host {
	holder := exec.Command("unshare", "-rn", "sh", "-c", "echo; exec cat")
	if beside != nil {
		holder = beside.command("unshare", "-n", "sh", "-c", "echo; exec cat")
	}
	input, err := holder.StdinPipe()
	require.NoError(t, err)
	output, err := holder.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, holder.Start())
	t.Cleanup(func() { _, _ = input.Close(), holder.Wait() })
	_, err = bufio.NewReader(output).ReadByte()
	require.NoError(t, err, "a network namespace could not be made")
	h := &host{t, strconv.Itoa(holder.Process.Pid)}
	h.run("ip link set lo up")
	return h
}

func (h *host) command(args ...string) *exec.Cmd {
	cmd := exec.Command("nsenter", slices.Concat([]string{"-t", h.pid, "-U", "-n", "--preserve-credentials"}, args)...)
	cmd.Env = append(os.Environ(), "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	return cmd
}

func (h *host) run(script string) {
	output, err := h.command("sh", "-ec", script).CombinedOutput()
	require.NoError(h.t, err, "%s", output)
}

// expose returns a loopback URL that leads to a Unix socket, which is how a client reaches into the namespaces.
func expose(t apitest.T, socket string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	pour := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			if inner, err := net.Dial("unix", socket); err != nil {
				_ = outer.Close()
			} else {
				go pour(inner, outer)
				go pour(outer, inner)
			}
		}
	}()
	return "http://" + listener.Addr().String()
}
