package file

import (
	"bytes"
	"slices"
	"strconv"
)

// maxExponent is the largest exponent accepted in scientific notation. It covers the whole range of a float64.
const maxExponent = 400

// number is the result of parsing text such as 1,234.50 or (12) with a given decimal mark.
type number struct {
	ok bool
	// plain is the number with no thousands separators or exponent, and with a point as the decimal mark.
	plain        []byte
	whole, scale int
	// marked is set if the text has a decimal mark or an exponent. dressed is set if it has thousands separators or an
	// accountant's minus, as in (12) or 12-.
	marked, dressed bool
	// padded is set if the text has a leading zero or plus sign, and so is probably an id or a telephone number.
	padded bool
}

var groupMarks = [][]byte{
	[]byte(","), []byte("."), []byte(" "), []byte("'"), []byte("\u00a0"), []byte("\u202f"), []byte("\u2009"), []byte("’"),
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// parseNumber parses text with the given decimal mark. The result's plain form reuses the memory of scratch.
func parseNumber(scratch, text []byte, mark byte) (n number) {
	n.plain = scratch[:0]
	text = n.takeSign(text)
	signs := len(n.plain)
	text = n.takeWhole(text, mark)
	n.whole = len(n.plain) - signs
	n.padded = n.padded || (n.whole > 1 && n.plain[signs] == '0')
	if len(text) > 0 && text[0] == mark {
		n.scale = countDigits(text[1:])
		if n.scale == 0 {
			return number{}
		}
		n.plain, n.marked, text = append(n.plain, text[1:1+n.scale]...), true, text[1+n.scale:]
	}
	if n.whole+n.scale == 0 || (len(text) > 0 && !n.takeExponent(text, signs)) {
		return number{}
	}
	n.placePoint(signs)
	n.ok = true
	return n
}

func (n *number) takeSign(text []byte) []byte {
	if len(text) < 2 {
		return text
	}
	switch first, last := text[0], text[len(text)-1]; {
	case first == '+':
		n.padded = true
		return text[1:]
	case first == '-':
		text = text[1:]
	case first == '(' && last == ')':
		text, n.dressed = text[1:len(text)-1], true
	case last == '-':
		text, n.dressed = text[:len(text)-1], true
	case bytes.HasPrefix(text, []byte("−")):
		text = text[len("−"):]
	default:
		return text
	}
	n.plain = append(n.plain, '-')
	return text
}

// takeWhole takes the digits before the mark, in groups of three if they are grouped.
func (n *number) takeWhole(text []byte, mark byte) []byte {
	count := countDigits(text)
	n.plain = append(n.plain, text[:count]...)
	if count == 0 || count > 3 || text[0] == '0' || count == len(text) || text[count] == mark {
		return text[count:]
	}
	text = text[count:]
	for _, group := range groupMarks {
		grouped := false
		for group[0] != mark && bytes.HasPrefix(text, group) && countDigits(text[len(group):]) == 3 {
			n.plain, text, grouped = append(n.plain, text[len(group):len(group)+3]...), text[len(group)+3:], true
		}
		if grouped {
			n.dressed = true
			break
		}
	}
	return text
}

// takeExponent applies an exponent by moving the decimal point. Text such as 12E345 is flagged as padded, since it is more often
// a product code than a number.
func (n *number) takeExponent(text []byte, signs int) bool {
	if text[0]|0x20 != 'e' || len(text) > 5 || n.dressed {
		return false
	}
	exponent, err := strconv.Atoi(string(text[1:]))
	if err != nil || exponent > maxExponent || exponent < -maxExponent {
		return false
	}
	n.padded = n.padded || (!n.marked && isDigit(text[1]))
	n.whole, n.scale, n.marked = n.whole+exponent, n.scale-exponent, true
	for ; n.scale < 0; n.scale++ {
		n.plain = append(n.plain, '0')
	}
	if n.whole < 0 {
		n.plain = slices.Insert(n.plain, signs, bytes.Repeat([]byte("0"), -n.whole)...)
		n.whole = 0
	}
	return true
}

func (n *number) placePoint(signs int) {
	if n.scale > 0 {
		n.plain = slices.Insert(n.plain, signs+n.whole, '.')
	}
	if n.whole == 0 {
		n.plain = slices.Insert(n.plain, signs, '0')
	}
}

// shortInteger is the fast path for most numbers: up to 18 digits, with no sign or leading zero.
func shortInteger(text []byte) (n int64, ok bool) {
	if len(text) == 0 || len(text) > 18 || (text[0] == '0' && len(text) > 1) {
		return 0, false
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + int64(c-'0')
	}
	return n, true
}
