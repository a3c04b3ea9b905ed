package udf

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

func bigint(a arguments) (any, error) {
	n := a[0].(*big.Int)
	if !n.IsInt64() {
		return nil, refusal.SQL(refusal.Overflow, "%s does not fit BIGINT", n)
	}
	return n.Int64(), nil
}

// parseInteger casts text to an integer. It drops a fraction as MaxCompute does, where DuckDB would round.
func parseInteger(a arguments) (any, error) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(a.text(0)), ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || strings.Trim(fraction, "0123456789") != "" {
		return nil, refusal.SQL(refusal.Cast, "value %.80q cannot be cast to BIGINT", a.text(0))
	}
	return n, nil
}

func formatFloat(a arguments) (any, error) {
	if f, ok := a[0].(float32); ok {
		return value.FormatFloat(float64(f), 32), nil
	}
	return value.FormatFloat(a[0].(float64), 64), nil
}

func packDecimal(a arguments) (any, error) {
	text := strings.TrimSpace(a.text(0))
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "eE") {
		text = strconv.FormatFloat(f, 'f', -1, 64)
	}
	unscaled, err := value.ParseDecimal(text, value.OldDecimal)
	if err != nil {
		return nil, refusal.SQL(refusal.Cast, "%v", err)
	}
	return value.PackOldDecimal(unscaled), nil
}

func unpackDecimal(a arguments) (any, error) {
	return value.FormatDecimal(value.UnpackOldDecimal(a.text(0)), value.OldDecimal.Scale), nil
}

// unbiasSum finishes a SUM of DECIMALs of the 1.0 edition. Each packed value includes a bias, so unbiasSum takes the sum of the packed
// values and their count, and returns the true sum in packed form.
func unbiasSum(a arguments) (any, error) {
	total, _ := new(big.Int).SetString(a.text(0), 10)
	bias := value.Pow10(value.OldDecimal.Size)
	if total.Sub(total, new(big.Int).Mul(bias, big.NewInt(a.integer(1)))).CmpAbs(bias) >= 0 {
		return nil, refusal.SQL(refusal.Overflow, "the sum does not fit DECIMAL")
	}
	return value.PackOldDecimal(total), nil
}

// decimalMath does exact arithmetic on decimals, because DuckDB would divide in floating point. Its arguments are an operator, two
// decimals as text, and the scale of the result.
func decimalMath(a arguments) (any, error) {
	x, _ := new(big.Rat).SetString(a.text(1))
	y, _ := new(big.Rat).SetString(a.text(2))
	switch op := a.text(0); {
	case op == "+":
		x.Add(x, y)
	case op == "-":
		x.Sub(x, y)
	case op == "*":
		x.Mul(x, y)
	case y.Sign() == 0:
		return nil, refusal.SQL(refusal.Overflow, "division by zero")
	case op == "/":
		x.Quo(x, y)
	default:
		ratio := new(big.Rat).Quo(x, y)
		x.Sub(x, y.Mul(y, ratio.SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))))
	}
	return x.FloatString(int(a.integer(3))), nil
}

func conv(a arguments) (any, error) {
	from, to := int(a.integer(1)), int(a.integer(2))
	for _, base := range []int{from, to} {
		if base != 2 && base != 8 && base != 10 && base != 16 {
			return nil, refusal.SQL(refusal.Argument, "CONV takes the bases 2, 8, 10 and 16, not %d", base)
		}
	}
	n, err := strconv.ParseUint(a.text(0), from, 64)
	if err != nil {
		return nil, refusal.SQL(refusal.Argument, "CONV cannot read %.80q in base %d", a.text(0), from)
	}
	return strings.ToUpper(strconv.FormatUint(n, to)), nil
}
