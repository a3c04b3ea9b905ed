// Package transfer reads a source's rows in parallel, converts them, and uploads those that its caller picks.
package transfer

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// Reader reads the source of one run.
type Reader struct {
	Source source.Source
	Table  plan.SourceTable
	Plan   *plan.Plan
	// Keyed is set if rows are matched by the plan's key, which then cannot be NULL.
	Keyed      bool
	Readers    int
	MaskKey    []byte
	WorkDir    string
	RetryDelay time.Duration
	Log        report.Log
	Usage      *report.Meter
	// Found, if it is set, hears of columns that the plan's sample had missed.
	Found func(plan.SourceColumn)
	// Watch, if it is set, is shown each row that is read by Plan, on any goroutine.
	Watch func(cells []any)
	// Inspector, if it is set, is shown each pass that copies.
	Inspector Inspector

	// reported counts the rejected rows that the log has been given.
	reported int
}

// Inspector looks at the converted rows of a load.
type Inspector interface {
	// Watch may put its own Sink before the pass's. Keep follows if the pass ends well, and is not started again.
	Watch(*Pass)
	Keep()
}

// Task is a part of a query, for one reader.
type Task struct {
	Query source.Query
	Range source.Range
	// changed, if it is set, has the query's keys.
	changed *changedRows
}

// Pass is one parallel read of the source.
type Pass struct {
	Plan   *plan.Plan
	Fields []plan.Field
	Tasks  []Task
	// Window, and Partitions if it is set, leave out rows that the tasks' spans could not.
	Window     plan.Window
	Partitions map[string]bool
	// Own, if it is set, holds the rows that are new to this run. Of the others, as many as the last run Rejected do not
	// use up a tolerance again.
	Own      plan.Window
	Rejected int64
	// ReadAt is the source's clock before the read. Later stamps do not count as the newest.
	ReadAt time.Time
	// Open makes a Sink for each reader, at its first row.
	Open func(*Row) Sink
	// Upload is nil if the pass only looks.
	Upload *Upload
	// Before counts the earlier passes of the same load, and RowsAfter estimates the later ones.
	Before    report.Counts
	RowsAfter int64

	rejects *rejects
}

// Sink takes one reader's rows, from the Row that it was opened with.
type Sink struct {
	Take func() error
	// Absent is told of a changed row that the source no longer has. The Row then has only its KeyValues.
	Absent func() error
	// Close may be nil. No two run at once.
	Close func() error
}

// Findings is what a pass saw.
type Findings struct {
	report.Counts
	// Newest is the latest update time, or creation time of a row with none.
	Newest           time.Time
	created, updated *plan.UnitTally
}

// CheckUnits refuses a time column's unit that most of its values contradict.
func (f Findings) CheckUnits() error {
	return cmp.Or(f.created.Err("created"), f.updated.Err("updated"))
}

// Include adds what another pass saw.
func (f *Findings) Include(other Findings) {
	f.Add(other.Counts)
	if other.Newest.After(f.Newest) {
		f.Newest = other.Newest
	}
	f.created, f.updated = f.created.Plus(other.created), f.updated.Plus(other.updated)
}

func (f *Findings) includeRow(r *Row) {
	r.Counts.ZeroDates, r.Counts.SkippedHours = r.converter.ZeroDates, r.converter.SkippedHours
	f.Add(r.Counts)
	if r.created != nil {
		f.Include(Findings{created: r.created.tally, Newest: r.created.newestTime()})
	}
	if r.updated != nil {
		f.Include(Findings{updated: r.updated.tally, Newest: r.updated.newestTime()})
	}
}

// Query returns the source's query for the rows of a plan that are in some spans.
func (r *Reader) Query(p *plan.Plan, spans []plan.Span) source.Query {
	query := source.Query{
		Table: r.Table, Columns: p.Reads, Hidden: p.Hidden, Where: p.Where, Spans: spans, Uncopied: p.Uncopied(),
		RateLimit: r.Plan.Job.RateLimit, SpoolDir: r.WorkDir,
		Log: func(text i18n.Text) { r.Log.Log(report.Info, text) },
	}
	if p == r.Plan {
		query.Found = r.Found
	}
	return query
}

// Split announces the query for the rows of a plan that are in some spans, and divides it among the readers.
func (r *Reader) Split(ctx context.Context, p *plan.Plan, spans []plan.Span) (tasks []Task, err error) {
	query := r.Query(p, spans)
	explanation, err := r.Source.Explain(ctx, query)
	if err != nil {
		return nil, err
	}
	r.Log.Statement(report.Statement{OnSource: true, SQL: explanation.Statement})
	if explanation.Advice != "" {
		r.Log.Info("No index serves this query, so the source scans the table. Its owner can add one: %s", explanation.Advice)
	}
	ranges, err := r.Source.Split(ctx, query, r.Readers)
	for _, part := range ranges {
		tasks = append(tasks, Task{Query: query, Range: part})
	}
	return tasks, err
}

// Look reads the rows of a plan that are in some spans, and uploads none. begin completes the pass, and is called again
// if the read is lost for good and starts over.
func (r *Reader) Look(ctx context.Context, p *plan.Plan, spans []plan.Span, begin func(*Pass)) (found Findings, err error) {
	tasks, err := r.Split(ctx, p, spans)
	if err != nil {
		return found, err
	}
	err = retry.Step(ctx, r.RetryDelay, r.Log.Warn, func() error {
		pass := &Pass{Plan: p, Fields: p.Sourced(), Tasks: tasks}
		begin(pass)
		found, err = r.read(ctx, pass)
		return err
	})
	return found, err
}

func (r *Reader) read(ctx context.Context, pass *Pass) (found Findings, err error) {
	meter := r.startMeter(pass)
	defer meter.stop()
	tasks := make(chan Task, len(pass.Tasks))
	var lookedUp map[string]bool
	for _, task := range pass.Tasks {
		tasks <- task
		if len(task.Query.Keys) > 0 {
			lookedUp = map[string]bool{}
		}
		for _, key := range task.Query.Keys {
			lookedUp[joinKey(key)] = true
		}
	}
	close(tasks)
	group, ctx := errgroup.WithContext(ctx)
	var mu sync.Mutex
	limiter := newLimiter(r.Plan.Job.RateLimit)
	for range r.Readers {
		group.Go(func() error {
			w := &worker{reader: r, pass: pass, meter: meter, limiter: limiter, lookedUp: lookedUp}
			err := w.work(ctx, tasks)
			if w.row == nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if found.includeRow(w.row); err == nil && w.sink.Close != nil {
				err = w.sink.Close()
			}
			return err
		})
	}
	err = group.Wait()
	return found, err
}

func joinKey(key []string) string { return plan.JoinEach(key, ",", strconv.Quote) }

// Sample passes a few of the rows in a window.
func (r *Reader) Sample(ctx context.Context, window plan.Window, spans []plan.Span, limit int, each func(*Row, *report.Reject)) error {
	rows, err := r.Source.Sample(ctx, r.Query(r.Plan, spans), limit)
	row := (&worker{reader: r, pass: &Pass{Plan: r.Plan, Fields: r.Plan.Fields, Window: window}}).newRow()
	for _, cells := range rows {
		if !row.place(cells) {
			continue
		}
		if row.convert(); row.Rejected != nil {
			each(row, new(row.describe().Reject))
		} else {
			each(row, nil)
		}
	}
	return err
}
