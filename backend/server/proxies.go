package server

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"meetclub/backend/base/normalize"
)

// trustedProxies are the reverse proxies whose X-Forwarded-For header is believed.
type trustedProxies []netip.Prefix

func parseProxies(texts []string) (trustedProxies, error) {
	trusted, err := normalize.Networks(strings.Join(texts, ","))
	if err != nil {
		return nil, fmt.Errorf("--trusted-proxies: %w", err)
	}
	return trusted, nil
}

// clientAddress returns the client's address and port. It reads X-Forwarded-For from right to left, and stops at the
// first address that is not a trusted proxy, because the client could have forged anything before that.
func (p trustedProxies) clientAddress(r *http.Request) string {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return r.RemoteAddr
	}
	client := peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		named, err := parseHop(hop)
		if err != nil || !slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(client) }) {
			break
		}
		client = named.Unmap().WithZone("")
	}
	return netip.AddrPortFrom(client, peer.Port()).String()
}

// parseHop reads one entry of X-Forwarded-For. IIS and Azure's Application Gateway add the client's port.
func parseHop(hop string) (netip.Addr, error) {
	hop = strings.TrimSpace(hop)
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(hop, "["), "]"))
}
