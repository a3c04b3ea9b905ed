package runner

import (
	"context"
	"errors"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const (
	// maxWaitingBytes limits the changed keys that are kept for one job, to about four million integer keys. Beyond that,
	// comparing the whole table is about as quick as reading each changed row.
	maxWaitingBytes = 32 << 20
	// waitingBytes is the SQL for the size of a job's waiting changes. It adds 4 KiB for each record, so that the number of
	// records of a paused job is limited too.
	waitingBytes = "coalesce(sum(coalesce(length(sealed_keys), 0) + 4096), 0)"
	keysPurpose  = "changed keys"
)

func changesOf(tx *gorm.DB, jobID int64) *gorm.DB {
	return tx.Model(&models.StreamChange{}).Where("job_id = ?", jobID)
}

// takeChanges puts a stream's waiting changes in the request, if this run is to load them. They stay stored until the run
// succeeds.
func (a *attempt) takeChanges(tx *gorm.DB, request *engine.Request) error {
	run, followsLog := a.run, a.job.Spec.Changes != ""
	// A scheduled sync may read no further than its business date, so it leaves the binlog's changes to the stream's runs.
	syncCoversChanges := run.Task == engine.Sync && (run.Trigger == models.ByHand || !followsLog)
	takes := run.Task == engine.Stream || syncCoversChanges
	if !a.job.Streams() || !takes {
		return nil
	}
	var waiting struct{ Last, Bytes int64 }
	err := changesOf(tx, a.job.ID).Select("coalesce(max(id), 0) AS last, " + waitingBytes + " AS bytes").Scan(&waiting).Error
	a.lastChange = &waiting.Last
	if err != nil || !followsLog {
		return err
	}
	changes := &source.Changes{}
	request.Changes = changes
	switch {
	case run.Task != engine.Stream:
		changes.All = i18n.New("Comparing every row with what was loaded.")
		return nil
	case waiting.Bytes > maxWaitingBytes:
		changes.All = source.TooManyChanges()
		return nil
	}
	return each(changesOf(tx, a.job.ID).Where("id <= ?", waiting.Last).Order("id"), func(change *models.StreamChange) error {
		if change.AllBecause != nil {
			changes.All = *change.AllBecause
		}
		if change.Table == nil {
			return nil
		}
		keys, err := a.runner.db.Unseal(change.SealedKeys, keysPurpose)
		changes.Tables = append(changes.Tables, source.ChangedRows{Table: *change.Table, KeyColumns: change.KeyColumns, Keys: keys})
		return err
	})
}

// releaseChanges deletes the changes that a successful attempt has loaded.
func (a *attempt) releaseChanges(d *dispatch) error {
	if a.lastChange == nil {
		return nil
	}
	stream, err := first[models.Stream](streamRows(d.tx, a.job.ID))
	if stream == nil {
		return err
	}
	before := *stream
	err = errors.Join(
		changesOf(d.tx, a.job.ID).Where("id <= ?", *a.lastChange).Delete(&models.StreamChange{}).Error,
		d.recount(stream),
	)
	if err != nil {
		return err
	}
	job, err := d.job(a.job.ID)
	if err != nil {
		return err
	}
	if job.Version == a.job.Version || stream.LoadedAt != nil {
		stream.LoadedAt = new(d.now)
	}
	return errors.Join(d.sample(before, before.Waiting-stream.Waiting), d.saveStream(stream))
}

// recount recomputes a stream's Waiting and WaitingSince from its stored changes.
func (d *dispatch) recount(stream *models.Stream) error {
	oldest, err := first[models.StreamChange](changesOf(d.tx, stream.JobID).Select("since").Order("since"))
	stream.Waiting, stream.WaitingSince = 0, nil
	if oldest == nil {
		return err
	}
	stream.WaitingSince = &oldest.Since
	return changesOf(d.tx, stream.JobID).Select("sum(changes)").Scan(&stream.Waiting).Error
}

// foldChanges replaces the waiting changes of each job that has too many, such as a paused or failing job, by one record that asks
// for a full comparison.
func (r *Runner) foldChanges(ctx context.Context) error {
	var ids []int64
	err := r.db.Read(ctx).Model(&models.StreamChange{}).Group("job_id").
		Having(waitingBytes+" > ?", maxWaitingBytes).Pluck("job_id", &ids).Error
	for _, id := range ids {
		err = errors.Join(err, r.transact(ctx, func(d *dispatch) error { return d.fold(id) }))
	}
	return err
}

func (d *dispatch) fold(jobID int64) error {
	// A running attempt will delete the records that it loads by their ids, so they must not be replaced now.
	if running, err := exists(d.runs().Where("job_id = ? AND status = ?", jobID, models.Running)); running || err != nil {
		return err
	}
	stream, err := first[models.Stream](streamRows(d.tx, jobID))
	if stream == nil || stream.WaitingSince == nil {
		return err
	}
	return errors.Join(
		changesOf(d.tx, jobID).Delete(&models.StreamChange{}).Error,
		d.tx.Create(&models.StreamChange{
			JobID: jobID, Changes: stream.Waiting, Since: *stream.WaitingSince, AllBecause: new(source.TooManyChanges()),
		}).Error,
	)
}
