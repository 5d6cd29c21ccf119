package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"meetclub/backend/base/store"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/server/backup"
	"meetclub/backend/server/cluster"
	"meetclub/backend/workflow/backups"
)

// trialFolder is where a scheduled backup is restored on trial. It is in the data folder, so that the database of an
// encrypted backup never lies unencrypted on the backups' disk.
const trialFolder = "backup-trial"

// startBackups starts the job that makes the console's backups.
func (s *services) startBackups(config Config, db *store.DB) (*backups.Service, error) {
	folder, err := filepath.Abs(cmp.Or(config.BackupFolder, filepath.Join(config.Data, "backups")))
	if err != nil {
		return nil, fmt.Errorf("--backup-folder: %w", err)
	}
	// Backups would contain each other in the first two, and the server empties the others.
	for _, taken := range append(backedUpFolders(true), "chat", "control", cluster.Folder, trialFolder) {
		if rest, err := filepath.Rel(filepath.Join(config.Data, taken), folder); err == nil && filepath.IsLocal(rest) {
			return nil, fmt.Errorf("--backup-folder: the server uses %s for something else", filepath.Join(config.Data, taken))
		}
	}
	trial := filepath.Join(config.Data, trialFolder)
	if err := os.RemoveAll(trial); err != nil { // A crash may have left it.
		return nil, err
	}
	reserve := config.ReserveMB << 20
	service := &backups.Service{DB: db, Folder: folder, Backing: config.Storage.backing, SameDisk: func() bool { return !config.Storage.On() && sameDisk(config.Data, folder) }}
	service.Write = func(ctx context.Context, order backups.Order) error {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		return backup.Write(ctx, order.File, backup.Options{
			Data: config.Data, Folders: backedUpFolders(order.Recordings), Snapshot: db.Snapshot, Recipients: order.Recipients,
			Room: recording.Disk{Root: folder, Reserve: reserve}.Check,
			Trial: &backup.Trial{
				Folder: trial, Room: recording.Disk{Root: trial, Reserve: reserve}.Check, Check: func() error { return checkRestored(trial, db.Key()) },
			},
		})
	}
	service.Wake = s.startJob(config.Log, "backups", cmp.Or(config.Storage.Interval, jobInterval), service.Maintain)
	return service, nil
}

// checkRestored opens a restored database as a server would, reads all its pages, and decodes the settings.
func checkRestored(data string, key *store.Key) error {
	db, err := store.OpenWithKey(data, Migrations, key)
	if err != nil {
		return err
	}
	if err = db.Verify(); err == nil {
		_, err = store.Read(db, settings.Stored.Get)
	}
	return errors.Join(err, db.Close())
}
