package file

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// place is where a value stands among the selected files.
type place struct {
	file  *file
	line  int64
	field int
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.file.name, other.file.name), cmp.Compare(p.line, other.line), cmp.Compare(p.field, other.field))
}

// example is the first value with some property, and where it was found, for use in messages.
type example struct {
	place
	text string
}

func (e example) exists() bool { return e.text != "" }

func (e *example) note(at place, text []byte) {
	if !e.exists() {
		*e = example{at, string(bytes.ToValidUTF8(text[:min(len(text), 80)], nil))}
	}
}

func (e *example) merge(other example) {
	if other.exists() && (!e.exists() || other.compare(e.place) < 0) {
		*e = other
	}
}

// numberStats describes the values of a column that parse as numbers with one decimal mark.
type numberStats struct {
	count        int64
	whole, scale int
	// fractional is set if some value has a decimal mark, and huge if some value does not fit BIGINT.
	fractional, huge bool
	// proof is a value that parses only with this decimal mark, such as 1.25 for a point.
	proof example
}

// columnStats counts the values of one column by the types that they could have.
type columnStats struct {
	column
	heading
	first place

	values, booleans int64
	point, comma     numberStats
	// bare is set if some number has no point or comma.
	bare bool
	// twoNumbers and twoDates are ambiguous values, such as 1.234 and 01/02/2024.
	twoNumbers, twoDates example
	// dates counts the values that are valid with the day first (index 0) and with the month first (index 1). proofs holds a
	// value that is valid in only that order.
	dates            [2]int64
	proofs           [2]example
	hasTime, hasZone bool
	digits           int
	shortYear        example
	// other is the first value that is only text, which makes an inferred column text. others counts such values, and stops soon
	// after fewOthers.
	other  example
	others int64
	// placeholders counts values such as N/A. priced counts numbers with a currency sign.
	placeholders, priced int64
	placeholder          example
	// percentages counts values such as 12.5%, and phonesOrIDs counts mobile and identity-card numbers.
	percentages, phonesOrIDs int64
	// rounded is a long number that has lost its last digits in a spreadsheet.
	rounded example
}

const fewOthers = 8

// tidy drops the padding of what should be a number or a date, and the full-width forms of a Chinese keyboard.
func tidy(text []byte) []byte {
	text = bytes.TrimSpace(text)
	if bytes.IndexByte(text, "０"[0]) >= 0 {
		return width.Fold.Bytes(text)
	}
	return text
}

// isNull reports whether text means NULL in a column that is not text: it is empty, \N or "null".
func isNull(text []byte) bool {
	return len(text) == 0 || (len(text) == 2 && string(text) == `\N`) || (len(text) == 4 && bytes.EqualFold(text, []byte("null")))
}

// placeholders are what people and spreadsheets write for a missing number or date, in lower case.
var placeholders = []string{
	"-", "--", "—", "/", "n/a", "na", "n.a.", "nan", "nat", "none", "nil", "无", "暂无", "未知",
	"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!",
}

func isPlaceholder(text []byte) bool {
	return len(text) <= len("#div/0!") && !isDigit(text[len(text)-1]) && slices.Contains(placeholders, strings.ToLower(string(text)))
}

func isPriced(text []byte) bool {
	isSign := func(r rune) bool { return unicode.Is(unicode.Sc, r) || r == '元' || r == ' ' }
	bare := bytes.TrimFunc(bytes.TrimPrefix(text, []byte("-")), isSign)
	return len(bare) < len(text) && len(bare) > 0 && isAnyNumber(bare)
}

func isPercentage(text []byte) bool {
	bare, hasSign := bytes.CutSuffix(text, []byte("%"))
	return hasSign && isAnyNumber(bytes.TrimSpace(bare))
}

func isBoolean(text []byte) bool {
	return (len(text) == 4 && bytes.EqualFold(text, []byte("true"))) || (len(text) == 5 && bytes.EqualFold(text, []byte("false")))
}

var shortenedNumber = regexp.MustCompile(`^\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)$`)

// isRounded reports whether a value looks like a long id that Excel has rounded: a numeric cell of more than 15 digits, or text
// such as 1.10101E+17.
func isRounded(f field) bool {
	if f.form == sheetNumber {
		return countDigits(f.text) > sheetDigits
	}
	at := len(f.text) - len("E+17")
	return at > 0 && f.text[at] == 'E' && shortenedNumber.Match(f.text)
}

// isUnambiguous reports whether a value in a column of fixed type can be read in only one way, and so needs no profiling.
func (t *columnStats) isUnambiguous(text []byte) bool {
	digits := countDigits(text)
	isWholeSeconds := len(text) == len(time.DateOnly) || (len(text) == len(time.DateTime) && text[len(text)-3] == ':')
	switch {
	case t.isNumeric():
		return digits == len(text)
	case t.Kind == plan.Boolean:
		return isBoolean(text)
	case t.Kind.IsTime():
		return !t.anyTime && digits == len("2006") && isWholeSeconds && t.layout == ""
	}
	return t.Kind == plan.Text
}

func (t *columnStats) add(f field, at place, kind spec.FormatType, scratch []byte) {
	t.Nested = t.Nested || f.form == jsonNested
	if isRounded(f) {
		t.rounded.note(at, f.text)
	}
	if (t.typeFixed && t.isUnambiguous(f.text)) || (!t.typeFixed && t.others > fewOthers) {
		t.values += int64(min(len(f.text), 1))
		return
	}
	text := tidy(f.text)
	if isNull(text) {
		return
	}
	if isPlaceholder(text) {
		t.placeholders++
		t.placeholder.note(at, text)
		return
	}
	t.values++
	if !t.typeFixed && isPhoneOrID(text) {
		t.phonesOrIDs++
	}
	mayBeNumber := t.isNumeric() || (!t.typeFixed && f.form != jsonString)
	isNumber := mayBeNumber && t.addNumber(field{text: text, form: f.form}, at, kind, scratch)
	switch {
	case isNumber && t.layout == "":
	case ((!t.typeFixed || t.Kind.IsTime()) && t.addDate(text, at)) || isNumber:
	case f.form != jsonString && isBoolean(text):
		t.booleans++
	case isPriced(text):
		t.priced++
	case isPercentage(text):
		t.percentages++
	default:
		t.others++
		t.other.note(at, text)
	}
}

// addNumber counts a value if it is a number. A decimal comma is considered only in CSV, TSV and xlsx, since logs and JSON always
// use a point.
func (t *columnStats) addNumber(f field, at place, kind spec.FormatType, scratch []byte) bool {
	text := f.text
	if _, ok := shortInteger(text); ok {
		t.point.count, t.comma.count, t.bare = t.point.count+1, t.comma.count+1, true
		t.point.whole, t.comma.whole = max(t.point.whole, len(text)), max(t.comma.whole, len(text))
		return true
	}
	isLocal := kind == spec.CSV || kind == spec.TSV || kind == spec.XLSX
	counts := func(n number) bool {
		looksLikeID, isForeignStyle := n.padded && kind != spec.JSONLines, n.dressed && !isLocal
		return n.ok && (t.typeFixed || (!looksLikeID && !isForeignStyle))
	}
	byPoint := parseNumber(scratch, text, '.')
	isPoint := counts(byPoint) && t.point.add(byPoint)
	if f.form == sheetNumber || !isLocal {
		return isPoint && t.comma.add(byPoint)
	}
	var byComma number
	// A point that has other than three digits after it cannot group thousands.
	if !byPoint.ok || byPoint.scale == 3 || bytes.IndexByte(text, '.') < 0 {
		byComma = parseNumber(scratch, text, ',')
	}
	isComma := counts(byComma) && t.comma.add(byComma)
	switch {
	case isPoint && isComma && byPoint.scale != byComma.scale:
		t.twoNumbers.note(at, text)
	case isPoint && !isComma && (byPoint.marked || bytes.IndexByte(text, ',') >= 0):
		t.point.proof.note(at, text)
	case isComma && !isPoint && byComma.marked:
		t.comma.proof.note(at, text)
	}
	return isPoint || isComma
}

func (r *numberStats) add(n number) bool {
	r.count++
	// Count 7.0 as an integer: pandas writes integers that way in a column with missing values. 7.00 stays a decimal.
	if n.scale == 1 && n.whole > 0 && bytes.HasSuffix(n.plain, []byte(".0")) {
		n.plain, n.scale, n.marked = n.plain[:len(n.plain)-2], 0, false
	}
	r.whole, r.scale, r.fractional = max(r.whole, n.whole), max(r.scale, n.scale), r.fractional || n.marked
	if n.whole >= len("9223372036854775807") && n.scale == 0 {
		_, err := strconv.ParseInt(string(n.plain), 10, 64)
		r.huge = r.huge || err != nil
	}
	return true
}

func (t *columnStats) addDate(text []byte, at place) bool {
	d, ok := t.readDate(text)
	if !ok {
		return false
	}
	open := t.layout == "" && d.eitherWay
	isValid := [2]bool{d.isValid() || d.isZero(), d.isValid() || d.isZero()}
	if open && !d.isZero() {
		isValid[1] = d.swapped().isValid()
	}
	for i := range isValid {
		if !isValid[i] {
			continue
		}
		t.dates[i]++
		if !isValid[1-i] {
			t.proofs[i].note(at, text)
		}
	}
	if open && isValid[0] && isValid[1] && d.day != d.month {
		t.twoDates.note(at, text)
	}
	if d.shortYear && t.layout == "" {
		t.shortYear.note(at, text)
	}
	t.hasTime, t.hasZone, t.digits = t.hasTime || d.hasTime, t.hasZone || d.hasZone, max(t.digits, d.digits)
	return isValid[0] || isValid[1]
}

func (r *numberStats) merge(other numberStats) {
	r.count, r.whole, r.scale = r.count+other.count, max(r.whole, other.whole), max(r.scale, other.scale)
	r.fractional, r.huge = r.fractional || other.fractional, r.huge || other.huge
	r.proof.merge(other.proof)
}

func (t *columnStats) merge(other *columnStats) {
	t.Nested = t.Nested || other.Nested
	if other.first.compare(t.first) < 0 {
		t.first, t.Name = other.first, other.Name
	}
	t.optional, t.Protected = t.optional && other.optional, t.Protected || other.Protected
	t.values, t.booleans, t.others = t.values+other.values, t.booleans+other.booleans, t.others+other.others
	t.bare, t.placeholders, t.priced = t.bare || other.bare, t.placeholders+other.placeholders, t.priced+other.priced
	t.percentages, t.phonesOrIDs = t.percentages+other.percentages, t.phonesOrIDs+other.phonesOrIDs
	t.placeholder.merge(other.placeholder)
	t.point.merge(other.point)
	t.comma.merge(other.comma)
	t.twoNumbers.merge(other.twoNumbers)
	t.twoDates.merge(other.twoDates)
	t.shortYear.merge(other.shortYear)
	t.other.merge(other.other)
	t.rounded.merge(other.rounded)
	for i := range t.dates {
		t.dates[i] += other.dates[i]
		t.proofs[i].merge(other.proofs[i])
	}
	t.hasTime, t.hasZone, t.digits = t.hasTime || other.hasTime, t.hasZone || other.hasZone, max(t.digits, other.digits)
}
