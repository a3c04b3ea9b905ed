package doctor

import (
	"cmp"
	"context"
	"math"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// unconfirmedChecks are behaviours on which the vendor's sources are silent or disagree. MaxSync works either way.
func unconfirmedChecks() []check {
	unused := i18n.New("MaxSync does not rely on it.")
	const year1900 = -2_208_988_800_000
	return []check{
		{
			i18n.New("BIGINT holds −2^63"), keeps("BIGINT", number(math.MinInt64)),
			i18n.New("Give a column that holds this value the type DECIMAL(19,0)."),
		},
		{
			i18n.New("A DATETIME of 1900 keeps its time"), becomesText("DATETIME", number(year1900), "1900-01-01 00:00:00.000"),
			i18n.New("Copy such old times as TIMESTAMP_NTZ or STRING."),
		},
		{
			i18n.New("A partition's value can have a hyphen"), createsPartition("2024-03-10"),
			i18n.New("Write dates in partitions as yyyymmdd."),
		},
		{
			i18n.New("An instance's summary tells the bytes that it scanned"), tellsBytesScanned,
			i18n.New("Runs and the overview will show no bytes scanned."),
		},
		{i18n.New("A job that is sent twice runs once"), runsOnce, unused},
		{i18n.New("One script can rename two tables"), swapsInOneScript, unused},
		{i18n.New("An overwrite with no rows empties its table"), onOldRow(notes(), overwritesWithNothing), unused},
		{i18n.New("A partition exists as soon as its upload begins"), onEmptyTable(partitioned(notes()), createsPartitionAtOnce), unused},
		{i18n.New("Tunnel refuses to download a transactional table"), withholdsATransactionalTable, unused},
	}
}

func tellsBytesScanned(ctx context.Context, t *trial) error {
	table, err := t.createWith(ctx, notes(), note("a"), note("b"))
	if err != nil {
		return err
	}
	var scanned int64
	options := maxcompute.Options{RetryDelay: t.retryDelay, Scanned: func(bytes int64) { scanned = bytes }}
	t.client, err = maxcompute.Open(t.connection, options)
	if err == nil {
		err = t.execute(ctx, plan.CopyRows(table, table, nil))
	}
	if err == nil && scanned == 0 {
		return fault.New(fault.Data, "The summary is missing, or names no input.")
	}
	return err
}

func runsOnce(ctx context.Context, t *trial) error {
	ticket := maxcompute.NewTicket()
	first, err := t.submit(ctx, ticket)
	if err != nil {
		return err
	}
	second, err := t.submit(ctx, ticket)
	return cmp.Or(err, same(second, first))
}

func swapsInOneScript(ctx context.Context, t *trial) error {
	target, err := t.createWith(ctx, notes(), note("old"))
	if err != nil {
		return err
	}
	rebuilt, err := t.createWith(ctx, notes(), note("new"))
	if err != nil {
		return err
	}
	aside := t.scratchName()
	script := plan.RenameTable(target.Name, aside) + "\n" + plan.RenameTable(rebuilt.Name, target.Name)
	if _, err := t.run(ctx, maxcompute.Statement{SQL: script, Script: true}); err != nil {
		return err
	}
	return cmp.Or(t.expectRows(ctx, target.Name, "new"), t.expectRows(ctx, aside, "old"))
}

func overwritesWithNothing(ctx context.Context, t *trial, table plan.TargetTable) error {
	if err := t.load(ctx, maxcompute.Destination{Table: table.Name, Overwrite: true}, ""); err != nil {
		return err
	}
	return t.expectRows(ctx, table.Name)
}

func createsPartitionAtOnce(ctx context.Context, t *trial, table plan.TargetTable) error {
	upload, err := t.send(ctx, firstPlace(table), "", note("new"))
	if err != nil {
		return err
	}
	defer upload.Close()
	exists, err := t.client.Metadata.HasPartition(ctx, table.Name, pt("a"))
	return cmp.Or(err, same(exists, true))
}

func withholdsATransactionalTable(ctx context.Context, t *trial) error {
	shape := notes()
	shape.Transactional = true
	table, err := t.create(ctx, shape)
	if err != nil {
		return err
	}
	switch _, err := t.client.Tunnel.OpenTable(ctx, table.Name, nil); {
	case err == nil:
		return fault.New(fault.Data, "The download began.")
	case fault.Is(err, fault.Invalid):
		return nil
	default:
		return err
	}
}
