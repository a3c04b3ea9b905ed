package mysql

import (
	"database/sql/driver"
	"encoding/binary"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	gomysql "github.com/go-sql-driver/mysql"

	"github.com/maxsync/maxsync/engine/source"
)

// readRowPacket is the driver's own step before it decodes a row. It deals with the end of a result, errors and
// cancellation, and returns bytes that last until the next call.
//
// The driver's Next allocates for every value, which was half of the CPU of a copy. Its public way around that,
// driver.RowsColumnScanner, needs Go 1.27. A test holds the driver to the version whose signature this was checked against.
//
//go:linkname readRowPacket github.com/go-sql-driver/mysql.(*mysqlRows).readRowPacket
func readRowPacket(rows unsafe.Pointer, binary bool) ([]byte, error)

// eachRow calls visit with the cells of each row. The cells are valid only during the call, and visit may replace them.
func eachRow(rows driver.Rows, visit func(cells []any) error) error {
	cells := make([]any, len(rows.Columns()))
	next := rowReader(rows)
	for {
		if err := next(cells); err == io.EOF { //nolint:errorlint // only the driver's own io.EOF is the end
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
}

// rowReader returns a function that reads the next row into cells. Rows in the binary protocol are decoded here. The text
// protocol, used for metadata and a few proxies, is left to the driver.
func rowReader(rows driver.Rows) func(cells []any) error {
	inner := reflect.ValueOf(rows)
	if inner.Type().String() != "*mysql.binaryRows" {
		values := make([]driver.Value, len(rows.Columns()))
		return func(cells []any) error {
			err := rows.Next(values)
			for i, value := range values {
				cells[i] = value
			}
			return err
		}
	}
	fields, pointer := binaryFields(rows), inner.UnsafePointer()
	return func(cells []any) error {
		packet, err := readRowPacket(pointer, true)
		if err == nil && !decodeRow(packet, fields, cells) {
			return gomysql.ErrMalformPkt
		}
		return err
	}
}

// layout is how the binary protocol sends a type's values.
type layout uint8

const (
	layoutBytes layout = iota
	layoutInt8
	layoutInt16
	layoutInt32
	layoutInt64
	layoutFloat
	layoutDouble
	layoutDate
	layoutDateTime
	layoutTime
	layoutNull
)

var (
	layouts = map[string]layout{
		"TINYINT": layoutInt8, "SMALLINT": layoutInt16, "YEAR": layoutInt16, "MEDIUMINT": layoutInt32, "INT": layoutInt32,
		"BIGINT": layoutInt64, "FLOAT": layoutFloat, "DOUBLE": layoutDouble, "DATE": layoutDate, "DATETIME": layoutDateTime,
		"TIMESTAMP": layoutDateTime, "TIME": layoutTime, "NULL": layoutNull,
	}
	// fixedSizes is 0 for a layout whose values each begin with their length.
	fixedSizes = [layoutNull + 1]int{layoutInt8: 1, layoutInt16: 2, layoutInt32: 4, layoutInt64: 8, layoutFloat: 4, layoutDouble: 8}
)

// binaryField decodes one column of a binary result, and holds its value for the current row.
type binaryField struct {
	layout   layout
	unsigned bool
	// size is the length of a fixed-size value in bytes. scale is the number of digits in a time's fraction of a second.
	size, scale int
	integer     source.Slot[int64]
	text        source.Slot[[]byte]
	scratch     [40]byte
	float       source.Slot[float32]
	double      source.Slot[float64]
}

func binaryFields(rows driver.Rows) []binaryField {
	fields := make([]binaryField, len(rows.Columns()))
	for i := range fields {
		name, unsigned := strings.CutPrefix(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i), "UNSIGNED ")
		fields[i] = binaryField{layout: layouts[name], unsigned: unsigned, size: fixedSizes[layouts[name]]}
		if _, scale, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i); scale <= maxTimeScale {
			fields[i].scale = int(scale)
		}
	}
	return fields
}

// decodeRow decodes a row packet into cells, and reports whether it was well formed. A packet has a zero byte, a bitmap of NULLs
// that starts at bit 2, and then the non-null values.
func decodeRow(packet []byte, fields []binaryField, cells []any) bool {
	start := 1 + (len(fields)+9)/8
	if len(packet) < start {
		return false
	}
	nulls, data := packet[1:start], packet[start:]
	for i := range fields {
		f := &fields[i]
		if bit := uint(i + 2); nulls[bit/8]&(1<<(bit%8)) != 0 || f.layout == layoutNull {
			cells[i] = nil
			continue
		}
		size := f.size
		if size == 0 {
			if len(data) > 0 && data[0] < 0xfb {
				size, data = int(data[0]), data[1:]
			} else {
				size, data = longLength(data)
			}
		}
		if size < 0 || size > len(data) {
			return false
		}
		raw := data[:size:size]
		data = data[size:]
		var number int64
		switch f.layout {
		case layoutBytes:
			cells[i] = f.text.Of(raw)
			continue
		case layoutInt8:
			number = int64(int8(raw[0]))
		case layoutInt16:
			number = int64(int16(binary.LittleEndian.Uint16(raw)))
		case layoutInt32:
			number = int64(int32(binary.LittleEndian.Uint32(raw)))
		case layoutInt64:
			number = int64(binary.LittleEndian.Uint64(raw))
		default:
			if cells[i] = f.decodeOther(raw); cells[i] == nil {
				return false
			}
			continue
		}
		if f.unsigned && number < 0 {
			cells[i] = f.decodeUnsigned(number)
		} else {
			cells[i] = f.integer.Of(number)
		}
	}
	return len(data) == 0
}

// longLength reads a length-encoded integer of more than one byte. It returns a negative length for malformed data.
func longLength(data []byte) (int, []byte) {
	switch {
	case len(data) >= 3 && data[0] == 0xfc:
		return int(binary.LittleEndian.Uint16(data[1:])), data[3:]
	case len(data) >= 4 && data[0] == 0xfd:
		return int(binary.LittleEndian.Uint32(data) >> 8), data[4:]
	case len(data) >= 9 && data[0] == 0xfe:
		return int(binary.LittleEndian.Uint64(data[1:])), data[9:]
	}
	return -1, nil
}

// decodeUnsigned corrects an unsigned integer whose top bit was read as a minus sign.
func (f *binaryField) decodeUnsigned(negative int64) any {
	if f.layout == layoutInt64 {
		return f.text.Of(strconv.AppendUint(f.scratch[:0], uint64(negative), 10))
	}
	return f.integer.Of(negative + 1<<(8*f.size))
}

// decodeOther decodes a float, date or time. It returns nil if the value has an invalid length.
func (f *binaryField) decodeOther(raw []byte) any {
	var text []byte
	switch f.layout {
	case layoutFloat:
		return f.float.Of(math.Float32frombits(binary.LittleEndian.Uint32(raw)))
	case layoutDouble:
		return f.double.Of(math.Float64frombits(binary.LittleEndian.Uint64(raw)))
	case layoutTime:
		text = f.durationText(raw)
	default:
		text = f.dateText(raw)
	}
	if text == nil {
		return nil
	}
	return f.text.Of(text)
}
