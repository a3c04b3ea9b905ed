package value

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"time"

	// Embed the time zone database, so that results do not depend on the machine's copy.
	_ "time/tzdata"
)

var (
	nanosPerSecond = big.NewInt(int64(time.Second))
	zones          sync.Map
)

// Nanos returns a time as nanoseconds since the epoch, which is how the sandbox holds every date and time.
func Nanos(t time.Time) *big.Int {
	nanos := big.NewInt(t.Unix())
	return nanos.Add(nanos.Mul(nanos, nanosPerSecond), big.NewInt(int64(t.Nanosecond())))
}

// Time converts nanoseconds since the epoch to a time in UTC.
func Time(nanos *big.Int) time.Time {
	if nanos.IsInt64() {
		return time.Unix(0, nanos.Int64()).UTC()
	}
	seconds, rest := new(big.Int).DivMod(nanos, nanosPerSecond, new(big.Int))
	return time.Unix(seconds.Int64(), rest.Int64()).UTC()
}

// Zone loads a zone by its IANA name.
func Zone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("unknown time zone %q", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// FormatTime writes a time as CAST(... AS STRING) does.
func FormatTime(t time.Time, kind Kind) string {
	switch kind {
	case Date:
		return t.Format(time.DateOnly)
	case DateTime:
		return t.Format(time.DateTime)
	}
	return t.Format(time.DateTime + ".999999999")
}

// FormatFloat writes a float as Java does: always with a point, and with an exponent when very large or small.
func FormatFloat(f float64, bits int) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size == 0, size >= 1e-3 && size < 1e7:
		return withPoint(strconv.FormatFloat(f, 'f', -1, bits))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, bits), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(mantissa) + "E" + strconv.Itoa(power)
}

func withPoint(number string) string {
	if strings.Contains(number, ".") {
		return number
	}
	return number + ".0"
}

// Format writes a value as it appears in the text result of a SQL job.
func Format(v any, t Type, zone *time.Location) string {
	switch v := v.(type) {
	case nil:
		return `\N`
	case []byte:
		if t.Kind == Binary {
			return escapeBinary(v)
		}
		return string(v)
	case float32:
		return FormatFloat(float64(v), 32)
	case float64:
		return FormatFloat(v, 64)
	case *big.Int:
		if t.Kind == Decimal {
			return FormatDecimal(v, t.Scale)
		}
		if t.IsWallClock() {
			zone = time.UTC
		}
		return FormatTime(Time(v).In(zone), t.Kind)
	}
	return fmt.Sprint(v)
}

func escapeBinary(data []byte) string {
	var text strings.Builder
	for _, b := range data {
		if b < ' ' || b > '~' || b == '=' {
			fmt.Fprintf(&text, "=%02X", b)
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}
