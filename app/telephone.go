package app

import (
	"github.com/spf13/pflag"

	"meetclub/backend/workflow/telephone"
)

func defineSIPFlags(flags *pflag.FlagSet, o *telephone.Options) {
	flags.StringVar(&o.Address, "sip", "", "address for telephone calls by SIP, over UDP and TCP, such as :5060; off by default")
	flags.StringSliceVar(&o.Trunks, "sip-trunks", nil, "addresses or networks of the PBX, trunks and room systems; nobody else is answered")
	flags.StringVar(&o.TLSAddress, "sip-tls", "", "address for SIP over TLS, such as :5061")
	flags.StringVar(&o.Ports, "sip-ports", telephone.DefaultPorts, "UDP ports for the calls' audio, two for each call")
	flags.StringVar(&o.Public, "sip-public", "", "the IP address from which a NAT forwards the SIP and audio ports")
}
