package phonetest

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"meetclub/backend/media/phone"
	"meetclub/backend/testkit/apitest"
)

const baresipConfig = `sip_listen %s
sip_certificate %s
net_interface 127.0.0.1
module_path /usr/lib/baresip/modules
audio_source ausine,%d
ausrc_srate 48000
ausrc_channels 2
audio_player aubridge,nowhere
audio_alert aubridge,nowhere
snd_path %s
cons_listen %s
opus_stereo no
opus_sprop_stereo no
module cons.so
module g711.so
module opus.so
module ausine.so
module aubridge.so
module sndfile.so
module srtp.so
module_tmp account.so
module_app menu.so
`

// Baresip is the real softphone of that name. It hums a tone, and writes what it hears to a file.
type Baresip struct {
	Port int // This is for UDP and TCP. That for TLS is the next.
	TLS  apitest.TLS

	t       *testing.T
	folder  string
	console net.Conn
}

// StartBaresip runs baresip until the test ends. account is a line of its accounts file.
func StartBaresip(t *testing.T, account string, hertz int) *Baresip {
	address, console := freePair(t), apitest.FreeAddress(t)
	b := &Baresip{Port: address.Port, TLS: apitest.NewTLS(t), t: t, folder: t.TempDir()}
	for name, content := range map[string]string{"config": fmt.Sprintf(baresipConfig, address, b.TLS.File, hertz, b.folder, console), "accounts": account + ";regint=0\n"} {
		require.NoError(t, os.WriteFile(filepath.Join(b.folder, name), []byte(content), 0o600))
	}
	apitest.Serve(t, console, apitest.Command(t, "baresip", "-4", "-f", b.folder))
	var err error
	b.console, err = net.Dial("tcp", console.String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = b.console.Close() })
	return b
}

// freePair returns a free address whose next port is free too.
func freePair(t *testing.T) *net.TCPAddr {
	for {
		address := apitest.FreeAddress(t)
		if next, err := net.ListenTCP("tcp", &net.TCPAddr{IP: address.IP, Port: address.Port + 1}); err == nil && next.Close() == nil {
			return address
		}
	}
}

// Type sends keys to its console. A command starts with a slash, and ends with a new line.
func (b *Baresip) Type(keys string) {
	_, err := b.console.Write([]byte(keys))
	require.NoError(b.t, err)
}

// HearsOnly waits until the last second has had one tone for most of the time, and never the other. The tone 0 is
// silence.
func (b *Baresip) HearsOnly(hertz, other int) {
	b.t.Helper()
	apitest.Until(b.t, "baresip hears only one tone", func() bool {
		frames, heard := b.lastSecond(), 0
		for _, frame := range frames {
			if HasTone(frame, other) {
				return false
			} else if hertz == 0 || HasTone(frame, hertz) {
				heard++
			}
		}
		return heard > 30
	})
}

// lastSecond returns frames at [phone.SampleRate]. It resamples by picking, which is enough for low tones.
func (b *Baresip) lastSecond() (frames [][]int16) {
	const headerBytes = 44
	names, _ := filepath.Glob(filepath.Join(b.folder, "dump-*-dec.wav"))
	if len(names) == 0 {
		return nil
	}
	file, _ := os.ReadFile(names[len(names)-1])
	if len(file) < headerBytes {
		return nil
	}
	rate, stride := int(binary.LittleEndian.Uint32(file[24:])), int(binary.LittleEndian.Uint16(file[32:]))
	start := (len(file)-headerBytes)/stride - rate
	for i := 0; start >= 0 && i < phone.SampleRate; i++ {
		if i%frameSamples == 0 {
			frames = append(frames, nil)
		}
		sample := int16(binary.LittleEndian.Uint16(file[headerBytes+(start+i*rate/phone.SampleRate)*stride:]))
		frames[len(frames)-1] = append(frames[len(frames)-1], sample)
	}
	return frames
}
