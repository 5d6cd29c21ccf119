package normalize

import (
	"net/netip"
	"strings"
	"unicode"

	"meetclub/backend/base/fault"
)

// ErrNetwork refuses text that is neither an IP address nor a network.
var ErrNetwork = fault.Define(fault.Invalid, "bad_network", "“{text}”不是 IP 地址或网段，网段写作 10.0.0.0/8", "“{text}” is no address, and no network such as 10.0.0.0/8")

// Networks reads IP addresses and networks that are separated by lines, spaces, commas or semicolons.
func Networks(text string) (networks []netip.Prefix, err error) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r) }
	for entry := range strings.FieldsFuncSeq(text, separates) {
		network, err := netip.ParsePrefix(Code(entry))
		if one, bad := netip.ParseAddr(Code(entry)); bad == nil {
			network, err = one.Unmap().Prefix(one.Unmap().BitLen())
		}
		if err != nil {
			return nil, ErrNetwork.With("text", Truncate(entry, 60))
		}
		networks = append(networks, network.Masked())
	}
	return networks, nil
}
