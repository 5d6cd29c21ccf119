package certs

import (
	"crypto/x509"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Names are the host names and IP addresses of a server. The first is the primary one, which appears in links.
type Names []string

var hostPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`)

// LocalNames lists domain, if there is one, and then this machine's own addresses and names.
func LocalNames(domain string) Names {
	var names Names
	if domain != "" {
		names = append(names, domain)
	}
	for _, ip := range LANAddresses() {
		names = append(names, ip.String())
	}
	names = append(names, "localhost", "127.0.0.1", "::1")
	// A name constraint also covers every subdomain, and a bare host name could be a top-level domain. Adding .local
	// keeps the CA from being valid for that whole domain.
	if host, err := os.Hostname(); err == nil {
		if host = strings.ToLower(host); !strings.Contains(host, ".") {
			host += ".local"
		}
		if hostPattern.MatchString(host) {
			names = append(names, host)
		}
	}
	return names
}

// ClusterNames is [LocalNames] for a cluster. It lists the nodes' hosts in place of this machine's, so that all nodes can
// share one certificate. A bare host name is left out, for the reason given there.
func ClusterNames(domain string, peers []string) (names Names) {
	if domain != "" {
		names = append(names, domain)
	}
	for _, peer := range append(slices.Sorted(slices.Values(peers)), "localhost:", "127.0.0.1:", "[::1]:") {
		host, _, _ := net.SplitHostPort(strings.ToLower(peer))
		if (strings.ContainsAny(host, ".:") || host == "localhost") && !slices.Contains(names, host) {
			names = append(names, host)
		}
	}
	return names
}

// LANAddresses lists this machine's addresses that other machines can reach, IPv4 first. Addresses of disconnected
// interfaces, which Windows also reports, come last so that they are not used in links.
func LANAddresses() []net.IP {
	interfaces, _ := net.Interfaces() // On an error, only the loopback names are used.
	var v4, v6, disconnected []net.IP
	for _, iface := range interfaces {
		addresses, _ := iface.Addrs() // An interface that was just removed has no addresses.
		for _, address := range addresses {
			switch network, ok := address.(*net.IPNet); {
			case !ok || !network.IP.IsGlobalUnicast():
			case iface.Flags&net.FlagRunning == 0:
				disconnected = append(disconnected, network.IP)
			case network.IP.To4() != nil:
				v4 = append(v4, network.IP)
			default:
				v6 = append(v6, network.IP)
			}
		}
	}
	return slices.Concat(v4, v6, disconnected)
}

func (n Names) split() (hosts []string, ips []net.IP) {
	for _, name := range n {
		if ip := net.ParseIP(name); ip == nil {
			hosts = append(hosts, name)
		} else if v4 := ip.To4(); v4 != nil {
			ips = append(ips, v4)
		} else {
			ips = append(ips, ip)
		}
	}
	return hosts, ips
}

// permittedBy returns the names that root's name constraints allow.
func (n Names) permittedBy(root *x509.Certificate) Names {
	return slices.DeleteFunc(slices.Clone(n), func(name string) bool {
		ip := net.ParseIP(name)
		return !slices.Contains(root.PermittedDNSDomains, name) &&
			!slices.ContainsFunc(root.PermittedIPRanges, func(r *net.IPNet) bool { return r.Contains(ip) })
	})
}
