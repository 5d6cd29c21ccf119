package recordings

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"meetclub/backend/base/blob"
	"meetclub/backend/model/recording"
)

// transcribingFolder holds a copy of the audio that is being transcribed. Backups leave out folders with such a name.
const transcribingFolder = "draft-transcribing"

// localParts lists the composed files in a recording's folder, and returns their total size. The video comes last, so a
// store that has the video has them all.
func localParts(disk recording.Disk, key string) (parts []blob.Info, size int64, err error) {
	entries, err := os.ReadDir(disk.Folder(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	for _, entry := range entries {
		info, err := os.Stat(disk.Files().Local.Path(key + "/" + entry.Name()))
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			continue
		} else if err != nil {
			return nil, 0, err
		}
		at := 0
		if entry.Name() == recording.Video.FileName() {
			at = len(parts)
		}
		parts, size = slices.Insert(parts, at, blob.Info{Name: entry.Name(), Size: info.Size()}), size+info.Size()
	}
	return parts, size, err
}

// uploadParts gives the remote store the composed files that it lacks.
func uploadParts(ctx context.Context, disk recording.Disk, key string) error {
	parts, _, err := localParts(disk, key)
	if err != nil || len(parts) == 0 {
		return err
	}
	stored, err := disk.Files().Remote.List(ctx, key)
	for _, part := range parts {
		if err == nil && !slices.Contains(stored, part) {
			err = disk.Files().Upload(ctx, key+"/"+part.Name)
		}
	}
	return err
}

// dropCapture deletes the capture of a ready recording from the disk. A node deletes its capture as soon as its own parts
// have been accepted. So if parts of another size lie beside the capture, another node has composed it, and they go too.
func dropCapture(disk recording.Disk, r *recording.Recording) error {
	if !disk.Clustered {
		return os.RemoveAll(disk.CaptureFolder(r.Key))
	}
	// The parts are measured first. If the capture is still there afterwards, no mover was deleting them meanwhile.
	parts, size, err := localParts(disk, r.Key)
	if _, gone := os.Stat(disk.CaptureFolder(r.Key)); err != nil || gone != nil {
		return err
	}
	if size == r.Size && size > 0 {
		return os.RemoveAll(disk.CaptureFolder(r.Key))
	}
	for _, part := range parts { // They go before the capture, without which they would look like the accepted ones.
		if err := os.RemoveAll(disk.Files().Local.Path(r.Key + "/" + part.Name)); err != nil {
			return err
		}
	}
	return os.RemoveAll(disk.Folder(r.Key))
}

// dropStoredCapture deletes the capture of a ready recording from the remote store, if its video has arrived there.
func dropStoredCapture(ctx context.Context, disk recording.Disk, key string) error {
	remote := disk.Files().Remote
	video, err := remote.Open(ctx, recording.Video.Of(key))
	if errors.Is(err, blob.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(video.Close(), blob.DeleteAll(ctx, remote, key+"/"+recording.CaptureName))
}

// borrowAudio returns a folder on disk that holds a recording's voices, or else its mix. Call release when it is no longer
// needed. Only one folder can be borrowed at a time.
func (s *Service) borrowAudio(ctx context.Context, key string) (folder string, release func(), err error) {
	part := recording.Voices
	file, err := s.Disk.Files().Open(ctx, part.Of(key))
	if errors.Is(err, blob.ErrNotFound) || errors.Is(err, blob.ErrElsewhere) { // The first release kept no voices.
		part = recording.Audio
		file, err = s.Disk.Files().Open(ctx, part.Of(key))
	}
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	if s.Disk.Remote == nil {
		return s.Disk.Folder(key), func() {}, nil
	}
	// Even a file on the disk is copied, because the mover may take it away at any moment.
	folder = s.Disk.Folder(transcribingFolder)
	release = func() { _ = os.RemoveAll(folder) } // If this fails, the next call tries again.
	if err := errors.Join(s.Disk.Check(), os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return "", nil, err
	}
	copied, err := os.OpenFile(part.In(folder), os.O_WRONLY|os.O_CREATE, 0o600)
	if err == nil {
		_, err = io.Copy(copied, file)
		err = errors.Join(err, copied.Close())
	}
	if err != nil {
		release()
	}
	return folder, release, err
}
