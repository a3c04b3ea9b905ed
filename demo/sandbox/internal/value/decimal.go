package value

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// oldDecimalBias is added to every DECIMAL of the 1.0 edition to make it positive. Its zero-padded digits then sort as the numbers do.
var oldDecimalBias = Pow10(OldDecimal.Size)

// Pow10 returns ten to the power n.
func Pow10(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// ParseDecimal reads plain decimal text as the unscaled digits of type t, rounding half away from zero.
func ParseDecimal(text string, t Type) (*big.Int, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	if !negative {
		unsigned = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if whole+fraction == "" || !isDigits(whole) || !isDigits(fraction) {
		return nil, fmt.Errorf("%.80q is not a decimal", text)
	}
	whole = strings.TrimLeft(whole, "0")
	roundUp := len(fraction) > t.Scale && fraction[t.Scale] >= '5'
	digits := whole + (fraction + strings.Repeat("0", t.Scale))[:t.Scale]
	roundingOverflows := roundUp && strings.Count(digits, "9") == t.Size
	if len(digits) > t.Size || roundingOverflows {
		return nil, fmt.Errorf("%.80s does not fit %s", text, t)
	}
	unscaled := new(big.Int)
	if small, err := strconv.ParseInt(digits, 10, 64); err == nil {
		unscaled.SetInt64(small)
	} else {
		unscaled.SetString("0"+digits, 10)
	}
	if roundUp {
		unscaled.Add(unscaled, big.NewInt(1))
	}
	if negative {
		unscaled.Neg(unscaled)
	}
	return unscaled, nil
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// FormatDecimal writes unscaled digits as text without trailing zeros.
func FormatDecimal(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
	point := len(digits) - scale
	text := strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".")
	if negative {
		return "-" + text
	}
	return text
}

// PackOldDecimal returns the text in which a DECIMAL of the 1.0 edition is stored. That text compares and sorts as the number does.
func PackOldDecimal(unscaled *big.Int) string {
	return fmt.Sprintf("%0*d", OldDecimal.Size+1, new(big.Int).Add(unscaled, oldDecimalBias))
}

// UnpackOldDecimal returns the unscaled digits of a decimal that PackOldDecimal has packed.
func UnpackOldDecimal(packed string) *big.Int {
	biased, _ := new(big.Int).SetString(packed, 10)
	return biased.Sub(biased, oldDecimalBias)
}
