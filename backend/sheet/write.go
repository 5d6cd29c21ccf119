package sheet

import (
	"errors"
	"strconv"

	"github.com/xuri/excelize/v2"

	"meetclub/backend/fault"
)

// ContentType is that of a workbook.
const ContentType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// ErrExportRows refuses more than a sheet holds.
var ErrExportRows = fault.Define(fault.TooLarge, "export_too_large", "结果超过一张工作表的行数，请缩小范围", "That is more rows than a sheet holds; please narrow the search")

// Column is a heading, and a width in characters.
type Column struct {
	Heading fault.Text
	Width   float64
}

// Writer builds a workbook of one sheet. Every cell is text, so that a name
// such as =1+1 stays a name and a phone number keeps its digits.
type Writer struct {
	book   *excelize.File
	stream *excelize.StreamWriter
	text   int // a style
	rows   int
	err    error // the first; later calls do nothing
}

// NewWriter starts a workbook with its header row.
func NewWriter(lang fault.Language, title fault.Text, columns []Column) *Writer {
	const textFormat = 49
	w := &Writer{book: excelize.NewFile()}
	sheet := title.In(lang)
	bold, boldErr := w.book.NewStyle(&excelize.Style{
		NumFmt: textFormat, Font: &excelize.Font{Bold: true}, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E7DEFE"}},
	})
	w.text, w.err = w.book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if w.err = errors.Join(boldErr, w.err, w.book.SetSheetName("Sheet1", sheet)); w.err != nil {
		return w
	}
	if w.stream, w.err = w.book.NewStreamWriter(sheet); w.err != nil {
		return w
	}
	headings := make([]string, len(columns))
	for i, column := range columns {
		headings[i] = column.Heading.In(lang)
		w.err = errors.Join(w.err, w.stream.SetColWidth(i+1, i+1, column.Width), w.stream.SetColStyle(i+1, i+1, w.text))
	}
	w.err = errors.Join(w.err, w.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	w.add(bold, headings)
	return w
}

// Add appends a row.
func (w *Writer) Add(cells ...string) { w.add(w.text, cells) }

func (w *Writer) add(style int, cells []string) {
	if w.rows++; w.rows > excelize.TotalRows {
		w.err = ErrExportRows
	}
	if w.err != nil {
		return
	}
	values := make([]any, len(cells))
	for i, cell := range cells {
		values[i] = excelize.Cell{StyleID: style, Value: cell}
	}
	w.err = w.stream.SetRow("A"+strconv.Itoa(w.rows), values)
}

// Finish returns the workbook, and frees the writer.
func (w *Writer) Finish() ([]byte, error) {
	defer w.book.Close()
	if w.err == nil {
		w.err = w.stream.Flush()
	}
	if w.err != nil {
		return nil, w.err
	}
	buffer, err := w.book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}
