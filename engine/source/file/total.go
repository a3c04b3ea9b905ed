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

// mayEndInTotal spares most files the adding up of their columns, by a look at their last line where that is in reach.
func (f *file) mayEndInTotal(h head, text *stream) bool {
	tail := h.text
	if !f.hasHeader || !h.isWhole && !f.isPlain {
		return f.hasHeader
	} else if !h.isWhole {
		tail = make([]byte, 16<<10)
		_, _ = text.packed.ReadAt(tail, f.size-int64(len(tail))) // a failure leaves no line end in it
	}
	tail = bytes.TrimRight(tail, " \t\r\x1a\ufeff"+string(f.lineEnd)+string(f.separator))
	last := bytes.LastIndex(tail, f.lineEnd)
	return last < 0 || totalWord.Match(tail[last:])
}

// addUp adds the row that has just been parsed to the sums, which go by field and then by decimal mark.
func (c *scanner) addUp() {
	for i := range c.parser.fields {
		for m, mark := range []byte(decimalMarks) {
			if term, ok := roughly(c.parser.fields[i], mark, c.scratch); ok && term != 0 {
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
	// To equal one other number proves nothing, unless the label stands where a row has a number or a date.
	least := 2
	if label < len(f.firstRow) && isNumberOrDate(f.firstRow[label]) {
		least = 1
	}
	if addsUp(sums, least) {
		f.told = append(f.told, i18n.New("%s, line %s was taken for a total, and left out.", f.name, last.first))
		return true
	}
	f.told = append(f.told, i18n.New("%s, line %s looks like a total, but the numbers above it do not show that it is one, so it is read as a row. If it is a total, remove it.", f.name, last.first))
	return false
}

// claimedSums reads a row that has a total's label, and then only numbers and gaps. It gives a sum for each way to read each number.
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
				if claimed, ok := roughly(cell, mark, nil); ok {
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

// addsUp reports whether every column agrees under some decimal mark, and one of them over enough terms.
func addsUp(sums []columnSum, leastTerms int) bool {
	agreeing := slices.DeleteFunc(slices.Clone(sums), columnSum.differs)
	for _, sum := range sums {
		if !slices.ContainsFunc(agreeing, func(other columnSum) bool { return other.at == sum.at }) {
			return false
		}
	}
	return slices.ContainsFunc(agreeing, func(sum columnSum) bool { return sum.terms >= leastTerms })
}

// columnSum adds as the spreadsheet that wrote the total did: in floating point, passing over text.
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

// differs allows for the last of the 15 digits that a spreadsheet keeps, but never for a whole unit. Longer sums show nothing.
func (c columnSum) differs() bool {
	return c.size > 1e15 || math.Abs(c.sum-c.claimed) > min(c.size*1e-14, 0.5)
}

func roughly(cell field, mark byte, scratch []byte) (float64, bool) {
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
