package transcripts

import (
	"cmp"
	"context"
	"errors"
	"time"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/normalize"
	"meetclub/backend/base/store"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/holds"
	"meetclub/backend/workflow/notify"
	"meetclub/backend/workflow/recordings"
	"meetclub/backend/workflow/transcripts/draft"
)

// draftTimeout bounds one request to the language model, which may run without a GPU.
const draftTimeout = 10 * time.Minute

var (
	errNoLanguageModel = fault.Define(fault.Invalid, "no_language_model", "管理员尚未连接语言模型", "No language model has been connected")
	errStale           = fault.Define(fault.Invalid, "minutes_changed", "纪要已在别处修改，请复制您的内容后重新打开", "The minutes have been changed elsewhere. Copy your text, and open them again")
	errStillWriting    = fault.Define(fault.Invalid, "minutes_writing", "纪要正在生成，请稍候", "The minutes are still being written")

	nothingToSay   = fault.NewText("模型没有写出任何内容，转写可能太短。", "The model wrote nothing. The transcript may be too short.")
	draftingFailed = fault.NewText("纪要生成失败，请稍后重试。管理员可在服务器日志中查看原因。", "The minutes could not be written. Try again later. The server’s log says why.")
)

// Minutes returns the minutes that go with a video or a transcript that the caller has opened. Their owner gets the
// draft. Anyone else who may read the whole transcript gets what was last sent.
func (s *Service) Minutes(by workflow.Caller, id store.ID, pass string) (*transcript.Minutes, error) {
	opened, user, err := s.Recordings.CheckPass(by, id, pass)
	if err != nil {
		return nil, err
	}
	return store.Read(s.DB, func(tx *store.Tx) (*transcript.Minutes, error) {
		source, err := opened.Transcript(tx)
		if err != nil || !readsWhole(tx, user, opened, source) {
			return &transcript.Minutes{}, err
		}
		m, err := transcript.MinutesOf(tx, source.ID)
		if err != nil || user != nil && user.ID == source.OwnerID {
			return m, err
		}
		return &transcript.Minutes{Items: m.Sent.Items, Model: m.Sent.Model, Edited: m.Sent.Edited, Revision: m.Sent.Revision, Sent: m.Sent}, nil
	})
}

// editMinutes stores a change to the minutes of one of the caller's transcripts.
func (s *Service) editMinutes(by workflow.Caller, id store.ID, change func(*store.Tx, *recording.Recording, *transcript.Minutes) error) (*transcript.Minutes, error) {
	return store.Write(s.DB, func(tx *store.Tx) (*transcript.Minutes, error) {
		record, recordErr := ownTranscript(tx, by, id)
		m, minutesErr := transcript.MinutesOf(tx, id)
		if err := cmp.Or(recordErr, minutesErr); err != nil {
			return nil, err
		}
		if err := change(tx, record, m); err != nil {
			return nil, err
		}
		return m, m.Save(tx)
	})
}

// DraftMinutes queues a new draft, in the caller's language. It replaces the present one only once it is written.
func (s *Service) DraftMinutes(by workflow.Caller, id store.ID) (*transcript.Minutes, error) {
	defer s.MinutesQueued()
	return s.editMinutes(by, id, func(tx *store.Tx, record *recording.Recording, m *transcript.Minutes) error {
		switch system, err := settings.Stored.Get(tx); {
		case err != nil || m.Writing:
			return err
		case !system.LanguageModel.On():
			return errNoLanguageModel
		}
		if err := holds.Check(tx, (*holds.Scope).Recording, record); err != nil && m.Revision > 0 { // A first draft replaces nothing.
			return err
		}
		m.Writing, m.Language, m.Problem = true, by.Language, fault.Text{}
		return recordings.Audit(tx, by.Actor(), audit.DraftedMinutes, record)
	})
}

func checkRevision(m *transcript.Minutes, seen int) error {
	switch {
	case m.Writing:
		return errStillWriting
	case m.Revision != seen || seen == 0:
		return errStale
	}
	return nil
}

// EditMinutes replaces the items of the draft. It fails if the draft has changed since the caller saw that revision.
func (s *Service) EditMinutes(by workflow.Caller, id store.ID, revision int, items []transcript.MinutesItem) (*transcript.Minutes, error) {
	return s.editMinutes(by, id, func(tx *store.Tx, record *recording.Recording, m *transcript.Minutes) error {
		for i := range items {
			var textErr, ownerErr error
			items[i].Text, textErr = normalize.Required(items[i].Text, transcript.MaxText)
			items[i].Owner, ownerErr = normalize.Optional(items[i].Owner, normalize.MaxName)
			if err := cmp.Or(textErr, ownerErr); err != nil {
				return fault.InField("items", err)
			}
		}
		if err := cmp.Or(holds.Check(tx, (*holds.Scope).Recording, record), checkRevision(m, revision)); err != nil {
			return err
		}
		m.Items, m.Edited, m.Revision = items, true, m.Revision+1
		return recordings.Audit(tx, by.Actor(), audit.CorrectedTranscript, record, fault.NewText("修改了会议纪要", "changed the minutes"))
	})
}

// WritePendingMinutes writes the queued drafts, one at a time. One that is interrupted by ctx starts again at the next call.
func (s *Service) WritePendingMinutes(ctx context.Context, _ time.Time) error {
	queued, err := store.Read(s.DB, transcript.MinutesToWrite)
	for _, m := range queued {
		items, model, failure := s.writeDraft(ctx, m)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failure != nil {
			s.Log.Warn("minutes could not be written", "transcript", m.Transcript, "error", failure)
		}
		err = errors.Join(err, s.DB.Update(func(tx *store.Tx) error {
			m, err := transcript.MinutesOf(tx, m.Transcript)
			switch {
			case err != nil || !m.Writing: // The transcript was purged meanwhile.
				return err
			case failure != nil:
				m.Problem = draftingFailed
			case len(items) == 0:
				m.Problem = nothingToSay
			default:
				m.Items, m.Model, m.Edited, m.Revision = items, model, false, m.Revision+1
				err = notify.MinutesReady(tx, m.Transcript)
			}
			m.Writing = false
			return errors.Join(err, m.Save(tx))
		}))
	}
	return err
}

func (s *Service) writeDraft(ctx context.Context, m *transcript.Minutes) (items []transcript.MinutesItem, model string, err error) {
	defer s.progress.Delete(m.Transcript)
	system, systemErr := store.Read(s.DB, settings.Stored.Get)
	lines, linesErr := store.Read(s.DB, func(tx *store.Tx) ([]*transcript.Line, error) { return transcript.Read(tx, m.Transcript) })
	if err := cmp.Or(systemErr, linesErr); err != nil {
		return nil, "", err
	}
	server := system.LanguageModel
	items, err = draft.Writer{
		Language: m.Language, PartLength: server.PartLength,
		Progress: func(done float64) { s.progress.Store(m.Transcript, done) },
		Ask: func(instruction, text string) (string, error) {
			limited, cancel := context.WithTimeout(ctx, draftTimeout)
			defer cancel()
			return server.Complete(limited, instruction, text)
		},
	}.Write(lines)
	return items, server.Model, err
}
