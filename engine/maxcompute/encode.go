package maxcompute

import (
	"encoding/binary"
	"hash/crc32"
	"math"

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

// encoder writes records. It gathers the bytes that a record's checksum covers, so that it needs one call for them all.
type encoder struct {
	fields []field
	summed []byte
}

func newEncoder(columns []plan.TargetColumn) encoder {
	fields := make([]field, len(columns))
	for i, column := range columns {
		layout := layoutOf(column.Type)
		fields[i] = field{tag: uint64(i+1)<<3 | wireTypes[layout], layout: layout}
	}
	return encoder{fields: fields}
}

// encode adds a row to a batch. If a value's column is of a type that cannot be written, it adds nothing and returns
// that column's position; otherwise -1.
func (e *encoder) encode(to *batch, row []value.Value) int {
	out, summed, fields := to.records, e.summed[:0], e.fields[:len(row)]
	for i := range row {
		v := &row[i]
		if v.Null {
			continue
		}
		out, summed = binary.AppendUvarint(out, fields[i].tag), binary.LittleEndian.AppendUint32(summed, uint32(i+1))
		switch fields[i].layout {
		case layoutInteger:
			out, summed = binary.AppendUvarint(out, zigzag(v.Int)), binary.LittleEndian.AppendUint64(summed, uint64(v.Int))
		case layoutBytes:
			out, summed = append(binary.AppendUvarint(out, uint64(len(v.Bytes))), v.Bytes...), append(summed, v.Bytes...)
		case layoutTimestamp:
			out = binary.AppendUvarint(binary.AppendUvarint(out, zigzag(v.Int)), zigzag(int64(v.Nanos)))
			summed = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(summed, uint64(v.Int)), uint32(v.Nanos))
		case layoutDouble:
			out, summed = binary.LittleEndian.AppendUint64(out, uint64(v.Int)), binary.LittleEndian.AppendUint64(summed, uint64(v.Int))
		case layoutFloat:
			bits := math.Float32bits(float32(v.Float()))
			out, summed = binary.LittleEndian.AppendUint32(out, bits), binary.LittleEndian.AppendUint32(summed, bits)
		case layoutBoolean:
			out, summed = append(out, byte(v.Int)), append(summed, byte(v.Int))
		default:
			return i
		}
	}
	sum := crc32.Update(0, castagnoli, summed)
	to.records = binary.AppendUvarint(binary.AppendUvarint(out, endOfRecordTag), uint64(sum))
	to.sums, e.summed = binary.LittleEndian.AppendUint32(to.sums, sum), summed
	return -1
}

func zigzag(n int64) uint64 { return uint64(n<<1) ^ uint64(n>>63) }

// tally is what the end of a stream says of its records.
type tally struct {
	records int64
	sum     uint32
}

// add counts records by their checksums, of 4 bytes each.
func (t *tally) add(sums []byte) {
	t.records += int64(len(sums) / 4)
	t.sum = crc32.Update(t.sum, castagnoli, sums)
}

func (t *tally) footer() []byte {
	out := binary.AppendVarint(binary.AppendUvarint(nil, recordCountTag), t.records)
	return binary.AppendUvarint(binary.AppendUvarint(out, streamSumTag), uint64(t.sum))
}
