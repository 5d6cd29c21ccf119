package rtmp

import (
	"bufio"
	"encoding/binary"
	"io"
	"time"

	"github.com/bluenviron/gortmplib/pkg/rawmessage"
)

// An FLV file has a header, and then tags. Each tag is followed by its size, and so is the header (FLV 10.1, annex E).
const (
	flvHeaderSize = 9
	tagHeaderSize = 11
	trailerSize   = 4
)

// setDataFrame is an AMF0 string. Before metadata, it asks the receiver to pass that on to each viewer.
const setDataFrame = "\x02\x00\x0d@setDataFrame"

// An flvReader turns the tags of an FLV stream into RTMP messages, which have the same bodies.
type flvReader struct {
	in   *bufio.Reader
	skip int // These many bytes come before the next tag.
}

func newFLVReader(r io.Reader) *flvReader {
	return &flvReader{bufio.NewReaderSize(r, 64<<10), flvHeaderSize + trailerSize}
}

func (r *flvReader) next() (*rawmessage.Message, error) {
	head := make([]byte, r.skip+tagHeaderSize)
	if _, err := io.ReadFull(r.in, head); err != nil {
		return nil, err
	}
	head, r.skip = head[r.skip:], trailerSize
	m := &rawmessage.Message{
		Type: head[0], ChunkStreamID: audioChunks, Body: make([]byte, binary.BigEndian.Uint32(head)&0xffffff),
		Timestamp: time.Duration(binary.BigEndian.Uint32(head[4:])>>8|uint32(head[7])<<24) * time.Millisecond, // The highest byte comes last.
	}
	_, err := io.ReadFull(r.in, m.Body)
	switch m.Type {
	case typeVideo:
		m.ChunkStreamID = videoChunks
	case typeData:
		m.Body = append([]byte(setDataFrame), m.Body...)
	}
	return m, err
}

func isKeyframe(m *rawmessage.Message) bool {
	return m.Type == typeVideo && len(m.Body) > 0 && m.Body[0]>>4 == 1
}
