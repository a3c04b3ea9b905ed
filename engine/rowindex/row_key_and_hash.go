package rowindex

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/maxsync/maxsync/engine/value"
)

// Codec gives the key and the hash of a row of the target's values. They are the same whether the row was converted
// from the source or downloaded from the target. A Codec is for one goroutine; copy it before its first use for another.
type Codec struct {
	Types []value.Type
	// Key and Hashed are places in a row.
	Key, Hashed []int
	// ByValue makes the hash a part of the key, for rows that only their values tell apart.
	ByValue bool
	// Tagged are places whose values also have the top 16 bits of the hash to themselves: see Entry.Tag.
	Tagged []int

	key, hashed []byte
}

// Entry returns a row's entry. Its key lasts until the next call.
func (c *Codec) Entry(row []value.Value, partition []byte) Entry {
	hash := c.hash(row, c.Hashed)
	if len(c.Tagged) > 0 {
		hash = c.hash(row, c.Tagged)<<tagShift | hash&(1<<tagShift-1)
	}
	c.key = c.key[:0]
	for _, at := range c.Key {
		c.key = appendKeyPart(c.key, c.Types[at].Kind, &row[at])
	}
	if c.ByValue {
		c.key = binary.BigEndian.AppendUint64(c.key, hash)
	}
	return Entry{Key: c.key, Partition: partition, Hash: hash, Count: 1}
}

const tagShift = 48

// Tag differs between two entries of a codec with Tagged places only if their values in those places do.
func (e Entry) Tag() uint64 { return e.Hash >> tagShift }

func (c *Codec) hash(row []value.Value, places []int) uint64 {
	data := c.hashed[:0]
	for _, at := range places {
		switch kind, v := c.Types[at].Kind, &row[at]; {
		case v.Null:
			data = append(data, 0)
		case kind <= value.BigInt:
			data = binary.LittleEndian.AppendUint64(append(data, 1), uint64(v.Int))
		case holdsBytes(kind):
			text := v.Bytes
			if kind != value.String {
				text = kind.Canonical(text)
			}
			data = append(binary.LittleEndian.AppendUint32(append(data, 1), uint32(len(text))), text...)
		default:
			data = appendNumber(append(data, 1), kind, v)
		}
	}
	c.hashed = data
	return xxhash.Sum64(data)
}

func holdsBytes(kind value.Kind) bool { return kind >= value.Decimal && kind <= value.Binary }

func appendNumber(dst []byte, kind value.Kind, v *value.Value) []byte {
	number := v.Int
	if kind == value.Float {
		number = value.OfFloat(float64(float32(v.Float()))).Int
	}
	// With its sign flipped, a number's bytes sort as the number does.
	dst = binary.BigEndian.AppendUint64(dst, uint64(number^math.MinInt64))
	if kind >= value.Timestamp {
		dst = binary.BigEndian.AppendUint32(dst, uint32(v.Nanos))
	}
	return dst
}

// Text in a key ends with endOfText, which an escaped zero byte cannot be mistaken for.
var zero, escapedZero, endOfText = []byte{0}, []byte{0, 0xff}, []byte{0, 0}

// appendKeyPart keeps the values' order, so that a source which is read by its key walks the index from front to back.
func appendKeyPart(dst []byte, kind value.Kind, v *value.Value) []byte {
	switch {
	case v.Null:
		return append(dst, 0)
	case !holdsBytes(kind):
		return appendNumber(append(dst, 1), kind, v)
	}
	text, lead := kind.Canonical(v.Bytes), 1
	if kind == value.Decimal {
		// A longer whole number is a larger one.
		lead += len(text)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, zero, escapedZero)
	}
	return append(append(append(dst, byte(lead)), text...), endOfText...)
}

// DecodeKey puts a key's values in their places in a row, and reports whether one of them is NULL.
func (c *Codec) DecodeKey(key []byte, row []value.Value) (hasNull bool) {
	for _, at := range c.Key {
		kind, isNull := c.Types[at].Kind, key[0] == 0
		key = key[1:]
		switch {
		case isNull:
			row[at], hasNull = value.Null, true
		case holdsBytes(kind):
			var text []byte
			text, key, _ = bytes.Cut(key, endOfText)
			row[at] = value.Value{Bytes: bytes.ReplaceAll(text, escapedZero, zero)}
		default:
			row[at], key = value.Value{Int: int64(binary.BigEndian.Uint64(key)) ^ math.MinInt64}, key[8:]
			if kind >= value.Timestamp {
				row[at].Nanos, key = int32(binary.BigEndian.Uint32(key)), key[4:]
			}
		}
	}
	return hasNull
}
