package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"meetclub/backend/base/store"
	"meetclub/backend/server/certs"
	"meetclub/backend/server/cluster"
)

// In a cluster the database holds the certificates and their keys, so that all nodes have the same. Each node also copies
// them to its own tls folder, where a backup and a node without a leader find them.

// certificateFiles maps paths inside the tls folder to contents. As a change, it has nil for a file to delete.
type certificateFiles map[string][]byte

var clusterCertificates = store.Value[certificateFiles]{Name: "cluster.certificates", Default: func() certificateFiles { return certificateFiles{} }}

func readCertificateFolder(data string) (certificateFiles, error) {
	files, folder := certificateFiles{}, os.DirFS(filepath.Join(data, tlsFolder))
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// adoptCertificates gives a new cluster the certificates of the server that it is founded from.
func adoptCertificates(db *store.DB, data string) error {
	files, err := readCertificateFolder(data)
	if err != nil {
		return err
	}
	return db.Update(func(tx *store.Tx) error { return clusterCertificates.Put(tx, files) })
}

// An exchange applies a change to the cluster's certificates, and returns all of them.
type exchange func(ctx context.Context, change certificateFiles) (certificateFiles, error)

func exchangeWith(db *store.DB) exchange {
	return func(_ context.Context, change certificateFiles) (certificateFiles, error) {
		return store.Write(db, func(tx *store.Tx) (certificateFiles, error) {
			files, err := clusterCertificates.Get(tx)
			if err != nil || len(change) == 0 {
				return files, err
			}
			for name, content := range change {
				if files[name] = content; content == nil {
					delete(files, name)
				}
			}
			return files, clusterCertificates.Put(tx, files)
		})
	}
}

// storedCertificates are the leader's own stores.
func storedCertificates(db *store.DB) certificateStores {
	return func(subfolder string) certs.Store { return exchangeStore{exchangeWith(db), subfolder, nil} }
}

func serveCertificates(db *store.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var files certificateFiles
		err := json.NewDecoder(r.Body).Decode(&files)
		if err == nil {
			files, err = exchangeWith(db)(r.Context(), files)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		_ = json.NewEncoder(w).Encode(files) // An error means that the node has disconnected.
	}
}

// sharedCertificates is a node's way to the leader's certificates.
type sharedCertificates struct {
	data   string
	leader http.RoundTripper
	mu     sync.Mutex // It guards the tls folder.
}

func (s *sharedCertificates) stores(subfolder string) certs.Store {
	return exchangeStore{s.exchange, subfolder, certificateFolder(s.data)(subfolder)}
}

// refresh is the periodic job that keeps the tls folder current.
func (s *sharedCertificates) refresh(ctx context.Context, _ time.Time) error {
	for {
		_, err := s.exchange(ctx, nil)
		if !errors.Is(err, cluster.ErrNoLeader) {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

func (s *sharedCertificates) exchange(ctx context.Context, change certificateFiles) (files certificateFiles, err error) {
	body, encodeErr := json.Marshal(change)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://leader/certificates", bytes.NewReader(body))
	if err := errors.Join(encodeErr, err); err != nil {
		return nil, err
	}
	response, err := s.leader.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the leader answered %s", response.Status)
	}
	if err := json.NewDecoder(response.Body).Decode(&files); err != nil {
		return nil, err
	}
	return files, s.copyToFolder(ctx, files)
}

func (s *sharedCertificates) copyToFolder(ctx context.Context, files certificateFiles) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	present, err := readCertificateFolder(s.data)
	in := certificateFolder(s.data)
	for name, content := range files {
		if !bytes.Equal(present[name], content) {
			err = errors.Join(err, in(path.Dir(name)).Put(ctx, path.Base(name), content))
		}
	}
	for name := range present {
		if files[name] == nil {
			err = errors.Join(err, in(path.Dir(name)).Delete(ctx, path.Base(name)))
		}
	}
	return err
}

// exchangeStore implements [certs.Store] for one subfolder.
type exchangeStore struct {
	exchange  exchange
	subfolder string
	copies    certs.Store // It is read while there is no leader. The leader itself has none.
}

func (s exchangeStore) Get(ctx context.Context, name string) ([]byte, error) {
	files, err := s.exchange(ctx, nil)
	if err != nil && s.copies != nil {
		if content, missing := s.copies.Get(ctx, name); missing == nil {
			return content, nil
		}
	}
	content := files[path.Join(s.subfolder, name)]
	if err == nil && content == nil { // Only the leader can say that, or two nodes might each create an authority.
		err = certs.ErrMissing
	}
	return content, err
}

func (s exchangeStore) Put(ctx context.Context, name string, content []byte) error {
	_, err := s.exchange(ctx, certificateFiles{path.Join(s.subfolder, name): content})
	return err
}

func (s exchangeStore) Delete(ctx context.Context, name string) error { return s.Put(ctx, name, nil) }

// lateCertificates opens the private CA at the first handshake, because a new node has to get it from the leader.
type lateCertificates struct {
	certs.Source // It is nil until then. Root and Expiry are asked only of the leader's own source.

	open func() (certs.Source, error)
	mu   sync.Mutex
}

func (l *lateCertificates) Certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Source == nil {
		opened, err := l.open()
		if err != nil {
			return nil, err
		}
		l.Source = opened
	}
	return l.Source.Certificate(hello)
}
