package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// A long load is committed in slices of at least this many rows, and at most this many slices.
	minSliceRows = 1_000_000
	maxSlices    = 16
	// resumeWithin leaves a margin before MaxCompute drops the staging table by its lifecycle.
	resumeWithin = (plan.StageDays - 2) * 24 * time.Hour
)

// batch is rows on their way from the source, through a staging table, into the target. It is part of the state, so
// that an interrupted one can go on.
type batch struct {
	// Stage is empty until the first row is read.
	Stage string `json:"stage,omitempty"`
	// Plan is a digest of the plan that the batch was read with.
	Plan string `json:"plan"`
	// Files is a digest of the files that it is read from.
	Files  string      `json:"files,omitempty"`
	Policy plan.Policy `json:"policy"`
	// Full is set if the batch reads all history. Otherwise merge reads the changes from Since, and window its Window.
	Full   bool        `json:"full,omitempty"`
	Since  time.Time   `json:"since,omitzero"`
	Window plan.Window `json:"window,omitzero"`
	// Refill is set if a window reads its history again, to put it over the rows that the job wrote before.
	Refill bool `json:"refill,omitempty"`
	// Repair is set if the batch holds only rows that differ, and so says nothing of how far the job has read.
	Repair bool `json:"repair,omitempty"`
	// Only names the partitions that a repair of a table with no key may replace.
	Only []string `json:"only,omitempty"`
	// Began is by our clock, and ReadAt by the source's.
	Began  time.Time `json:"began"`
	ReadAt time.Time `json:"read_at"`

	// Slices holds the ranges of each slice, of which the first Staged are committed.
	Slices   [][]source.Range `json:"slices,omitempty"`
	Staged   int              `json:"staged,omitempty"`
	Counts   Counts           `json:"counts"`
	Newest   time.Time        `json:"newest,omitzero"`
	Rejected []uint64         `json:"rejected,omitempty"`
	// Reread counts the rows that the source still has of the loaded part of an unfinished period.
	Reread int64 `json:"reread,omitempty"`
	// Checked is set once the slices have been counted, after which Counts also takes in mends.
	Checked bool `json:"checked,omitempty"`
	// Mended is set once the stage has a slice of mends, and Publishing before the first write to the target.
	Mended     bool `json:"mended,omitempty"`
	Publishing bool `json:"publishing,omitempty"`

	// stageMade says that this attempt need not create the stage.
	stageMade bool
}

// outlives reports whether the next run should go on with a batch whose run failed: if it is half published, or is a
// long read that nothing in its rows stopped.
func (b *batch) outlives(failure error) bool {
	if fault.Is(failure, fault.Data) || fault.Is(failure, fault.Consent) || fault.Is(failure, fault.Invalid) {
		return false
	}
	return b.worthResuming()
}

func (b *batch) worthResuming() bool {
	return b.Stage != "" && (b.Publishing || b.Full && b.Staged > 0)
}

// meetsWholePeriods reports whether the batch is a sync of a table with no key, and finds the target as it was before.
func (b *batch) meetsWholePeriods() bool {
	return b.Policy == plan.WholePartitions && !b.Repair && !b.Publishing
}

// reach covers the partitions that the batch may change.
func (b *batch) reach() plan.Window {
	if b.Policy == plan.Upsert {
		return plan.Window{}
	}
	return b.Window
}

func (r *run) merging(b *batch) plan.Merge {
	return plan.Merge{Plan: r.plan, Stage: b.Stage, Policy: b.Policy, Mended: b.Mended}
}

// spans returns what a batch asks the source for.
func (r *run) spans(b *batch) []plan.Span {
	if r.Job.Mode == spec.Window {
		return r.spansOf(b.Window, b.Began)
	}
	if b.Full || r.Job.Mode == spec.Append {
		return nil
	}
	spans := []plan.Span{r.plan.Updated.Since(b.Since)}
	// Many applications leave the update time empty until a row first changes.
	if created := r.plan.Created; created != nil && created.Column.Name != r.plan.Updated.Column.Name {
		spans = append(spans, created.Since(b.Since))
	}
	return spans
}

func (r *run) spansOf(window plan.Window, now time.Time) []plan.Span {
	if !r.plan.ByTime() {
		return nil
	}
	return window.Spans(*r.plan.Created, now)
}

func (r *run) slice(ranges []source.Range) [][]source.Range {
	size := cmp.Or(r.Tuning.SliceRows, max(minSliceRows, estimate(ranges)/maxSlices))
	grouped, rows := [][]source.Range{nil}, int64(0)
	for i, part := range ranges {
		// A short last slice would cost a commit and save little.
		if rows >= size && estimate(ranges[i:]) >= size/2 {
			grouped, rows = append(grouped, nil), 0
		}
		grouped[len(grouped)-1], rows = append(grouped[len(grouped)-1], part), rows+part.Rows
	}
	return grouped
}

// stage uploads the slices that are not committed yet, and checks the staging table.
func (r *run) stage(ctx context.Context, b *batch) error {
	r.Observer.Step(i18n.New("Copy rows to staging"))
	query := r.query(r.plan, r.spans(b))
	meter := r.startMeter(b.Counts.Read, estimate(slices.Concat(b.Slices...)))
	defer meter.stop()
	var found findings
	for b.Staged < len(b.Slices) {
		t := r.stagingTransfer(b, plan.Slice(b.Staged), meter)
		t.feed = feedRanges(query, b.Slices[b.Staged])
		if err := r.commitSlice(ctx, b, t); err != nil {
			return err
		}
		found.merge(t.findings)
		if t.newest.After(b.Newest) {
			b.Newest = t.newest
		}
		b.Staged, b.Reread = b.Staged+1, b.Reread+t.rereadRows
		if err := r.save(ctx); err != nil {
			return err
		}
	}
	if b.Full || r.Job.Mode == spec.Append {
		if err := cmp.Or(found.created.Err("created"), found.updated.Err("updated")); err != nil {
			return err
		}
	}
	return r.checkStage(ctx, b)
}

func (r *run) stagingTransfer(b *batch, slice spec.Partition, meter *meter) *transfer {
	return &transfer{
		pass:   pass{plan: r.plan, fields: r.plan.Sourced(), window: b.Window, reread: r.loadedPart(), readAt: b.ReadAt, meter: meter},
		staged: true, rejectedBefore: b.Counts.Rejected,
		prepare: func(ctx context.Context) (maxcompute.Destination, []plan.TargetColumn, error) {
			b.Stage = cmp.Or(b.Stage, newStageName(r.plan.Target.Name))
			stage := r.plan.StageTable(b.Stage)
			var err error
			if !b.stageMade {
				err = r.execute(ctx, plan.CreateTable(stage))
			}
			if b.stageMade = err == nil; err == nil {
				err = r.execute(ctx, plan.AddPartitions(b.Stage, slice))
			}
			return maxcompute.Destination{Table: b.Stage, Partition: slice, Overwrite: true}, stage.Columns, err
		},
	}
}

func newStageName(target string) string {
	return plan.StageName(target, strings.ToLower(rand.Text()[:10]))
}

// commitSlice copies rows into a slice. Each slice is overwritten whole, so a lost commit is simply done again.
func (r *run) commitSlice(ctx context.Context, b *batch, t *transfer) error {
	defer t.close()
	err := r.copy(ctx, t)
	if err == nil && t.upload != nil && t.Read-t.Rejected+t.deletions > 0 {
		if err = r.save(ctx); err == nil {
			err = t.upload.Commit(ctx)
		}
	}
	if err != nil {
		r.result.add(b.Counts)
		r.result.add(t.Counts)
		r.result.Written = 0
		return err
	}
	t.Written = t.Read - t.Rejected
	b.Counts.add(t.Counts)
	b.Rejected = append(b.Rejected, t.rejectedKeys...)
	return nil
}

func (r *run) checkStage(ctx context.Context, b *batch) error {
	if err := r.checkRejectShare(b.Counts); err != nil || b.Stage == "" {
		return err
	}
	var total, repeats int64
	if err := r.summaryRow(ctx, r.plan.CheckStage(b.Stage), &total, &repeats); err != nil {
		return err
	}
	if total != b.Counts.Written {
		return errCountDiffers(b.Stage, total, b.Counts.Written)
	}
	if repeats > 0 {
		return r.errKeyRepeats()
	}
	return nil
}

// keyNames returns the key's columns as the source names them.
func (r *run) keyNames() (names []string) {
	for _, field := range r.plan.Key {
		names = append(names, field.Source.Name)
	}
	return names
}

func (r *run) errKeyRepeats() error {
	return fault.New(fault.Data, "Several source rows have the same key (%s), so nothing was written.", strings.Join(r.keyNames(), ", ")).
		WithFix("Choose a key that is unique. Shards whose ids overlap need a column that names the shard.")
}
