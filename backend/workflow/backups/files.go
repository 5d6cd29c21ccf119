package backups

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/store"
)

const storeFolder = "backups"

// pruned names the backups that a cluster has given up, newest first. Each node deletes its own when it next leads.
var pruned = store.Value[[]string]{Name: "backups.pruned"}

// maxPruned is more than half a year of the most frequent schedule.
const maxPruned = 1000

func (s *Service) files() blob.Area { return s.Area(s.Folder, storeFolder) }

// Place tells an administrator where the backups go.
func (s *Service) Place() string {
	if s.Remote != nil {
		return s.Remote.Address(storeFolder)
	}
	return s.Folder
}

// missing returns the files of the good runs that are known to be gone. One that may be on another node, or in a store
// that does not answer, is not.
func (s *Service) missing(runs []Run) map[string]bool {
	missing := map[string]bool{}
	for _, run := range runs {
		onOtherNode := s.Clustered && (s.Remote == nil || run.Waiting)
		if _, err := os.Stat(s.files().Local.Path(run.File)); err != nil && !run.Failed() && !onOtherNode {
			missing[run.File] = true
		}
	}
	if s.Remote == nil || len(missing) == 0 {
		return missing
	} else if s.Failing() {
		return nil
	}
	stored, err := s.files().Remote.List(context.Background(), "")
	if err != nil {
		return nil
	}
	for _, file := range stored {
		delete(missing, file.Name)
	}
	return missing
}

// remove deletes a backup wherever it is.
func (s *Service) remove(ctx context.Context, run Run) error {
	name := filepath.Base(run.File)
	if s.Clustered {
		err := s.DB.Update(func(tx *store.Tx) error {
			names, err := pruned.Get(tx)
			if err != nil || slices.Contains(names, name) {
				return err
			}
			return pruned.Put(tx, append([]string{name}, names[:min(len(names), maxPruned-1)]...))
		})
		if err != nil {
			return err
		}
	}
	if err := s.files().Local.Delete(ctx, name); err != nil || s.Remote == nil {
		return err
	} else if s.Failing() {
		return blob.ErrUnavailable
	}
	return s.files().Remote.Delete(ctx, name)
}

// move uploads a backup if it is on this disk, and then deletes it from the disk. It returns the bytes that it moved.
func (s *Service) move(ctx context.Context, run Run) (int64, error) {
	name := filepath.Base(run.File)
	info, err := os.Stat(s.files().Local.Path(name))
	if err != nil || run.Failed() {
		return 0, nil //nolint:nilerr // It has been moved already, or is on another node.
	}
	if err := s.files().Upload(ctx, name); err != nil {
		return 0, err
	}
	return info.Size(), s.files().Local.Delete(ctx, name)
}

// catchUp deletes this node's backups that another has pruned, and uploads those that wait for the remote store.
func (s *Service) catchUp(ctx context.Context) error {
	if s.Backing == (blob.Backing{}) {
		return nil
	}
	stale, staleErr := store.Read(s.DB, pruned.Get)
	plan, runs, err := s.read()
	if err := errors.Join(staleErr, err); err != nil {
		return err
	}
	for _, name := range stale {
		err = errors.Join(err, s.files().Local.Delete(ctx, name))
	}
	if s.Remote == nil || s.Failing() {
		return err
	}
	changed := false
	for i, run := range runs {
		if run.Waiting {
			moved, moveErr := s.move(ctx, run)
			runs[i].Waiting, changed, err = moved == 0, changed || moved > 0, errors.Join(err, moveErr)
		}
	}
	if !changed {
		return err
	}
	runs, pruneErr := s.prune(ctx, runs, plan.Keep)
	return errors.Join(err, pruneErr, s.DB.Update(func(tx *store.Tx) error { return history.Put(tx, runs) }))
}

// MoveAll moves the backups of the history that are on this disk to the remote store, and reports each. It only reads the
// database, and stops at the first error.
func (s *Service) MoveAll(ctx context.Context, report func(file string, bytes int64)) error {
	_, runs, err := s.read()
	for _, run := range runs {
		if moved, err := s.move(ctx, run); err != nil {
			return err
		} else if moved > 0 {
			report(run.File, moved)
		}
	}
	return err
}
