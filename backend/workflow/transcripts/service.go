// Package transcripts is the workflow of a transcript after it has been spoken: reading, correcting and searching it,
// making one for a recording that has none, and writing and sending its minutes. It writes the lines, the minutes, the
// transcripts' records and the audit log. Sharing, exporting and deleting a transcript are in package recordings.
package transcripts

import (
	"errors"
	"log/slog"
	"sync"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/recordings"
)

// Service is safe for concurrent use, as long as only one goroutine calls each of its two jobs,
// [Service.TranscribePending] and [Service.WritePendingMinutes].
type Service struct {
	DB         *store.DB
	Recordings *recordings.Service
	Log        *slog.Logger
	DomainFlag string // the --domain flag, which overrides the domain in the settings

	TranscriptionQueued, MinutesQueued, MailQueued func() // Each wakes a job.

	progress sync.Map // It maps the ID of a video or a transcript that a job is working on to the part that is done.
}

// Progress is from 0 to 1 for the video that is being transcribed, and for the transcript whose minutes are being
// written. It is 0 for the others.
func (s *Service) Progress(id store.ID) float64 {
	noted, _ := s.progress.Load(id)
	done, _ := noted.(float64)
	return done
}

// Append adds lines to the transcript of the room in which a recording was made, and creates it if need be.
func Append(tx *store.Tx, of *recording.Recording, lines ...transcript.Line) error {
	record, err := of.Transcript(tx)
	if err != nil {
		return err
	}
	for _, line := range lines {
		record.Extend(line.At, line.Length)
	}
	if err := recording.Recordings.Put(tx, record); err != nil {
		return err
	}
	return transcript.Append(tx, record.ID, lines...)
}

// ownTranscript returns one of the caller's transcripts that is not in the bin.
func ownTranscript(tx *store.Tx, by workflow.Caller, id store.ID) (*recording.Recording, error) {
	record, err := recordings.Own(tx, by, id)
	if err == nil && (record.Kind != recording.KindTranscript || record.InBin()) {
		return nil, recording.ErrNoRecording
	}
	return record, err
}

// Correct changes a line in one of the caller's transcripts. A nil argument changes nothing. Text fills a gap.
func (s *Service) Correct(by workflow.Caller, id store.ID, name, text *string) error {
	return s.editLine(by, id, fault.NewText("修改了一句", "changed a line"), func(tx *store.Tx, line *transcript.Line) (err error) {
		workflow.SetIfGiven(&line.Name, name)
		workflow.SetIfGiven(&line.Text, text)
		if line.Name, err = normalize.Optional(line.Name, normalize.MaxName); err != nil {
			return fault.InField("name", err)
		}
		if line.Text, err = normalize.Required(line.Text, transcript.MaxText); err != nil {
			return fault.InField("text", err)
		}
		line.Gap = false
		return transcript.Lines.Put(tx, line)
	})
}

// DeleteLine deletes a line from one of the caller's transcripts, for good.
func (s *Service) DeleteLine(by workflow.Caller, id store.ID) error {
	return s.editLine(by, id, fault.NewText("删除了一句", "deleted a line"), func(tx *store.Tx, _ *transcript.Line) error {
		return transcript.Lines.Delete(tx, id)
	})
}

// editLine logs where a change was made and not its words, because administrators read the audit log.
func (s *Service) editLine(by workflow.Caller, id store.ID, what fault.Text, change func(*store.Tx, *transcript.Line) error) error {
	return s.DB.Update(func(tx *store.Tx) error {
		line, err := transcript.Lines.Get(tx, id)
		if err != nil {
			return err
		}
		record, err := ownTranscript(tx, by, line.Transcript)
		if err != nil {
			return transcript.ErrNoLine.WithCause(err)
		}
		where := fault.Untranslated(transcript.Clock(line.At.Sub(record.StartedAt)))
		return errors.Join(holds.Check(tx, (*holds.Scope).Recording, record), change(tx, line), recordings.Audit(tx, by.Actor(), audit.CorrectedTranscript, record, what, where))
	})
}
