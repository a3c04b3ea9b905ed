package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// A sheet is converted to delimited text with these separators, which cannot occur in XML. Line numbers then equal row numbers.
const (
	rowEnd  = '\x1e'
	cellEnd = '\x1f'
	// numberMark begins a cell that the sheet holds as a number, not as typed text.
	numberMark = '\x1d'
	maxRows    = 1 << 20
	// sheetDigits is how many digits of a number Excel keeps.
	sheetDigits = 15
)

// sheet is an io.Reader of a worksheet's values.
type sheet struct {
	*workbook
	part    *part
	notices []i18n.Text
	rows    int
	pending bytes.Buffer
	// cells counts the cells written for the current row. column is the number of the last column read, even if it was empty.
	cells, column int
	// merged is known once the last row has been read.
	merged  merges
	scratch []byte
}

type sheetCell struct {
	place, kind, value string
	style              int
	// isUncalculated is set for a formula that was saved with no result, as programs other than spreadsheets save them.
	isUncalculated bool
}

func (s *sheet) Read(into []byte) (int, error) {
	for s.pending.Len() == 0 {
		if err := s.nextRow(); err != nil {
			return 0, err
		}
	}
	return s.pending.Read(into)
}

// glance reads the first rows and counts their cells. hasTable is false for an empty sheet, or a cover with a few notes.
func (s *sheet) glance() (cells int, hasTable bool) {
	rows, wide := 0, 0
	for rows < maxTitleRows {
		if err := s.nextRow(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			// Treat a damaged sheet as a table, so that loading it reports the error. Skipping it would silently load another
			// sheet.
			return cells, true
		}
		cells, rows, wide = cells+s.cells, rows+min(s.cells, 1), wide+min(s.cells/2, 1)
	}
	return cells, wide > 1 || rows >= 5
}

func (s *sheet) nextRow() error {
	for {
		name, isStart, err := s.part.nextTag()
		switch {
		case err != nil:
		case string(name) == "c" && isStart:
			err = s.addCell()
		case string(name) == "row" && isStart:
			err = s.beginRow()
		case string(name) == "row":
			s.rows++
			return s.pending.WriteByte(rowEnd)
		case string(name) == "mergeCell" && isStart:
			err = s.part.eachAttribute(s.merged.note)
		}
		if err != nil {
			return err
		}
	}
}

func (s *sheet) beginRow() error {
	var number int
	err := s.part.eachAttribute(func(name, value []byte) {
		if string(name) == "r" {
			number, _ = strconv.Atoi(string(value))
		}
	})
	if number > maxRows {
		return fmt.Errorf("row %d", number)
	}
	for s.cells, s.column = 0, 0; s.rows < number-1; s.rows++ {
		s.pending.WriteByte(rowEnd)
	}
	return err
}

func (s *sheet) addCell() error {
	cell, err := s.readCell()
	if err != nil {
		return err
	}
	s.column++
	if letters := strings.TrimRight(cell.place, "0123456789"); letters != "" && len(letters) <= 3 {
		s.column = 0
		for _, letter := range []byte(letters) {
			s.column = s.column*26 + int(letter&0x1f)
		}
	}
	switch {
	case cell.isUncalculated:
		return fault.New(fault.Invalid, "%s, cell %s: the formula was saved without its result.", s.packed.name, cell.place).
			WithFix("Open the file in a spreadsheet program, and save it again.")
	case cell.value == "":
		return nil
	case s.column > spec.MaxColumns:
		return errTooManyColumns(s.packed.name)
	case s.column <= s.cells || s.pending.Len() > 2*maxRecordBytes:
		return fmt.Errorf("cell %s", cell.place)
	}
	for s.cells = max(s.cells, 1); s.cells < s.column; s.cells++ {
		s.pending.WriteByte(cellEnd)
	}
	text, err := s.appendValue(s.pending.AvailableBuffer(), cell)
	s.pending.Write(text)
	return err
}

// readCell takes a formula's stored result, not the formula.
func (s *sheet) readCell() (cell sheetCell, err error) {
	err = s.part.eachAttribute(func(name, value []byte) {
		switch string(name) {
		case "r":
			cell.place = string(value)
		case "t":
			cell.kind = string(value)
		case "s":
			cell.style, _ = strconv.Atoi(string(value))
		}
	})
	if err != nil {
		return cell, err
	}
	var hasValue, hasFormula bool
	isInline := cell.kind == "inlineStr"
	s.scratch = s.scratch[:0]
	err = s.part.eachInside(func(path, text []byte) {
		inner, isInString := bytes.CutPrefix(path, []byte("/is"))
		isInlineText, isValue := isInline && isInString && holdsText(inner), !isInline && string(path) == "/v"
		if isInlineText || isValue {
			s.scratch, hasValue = append(s.scratch, text...), true
		}
		hasFormula = hasFormula || string(path) == "/f"
	})
	cell.value = string(s.scratch)
	if hasFormula && !isInline && cell.value == "" {
		// An empty result is valid only for a formula of type text.
		cell.isUncalculated = cell.kind != "str" || !hasValue
	} else if hasFormula && cell.value == "0" {
		cell.isUncalculated = s.isByXlsxWriter()
	}
	return cell, err
}

func (s *sheet) appendValue(dst []byte, cell sheetCell) ([]byte, error) {
	switch cell.kind {
	case "s":
		at, err := strconv.Atoi(cell.value)
		if err != nil || at < 0 || at >= len(s.sharedEnds) {
			return nil, fmt.Errorf("cell %s", cell.place)
		}
		var from uint32
		if at > 0 {
			from = s.sharedEnds[at-1]
		}
		return append(dst, s.shared[from:s.sharedEnds[at]]...), nil
	case "b":
		return strconv.AppendBool(dst, cell.value == "1" || cell.value == "true"), nil
	case "", "n":
		if number, err := strconv.ParseFloat(cell.value, 64); err == nil {
			return s.appendNumber(dst, cell, number), nil
		}
	}
	return appendCellText(dst, cell.value), nil
}

func (s *sheet) appendNumber(dst []byte, cell sheetCell, number float64) []byte {
	var format style
	if cell.style >= 0 && cell.style < len(s.styles) {
		format = s.styles[cell.style]
	}
	const lastDay = 2_958_465
	switch {
	case (format.hasDate || format.hasTime) && number >= 0 && number <= lastDay:
		return s.appendTime(dst, number, format)
	case countDigits([]byte(strings.TrimPrefix(cell.value, "-"))) == len(strings.TrimPrefix(cell.value, "-")):
		// Keep the digits as written, because programs other than Excel write integers too long for a float64.
		if number >= 0 {
			dst = append(dst, strings.Repeat("0", max(format.zeros-len(cell.value), 0))...)
		}
		return append(dst, cell.value...)
	case math.Abs(number) < 1e15 && len(cell.value) > sheetDigits:
		// The 17 digits that Excel stores would turn 0.1 + 0.2 into 0.30000000000000004.
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', sheetDigits-1, 64), 64)
	}
	return strconv.AppendFloat(append(dst, numberMark), number, 'f', -1, 64)
}

// appendTime rounds to milliseconds, which is all that a count of days in a double holds.
func (s *sheet) appendTime(dst []byte, days float64, format style) []byte {
	millis := int64(math.Round(days * 86_400_000))
	if format.isDuration || (!format.hasDate && days < 366) {
		return time.UnixMilli(millis).UTC().AppendFormat(fmt.Appendf(dst, "%02d", millis/3_600_000), ":04:05.999")
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if s.Properties.From1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 {
		// Excel wrongly treats 1900 as a leap year, so its dates before March 1900 are one day off.
		epoch = epoch.AddDate(0, 0, 1)
	}
	layout := time.DateTime + ".999"
	if !format.hasTime && millis%86_400_000 == 0 {
		layout = time.DateOnly
	}
	return time.UnixMilli(epoch.UnixMilli()+millis).UTC().AppendFormat(dst, layout)
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// appendCellText undoes the escapes, such as _x000D_, by which Excel stores control characters.
func appendCellText(dst []byte, text string) []byte {
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
			code, _ := strconv.ParseUint(escape[2:6], 16, 16)
			if (code >= numberMark && code <= cellEnd) || utf16.IsSurrogate(rune(code)) {
				return escape
			}
			return string(rune(code))
		})
	}
	return append(dst, text...)
}
