package binlog

import (
	"bytes"
	"strings"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/maxsync/maxsync/engine/source/mysql"
)

// image is a row before or after its change, with a cell for each column.
type image []cell

// cell is one value in the binlog's encoding, without its length prefix. isLogged is false for a column that a minimal row image
// omits.
type cell struct {
	isLogged, isNull bool
	data             []byte
}

func (c cell) isChangeOf(before cell) bool {
	return c.isLogged && (!before.isLogged || c.isNull != before.isNull || !bytes.Equal(c.data, before.data))
}

// width says how long a logged value is: either a fixed number of bytes, or as given by a length prefix of prefix bytes.
type width struct{ fixed, prefix int }

// rowReader splits row events into rows and cells. Unlike the library's reader, it decodes no values, so excluded values are
// never decoded, and a wide row costs little more than a narrow one.
type rowReader struct {
	widths        []width
	before, after image
}

// newRowReader returns nil if the log has fewer columns than the table, or an unknown type. Extra columns are allowed, since some
// servers log hidden columns last.
func newRowReader(logged *replication.TableMapEvent, columns []mysql.LoggedColumn) *rowReader {
	count := len(logged.ColumnType)
	if len(columns) == 0 || count < len(columns) {
		return nil
	}
	r := &rowReader{before: make(image, count), after: make(image, count)}
	for at, kind := range logged.ColumnType {
		size, isKnown := widthOf(kind, logged.ColumnMeta[at])
		// MariaDB can store fractions of a second in these old time types, and the log does not give their size.
		isOldTime := kind == protocol.MYSQL_TYPE_TIME || kind == protocol.MYSQL_TYPE_TIMESTAMP || kind == protocol.MYSQL_TYPE_DATETIME
		hasUnknownSize := isOldTime && at < len(columns) && strings.Contains(columns[at].Type, "(")
		if !isKnown || hasUnknownSize {
			return nil
		}
		r.widths = append(r.widths, size)
	}
	return r
}

var fixedWidths = map[byte]int{
	protocol.MYSQL_TYPE_NULL: 0, protocol.MYSQL_TYPE_TINY: 1, protocol.MYSQL_TYPE_SHORT: 2, protocol.MYSQL_TYPE_INT24: 3,
	protocol.MYSQL_TYPE_LONG: 4, protocol.MYSQL_TYPE_LONGLONG: 8, protocol.MYSQL_TYPE_FLOAT: 4, protocol.MYSQL_TYPE_DOUBLE: 8,
	protocol.MYSQL_TYPE_YEAR: 1, protocol.MYSQL_TYPE_DATE: 3, protocol.MYSQL_TYPE_TIME: 3, protocol.MYSQL_TYPE_TIMESTAMP: 4,
	protocol.MYSQL_TYPE_DATETIME: 8,
}

func widthOf(kind byte, meta uint16) (_ width, isKnown bool) {
	high, low := int(meta>>8), int(meta&0xff)
	fraction := (low + 1) / 2
	switch kind {
	case protocol.MYSQL_TYPE_TIME2:
		return width{fixed: 3 + fraction}, true
	case protocol.MYSQL_TYPE_TIMESTAMP2:
		return width{fixed: 4 + fraction}, true
	case protocol.MYSQL_TYPE_DATETIME2:
		return width{fixed: 5 + fraction}, true
	case protocol.MYSQL_TYPE_NEWDECIMAL:
		return width{fixed: decimalBytes(high-low) + decimalBytes(low)}, true
	case protocol.MYSQL_TYPE_BIT:
		return width{fixed: high + (low+7)/8}, true
	case protocol.MYSQL_TYPE_BLOB, protocol.MYSQL_TYPE_JSON, protocol.MYSQL_TYPE_GEOMETRY, protocol.MYSQL_TYPE_VECTOR:
		return width{prefix: low}, true
	case protocol.MYSQL_TYPE_VARCHAR, protocol.MYSQL_TYPE_VAR_STRING:
		return width{prefix: 1 + min(high, 1)}, true
	case protocol.MYSQL_TYPE_STRING:
		// The high byte is the real type. For a length over 255, two bits of the length are XORed into that byte.
		if high == int(protocol.MYSQL_TYPE_ENUM) || high == int(protocol.MYSQL_TYPE_SET) {
			return width{fixed: low}, true
		} else if high&0x30 != 0x30 {
			return width{prefix: 2}, true
		}
		return width{prefix: 1}, true
	}
	fixed, isKnown := fixedWidths[kind]
	return width{fixed: fixed}, isKnown
}

// decimalBytes returns the storage size of some DECIMAL digits: 4 bytes for each nine, and 1 byte for each two of the rest.
func decimalBytes(digits int) int { return digits/9*4 + (digits%9+1)/2 }

func hasBit(bitmap []byte, at int) bool { return bitmap[at/8]&(1<<(at%8)) != 0 }

// each calls visit for each row of an event, and reports whether all rows could be read. The images are valid only during the
// call.
func (r *rowReader) each(kind replication.EventType, event *replication.RowsEvent, visit func(before, after image)) (ok bool) {
	// Recover from reading past the end of the data. The event's checksum has passed, so that means that the column widths are
	// wrong.
	defer func() { ok = recover() == nil && ok }()
	data, change := event.Rows[0][0].([]byte), event.Type()
	if kind >= replication.MARIADB_WRITE_ROWS_COMPRESSED_EVENT_V1 && kind <= replication.MARIADB_DELETE_ROWS_COMPRESSED_EVENT_V1 {
		var err error
		if data, err = protocol.DecompressMariadbData(data); err != nil {
			return false
		}
	}
	data = data[:len(data):len(data)]
	for len(data) > 0 {
		rest := r.read(data, event.ColumnBitmap1, r.before)
		switch {
		case len(rest) == len(data):
			return false
		case change == replication.EnumRowsEventTypeInsert:
			visit(nil, r.before)
		case change == replication.EnumRowsEventTypeDelete:
			visit(r.before, nil)
		default:
			if kind == replication.PARTIAL_UPDATE_ROWS_EVENT {
				rest = afterPartialFlags(rest, event.Table)
			}
			rest = r.read(rest, event.ColumnBitmap2, r.after)
			visit(r.before, r.after)
		}
		data = rest
	}
	return true
}

// afterPartialFlags skips the flags that mark partial JSON updates. Those values have a normal length prefix, so need no other
// care.
func afterPartialFlags(data []byte, logged *replication.TableMapEvent) []byte {
	options, _, size := protocol.LengthEncodedInt(data)
	if options&uint64(replication.EnumBinlogRowValueOptionsPartialJsonUpdates) != 0 {
		size += int(logged.JsonColumnCount()+7) / 8 //nolint:gosec // a count of columns
	}
	return data[size:]
}

// read fills an image from the start of data, and returns the rest of data.
func (r *rowReader) read(data, logged []byte, into image) []byte {
	count := 0
	for at := range into {
		if into[at].isLogged = hasBit(logged, at); into[at].isLogged {
			count++
		}
	}
	nulls, data := data[:(count+7)/8], data[(count+7)/8:]
	count = 0
	for at := range into {
		value, size := &into[at], r.widths[at]
		value.data = nil
		if !value.isLogged {
			continue
		}
		value.isNull, count = hasBit(nulls, count), count+1
		if value.isNull {
			continue
		}
		end := size.prefix + size.fixed + int(protocol.FixedLengthInt(data[:size.prefix])) //nolint:gosec // at most four bytes
		value.data, data = data[size.prefix:end], data[end:]
	}
	return data
}
