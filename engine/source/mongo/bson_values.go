package mongo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"math"
	"math/big"
	"regexp"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/value"
)

// elements iterates over a BSON document or array without validating it. Keys and values point into the document's memory.
func elements(document []byte) iter.Seq2[[]byte, bsoncore.Value] {
	return func(yield func([]byte, bsoncore.Value) bool) {
		for rest := document[min(len(document), 4):]; len(rest) > 1; {
			// Keys are so short that a loop is faster than bytes.IndexByte.
			end := 1
			for rest[end] != 0 {
				end++
			}
			kind, data := bsoncore.Type(rest[0]), rest[end+1:]
			size := int(fixedSizes[kind])
			switch {
			case size > 0:
			case kind == bsoncore.TypeString:
				size = 4 + int(binary.LittleEndian.Uint32(data))
			case kind == bsoncore.TypeEmbeddedDocument || kind == bsoncore.TypeArray:
				size = int(binary.LittleEndian.Uint32(data))
			default:
				// Leave the rare types to the driver, which is slower.
				v, _, _ := bsoncore.ReadValue(data, kind)
				size = len(v.Data)
			}
			if !yield(rest[1:end], bsoncore.Value{Type: kind, Data: data[:size]}) {
				return
			}
			rest = data[size:]
		}
	}
}

var fixedSizes = [256]uint8{
	bsoncore.TypeBoolean: 1, bsoncore.TypeInt32: 4, bsoncore.TypeDouble: 8, bsoncore.TypeInt64: 8, bsoncore.TypeDateTime: 8,
	bsoncore.TypeObjectID: 12, bsoncore.TypeDecimal128: 16,
}

func hasOperator(document []byte) bool {
	for key := range elements(document) {
		if bytes.HasPrefix(key, []byte("$")) {
			return true
		}
	}
	return false
}

func isNull(v bsoncore.Value) bool {
	return v.Type == bsoncore.TypeNull || v.Type == bsoncore.TypeUndefined
}

// stringOf returns a string's bytes, between its length and its terminator.
func stringOf(v bsoncore.Value) []byte { return v.Data[4 : len(v.Data)-1] }

// integerOf reads an Int32 or an Int64, and doubleOf a Double. Unlike the driver's methods, they are inlined.
func integerOf(v bsoncore.Value) int64 {
	if v.Type == bsoncore.TypeInt32 {
		return int64(int32(binary.LittleEndian.Uint32(v.Data)))
	}
	return int64(binary.LittleEndian.Uint64(v.Data))
}

func doubleOf(v bsoncore.Value) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(v.Data))
}

func rawValue(v bsoncore.Value) bson.RawValue {
	return bson.RawValue{Type: bson.Type(v.Type), Value: v.Data}
}

func isUUID(v bsoncore.Value) bool {
	return v.Type == bsoncore.TypeBinary && len(v.Data) == 5+16 && v.Data[4] == bson.TypeBinaryUUID
}

func appendUUID(dst []byte, v bsoncore.Value) []byte {
	rest := v.Data[5:]
	for _, length := range [...]int{4, 2, 2, 2} {
		dst, rest = append(hex.AppendEncode(dst, rest[:length]), '-'), rest[length:]
	}
	return hex.AppendEncode(dst, rest)
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// appendNumber writes a finite number as plain decimal text. A string is accepted only if it is already in that form, so "007" is
// not.
func appendNumber(dst []byte, v bsoncore.Value) ([]byte, bool) {
	switch v.Type {
	case bsoncore.TypeInt32, bsoncore.TypeInt64:
		return strconv.AppendInt(dst, v.AsInt64(), 10), true
	case bsoncore.TypeDouble:
		return appendDouble(dst, v.Double()), !math.IsNaN(v.Double()) && !math.IsInf(v.Double(), 0)
	case bsoncore.TypeDecimal128:
		return appendDecimal(dst, v)
	case bsoncore.TypeString:
		return append(dst, stringOf(v)...), plainNumber.Match(stringOf(v))
	}
	return dst, false
}

func appendDouble(dst []byte, number float64) []byte {
	// Fast path for amounts, with up to 15 digits and 6 decimals. No two such numbers give the same double, so this is the
	// shortest text.
	if millionths := math.RoundToEven(math.Abs(number) * 1e6); millionths < 1e15 && millionths/1e6 == math.Abs(number) {
		if math.Signbit(number) {
			dst = append(dst, '-')
		}
		whole, fraction := uint64(millionths)/1e6, uint64(millionths)%1e6
		dst = strconv.AppendUint(dst, whole, 10)
		if fraction > 0 {
			dst = append(dst, '.')
		}
		for ; fraction > 0; fraction = fraction % 1e5 * 10 {
			dst = append(dst, '0'+byte(fraction/1e5))
		}
		return dst
	}
	// Write a large double's exact digits. Its shortest text would replace the last ones with zeros.
	if math.Abs(number) > 1<<53 {
		return strconv.AppendFloat(dst, number, 'f', 0, 64)
	}
	return strconv.AppendFloat(dst, number, 'f', -1, 64)
}

// smallDecimal decodes a Decimal128 without allocating. It returns false for a coefficient beyond 64 bits, an infinity or NaN.
func smallDecimal(v bsoncore.Value) (coefficient uint64, exponent int, ok bool) {
	const exponentBias, coefficientBits = 6176, 49
	high, low := v.Decimal128()
	return low, int(high>>coefficientBits&(1<<14-1)) - exponentBias, high&(1<<coefficientBits-1) == 0 && high>>61&3 != 3
}

// appendDecimalAsStored keeps a number's trailing zeros and exponent, as MongoDB shows it.
func appendDecimalAsStored(dst []byte, v bsoncore.Value) []byte {
	const mostPlainDecimals = 6
	coefficient, exponent, ok := smallDecimal(v)
	if !ok || coefficient == 0 || exponent > 0 || exponent < -mostPlainDecimals {
		return append(dst, bson.NewDecimal128(v.Decimal128()).String()...)
	}
	start := len(dst)
	dst, _ = appendDecimal(dst, v)
	_, fraction, hasPoint := bytes.Cut(dst[start:], []byte("."))
	if !hasPoint && exponent < 0 {
		dst = append(dst, '.')
	}
	return appendZeros(dst, -exponent-len(fraction))
}

func appendDecimal(dst []byte, v bsoncore.Value) ([]byte, bool) {
	high, low := v.Decimal128()
	var buffer [40]byte
	small, exponent, ok := smallDecimal(v)
	digits := strconv.AppendUint(buffer[:0], small, 10)
	if !ok {
		var coefficient *big.Int
		var err error
		if coefficient, exponent, err = bson.NewDecimal128(high, low).BigInt(); err != nil {
			return dst, false
		}
		digits = []byte(coefficient.Abs(coefficient).String())
	}
	significant := bytes.TrimRight(digits, "0")
	if len(significant) == 0 {
		return append(dst, '0'), true
	}
	if high>>63 == 1 {
		dst = append(dst, '-')
	}
	switch whole := len(digits) + exponent; {
	case whole >= len(significant):
		return appendZeros(append(dst, significant...), whole-len(significant)), true
	case whole > 0:
		return append(append(append(dst, significant[:whole]...), '.'), significant[whole:]...), true
	default:
		return append(appendZeros(append(dst, "0."...), -whole), significant...), true
	}
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}

// fitsDecimal reports whether what appendNumber wrote fits the DECIMAL that is proposed for Decimal128.
func fitsDecimal(text []byte) bool {
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	return len(whole) <= value.MaxPrecision-value.MaxScale && len(fraction) <= value.MaxScale
}
