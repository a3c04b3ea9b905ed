package main

import "context"

func init() {
	register(suite{name: "large", title: "ten times the rows", onRequest: true, run: runLarge})
}

func runLarge(ctx context.Context, b *bench) error {
	if b.wants("copy") {
		if err := copyLarge(ctx, b); err != nil {
			return err
		}
	}
	for _, keys := range []string{integerKeys, textKeys} {
		if !b.wants(keys) {
			continue
		}
		if err := mergeLarge(ctx, b, keys); err != nil {
			return err
		}
	}
	return nil
}

func mergeLarge(ctx context.Context, b *bench, keys string) error {
	sink, err := b.meteredSandbox()
	if err != nil {
		return err
	}
	defer sink.server.Close()
	usual, err := b.measureMerge(ctx, sink, keys, b.scaled(mergedRowsPerDay))
	if err != nil {
		return err
	}
	b.explainMergeTimes()
	usual.report(b, keys)
	large, err := b.measureMerge(ctx, sink, keys, 10*usual.perDay)
	if err != nil {
		return err
	}
	large.report(b, keys)
	growth := func(what string, before, after float64) target {
		return atMost(keys+": "+what+" a row, against a tenth of the size", "%.0f%%", 100*after/(10*before), 130)
	}
	b.targets(append(large.costTargets(keys+": "),
		growth("A merge's time", usual.changed.Seconds, large.changed.Seconds),
		growth("A merge's time without the sandbox's SQL", usual.changed.ownSeconds(), large.changed.ownSeconds()),
		// Compare only CPU time here: most of a first load's wall time is the sandbox decoding and storing rows.
		growth("A first load's own CPU time", usual.first.CPUSeconds, large.first.CPUSeconds),
		atMost(keys+": Peak memory of any run", "%.0f MiB", max(usual.peakMiB, large.peakMiB), memoryLimitMiB))...)
	return nil
}

func copyLarge(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	usual := b.scaled(narrow.rows)
	var contenders []contender
	for _, rows := range []int{usual, 10 * usual} {
		t, err := b.generated(ctx, narrow, rows)
		if err != nil {
			return err
		}
		job, err := b.jobFile(t, sink, "")
		if err != nil {
			return err
		}
		copying := contender{name: "maxsync exec, defaults", command: []string{b.maxsync, "exec", job}}
		contenders = append(contenders, sink.filling(copying, t))
	}
	results, err := race(ctx, b.rounds, contenders...)
	if err != nil {
		return err
	}
	b.speeds(format("narrow, %d rows", usual), usual, results[:1])
	b.speeds(format("narrow, %d rows", 10*usual), 10*usual, results[1:])
	b.targets(
		atLeast("Rows a second, against those at a tenth of the size", "%.0f%%", 100*10*results[0].Seconds/results[1].Seconds, 80),
		atMost("Peak memory", "%.0f MiB", results[1].PeakMiB, memoryLimitMiB))
	return nil
}
