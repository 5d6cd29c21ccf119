package transcripts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"meetclub/backend/base/blob"
	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media/voice"
	"meetclub/backend/model/audit"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/settings"
	"meetclub/backend/model/transcript"
	"meetclub/backend/workflow"
	"meetclub/backend/workflow/recordings"
)

// speechTimeout bounds one utterance. Nobody waits for it, and the first one may have to load the model.
const speechTimeout = 2 * time.Minute

var (
	errNoSpeechServer = fault.Define(fault.Invalid, "no_speech_server", "管理员尚未连接语音识别服务", "No speech server has been connected")
	errForbidden      = fault.Define(fault.Forbidden, "transcription_off", "会议策略不允许转写", "Meeting policy does not allow transcripts")
	errNotAVideo      = fault.Define(fault.Invalid, "recording_not_ready", "录制生成后才能转写", "A recording can be transcribed once it is ready")
	errInBin          = fault.Define(fault.Invalid, "transcript_in_bin", "这场会议的转写在回收站中，请先恢复或彻底删除", "This meeting’s transcript is in the bin. Restore it, or delete it for good, first")
	errNoSpeech       = errors.New("no speech was found")

	noSpeechFound      = fault.NewText("录制中没有识别到发言。", "No speech was found in the recording.")
	transcribingFailed = fault.NewText("转写失败，请稍后重试。管理员可在服务器日志中查看原因。", "Transcribing failed. Try again later. The server’s log says why.")
)

// Transcribe queues one of the caller's videos to be given a transcript. It does nothing if it has one or is queued.
func (s *Service) Transcribe(by workflow.Caller, id store.ID) (*recording.Recording, error) {
	defer s.TranscriptionQueued()
	return store.Write(s.DB, func(tx *store.Tx) (*recording.Recording, error) {
		r, err := recordings.Own(tx, by, id)
		if err != nil {
			return nil, err
		}
		cues, source, err := recordings.Cues(tx, r)
		switch err = cmp.Or(err, checkTranscribing(tx, by)); {
		case err != nil:
			return nil, err
		case r.Kind != recording.KindVideo || r.Status != recording.Ready || r.InBin():
			return nil, errNotAVideo
		case source.InBin():
			return nil, errInBin
		case r.Transcribing || slices.ContainsFunc(cues, hasText):
			return r, nil
		}
		r.Transcribing, r.TranscribingProblem = true, fault.Text{}
		return r, errors.Join(recording.Recordings.Put(tx, r), recordings.Audit(tx, by.Actor(), audit.TranscribedRecording, r))
	})
}

func hasText(cue transcript.Cue) bool { return !cue.Gap }

// checkTranscribing returns the reason why the caller cannot have a video transcribed, or nil.
func checkTranscribing(tx *store.Tx, by workflow.Caller) error {
	system, systemErr := settings.Stored.Get(tx)
	policy, policyErr := settings.ChainOf(by.User.GroupID, by.User.ID).Resolve(tx)
	switch err := cmp.Or(systemErr, policyErr); {
	case err != nil:
		return err
	case !system.Speech.On():
		return errNoSpeechServer
	case policy.Of(settings.Transcription).Value == settings.Forbidden:
		return errForbidden
	}
	return nil
}

// TranscribePending transcribes the queued videos. It sends one utterance at a time, so that the speech server still
// has room for live captions. A video that is interrupted by ctx starts again at the next call.
func (s *Service) TranscribePending(ctx context.Context, _ time.Time) error {
	queued, err := store.Read(s.DB, func(tx *store.Tx) ([]*recording.Recording, error) {
		return recording.Recordings.GetAll(tx, recording.ToTranscribe(tx))
	})
	for _, r := range queued {
		lines, failure := s.transcribe(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = errors.Join(err, s.DB.Update(func(tx *store.Tx) error { return s.storeTranscript(tx, r.ID, lines, failure) }))
	}
	return err
}

func (s *Service) transcribe(ctx context.Context, r *recording.Recording) (lines []transcript.Line, err error) {
	defer s.progress.Delete(r.ID)
	err = s.Recordings.Utterances(ctx, r, func(u voice.Utterance, name string, done float64) error {
		system, err := store.Read(s.DB, settings.Stored.Get)
		if err != nil {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, speechTimeout)
		defer cancel()
		text, err := system.Speech.Transcribe(limited, u.Samples, []string{name})
		if s.progress.Store(r.ID, done); text != "" {
			lines = append(lines, lineIn(r, u, name, text))
		}
		return err
	})
	if err == nil && len(lines) == 0 {
		err = errNoSpeech
	}
	slices.SortStableFunc(lines, func(a, b transcript.Line) int { return a.At.Compare(b.At) })
	return lines, err
}

// lineIn makes a line of an utterance in a video. One that the mix carries across a pause of the recording is cut short,
// so that it lies in one span.
func lineIn(r *recording.Recording, u voice.Utterance, name, text string) transcript.Line {
	at, left := r.TimeAt(u.Start)
	return transcript.Line{At: at, Length: min(u.Length(), left), Name: name, Text: text}
}

// storeTranscript ends a video's transcribing. The new lines take the place of the gaps that were left in its time.
func (s *Service) storeTranscript(tx *store.Tx, id store.ID, lines []transcript.Line, failure error) error {
	r, err := recording.Recordings.Get(tx, id)
	if errors.Is(err, recording.ErrNoRecording) { // It was purged meanwhile.
		return nil
	} else if err != nil {
		return err
	}
	switch r.Transcribing = false; {
	case r.InBin():
	case errors.Is(failure, errNoSpeech):
		r.TranscribingProblem = noSpeechFound
	case errors.Is(failure, blob.ErrElsewhere), errors.Is(failure, blob.ErrUnavailable):
		r.TranscribingProblem = fault.NewText(fault.From(failure).Message(fault.Chinese), fault.From(failure).Message(fault.English))
	case failure != nil:
		s.Log.Warn("a recording could not be transcribed", "recording", id, "error", failure)
		r.TranscribingProblem = transcribingFailed
	default:
		err = errors.Join(deleteGaps(tx, r), Append(tx, r, lines...), Announce(tx, r, time.Now()))
	}
	return errors.Join(err, recording.Recordings.Put(tx, r))
}

func deleteGaps(tx *store.Tx, r *recording.Recording) error {
	cues, _, err := recordings.Cues(tx, r)
	for _, gap := range slices.DeleteFunc(cues, hasText) {
		err = errors.Join(err, transcript.Lines.Delete(tx, gap.ID))
	}
	return err
}
