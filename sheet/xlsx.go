package sheet

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"

	"github.com/maxsync/maxsync/fault"
)

// Excel's limits on rows in a sheet, columns, and the length of a cell in UTF-16 code units.
const (
	maxSheetRows = 1 << 20
	maxColumns   = 1 << 14
	maxCellUnits = 32767
)

// workbook streams an xlsx file. When a sheet is full, the rows continue in the next sheet.
//
// It writes the XML itself, because the StreamWriter of excelize 2.11 changes text and costs more. That writer replaces control
// characters with U+FFFD, and sends nothing until the last row is in an unencrypted temporary file. docs/performance.md compares
// their time and memory.
type workbook struct {
	archive      *zip.Writer
	out          *bufio.Writer
	columns      []Column
	rowsPerSheet int
	sheets, rows int
	// cells is the number of cells so far in the current row. overflow holds the rest of any text that was too long for one cell:
	// pairs of a label and a piece, which are written after the row's last column.
	cells    int
	overflow []string
}

func newWorkbook(out io.Writer, columns []Column, rowsPerSheet int) (*workbook, error) {
	w := &workbook{archive: zip.NewWriter(out), columns: columns, rowsPerSheet: rowsPerSheet}
	w.archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	return w, w.startSheet()
}

// put writes strings and ignores errors. A bufio.Writer remembers its first error, so endRow reports it.
func (w *workbook) put(parts ...string) {
	for _, part := range parts {
		_, _ = w.out.WriteString(part)
	}
}

func (w *workbook) startSheet() error {
	w.sheets, w.rows = w.sheets+1, 0
	part, err := w.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", w.sheets))
	if err != nil {
		return err
	}
	w.out = bufio.NewWriterSize(part, 64<<10)
	w.put(sheetStart)
	w.startRow()
	for _, column := range w.columns {
		w.text(column.Name, styleHeading)
	}
	return w.endRow()
}

func (w *workbook) endSheet() error {
	w.put("</sheetData></worksheet>")
	return w.out.Flush()
}

func (w *workbook) startRow() {
	w.rows, w.cells, w.overflow = w.rows+1, 0, nil
	w.put(`<row r="`, strconv.Itoa(w.rows), `">`)
}

func (w *workbook) endRow() error {
	if w.cells+len(w.overflow) > maxColumns {
		return fault.New(fault.TooMany, "A row holds more than an Excel sheet can.").WithFix("Download it as CSV instead.")
	}
	for _, piece := range w.overflow {
		w.text(piece, styleContinued)
	}
	_, err := w.out.WriteString("</row>")
	return err
}

func (w *workbook) Write(row []*string) error {
	if w.rows == w.rowsPerSheet {
		if err := w.endSheet(); err != nil {
			return err
		}
		if err := w.startSheet(); err != nil {
			return err
		}
	}
	w.startRow()
	for i, cell := range row {
		if cell == nil {
			w.cells++
		} else {
			w.cell(w.columns[i], *cell)
		}
	}
	return w.endRow()
}

func (w *workbook) cell(column Column, text string) {
	if number, style := asNumber(column.Kind, text); number != "" {
		w.startCell(style)
		w.put("><v>", number, "</v></c>")
		return
	}
	first, rest := cutAtCellLimit(text)
	if rest == "" {
		w.text(first, styleText)
		return
	}
	w.text(first, styleContinued)
	for part := 2; rest != ""; part++ {
		first, rest = cutAtCellLimit(rest)
		w.overflow = append(w.overflow, fmt.Sprintf("%s (%d)", column.Name, part), first)
	}
}

func (w *workbook) startCell(style string) {
	w.cells++
	letters := ""
	for n := w.cells; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	w.put(`<c r="`, letters, strconv.Itoa(w.rows), `" s="`, style, `"`)
}

func (w *workbook) text(text, style string) {
	w.startCell(style)
	w.put(` t="inlineStr"><is><t xml:space="preserve">`)
	for i, r := range text {
		switch {
		case r == '&' || r == '<' || r == '>' || r == '\r':
			fmt.Fprintf(w.out, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF, r == '_' && looksEscaped(text[i:]):
			fmt.Fprintf(w.out, "_x%04X_", r) // xlsx's escape for characters that XML forbids
		default:
			_, _ = w.out.WriteRune(r)
		}
	}
	w.put("</t></is></c>")
}

func looksEscaped(text string) bool {
	return len(text) >= len("_x0000") && text[1] == 'x' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}

func cutAtCellLimit(text string) (first, rest string) {
	units := 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > maxCellUnits {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// asNumber returns a cell as one of Excel's numbers, or "" if it must stay text.
func asNumber(kind Kind, text string) (number, style string) {
	switch {
	case kind == Number && fitsExcel(text) && strings.ContainsAny(text, ".e"):
		return text, styleGeneral
	case kind == Number && fitsExcel(text):
		return text, styleWhole
	case kind != Time || len(text) > len(time.DateTime) || text < "1900-03-01": // Excel wrongly has a 29 February 1900
		return "", ""
	}
	layout, style := time.DateTime, styleDateTime
	if len(text) == len(time.DateOnly) {
		layout, style = time.DateOnly, styleDate
	}
	at, err := time.Parse(layout, text)
	if err != nil {
		return "", ""
	}
	const unixEpochDay = 25569
	return strconv.FormatFloat(float64(at.Unix())/86400+unixEpochDay, 'f', -1, 64), style
}

// Abandon does nothing. Only Close writes the zip directory, and without it no program can open the xlsx file.
func (w *workbook) Abandon(string) {}

func (w *workbook) Close() error {
	if err := w.endSheet(); err != nil {
		return err
	}
	for _, part := range packageParts(w.sheets) {
		file, err := w.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, xmlDeclaration+part.content); err != nil {
			return err
		}
	}
	return w.archive.Close()
}
