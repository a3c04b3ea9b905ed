package doctor

import (
	"cmp"
	"context"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

func tableChecks() []check {
	const comment = `订单; O'Reilly's "a\b"`
	commented, forever := notes(), notes()
	commented.Comment, commented.Columns[0].Comment = comment, comment
	forever.Lifecycle = spec.KeepForever
	return []check{
		{name: i18n.New("Comments are kept"), try: keepsDefinition(commented)},
		{name: i18n.New("The longest lifecycle is accepted"), try: keepsDefinition(forever)},
		{name: i18n.New("A reserved word can name a column"), try: keepsDefinition(tableOf(column("group", "BIGINT")))},
		{name: i18n.New("A column can have a Chinese name"), try: keepsDefinition(tableOf(column("单价", "BIGINT")))},
		{name: i18n.New("A staging table can be set to expire whole"), try: createsATemporaryTable},
		{name: i18n.New("Many tables are described at once"), try: onEmptyTable(notes(), describesInABatch)},
		{name: i18n.New("An added column is NULL in old rows"), try: addsAColumn},
		{name: i18n.New("A renamed column keeps its values"), try: renamesAColumn},
		{name: i18n.New("A renamed table keeps its rows"), try: onOldRow(notes(), renamesATable)},
		{name: i18n.New("A table can be emptied"), try: clears(notes(), func(table string) string { return plan.Truncate(table, nil) })},
		{
			name: i18n.New("A partition can be emptied"),
			try:  clears(partitioned(notes()), func(table string) string { return plan.Truncate(table, pt("a")) }),
		},
		{
			name: i18n.New("A partition can be dropped"),
			try:  clears(partitioned(notes()), func(table string) string { return plan.DropPartitions(table, pt("a"), pt("b")) }),
		},
	}
}

func createsATable(ctx context.Context, t *trial) error {
	_, err := t.create(ctx, notes())
	return err
}

func keepsDefinition(shape plan.TargetTable) experiment {
	return onEmptyTable(shape, func(ctx context.Context, t *trial, table plan.TargetTable) error {
		made, err := t.client.Metadata.Table(ctx, table.Name)
		return cmp.Or(err, same(plan.CreateTable(made), plan.CreateTable(table)))
	})
}

func createsATemporaryTable(ctx context.Context, t *trial) error {
	table := partitioned(notes())
	table.Temporary = true
	_, err := t.create(ctx, table)
	return err
}

func describesInABatch(ctx context.Context, t *trial, table plan.TargetTable) error {
	described, err := t.client.Metadata.DescribeTables(ctx, []string{table.Name, table.Name + "_missing"})
	return cmp.Or(err, same(plan.JoinEach(described, " ", plan.CreateTable), plan.CreateTable(table)))
}

func addsAColumn(ctx context.Context, t *trial) error {
	return t.alters(ctx, plan.Plan{Missing: []plan.TargetColumn{column("added", "BIGINT")}}, "added IS NULL")
}

func renamesAColumn(ctx context.Context, t *trial) error {
	return t.alters(ctx, plan.Plan{Renames: []plan.Rename{{From: "note", To: "remark"}}}, "remark = 'old'")
}

// alters applies a schema change to a table with one row, and checks that the row then matches an SQL condition.
func (t *trial) alters(ctx context.Context, change plan.Plan, condition string) (err error) {
	if change.Target, err = t.createWith(ctx, notes(), note("old")); err != nil {
		return err
	}
	change.Exists = true
	if err := t.execute(ctx, change.DDL()...); err != nil {
		return err
	}
	count := "SELECT COUNT(*) FROM " + plan.Name(change.Target.Name) + " WHERE " + condition + ";"
	return t.expectText(ctx, maxcompute.Statement{SQL: count}, "1")
}

func renamesATable(ctx context.Context, t *trial, table plan.TargetTable) error {
	renamed := t.scratchName()
	if err := t.execute(ctx, plan.RenameTable(table.Name, renamed)); err != nil {
		return err
	}
	return t.expectRows(ctx, renamed, "old")
}

func clears(shape plan.TargetTable, statement func(table string) string) experiment {
	return onOldRow(shape, func(ctx context.Context, t *trial, table plan.TargetTable) error {
		if err := t.execute(ctx, statement(table.Name)); err != nil {
			return err
		}
		return t.expectRows(ctx, table.Name)
	})
}
