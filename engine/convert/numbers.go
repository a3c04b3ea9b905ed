package convert

import (
	"bytes"
	"math"
	"math/big"
	"strconv"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
)

// decimal is plain decimal text taken apart, with no leading zeros in whole and no trailing zeros in fraction.
type decimal struct {
	negative        bool
	whole, fraction []byte
}

func parseDecimal(text []byte) (decimal, bool) {
	var number decimal
	text = bytes.TrimSpace(text)
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		number.negative, text = text[0] == '-', text[1:]
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	if len(whole)+len(fraction) == 0 || !allDigits(whole) || !allDigits(fraction) {
		return number, false
	}
	number.whole, number.fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	return number, true
}

func allDigits(text []byte) bool {
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

func (d decimal) append(dst []byte) []byte {
	if d.negative && len(d.whole)+len(d.fraction) > 0 {
		dst = append(dst, '-')
	}
	if len(d.whole) == 0 {
		dst = append(dst, '0')
	}
	dst = append(dst, d.whole...)
	if len(d.fraction) > 0 {
		dst = append(append(dst, '.'), d.fraction...)
	}
	return dst
}

func toInteger(target value.Type) cellFunc {
	highest := map[value.Kind]int64{
		value.TinyInt: math.MaxInt8, value.SmallInt: math.MaxInt16, value.Int: math.MaxInt32, value.BigInt: math.MaxInt64,
	}[target.Kind]
	var texts texts
	return func(cell any, out *value.Value) misfit {
		number, ok := cell.(int64)
		if !ok {
			var problem misfit
			number, problem = integerOf(cell, &texts)
			if problem != fits {
				return problem
			}
		}
		if number > highest || number < -highest-1 {
			return outOfRange
		}
		out.Int = number
		return fits
	}
}

func integerOf(cell any, texts *texts) (int64, misfit) {
	if flag, ok := cell.(bool); ok {
		return asInteger(flag), fits
	}
	number, ok := parseDecimal(texts.of(cell))
	if !ok {
		return 0, wrongForm
	}
	if len(number.fraction) > 0 {
		return 0, losesDigits
	}
	var digits [24]byte
	integer, err := strconv.ParseInt(string(number.append(digits[:0])), 10, 64)
	if err != nil {
		return 0, outOfRange
	}
	return integer, fits
}

func asInteger(flag bool) int64 {
	if flag {
		return 1
	}
	return 0
}

func toBoolean() cellFunc {
	var texts texts
	return func(cell any, out *value.Value) misfit {
		if flag, ok := cell.(bool); ok {
			out.Int = asInteger(flag)
			return fits
		}
		switch text := texts.of(cell); {
		case string(text) == "1" || bytes.EqualFold(text, []byte("true")):
			out.Int = 1
		case string(text) != "0" && !bytes.EqualFold(text, []byte("false")):
			return wrongForm
		}
		return fits
	}
}

// toFloat converts a number of another type only if the float prints as the same number. So FLOAT 0.1 becomes DOUBLE 0.1, the
// value that MySQL shows, and 9007199254740993 is rejected.
func toFloat(target value.Type) cellFunc {
	bits := 64
	if target.Kind == value.Float {
		bits = 32
	}
	var texts texts
	return func(cell any, out *value.Value) misfit {
		if number, ok := cell.(float64); ok && (bits == 64 || float64(float32(number)) == number) {
			*out = value.OfFloat(number)
			return fits
		}
		if number, ok := cell.(float32); ok && bits == 32 {
			*out = value.OfFloat(float64(number))
			return fits
		}
		number, problem := exactFloat(string(bytes.TrimSpace(texts.of(cell))), bits)
		*out = value.OfFloat(number)
		return problem
	}
}

func exactFloat(text string, bits int) (float64, misfit) {
	number, err := strconv.ParseFloat(text, bits)
	if math.IsInf(number, 0) && err != nil {
		return 0, outOfRange
	}
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, wrongForm
	}
	printed := strconv.FormatFloat(number, 'f', -1, bits)
	if printed == text {
		return number, fits
	}
	const precision = 1024
	given, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	back, _, _ := big.ParseFloat(printed, 10, precision, big.ToNearestEven)
	if err != nil || given.Cmp(back) != 0 {
		return 0, losesDigits
	}
	return number, fits
}

// toDecimal checks the range itself: in some projects MaxCompute would turn a number that is too large into NULL.
func toDecimal(column plan.SourceColumn, target value.Type) cellFunc {
	wholeDigits, fractionDigits := target.Digits()
	hasPrecision := column.Kind == plan.Decimal && column.Precision > 0
	alwaysFits := hasPrecision && column.Precision-column.Scale <= wholeDigits && column.Scale <= fractionDigits
	var texts texts
	var scratch []byte
	return func(cell any, out *value.Value) misfit {
		text := texts.of(cell)
		zeroFilled := len(text) > 1 && text[0] == '0' && text[1] != '.'
		// PostgreSQL lets a column of any precision hold NaN.
		if alwaysFits && !zeroFilled && len(text) <= column.Precision+3 && string(text) != "NaN" {
			out.Bytes = text
			return fits
		}
		number, ok := parseDecimal(text)
		switch {
		case !ok:
			return wrongForm
		case len(number.whole) > wholeDigits:
			return outOfRange
		case len(number.fraction) > fractionDigits:
			return losesDigits
		}
		scratch = number.append(scratch[:0])
		out.Bytes = scratch
		return fits
	}
}
