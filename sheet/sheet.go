// Package sheet streams rows as a CSV or xlsx download. Excel opens the files correctly, and no cell runs as a formula. The
// exception is ExactCSV, which is meant for programs and changes no value.
package sheet

import (
	"io"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Format is the file format of a download.
type Format string

// The file formats in which rows can be downloaded.
const (
	// XLSX keeps every value as it is, in Excel too.
	XLSX Format = "xlsx"
	// CSV keeps every value as it is, apart from an apostrophe before text that Excel would run.
	CSV Format = "csv"
	// ExcelCSV is CSV with a tab after each value that Excel would round, strip of zeros or take for a date.
	ExcelCSV Format = "excel-csv"
	// ExactCSV changes no value, and has no byte order mark.
	ExactCSV Format = "exact-csv"
)

// Check refuses a format that does not exist.
func (f Format) Check() error {
	if f != XLSX && f != CSV && f != ExcelCSV && f != ExactCSV {
		return fault.At("format", "Choose one of: %s.", "xlsx, csv, excel-csv, exact-csv")
	}
	return nil
}

// Extension is how a file's name ends, with the dot.
func (f Format) Extension() string {
	if f == XLSX {
		return ".xlsx"
	}
	return ".csv"
}

// ContentType is the format's media type.
func (f Format) ContentType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

// Kind is the type of a column's values, which decides how its cells are formatted.
type Kind uint8

// The kinds. A Number or Time that Excel cannot hold exactly is written as text.
const (
	Text Kind = iota
	Number
	// Time is written as 2006-01-02, with or without 15:04:05 after it.
	Time
)

// Column is a column's heading and the kind of its values.
type Column struct {
	Name string
	Kind Kind
}

// Writer streams rows into a file. Its memory use does not grow with the number of rows.
type Writer interface {
	// Write adds a row. A nil cell is NULL. The caller may reuse the slice afterwards.
	Write(row []*string) error
	// Close completes the file. After a failure call Abandon instead, or the partial file will look complete.
	Close() error
	// Abandon ends the file in a visibly broken state, so that nobody mistakes it for complete. reason must not contain a double
	// quote.
	Abandon(reason string)
}

// New starts a file with its row of headings.
func New(out io.Writer, format Format, columns []Column) (Writer, error) {
	if err := format.Check(); err != nil {
		return nil, err
	}
	if format == XLSX {
		return newWorkbook(out, columns, maxSheetRows)
	}
	return newCSV(out, columns, format)
}

var numberPattern = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]\d+)?$`)

// fitsExcel reports whether Excel, which keeps 15 digits, holds a number exactly.
func fitsExcel(number string) bool {
	mantissa, exponent, _ := strings.Cut(number, "e")
	digits := strings.TrimLeft(mantissa, "-0.")
	return len(digits)-strings.Count(digits, ".") <= 15 && len(exponent) <= len("+99") && numberPattern.MatchString(number)
}
