package compose

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"meetclub/backend/media"
	"meetclub/backend/media/capture"
)

func TestCellsFitAndHaveTheSpeaker(t *testing.T) {
	font, err := LoadFont("")
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]image.Point{{1280, 720}, {1920, 1080}}).Draw(t, "size")
		stage := make([]capture.Participant, rapid.IntRange(1, 30).Draw(t, "people"))
		for i := range stage {
			stage[i] = capture.Participant{Peer: media.PeerID(fmt.Sprint(i)), Name: rapid.StringN(1, 64, -1).Draw(t, "name"), Camera: rapid.Bool().Draw(t, "camera")}
		}
		stage[0].Sharing = rapid.Bool().Draw(t, "sharing")
		speaker := rapid.SampledFrom(stage).Draw(t, "speaker").Peer

		cells := arrange(size, stage, speaker)
		p := newCellPainter(size, font)
		require.True(t, slices.ContainsFunc(cells, func(c cell) bool { return c.Peer == speaker && !c.screen }))
		for i, c := range cells {
			require.True(t, c.In(image.Rectangle{Max: size}))
			require.Zero(t, (c.Min.X|c.Min.Y|c.Max.X|c.Max.Y)&1)
			require.False(t, slices.ContainsFunc(cells[:i], func(other cell) bool { return other.Overlaps(c.Rectangle) }))
			p.drawNameTile(c)
		}
	})
}

func TestAChineseNameIsDrawnWithItsOwnGlyphs(t *testing.T) {
	font, err := LoadFont(FindFont())
	require.NoError(t, err)
	require.NotEqual(t, font.label("张三", 16, 100).Pix, font.label("李四", 16, 100).Pix, "boxes would all look alike")
}
