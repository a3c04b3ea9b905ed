package main

import (
	"context"

	"github.com/maxsync/maxsync/engine/spec"
)

const memoryLimitMiB = 256

func init() {
	register(suite{name: "copy", title: "a full copy, beside a bare read and the SDK's record writer", run: runCopy})
}

func runCopy(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	var targets []target
	for _, c := range []struct {
		shape
		percentOfRead float64
	}{{narrow, 80}, {wide, 65}} {
		if !b.wants(c.name) {
			continue
		}
		results, err := raceCopies(ctx, b, c.shape, sink)
		if err != nil {
			return err
		}
		plain, defaults, sdk, read := results[0], results[1], results[2], results[3]
		targets = append(targets,
			atLeast(c.name+": uncompressed, against the bare read", "%.0f%%", 100*read.Seconds/plain.Seconds, c.percentOfRead),
			atLeast(c.name+": defaults, against the SDK's writer", "%.2fx", sdk.Seconds/defaults.Seconds, 2),
			atMost(c.name+": peak memory with defaults", "%.0f MiB", defaults.PeakMiB, memoryLimitMiB))
	}
	b.targets(targets...)
	return nil
}

func raceCopies(ctx context.Context, b *bench, s shape, sink project) ([]result, error) {
	t, err := b.generated(ctx, s, b.scaled(s.rows))
	if err != nil {
		return nil, err
	}
	plain, err := b.jobFile(t, sink, spec.NoCompression)
	if err != nil {
		return nil, err
	}
	defaults, err := b.jobFile(t, sink, "")
	if err != nil {
		return nil, err
	}
	other := baseline{Source: t.source, Target: sink.Connection, Table: t.name, Rows: t.rows}
	// MaxSync runs first, so that it creates the target table with its own choice of types.
	results, err := race(ctx, b.rounds,
		sink.filling(contender{name: "maxsync exec, uncompressed", command: []string{b.maxsync, "exec", plain}}, t),
		sink.filling(contender{name: "maxsync exec, defaults (snappy)", command: []string{b.maxsync, "exec", defaults}}, t),
		sink.filling(contender{name: "SDK record writer, snappy", command: sdkCopy(other)}, t),
		contender{name: "bare read", command: bareRead(other)})
	if err == nil {
		b.speeds(format("%s, %d rows", s.name, t.rows), t.rows, results)
	}
	return results, err
}
