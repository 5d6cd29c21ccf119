package recording

import (
	"io/fs"
	"os"
	"path/filepath"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/media/capture"
)

// ErrDiskFull stops a recording when only the reserve is left, so that the database still has space.
var ErrDiskFull = fault.Define(fault.TooLarge, "disk_full", "服务器磁盘空间不足，请联系管理员", "The server’s disk is nearly full; please tell an administrator")

// Part is one file of a recording that is ready.
type Part string

// The parts.
const (
	Video     Part = "video"
	Audio     Part = "audio"
	Chat      Part = "chat"
	Thumbnail Part = "thumbnail"
	Voices    Part = "voices" // Each microphone by itself, for a later transcript. It is never served.
)

// These parts are not files on disk. They are made from the transcript when they are downloaded.
const (
	PlainText Part = "text"
	WebVTT    Part = "vtt"
	SubRip    Part = "srt"
)

// IsTranscript reports whether the part is a form of the transcript.
func (p Part) IsTranscript() bool { return p == PlainText || p == WebVTT || p == SubRip }

// Extension returns the file name extension of the part, with its dot.
func (p Part) Extension() string {
	return map[Part]string{Video: ".mp4", Audio: ".m4a", Chat: ".txt", Thumbnail: ".jpg", Voices: ".gob", PlainText: ".txt", WebVTT: ".vtt", SubRip: ".srt"}[p]
}

// FileName returns the name of the part's file.
func (p Part) FileName() string { return string(p) + p.Extension() }

// In returns the path of the part's file in a folder.
func (p Part) In(folder string) string { return filepath.Join(folder, p.FileName()) }

// Of returns the name of one recording's part in [Disk.Files].
func (p Part) Of(key string) string { return key + "/" + p.FileName() }

// CaptureName is the folder of a recording's captured tracks.
const CaptureName = "tape"

// Disk is where recordings are stored. Each has a folder below Root, named by its key. With a remote store, that
// folder is only where files are made, and wait to be uploaded.
type Disk struct {
	Root    string
	Reserve int64 // the bytes that recording leaves free
	blob.Backing
}

// Files returns the recordings' files, on the disk and in the remote store.
func (d Disk) Files() blob.Area { return d.Area(d.Root, "recordings") }

// Replica returns the copy of a recording's capture in the remote store. Its Store is nil if there is none.
func (d Disk) Replica(key string) *capture.Replica {
	return &capture.Replica{Folder: d.CaptureFolder(key), Store: d.Files().Remote, Name: key + "/" + CaptureName}
}

// Folder returns a recording's folder. It holds the parts, and also the capture until the parts have been verified.
func (d Disk) Folder(key string) string { return filepath.Join(d.Root, key) }

// CaptureFolder returns the folder of a recording's captured tracks, from which the parts are composed.
func (d Disk) CaptureFolder(key string) string { return filepath.Join(d.Root, key, CaptureName) }

// Free returns the free space on the disk, in bytes.
func (d Disk) Free() (int64, error) {
	if err := os.MkdirAll(d.Root, 0o700); err != nil {
		return 0, err
	}
	return freeBytes(d.Root)
}

// Check returns [ErrDiskFull] if the free space is below the reserve.
func (d Disk) Check() error {
	free, err := d.Free()
	if err == nil && free < d.Reserve {
		return ErrDiskFull
	}
	return err
}

// SizeOf returns the total size of the files in a folder, in bytes.
func SizeOf(folder string) (bytes int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // A file that cannot be read counts as empty.
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
