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

// valuesWithoutKey is how many of its first values identify a row in a message, if the table has no key.
const valuesWithoutKey = 3

var strayPartition = []byte(plan.StrayPartition)

// Row is one reader's current row, converted to the target's types.
type Row struct {
	// Values has one value for each of the pass's fields. It is not valid if Rejected is set.
	Values   []value.Value
	Rejected *convert.Reject
	// Partition is the row's partition, if the target is partitioned by time or is a history table. Created is the row's local
	// creation time in seconds, or 0.
	Partition []byte
	Created   int64
	// Counts are this reader's totals. A Sink adds its own counts to them.
	Counts report.Counts

	*worker
	cells            []any
	converter, keys  *convert.Converter
	partitioner      plan.Partitioner
	created, updated *stampReader
	scratch          []byte
}

// stampReader parses a creation or update time column, and keeps statistics of its values.
type stampReader struct {
	field plan.TimeField
	tally *plan.UnitTally
	// last is the current row's time in seconds, or 0 if it is not plausible. newest is the latest time seen that is not after
	// limit.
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
	s.last = 0
	if ok {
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
		// The extra capacity is for the column that a staging table adds.
		Values: make([]value.Value, len(p.Fields), len(p.Fields)+1), worker: w,
		converter: convert.New(p.Plan, p.Fields, r.MaskKey, r.Keyed), partitioner: plan.NewPartitioner(p.Plan.Job.PartitionBy.Period),
		Partition: []byte(p.Plan.SolePartition()),
		created:   newStampReader(p.Plan.Created, p.ReadAt), updated: newStampReader(p.Plan.Updated, p.ReadAt),
	}
}

// place sets the current row and finds its partition. It reports whether the row is within the pass's window and partitions.
func (r *Row) place(cells []any) bool {
	r.cells = cells
	stamped := r.updated != nil && r.updated.read(cells, true)
	switch {
	case r.created == nil:
		return true
	// The creation time affects Newest only if the row has no update time, since the two columns may use different clocks.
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

// IsMisspelt reports whether the row's creation time is unusable, and no range of times is sure to select it. NULL, a zero date and
// an implausible number have ranges of their own, but text may sort anywhere.
func (r *Row) IsMisspelt() bool {
	if r.created == nil || r.Created != 0 {
		return false
	}
	cell := r.cells[r.created.field.Read]
	if _, _, ok := r.created.field.Parse(cell); cell == nil || ok && r.created.field.Column.Kind != plan.Text {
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

// origin returns the source.Origin that follows the row's values, or nil.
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

// KeyValues converts only the key of a rejected or absent row. It returns nil if the key cannot be converted.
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

// IsDamagedLine reports whether the row is a line of a file that could not be parsed.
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

// Name identifies the row in a message: by file and line, or else by its key or first values.
func (r *Row) Name() string {
	if origin := r.origin(); origin != nil && origin.Line > 0 {
		return origin.File + ":" + strconv.FormatInt(origin.Line, 10)
	}
	return plan.JoinEach(NamingFields(r.pass.Plan.Key, r.pass.Plan.Sourced()), ", ", func(field plan.Field) string {
		return field.Source.Name + "=" + convert.Show(field, r.cells)
	})
}

// NamingFields returns the fields that identify a row in a message: the key, or with no key the first few fields.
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
	r.Counts.Written++
	if r.created != nil && r.Created == 0 {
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
