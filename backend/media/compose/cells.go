package compose

import "image"

// maxLabels bounds the cache of labels, since people may rename themselves for as long as a meeting runs.
const maxLabels = 256

type labelKey struct {
	text          string
	pixels, width int
}

// A cellPainter draws the cells of a layout, for a recording and for a live stream alike.
type cellPainter struct {
	canvas *canvas
	font   *Font
	labels map[labelKey]*image.Alpha
}

func newCellPainter(size image.Point, font *Font) cellPainter {
	return cellPainter{newCanvas(size), font, map[labelKey]*image.Alpha{}}
}

func (p *cellPainter) clear() { p.canvas.fill(image.Rectangle{Max: p.canvas.size}, backdrop) }

func (p *cellPainter) label(text string, pixels, width int) *image.Alpha {
	key := labelKey{text, pixels, width}
	if p.labels[key] == nil {
		if len(p.labels) == maxLabels {
			clear(p.labels)
		}
		p.labels[key] = p.font.label(text, pixels, width)
	}
	return p.labels[key]
}

// drawVideo draws a frame of the cell's size, or only the name if nothing has been decoded yet.
func (p *cellPainter) drawVideo(c cell, frame []byte, decoded bool) {
	if !decoded {
		p.drawNameTile(c)
		return
	}
	p.canvas.drawFrame(c.Rectangle, frame)
	if !c.screen {
		label := p.label(c.Name, p.canvas.size.Y/45, c.Dx())
		p.canvas.drawLabel(label, image.Pt(c.Min.X, c.Max.Y-label.Rect.Dy()), backdrop)
	}
}

func (p *cellPainter) drawNameTile(c cell) {
	p.canvas.fill(c.Inset(2), emptyTile)
	label := p.label(c.Name, max(18, min(48, c.Dy()/9)), c.Dx()-8)
	gap := c.Size().Sub(label.Rect.Size()).Div(2)
	p.canvas.drawLabel(label, c.Min.Add(image.Pt(even(gap.X), even(gap.Y))), emptyTile)
}
