package compare

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

const samplesPerPartition = 5

// Verifier compares every value of the source with the target. It downloads the target, and does not use the job's row index.
type Verifier struct {
	Reader *transfer.Reader
	Target *publish.Target
	Mode   mode.Mode
	Window plan.Window
	// Now is by our clock, and ReadAt by the source's.
	Now, ReadAt time.Time
	WorkDir     string

	// key is empty if a row is known by all of its values.
	key   []plan.Field
	codec rowindex.Codec
}

type checks map[string]*report.PartitionCheck

func (c checks) of(partition []byte) *report.PartitionCheck {
	if c[string(partition)] == nil {
		c[string(partition)] = &report.PartitionCheck{Name: string(partition)}
	}
	return c[string(partition)]
}

// Verify returns a check for each partition, in order of name, and what it read of the source.
func (v *Verifier) Verify(ctx context.Context) (found []report.PartitionCheck, read transfer.Findings, err error) {
	p := v.Reader.Plan
	// An append may hold the same key many times, once for each run, so its rows are matched by all of their values.
	if !v.Mode.Adds {
		v.key = p.Key
	}
	v.codec = codecOf(p, p.Sourced(), transfer.NamingFields(v.key, p.Sourced()))
	v.codec.ByValue = len(v.key) == 0
	index, err := v.readTarget(ctx)
	if err != nil {
		return nil, read, err
	}
	defer index.Close()
	v.Reader.Log.Step(i18n.New("Read the source"))
	var all checks
	var marks *rowindex.Marks
	started := time.Now()
	if v.ReadAt, err = v.Reader.Source.Now(ctx); err != nil {
		return nil, read, err
	}
	read, err = v.Reader.Look(ctx, p, mode.Selection{Full: true, Window: v.Window}.Spans(p, v.Now), func(pass *transfer.Pass) {
		all, marks, pass.Window = checks{}, index.NewMarks(), v.Window
		pass.Open = func(row *transfer.Row) transfer.Sink { return v.sink(row, marks.NewCursor(), started, all) }
	})
	if err == nil {
		v.Reader.Log.Step(i18n.New("Compare with the target"))
		// If each date is appended to its own partition, extra copies of a source row there are duplicates, and not rows that were
		// kept on purpose.
		ownsPartition, copies := v.Mode.Adds && params.Varies(p.Job.Target.Partition, p.Job.Params), index.NewMarks().NewCursor()
		err = marks.Unmarked(ctx, func(entry rowindex.Entry) error {
			held, err := copies.Find(entry.Key)
			isCopy := ownsPartition && slices.ContainsFunc(held, func(whole rowindex.Entry) bool {
				return whole.Same(entry) && whole.Count > entry.Count
			})
			if check := all.of(entry.Partition); v.isKept(entry) && !isCopy {
				check.Kept += entry.Count
			} else {
				v.note(check, &check.Extra, report.Extra, entry)
			}
			return err
		})
	}
	for name, rows := range index.Rows {
		all.of([]byte(name)).TargetRows = rows
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		check := all[name]
		slices.SortFunc(check.Samples, func(a, b report.Difference) int { return strings.Compare(a.Key, b.Key) })
		check.Samples = check.Samples[:min(len(check.Samples), samplesPerPartition)]
		found = append(found, *check)
	}
	return found, read, err
}

func (v *Verifier) readTarget(ctx context.Context) (*rowindex.Index, error) {
	v.Reader.Log.Step(i18n.New("Read the target"))
	p := v.Reader.Plan
	stamps, err := v.Target.Stamps(ctx, p.Target)
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(stamps)), func(name string) bool {
		if p.ByTime() {
			return !v.Window.Reaches(p.Job.PartitionBy.Period, name)
		}
		return name != publish.NameOf(p.Partition)
	})
	fields, entry := loadedRows(p, v.codec)
	return scratchIndex(ctx, v.Target, p, fields, names, v.WorkDir, entry)
}

// isKept reports whether the target is right to hold a row that the source lacks.
func (v *Verifier) isKept(entry rowindex.Entry) bool {
	return !v.Mode.SeeksDeleted() || v.Mode.Marks && entry.Hash == markedHash
}

func (v *Verifier) sink(row *transfer.Row, cursor *rowindex.Cursor, started time.Time, all checks) transfer.Sink {
	own, codec, keys := checks{}, v.codec, codecOf(v.Reader.Plan, v.key, v.key)
	take := func() error {
		if row.Rejected != nil {
			// The target may hold an earlier version of a row that is rejected now. That version is not an extra row.
			if key := row.KeyValues(); len(v.key) > 0 && key != nil {
				found, err := cursor.Find(keys.Entry(key, nil).Key)
				for at := range found {
					cursor.Mark(at)
				}
				return err
			}
			return nil
		}
		entry := codec.Entry(row.Values, row.Partition)
		found, err := cursor.Find(entry.Key)
		own.of(row.Partition).SourceRows++
		v.judge(own, cursor, entry, found, func() bool {
			return row.StampedSince(v.ReadAt.Add(time.Second)) && !row.StampedSince(v.ReadAt.Add(time.Since(started)+2*time.Second))
		})
		return err
	}
	return transfer.Sink{Take: take, Close: func() error {
		for name, check := range own {
			sum := all.of([]byte(name))
			sum.Add(*check)
			sum.Samples = append(sum.Samples, check.Samples...)
		}
		return nil
	}}
}

// judge counts one source row as equal, changed, missing or newer. isNew reports whether the row was updated during the comparison.
func (v *Verifier) judge(own checks, cursor *rowindex.Cursor, entry rowindex.Entry, found []rowindex.Entry, isNew func() bool) {
	isSameRow := func(held rowindex.Entry) bool {
		return len(v.key) > 0 && !v.Mode.KeyInPartition || bytes.Equal(held.Partition, entry.Partition)
	}
	if check := own.of(entry.Partition); !takeEqual(cursor, found, entry) {
		hasOther := false
		for at, held := range found {
			hasOther = hasOther || isSameRow(held) && cursor.Take(at)
		}
		switch {
		case v.Reader.Plan.Job.EqualRows == spec.SkipEqualRows && slices.ContainsFunc(found, entry.Same):
			// The job holds a row once, however many files have it.
		case isNew():
			check.Newer++
		case hasOther:
			v.note(check, &check.Changed, report.Changed, entry)
		default:
			v.note(check, &check.Missing, report.Missing, entry)
		}
	}
	// A second row with the same key is a duplicate, even in a job that keeps deleted rows.
	for at, held := range found {
		for v.Mode.Keeps && len(v.key) > 0 && isSameRow(held) && cursor.Take(at) {
			held.Count = 1
			check := own.of(held.Partition)
			v.note(check, &check.Extra, report.Extra, held)
		}
	}
}

func (v *Verifier) note(check *report.PartitionCheck, count *int64, kind report.DifferenceKind, entry rowindex.Entry) {
	const longest = 200
	if *count += entry.Count; len(check.Samples) >= samplesPerPartition {
		return
	}
	fields := v.Reader.Plan.Sourced()
	row := make([]value.Value, len(fields))
	v.codec.DecodeKey(entry.Key, row)
	key := plan.JoinEach(v.codec.Key, ", ", func(at int) string {
		text := *cmp.Or(fields[at].Target.Type.Text(row[at], time.UTC), new("NULL"))
		return fields[at].Target.Name + "=" + strings.ToValidUTF8(text[:min(len(text), longest)], "")
	})
	check.Samples = append(check.Samples, report.Difference{Kind: kind, Key: key})
}
