package file

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/maxsync/maxsync/i18n"
)

const totalWords = `(?i:(grand )?totals?|sum|合计|总计|汇总)`

var totalWord, totalLabel = regexp.MustCompile(totalWords), regexp.MustCompile(`^` + totalWords + `[:：]?$`)

// decimalMarks are the two ways to read a number.
const decimalMarks = ".,"

// mayEndInTotal reports whether a file's last line may be a row of totals. If not, its columns need not be summed. The end of a
// large compressed file cannot be checked cheaply, so the answer there is true.
func (f *file) mayEndInTotal(h head, text *stream) bool {
	tail := h.text
	if !f.hasHeader || (!h.isWhole && !f.isPlain) {
		return f.hasHeader
	} else if !h.isWhole {
		tail = make([]byte, 16<<10)
		// If the read fails, tail has no line ending, and the result is true.
		_, _ = text.packed.ReadAt(tail, f.size-int64(len(tail)))
	}
	tail = bytes.TrimRight(tail, " \t\r\x1a\ufeff"+string(f.lineEnd)+string(f.separator))
	last := bytes.LastIndex(tail, f.lineEnd)
	return last < 0 || totalWord.Match(tail[last:])
}

// addUp adds the numbers of the row just parsed to the sums, which are indexed by field and then by decimal mark.
func (c *scanner) addUp() {
	for i := range c.parser.fields {
		for m, mark := range []byte(decimalMarks) {
			if term, ok := parseFloat(c.parser.fields[i], mark, c.scratch); ok && term != 0 {
				c.sum(i, m).add(term, math.Abs(term), 1)
			}
		}
	}
}

func (c *scanner) sum(field, mark int) *columnSum {
	for n := len(c.sums); n <= field*len(decimalMarks)+mark; n++ {
		c.sums = append(c.sums, columnSum{at: n / len(decimalMarks)})
	}
	return &c.sums[field*len(decimalMarks)+mark]
}

// isTotal takes a table's last row for a total only if each of its numbers is the sum of those above it.
func (c *scanner) isTotal(last record) bool {
	f := c.file
	label, sums := c.claimedSums(last.text)
	if len(sums) == 0 {
		return false
	}
	// A total of one row may be a coincidence. Accept it only if its label is in a column that holds numbers or dates.
	least := 2
	if label < len(f.firstRow) && isNumberOrDate(f.firstRow[label]) {
		least = 1
	}
	if addsUp(sums, least) {
		f.notices = append(f.notices, i18n.New("%s, line %s was taken for a total, and left out.", f.name, last.first))
		return true
	}
	f.notices = append(f.notices, i18n.New("%s, line %s looks like a total, but the numbers above it do not show that it is one, so it is read as a row. If it is a total, remove it.", f.name, last.first))
	return false
}

// claimedSums parses a row made of a label such as "Total", followed only by numbers and empty cells. It returns the label's
// index, and one sum for each number and each decimal mark that parses it.
func (c *scanner) claimedSums(record []byte) (label int, sums []columnSum) {
	if !c.file.hasHeader || !c.parser.parse(record).IsZero() {
		return 0, nil
	}
	label = -1
	for at, cell := range c.parser.fields {
		switch {
		case len(cell.text) == 0:
		case label < 0 && totalLabel.Match(cell.text):
			label = at
		case label >= 0 && isAnyNumber(cell.text):
			for m, mark := range []byte(decimalMarks) {
				if claimed, ok := parseFloat(cell, mark, nil); ok {
					c.sum(at, m).claimed = claimed
					sums = append(sums, *c.sum(at, m))
				}
			}
		default:
			return 0, nil
		}
	}
	return label, sums
}

// addsUp reports whether each claimed total matches its column's sum with some decimal mark, and at least one of those sums has
// leastTerms terms.
func addsUp(sums []columnSum, leastTerms int) bool {
	agreeing := slices.DeleteFunc(slices.Clone(sums), columnSum.differs)
	for _, sum := range sums {
		if !slices.ContainsFunc(agreeing, func(other columnSum) bool { return other.at == sum.at }) {
			return false
		}
	}
	return slices.ContainsFunc(agreeing, func(sum columnSum) bool { return sum.terms >= leastTerms })
}

// columnSum sums a column as a spreadsheet does: in floating point, and ignoring text.
type columnSum struct {
	at      int
	claimed float64
	// lost is what rounding has taken from sum (Kahan's method), and size the sum of the terms without their signs.
	sum, lost, size float64
	terms           int
}

func (c *columnSum) add(amount, size float64, terms int) {
	amount += c.lost
	next := c.sum + amount
	c.sum, c.lost = next, amount-(next-c.sum)
	c.size, c.terms = c.size+size, c.terms+terms
}

// differs reports whether the claimed total is wrong. It allows an error in the last of a spreadsheet's 15 digits, up to 0.5. A
// sum of more than 15 digits cannot be checked, and counts as different.
func (c columnSum) differs() bool {
	return c.size > 1e15 || math.Abs(c.sum-c.claimed) > min(c.size*1e-14, 0.5)
}

func parseFloat(cell field, mark byte, scratch []byte) (float64, bool) {
	if n, ok := shortInteger(cell.text); ok {
		return float64(n), true
	}
	if cell.form == sheetNumber {
		mark = '.'
	}
	n := parseNumber(scratch, tidy(cell.text), mark)
	if !n.ok {
		return 0, false
	}
	rough, err := strconv.ParseFloat(string(n.plain), 64)
	return rough, err == nil
}
