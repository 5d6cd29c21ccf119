package recordings

import (
	"cmp"
	"context"

	"meetclub/backend/base/fault"
	"meetclub/backend/base/store"
	"meetclub/backend/media/compose"
	"meetclub/backend/model/recording"
	"meetclub/backend/model/transcript"
)

// Cues returns the lines that whoever may open a recording may read. For a transcript that is all of them, and for a
// video those that were spoken in it. It also returns the record of the transcript that they come from.
func Cues(tx *store.Tx, r *recording.Recording) (cues []transcript.Cue, source *recording.Recording, err error) {
	if source, err = r.Transcript(tx); err != nil || source.InBin() && source.ID != r.ID {
		return nil, source, err
	}
	lines, err := transcript.Read(tx, source.ID)
	for _, line := range lines {
		if position, recorded := r.PositionOf(line.At, line.Length); recorded {
			cues = append(cues, transcript.Cue{Line: line, Position: position})
		}
	}
	return cues, source, err
}

var exporters = map[recording.Part]func([]transcript.Cue, fault.Language) []byte{
	recording.PlainText: transcript.PlainText, recording.WebVTT: transcript.WebVTT, recording.SubRip: transcript.SubRip,
}

func export(tx *store.Tx, r *recording.Recording, g grant) ([]byte, error) {
	cues, _, err := Cues(tx, r)
	if err == nil && len(cues) == 0 {
		return nil, errNotReady
	}
	return exporters[g.Part](cues, g.Language), err
}

// Utterances visits the speech in a video that is ready. See [compose.Audio.Utterances]. Only one goroutine may call it.
func (s *Service) Utterances(ctx context.Context, r *recording.Recording, visit compose.Visitor) error {
	folder, release, err := s.borrowAudio(ctx, r.Key)
	if err != nil {
		return err
	}
	defer release()
	return compose.Audio{FFmpeg: cmp.Or(s.FFmpeg, "ffmpeg"), Voices: recording.Voices.In(folder), Mix: recording.Audio.In(folder), Length: r.Duration}.Utterances(ctx, visit)
}
