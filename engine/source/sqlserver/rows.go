package sqlserver

import (
	"context"
	"database/sql/driver"
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/i18n"
)

// Rows implements relational.Server.
func (s *server) Rows(ctx context.Context, st relational.Statement, visit func(cells []any) error) error {
	if _, err := s.Plan(ctx, st); err != nil {
		return err
	}
	var visitErr error
	err := s.Use(ctx, st.Table.Database, st.ReadTimeout, func(session *session) error {
		return session.query(st.SQL, func(rows driver.Rows) error {
			if err := checkTypes(st.Fields, rows); err != nil {
				return err
			}
			d := newDecoder(st.Fields)
			return eachRow(rows, func(values []driver.Value) error {
				visitErr = visit(d.decode(values))
				return visitErr
			})
		})
	})
	if visitErr != nil {
		return visitErr
	}
	return s.explain(ctx, err, st.Table)
}

// checkTypes fails if a result's column types differ from the described types. An ALTER TABLE can happen after the table was described,
// and rows are converted by the described types. For example, 1.2399 would then be treated as a decimal(10,2).
func checkTypes(fields []relational.Field, rows driver.Rows) error {
	if len(rows.Columns()) != len(fields) {
		return driver.ErrBadConn
	}
	for i, field := range fields {
		name := rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
		precision, scale, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
		if !isSentAs(field.SourceColumn, shapeOf(strings.ToLower(name), 0, int(precision), int(scale))) {
			return relational.TypeChanged(field.Name)
		}
	}
	return nil
}

func isSentAs(described, sent plan.SourceColumn) bool {
	if described.Kind == plan.Text {
		return sent.Kind == plan.Binary
	}
	return sent.Kind == described.Kind && sent.Precision == described.Precision && sent.Scale == described.Scale
}

// decoder converts the driver's values to the cells of a row.
type decoder struct {
	cells   []any
	columns []decodedColumn
}

type decodedColumn struct {
	plan.SourceColumn
	// layout is the Go time layout for a date column, or for a time column without a zone.
	layout string
	text   []byte
	slot   source.Slot[[]byte]
}

func newDecoder(fields []relational.Field) *decoder {
	d := &decoder{cells: make([]any, len(fields)), columns: make([]decodedColumn, len(fields))}
	for i, field := range fields {
		c := &d.columns[i]
		c.SourceColumn, c.layout, c.text = field.SourceColumn, time.DateOnly, []byte{}
		if c.Kind == plan.WallClock {
			c.layout = time.DateTime + ".0000000"[:min(c.Scale, 1)+c.Scale]
		}
	}
	return d
}

func (d *decoder) decode(values []driver.Value) []any {
	broken := ""
	for i, value := range values {
		cell, whole := d.columns[i].cell(value)
		if d.cells[i] = cell; !whole {
			broken = d.columns[i].Name
		}
	}
	if broken != "" {
		problem := i18n.New("The text holds half of a character, as when an emoji is cut in two. UTF-8 cannot hold that.")
		return append(d.cells[:len(values):len(values)], &source.Origin{Column: broken, Problem: problem})
	}
	return d.cells
}

// cell converts one value. whole is false if the value is text that holds half of a surrogate pair.
func (c *decodedColumn) cell(value driver.Value) (cell any, whole bool) {
	switch v := value.(type) {
	case float64:
		// The driver returns a nullable real as a float64.
		if c.Kind == plan.Float {
			return float32(v), true
		}
	case time.Time:
		if c.Kind == plan.Instant {
			return v.UTC(), true
		}
		c.text = v.AppendFormat(c.text[:0], c.layout)
		return c.slot.Of(c.text), true
	case []byte:
		if c.Kind == plan.Text {
			c.text, whole = appendUTF8(c.text[:0], v)
			return c.slot.Of(c.text), whole
		}
	}
	return value, true
}

// appendUTF8 converts little-endian UTF-16 to UTF-8. whole is false if the text holds half of a surrogate pair, or an odd number of
// bytes.
func appendUTF8(dst, text []byte) (converted []byte, whole bool) {
	whole = len(text)%2 == 0
	for ; len(text) >= 2; text = text[2:] {
		r := rune(binary.LittleEndian.Uint16(text))
		if utf16.IsSurrogate(r) {
			second := rune(0)
			if len(text) >= 4 {
				second = rune(binary.LittleEndian.Uint16(text[2:]))
			}
			if r = utf16.DecodeRune(r, second); r == utf8.RuneError {
				whole = false
			} else {
				text = text[2:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, whole
}
