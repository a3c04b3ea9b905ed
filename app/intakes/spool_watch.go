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
	// watchEvery is how often the spools are looked at while there is an intake.
	watchEvery = 5 * time.Second
)

// watch deletes the segments that have been loaded, and tells each job's stream what waits for it. It goes by the
// spools alone, so it matters not which server took an event, or whether that has died since.
func (s Service) watch(ctx context.Context) error {
	all, err := allIntakes(s.app.DB.Read(ctx))
	if len(all) == 0 {
		return err
	}
	for _, connection := range all {
		if problem := s.watchOne(ctx, connection); problem != nil && ctx.Err() == nil {
			// The failure of one spool shows on its streams, and does not put off the next look at the others.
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

// watchTag deletes the segments that every job which wants them has loaded, and adds the others to the backlogs.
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
			if isLoaded, b.events = false, b.events+segment.Events; b.oldest.IsZero() || segment.Began.Before(b.oldest) {
				b.oldest = segment.Began
			}
		}
		if isLoaded {
			err = errors.Join(err, spool.Delete(segment))
		}
	}
	return err
}

// announce brings each stream's count of waiting changes up to its backlog. before holds the streams as they were
// before the jobs' states were read.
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
			// A run that has ended meanwhile has loaded some of what was counted.
			if was.JobID == 0 || !orZero(was.LoadedAt).Equal(orZero(is.LoadedAt)) {
				continue
			}
			change := models.StreamChange{JobID: b.job.ID, Changes: max(b.events-is.Waiting, 0), Since: cmp.Or(b.oldest, began)}
			if is.WaitingSince != nil && orZero(is.ReadThrough).After(change.Since) {
				change.Since = *is.ReadThrough
			}
			// A stream counts as behind until its first run, even if that finds nothing.
			if change.Changes > 0 || is.LoadedAt == nil && is.WaitingSince == nil {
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

// onJobSaved has the spools looked at as soon as a job on an intake is saved.
func (s Service) onJobSaved(tx *gorm.DB, job models.Job) error {
	if !job.LoadsEvents() {
		return nil
	}
	return s.app.Runner.Later(tx, watchSpools, "", 0)
}

// deleteExpired deletes what has been kept for long enough: events that no job wants, rejected events, the ids of batches, and
// the spools of connections that are gone.
func (s Service) deleteExpired(ctx context.Context) error {
	// A folder is listed before the connections, so that a new one's is never taken for a deleted one's.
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
			// Sealing at each call keeps a segment's events close to its own age.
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
