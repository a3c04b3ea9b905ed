package doctor

import (
	"context"
	"math"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// extreme holds a low and a high boundary value of a column type.
type extreme struct {
	columnType string
	low, high  value.Value
	// key is set if a source's key can have the type.
	key bool
}

func extremes() []extreme {
	const firstSecond, lastSecond, day = -62_135_596_800, 253_402_300_799, 86_400
	return []extreme{
		{"BIGINT", number(math.MinInt64 + 1), number(math.MaxInt64), true},
		{"FLOAT", value.OfFloat(float64(float32(0.1))), value.OfFloat(math.MaxFloat32), false},
		{"DOUBLE", value.OfFloat(math.SmallestNonzeroFloat64), value.OfFloat(math.MaxFloat64), false},
		{"BOOLEAN", number(0), number(1), false},
		{"DECIMAL", text("-0.000000000000000001"), text(strings.Repeat("9", 36) + ".5"), true},
		{"DECIMAL(20,0)", text("0"), text("18446744073709551615"), true},
		{"DECIMAL(38,18)", text("-0.000000000000000001"), text("99999999999999999999.500"), false},
		{"STRING", text(""), text("订单🦊 \\N'|"), true},
		{"BINARY", text(""), text("\x00\xff\x80"), true},
		{"DATE", number(firstSecond / day), number(lastSecond / day), true},
		{"DATETIME", number(-350_000_000_123), number((lastSecond-day)*1000 - 1), true},
		{"TIMESTAMP", value.Value{Int: 1, Nanos: 1000}, value.Value{Int: math.MaxInt32, Nanos: 999_999_000}, true},
		{"TIMESTAMP_NTZ", value.Value{Int: -30_610_224_000, Nanos: 789_000}, value.Value{Int: lastSecond, Nanos: 999_999_000}, true},
	}
}

// isMadeBy reports whether a connection's new tables can have the type.
func (e extreme) isMadeBy(edition spec.Edition) bool {
	switch e.columnType {
	case "BIGINT", "DOUBLE", "BOOLEAN", "STRING":
		return true
	case "DECIMAL":
		return edition == spec.Types1
	case "DATETIME":
		return edition != spec.Types2
	case "TIMESTAMP_NTZ":
		return edition == spec.Types2
	}
	return edition != spec.Types1
}

func typeChecks(edition spec.Edition) (checks []check) {
	var keys []check
	for _, e := range extremes() {
		var otherwise i18n.Text
		if !e.isMadeBy(edition) {
			otherwise = i18n.New("It matters only if an existing target has this type, or a job asks for it.")
		}
		name := i18n.New("%s goes there and back", e.columnType)
		checks = append(checks, check{name, keeps(e.columnType, e.low, e.high, value.Null), otherwise})
		if e.key {
			keys = append(keys, check{i18n.New("A merge matches keys of %s", e.columnType), e.matchesAsAKey, otherwise})
		}
	}
	return append(checks, keys...)
}

// keeps checks that values are unchanged after an upload through Tunnel and a copy by SQL, as in a merge.
func keeps(columnType string, values ...value.Value) experiment {
	return func(ctx context.Context, t *trial) error {
		shape := tableOf(column("id", "BIGINT"), column("v", columnType))
		var rows [][]value.Value
		var want []string
		for i, v := range values {
			row := []value.Value{number(int64(i)), v}
			rows, want = append(rows, row), append(want, show(shape.Columns, row))
		}
		table, err := t.createWith(ctx, shape, rows...)
		if err != nil {
			return err
		}
		if err := t.execute(ctx, plan.CopyRows(table, table, nil)); err != nil {
			return err
		}
		return t.expectRows(ctx, table.Name, want...)
	}
}
