package server

import (
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"meetclub/backend/api/rest"
	"meetclub/backend/base/store"
	"meetclub/backend/media"
	"meetclub/backend/model/account"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/webhook"
	"meetclub/backend/workflow/live"
	"meetclub/backend/workflow/system"
)

// metrics holds the Prometheus collectors. No label identifies a person or a meeting.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
}

func newMetrics(db *store.DB, rooms *live.Rooms, engine media.Engine, disk recording.Disk, reach rest.Reach) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	define := promauto.With(prometheus.WrapRegistererWithPrefix("meetclub_", m.registry))
	m.requests = define.NewHistogramVec(prometheus.HistogramOpts{Name: "http_request_duration_seconds", Help: "Requests, without sockets."}, []string{"status"})

	gauge := func(name, help string, read func() (int, error)) {
		define.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			value, err := read()
			if err != nil {
				return math.NaN()
			}
			return float64(value)
		})
	}
	gauge("rooms", "Running rooms.", func() (int, error) { return len(rooms.List()), nil })
	gauge("people", "People in them, waiting ones included.", func() (people int, _ error) {
		for _, room := range rooms.List() {
			people += room.People
		}
		return people, nil
	})
	gauge("users", "Accounts.", func() (int, error) { return store.Read(db, account.Users.Count) })
	gauge("webhooks_waiting", "Events that have yet to be delivered.", func() (int, error) { return store.Read(db, webhook.QueueLength) })
	gauge("recordings_waiting", "Recordings that have yet to be composed.", func() (int, error) {
		waiting, err := store.Read(db, func(tx *store.Tx) ([]*recording.Recording, error) {
			return recording.WithStatus(tx, recording.Processing)
		})
		return len(waiting), err
	})
	gauge("disk_free_bytes", "Left on the disk of the recordings.", func() (int, error) {
		free, err := disk.Free()
		return int(free), err
	})
	if reach.Expiry != nil {
		gauge("certificate_expiry_timestamp_seconds", "When the HTTPS certificate ends.", func() (int, error) { return int(max(0, reach.Expiry().Unix())), nil })
	}
	if meter, ok := engine.(media.Meter); ok {
		define.NewCounterFunc(prometheus.CounterOpts{Name: "media_sent_packets_total", Help: "RTP sent over UDP."}, func() float64 { return float64(meter.Sent().Packets) })
		define.NewCounterFunc(prometheus.CounterOpts{Name: "media_sent_bytes_total", Help: "The size of those packets."}, func() float64 { return float64(meter.Sent().Bytes) })
		define.NewGaugeFunc(prometheus.GaugeOpts{Name: "media_load_ratio", Help: "The share of the cores that forwarding keeps busy."}, meter.Load)
	}
	return m
}

func (m *metrics) observeRequest(status int, took time.Duration) {
	m.requests.WithLabelValues(strconv.Itoa(status)).Observe(took.Seconds())
}

// nodeMetrics collects what one node of a cluster knows of all of them.
type nodeMetrics func() []system.ClusterNode

var (
	nodeInfo   = prometheus.NewDesc("meetclub_cluster_node_info", "Always 1.", []string{"node", "role", "version"}, nil)
	nodeLag    = prometheus.NewDesc("meetclub_cluster_node_lag", "Entries of the log that a node is behind the leader.", []string{"node"}, nil)
	nodeTerm   = prometheus.NewDesc("meetclub_cluster_node_term", "It rises with each election.", []string{"node"}, nil)
	spareNodes = prometheus.NewDesc("meetclub_cluster_spare_nodes", "How many more nodes can be lost.", nil, nil)
)

func (nodeMetrics) Describe(chan<- *prometheus.Desc) {} // That makes it an unchecked collector, whose labels may change.

func (list nodeMetrics) Collect(to chan<- prometheus.Metric) {
	nodes := list()
	to <- prometheus.MustNewConstMetric(spareNodes, prometheus.GaugeValue, float64(system.SpareNodes(nodes)))
	for _, node := range nodes {
		to <- prometheus.MustNewConstMetric(nodeInfo, prometheus.GaugeValue, 1, node.Address, string(node.Role), node.Version)
		if node.Role != system.Unreachable {
			to <- prometheus.MustNewConstMetric(nodeLag, prometheus.GaugeValue, float64(node.Lag), node.Address)
			to <- prometheus.MustNewConstMetric(nodeTerm, prometheus.GaugeValue, float64(node.Term), node.Address)
		}
	}
}

// serveMetrics exposes the metrics and pprof without authentication, unless address is empty. It leaves out pprof's
// cmdline endpoint, because the command line may contain a secret.
func (s *Server) serveMetrics(address string, ofServices prometheus.Gatherer, more ...prometheus.Collector) error {
	if address == "" {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("--metrics: %w", err)
	}
	ofProcess := prometheus.NewRegistry()
	ofProcess.MustRegister(append(more, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))...)
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{ofProcess, ofServices}, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	s.onClose(servePrivate(listener, routes))
	return nil
}
