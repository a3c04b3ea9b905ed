package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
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

func rangesOf(tasks []transfer.Task) []source.Range {
	ranges := make([]source.Range, len(tasks))
	for i, task := range tasks {
		ranges[i] = task.Range
	}
	return ranges
}

func estimate(ranges []source.Range) (rows int64) {
	for _, part := range ranges {
		rows += part.Rows
	}
	return rows
}

// slice groups the key ranges of a first load into slices of about size rows, each committed on its own. A size of 0 is the
// default.
func slice(tasks []transfer.Task, size int64) [][]source.Range {
	ranges := rangesOf(tasks)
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

// stager uploads the rows of one load into its staging table, or for an upsert into local files.
type stager struct {
	load   *load.Load
	target *publish.Target
	reader *transfer.Reader
	// counts are those of the run's result, which show how far a run got if it fails.
	counts *Counts
}

func (r *run) stager() stager {
	return stager{load: r.journal().Current, target: r.target, reader: r.reader, counts: &r.result.Counts}
}

// upload returns the upload of one slice.
func (s stager) upload(ctx context.Context, number int) *transfer.Upload {
	stage := s.load.Merge.Stage
	if s.load.Merge.Upserts {
		return &transfer.Upload{Open: func() (maxcompute.Session, error) {
			return s.target.Local.Open(s.target.Tunnel, s.reader.Plan.Target, stage, number), nil
		}}
	}
	return &transfer.Upload{
		Open: func() (maxcompute.Session, error) { return s.target.OpenSlice(ctx, stage, number) },
		// Creating the staging table takes MaxCompute seconds. OpensLate keeps the rows in a local file meanwhile, so that no
		// source query stays open.
		OpensLate: !s.target.HasStage(stage), SpoolDir: s.reader.WorkDir,
	}
}

// expect creates the staging table in advance if the read is large, so that its rows need not wait in a local file.
func (s stager) expect(ctx context.Context, tasks []transfer.Task) error {
	const many = 100_000
	if estimate(rangesOf(tasks)) < many || s.load.Merge.Upserts {
		return nil
	}
	return s.target.MakeStage(ctx, s.load.Merge.Stage)
}

// stage reads rows into one slice, commits the slice, and adds its counts to the load's.
func (s stager) stage(ctx context.Context, number int, newPass func() *transfer.Pass) (transfer.Findings, error) {
	found, upload, err := s.reader.Copy(ctx, func() *transfer.Pass {
		pass := newPass()
		pass.Upload, pass.Before = s.upload(ctx, number), s.load.Counts
		return pass
	})
	defer upload.Close()
	if err == nil && found.Written > 0 {
		if err = s.target.Save(ctx); err == nil {
			err = commitUpload(ctx, upload.Session(), s.reader.Usage)
		}
	}
	counts := s.load.Counts
	counts.Add(found.Counts)
	if *s.counts = unwritten(counts); err == nil {
		s.load.Counts, s.load.Merge.Rows = counts, counts.Written
	}
	return found, err
}

func commitUpload(ctx context.Context, upload maxcompute.Session, usage *report.Meter) error {
	defer usage.Uploading.Since(time.Now())
	return upload.Commit(ctx)
}

func checkPeriods(periods int) error {
	if periods <= publish.MaxPartitions {
		return nil
	}
	return fault.At("partition_by.period", "The rows span %d periods, and MaxCompute allows %d partitions in a table. Choose a longer period.", periods, publish.MaxPartitions)
}
