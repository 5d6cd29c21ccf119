package recordings

import (
	"context"
	"errors"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media/capture"
	"meetclub/backend/model/recording"
)

const (
	// tolerableLoss is how much of a segment's end may be missing before it is worth waiting for the node that has it.
	tolerableLoss = 10 * time.Second
	// patience is how long a recording waits for that node. It is then composed from what there is.
	patience = 24 * time.Hour
)

// These errors make a recording wait, and are shown as the reason.
var (
	errAwaitsStore = fault.Define(fault.Upstream, "recording_awaits_store", "文件存储暂时无法访问。恢复后，录制会自动生成。",
		"The file store cannot be reached. Once it is back, the recording is composed by itself.")
	errAwaitsNode = fault.Define(fault.Upstream, "recording_awaits_node", "录制素材在集群的另一个节点上。取得素材后，录制会自动生成。",
		"Captured tracks are on another node of the cluster. Once they can be had, the recording is composed by itself.")
)

// A wait is the state of a recording whose capture cannot be had yet.
type wait struct {
	why     fault.Text
	since   time.Time // when it began to wait for this reason
	partial time.Time // when a part of the capture was first here; zero if none has been
	next    time.Time // when to look again
}

func (s *Service) waitOf(id store.ID) wait {
	noted, _ := s.waits.Load(id)
	w, _ := noted.(wait)
	return w
}

// putOff makes a recording wait, if that is what the error asks for. It looks again less often as the wait grows.
func (s *Service) putOff(r *recording.Recording, err error, now time.Time) bool {
	if !errors.Is(err, errAwaitsStore) && !errors.Is(err, errAwaitsNode) {
		return false
	}
	w := s.waitOf(r.ID)
	if why := problemOf(err); why != w.why {
		s.Log.Warn("a recording waits for its capture", "recording", r.ID, "error", err)
		w.why, w.since = why, now
	}
	if w.partial.IsZero() && len(capture.Segments(s.Disk.CaptureFolder(r.Key))) > 0 {
		w.partial = now
	}
	w.next = now.Add(min(now.Sub(w.since)/4, time.Minute))
	s.waits.Store(r.ID, w)
	return true
}

// gatherCapture brings all of a recording's capture onto this machine's disk. It needs the remote store only for segments
// that were recorded elsewhere.
func (s *Service) gatherCapture(ctx context.Context, r *recording.Recording, now time.Time) error {
	replica := s.Disk.Replica(r.Key)
	allHere := len(capture.Segments(replica.Folder)) > 0
	for i := range r.Segments {
		allHere = allHere && replica.RecordedHere(i+1)
	}
	if allHere {
		return nil
	}
	if s.Disk.Failing() {
		return errAwaitsStore
	} else if s.Disk.Remote != nil {
		if err := replica.Fetch(ctx, s.Disk.Check); errors.Is(err, blob.ErrUnavailable) {
			return errAwaitsStore.WithCause(err)
		} else if err != nil {
			return err
		}
	}
	if !s.Disk.Clustered {
		return nil
	} else if len(capture.Segments(replica.Folder)) == 0 {
		return errAwaitsNode
	}
	if partial := s.waitOf(r.ID).partial; !partial.IsZero() && now.Sub(partial) > patience {
		return nil
	}
	for i, noted := range r.Segments {
		if capture.Length(replica.Folder, i+1) < noted-tolerableLoss {
			return errAwaitsNode
		}
	}
	return nil
}
