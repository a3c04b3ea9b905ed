package doctor

import (
	"cmp"
	"context"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// merging runs the engine's real merge steps on a scratch table with the columns id and note.
type merging struct {
	table  plan.TargetTable
	target *publish.Target
	merge  *publish.Merge
}

// beginMerge makes a table whose partition a holds a row for each key, with the note "old".
func (t *trial) beginMerge(ctx context.Context, keyType string, keys ...value.Value) (*merging, error) {
	var rows [][]value.Value
	for _, key := range keys {
		rows = append(rows, []value.Value{key, text("old")})
	}
	table, err := t.createWith(ctx, partitioned(tableOf(column("id", keyType), column("note", "STRING"))), rows...)
	if err != nil {
		return nil, err
	}
	target := &publish.Target{
		Client: t.client, Name: table.Name, Pending: &publish.Pending{},
		Log: report.Log{Observer: report.Silent}, PartitionsPerStatement: 2,
		OldDecimal: t.oldDecimal, RetryDelay: t.retryDelay, Save: func(ctx context.Context) error { return ctx.Err() },
	}
	merge := &publish.Merge{Stage: &publish.Stage{Name: t.scratchName(), Columns: table.Columns}, Key: []string{"id"}}
	return &merging{table, target, merge}, nil
}

// The numbers of the two uploads into a staging table: the rows to write, and the keys to delete.
const arriving, leaving = 0, -1

func staged(key value.Value, partition string) []value.Value {
	return []value.Value{key, text("new"), text(partition)}
}

func (m *merging) stage(ctx context.Context, slice int, rows ...[]value.Value) error {
	upload, err := m.target.OpenSlice(ctx, m.merge.Stage, slice)
	if err != nil {
		return err
	}
	defer upload.Close()
	if err := write(ctx, upload, rows); err != nil {
		return err
	}
	m.merge.Rows += int64(len(rows))
	return upload.Commit(ctx)
}

func (m *merging) write(ctx context.Context, partitions ...publish.Rewrite) error {
	m.merge.Partitions = partitions
	return m.target.Write(ctx, m.table, m.merge)
}

// matchesAsAKey checks that a merge matches keys of this type. It reads back only the notes, so that downloading the type is not
// tested.
func (e extreme) matchesAsAKey(ctx context.Context, t *trial) error {
	m, err := t.beginMerge(ctx, e.columnType, e.low, e.high)
	if err != nil {
		return err
	}
	if err := m.stage(ctx, arriving, staged(e.high, "a")); err != nil {
		return err
	}
	if err := m.write(ctx, publish.Rewrite{Name: "a", Before: 2, After: 2}); err != nil {
		return err
	}
	notes := "SELECT COUNT(*), MIN(note), MAX(note) FROM " + plan.Name(m.table.Name) + " WHERE pt = 'a';"
	return t.expectText(ctx, maxcompute.Statement{SQL: notes}, "2|new|old")
}

func merges(ctx context.Context, t *trial) error {
	stays, changes, moves, goes := number(1), number(2), number(3), number(4)
	m, err := t.beginMerge(ctx, "BIGINT", stays, changes, moves, goes)
	if err != nil {
		return err
	}
	if err := m.stage(ctx, arriving, staged(changes, "a"), staged(moves, "b")); err != nil {
		return err
	}
	if err := m.stage(ctx, leaving, staged(moves, "a"), staged(goes, "a")); err != nil {
		return err
	}
	if err := m.write(ctx, publish.Rewrite{Name: "a", Before: 4, After: 2}, publish.Rewrite{Name: "b", After: 1}); err != nil {
		return err
	}
	return t.expectRows(ctx, m.table.Name, "1|old|a", "2|new|a", "3|new|b")
}

func refusesAChangedStage(ctx context.Context, t *trial) error {
	m, err := t.beginMerge(ctx, "BIGINT", number(1))
	if err != nil {
		return err
	}
	if err := m.stage(ctx, arriving, staged(number(1), "a")); err != nil {
		return err
	}
	m.merge.Rows++
	if err := m.write(ctx, publish.Rewrite{Name: "a", Before: 1, After: 1}); err != nil && !fault.Is(err, fault.Data) {
		return err
	}
	return t.expectRows(ctx, m.table.Name, "1|old|a")
}

func finishesInOneScript(ctx context.Context, t *trial) error {
	m, err := t.beginMerge(ctx, "BIGINT", number(1))
	if err != nil {
		return err
	}
	m.merge.Partitions = []publish.Rewrite{{Name: "a", After: 1}, {Name: "b", Before: 1}}
	counts, err := m.target.Finish(ctx, m.table, m.merge)
	return cmp.Or(err, same(counts, map[string]int64{"a": 1}))
}
