package runner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
)

// A stream is a job that runs whenever changes are waiting for it, at most once in each period of its latency setting. The binlog
// reader and the log intake report changes with NoteChanges and then NoteReadThrough. A stream's runs have the task engine.Stream,
// so they do not count as the sync of any business date.

const (
	// maxStreamBackoff bounds the wait between the runs of a stream that keeps failing.
	maxStreamBackoff = time.Hour
	// restAfterComparison makes a stream pause, after a full comparison, for this many times as long as the comparison took.
	// Otherwise a table whose binlog keeps forcing full comparisons would be scanned without a break.
	restAfterComparison = 4
)

// NoteChanges stores changes for a stream's next run to load. It ignores the changes of a job that no longer streams.
func (r *Runner) NoteChanges(tx *gorm.DB, changes ...models.StreamChange) error {
	return r.within(tx, func(d *dispatch) error {
		for _, change := range changes {
			if err := d.noteChange(change); err != nil {
				return err
			}
		}
		return nil
	})
}

// WakeStream makes a job's stream run soon, even though no row has changed. It does nothing for a job that does not stream.
func (r *Runner) WakeStream(tx *gorm.DB, jobID int64) error {
	return r.within(tx, func(d *dispatch) error {
		stream, err := first[models.Stream](streamRows(tx, jobID))
		if stream == nil {
			return err
		}
		// Drop any backoff: whatever woke the stream may also have fixed its failure.
		stream.NotBefore = nil
		return errors.Join(tx.Create(&models.StreamChange{JobID: jobID, Since: d.now}).Error, d.recount(stream), d.saveStream(stream))
	})
}

// NoteReadThrough records that every change in the given jobs' sources, up to the time at, has been stored. It also clears their
// read errors.
func (r *Runner) NoteReadThrough(tx *gorm.DB, at time.Time, jobIDs ...int64) error {
	for some := range slices.Chunk(jobIDs, runsPerTransaction) {
		if err := streamRows(tx, some...).UpdateColumns(map[string]any{"read_through": at, "fault": nil}).Error; err != nil {
			return err
		}
	}
	return nil
}

func streamRows(tx *gorm.DB, jobIDs ...int64) *gorm.DB {
	return tx.Model(&models.Stream{}).Where("job_id IN ?", jobIDs)
}

func (d *dispatch) noteChange(change models.StreamChange) error {
	stream, err := first[models.Stream](streamRows(d.tx, change.JobID))
	if stream == nil {
		return err
	}
	if err := d.tx.Create(&change).Error; err != nil {
		return err
	}
	stream.Waiting += change.Changes
	if stream.WaitingSince != nil && !change.Since.Before(*stream.WaitingSince) {
		return streamRows(d.tx, stream.JobID).UpdateColumn("waiting", stream.Waiting).Error
	}
	stream.WaitingSince = &change.Since
	return d.saveStream(stream)
}

// saveStream stores a stream, and sets when its next run is due.
func (d *dispatch) saveStream(stream *models.Stream) error {
	job, err := d.job(stream.JobID)
	if err != nil {
		return err
	}
	stream.DueAt = nil
	if stream.WaitingSince != nil && !job.Paused {
		stream.DueAt = new(d.runner.streamDue(job, *stream))
	}
	return streamRows(d.tx, stream.JobID).Select("waiting", "waiting_since", "loaded_at", "not_before", "due_at", "failures").
		UpdateColumns(stream).Error
}

// streamDue returns when a stream's next run is due. Each job has its own offset within the latency period, so that a migration's
// tables do not all run at the same time.
func (r *Runner) streamDue(job *models.Job, stream models.Stream) time.Time {
	after := *stream.WaitingSince
	if stream.NotBefore == nil {
		return after
	}
	if stream.NotBefore.After(after) {
		after = *stream.NotBefore
	}
	latency := r.latencyOf(job)
	_, share := math.Modf(float64(job.ID) * math.Phi)
	offset := time.Duration(share * float64(latency))
	return after.Add(-offset).Truncate(latency).Add(latency + offset)
}

func (r *Runner) latencyOf(job *models.Job) time.Duration {
	return cmp.Or(r.Latency, time.Duration(cmp.Or(job.Spec.Latency, spec.DefaultLatency)))
}

// keepStream makes, updates or removes a job's stream when the job is saved. old is nil for a new job.
func (d *dispatch) keepStream(old, job *models.Job) error {
	if !job.Streams() {
		return d.tx.Where("job_id = ?", job.ID).Delete(&models.Stream{}).Error
	}
	stream, err := first[models.Stream](streamRows(d.tx, job.ID))
	if stream == nil || old == nil {
		return cmp.Or(err, d.tx.Create(&models.Stream{JobID: job.ID, CreatedAt: d.now}).Error)
	}
	if old.TargetKey != job.TargetKey || !reflect.DeepEqual(old.Spec.Source, job.Spec.Source) {
		stream.LoadedAt = nil
	}
	// Drop any backoff: the edit may have fixed the stream's failure.
	stream.NotBefore, stream.Failures = nil, 0
	if err := d.saveStream(stream); err != nil || job.Paused || old.Paused {
		return err
	}
	// Store an empty change, so that a run applies the edit even if no row ever changes.
	return d.noteChange(models.StreamChange{JobID: job.ID, Since: d.now})
}

func (r *Runner) startStreams(ctx context.Context) error {
	due := func(tx *gorm.DB) *gorm.DB { return tx.Model(&models.Stream{}).Where("due_at <= ?", r.Now()) }
	if found, err := exists(due(r.db.Read(ctx))); !found {
		return err
	}
	return r.transact(ctx, func(d *dispatch) error {
		return each(due(d.tx).Order("due_at").Limit(runsPerTransaction), d.startStream)
	})
}

func (d *dispatch) startStream(stream *models.Stream) error {
	job, err := d.job(stream.JobID)
	if err != nil {
		return err
	}
	// The due time is set again when the job's next run ends.
	if err := streamRows(d.tx, job.ID).UpdateColumn("due_at", nil).Error; err != nil {
		return err
	}
	if busy, err := exists(d.streamRuns(job.ID).Where("status IN ?", models.Unfinished)); busy || err != nil {
		return err
	}
	run := newRun(job, models.ByChanges, d.now)
	run.Task = engine.Stream
	return d.add(run)
}

func (d *dispatch) streamRuns(jobID int64) *gorm.DB {
	return d.runs().Where("job_id = ? AND task = ?", jobID, engine.Stream)
}

// rescheduleStream sets when a job's stream may run next, after one of the job's runs has ended.
func (d *dispatch) rescheduleStream(job *models.Job, run *models.Run) error {
	stream, err := first[models.Stream](streamRows(d.tx, job.ID))
	affectsStream := run.Task == engine.Stream || run.Status == models.Succeeded
	if stream == nil || !affectsStream {
		return err
	}
	switch {
	case run.Task != engine.Stream:
		// A successful sync or rebuild may have fixed what made the stream fail, so drop the backoff.
		if stream.Failures > 0 {
			stream.NotBefore = nil
		}
	case run.Status == models.Failed:
		stream.Failures++
		backoff := retry.Backoff{First: d.runner.latencyOf(job), Max: maxStreamBackoff}
		stream.NotBefore = new(d.now.Add(backoff.Delay(stream.Failures)))
	case run.Status == models.Succeeded && run.Result.ComparedInFull && run.Result.Unchanged > 0:
		stream.Failures, stream.NotBefore = 0, new(d.now.Add(restAfterComparison*d.now.Sub(*run.StartedAt)))
	case run.Status == models.Succeeded:
		stream.Failures, stream.NotBefore = 0, &run.CreatedAt
	default:
		stream.NotBefore = new(d.now)
	}
	if err := d.saveStream(stream); err != nil || run.Task != engine.Stream {
		return err
	}
	return errors.Join(d.markLastOfStream(job, run), d.forgetStreamRuns(job.ID, run.Status))
}

// markLastOfStream shows a stream's run as the job's last run. A failed run is always shown, but a successful one never hides the
// outcome of a dated sync.
func (d *dispatch) markLastOfStream(job *models.Job, run *models.Run) error {
	row := d.jobRow(job.ID)
	if run.Status != models.Failed {
		row = row.Where("last_run_id IS NULL OR last_run_id IN (?)", d.streamRuns(job.ID).Select("id"))
	}
	return row.UpdateColumn("last_run_id", run.ID).Error
}

// StreamRunsKept is how many of a stream's latest runs are kept for each final status. Older runs are deleted.
const StreamRunsKept = 20

func (d *dispatch) forgetStreamRuns(jobID int64, status models.Status) error {
	var ids []int64
	err := d.streamRuns(jobID).Where("status = ?", status).Order("id DESC").Pluck("id", &ids).Error
	if err != nil || len(ids) <= StreamRunsKept {
		return err
	}
	return d.tx.Delete(&models.Run{}, ids[StreamRunsKept:]).Error
}

// sampleStreams records each stream's backlog and lag for the current minute, for the stream's chart.
func (r *Runner) sampleStreams(ctx context.Context) error {
	if found, err := exists(r.db.Read(ctx).Model(&models.Stream{})); !found {
		return err
	}
	return r.transact(ctx, func(d *dispatch) error {
		return errors.Join(
			each(d.tx.Model(&models.Stream{}), func(stream *models.Stream) error { return d.sample(*stream, 0) }),
			d.tx.Where("minute < ?", d.now.Add(-models.StreamSamplesKept)).Delete(&models.StreamSample{}).Error,
		)
	})
}

func (d *dispatch) sample(stream models.Stream, loaded int64) error {
	most := func(column string) clause.Expr {
		kept, seen := "stream_samples."+column, "excluded."+column
		return gorm.Expr("CASE WHEN " + kept + " > " + seen + " THEN " + kept + " ELSE " + seen + " END")
	}
	return d.tx.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "job_id"}, {Name: "minute"}},
		DoUpdates: clause.Assignments(map[string]any{
			"loaded": gorm.Expr("stream_samples.loaded + excluded.loaded"), "waiting": most("waiting"), "lag_seconds": most("lag_seconds"),
		}),
	}).Create(&models.StreamSample{
		JobID: stream.JobID, Minute: d.now.Truncate(time.Minute), Loaded: loaded, Waiting: stream.Waiting,
		LagSeconds: int64(stream.Lag(d.now) / time.Second),
	}).Error
}
