package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
)

const (
	// A first load is committed in slices of at least this many rows, and at most this many slices.
	minSliceRows = 1_000_000
	maxSlices    = 16
	// resumeWithin leaves a margin before MaxCompute drops the staging table by its lifecycle.
	resumeWithin = (plan.StageDays - 2) * 24 * time.Hour
)

func estimate(ranges []source.Range) (rows int64) {
	for _, part := range ranges {
		rows += part.Rows
	}
	return rows
}

// slice groups the key ranges of a first load into slices of about size rows, each committed on its own. A size of 0 is the
// default.
func slice(tasks []transfer.Task, size int64) [][]source.Range {
	ranges := make([]source.Range, len(tasks))
	for i, task := range tasks {
		ranges[i] = task.Range
	}
	left := estimate(ranges)
	size = cmp.Or(size, max(minSliceRows, left/maxSlices))
	grouped, rows := [][]source.Range{nil}, int64(0)
	for _, part := range ranges {
		// A short last slice would cost a commit and save little.
		if rows >= size && left >= size/2 {
			grouped, rows = append(grouped, nil), 0
		}
		grouped[len(grouped)-1], rows, left = append(grouped[len(grouped)-1], part), rows+part.Rows, left-part.Rows
	}
	return grouped
}

// sliceUpload returns the upload of one slice of the current load's staging table.
func (r *run) sliceUpload(ctx context.Context, number int) *transfer.Upload {
	stage := r.journal().Current.Merge.Stage
	if r.journal().Current.Merge.Upserts {
		return &transfer.Upload{Open: func() (maxcompute.Session, error) {
			return r.target.OpenLocalSlice(r.plan.Target, stage, number), nil
		}}
	}
	return &transfer.Upload{
		Open: func() (maxcompute.Session, error) { return r.target.OpenSlice(ctx, stage, number) },
		// Creating the staging table takes MaxCompute seconds. OpensLate keeps the rows in a local file meanwhile, so that no
		// source query stays open.
		OpensLate: !r.target.HasStage(stage), SpoolDir: r.WorkDir,
	}
}

// expectToStage creates the staging table in advance if the read is large, so that its rows need not wait in a local file.
func (r *run) expectToStage(ctx context.Context, tasks []transfer.Task) error {
	const many = 100_000
	var rows int64
	for _, task := range tasks {
		rows += task.Range.Rows
	}
	if rows < many || r.journal().Current.Merge.Upserts {
		return nil
	}
	return r.target.MakeStage(ctx, r.journal().Current.Merge.Stage)
}

// stageSlice reads rows into one slice of the staging table, commits the slice, and adds its counts to the current load's.
func (r *run) stageSlice(ctx context.Context, number int, newPass func() *transfer.Pass) (transfer.Findings, error) {
	current := r.journal().Current
	found, upload, err := r.reader.Copy(ctx, func() *transfer.Pass {
		pass := newPass()
		pass.Upload, pass.Before = r.sliceUpload(ctx, number), current.Counts
		return pass
	})
	defer upload.Close()
	if err == nil && found.Written > 0 {
		if err = r.save(ctx); err == nil {
			err = r.commit(ctx, upload.Session())
		}
	}
	counts := current.Counts
	counts.Add(found.Counts)
	if r.result.Counts = unwritten(counts); err == nil {
		current.Counts, current.Merge.Rows = counts, counts.Written
	}
	return found, err
}

func (r *run) commit(ctx context.Context, upload maxcompute.Session) error {
	defer r.slot.usage.Uploading.Since(time.Now())
	return upload.Commit(ctx)
}

func checkPeriods(periods int) error {
	if periods <= publish.MaxPartitions {
		return nil
	}
	return fault.At("partition_by.period", "The rows span %d periods, and MaxCompute allows %d partitions in a table. Choose a longer period.", periods, publish.MaxPartitions)
}
