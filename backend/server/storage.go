package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
	"meetclub/backend/connector/s3"
	"meetclub/backend/model/recording"
	"meetclub/backend/server/cluster"
	"meetclub/backend/workflow/backups"
	"meetclub/backend/workflow/recordings"
)

const (
	// uploadInterval is how often running recordings are uploaded, and so about the most that a dying node loses of them.
	uploadInterval = 5 * time.Second
	// lastUploadTimeout bounds the upload with which a server stops, because a cluster may be waiting for its next leader.
	lastUploadTimeout = 3 * time.Second
)

// Storage says where files live. With the zero value, that is the data folder.
type Storage struct {
	s3.Config
	Interval time.Duration // shortened by tests; 0 is [uploadInterval]

	backing blob.Backing
}

func (s Storage) uploads() time.Duration { return cmp.Or(s.Interval, uploadInterval) }
func (s Storage) sweeps() time.Duration  { return 3 * s.uploads() }

func (c Config) disk() recording.Disk {
	return recording.Disk{Root: filepath.Join(c.Data, "recordings"), Reserve: c.ReserveMB << 20, Backing: c.Storage.backing}
}

// openStorage completes the configuration with the store, and keeps checking that it works. A store that is down does not
// keep the server from starting.
func (s *Server) openStorage(config *Config) error {
	config.Storage.backing = blob.Backing{Clustered: config.Cluster.Address != ""}
	if !config.Storage.On() {
		return nil
	}
	bucket, err := s3.Open(config.Storage.Config)
	if err != nil {
		return err
	}
	config.Storage.backing.Remote = bucket
	log, failing, checked := config.Log, false, time.Time{}
	s.startJob(log, "file store", config.Storage.uploads(), func(ctx context.Context, now time.Time) error {
		if bucket.Problem() == nil && now.Sub(checked) < jobInterval {
			return nil
		}
		switch err := bucket.Check(ctx); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && !failing:
			log.Error("the file store is failing, so new files wait on this disk", "store", bucket.Address(""), "error", err)
		case err == nil && failing:
			log.Info("the file store works again", "store", bucket.Address(""))
		}
		failing, checked = bucket.Problem() != nil, now
		return nil
	})
	return nil
}

// startMover starts the jobs that keep the recordings' files in their place. Call it before the rooms are opened, so that
// the last upload comes after they have stopped capturing.
func (s *services) startMover(config Config) {
	if config.Storage.backing == (blob.Backing{}) {
		return
	}
	mover := &recordings.Mover{DB: s.db, Disk: config.disk()}
	s.onClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), lastUploadTimeout)
		defer cancel()
		if mover.Disk.Remote != nil && !mover.Disk.Failing() {
			_ = mover.UploadRunning(ctx, time.Now()) // What is left goes up when this node runs again.
		}
		return nil
	})
	s.startJob(config.Log, "uploading captures", config.Storage.uploads(), mover.UploadRunning)
	s.startJob(config.Log, "moving recordings", config.Storage.sweeps(), mover.Sweep)
	s.startJob(config.Log, "purging the file store", config.Storage.sweeps(), mover.FinishPurges)
	s.startJob(config.Log, "sweeping the file store", time.Hour, mover.SweepStore)
}

// sweepAsFollower returns the job with which a former leader uploads what it still holds, and deletes what has become stale.
func (n *node) sweepAsFollower() job {
	mover := &recordings.Mover{Disk: n.config.disk()}
	return func(ctx context.Context, now time.Time) error {
		if mover.DB = n.cluster.DB(); mover.DB == nil || !n.cluster.Ready() || n.leading.Load() != nil {
			return nil
		}
		return mover.Sweep(ctx, now)
	}
}

// storeNote is the file in which a server tells commands where its store is. Its folder is emptied at each start.
func storeNote(data string) string { return filepath.Join(filepath.Dir(controlSocket(data)), "store") }

func noteStore(config Config) {
	if remote := config.Storage.backing.Remote; remote != nil {
		_ = os.WriteFile(storeNote(config.Data), []byte(remote.Address("")), 0o600) // Without the note, move-files refuses to run.
	}
}

// StoreOf returns the address of the store that the last server on a data folder was started with, or "" if it had none.
func StoreOf(data string) string {
	address, _ := os.ReadFile(storeNote(data))
	return string(address)
}

// MoveFiles moves the recordings and scheduled backups of a data folder into the configured store, and reports each. A
// server may be running on the folder, if it uses the same store.
func MoveFiles(ctx context.Context, config Config, movedRecording func(recordings.MoveProgress), movedBackup func(file string, bytes int64)) error {
	if err := requireDataFolder(config.Data); err != nil {
		return err
	} else if !config.Storage.On() {
		return errors.New("name the store with --s3-endpoint and --s3-bucket, as for serve")
	}
	bucket, err := s3.Open(config.Storage.Config)
	if err != nil {
		return err
	}
	if Running(config.Data) && StoreOf(config.Data) != bucket.Address("") {
		return fmt.Errorf("the running server does not use %s, and would lose its files; restart it with the same --s3 flags first", bucket.Address(""))
	}
	if err := bucket.Check(ctx); err != nil {
		return fmt.Errorf("the store cannot be used: %w", err)
	}
	key, err := ReadSecretKey(config.SecretKey, config.Data)
	if err != nil {
		return err
	}
	db, release, err := openCopy(ctx, config.Data)
	if err != nil {
		return err
	}
	defer release()
	if err := db.Unlock(key); err != nil { // The history of the backups is among the encrypted values.
		return fmt.Errorf("--secret-key: %w", err)
	}
	config.Storage.backing = blob.Backing{Remote: bucket, Clustered: cluster.IsNode(config.Data)}
	if err := (&recordings.Mover{DB: db, Disk: config.disk()}).MoveAll(ctx, movedRecording); err != nil {
		return err
	}
	folder := cmp.Or(config.BackupFolder, filepath.Join(config.Data, "backups"))
	return (&backups.Service{DB: db, Folder: folder, Backing: config.Storage.backing}).MoveAll(ctx, movedBackup)
}

// openCopy opens a data folder's database for reading. A running server holds its lock, and is asked for a snapshot.
func openCopy(ctx context.Context, data string) (db *store.DB, release func(), err error) {
	folder, remove := data, func() {}
	if Running(data) {
		// If the command is killed, the server's next start deletes the copy.
		if folder, err = os.MkdirTemp(filepath.Dir(controlSocket(data)), "copy"); err != nil {
			return nil, nil, err
		}
		remove = func() { _ = os.RemoveAll(folder) }
		err = saveSnapshot(ctx, data, filepath.Join(folder, store.FileName))
	}
	if err == nil {
		db, err = store.OpenReadOnly(folder)
	}
	if err != nil {
		remove()
		return nil, nil, err
	}
	return db, func() {
		_ = db.Close() // Nothing was written.
		remove()
	}, nil
}

func saveSnapshot(ctx context.Context, data, path string) error {
	response, err := callControl(ctx, data, http.MethodGet, "/database")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, response.Body)
	return errors.Join(err, file.Close())
}
