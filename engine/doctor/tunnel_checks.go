package doctor

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

func tunnelChecks() (checks []check) {
	for _, codec := range []spec.Compression{spec.NoCompression, spec.Snappy, spec.Deflate, spec.Zstd} {
		checks = append(checks, check{name: i18n.New("Tunnel accepts the compression %s", codec), try: accepts(codec)})
	}
	return append(checks, []check{
		{name: i18n.New("An overwrite shows only at its commit"), try: onOldRow(notes(), overwritesAtCommit)},
		{name: i18n.New("A repeated commit adds nothing"), try: onEmptyTable(notes(), commitsOnce)},
		{name: i18n.New("Tunnel creates a partition"), try: createsPartition("20240310")},
		{name: i18n.New("A table can be downloaded"), try: downloadsATable},
		{name: i18n.New("A cell holds 8 MiB"), try: holdsALargeCell},
		{name: i18n.New("An upload changes a table's stamp"), try: stamps(notes(), overwriteByTunnel)},
		{name: i18n.New("An upload changes a partition's stamp"), try: stamps(partitioned(notes()), overwriteByTunnel)},
		{name: i18n.New("A statement changes a table's stamp"), try: stamps(notes(), overwriteBySQL)},
		{name: i18n.New("A statement changes a partition's stamp"), try: stamps(partitioned(notes()), overwriteBySQL)},
	}...)
}

func accepts(codec spec.Compression) experiment {
	return onEmptyTable(notes(), func(ctx context.Context, t *trial, table plan.TargetTable) error {
		repetitive := strings.Repeat(string(codec), 8)
		if err := t.load(ctx, maxcompute.Destination{Table: table.Name}, codec, note(repetitive)); err != nil {
			return err
		}
		return t.expectRows(ctx, table.Name, repetitive)
	})
}

func overwritesAtCommit(ctx context.Context, t *trial, table plan.TargetTable) error {
	upload, err := t.send(ctx, maxcompute.Destination{Table: table.Name, Overwrite: true}, "", note("new"))
	if err != nil {
		return err
	}
	defer upload.Close()
	return cmp.Or(t.expectRows(ctx, table.Name, "old"), upload.Commit(ctx), t.expectRows(ctx, table.Name, "new"))
}

func commitsOnce(ctx context.Context, t *trial, table plan.TargetTable) error {
	to := maxcompute.Destination{Table: table.Name}
	upload, err := t.send(ctx, to, "", note("once"))
	if err != nil {
		return err
	}
	defer upload.Close()
	outcomeIs := func(want maxcompute.Outcome) error {
		outcome, err := t.client.Tunnel.UploadOutcome(ctx, to, upload.ID())
		return cmp.Or(err, same(outcome, want))
	}
	return cmp.Or(outcomeIs(maxcompute.NotCommitted), upload.Commit(ctx), t.client.Tunnel.CommitUpload(ctx, to, upload.ID()),
		outcomeIs(maxcompute.Committed), t.expectRows(ctx, table.Name, "once"))
}

func createsPartition(name string) experiment {
	return onEmptyTable(partitioned(notes()), func(ctx context.Context, t *trial, table plan.TargetTable) error {
		if err := t.load(ctx, maxcompute.Destination{Table: table.Name, Partition: pt(name)}, "", note("new")); err != nil {
			return err
		}
		return t.expectRows(ctx, table.Name, "new|"+name)
	})
}

func downloadsATable(ctx context.Context, t *trial) error {
	table, err := t.createWith(ctx, notes(), note("a"), note("b"))
	if err != nil {
		return err
	}
	download, err := t.client.Tunnel.OpenTable(ctx, table.Name, nil)
	if err != nil {
		return err
	}
	return expectDownload(ctx, download, "a", "b")
}

func holdsALargeCell(ctx context.Context, t *trial) error {
	table, err := t.createWith(ctx, notes(), note(strings.Repeat("x", 8<<20)))
	if err != nil {
		return err
	}
	return t.expectText(ctx, maxcompute.Statement{SQL: "SELECT LENGTH(note) FROM " + plan.Name(table.Name) + ";"}, "8388608")
}

// stamps checks that overwriting a table with the same row changes its modification time. That time is the only way in which the
// row index detects another tool's write.
func stamps(shape plan.TargetTable, overwrite tableExperiment) experiment {
	return onOldRow(shape, func(ctx context.Context, t *trial, table plan.TargetTable) error {
		target := &publish.Target{Client: t.client, Name: table.Name}
		before, err := target.Stamps(ctx, table)
		if err != nil {
			return err
		}
		// Wait, because modification times are in whole seconds. The delay is one second unless a test has shortened it.
		if err := cmp.Or(retry.Sleep(ctx, t.retryDelay), overwrite(ctx, t, table)); err != nil {
			return err
		}
		after, err := target.Stamps(ctx, table)
		if err == nil && maps.Equal(before, after) {
			return fault.New(fault.Data, "The time of the last change stayed the same after a write.").
				WithFix("MaxSync would not notice another tool's write to a target. Let nothing else write to them, and verify them regularly.")
		}
		return err
	})
}

func overwriteByTunnel(ctx context.Context, t *trial, table plan.TargetTable) error {
	to := firstPlace(table)
	to.Overwrite = true
	return t.load(ctx, to, "", note("old"))
}

func overwriteBySQL(ctx context.Context, t *trial, table plan.TargetTable) error {
	return t.execute(ctx, plan.CopyRows(table, table, nil))
}
