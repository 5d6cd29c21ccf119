package phone

import (
	"bytes"
	"embed"
	"errors"
	"io"
	"strings"

	"github.com/thesyncim/gopus/container/ogg"

	"meetclub/backend/base/fault"
)

// The sounds are made from the texts by build/scripts/prompts.
var (
	//go:embed prompts/texts.tsv
	promptTexts string
	//go:embed prompts/*/*.opus
	promptSounds embed.FS
)

// A Prompt is something that the server says to a caller.
type Prompt struct {
	Name string
	Text fault.Text
}

// Prompts lists the built-in prompts.
func Prompts() (all []Prompt) {
	for row := range strings.Lines(promptTexts) {
		cells := strings.Split(strings.TrimSpace(row), "\t")
		all = append(all, Prompt{cells[0], fault.NewText(cells[1], cells[2])})
	}
	return all
}

// BuiltIn decodes the sound of one of the [Prompts].
func BuiltIn(name string, language fault.Language) (samples []int16, err error) {
	file, err := promptSounds.ReadFile("prompts/" + string(language) + "/" + name + ".opus")
	if err != nil {
		return nil, err
	}
	packets, err := ogg.NewReader(bytes.NewReader(file))
	for decoder := NewDecoder(Opus); err == nil; {
		var packet []byte
		if packet, _, err = packets.ReadPacket(); err == nil {
			samples = append(samples, decoder.Decode(packet)...)
		}
	}
	if errors.Is(err, io.EOF) {
		return samples, nil
	}
	return nil, err
}
