package file

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 20

var separatorLine = regexp.MustCompile(`^(?i)"?sep=(.)"?$`)

// detectTableLayout finds the separator and the header of CSV, TSV or a sheet.
func (d detector) detectTableLayout(f *file, h head) error {
	format := d.format
	if f.kind != spec.XLSX {
		if format.Quote != spec.NoQuote {
			f.quote = cmp.Or(format.Quote, `"`)[0]
		}
		if err := f.findSeparator(format, h); err != nil {
			return err
		}
		d.checkSeparator(f, h)
	}
	rows := f.headRows(format, h)
	switch {
	case len(rows) == 0 && (format.Header == nil || *format.Header || declaredWidth(format) == 0):
		return nil
	case format.Header != nil && !*format.Header:
		return d.nameByPosition(f, rows)
	}
	at := 0
	if format.SkipLines == 0 {
		at = findHeader(rows)
	}
	if mayBeHeaderAbove(rows, at) {
		at--
		if format.Header == nil {
			f.names, f.hasHeader = slices.Concat(rows[at].cells, rows[at+1].cells), true
			return fault.At("source.format.header", "In %s, line %s or line %s may be the header. Set %s to %s for the first, or skip the lines above the second (%s).", f.name, rows[at].line, rows[at+1].line, i18n.Setting("header"), i18n.Setting("header=true"), i18n.Setting("skip_lines"))
		}
	}
	if format.Type == "" && format.Header == nil && !f.isNamedAsTable() && rows[at].isLogged(f.name) {
		return errUnknownFormat(f.name)
	}
	return f.takeHeader(rows, at, format.Header != nil)
}

// loggedValue matches a time, date, IP address or key-value pair. A first line that holds one is a log line, not a header.
var loggedValue = regexp.MustCompile(`\S[:=]\S|\d[-/.]\d+[-/.]\d`)

func (r headRow) isLogged(name string) bool {
	return (!r.holdsData() || extensionOf(name) == ".log") && slices.ContainsFunc(r.cells, loggedValue.MatchString)
}

func (f *file) isNamedAsTable() bool {
	return f.kind != spec.CSV || extensionOf(f.name) == ".csv"
}

func errUnknownFormat(name string) error {
	return fault.At("source.format.type", "The format of %s is not one that MaxSync recognises. Choose it, or give a pattern with named groups.", name)
}

func (f *file) findSeparator(format spec.Format, h head) error {
	byLine := f.layout
	byLine.quote = 0
	if lines := h.records(byLine); len(lines) > 0 {
		if match := separatorLine.FindSubmatch(lines[0].text); match != nil {
			f.separator, f.start = []byte(cmp.Or(string(f.separator), string(match[1]))), lines[0].after
		}
	}
	if len(f.separator) > 0 {
		return nil
	}
	f.separator = []byte(",")
	if f.kind == spec.TSV {
		f.separator = []byte("\t")
	}
	// A CSV file may use any of these separators. If the job says TSV, only a tab is tried.
	best, trial := 0, f.layout
	for _, candidate := range []string{"\t", ";", ",", "|", "\x01"} {
		trial.separator = []byte(candidate)
		score, isAllowed := evenness(trial.headRows(format, h)), format.Type != spec.TSV || candidate == "\t"
		if isAllowed && score > best {
			best, f.separator = score, trial.separator
		}
	}
	if best == 0 && format.Type == "" && format.Header == nil && extensionOf(f.name) == ".log" && len(h.records(byLine)) > 0 {
		return errUnknownFormat(f.name)
	}
	return nil
}

// headRow is one of a table's first rows, split into cells.
type headRow struct {
	headRecord
	cells   []string
	problem i18n.Text
	// reach counts the cells up to the last that is filled.
	reach, filled int
	// indent counts the empty cells before the first filled cell.
	indent int
}

func (l *layout) headRows(format spec.Format, h head) []headRow {
	format.URLDecode = false
	p := newParser(*l, format)
	var rows []headRow
	for _, record := range h.records(*l) {
		row := headRow{headRecord: record, problem: p.parse(record.text)}
		for i, cell := range p.fields {
			text := bytes.TrimSpace(cell.text)
			row.cells = append(row.cells, string(text))
			if len(text) > 0 {
				row.reach, row.filled = i+1, row.filled+1
			} else if row.filled == 0 {
				row.indent++
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// usualWidth returns the width that accounts for the most cells, and how many rows have it.
func usualWidth(rows []headRow, widthOf func(headRow) int) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		w := widthOf(row)
		counts[w]++
		if row.problem.IsZero() && counts[w]*w > count*width {
			width, count = w, counts[w]
		}
	}
	return width, count
}

func cellCount(row headRow) int { return len(row.cells) }

// evenness scores a separator: the more rows it splits into the same number of cells, the higher. 0 means no table.
func evenness(rows []headRow) int {
	width, count := usualWidth(rows, cellCount)
	switch {
	case len(rows) > 0 && len(rows[0].cells) > maxFields:
		return 1
	case width < 2 || (len(rows[0].cells) < 2 && (count < 2 || count*2 < len(rows)-maxTitleRows/2)):
		return 0
	case len(rows[0].cells) != width:
		return 2 * (count*maxFields + width)
	}
	// Break a tie in favour of the separator that also gives the first row the usual width.
	return 2*(count*maxFields+width) + 1
}

// findHeader returns the index of the header row. It skips titles and notes, which are narrower than the table below them.
func findHeader(rows []headRow) int {
	width, _ := usualWidth(rows, func(row headRow) int { return row.reach })
	for at, row := range rows[:min(len(rows), maxTitleRows)] {
		margin := slices.MinFunc(rows[at:], func(a, b headRow) int { return a.indent - b.indent }).indent
		switch {
		case !row.problem.IsZero() && at > 0:
			return 0
		case !row.problem.IsZero() || (row.reach >= width && row.filled*2 >= row.reach-margin && !strings.HasPrefix(row.cells[0], "# ")):
			// This row is data with extra cells, so the narrower row above it is the header, not a title.
			if at > 0 && row.holdsData() && !rows[at-1].holdsData() {
				return at - 1
			}
			return at
		}
	}
	return 0
}

// mayBeHeaderAbove reports whether the row above rows[at] could be the real header, with some names blank. This cannot be ruled
// out in a table that holds only text.
func mayBeHeaderAbove(rows []headRow, at int) bool {
	if at == 0 || slices.ContainsFunc(rows[at-1:], headRow.holdsData) {
		return false
	}
	above := rows[at-1]
	return above.filled > 1 && above.after.Line+1 == rows[at].line && !noteSign.Match(above.text)
}

// noteSign matches a line that is a comment, or has a label such as "Author:".
var noteSign = regexp.MustCompile(`^# |[:：]`)

func (r headRow) holdsData() bool { return slices.ContainsFunc(r.cells, isNumberOrDate) }

func isNumberOrDate(cell string) bool {
	_, isDate := parseDate([]byte(cell))
	return isDate || isAnyNumber([]byte(cell))
}

func isAnyNumber(text []byte) bool {
	return parseNumber(nil, text, '.').ok || parseNumber(nil, text, ',').ok
}

func (f *file) takeHeader(rows []headRow, at int, isSure bool) error {
	header := rows[at]
	switch {
	case !header.problem.IsZero():
		return errAtLine(f.name, header.line, header.problem)
	case header.reach > spec.MaxColumns:
		return errAtLine(f.name, header.line, tooManyFields())
	case header.after.Offset >= headBytes:
		return errAtLine(f.name, header.line, i18n.New("The header must lie in the first %d KiB of the file.", headBytes>>10))
	case bytes.IndexByte(header.text, 0) >= 0:
		return errAtLine(f.name, header.line, i18n.New("This is not text, or its charset is UTF-16LE and must be chosen (%s).", i18n.Setting("charset")))
	case !isSure && header.holdsData():
		f.names, f.hasHeader = header.cells, true
		return fault.At("source.format.header", "%s, line %s holds numbers or dates, so it may be data rather than the names of the columns. Set %s to %s or %s.", f.name, header.line, i18n.Setting("header"), i18n.Setting("header=true"), i18n.Setting("header=false"))
	}
	if at > 0 {
		f.notices = append(f.notices, i18n.New("The header of %s is on line %s. What is above it was taken for a title, and left out.", f.name, header.line))
	}
	f.names, f.least, f.hasHeader, f.start = header.cells, header.reach, true, header.after
	f.names = f.names[:min(len(f.names), spec.MaxColumns)]
	if header.filled > 1 {
		f.header = header.text
	}
	if at+1 < len(rows) {
		f.firstRow, f.firstLine = rows[at+1].cells, rows[at+1].line
	}
	if f.kind == spec.XLSX {
		// A sheet does not write the empty cells that end a row.
		f.names, f.least = append(f.names, make([]string, spec.MaxColumns-len(f.names))...), 0
	}
	return nil
}

// nameByPosition names the columns of a file with no header. Like MaxCompute's own upload command, it uses the target table's
// columns in order. With no target table, the names are c1, c2 and so on.
func (d detector) nameByPosition(f *file, rows []headRow) error {
	width, _ := usualWidth(rows, cellCount)
	if f.kind == spec.XLSX && len(rows) > 0 {
		width = len(slices.MaxFunc(rows, func(a, b headRow) int { return len(a.cells) - len(b.cells) }).cells)
	}
	if width == 0 && len(rows) > 0 {
		return errAtLine(f.name, rows[0].line, rows[0].problem)
	} else if width > spec.MaxColumns {
		return errAtLine(f.name, rows[0].line, tooManyFields())
	}
	for i := range max(width, declaredWidth(d.format)) {
		f.names = append(f.names, spec.NumberedColumn(i))
	}
	if d.targetNames != nil {
		f.names = d.targetNames
	}
	if f.kind != spec.XLSX {
		f.least = len(f.names)
	}
	return nil
}

// declaredWidth returns the highest numbered column that the format names, such as 5 for c5, or 0 if there is none.
func declaredWidth(format spec.Format) (width int) {
	for _, field := range format.Fields {
		n, err := strconv.Atoi(strings.TrimPrefix(field.Name, "c"))
		if err == nil && field.Name == spec.NumberedColumn(n-1) && n <= spec.MaxColumns {
			width = max(width, n)
		}
	}
	return width
}

func errAtLine(name string, line int64, problem i18n.Text) error {
	return fault.New(fault.Invalid, "%s, line %s: %s", name, line, problem)
}
