package main

import (
	"context"
	"path/filepath"

	"github.com/maxsync/maxsync/engine/spec"
)

func init() {
	register(suite{name: "bulk", title: "one action on many jobs", run: runBulk})
}

const usualBulkJobs = 200

var bulkStages = []stage{
	{title: "Previews", repeats: 3, steps: []step{
		{whole, "bulk reassign chained_* --owner li", "will get the owner li"},
		{whole, "bulk run chained_*", "will run for yesterday"},
		{whole, "bulk delete chained_*", "will be deleted"},
	}},
	{title: "Edits", steps: []step{
		{whole, "bulk reassign chained_* --owner li --yes", "Done for"},
		{whole, "bulk pause chained_* --yes", "Done for"},
		// On this schedule no run comes due during the benchmark.
		{whole, `bulk reschedule chained_* --schedule "0 2 29 2 *" --yes`, "Done for"},
		{whole, "bulk resume chained_* --yes", "Done for"},
		{whole, "bulk prioritize chained_* --priority high --yes", "Done for"},
		{whole, "bulk delete chained_* --yes", "Done for"},
	}},
}

func runBulk(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	source, err := b.generated(ctx, narrow, 1000)
	if err != nil {
		return err
	}
	connections, err := b.writeJSON(spec.File{Connections: []spec.Connection{source.source, sink.Connection}})
	if err != nil {
		return err
	}
	jobs := b.scaled(usualBulkJobs)
	b.say("On SQLite, with %d jobs and with %d, in chains of five.", jobs, 10*jobs)
	return b.grow(ctx, func(ctx context.Context, in *install, times int) (err error) {
		if in.server, err = b.serve(ctx, filepath.Join(in.dir, "data")); err != nil {
			return err
		}
		if _, _, err := in.ask(ctx, "apply -f "+connections); err != nil {
			return err
		}
		if err := b.writeChains(in, source, sink, times*jobs); err != nil {
			return err
		}
		_, _, err = in.ask(ctx, in.expand("apply -f {jobs.json}"))
		return err
	}, bulkStages)
}
