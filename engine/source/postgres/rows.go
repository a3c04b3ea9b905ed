package postgres

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
)

// epoch is 2000-01-01 as a Unix time. The server counts microseconds from then.
const epoch = 946_684_800

// binaryKinds are requested in the binary format, which saves printing and parsing. Other kinds are used as the text that is
// sent.
var binaryKinds = map[plan.SourceKind]int16{
	plan.Integer: 1, plan.Boolean: 1, plan.Float: 1, plan.Double: 1, plan.Binary: 1, plan.Instant: 1,
}

// Rows implements relational.Server.
func (s *server) Rows(ctx context.Context, st relational.Statement, visit func(cells []any) error) error {
	formats := make([]int16, len(st.Fields))
	for i, field := range st.Fields {
		formats[i] = binaryKinds[field.Kind]
		if field.Type == money {
			formats[i] = 1
		}
	}
	var visitErr error
	err := s.Use(ctx, st.Table.Database, st.ReadTimeout, func(session *session) error {
		return session.query(st.SQL, formats, func(result *pgconn.ResultReader) error {
			d, err := newDecoder(st.Fields, result.FieldDescriptions())
			for err == nil && result.NextRow() {
				visitErr = visit(d.decode(result.Values()))
				err = visitErr
			}
			return err
		})
	})
	if visitErr != nil {
		return visitErr
	}
	return s.explain(ctx, err, st.Table)
}

// decoder makes rows of the driver's raw values. It allocates nothing for a row.
type decoder struct {
	cells   []any
	columns []decodedColumn
}

type decodedColumn struct {
	typeID, scale int
	digits        []byte
	integer       source.Slot[int64]
	float         source.Slot[float32]
	double        source.Slot[float64]
	bytes         source.Slot[[]byte]
	instant       source.Slot[time.Time]
}

// newDecoder checks that a result's types match the table's description. An ALTER TABLE may have happened since then, and rows
// are converted by the described types, so 1.2399 would be accepted for a numeric(10,2).
func newDecoder(fields []relational.Field, sent []pgconn.FieldDescription) (*decoder, error) {
	d := &decoder{cells: make([]any, len(sent)), columns: make([]decodedColumn, len(sent))}
	for i, field := range sent {
		described, found := fields[i], typeOf(field).shape()
		isSame := found.Kind == described.Kind && found.Precision == described.Precision && found.Scale == described.Scale
		if described.Type == money || field.DataTypeOID == oidMoney {
			isSame = described.Type == money && field.DataTypeOID == oidMoney
		}
		if !isSame {
			return nil, relational.TypeChanged(described.Name)
		}
		d.columns[i].typeID, d.columns[i].scale = typeOf(field).id, described.Scale
	}
	return d, nil
}

func (d *decoder) decode(values [][]byte) []any {
	for i, raw := range values {
		if raw == nil {
			d.cells[i] = nil
		} else {
			d.cells[i] = d.columns[i].cell(raw)
		}
	}
	return d.cells
}

func (c *decodedColumn) cell(raw []byte) any {
	switch c.typeID {
	case oidInt8:
		return c.integer.Of(int64(binary.BigEndian.Uint64(raw)))
	case oidInt4:
		return c.integer.Of(int64(int32(binary.BigEndian.Uint32(raw))))
	case oidInt2:
		return c.integer.Of(int64(int16(binary.BigEndian.Uint16(raw))))
	case oidBool:
		return raw[0] != 0
	case oidFloat4:
		return c.float.Of(math.Float32frombits(binary.BigEndian.Uint32(raw)))
	case oidFloat8:
		return c.double.Of(math.Float64frombits(binary.BigEndian.Uint64(raw)))
	case oidMoney:
		c.digits = appendScaled(c.digits[:0], int64(binary.BigEndian.Uint64(raw)), c.scale)
		return c.bytes.Of(c.digits)
	case oidTimestampTZ:
		return c.instantAt(int64(binary.BigEndian.Uint64(raw)))
	}
	return c.bytes.Of(raw)
}

// appendScaled writes count divided by 10 to the power of scale, such as 12.34 for 1234 and 2.
func appendScaled(dst []byte, count int64, scale int) []byte {
	size := uint64(count)
	if count < 0 {
		dst, size = append(dst, '-'), -size
	}
	start := len(dst)
	dst = strconv.AppendUint(dst, size, 10)
	for len(dst)-start <= scale {
		dst = slices.Insert(dst, start, '0')
	}
	if scale == 0 {
		return dst
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

// instantAt converts a timestamptz. Outside the years 1 to 9999 it returns PostgreSQL's text, so that the value is not misread.
func (c *decodedColumn) instantAt(micros int64) any {
	const first, pastLast = (-62_135_596_800 - epoch) * 1e6, (253_402_300_800 - epoch) * 1e6
	const afterYear = "01-02 15:04:05.999999"
	switch at := time.Unix(epoch+micros/1e6, micros%1e6*1e3).UTC(); {
	case micros >= first && micros < pastLast:
		return c.instant.Of(at)
	case micros == math.MaxInt64:
		return []byte("infinity")
	case micros == math.MinInt64:
		return []byte("-infinity")
	case micros < first: // there is no year 0
		return fmt.Appendf(nil, "%04d-%s+00 BC", 1-at.Year(), at.Format(afterYear))
	default:
		return fmt.Appendf(nil, "%d-%s+00", at.Year(), at.Format(afterYear))
	}
}
