package sheet

import (
	"bufio"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// csvFile writes a CSV download. It does its own quoting, because encoding/csv cannot distinguish NULL (an empty field) from empty
// text ("").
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

// put writes text and ignores the error. A bufio.Writer remembers its first error, so endRow reports it.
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

// Abandon ends the CSV with an unclosed quote and the reason. A strict parser rejects the file, and a person sees the reason in the
// last row.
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
	if f.format != ExactCSV && looksLikeFormula(text) {
		text = "'" + text
	} else if f.format == ExcelCSV && excelWouldChange(kind, text) {
		text += "\t"
	}
	if text == "" || strings.ContainsAny(text, "\",;\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	f.put(text)
}

// looksLikeFormula reports whether a spreadsheet could run text as a formula, so that it needs an apostrophe in front. Leading
// apostrophes are skipped, so '=x is escaped too, and removing one apostrophe always restores the original value.
func looksLikeFormula(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r) })
	first, _ := utf8.DecodeRuneInString(rest)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !numberPattern.MatchString(text)
}

func excelWouldChange(kind Kind, text string) bool {
	switch kind {
	case Number:
		// Excel shows a whole number of 12 or more digits in scientific notation, and loses digits when it saves the CSV again.
		whole, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		return !fitsExcel(text) || len(whole) >= 12
	case Time:
		return len(text) > len("2006-01-02")
	}
	return strings.ContainsAny(text, "0123456789") || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}
