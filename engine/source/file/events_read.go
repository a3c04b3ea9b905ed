package file

import (
	"cmp"
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// rejectsAtOnce is how many rejected events a reader holds before it stores them.
const rejectsAtOnce = 1000

// Split implements source.Source. Each segment is a range.
func (e *Events) Split(_ context.Context, query source.Query, _ int) ([]source.Range, error) {
	ranges := make([]source.Range, len(e.segments))
	for i, segment := range e.segments {
		ranges[i] = source.Range{Bounds: segment.Path(), Rows: segment.Events}
	}
	_, err := e.schema.pick(query)
	return ranges, err
}

// Read implements source.Source. Each row ends with its source.Origin.
func (e *Events) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	rows, err := e.schema.newReader(query)
	if err != nil {
		return err
	}
	r := &eventReader{reader: rows, spool: e.spool, job: e.schema.declared, parser: e.newParser()}
	for i, segment := range e.segments {
		if part.Bounds != "" && part.Bounds != segment.Path() {
			continue
		}
		if err := r.read(ctx, segment, e.files[i], emit); err != nil {
			return err
		}
	}
	return r.storeRejected(ctx)
}

// Sample returns the first rows.
func (e *Events) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	return firstRows(ctx, e, query, limit)
}

// eventReader converts events to rows. It is not safe for concurrent use.
type eventReader struct {
	*reader
	spool  *eventlog.Spool
	job    declared
	parser eventParser
	// segment and event are where the current row comes from.
	segment  eventlog.Segment
	event    eventlog.Event
	rejected []*eventlog.Batch
	scrubber *Scrubber
	rejects  eventlog.Rejects
}

func (r *eventReader) read(ctx context.Context, segment eventlog.Segment, f *file, emit func([]any) error) error {
	slots := newSlots(f, func(h heading) int { return r.cellIndex(h.name) })
	timeAt, tagAt, tag := r.cellIndex(spec.EventTime), r.cellIndex(r.job.ShardColumn), any([]byte(segment.Tag))
	r.segment, r.origin = segment, source.Origin{File: f.name, Keep: r.keep}
	clear(r.filled)
	defer r.job.Files.BytesRead.Add(segment.Bytes)
	return r.spool.Read(ctx, segment, func(event eventlog.Event) error {
		clear(r.row[:len(r.cells)])
		r.event, r.origin.Line, r.origin.Column, r.origin.Problem = event, r.origin.Line+1, "", r.parser.parseEvent(event)
		// Mark the time and tag columns as filled. An event with a field of the same name is then rejected, not silently changed.
		if timeAt >= 0 {
			r.row[timeAt], r.filled[timeAt] = event.Time, r.origin.Line
		}
		if tagAt >= 0 {
			r.row[tagAt], r.filled[tagAt] = tag, r.origin.Line
		}
		r.fillRow(r.parser.fields, slots)
		if err := emit(r.row); err != nil || len(r.rejected) < rejectsAtOnce {
			return err
		}
		return r.storeRejected(ctx)
	})
}

// keep saves the current event as a rejected event, without the fields that the job excludes or masks.
func (r *eventReader) keep(job, column string, reason i18n.Text) {
	if r.rejects == (eventlog.Rejects{}) {
		r.rejects, r.scrubber = r.spool.Rejects(), NewScrubber(r.job.rules.connection, r.job.Source)
	}
	rejected := eventlog.Rejected{Tag: r.segment.Tag, Time: r.event.Time, Column: column, Reason: reason}
	// If a line does not match the job's format, its excluded fields cannot be found, so its text is not saved.
	isLineUnread := r.parser.kind != spec.JSONLines && column == ""
	if r.scrubber == nil || (r.scrubber.Covers(r.job.Format) && !isLineUnread) {
		text, _ := r.scrubber.Scrub(r.event.Text)
		rejected.Text = slices.Clone(text)
	}
	r.rejected = append(r.rejected, eventlog.RejectedBatch(job, r.segment, r.origin.Line, rejected))
}

func (r *eventReader) storeRejected(ctx context.Context) (err error) {
	if len(r.rejected) > 0 {
		err, r.rejected = r.rejects.Add(ctx, r.rejected), nil
	}
	return cmp.Or(err, ctx.Err())
}
