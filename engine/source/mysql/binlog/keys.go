package binlog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
)

// keyReader extracts a row's key from row images.
type keyReader struct {
	names []string
	// places and decoders are empty if the key cannot be read.
	places   []int
	decoders []decoder
	text     []byte
}

// decoder appends a logged value as text, exactly as source.AppendText would write it after a SELECT. It returns false if the
// text might differ.
type decoder func(text, data []byte) ([]byte, bool)

func newKeyReader(logged *replication.TableMapEvent, columns []mysql.LoggedColumn, names []string) *keyReader {
	k := &keyReader{names: names, places: placesOf(columns, names)}
	for _, at := range k.places {
		decode := decoderOf(columns[at], logged.ColumnType[at], logged.ColumnMeta[at])
		if decode == nil {
			return &keyReader{}
		}
		k.decoders = append(k.decoders, decode)
	}
	return k
}

// appendKeys adds a row's key, and its new key too if that has changed.
func (k *keyReader) appendKeys(keys source.PackedKeys, before, after image) (_ source.PackedKeys, ok bool) {
	if before == nil {
		before, after = after, nil
	}
	keys, ok = k.appendKey(keys, before, before)
	if ok && after != nil && slices.ContainsFunc(k.places, func(at int) bool { return after[at].isChangeOf(before[at]) }) {
		return k.appendKey(keys, after, before)
	}
	return keys, ok
}

// appendKey adds one key. A column that a minimal row image omits as unchanged is taken from before.
func (k *keyReader) appendKey(keys source.PackedKeys, row, before image) (_ source.PackedKeys, ok bool) {
	for i, at := range k.places {
		value := &row[at]
		if !value.isLogged {
			value = &before[at]
		}
		if !value.isLogged || value.isNull {
			return keys, false
		}
		if k.text, ok = k.decoders[i](k.text[:0], value.data); !ok {
			return keys, false
		}
		keys = keys.AppendPart(k.text)
	}
	return keys, ok
}

var declaredType = regexp.MustCompile(`^([a-z0-9]+)(?:\((\d+))?`)

// loggedAs maps each supported key type to the type code that the binlog must have for it.
var loggedAs = map[string]byte{
	"tinyint": protocol.MYSQL_TYPE_TINY, "smallint": protocol.MYSQL_TYPE_SHORT, "mediumint": protocol.MYSQL_TYPE_INT24,
	"int": protocol.MYSQL_TYPE_LONG, "bigint": protocol.MYSQL_TYPE_LONGLONG, "decimal": protocol.MYSQL_TYPE_NEWDECIMAL,
	"char": protocol.MYSQL_TYPE_STRING, "varchar": protocol.MYSQL_TYPE_VARCHAR, "binary": protocol.MYSQL_TYPE_STRING,
	"varbinary": protocol.MYSQL_TYPE_VARCHAR, "enum": protocol.MYSQL_TYPE_STRING, "year": protocol.MYSQL_TYPE_YEAR,
	"date": protocol.MYSQL_TYPE_DATE, "datetime": protocol.MYSQL_TYPE_DATETIME2, "timestamp": protocol.MYSQL_TYPE_TIMESTAMP2,
}

// decoderOf returns the decoder for a key column. It returns nil for an unsupported type, or if the log has a different type.
func decoderOf(column mysql.LoggedColumn, kind byte, meta uint16) decoder {
	declared := declaredType.FindStringSubmatch(strings.ToLower(column.Type))
	if declared == nil {
		return nil
	}
	if expected, isKnown := loggedAs[declared[1]]; !isKnown || kind != expected {
		return nil
	}
	switch declared[1] {
	case "char", "varchar":
		return textDecoder(column.Charset)
	case "varbinary":
		return appendBytes
	case "binary":
		size, _ := strconv.Atoi(declared[2])
		return func(text, data []byte) ([]byte, bool) {
			return append(append(text, data...), make([]byte, max(size-len(data), 0))...), true
		}
	case "enum":
		return enumDecoder(column.Type)
	case "timestamp":
		return appendInstant
	case "decimal", "year", "date", "datetime":
		return libraryDecoder(kind, meta)
	}
	if strings.Contains(strings.ToLower(column.Type), "unsigned") {
		return func(text, data []byte) ([]byte, bool) {
			return strconv.AppendUint(text, protocol.FixedLengthInt(data), 10), true
		}
	}
	return appendSigned
}

func appendSigned(text, data []byte) ([]byte, bool) {
	unused := 64 - 8*len(data)
	return strconv.AppendInt(text, int64(protocol.FixedLengthInt(data)<<unused)>>unused, 10), true //nolint:gosec // the sign is wanted
}

func appendBytes(text, data []byte) ([]byte, bool) { return append(text, data...), true }

func isASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(b byte) bool { return b >= 0x80 })
}

// textDecoder returns the decoder for a text key. It accepts UTF-8, and ASCII text in other common charsets. It converts nothing,
// because only the server knows its exact conversion.
func textDecoder(charset string) decoder {
	switch charset {
	case "utf8", "utf8mb3", "utf8mb4":
		return appendBytes
	case "ascii", "latin1", "gbk", "gb2312", "gb18030", "big5":
		return func(text, data []byte) ([]byte, bool) { return append(text, data...), isASCII(data) }
	}
	return nil
}

var enumLabel = regexp.MustCompile(`'((?:[^']|'')*)'`)

// enumDecoder returns the decoder for an ENUM key. It fails on a label with \ or ?, which SHOW COLUMNS may have escaped or
// garbled.
func enumDecoder(declared string) decoder {
	labels := [][]byte{{}}
	for _, quoted := range enumLabel.FindAllStringSubmatch(declared, -1) {
		labels = append(labels, []byte(strings.ReplaceAll(quoted[1], "''", "'")))
	}
	return func(text, data []byte) ([]byte, bool) {
		at := protocol.FixedLengthInt(data)
		if at >= uint64(len(labels)) {
			return text, false
		}
		return append(text, labels[at]...), !bytes.ContainsAny(labels[at], `\?`)
	}
}

// appendInstant decodes a TIMESTAMP: four bytes of unix seconds, then up to three bytes that each add two digits of the fraction.
func appendInstant(text, data []byte) ([]byte, bool) {
	seconds, nanos := binary.BigEndian.Uint32(data), protocol.BFixedLengthInt(data[4:])*1000
	for range 7 - len(data) {
		nanos *= 100
	}
	return source.AppendText(text, time.Unix(int64(seconds), int64(nanos))), seconds != 0 //nolint:gosec // less than a second
}

// libraryDecoder returns a decoder that passes a value to the replication library, wrapped as a row with one column.
func libraryDecoder(kind byte, meta uint16) decoder {
	event := &replication.RowsEvent{
		Table:         &replication.TableMapEvent{ColumnCount: 1, ColumnType: []byte{kind}, ColumnMeta: []uint16{meta}},
		ColumnCount:   1,
		ColumnBitmap1: []byte{1},
	}
	return func(text, data []byte) ([]byte, bool) {
		const noNulls = 0
		if event.DecodeData(0, append([]byte{noNulls}, data...)) != nil {
			return text, false
		}
		return fmt.Append(text, event.Rows[0][0]), true
	}
}
