package transfer

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/value"
)

// valuesWithoutKey is how many of its values name a row that has no key.
const valuesWithoutKey = 3

var strayPartition = []byte(plan.StrayPartition)

// Row is the row that one goroutine has read last, as the target's values.
type Row struct {
	// Values has one for each of the pass's fields, unless the row is Rejected.
	Values   []value.Value
	Rejected *convert.Reject
	// Partition is empty unless the target is partitioned by time or is a history. Created is the wall clock that gave it, or 0.
	Partition []byte
	Created   int64
	// Counts are this goroutine's, to which a Sink adds what it made of the rows.
	Counts report.Counts

	*worker
	cells            []any
	converter, keys  *convert.Converter
	partitioner      plan.Partitioner
	created, updated *stampReader
	scratch          []byte
}

// stampReader reads a time column, and keeps what the values show about it.
type stampReader struct {
	field plan.TimeField
	tally *plan.UnitTally
	// last is the last row's seconds, if it had a plausible time. newest is the most seen, up to limit.
	last, newest, limit int64
}

func newStampReader(field *plan.TimeField, readAt time.Time) *stampReader {
	if field == nil {
		return nil
	}
	reader := &stampReader{field: *field, tally: plan.NewUnitTally(*field)}
	reader.limit = reader.field.SecondsAt(readAt)
	return reader
}

func (s *stampReader) read(cells []any, mayBeNewest bool) bool {
	seconds, ok := s.tally.Add(cells[s.field.Read])
	if s.last = 0; ok {
		s.last = seconds
	}
	if mayBeNewest && s.last > s.newest && s.last <= s.limit {
		s.newest = s.last
	}
	return ok
}

func (s *stampReader) newestTime() time.Time {
	if s.newest == 0 {
		return time.Time{}
	}
	return s.field.Time(s.newest)
}

func (s *stampReader) isSince(at time.Time) bool {
	return s != nil && s.last != 0 && s.last >= s.field.SecondsAt(at)
}

func (w *worker) newRow() *Row {
	p, r := w.pass, w.reader
	return &Row{
		// The room to spare is for a staging table's own column.
		Values: make([]value.Value, len(p.Fields), len(p.Fields)+1), worker: w,
		converter: convert.New(p.Plan, p.Fields, r.MaskKey, r.Keyed), partitioner: plan.NewPartitioner(p.Plan.Job.PartitionBy.Period),
		Partition: []byte(p.Plan.SolePartition()),
		created:   newStampReader(p.Plan.Created, p.ReadAt), updated: newStampReader(p.Plan.Updated, p.ReadAt),
	}
}

// place finds the partition of a source's row, and reports whether the pass wants the row.
func (r *Row) place(cells []any) bool {
	r.cells = cells
	stamped := r.updated != nil && r.updated.read(cells, true)
	switch {
	case r.created == nil:
		return true
	// The two columns may keep different clocks, so the creation time counts as the newest only where it must.
	case r.created.read(cells, !stamped):
		r.Created = r.created.field.Wall(r.created.last)
		r.Partition = r.partitioner.Name(r.Created)
		if !r.pass.Window.Holds(r.Created) {
			return false
		}
	case r.pass.Window.NoStrays:
		return false
	default:
		r.Created, r.Partition = 0, strayPartition
	}
	return r.pass.Partitions == nil || r.pass.Partitions[string(r.Partition)]
}

// IsMisspelt reports whether the row's creation time is neither a time, nor NULL, nor all zeros, and so may sort anywhere.
func (r *Row) IsMisspelt() bool {
	if r.created == nil || r.Created != 0 {
		return false
	}
	cell := r.cells[r.created.field.Read]
	if _, _, ok := r.created.field.Parse(cell); ok || cell == nil {
		return false
	}
	r.scratch = source.AppendText(r.scratch[:0], cell)
	return len(r.scratch) == 0 || len(bytes.Trim(r.scratch, "0-:. ")) > 0
}

// IsLookedUp reports whether the row was asked for by its key.
func (r *Row) IsLookedUp() bool { return r.isLookUp }

// StampedSince reports whether the row was created or updated at or after a time, as far as its columns tell.
func (r *Row) StampedSince(at time.Time) bool { return r.created.isSince(at) || r.updated.isSince(at) }

// UpdatedSince is StampedSince by the update time alone.
func (r *Row) UpdatedSince(at time.Time) bool { return r.updated.isSince(at) }

// origin returns what the source says of the row besides its values, or nil.
func (r *Row) origin() *source.Origin {
	if len(r.cells) <= len(r.pass.Plan.Reads) {
		return nil
	}
	origin, _ := r.cells[len(r.cells)-1].(*source.Origin)
	return origin
}

func (r *Row) convert() {
	if origin := r.origin(); origin != nil && !origin.Problem.IsZero() {
		r.Rejected = &convert.Reject{Column: origin.Column, Reason: origin.Problem}
	} else {
		r.Rejected = r.converter.Convert(r.cells, r.Values)
	}
}

// KeyValues converts just the key of a rejected or absent row, and returns nil if that cannot be done either.
func (r *Row) KeyValues() []value.Value {
	key := r.pass.Plan.Key
	if r.keys == nil {
		r.keys = convert.New(r.pass.Plan, key, r.reader.MaskKey, true)
	}
	if values := make([]value.Value, len(key)); r.keys.Convert(r.cells, values) == nil {
		return values
	}
	return nil
}

// File names the file that the row is from, if any.
func (r *Row) File() string {
	if origin := r.origin(); origin != nil {
		return origin.File
	}
	return ""
}

// IsDamagedLine reports whether the row is a line of a file that could not be taken apart.
func (r *Row) IsDamagedLine() bool {
	origin := r.origin()
	return origin != nil && origin.Line > 0 && !origin.Problem.IsZero()
}

// SourceKey returns the row's key as the source holds it.
func (r *Row) SourceKey() (key []string) {
	for _, field := range r.pass.Plan.Key {
		r.scratch = source.AppendText(r.scratch[:0], r.cells[field.Read])
		key = append(key, string(r.scratch))
	}
	return key
}

// Name names the row for a person.
func (r *Row) Name() string {
	if origin := r.origin(); origin != nil && origin.Line > 0 {
		return origin.File + ":" + strconv.FormatInt(origin.Line, 10)
	}
	return plan.JoinEach(NamingFields(r.pass.Plan.Key, r.pass.Plan.Sourced()), ", ", func(field plan.Field) string {
		return field.Source.Name + "=" + convert.Show(field, r.cells)
	})
}

// NamingFields returns the fields by which a person is told of a row: its key, or else its first.
func NamingFields(key, all []plan.Field) []plan.Field {
	if len(key) > 0 {
		return key
	}
	return all[:min(len(all), valuesWithoutKey)]
}

func (r *Row) describe() rejection {
	origin, at := r.origin(), slices.Index(r.pass.Plan.Reads, r.Rejected.Column)
	misfit := (origin == nil || origin.Problem.IsZero()) && at >= 0 && r.cells[at] != nil
	return rejection{report.Reject{Key: r.Name(), Column: r.Rejected.Column, Reason: r.Rejected.Reason}, misfit}
}

// Upload sends the row, as values of the destination's columns.
func (r *Row) Upload(values []value.Value) error {
	r.countWritten()
	if upload := r.pass.Upload; r.writer == nil && upload.OpensLate {
		if added, err := upload.spool.add(upload.SpoolDir, values); added || err != nil {
			return err
		}
	}
	if r.writer == nil {
		if err := r.openWriter(); err != nil {
			return err
		}
	}
	return r.writer.Write(values)
}

func (r *Row) countWritten() {
	if r.Counts.Written++; r.created != nil && r.Created == 0 {
		r.Counts.StrayTimes++
	}
}

func (r *Row) openWriter() (err error) {
	if r.writer, err = r.pass.Upload.NewWriter(); err == nil {
		r.converter.MaxBytes = r.pass.Upload.session.MaxFieldSize()
		r.meter.upload.Store(&r.pass.Upload.session)
	}
	return err
}
