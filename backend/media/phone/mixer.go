package phone

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pion/rtp"

	"meetclub/backend/media"
)

const (
	// maxVoices is how many voices a caller hears at once, and how many callers the browsers hear at once. More would
	// only add noise, and each caller who is published costs an Opus encoder.
	maxVoices = 4
	// maxDecoded is how many of the browsers' tracks are decoded to find the loudest.
	maxDecoded = 12
	// quietPower is -60 dBov. A voice that stays below it is left out.
	quietPower = 1e-6
	// decay is what remains of a voice's loudness after a silent frame. It bridges the pauses between words: ordinary
	// speech takes about a second to fall to quietPower.
	decay = 0.85
	// holdFactor is the 3 dB by which a caller must be louder than another to take their place. Without it, lines that
	// only hiss would take turns at every frame, and each would need an encoder of its own.
	holdFactor = 2
	// silenceFrames is the 400 ms between the packets of a caller who is not heard, as with a browser's DTX.
	silenceFrames = 20
	opusTicks     = 960
)

// silence is an Opus packet of one empty frame of 20 ms (RFC 6716, section 3.2.1).
var silence = []byte{0x48}

// A voice is one source of sound in a room: a caller, or a track from a browser.
type voice struct {
	person   media.PeerID
	in       *playout
	frame    frame
	power    float64 // It is that of the frame.
	loudness float64 // It rises with the power at once, and falls slowly.
	holds    bool    // This caller was among the loudest at the last tick.
}

func (v *voice) rank() float64 {
	if v.holds {
		return holdFactor * v.loudness
	}
	return v.loudness
}

// listen takes the voice's next frame, or with false lets it pass unheard.
func (v *voice) listen(wanted bool) {
	if !wanted {
		v.in.skip()
		v.frame, v.power, v.loudness = frame{}, 0, 0
		return
	}
	if v.power = 0; v.in.pull(&v.frame) {
		v.power = power(v.frame[:])
	}
	v.loudness = max(v.power, v.loudness*decay)
}

// loudest sorts voices, and returns those that are to be heard.
func loudest(voices []*voice) []*voice {
	voices = slices.DeleteFunc(voices, func(v *voice) bool { return v.loudness < quietPower })
	slices.SortStableFunc(voices, func(a, b *voice) int { return cmp.Compare(b.rank(), a.rank()) })
	return voices[:min(len(voices), maxVoices)]
}

type tapped struct {
	voice
	speaking func() bool
}

// A caller is a line in a room.
type caller struct {
	voice
	line       *Line
	microphone media.Microphone
	encoder    opusEncoder
	header     rtp.Header
	unheard    int // These many frames have passed since the last that was published.
}

// publish sends the caller's frame to the browsers, or now and then a sign of silence.
func (c *caller) publish(heard bool) {
	c.header.Timestamp += opusTicks
	payload, level := silence, levelOf(0)
	if c.header.Marker = heard && c.unheard > 0; heard {
		payload, level, c.unheard = c.encoder.Encode(c.frame[:]), levelOf(c.power), 0
	} else if c.unheard++; c.unheard%silenceFrames != 1 {
		return
	}
	c.header.SequenceNumber++
	c.microphone.WriteRTP(&rtp.Packet{Header: c.header, Payload: payload}, level)
}

// A mixer makes one frame for each caller in a room at every tick. Callers hear each other directly, without the
// media engine and its codec in between.
type mixer struct {
	mu      sync.Mutex
	callers []*caller
	shared  opusEncoder
	voices  []*voice // Each tick reuses it.

	// The tracks have a lock of their own, because an engine announces them under its lock, which publishing may need.
	tracksMu sync.Mutex
	tracks   []*tapped
}

func (m *mixer) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	voices := m.voices[:0]
	for _, c := range m.callers {
		c.listen(!c.line.isMuted())
		voices = append(voices, &c.voice)
	}
	voices = loudest(voices)
	for _, c := range m.callers {
		c.holds = slices.Contains(voices, &c.voice)
		c.publish(c.holds)
	}
	m.voices = loudest(m.listenToTracks(voices))

	everyone := mix(m.voices, "")
	shared := sync.OnceValue(func() []byte { return m.shared.Encode(everyone[:]) })
	for _, c := range m.callers {
		if slices.ContainsFunc(m.voices, func(v *voice) bool { return v.person == c.person }) {
			c.line.play(mix(m.voices, c.person), nil)
		} else {
			c.line.play(everyone, shared)
		}
	}
}

// listenToTracks decodes the tracks that have sound, and appends them to voices. If there are too many, those whom the
// engine has heard speak come first, and then those that were loud.
func (m *mixer) listenToTracks(voices []*voice) []*voice {
	m.tracksMu.Lock()
	tracks := slices.Clone(m.tracks)
	m.tracksMu.Unlock()
	var speaking, others []*tapped
	for _, t := range tracks {
		switch {
		case !t.in.busy():
			t.listen(false)
		case len(tracks) > maxDecoded && t.speaking():
			speaking = append(speaking, t)
		default:
			others = append(others, t)
		}
	}
	slices.SortStableFunc(others, func(a, b *tapped) int { return cmp.Compare(b.loudness, a.loudness) })
	for i, t := range append(speaking, others...) {
		t.listen(i < maxDecoded)
		voices = append(voices, &t.voice)
	}
	return voices
}

// mix adds up the voices of everyone except one person.
func mix(voices []*voice, without media.PeerID) *frame {
	var sum [frameSamples]int32
	for _, v := range voices {
		if v.person != without {
			for i, sample := range v.frame {
				sum[i] += int32(sample)
			}
		}
	}
	var mixed frame
	for i, sample := range sum {
		mixed[i] = clip(sample)
	}
	return &mixed
}

// read feeds a track to the mixer until the track ends.
func (m *mixer) read(track media.Track) {
	t := &tapped{voice: voice{person: track.Info().Peer, in: &playout{}}, speaking: track.Speaking}
	m.tracksMu.Lock()
	m.tracks = append(m.tracks, t)
	m.tracksMu.Unlock()
	for p, err := track.ReadRTP(); err == nil; p, err = track.ReadRTP() {
		t.in.push(Opus, p)
	}
	m.tracksMu.Lock()
	defer m.tracksMu.Unlock()
	m.tracks = slices.DeleteFunc(m.tracks, func(other *tapped) bool { return other == t })
}
