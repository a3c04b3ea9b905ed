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
	_, err := e.pick(query)
	return ranges, err
}

// Read implements source.Source. Each row ends with its source.Origin.
func (e *Events) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	rows, err := e.newReader(query)
	if err != nil {
		return err
	}
	r := &eventReader{reader: rows, events: e, parser: e.newParser()}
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

// eventReader makes rows for one goroutine.
type eventReader struct {
	*reader
	events *Events
	parser eventParser
	// segment and event are those of the present row.
	segment  eventlog.Segment
	event    eventlog.Event
	rejected []*eventlog.Batch
	scrubber *Scrubber
	rejects  eventlog.Rejects
}

func (r *eventReader) read(ctx context.Context, segment eventlog.Segment, f *file, emit func([]any) error) error {
	slots := newSlots(f, func(h heading) int { return r.cellIndex(h.name) })
	timeAt, tagAt, tag := r.cellIndex(spec.EventTime), r.cellIndex(r.selection.ShardColumn), any([]byte(segment.Tag))
	r.segment, r.origin = segment, source.Origin{File: f.name, Keep: r.keep}
	clear(r.filled)
	defer r.BytesRead.Add(segment.Bytes)
	return r.events.spool.Read(ctx, segment, func(event eventlog.Event) error {
		clear(r.row[:len(r.cells)])
		r.event, r.origin.Line, r.origin.Column, r.origin.Problem = event, r.origin.Line+1, "", r.parser.parseEvent(event)
		// These count as filled, so that a field of the same name rejects its event and is not dropped in silence.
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

// keep sets the present event aside, without what the job's rules hide or mask.
func (r *eventReader) keep(job, column string, reason i18n.Text) {
	if r.rejects == (eventlog.Rejects{}) {
		r.rejects, r.scrubber = r.events.spool.Rejects(), NewScrubber(r.connection, r.selection.Source)
	}
	rejected := eventlog.Rejected{Tag: r.segment.Tag, Time: r.event.Time, Column: column, Reason: reason}
	// Where a line is not in the job's format, nothing says which part of it is a hidden field.
	isLineUnread := r.parser.kind != spec.JSONLines && column == ""
	if r.scrubber == nil || r.scrubber.Covers(r.selection.Format) && !isLineUnread {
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
