package doctor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

func column(name, columnType string) plan.TargetColumn {
	return plan.TargetColumn{Name: name, Type: value.ParseType(columnType)}
}

func number(n int64) value.Value { return value.Value{Int: n} }
func text(s string) value.Value  { return value.Value{Bytes: []byte(s)} }

func notes() plan.TargetTable {
	return plan.TargetTable{Columns: []plan.TargetColumn{column("note", "STRING")}}
}

func note(s string) []value.Value { return []value.Value{text(s)} }

func (v *visit) keepsDefinitions(ctx context.Context) error {
	const comment = `订单; O'Reilly's "a\b"`
	table := plan.TargetTable{Name: v.scratchName(), Comment: comment, Lifecycle: spec.KeepForever, Columns: []plan.TargetColumn{
		column("group", "BIGINT"), column("单价", "STRING"),
	}}
	table.Columns[0].Comment = comment
	if err := v.execute(ctx, plan.CreateTable(table)); err != nil {
		return err
	}
	made, err := v.client.Table(ctx, table.Name)
	if err != nil {
		return err
	}
	return same(plan.CreateTable(made), plan.CreateTable(table))
}

// extreme is two values at the ends of a type.
type extreme struct {
	columnType string
	low, high  value.Value
}

func (v *visit) extremes() []extreme {
	const firstSecond, lastSecond = -62_135_596_800, 253_402_300_799
	common := []extreme{
		{"BIGINT", number(math.MinInt64), number(math.MaxInt64)},
		{"DOUBLE", value.OfFloat(math.SmallestNonzeroFloat64), value.OfFloat(math.MaxFloat64)},
		{"BOOLEAN", number(0), number(1)},
		{"STRING", text(""), text("订单🦊 \\N'|")},
		{"DATETIME", number(-350_000_000_123), number(lastSecond*1000 - 86_400_001)},
	}
	if v.edition == spec.Types1 {
		return append(common, extreme{"DECIMAL", text("-0.000000000000000001"), text(strings.Repeat("9", 36) + ".5")})
	}
	return append(common, []extreme{
		{"FLOAT", value.OfFloat(float64(float32(0.1))), value.OfFloat(math.MaxFloat32)},
		{"DECIMAL(20,0)", text("0"), text("18446744073709551615")},
		{"DECIMAL(38,18)", text("-0.000000000000000001"), text("99999999999999999999.500")},
		{"BINARY", text(""), text("\x00\xff\x80")},
		{"DATE", number(firstSecond / 86400), number(lastSecond / 86400)},
		{"TIMESTAMP", value.Value{Int: 1, Nanos: 1000}, value.Value{Int: math.MaxInt32, Nanos: 999_999_000}},
		{"TIMESTAMP_NTZ", value.Value{Int: -30_610_224_000, Nanos: 789_000}, value.Value{Int: lastSecond, Nanos: 999_999_000}},
	}...)
}

// loadExtremes makes a table with a column for each type, and a row for each end.
func (v *visit) loadExtremes(ctx context.Context, extremes []extreme) (table plan.TargetTable, rows [][]value.Value, err error) {
	rows = make([][]value.Value, 2)
	for i, e := range extremes {
		table.Columns = append(table.Columns, column(fmt.Sprintf("c%d", i), e.columnType))
		rows[0], rows[1] = append(rows[0], e.low), append(rows[1], e.high)
	}
	if table, err = v.create(ctx, table); err == nil {
		err = v.load(ctx, maxcompute.Destination{Table: table.Name}, spec.NoCompression, rows...)
	}
	return table, rows, err
}

func (v *visit) returnsEveryType(ctx context.Context) error {
	table, rows, err := v.loadExtremes(ctx, v.extremes())
	if err != nil {
		return err
	}
	nulls := slices.Repeat([]value.Value{value.Null}, len(table.Columns))
	if err := v.load(ctx, maxcompute.Destination{Table: table.Name}, spec.NoCompression, nulls); err != nil {
		return err
	}
	// Window and merge also pass each value through SQL.
	if err := v.execute(ctx, plan.CopyRows(table, table, nil)); err != nil {
		return err
	}
	return v.expectRows(ctx, table.Name, show(table.Columns, rows[0]), show(table.Columns, rows[1]), show(table.Columns, nulls))
}

func (v *visit) takesEveryCodec(ctx context.Context) error {
	table, err := v.create(ctx, notes())
	var want []string
	for _, codec := range []spec.Compression{spec.Snappy, spec.Deflate, spec.Zstd} {
		if err == nil {
			want = append(want, strings.Repeat(string(codec), 8))
			err = v.load(ctx, maxcompute.Destination{Table: table.Name}, codec, note(want[len(want)-1]))
		}
	}
	if err != nil {
		return err
	}
	return v.expectRows(ctx, table.Name, want...)
}

func (v *visit) overwritesAtCommit(ctx context.Context) error {
	table, err := v.create(ctx, notes())
	if err == nil {
		err = v.load(ctx, maxcompute.Destination{Table: table.Name}, "", note("old"))
	}
	if err != nil {
		return err
	}
	upload, err := v.send(ctx, maxcompute.Destination{Table: table.Name, Overwrite: true}, "", note("new"))
	if err != nil {
		return err
	}
	defer upload.Close()
	return cmp.Or(v.expectRows(ctx, table.Name, "old"), upload.Commit(ctx), v.expectRows(ctx, table.Name, "new"))
}

func (v *visit) commitsOnce(ctx context.Context) error {
	table, err := v.create(ctx, notes())
	if err != nil {
		return err
	}
	to := maxcompute.Destination{Table: table.Name}
	upload, err := v.send(ctx, to, "", note("once"))
	if err != nil {
		return err
	}
	defer upload.Close()
	outcomeIs := func(want maxcompute.Outcome) error {
		outcome, err := v.client.Settle(ctx, to, upload.ID())
		return cmp.Or(err, same(string(outcome), string(want)))
	}
	return cmp.Or(outcomeIs(maxcompute.NotCommitted), upload.Commit(ctx), v.client.CommitUpload(ctx, to, upload.ID()),
		outcomeIs(maxcompute.Committed), v.expectRows(ctx, table.Name, "once"))
}

// merges takes the engine's own steps, so that it meets all that they rely on: partitions that Tunnel creates, FAILIF,
// a script of DDL and a query, and stamps that show a write.
func (v *visit) merges(ctx context.Context) error {
	table, err := v.create(ctx, plan.TargetTable{
		Columns: []plan.TargetColumn{column("id", "BIGINT"), column("note", "STRING")}, PartitionColumns: []plan.TargetColumn{column("pt", "STRING")},
	})
	if err != nil {
		return err
	}
	target := &publish.Target{
		Client: v.client, Name: table.Name, Pending: &publish.Pending{}, Log: report.Log{Observer: report.Silent}, PartitionsPerStatement: 2,
		Save: func(ctx context.Context) error { return ctx.Err() },
	}
	merge := &publish.Merge{Stage: &publish.Stage{Name: v.scratchName(), Columns: table.Columns}, Rows: 4, Key: []string{"id"}, Partitions: []publish.Rewrite{
		{Name: "20240309", Before: 1}, {Name: "20240310", Before: 3, After: 3},
	}}
	load := func(name string, rows ...[]value.Value) error {
		return v.load(ctx, maxcompute.Destination{Table: table.Name, Partition: spec.Partition{{Column: "pt", Value: name}}}, "", rows...)
	}
	stage := func(slice int, rows ...[]value.Value) error {
		upload, err := target.OpenSlice(ctx, merge.Stage, slice)
		if err != nil {
			return err
		}
		defer upload.Close()
		return cmp.Or(write(ctx, upload, rows), upload.Commit(ctx))
	}
	row := func(id int64, texts ...string) []value.Value {
		row := []value.Value{number(id)}
		for _, s := range texts {
			row = append(row, text(s))
		}
		return row
	}
	err = cmp.Or(load("20240309", row(1, "moves")), load("20240310", row(2, "stays"), row(3, "changes"), row(4, "goes")),
		stage(0, row(1, "moved", "20240310"), row(3, "changed", "20240310")))
	before, stampErr := target.Stamps(ctx, table)
	if err = cmp.Or(err, stampErr, same(fmt.Sprint(fault.Is(target.Write(ctx, table, merge), fault.Data)), "true")); err != nil {
		return err
	}
	if err := cmp.Or(stage(-1, row(1, "", "20240309"), row(4, "", "20240310")), target.Write(ctx, table, merge)); err != nil {
		return err
	}
	after, stampErr := target.Stamps(ctx, table)
	counts, err := target.Finish(ctx, table, merge)
	rows, countErr := target.RowsIn(ctx, spec.Partition{{Column: "pt", Value: "20240310"}})
	return cmp.Or(stampErr, err, countErr, same(fmt.Sprint(counts, rows, before["20240310"] != after["20240310"]), "map[20240310:3] 3 true"),
		v.expectRows(ctx, table.Name, "1|moved|20240310", "2|stays|20240310", "3|changed|20240310"))
}

func (v *visit) altersTables(ctx context.Context) error {
	table, err := v.create(ctx, notes())
	if err != nil {
		return err
	}
	widen := plan.Plan{Target: table, Exists: true, Missing: []plan.TargetColumn{column("added", "BIGINT")}, Renames: []plan.Rename{{From: "note", To: "remark"}}}
	renamed := v.scratchName()
	return cmp.Or(
		v.load(ctx, maxcompute.Destination{Table: table.Name}, "", note("old")),
		v.execute(ctx, append(widen.DDL(), plan.RenameTable(table.Name, renamed))...),
		v.expectRows(ctx, renamed, "old|NULL"),
		v.execute(ctx, plan.Truncate(renamed, nil)),
		v.expectRows(ctx, renamed))
}
