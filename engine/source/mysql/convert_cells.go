package mysql

import (
	"database/sql/driver"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/value"
)

// decoder converts the driver's cells to a row. Most cells already have the Go type of their column's kind, and need no change.
type decoder struct {
	width       int
	conversions []conversion
	recodings   []*recoding
	json        sqlsource.JSONFilters
}

// conversion converts the cells of one column. convert returns nil for a cell that the column cannot hold.
type conversion struct {
	at      int
	column  string
	convert func(cell any) any
}

func (q *selection) newDecoder(rows driver.Rows) (*decoder, error) {
	if err := q.checkTypes(rows); err != nil {
		return nil, err
	}
	recodings, err := q.recodings()
	if err != nil {
		return nil, err
	}
	d := &decoder{width: len(q.Columns), recodings: recodings, json: q.text.Filters(q.source.job.NewMasker)}
	for i, c := range q.columns {
		sent := rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
		if convert := c.converter(parseType(strings.TrimPrefix(sent, "UNSIGNED ")).Kind, sent); convert != nil {
			d.conversions = append(d.conversions, conversion{at: i, column: c.Name, convert: convert})
		}
	}
	return d, nil
}

func (d *decoder) decode(row []any) ([]any, error) {
	for _, f := range d.conversions {
		if row[f.at] == nil {
			continue
		}
		if row[f.at] = f.convert(row[f.at]); row[f.at] == nil {
			return nil, relational.TypeChanged(f.column)
		}
	}
	rejection := recode(d.recodings, row)
	if err := d.json.Apply(row); err != nil {
		return nil, err
	}
	row = row[:d.width:d.width]
	if rejection != nil {
		return append(row, rejection), nil
	}
	return row, nil
}

// converter returns a function that converts cells from the type sent by the server to the column's kind, or nil if no change is
// needed. The two can differ for an expression in a view.
func (c column) converter(sent plan.SourceKind, sentType string) func(any) any {
	isNumber := sent == plan.Integer || sent == plan.Float || sent == plan.Double
	switch {
	case c.Kind == plan.Instant:
		return sessionInstants(c.clock.offset)
	case c.Kind == plan.Decimal && strings.Contains(c.Type, "zerofill"):
		var slot source.Slot[[]byte]
		return func(cell any) any { return slot.Of(withoutPadding(textOf(cell))) }
	case c.Kind == plan.Integer && sentType == "UNSIGNED BIGINT":
		return toInteger
	case c.Kind == sent, c.Kind == plan.Unsigned && sent == plan.Integer:
		return nil
	case c.Kind == plan.Integer:
		return toInteger
	case c.Kind == plan.Float || c.Kind == plan.Double:
		return func(cell any) any { return toFloat(cell, c.Kind) }
	case isNumber:
		return func(cell any) any { return textOf(cell) }
	}
	return nil
}

func textOf(cell any) []byte {
	if text, ok := cell.([]byte); ok {
		return text
	}
	return source.AppendText(nil, cell)
}

func toInteger(cell any) any {
	if _, ok := cell.(int64); ok {
		return cell
	}
	if number, err := strconv.ParseInt(string(textOf(cell)), 10, 64); err == nil {
		return number
	}
	return nil
}

func toFloat(cell any, kind plan.SourceKind) any {
	number, err := strconv.ParseFloat(string(textOf(cell)), 64)
	switch {
	case err != nil:
		return nil
	case kind == plan.Double:
		return number
	case math.Abs(number) <= math.MaxFloat32 && float64(float32(number)) == number:
		return float32(number)
	}
	return nil
}

func withoutPadding(text []byte) []byte {
	for len(text) > 1 && text[0] == '0' && text[1] != '.' {
		text = text[1:]
	}
	return text
}

// sessionInstants returns a function that converts a TIMESTAMP, printed at the session's offset, to an instant. A zero date is
// left as text.
func sessionInstants(offset int) func(any) any {
	var slot source.Slot[time.Time]
	return func(cell any) any {
		switch wall, nanos, wellFormed, real := value.ParseWall(textOf(cell)); {
		case real:
			return slot.Of(time.Unix(wall-int64(offset), int64(nanos)).UTC())
		case wellFormed:
			return cell
		}
		return nil
	}
}
