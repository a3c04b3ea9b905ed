package compare

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/rowindex"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// maxLookUps is the most missing rows that are fetched by key. If more are missing, the run reads every row instead, since each
// such query scans the table when no index serves the key.
const maxLookUps = 1000

// missingRows are the rows that the target lacks or holds in the wrong partition, and that an incremental read would not return.
type missingRows struct {
	keys       [][]string
	partitions map[string]bool
}

// checkKeys reads only the keys and time columns of the source, to find deleted and late rows and the next watermark. It runs
// before the rows are read, so every change that it sees is also visible to that read.
func (c *Comparison) checkKeys(ctx context.Context, missing *missingRows) error {
	s, keysOnly := &c.Selection, c.identities()
	if !s.ChecksKeys && !s.Stamps {
		return nil
	}
	c.Reader.Log.Step(i18n.New("Check keys"))
	spans := s.Spans(keysOnly, c.Run.Now)
	if s.ChecksKeys {
		spans = mode.Selection{Full: true, Window: s.Window}.Spans(keysOnly, c.Run.Now)
	}
	var checked *rowindex.Marks
	found, err := c.Reader.Look(ctx, keysOnly, spans, func(pass *transfer.Pass) {
		checked, *missing = c.Index.NewMarks(), missingRows{partitions: map[string]bool{}}
		pass.Window, pass.ReadAt = s.Window, c.Run.ReadAt
		pass.Open = func(row *transfer.Row) transfer.Sink {
			return c.keySink(c.newMatcher(row, keysOnly.Fields, checked), missing)
		}
	})
	if err != nil {
		return err
	}
	switch {
	case s.Full:
	case s.Stamps && found.Newest.Before(c.Run.Progress.Watermark):
		c.Reader.Log.Info("The source's newest row is older than in the last run, as after a restore, so it compares every row.")
		s.Full = true
	case len(missing.keys) > maxLookUps:
		c.Reader.Log.Info("Many older rows are missing from the target, so it compares every row.")
		s.Full = true
	case s.ChecksKeys:
		c.checked = checked
	}
	if s.Stamps {
		s.Next.Watermark = found.Newest
	}
	return found.CheckUnits()
}

// identities returns the plan for reading what tells one row from another. In a window that includes the creation time, if it is
// copied, since a source may use a key again.
func (c *Comparison) identities() *plan.Plan {
	p := c.plan()
	keysOnly := p.KeysOnly()
	for _, at := range codecOf(p, p.Sourced(), p.Key).Tagged {
		if created := p.Sourced()[at]; !slices.Contains(p.KeyNames(), created.Source.Name) {
			created.Read = keysOnly.Created.Read
			keysOnly.Fields = append(slices.Clip(keysOnly.Fields), created)
		}
	}
	return keysOnly
}

// keySink notes each row that is not proved to be in the target, so that the copy reads it. The copy also reports a rejected row.
func (c *Comparison) keySink(m *matcher, all *missingRows) transfer.Sink {
	own, row, s := missingRows{partitions: map[string]bool{}}, m.row, c.Selection
	take := func() error {
		if !s.ChecksKeys {
			return nil
		}
		isLoaded, err := m.isLoaded()
		switch {
		case err != nil || isLoaded || c.isExpired(row):
		case c.Mode.KeyInPartition:
			c.noteMalformedTime(row)
			if !own.partitions[string(row.Partition)] {
				own.partitions[string(row.Partition)] = true
			}
		case row.Rejected == nil && len(own.keys) <= maxLookUps && !row.StampedSince(s.Since):
			own.keys = append(own.keys, row.SourceKey())
		}
		return err
	}
	return transfer.Sink{Take: take, Close: func() error {
		all.keys = append(all.keys, own.keys...)
		maps.Copy(all.partitions, own.partitions)
		return nil
	}}
}

// updatedAt finds the update time among the fields that are copied.
func updatedAt(p *plan.Plan) int {
	return slices.IndexFunc(p.Sourced(), func(field plan.Field) bool {
		return p.Updated != nil && field.Source.Name == p.Updated.Column.Name
	})
}

// downloadStamps downloads the update time of every loaded row, into a temporary index that stores it in place of the hash. A run
// of an earlier date needs it, so as not to replace a row with an older version.
func (c *Comparison) downloadStamps(ctx context.Context) (err error) {
	p := c.plan()
	at := updatedAt(p)
	if at < 0 {
		c.MayGoBack.Store(true)
		return nil
	}
	fields := slices.Clone(p.Key)
	place := slices.IndexFunc(fields, func(field plan.Field) bool { return field.Source.Name == p.Updated.Column.Name })
	if place < 0 {
		fields, place = append(fields, p.Sourced()[at]), len(fields)
	}
	codec, times := codecOf(p, fields, p.Key), *p.Updated
	names := slices.Sorted(maps.Keys(c.Run.Held))
	c.stamps, err = scratchIndex(ctx, c.Target, p, fields, names, c.WorkDir, func(row []value.Value, partition []byte) rowindex.Entry {
		entry := codec.Entry(row, partition)
		entry.Hash = uint64(ordinal(&times, codec.Types[place], row[place]))
		return entry
	})
	return err
}

// newStampCheck returns a function that reports whether the target has a newer version of the current row. It returns nil if that
// cannot happen in this run. Update times that are equal, or were not copied yet, do not tell which version is newer, so they set
// MayGoBack.
func (c *Comparison) newStampCheck(row *transfer.Row) func(key []byte) (bool, error) {
	if c.stamps == nil {
		return nil
	}
	p, cursor := c.plan(), c.stamps.NewMarks().NewCursor()
	at, times := updatedAt(p), *p.Updated
	stampType := p.Sourced()[at].Target.Type
	return func(key []byte) (bool, error) {
		found, err := cursor.Find(key)
		own := ordinal(&times, stampType, row.Values[at])
		for _, held := range found {
			if stamp := int64(held.Hash); stamp > own {
				return true, err
			} else if stamp == own || stamp == noTime && c.UpdatedIsLate {
				c.MayGoBack.Store(true)
			}
		}
		return false, err
	}
}

// noTime is the ordinal of NULL and of a malformed time.
const noTime = math.MinInt64

// ordinal maps a value of a time column to a number with the same order.
func ordinal(times *plan.TimeField, of value.Type, v value.Value) int64 {
	seconds, nanos, ok := v.Int, v.Nanos, true
	switch {
	case v.Null:
		ok = false
	case of.IsInteger() || of.Kind == value.Date || of.Kind == value.DateTime:
		return v.Int
	case of.Kind < value.Timestamp:
		seconds, nanos, ok = times.Parse(of.Append(nil, v, time.UTC))
	}
	if !ok {
		return noTime
	}
	return seconds*1e6 + int64(nanos)/1e3
}
