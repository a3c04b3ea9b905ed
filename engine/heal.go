package engine

import (
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/diff"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// heal compares the keys that the target will hold, once the batch is in, with the source's, and adds to the batch what
// it takes to make them agree. It returns the new survey, and the differences that are meant to remain.
//
// Writes that go on in the source cannot mislead it. The keys are read after the batch, so one that is absent has been
// deleted; and one that seems to be missing is read again, whole, as it is by then.
func (r *run) heal(ctx context.Context, b *batch, surveyed survey) (survey, map[string]plan.KeySum, error) {
	r.Observer.Step(i18n.New("Check keys"))
	keys := diff.New(r.WorkDir)
	defer keys.Close()
	m := &mender{run: r, keys: keys, suspects: map[string]bool{}, offsets: map[string]plan.KeySum{}, rejected: map[uint64]bool{}}
	sums, err := m.readSourceKeys(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Concat(surveyed.names(), slices.Collect(maps.Keys(sums))) {
		offset := r.state.Target.Offsets[name]
		// Once the job stops keeping deleted rows, or retries rejected ones, what was allowed for is a difference again.
		if b.Full {
			offset = plan.KeySum{}
		}
		if surveyed[name].after() != sums[name].Plus(offset) {
			m.suspects[name] = true
		} else if offset != (plan.KeySum{}) {
			m.offsets[name] = offset
		}
	}
	if len(m.suspects) == 0 {
		r.info("The keys agree with the source's.")
		return surveyed, m.offsets, nil
	}
	if err := m.mend(ctx, b); err != nil || !b.Mended {
		return surveyed, m.offsets, err
	}
	surveyed, err = r.survey(ctx, r.merging(b), b.reach())
	return surveyed, m.offsets, err
}

// readSourceKeys adds each source row's key to keys, and returns each partition's KeySum.
func (m *mender) readSourceKeys(ctx context.Context) (map[string]plan.KeySum, error) {
	keysOnly := m.plan.KeysOnly()
	query := m.query(keysOnly, nil)
	ranges, err := m.split(ctx, query)
	if err != nil {
		return nil, err
	}
	meter := m.startMeter(0, estimate(ranges))
	defer meter.stop()
	var mu sync.Mutex
	sums := map[string]plan.KeySum{}
	pass := &pass{plan: keysOnly, fields: keysOnly.Fields, feed: feedRanges(query, ranges), meter: meter}
	found, err := m.read(ctx, pass, func(d *decoder) (sink, error) {
		own := map[string]*plan.KeySum{}
		var scratch []byte
		take := func(row []any, reject *convert.Reject) error {
			// The source may reject a row for its time, while the target holds it as it was before.
			if reject != nil && d.Convert(row, d.values) != nil {
				// No row of the target has such a key, but a damaged line may stand for any of them.
				if origin := d.origin(row); origin != nil && origin.Line > 0 && !origin.Problem.IsZero() {
					m.unreadable.CompareAndSwap(nil, new(d.nameOf(row)))
				}
				return nil
			}
			sum := own[string(d.partition)]
			if sum == nil {
				sum = &plan.KeySum{}
				own[string(d.partition)] = sum
			}
			hash := plan.HashKey(&scratch, d.fields, d.values)
			*sum = sum.Plus(plan.KeySum{Rows: 1, Sum: hash})
			return m.keys.Add(diff.Entry{Key: d.encode(d.fields, d.values), Partition: d.partition, Sum: uint64(hash), Note: d.sourceKey(row)})
		}
		return sink{take: take, close: func() error {
			mu.Lock()
			defer mu.Unlock()
			for name, sum := range own {
				sums[name] = sums[name].Plus(*sum)
			}
			return nil
		}}, nil
	})
	if err == nil {
		err = found.created.Err("created")
	}
	return sums, err
}

// mender compares the suspect partitions key by key.
type mender struct {
	*run
	keys     *diff.Diff
	suspects map[string]bool
	offsets  map[string]plan.KeySum
	rejected map[uint64]bool
	// unreadable names a line whose key is unknown, and spared counts the rows that are not removed because of it.
	unreadable atomic.Pointer[string]
	spared     int64
}

func (m *mender) mend(ctx context.Context, b *batch) error {
	suspects := slices.Sorted(maps.Keys(m.suspects))
	m.info("Comparing %d {partition|partitions} key by key.", len(suspects))
	for _, scope := range namedScopes(suspects, partitionsPerStatement) {
		if err := m.readTargetKeys(ctx, m.merging(b).Keys(scope)); err != nil {
			return err
		}
	}
	known := b.Rejected
	if !b.Full {
		known = slices.Concat(known, m.state.Target.Rejected)
	}
	for _, hash := range known {
		m.rejected[hash] = true
	}
	meter := m.startMeter(0, 0)
	defer meter.stop()
	t := m.stagingTransfer(b, plan.MendSlice(), meter)
	t.feed = func(feeding context.Context, send func(source.Query, source.Range) error) error {
		return m.feed(feeding, m.newLookUp(send), &deleter{ctx: ctx, transfer: t})
	}
	if err := m.commitSlice(ctx, b, t); err != nil {
		return err
	}
	b.Mended = t.Written+t.deletions > 0
	m.result.Mended, m.result.Removed = m.result.Mended+t.Written, m.result.Removed+t.deletions
	if b.Mended {
		m.info("The key check found %d {row|rows} missing or misplaced, and %d deleted in the source.", t.Written, t.deletions)
	}
	if m.spared > 0 {
		m.notice(i18n.New("The key of %s cannot be read, so %d {row that seems|rows that seem} deleted will stay until it is corrected.", *m.unreadable.Load(), m.spared))
	}
	return m.checkRejectShare(b.Counts)
}

func (m *mender) readTargetKeys(ctx context.Context, sql string) error {
	key := m.plan.Key
	shape := newRowShape(key, key)
	var scratch, note []byte
	return m.download(ctx, sql, func(row []value.Value) error {
		values, partition := row[:len(key)], row[len(key)].Bytes
		entry := diff.Entry{InTarget: true, Key: shape.encode(key, values), Partition: partition}
		// A NULL key is someone else's row. It gets no note, since no join could pick it out to delete it.
		if !slices.ContainsFunc(values, func(v value.Value) bool { return v.Null }) {
			note = appendValues(note[:0], values)
			entry.Sum, entry.Note = uint64(plan.HashKey(&scratch, key, values)), note
		}
		return m.keys.Add(entry)
	})
}

// feed walks the keys that differ. It may be run again, so it starts the suspects' offsets afresh.
func (m *mender) feed(ctx context.Context, missing *lookUp, deleted *deleter) error {
	maps.DeleteFunc(m.offsets, func(name string, _ plan.KeySum) bool { return m.suspects[name] })
	m.spared = 0
	allowFor := func(entries []diff.Entry, sign int64) {
		for _, entry := range entries {
			if name := string(entry.Partition); m.suspects[name] {
				m.offsets[name] = m.offsets[name].Plus(plan.KeySum{Rows: sign, Sum: sign * int64(entry.Sum)})
			}
		}
	}
	isSuspect := func(partition []byte) bool { return m.suspects[string(partition)] }
	err := m.keys.Each(ctx, isSuspect, func(inSource, inTarget []diff.Entry) error {
		switch {
		case len(inSource) > 1:
			return m.errKeyRepeats()
		case len(inSource) == 1 && !m.rejected[keyHash(inSource[0].Note)]:
			return missing.add(inSource[0].Note)
		case len(inSource) == 0 && m.Job.Deletes == spec.RemoveDeleted && len(inTarget[0].Note) > 0:
			if m.unreadable.Load() != nil {
				m.spared++
				return nil
			}
			return deleted.add(inTarget[0])
		}
		allowFor(inTarget, 1)
		allowFor(inSource, -1)
		return nil
	})
	if err == nil {
		err = missing.flush()
	}
	if err == nil {
		err = deleted.close()
	}
	return err
}

func appendValues(dst []byte, values []value.Value) []byte {
	for _, v := range values {
		dst = diff.AppendPart(binary.AppendVarint(binary.AppendVarint(dst, v.Int), int64(v.Nanos)), v.Bytes)
	}
	return dst
}

func cutValue(data []byte) (v value.Value, rest []byte) {
	number, n := binary.Varint(data)
	nanos, m := binary.Varint(data[n:])
	v.Int, v.Nanos = number, int32(nanos)
	v.Bytes, rest = diff.CutPart(data[n+m:])
	return v, rest
}
