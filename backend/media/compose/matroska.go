package compose

import (
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"
	"time"
)

// These are the IDs of the Matroska elements that we write (RFC 9559, section 5.1).
const (
	idHeader, idDocType                                  = "\x1a\x45\xdf\xa3", "\x42\x82"
	idSegment, idInfo, idTimestampScale                  = "\x18\x53\x80\x67", "\x15\x49\xa9\x66", "\x2a\xd7\xb1"
	idTracks, idTrack, idTrackNumber, idTrackType        = "\x16\x54\xae\x6b", "\xae", "\xd7", "\x83"
	idCodec, idDefaultDuration                           = "\x86", "\x23\xe3\x83"
	idVideo, idWidth, idHeight, idFourCC                 = "\xe0", "\xb0", "\xba", "\x2e\xb5\x24"
	idAudio, idSamplingFrequency, idChannels, idBitDepth = "\xe1", "\xb5", "\x9f", "\x62\x64"
	idCluster, idTimestamp, idSimpleBlock                = "\x1f\x43\xb6\x75", "\xe7", "\xa3"
)

const (
	// Each of these is both a track's number and its type.
	videoTrackNumber = 1
	audioTrackNumber = 2
	unknownSize      = 1<<56 - 1
)

// A matroskaWriter puts raw frames and samples into one stream. The encoder then needs only its standard input, which is
// the one pipe that a child has on every system, and cannot get the two out of step.
type matroskaWriter struct {
	w   io.Writer
	err error // After an error, nothing more is written.
}

func newMatroskaWriter(w io.Writer, size image.Point) *matroskaWriter {
	m := &matroskaWriter{w: w}
	m.put(slices.Concat(
		element(idHeader, element(idDocType, []byte("matroska"))),
		elementHead(idSegment, int64(unknownSize)),
		element(idInfo, number(idTimestampScale, int64(time.Millisecond))),
		element(idTracks,
			element(idTrack, number(idTrackNumber, videoTrackNumber), number(idTrackType, videoTrackNumber),
				element(idCodec, []byte("V_UNCOMPRESSED")), number(idDefaultDuration, int64(frameTime)),
				element(idVideo, number(idWidth, int64(size.X)), number(idHeight, int64(size.Y)), element(idFourCC, []byte("I420")))),
			element(idTrack, number(idTrackNumber, audioTrackNumber), number(idTrackType, audioTrackNumber),
				element(idCodec, []byte("A_PCM/INT/LIT")),
				element(idAudio, number(idSamplingFrequency, int64(math.Float64bits(sampleRate))), number(idChannels, 1), number(idBitDepth, 16)))),
	))
	return m
}

// write adds one frame's samples, and its picture unless that is nil.
func (m *matroskaWriter) write(at time.Duration, picture, samples []byte) {
	head := slices.Concat(number(idTimestamp, at.Milliseconds()), blockHead(audioTrackNumber, len(samples)), samples)
	if picture != nil {
		head = append(head, blockHead(videoTrackNumber, len(picture))...)
	}
	m.put(append(elementHead(idCluster, len(head)+len(picture)), head...))
	m.put(picture) // It is written apart, so that it need not be copied.
}

func (m *matroskaWriter) put(b []byte) {
	if m.err == nil && len(b) > 0 {
		_, m.err = m.w.Write(b)
	}
}

// elementHead always writes the size in eight bytes, of which the first only says so.
func elementHead[Size int | int64](id string, size Size) []byte {
	return binary.BigEndian.AppendUint64([]byte(id), 1<<56|uint64(size))
}

func element(id string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(elementHead(id, len(body)), body...)
}

func number(id string, value int64) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, uint64(value)))
}

// blockHead begins a keyframe that has the time of its cluster.
func blockHead(track byte, size int) []byte {
	return append(elementHead(idSimpleBlock, 4+size), 0x80|track, 0, 0, 0x80)
}
