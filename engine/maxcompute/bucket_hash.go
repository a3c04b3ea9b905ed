package maxcompute

import (
	"bytes"

	"github.com/maxsync/maxsync/engine/value"
)

// keyHash returns the hash of a row's key, which modulo the table's bucket count gives its bucket. It implements the hasher
// "default" of the vendor's SDKs. ok is false for a key on whose hash those SDKs disagree.
func keyHash(row []value.Value, types []value.Type, key []int) (hash uint32, ok bool) {
	var sum int32
	for _, at := range key {
		if !types[at].IsBucketKey() || !types[at].HasOneBucket(&row[at]) {
			return 0, false
		}
		sum += hashValue(types[at], &row[at])
	}
	return uint32(sum ^ sum>>8), true
}

func hashValue(t value.Type, v *value.Value) int32 {
	switch t.Kind {
	case value.String, value.Varchar:
		return hashText(v.Bytes)
	case value.Boolean:
		return [...]int32{-0x3a59cb12, 0x172ba9c7}[v.Int]
	case value.Decimal:
		return hashInteger(unscaled(v.Bytes, t.Scale))
	case value.Date:
		return hashInteger(v.Int * 86400)
	case value.Timestamp:
		return hashInteger(v.Int<<30 | int64(v.Nanos))
	}
	return hashInteger(v.Int)
}

func hashInteger(n int64) int32 {
	n = ^n + n<<18
	n ^= n >> 31
	n *= 21
	n ^= n >> 11
	n += n << 6
	n ^= n >> 22
	return int32(n)
}

func hashText(text []byte) (hash int32) {
	for _, b := range text {
		hash += int32(b)
		hash += hash << 10
		hash ^= hash >> 6
	}
	hash += hash << 3
	hash ^= hash >> 11
	return hash + hash<<15
}

// unscaled returns decimal text of at most 18 digits as a count of units in its last place: 1.5 at scale 2 is 150.
func unscaled(text []byte, scale int) (n int64) {
	digits, isNegative := bytes.CutPrefix(text, []byte("-"))
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	for _, digit := range whole {
		n = n*10 + int64(digit-'0')
	}
	for place := range scale {
		n *= 10
		if place < len(fraction) {
			n += int64(fraction[place] - '0')
		}
	}
	if isNegative {
		return -n
	}
	return n
}
