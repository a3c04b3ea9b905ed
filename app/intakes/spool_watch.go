package intakes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

const (
	watchSpools = "intake.watch"
	// watchEvery is how often the spools are checked while any intake exists.
	watchEvery = 5 * time.Second
)

// watch is the background task that deletes the spool segments which have been loaded, and tells the runner how many events wait
// for each job. It reads only the spools, so it works whichever server received an event, even if that server has since died.
func (s Service) watch(ctx context.Context) error {
	all, err := allIntakes(s.app.DB.Read(ctx))
	if len(all) == 0 {
		return err
	}
	for _, connection := range all {
		if problem := s.watchOne(ctx, connection); problem != nil && ctx.Err() == nil {
			// Store the error on this intake's streams instead of returning it, so that it does not delay the next check of the
			// other spools.
			streams := s.app.DB.Write(ctx).Where("job_id IN (SELECT id FROM jobs WHERE source_id = ?)", connection.ID)
			err = errors.Join(err, streams.Select("fault").UpdateColumns(&models.Stream{Fault: fault.From(problem)}).Error)
		}
	}
	every := min(watchEvery, cmp.Or(s.app.Runner.Latency, watchEvery))
	return errors.Join(err, s.app.Runner.Later(s.app.DB.Write(ctx), watchSpools, "", every))
}

// backlog is the events that wait for one job.
type backlog struct {
	job    models.Job
	loaded map[string]bool
	events int64
	oldest time.Time
}

func (s Service) watchOne(ctx context.Context, connection models.Connection) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	began := s.app.Now()
	dir, err := s.app.DB.SpoolDir(connection)
	if err != nil {
		return err
	}
	spool := s.spool(dir)
	streams, streamsErr := streamsOn(s.app.DB.Read(ctx), connection.ID)
	jobs, jobsErr := jobsOn(s.app.DB.Read(ctx), connection)
	tags, err := spool.Tags()
	if err = cmp.Or(streamsErr, jobsErr, err); err != nil {
		return err
	}
	backlogs := make([]*backlog, len(jobs))
	for i, job := range jobs {
		backlogs[i] = &backlog{job: job, loaded: job.State.LoadedSegments()}
	}
	for _, tag := range tags {
		wanting := slices.DeleteFunc(slices.Clone(backlogs), func(b *backlog) bool { return !b.job.Spec.Source.WantsTag(tag) })
		err = errors.Join(err, watchTag(ctx, spool, tag, wanting))
	}
	if err != nil {
		return err
	}
	return s.announce(ctx, backlogs, streams, began)
}

// watchTag deletes each segment of a tag that all of the tag's jobs have loaded. It adds each other segment to the backlog of
// every job that has not loaded it.
func watchTag(ctx context.Context, spool *eventlog.Spool, tag string, wanting []*backlog) error {
	if len(wanting) == 0 {
		return nil
	}
	segments, err := spool.Segments(ctx, tag)
	for _, segment := range segments {
		isLoaded := true
		for _, b := range wanting {
			if b.loaded[segment.Path()] {
				continue
			}
			isLoaded, b.events = false, b.events+segment.Events
			if b.oldest.IsZero() || segment.Began.Before(b.oldest) {
				b.oldest = segment.Began
			}
		}
		if isLoaded {
			err = errors.Join(err, spool.Delete(segment))
		}
	}
	return err
}

// announce tells the runner of the events in each job's backlog that it does not know of yet. before holds the streams as they
// were before the jobs' states were read.
func (s Service) announce(ctx context.Context, backlogs []*backlog, before map[int64]models.Stream, began time.Time) error {
	if len(backlogs) == 0 {
		return nil
	}
	return s.app.DB.Tx(ctx, func(tx *gorm.DB) error {
		now, err := streamsOn(tx, *backlogs[0].job.SourceID)
		var changes []models.StreamChange
		var counted []int64
		for _, b := range backlogs {
			was, is := before[b.job.ID], now[b.job.ID]
			// Skip a job whose run has ended meanwhile, because that run loaded some of the counted events.
			if was.JobID == 0 || !orZero(was.LoadedAt).Equal(orZero(is.LoadedAt)) {
				continue
			}
			change := models.StreamChange{JobID: b.job.ID, Changes: max(b.events-is.Waiting, 0), Since: cmp.Or(b.oldest, began)}
			if is.WaitingSince != nil && orZero(is.ReadThrough).After(change.Since) {
				change.Since = *is.ReadThrough
			}
			// A new stream gets a first run even with no events, because it counts as behind until a run has succeeded.
			needsFirstRun := is.LoadedAt == nil && is.WaitingSince == nil
			if change.Changes > 0 || needsFirstRun {
				changes = append(changes, change)
			}
			counted = append(counted, b.job.ID)
		}
		return cmp.Or(err, s.app.Runner.NoteChanges(tx, changes...), s.app.Runner.NoteReadThrough(tx, began, counted...))
	})
}

func orZero(at *time.Time) time.Time { return *cmp.Or(at, &time.Time{}) }

func streamsOn(tx *gorm.DB, connectionID int64) (map[int64]models.Stream, error) {
	var all []models.Stream
	err := tx.Where("job_id IN (SELECT id FROM jobs WHERE source_id = ?)", connectionID).Find(&all).Error
	streams := make(map[int64]models.Stream, len(all))
	for _, stream := range all {
		streams[stream.JobID] = stream
	}
	return streams, err
}

// onJobSaved checks the spools as soon as a job on an intake is saved, so that waiting events are loaded without delay.
func (s Service) onJobSaved(tx *gorm.DB, job models.Job) error {
	if !job.LoadsEvents() {
		return nil
	}
	return s.app.Runner.Later(tx, watchSpools, "", 0)
}

// deleteExpired is the background task that deletes old data from the spools: events that no job loads, rejected events,
// idempotency keys, and the spools of deleted connections.
func (s Service) deleteExpired(ctx context.Context) error {
	// List the directories before the connections. Otherwise the spool of an intake created in between would look like that of a
	// deleted intake.
	folders, err := os.ReadDir(s.app.DB.SpoolsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	all, listErr := allIntakes(s.app.DB.Read(ctx))
	if err = cmp.Or(err, listErr); err != nil {
		return err
	}
	for _, folder := range folders {
		dir := filepath.Join(s.app.DB.SpoolsDir(), folder.Name())
		if at := slices.IndexFunc(all, func(c models.Connection) bool { return c.SpoolName() == folder.Name() }); at >= 0 {
			err = errors.Join(err, s.deleteExpiredOf(ctx, all[at], s.spool(dir)))
		} else {
			s.spools.Delete(dir)
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}

func (s Service) deleteExpiredOf(ctx context.Context, connection models.Connection, spool *eventlog.Spool) error {
	now := s.app.Now()
	jobs, jobsErr := jobsOn(s.app.DB.Read(ctx), connection)
	tags, err := spool.Tags()
	if err = cmp.Or(jobsErr, err); err != nil {
		return err
	}
	for _, tag := range tags {
		if !slices.ContainsFunc(jobs, func(job models.Job) bool { return job.Spec.Source.WantsTag(tag) }) {
			// Seal the open segment on every call, so that no segment holds events much newer than its start time.
			segments, sealErr := spool.Seal(ctx, tag)
			for _, segment := range segments {
				if now.Sub(segment.Began) > eventlog.Keep {
					err = errors.Join(err, spool.Delete(segment))
				}
			}
			err = errors.Join(err, sealErr)
		}
		err = errors.Join(err, spool.Tidy(ctx, tag, now))
	}
	return errors.Join(err, spool.Rejects().Expire(ctx, now))
}

// onConnectionCreated makes the spool directory of a new intake, and starts watching it.
func (s Service) onConnectionCreated(tx *gorm.DB, connection models.Connection) error {
	if !connection.Type.Driver().Events {
		return nil
	}
	return errors.Join(s.app.DB.MakeSpools(tx), s.app.Runner.Later(tx, watchSpools, "", 0))
}
