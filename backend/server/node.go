package server

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/server/certs"
	"meetclub/backend/server/cluster"
	"meetclub/backend/workflow/system"
)

// In a cluster, the leader runs the same services as a single server, and starts them afresh for each term, just as after
// a restart. Every node, the leader too, only passes its clients on to them over these channels.
const (
	webChannel     cluster.Channel = "meetclub-web"
	turnChannel    cluster.Channel = "meetclub-turn"
	controlChannel cluster.Channel = "meetclub-control"
)

var errIsNode = errors.New("it belongs to a cluster; start it with --cluster and --peers, or make it a single server's with “meetclub leave-cluster”")

// A node is a server in a cluster.
type node struct {
	config  Config
	public  *httpServer
	certs   certs.Source // nil if no listener uses TLS
	leading atomic.Pointer[services]

	started chan struct{} // It is closed once cluster is set.
	cluster *cluster.Node
}

func (s *Server) assembleNode(config Config) (err error) {
	n := &node{config: config, public: s.http, started: make(chan struct{})}
	member := config.Cluster
	member.Data, member.Log, member.Found, member.Lead = config.Data, config.Log, n.found, n.lead
	if member.Key, err = ReadSecretKey(config.SecretKey, config.Data); err != nil {
		return err
	}
	if Running(config.Data) {
		return fmt.Errorf("data folder %s: %w", config.Data, store.ErrInUse)
	}
	s.onClose(s.http.close)
	shared := &sharedCertificates{data: config.Data, leader: n.transport(controlChannel)}
	if config.usesPrivateCA() {
		n.certs = &lateCertificates{open: func() (certs.Source, error) { return certificates(config, n.names(), shared.stores) }}
	} else if n.certs, err = certificates(config, nil, shared.stores); err != nil {
		return err
	}
	if err := s.http.listen(config, n.certs); err != nil {
		return err
	}
	if n.cluster, err = cluster.Start(member); err != nil {
		return err
	}
	close(n.started)
	s.onClose(func() error { return errors.Join(s.http.drain(), n.cluster.Close()) })
	s.URL, s.nodeFailed = s.http.localURL(), n.cluster.Failed()
	s.serveControl(config, n.controlRoutes())
	s.http.serve(n.forwardRequests())
	s.startJob(config.Log, "moving recordings", config.Storage.sweeps(), n.sweepAsFollower())
	if s.http.turn != nil {
		s.onClose(n.forwardTURN(s.http.turn))
	}
	if n.certs != nil {
		s.startJob(config.Log, "certificates", jobInterval, shared.refresh)
	}
	return s.serveMetrics(config.Metrics, n, nodeMetrics(n.cluster.Nodes))
}

func (n *node) names() certs.Names {
	return certs.ClusterNames(hostOf(n.config.Domain), n.config.Cluster.Peers)
}

// found prepares the database that a new cluster starts with, as a single server would, and adds the certificates to it.
func (n *node) found() error {
	db, err := openForServing(n.config)
	if err != nil {
		return err
	}
	return errors.Join(adoptCertificates(db, n.config.Data), db.Close())
}

// lead starts the services for one term.
func (n *node) lead(term *cluster.Term) (stop func(), err error) {
	<-n.started
	if err := term.DB.Upgrade(Migrations); err != nil {
		return nil, err
	}
	source := n.certs
	if n.config.usesPrivateCA() { // Only a leader creates the authority, before any other node can ask for it.
		if source, err = certificates(n.config, n.names(), storedCertificates(term.DB)); err != nil {
			return nil, err
		}
	}
	running := &services{db: term.DB, http: n.serverFor(term), reach: n.public.reach(n.config, source), certs: source, nodes: n.cluster.Nodes, leads: term.Confirm}
	running.onClose(running.http.close)
	routes := controlRoutes(term.DB)
	routes.HandleFunc("POST /certificates", serveCertificates(term.DB))
	running.onClose(servePrivate(term.Listen(controlChannel), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := term.Confirm(); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
		} else {
			routes.ServeHTTP(w, r)
		}
	})))
	if err := running.start(n.config); err != nil {
		return nil, errors.Join(err, running.Close())
	}
	n.leading.Store(running)
	if n.config.Leads != nil {
		n.config.Leads(n.public.localURL(), running.links())
	}
	return func() {
		n.leading.Store(nil)
		if err := running.Close(); err != nil {
			n.config.Log.Warn("the leader's services did not stop cleanly", "error", err)
		}
	}, nil
}

// serverFor returns the server for the requests that nodes forward during a term.
func (n *node) serverFor(term *cluster.Term) *httpServer {
	w := newHTTPServer(n.config.Log)
	w.listeners, w.abandoned = append(w.listeners, term.Listen(webChannel)), term.Lost
	if n.public.turn != nil {
		w.turn = term.Listen(turnChannel)
	}
	w.admit = func(rw http.ResponseWriter, r *http.Request) bool {
		if r.RemoteAddr = r.Header.Get(clientHeader); r.Header.Get(secureHeader) == "true" {
			r.TLS = &tls.ConnectionState{}
		}
		err := term.Confirm()
		if err != nil {
			rest.Refuse(rw, r, err)
		}
		return err == nil
	}
	return w
}

// Gather implements [prometheus.Gatherer]. Only the leader has the metrics of the services.
func (n *node) Gather() ([]*dto.MetricFamily, error) {
	if running := n.leading.Load(); running != nil {
		return running.metrics.registry.Gather()
	}
	return prometheus.Gatherers{}.Gather()
}

// controlRoutes passes commands on to the leader. Without one, a backup or a verification uses this node's own replica.
func (n *node) controlRoutes() http.Handler {
	leader := n.proxy(controlChannel, func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, err.Error(), http.StatusBadGateway)
	})
	routes := http.NewServeMux()
	routes.HandleFunc("GET /nodes", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(n.cluster.Nodes()) // An error means that the command has disconnected.
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if db := n.cluster.DB(); db != nil && r.Method == http.MethodGet && !n.cluster.Ready() {
			controlRoutes(db).ServeHTTP(w, r)
		} else {
			leader.ServeHTTP(w, r)
		}
	})
	return routes
}

// ClusterNodes asks the node that is running on a data folder what it knows of its cluster.
func ClusterNodes(ctx context.Context, data string) (nodes []system.ClusterNode, err error) {
	response, err := callControl(ctx, data, http.MethodGet, "/nodes")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&nodes)
	return nodes, err
}

// LeaveCluster turns the data folder of a stopped node into that of a single server; see [cluster.Leave].
func LeaveCluster(data, keyFile string) error {
	key, err := ReadSecretKey(keyFile, data)
	if err != nil {
		return err
	}
	return cluster.Leave(data, key)
}
