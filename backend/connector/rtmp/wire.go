package rtmp

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/bluenviron/gortmplib/pkg/amf0"
	"github.com/bluenviron/gortmplib/pkg/bytecounter"
	"github.com/bluenviron/gortmplib/pkg/rawmessage"
)

// These are the types of message (RTMP 1.0, sections 5.4 and 7.1). An FLV tag has the type of its message.
const (
	typeChunkSize   = 1
	typeAck         = 3
	typeUserControl = 4
	typeAckWindow   = 5
	typeAudio       = 8
	typeVideo       = 9
	typeData        = 18
	typeCommand     = 20

	pingRequest, pingResponse = 6, 7
)

// These are the chunk streams that we write on.
const (
	controlChunks = 2
	commandChunks = 3
	audioChunks   = 4
	videoChunks   = 6
)

const chunkSize = 4096

// A wire exchanges messages with a receiver after the handshake. One goroutine may read it while any number write.
//
// We use only the lower layers of the library. Its client cannot read and write at once, and gives up on answers that real
// receivers send, such as a bare onFCPublish.
type wire struct {
	reader  *rawmessage.Reader
	writing sync.Mutex
	writer  *rawmessage.Writer
}

func newWire(socket io.ReadWriter) (*wire, error) {
	counted := bytecounter.NewReadWriter(socket)
	w := &wire{writer: rawmessage.NewWriter(counted, counted.Writer, false)}
	w.reader = rawmessage.NewReader(counted, counted.Reader, func(count uint32) error {
		return w.control(typeAck, binary.BigEndian.AppendUint32(nil, count))
	})
	defer w.writer.SetChunkSize(chunkSize)
	return w, w.control(typeChunkSize, binary.BigEndian.AppendUint32(nil, chunkSize))
}

func (w *wire) write(m *rawmessage.Message) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	return w.writer.Write(m)
}

func (w *wire) control(kind uint8, body []byte) error {
	return w.write(&rawmessage.Message{ChunkStreamID: controlChunks, Type: kind, Body: body})
}

// command sends a command's name, its transaction and its arguments on a message stream.
func (w *wire) command(stream uint32, values ...any) error {
	body, err := amf0.Data(values).Marshal()
	if err != nil {
		return err
	}
	return w.write(&rawmessage.Message{ChunkStreamID: commandChunks, MessageStreamID: stream, Type: typeCommand, Body: body})
}

// An answer is a command that a receiver has sent.
type answer struct {
	name        string
	transaction float64
	result      any
}

// status returns a field of the answer's information object, or "".
func (a answer) status(field string) string {
	object, _ := a.result.(amf0.Object)
	if array, ok := a.result.(amf0.ECMAArray); ok {
		object = amf0.Object(array)
	}
	value, _ := object.GetString(field)
	return value
}

// await reads until an answer matches. It answers pings meanwhile, and skips whatever it does not understand. It returns
// [ErrRefused] if the receiver reports that the stream has failed.
func (w *wire) await(matches func(answer) bool) (answer, error) {
	for {
		m, err := w.reader.Read()
		if err != nil {
			return answer{}, err
		}
		if m.Type != typeCommand {
			if err := w.obey(m); err != nil {
				return answer{}, err
			}
			continue
		}
		values, err := amf0.Unmarshal(m.Body)
		if err != nil || len(values) < 4 {
			continue
		}
		a := answer{result: values[3]}
		a.name, _ = values[0].(string)
		a.transaction, _ = values[1].(float64)
		if a.name == "onStatus" && a.status("level") == "error" {
			return a, ErrRefused
		} else if matches(a) {
			return a, nil
		}
	}
}

func (w *wire) obey(m *rawmessage.Message) error {
	switch {
	case len(m.Body) < 4:
	case m.Type == typeChunkSize:
		return w.reader.SetChunkSize(binary.BigEndian.Uint32(m.Body))
	case m.Type == typeAckWindow:
		w.reader.SetWindowAckSize(binary.BigEndian.Uint32(m.Body))
	case m.Type == typeUserControl && binary.BigEndian.Uint16(m.Body) == pingRequest:
		return w.control(typeUserControl, append([]byte{0, pingResponse}, m.Body[2:]...))
	}
	return nil
}

// call sends a command on the connection's own stream, and returns its result.
func (w *wire) call(name string, transaction float64, argument any) (any, error) {
	if err := w.command(0, name, transaction, argument); err != nil {
		return nil, err
	}
	a, err := w.await(func(a answer) bool {
		return a.transaction == transaction && (a.name == "_result" || a.name == "_error")
	})
	if a.name == "_error" {
		err = errors.Join(err, ErrRefused)
	}
	return a.result, err
}
