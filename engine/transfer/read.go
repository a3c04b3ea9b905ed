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
	// Found, if set, is called for each column that the source finds but the plan's sample missed.
	Found func(plan.SourceColumn)
	// Watch, if set, is called with each source row that is read for Plan. It may be called from any goroutine.
	Watch func(cells []any)
	// Inspector, if set, sees the rows of each pass that Copy runs.
	Inspector Inspector

	// reported counts the rejected rows that have been written to the run's log.
	reported int
}

// Inspector looks at the converted rows of a load.
type Inspector interface {
	// Watch is called before a pass, and may wrap its Sink. Keep is called if the pass succeeds.
	Watch(*Pass)
	Keep()
}

// Task is a part of a query, for one reader.
type Task struct {
	Query source.Query
	Range source.Range
	// changed, if set, holds the keys of the changed rows to read.
	changed *changedRows
}

// Pass is one parallel read of the source.
type Pass struct {
	Plan   *plan.Plan
	Fields []plan.Field
	Tasks  []Task
	// Window drops rows whose creation time is outside it. Partitions, if set, drops the rows of all other partitions.
	Window     plan.Window
	Partitions map[string]bool
	// Own, if set, is the time window of the rows that are new in this run. Rejected is how many rows the last run rejected. Up
	// to that many rejects outside Own are assumed to be the same rows, and do not count against the job's tolerance again.
	Own      plan.Window
	Rejected int64
	// ReadAt is the source's clock before the read. A row with a later time does not affect Findings.Newest.
	ReadAt time.Time
	// Open makes a Sink for each reader, at its first row.
	Open func(*Row) Sink
	// Upload is nil if the pass uploads nothing.
	Upload *Upload
	// Before counts the earlier passes of the same load, and RowsAfter estimates the later ones.
	Before    report.Counts
	RowsAfter int64

	rejects *rejects
}

// Sink receives one reader's rows. Take is called each time that the Row given to Pass.Open holds a new row.
type Sink struct {
	Take func() error
	// Absent is called for a changed key that the source no longer has. Only the Row's KeyValues are then valid.
	Absent func() error
	// Close may be nil. The sinks of a pass are closed one at a time.
	Close func() error
}

// Findings holds the counts and the time statistics of a pass.
type Findings struct {
	report.Counts
	// Newest is the latest update time, or creation time of a row with none.
	Newest           time.Time
	created, updated *plan.UnitTally
}

// CheckUnits fails if most values of a time column contradict its unit, such as milliseconds in a column declared as seconds.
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

// Split logs the query for a plan's rows in some time spans, and divides it into tasks for the readers.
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

// Look reads a plan's rows in some time spans without uploading them. begin fills in the pass, such as its Open function. After a
// transient failure the read starts again, and begin is called again.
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
			found.includeRow(w.row)
			if err == nil && w.sink.Close != nil {
				err = w.sink.Close()
			}
			return err
		})
	}
	err = group.Wait()
	return found, err
}

func joinKey(key []string) string { return plan.JoinEach(key, ",", strconv.Quote) }

// Sample converts a few rows in a time window, and calls each for every one.
func (r *Reader) Sample(ctx context.Context, window plan.Window, spans []plan.Span, limit int, each func(*Row, *report.Reject)) error {
	rows, err := r.Source.Sample(ctx, r.Query(r.Plan, spans), limit)
	row := (&worker{reader: r, pass: &Pass{Plan: r.Plan, Fields: r.Plan.Fields, Window: window}}).newRow()
	for _, cells := range rows {
		if !row.place(cells) {
			continue
		}
		row.convert()
		if row.Rejected != nil {
			each(row, new(row.describe().Reject))
		} else {
			each(row, nil)
		}
	}
	return err
}
