package room

import (
	"cmp"
	"slices"

	"meetclub/backend/base/fault"
)

// These limits bound the chat files that one room keeps on the server's disk.
const (
	maxFileSize  = 50 << 20
	maxFilesSize = 1 << 30
	maxFiles     = 200
)

// These errors refuse an upload or a download.
var (
	ErrFileSize  = fault.Define(fault.TooLarge, "chat_file_too_large", "文件不能超过 50 MB", "A file has at most 50 MB")
	ErrFilesFull = fault.Define(fault.TooLarge, "chat_files_full", "本场会议的文件已达上限（200 个或 1 GB）", "This meeting has all the files that it may (200, or 1 GB)")
	ErrFileCut   = fault.Define(fault.Invalid, "chat_file_cut", "文件为空或未传完", "The file is empty, or did not arrive whole")
	ErrNoFile    = fault.Define(fault.NotFound, "chat_file_not_found", "文件不存在，会议可能已经结束", "There is no such file; the meeting may have ended")
)

// File is an attachment of a chat line. Only those who can read the line learn its ID, which cannot be guessed.
type File struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// Image is the size of an attached image in pixels, so that a page can keep its place while it loads.
type Image struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// ErrNotSeated refuses a seat key that belongs to no seat.
var ErrNotSeated = fault.Define(fault.Forbidden, "not_seated", "您已不在此会议中", "You are no longer in this meeting")

// byKey finds the seat of an HTTP caller, and checks that it has at least the given rank.
func (st *State) byKey(key string, minRank rank) (*seat, error) {
	by := st.find(func(x *seat) bool { return x.Key == key })
	switch {
	case by == nil:
		return nil, ErrNotSeated
	case by.rank() < minRank:
		return nil, fault.ErrForbidden
	}
	return by, nil
}

// An upload is three inputs, because the file's content arrives outside the room's goroutine:
// [UploadStarted], and then either [UploadFinished] or [UploadFailed].

// UploadStarted reserves the space for a file. Applying it sets Err.
type UploadStarted struct {
	SeatKey string
	To      SeatID
	File    File
	Err     error
}

func (u *UploadStarted) applyTo(s *step) {
	var by *seat
	if by, u.Err = s.byKey(u.SeatKey, rankParticipant); u.Err == nil {
		u.Err = cmp.Or(s.CheckExport(), s.checkAudience(by, ChatLine{To: u.To}))
	}
	if u.Err == nil {
		u.Err = s.reserveFile(by, u.File)
	}
}

// UploadFinished posts a file to the chat, as [Say] posts text. Applying it sets Err.
type UploadFinished struct {
	SeatKey string
	To      SeatID
	File    File
	Image   Image
	Err     error
}

func (u *UploadFinished) applyTo(s *step) {
	by, err := s.byKey(u.SeatKey, rankParticipant)
	switch {
	case err != nil:
		u.Err = err
	case !slices.Contains(s.Files, u.File): // The room ended and opened again during the upload.
		u.Err = ErrNoSeat
	default:
		line := ChatLine{To: u.To, File: u.File, Image: u.Image}
		if u.Err = cmp.Or(s.CheckExport(), s.checkAudience(by, line)); u.Err == nil {
			u.Err = s.post(by, line)
		}
	}
}

// UploadFailed gives back the space that was reserved for a file.
type UploadFailed struct{ File File }

func (u UploadFailed) applyTo(s *step) {
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return f == u.File })
}

// reserveFile counts a file against the limits before its content arrives, so that parallel uploads cannot exceed them
// together.
func (s *step) reserveFile(by *seat, f File) error {
	total := f.Size
	for _, other := range s.Files {
		total += other.Size
	}
	switch {
	case f.Size <= 0:
		return ErrFileCut
	case f.Size > maxFileSize:
		return ErrFileSize
	case total > maxFilesSize || len(s.Files) == maxFiles:
		return ErrFilesFull
	}
	if err := s.checkChatRate(by); err != nil {
		return err
	}
	s.Files = append(s.Files, f)
	return nil
}

// DeleteFile is the effect that removes a chat file from the disk.
type DeleteFile File

// deleteFile deletes the attachment of a line, if it has one.
func (s *step) deleteFile(f File) {
	if i := slices.Index(s.Files, f); i >= 0 {
		s.Files = slices.Delete(s.Files, i, i+1)
		s.emit(DeleteFile(f))
	}
}
