package phone

import (
	"bytes"
	"encoding/binary"
	"slices"

	"meetclub/backend/base/fault"
)

// MaxPromptSeconds limits a prompt that an administrator uploads.
const MaxPromptSeconds = 30

// These errors refuse a sound file.
var (
	ErrNotWAV  = fault.Define(fault.Invalid, "bad_wav", "请上传 16 位、单声道、8 或 16 kHz 的 WAV 文件", "Upload a WAV file with 16 bits, one channel and 8 or 16 kHz")
	ErrLongWAV = fault.Define(fault.Invalid, "long_wav", "提示音最长 {seconds} 秒", "A prompt lasts at most {seconds} seconds")
)

var littleEndian = binary.LittleEndian

// wavFormat is the body of a WAV file's "fmt " chunk.
type wavFormat struct {
	Encoding, Channels   uint16
	Rate, BytesPerSecond uint32
	BytesPerSample, Bits uint16
}

func monoFormat(rate uint32) wavFormat { return wavFormat{1, 1, rate, 2 * rate, 2, 16} }

// ReadWAV returns the samples of a prompt, at [SampleRate].
func ReadWAV(file []byte) ([]int16, error) {
	if len(file) < 12 || string(file[:4]) != "RIFF" || string(file[8:12]) != "WAVE" {
		return nil, ErrNotWAV
	}
	var format wavFormat
	for rest := file[12:]; len(rest) >= 8; {
		// A program that writes to a pipe cannot know the size, and gives one that is too large.
		size := int(min(uint64(littleEndian.Uint32(rest[4:])), uint64(len(rest)-8)))
		switch body := rest[8 : 8+size]; string(rest[:4]) {
		case "fmt ":
			if _, err := binary.Decode(body, littleEndian, &format); err != nil {
				return nil, ErrNotWAV
			}
		case "data":
			return samplesOf(body, format)
		}
		rest = rest[min(len(rest), 8+size+size%2):]
	}
	return nil, ErrNotWAV
}

func samplesOf(data []byte, format wavFormat) ([]int16, error) {
	switch {
	case len(data) < 2 || format != monoFormat(SampleRate) && format != monoFormat(SampleRate/2):
		return nil, ErrNotWAV
	case len(data) > MaxPromptSeconds*int(format.BytesPerSecond):
		return nil, ErrLongWAV.With("seconds", MaxPromptSeconds)
	}
	samples := make([]int16, len(data)/2)
	_, err := binary.Decode(data, littleEndian, samples)
	if format.Rate != SampleRate {
		samples = slices.Clip(new(resampler).double(samples))
	}
	return samples, err
}

// WAV returns a file of samples at [SampleRate].
func WAV(samples []int16) []byte {
	var file bytes.Buffer
	size := uint32(2 * len(samples))
	for _, part := range []any{[]byte("RIFF"), 36 + size, []byte("WAVEfmt "), uint32(16), monoFormat(SampleRate), []byte("data"), size, samples} {
		_ = binary.Write(&file, littleEndian, part) // It cannot fail for these types and a buffer.
	}
	return file.Bytes()
}
