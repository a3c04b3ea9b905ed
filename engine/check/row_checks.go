package check

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/engine/value"
)

// SampleRows is how many of a check's wrong rows a run keeps.
const SampleRows = 10

// stream judges checks on the rows of one load as they are read. A read counts only once Keep is called, since a read that is cut
// off starts again.
type stream struct {
	*Suite
	kept, passing tally
	// spills holds the values seen by each unique check, by the check's position. It is nil for other quality checks.
	spills []*spill
}

type tally struct {
	rows int64
	// findings has one for each of the suite's quality checks.
	findings []finding
}

type finding struct {
	wrong  int64
	sample [][]*string
	newest value.Value
}

func newStream(s *Suite) *stream {
	made := &stream{Suite: s}
	made.reset()
	return made
}

func (s *stream) newTally() tally {
	return tally{findings: slices.Repeat([]finding{{newest: value.Null}}, len(s.rules))}
}

func (s *stream) reset() {
	for _, spill := range s.spills {
		spill.close()
	}
	s.kept, s.spills = s.newTally(), make([]*spill, len(s.rules))
}

func (s *stream) add(to *tally, more tally) {
	to.rows += more.rows
	for at, r := range s.rules {
		sum, found := &to.findings[at], more.findings[at]
		sum.wrong, sum.sample = sum.wrong+found.wrong, append(sum.sample, found.sample...)
		if sum.sample = sum.sample[:min(len(sum.sample), SampleRows)]; r.fresh != nil && r.fresh.isNewer(&found.newest, &sum.newest) {
			sum.newest = found.newest
		}
	}
}

// Watch makes a read pass its rows to the checks. It discards the findings of the previous read, unless Keep was called for it.
func (s *Suite) Watch(pass *transfer.Pass) {
	stream, open := s.stream, pass.Open
	if pass.Before.Read == 0 {
		stream.reset()
	}
	stream.passing = stream.newTally()
	for at, r := range s.rules {
		if stream.spills[at] != nil {
			stream.spills[at].rewind()
		} else if r.kind == spec.UniqueCheck && r.streams && !r.byKey {
			stream.spills[at] = &spill{dir: s.WorkDir}
		}
	}
	pass.Open = func(row *transfer.Row) transfer.Sink { return stream.sink(row, pass.Fields, open(row)) }
}

// Keep adds the findings of the read that has just ended to the totals.
func (s *Suite) Keep() {
	s.stream.add(&s.stream.kept, s.stream.passing)
	for _, spill := range s.stream.spills {
		spill.keep()
	}
}

// probe applies one rule to the rows of one reader goroutine.
type probe struct {
	*rule
	*finding
	// places holds the positions in a row of the rule's columns, and shown those of the columns in a sample row.
	places, shown []int
	writer        *spillWriter
}

func (s *stream) sink(row *transfer.Row, fields []plan.Field, next transfer.Sink) transfer.Sink {
	own := s.newTally()
	placesOf := func(columns []column) (places []int) {
		for _, c := range columns {
			places = append(places, slices.IndexFunc(fields, func(field plan.Field) bool { return field.Target.Name == c.Name }))
		}
		return places
	}
	var probes []probe
	for at, r := range s.rules {
		if r.streams && !r.byKey {
			probes = append(probes, probe{r, &own.findings[at], placesOf(r.columns), placesOf(s.shown(r)), s.spills[at].newWriter()})
		}
	}
	sink := next
	sink.Take = func() error {
		if row.Rejected != nil {
			return next.Take()
		}
		own.rows++
		for i := range probes {
			if err := s.see(&probes[i], row.Values, fields); err != nil {
				return err
			}
		}
		return next.Take()
	}
	sink.Close = func() error {
		s.add(&s.passing, own)
		for _, p := range probes {
			if err := p.writer.close(); err != nil {
				return err
			}
		}
		if next.Close == nil {
			return nil
		}
		return next.Close()
	}
	return sink
}

func (s *stream) see(p *probe, row []value.Value, fields []plan.Field) error {
	isWrong := false
	switch v := &row[p.places[0]]; {
	case p.writer != nil:
		return p.writer.addRow(p.columns, p.places, row)
	case p.allowed != nil:
		isWrong = !p.allowed.has(v)
	case p.fresh == nil:
		isWrong = v.Null
	case p.fresh.isNewer(v, &p.newest):
		kept := append(p.newest.Bytes[:0], v.Bytes...)
		p.newest = *v
		p.newest.Bytes = kept
	}
	if !isWrong {
		return nil
	}
	if p.wrong++; len(p.sample) < SampleRows {
		var cells []*string
		for _, at := range p.shown {
			cells = append(cells, report.Cell(fields[at].Target.Type, row[at], s.Plan.Zone))
		}
		p.sample = append(p.sample, cells)
	}
	return nil
}

// shown returns the columns of a rule's sample: enough to find each row, and the rule's own.
func (s *Suite) shown(r *rule) (columns []column) {
	if r.kind == spec.UniqueCheck {
		return r.columns
	}
	if s.Plan != nil {
		for _, field := range transfer.NamingFields(s.Plan.Key, s.Plan.Sourced()) {
			columns = append(columns, column{TargetColumn: field.Target})
		}
	} else {
		for _, first := range s.Table.Columns[:min(len(s.Table.Columns), 3)] {
			columns = append(columns, column{TargetColumn: first})
		}
	}
	return append(slices.DeleteFunc(columns, func(c column) bool { return c.Name == r.columns[0].Name }), r.columns[0])
}

// timesShared heads the column of a unique check's sample that says how many rows share a value.
const timesShared = "count(*)"

func (s *stream) sample(r *rule, found finding) *report.Rows {
	if found.wrong == 0 {
		return nil
	}
	sample := &report.Rows{Rows: found.sample, Total: found.wrong}
	for _, c := range s.shown(r) {
		sample.Columns = append(sample.Columns, c.Name)
	}
	if r.kind == spec.UniqueCheck {
		sample.Columns = append(sample.Columns, timesShared)
	}
	return sample
}

func (s *stream) countDuplicates(ctx context.Context) error {
	for at, spill := range s.spills {
		found := &s.kept.findings[at]
		err := spill.eachDuplicate(ctx, func(key []byte, rows int64) {
			if found.wrong += rows; len(found.sample) < SampleRows {
				times := report.Cell(value.Type{Kind: value.BigInt}, value.Value{Int: rows}, nil)
				found.sample = append(found.sample, append(s.showKey(s.rules[at].columns, key), times))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func isBytes(kind value.Kind) bool { return kind >= value.Decimal && kind <= value.Binary }

// addRow adds a row's values as one key. As in SQL's UNIQUE, a row with a NULL among them is like no other.
func (w *spillWriter) addRow(columns []column, places []int, row []value.Value) error {
	key := w.key[:0]
	for i, at := range places {
		switch v, kind := &row[at], columns[i].Type.Kind; {
		case v.Null:
			return nil
		case isBytes(kind):
			text := kind.Canonical(v.Bytes)
			key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
		case kind == value.Timestamp || kind == value.TimestampNTZ:
			key = binary.AppendVarint(binary.AppendVarint(key, v.Int), int64(v.Nanos))
		default:
			key = binary.AppendVarint(key, v.Int)
		}
	}
	w.key = key
	return w.add(key)
}

// showKey decodes a key that addRow made, and returns its values as text.
func (s *stream) showKey(columns []column, key []byte) (cells []*string) {
	varint := func() int64 {
		number, size := binary.Varint(key)
		key = key[size:]
		return number
	}
	for _, c := range columns {
		var v value.Value
		if isBytes(c.Type.Kind) {
			v.Bytes, key = cutKey(key)
		} else if v.Int = varint(); c.Type.Kind == value.Timestamp || c.Type.Kind == value.TimestampNTZ {
			v.Nanos = int32(varint())
		}
		cells = append(cells, report.Cell(c.Type, v, s.Plan.Zone))
	}
	return cells
}
