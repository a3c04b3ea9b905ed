package compare

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// keylessPlan says what to do with each partition of a table with no key, whose rows can be matched only by all of their values.
type keylessPlan struct {
	// whole names the partitions to replace. unsettled names those where late rows cannot be told from changed ones, which gain
	// only the rows created from newFrom on.
	whole, ambiguous map[string]bool
	newFrom          int64
	// judged holds the counts from the first read, on which this plan rests. met holds the same counts from the copy, to check that
	// nothing changed in between.
	judged, met tallies
}

// checkUnchanged fails if a partition's older rows changed in the source between the first read and the copy. A row that had changed
// would be added beside its old version, and a row that was purged would be lost.
func (k keylessPlan) checkUnchanged() error {
	for name, judged := range k.judged {
		if met := k.met.of([]byte(name)); (k.whole[name] || met.old > 0) && met.oldSum != judged.oldSum {
			return fault.New(fault.Transient, "Rows of partition %s changed in the source while they were compared, so nothing was written.", name).WithFix("Run the job again.")
		}
	}
	return nil
}

// tally is how one partition of the source and of the target differ.
type tally struct {
	// rows counts the source's rows, lacking those that are not in the target, and old the lacking rows that are old enough for
	// earlier runs to have loaded.
	rows, lacking, old int64
	// surplus counts the target's rows that the source lacks. suspects counts the rows of this partition that equal a lacking row
	// of another partition.
	surplus, suspects int64
	// oldSum adds up the hashes of all the rows that earlier runs should have met.
	oldSum uint64
}

type tallies map[string]*tally

func (t tallies) of(partition []byte) *tally {
	if t[string(partition)] == nil {
		t[string(partition)] = &tally{}
	}
	return t[string(partition)]
}

func (t tallies) add(other tallies) error {
	for name, more := range other {
		sum := t.of([]byte(name))
		sum.rows += more.rows
		sum.lacking += more.lacking
		sum.old += more.old
		sum.suspects += more.suspects
		sum.oldSum += more.oldSum
	}
	return nil
}

func (c *Comparison) prepareKeyless(ctx context.Context) ([]transfer.Task, error) {
	known, k := c.Run.Progress, &c.keyless
	*k = keylessPlan{whole: map[string]bool{}, ambiguous: map[string]bool{}, newFrom: max(known.Reached, known.PlacedSince)}
	candidates, err := c.candidates(ctx)
	if err != nil {
		return nil, err
	}
	holdsSome := candidates == nil || c.Selection.Recent.From < known.PlacedSince
	for name := range candidates {
		holdsSome = holdsSome || c.Run.Held[name] > 0
	}
	if !holdsSome {
		c.copied = candidates
	} else if err := c.judgePartitions(ctx, candidates); err != nil || len(c.copied) == 0 {
		return nil, err
	}
	return c.Reader.Split(ctx, c.plan(), c.spansOf(c.copied))
}

// candidates returns the partitions to compare: the recent ones, and those whose count differs. nil is all.
func (c *Comparison) candidates(ctx context.Context) (names map[string]bool, err error) {
	s := c.Selection
	if s.Full {
		return nil, nil
	}
	names = map[string]bool{}
	c.addRecent(names)
	for _, name := range c.Differing {
		names[name] = true
	}
	if !s.ChecksKeys {
		return names, nil
	}
	counted, err := c.countRows(ctx, s.Window)
	for name, rows := range counted {
		// An equal count proves nothing if the target holds rows that have left the source, or if a date in the filter shows a run
		// only some of a partition's rows.
		_, isPurged := slices.BinarySearch(c.Run.Progress.Purged, name)
		if rows != c.Run.Held[name] || isPurged || c.plan().Job.FiltersByDate() {
			names[name] = true
		}
	}
	for name, held := range c.Run.Held {
		if counted[name] < held {
			c.Purged = append(c.Purged, name)
		}
	}
	return names, err
}

// countRows counts the source's rows by partition.
func (c *Comparison) countRows(ctx context.Context, window plan.Window) (map[string]int64, error) {
	c.Reader.Log.Step(i18n.New("Count rows"))
	var counted tallies
	times := c.plan().KeysOnly()
	_, err := c.Reader.Look(ctx, times, window.Spans(*times.Created, c.Run.Now), func(pass *transfer.Pass) {
		counted, pass.Window = tallies{}, window
		pass.Open = func(row *transfer.Row) transfer.Sink {
			own := tallies{}
			take := func() error {
				// A rejected line of a dated file has no reliable time, so it is not counted for any partition.
				if (row.Rejected == nil || !c.Run.DatedFiles) && !c.isExpired(row) {
					own.of(row.Partition).rows++
				}
				c.noteMalformedTime(row)
				return nil
			}
			return transfer.Sink{Take: take, Close: func() error { return counted.add(own) }}
		}
	})
	rows := map[string]int64{}
	for name, count := range counted {
		rows[name] = count.rows
	}
	return rows, err
}

func (c *Comparison) judgePartitions(ctx context.Context, candidates map[string]bool) error {
	all, err := c.tallyPartitions(ctx, candidates)
	if err != nil {
		return err
	}
	k, p := &c.keyless, c.plan()
	k.judged, c.copied = all, map[string]bool{}
	for name, t := range all {
		held := c.Run.Held[name]
		if t.surplus > 0 {
			c.Unmatched[name] = t.surplus
		}
		if t.surplus > 0 && (candidates == nil || candidates[name]) {
			c.Purged = append(c.Purged, name)
		}
		// With no key, one changed row looks exactly like one purged row plus one late row.
		isAmbiguous := t.surplus > 0 && t.old > 0
		resolvesAmbiguity := isAmbiguous && (c.Repairs || c.Edit.NewFormat)
		adoptsOthers := t.surplus > 0 && t.lacking > 0 && c.IsForeign(name)
		switch {
		case t.suspects > 0 && t.surplus > 0:
			return contract.ErrOtherPlaces()
		case t.rows == 0:
			continue
		case held > 0 && (len(c.Edit.Rewritten) > 0 || resolvesAmbiguity || adoptsOthers):
			k.whole[name], c.Losses[name] = true, &Loss{Deleted: t.surplus}
			if len(p.Carried()) > 0 || c.Edit.RisksValues {
				c.Losses[name].Deleted = held
			}
			delete(c.Unmatched, name)
		case isAmbiguous:
			k.ambiguous[name], c.Ambiguous[name] = true, t.old
		}
		if k.whole[name] || t.lacking > c.Ambiguous[name] {
			c.copied[name] = true
		} else {
			c.Equal += t.rows - t.lacking
		}
	}
	return nil
}

// unchangedCodec returns a codec that identifies a row by the columns whose values the job's edit has not changed.
func (c *Comparison) unchangedCodec() rowindex.Codec {
	fields := c.plan().Sourced()
	steady := codecOf(c.plan(), fields, nil)
	steady.Hashed = slices.DeleteFunc(steady.Hashed, func(at int) bool { return slices.Contains(c.Edit.Rewritten, fields[at].Target.Name) })
	return steady
}

func (c *Comparison) tallyPartitions(ctx context.Context, candidates map[string]bool) (all tallies, err error) {
	p, index, steady := c.plan(), c.Index, c.unchangedCodec()
	if len(c.Edit.Rewritten) > 0 {
		names := slices.Sorted(maps.Keys(c.Run.Held))
		if index, err = scratchIndex(ctx, c.Target, p, p.Sourced(), names, c.WorkDir, new(steady).Entry); err != nil {
			return nil, err
		}
		defer index.Close()
	}
	spans := c.Selection.Spans(p, c.Run.Now)
	if candidates != nil {
		spans = c.spansOf(candidates)
	}
	c.Reader.Log.Step(i18n.New("Compare with the target"))
	var marks *rowindex.Marks
	_, err = c.Reader.Look(ctx, p, spans, func(pass *transfer.Pass) {
		all, marks, pass.Window, pass.Partitions = tallies{}, index.NewMarks(), c.Selection.Window, candidates
		pass.Open = func(row *transfer.Row) transfer.Sink { return c.tallySink(row, steady, marks.NewCursor(), all) }
	})
	if err != nil {
		return nil, err
	}
	return all, marks.Unmarked(ctx, func(entry rowindex.Entry) error {
		all.of(entry.Partition).surplus += entry.Count
		return nil
	})
}

func (c *Comparison) tallySink(row *transfer.Row, codec rowindex.Codec, cursor *rowindex.Cursor, all tallies) transfer.Sink {
	own := tallies{}
	return transfer.Sink{Close: func() error { return all.add(own) }, Take: func() error {
		c.noteMalformedTime(row)
		t := own.of(row.Partition)
		// A rejected row counts as lacking, so that the copy reads its partition and reports it.
		if t.rows++; row.Rejected != nil {
			t.lacking++
			return nil
		}
		entry := codec.Entry(row.Values, row.Partition)
		found, err := cursor.Find(entry.Key)
		isOld := row.Created < c.keyless.newFrom
		// When edited columns are left out of the hash, a new row could equal a purged one, so only old rows are matched.
		mayMatch := isOld || len(c.Edit.Rewritten) == 0
		if isOld {
			t.oldSum += entry.Hash
		}
		if err != nil || mayMatch && takeEqual(cursor, found, entry) {
			return err
		}
		if t.lacking++; isOld {
			t.old++
		}
		for _, like := range found {
			if row.Created < c.Run.Progress.PlacedSince && !bytes.Equal(like.Partition, row.Partition) {
				own.of(like.Partition).suspects++
			}
		}
		return nil
	}}
}

func (c *Comparison) keylessSink(row *transfer.Row) transfer.Sink {
	p, k := c.plan(), c.keyless
	codec, cursor, changes := codecOf(p, p.Sourced(), nil), c.marks.NewCursor(), c.Changes.NewWriter()
	steady, own := c.unchangedCodec(), tallies{}
	var reached int64
	finish := func() error {
		c.Reached = max(c.Reached, reached)
		return cmp.Or(k.met.add(own), changes.Close())
	}
	return transfer.Sink{Close: finish, Take: func() error {
		if row.Rejected != nil {
			return nil
		}
		entry := codec.Entry(row.Values, row.Partition)
		found, err := cursor.Find(entry.Key)
		isOld := row.Created < k.newFrom
		if isOld {
			own.of(row.Partition).oldSum += steady.Entry(row.Values, row.Partition).Hash
		}
		switch {
		case err != nil:
			return err
		case k.whole[string(row.Partition)]:
			row.Counts.Changed++
		case takeEqual(cursor, found, entry):
			row.Counts.Unchanged++
			return nil
		case k.ambiguous[string(row.Partition)] && isOld:
			row.Counts.Read--
			return nil
		default:
			if row.Counts.Added++; isOld {
				own.of(row.Partition).old++
			}
		}
		reached = max(reached, min(row.Created+1, cmp.Or(c.Selection.Overshoots, math.MaxInt64)))
		return c.stage(row, changes, entry)
	}}
}
