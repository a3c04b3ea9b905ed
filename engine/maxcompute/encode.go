package maxcompute

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
)

// A record stream uses protobuf's tags and varints. Each value that is not NULL is tagged with its column's position,
// each record ends with its checksum, and the stream ends with the record count and a checksum of the checksums.
const (
	endOfRecordTag = 33553408 << 3
	recordCountTag = 33554430 << 3
	streamSumTag   = 33554431 << 3
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// layout is how a type's values are written.
type layout uint8

const (
	layoutUnknown layout = iota
	layoutInteger
	layoutBytes
	layoutTimestamp
	layoutDouble
	layoutFloat
	layoutBoolean
)

// wireTypes are protobuf's names for the layouts, which go in the low bits of a tag.
var wireTypes = [...]uint64{layoutBytes: 2, layoutTimestamp: 2, layoutDouble: 1, layoutFloat: 5, layoutBoolean: 0}

func layoutOf(t value.Type) layout {
	switch t.Kind {
	case value.TinyInt, value.SmallInt, value.Int, value.BigInt, value.Date, value.DateTime:
		return layoutInteger
	case value.Decimal, value.String, value.Varchar, value.Char, value.JSON, value.Binary:
		return layoutBytes
	case value.Timestamp, value.TimestampNTZ:
		return layoutTimestamp
	case value.Double:
		return layoutDouble
	case value.Float:
		return layoutFloat
	case value.Boolean:
		return layoutBoolean
	}
	return layoutUnknown
}

type field struct {
	tag    uint64
	layout layout
}

// encoder writes Tunnel records. It gathers the bytes that a record's checksum covers, so that one CRC call is enough.
type encoder struct {
	fields []field
	summed []byte
}

// fieldBytes is an upper bound on the encoded size of a field, not counting its text or binary data.
const fieldBytes = 24

func newEncoder(columns []plan.TargetColumn) encoder {
	fields := make([]field, len(columns))
	for i, column := range columns {
		layout := layoutOf(column.Type)
		fields[i] = field{tag: uint64(i+1)<<3 | wireTypes[layout], layout: layout}
	}
	return encoder{fields: fields}
}

// encode adds a row to a batch, and returns -1. If a value's type cannot be written, it adds nothing and returns that column's
// index.
func (e *encoder) encode(to *batch, row []value.Value) int {
	size := (len(row) + 1) * fieldBytes
	for i := range row {
		size += len(row[i].Bytes)
	}
	to.records = slices.Grow(to.records, size)
	if len(e.summed) < size {
		e.summed = make([]byte, size+size/4)
	}
	out, summed := to.records[len(to.records):][:size], e.summed
	o, s := 0, 0
	for i, f := range e.fields[:len(row)] {
		v := &row[i]
		if v.Null {
			continue
		}
		o = putVarint(out, o, f.tag)
		binary.LittleEndian.PutUint32(summed[s:], uint32(i+1))
		s += 4
		switch f.layout {
		case layoutInteger:
			o = putVarint(out, o, zigzag(v.Int))
			binary.LittleEndian.PutUint64(summed[s:], uint64(v.Int))
			s += 8
		case layoutBytes:
			o = putVarint(out, o, uint64(len(v.Bytes)))
			o += copy(out[o:], v.Bytes)
			s += copy(summed[s:], v.Bytes)
		case layoutTimestamp:
			o = putVarint(out, putVarint(out, o, zigzag(v.Int)), zigzag(int64(v.Nanos)))
			binary.LittleEndian.PutUint64(summed[s:], uint64(v.Int))
			binary.LittleEndian.PutUint32(summed[s+8:], uint32(v.Nanos))
			s += 12
		case layoutDouble:
			binary.LittleEndian.PutUint64(out[o:], uint64(v.Int))
			binary.LittleEndian.PutUint64(summed[s:], uint64(v.Int))
			o, s = o+8, s+8
		case layoutFloat:
			bits := math.Float32bits(float32(v.Float()))
			binary.LittleEndian.PutUint32(out[o:], bits)
			binary.LittleEndian.PutUint32(summed[s:], bits)
			o, s = o+4, s+4
		case layoutBoolean:
			out[o], summed[s] = byte(v.Int), byte(v.Int)
			o, s = o+1, s+1
		default:
			return i
		}
	}
	sum := crc32.Update(0, castagnoli, summed[:s])
	o = putVarint(out, putVarint(out, o, endOfRecordTag), uint64(sum))
	to.records = to.records[:len(to.records)+o]
	to.sums = binary.LittleEndian.AppendUint32(to.sums, sum)
	return -1
}

// putVarint writes n at an offset, and returns the offset after it.
func putVarint(out []byte, at int, n uint64) int {
	for ; n >= 0x80; n >>= 7 {
		out[at] = byte(n) | 0x80
		at++
	}
	out[at] = byte(n)
	return at + 1
}

func zigzag(n int64) uint64 { return uint64(n<<1) ^ uint64(n>>63) }

// streamTotals is the record count and checksum that a stream's footer holds.
type streamTotals struct {
	records int64
	sum     uint32
}

// add counts some records, given their checksums of 4 bytes each.
func (t *streamTotals) add(sums []byte) {
	t.records += int64(len(sums) / 4)
	t.sum = crc32.Update(t.sum, castagnoli, sums)
}

func (t *streamTotals) footer() []byte {
	out := binary.AppendVarint(binary.AppendUvarint(nil, recordCountTag), t.records)
	return binary.AppendUvarint(binary.AppendUvarint(out, streamSumTag), uint64(t.sum))
}
