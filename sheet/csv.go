package sheet

import (
	"bufio"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// csvFile does its own quoting, since encoding/csv cannot write NULL (nothing) unlike empty text ("").
type csvFile struct {
	out     *bufio.Writer
	columns []Column
	format  Format
}

func newCSV(out io.Writer, columns []Column, format Format) (*csvFile, error) {
	file := &csvFile{out: bufio.NewWriterSize(out, 64<<10), columns: columns, format: format}
	if format != ExactCSV {
		file.put("\uFEFF")
	}
	for i, column := range columns {
		file.cell(i, Text, &column.Name)
	}
	return file, file.endRow()
}

// put leaves errors to endRow: a bufio.Writer keeps its first.
func (f *csvFile) put(text string) { _, _ = f.out.WriteString(text) }

func (f *csvFile) endRow() error {
	_, err := f.out.WriteString("\r\n")
	return err
}

func (f *csvFile) Write(row []*string) error {
	for i, cell := range row {
		f.cell(i, f.columns[i].Kind, cell)
	}
	return f.endRow()
}

func (f *csvFile) Close() error { return f.out.Flush() }

// Abandon leaves a quote open, which a strict reader refuses and a person sees in the last row.
func (f *csvFile) Abandon(reason string) {
	f.put(`"` + reason)
	_ = f.out.Flush()
}

func (f *csvFile) cell(position int, kind Kind, cell *string) {
	if position > 0 {
		f.put(",")
	}
	if cell == nil {
		return
	}
	text := *cell
	if f.format != ExactCSV && couldRun(text) {
		text = "'" + text
	} else if f.format == ExcelCSV && excelWouldChange(kind, text) {
		text += "\t"
	}
	if text == "" || strings.ContainsAny(text, "\",;\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	f.put(text)
}

// couldRun looks past apostrophes too, so that taking one off such text always gives the value back.
func couldRun(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r) })
	first, _ := utf8.DecodeRuneInString(rest)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !numberPattern.MatchString(text)
}

func excelWouldChange(kind Kind, text string) bool {
	switch kind {
	case Number:
		// From 12 digits on, Excel shows a whole number with an exponent, and saves it so.
		whole, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		return !fitsExcel(text) || len(whole) >= 12
	case Time:
		return len(text) > len("2006-01-02")
	}
	return strings.ContainsAny(text, "0123456789") || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}
