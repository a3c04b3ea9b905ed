package main

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

func init() {
	register(suite{name: "checks", title: "what quality checks cost a copy", run: runChecks})
}

// orderChecks has one quality check of each kind that a run evaluates while it reads rows. No check fails a run on the generated
// orders.
var orderChecks = []spec.Check{
	{NotNull: spec.Names{"user_id", "amount"}},
	{Unique: spec.Names{"order_no"}},
	{Column: "status", Values: []spec.Literal{"0", "1", "2", "3", "4", "5"}},
	{Column: "amount", Min: "0"},
	{Column: "created_at", Unit: spec.Seconds, FreshWithin: spec.Duration(366 * 24 * time.Hour), Warn: true},
	{MaxShrinkPercent: new(20.0)},
}

func runChecks(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	t, err := b.generated(ctx, orders, b.scaled(orders.rows))
	if err != nil {
		return err
	}
	var contenders []contender
	for _, set := range []struct {
		name   string
		checks []spec.Check
	}{{"no checks", nil}, {"seven checks, one of them unique", orderChecks}} {
		job := t.job(sink)
		job.Checks = set.checks
		path, err := b.writeJSON(spec.File{Connections: []spec.Connection{t.source, sink.Connection}, Jobs: []spec.Job{job}})
		if err != nil {
			return err
		}
		contenders = append(contenders, sink.filling(contender{name: set.name, command: []string{b.maxsync, "exec", path}}, t))
	}
	results, err := race(ctx, b.rounds, contenders...)
	if err != nil {
		return err
	}
	plain, checked := results[0], results[1]
	b.speeds(format("%s, %d rows", orders.name, t.rows), t.rows, results)
	b.say("The checks took %.0f ns of CPU a row.", (checked.CPUSeconds-plain.CPUSeconds)/float64(t.rows)*1e9)
	b.targets(
		atMost("time of a copy with checks, against none", "%.2fx", checked.Seconds/plain.Seconds, 1.1),
		atMost("peak memory with checks", "%.0f MiB", checked.PeakMiB, memoryLimitMiB))
	return nil
}
