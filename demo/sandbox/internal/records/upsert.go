package records

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// upsertColumns are the columns that follow the table's own columns in an upsert record: __version, __app_version, __operation,
// __key_cols and __value_cols. The last two are arrays. The sandbox accepts only empty arrays, which are encoded like empty bytes.
var upsertColumns = []value.Type{
	value.Of(value.BigInt), value.Of(value.BigInt), value.Of(value.TinyInt), value.Of(value.Binary), value.Of(value.Binary),
}

// ReadUpserts is like Read, for the records of an upsert session. Each record either writes a row or deletes the row with its key.
func ReadUpserts(in io.Reader, encoding string, types []value.Type, each func(row []any, deletes bool) error) (int64, error) {
	plain, err := Decompress(in, encoding)
	if err != nil {
		return 0, err
	}
	defer plain.Close()
	return Read(plain, slices.Concat(types, upsertColumns), func(row []any) error {
		added := row[len(types):]
		operation, _ := added[2].(int64)
		valueColumns, isSet := added[4].([]byte)
		switch {
		case operation != 'U' && operation != 'D':
			return fmt.Errorf("__operation is %v, which is neither U nor D", added[2])
		case added[0] != nil || added[1] != nil || added[3] != nil:
			return errors.New("__version, __app_version and __key_cols must be NULL")
		case !isSet || len(valueColumns) > 0:
			return errors.New("__value_cols must be empty, since the table allows no partial update")
		}
		return each(row[:len(types)], operation == 'D')
	})
}

// Bucket returns the bucket that a row belongs to, by the "default" hasher of the vendor's Java SDK. The row's key must not hold NULL.
func Bucket(row []any, types []value.Type, key []int, buckets int) int {
	var sum int32
	for _, column := range key {
		sum += hash(row[column], types[column])
	}
	return int(sum^sum>>8) % buckets
}

func hash(v any, t value.Type) int32 {
	switch v := v.(type) {
	case int64:
		return mix(v)
	case float32:
		return mix(int64(int32(math.Float32bits(v))))
	case float64:
		return mix(int64(math.Float64bits(v)))
	case []byte:
		return oneAtATime(v)
	case *big.Int:
		return hashLarge(v, t)
	case bool:
		if v {
			return 0x172ba9c7
		}
	}
	return -0x3a59cb12
}

func hashLarge(v *big.Int, t value.Type) int32 {
	if t.Kind == value.Decimal {
		low := int64(new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
		if t.Size <= 18 {
			return mix(low)
		}
		return mix(low) + mix(new(big.Int).Rsh(v, 64).Int64())
	}
	whole, nanos := new(big.Int).DivMod(v, big.NewInt(1e9), new(big.Int))
	switch seconds := whole.Int64(); t.Kind {
	case value.Date:
		return mix(seconds)
	case value.DateTime:
		return mix(seconds*1000 + nanos.Int64()/1e6)
	default:
		return mix(seconds<<30 | nanos.Int64())
	}
}

// mix is Thomas Wang's hash from 64 bits to 32 bits, with signed shifts.
func mix(n int64) int32 {
	n = n<<18 - n - 1
	n = (n ^ n>>31) * 21
	n = (n ^ n>>11) * 65
	return int32(n ^ n>>22)
}

// oneAtATime is Bob Jenkins' one-at-a-time hash, which here treats each byte as signed.
func oneAtATime(text []byte) (h int32) {
	for _, b := range text {
		h = (h + int32(int8(b))) * 1025
		h ^= h >> 6
	}
	h *= 9
	return (h ^ h>>11) * 32769
}
