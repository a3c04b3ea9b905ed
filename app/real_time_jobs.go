package app

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const (
	// LagAllowance is how far a stream's lag may exceed its configured latency before the stream counts as behind. It includes
	// the time that a run takes.
	LagAllowance = 10 * time.Minute
	// RatePeriod is the period over which a stream's changes per minute are averaged.
	RatePeriod = 15 * time.Minute
	// chartPoints is the number of points in a stream's chart. With 60, each point covers whole minutes for any number of hours.
	chartPoints = 60
)

// Streams reports on real-time jobs, which run whenever changes are waiting for them.
type Streams struct{ app *App }

// Streams returns the service for real-time jobs.
func (a *App) Streams() Streams { return Streams{a} }

// StreamState is the health of a real-time job.
type StreamState string

// The values of StreamState.
const (
	// StreamFailing means that the source cannot be read, or that the last run failed.
	StreamFailing StreamState = "failing"
	// StreamDiffers means that the target is known to differ from the source, however small the lag is.
	StreamDiffers StreamState = "differs"
	StreamBehind  StreamState = "behind"
	// StreamStarting means that the first load has not yet succeeded.
	StreamStarting StreamState = "starting"
	StreamCurrent  StreamState = "current"
	StreamPaused   StreamState = "paused"
)

// StreamStates lists every StreamState, the most urgent first.
var StreamStates = []StreamState{StreamFailing, StreamDiffers, StreamBehind, StreamStarting, StreamCurrent, StreamPaused}

// Stream is the state and progress of one real-time job.
type Stream struct {
	Job   string      `json:"job"`
	State StreamState `json:"state"`
	// Source is the job's connection, and Target its table.
	Source  string        `json:"source"`
	Target  string        `json:"target"`
	Latency spec.Duration `json:"latency"`
	// LoadedThrough is the time up to which every change is in the target, and LagSeconds how long ago that is.
	LoadedThrough *time.Time `json:"loaded_through,omitempty"`
	LagSeconds    int64      `json:"lag_seconds"`
	// Waiting counts the changes that no run has loaded yet. PerMinute is the average number loaded over RatePeriod.
	Waiting   int64   `json:"waiting"`
	PerMinute float64 `json:"per_minute"`
	// Cause says why the stream is failing, or how its target differs, without quoting any row. RunID is set if a run has more
	// details.
	Cause i18n.Text `json:"cause,omitzero"`
	Fix   i18n.Text `json:"fix,omitzero"`
	RunID int64     `json:"run_id,omitempty"`

	job *models.Job
}

// Saved returns the stream's job. Only its ID, name, definition, connections, pause, difference and update time are loaded.
func (s Stream) Saved() *models.Job { return s.job }

// Lag returns how far the target is behind its source.
func (s Stream) Lag() time.Duration { return time.Duration(s.LagSeconds) * time.Second }

// Zone returns the time zone of the job's business dates.
func (s Stream) Zone() *time.Location { return s.job.Zone() }

func (s Stream) LagsBy(allowance time.Duration) bool {
	return s.Lag() > time.Duration(s.Latency)+allowance
}

func streamOf(row models.Stream, job *models.Job, failed models.Run, now time.Time) Stream {
	s := Stream{
		Job: job.Name, Source: job.Spec.Source.Connection, Target: job.Spec.Target.Table, job: job,
		Latency: cmp.Or(job.Spec.Latency, spec.DefaultLatency), LagSeconds: int64(row.Lag(now) / time.Second), Waiting: row.Waiting,
	}
	if through := row.LoadedThrough(); !through.IsZero() {
		s.LoadedThrough = &through
	}
	switch {
	case job.Paused:
		s.State = StreamPaused
	case row.Fault != nil:
		s.State, s.Cause, s.Fix = StreamFailing, MessageWithoutRows(row.Fault), row.Fault.Fix
	case row.Failures > 0:
		s.State, s.Cause, s.RunID = StreamFailing, MessageWithoutRows(failed.Error), failed.ID
	case s.LoadedThrough == nil:
		s.State = StreamStarting
	case job.Health.Difference != nil:
		s.State, s.Cause = StreamDiffers, *job.Health.Difference
	case s.LagsBy(LagAllowance):
		s.State = StreamBehind
	default:
		s.State = StreamCurrent
	}
	return s
}

// Load returns every stream, sorted by name. If jobID is not 0, it returns only that job's stream. It checks no role.
func (s Streams) Load(tx *gorm.DB, jobID int64) ([]Stream, error) {
	return s.loadSome(tx, func(query *gorm.DB) *gorm.DB {
		if jobID == 0 {
			return query
		}
		return query.Where("job_id = ?", jobID)
	})
}

// Failing returns the failing streams, of one person's jobs unless owner is empty. It does not load the healthy streams, and
// checks no role.
func (s Streams) Failing(tx *gorm.DB, owner string) ([]Stream, error) {
	streams, err := s.loadSome(tx, func(query *gorm.DB) *gorm.DB {
		query = query.Where("job_id IN (SELECT job_id FROM streams WHERE failures > 0 OR fault IS NOT NULL)")
		return WhereSet(query, "job_id IN (SELECT id FROM jobs WHERE owner = ?)", owner)
	})
	return slices.DeleteFunc(streams, func(stream Stream) bool { return stream.State != StreamFailing }), err
}

// lastFailures returns the last failed run of each failing stream, by job id. That may not be the job's last run, because a retry
// may be running.
func lastFailures(tx *gorm.DB, rows []models.Stream) (map[int64]models.Run, error) {
	var jobIDs []int64
	for _, row := range rows {
		if row.Failures > 0 {
			jobIDs = append(jobIDs, row.JobID)
		}
	}
	const newest = "id IN (SELECT max(id) FROM runs WHERE task = 'stream' AND status = 'failed' AND job_id IN ? GROUP BY job_id)"
	runs, err := FindByIDs[models.Run](tx.Select("id", "job_id", "error"), newest, jobIDs)
	byJob := map[int64]models.Run{}
	for _, run := range runs {
		byJob[run.JobID] = run
	}
	return byJob, err
}

// loadSome loads the streams that ofJob selects. ofJob adds a condition on the column job_id to a query.
func (s Streams) loadSome(tx *gorm.DB, ofJob func(*gorm.DB) *gorm.DB) ([]Stream, error) {
	now := s.app.Now()
	var rows []models.Stream
	var jobs []*models.Job
	var loaded []models.StreamSample
	err := cmp.Or(
		ofJob(tx).Find(&rows).Error,
		tx.Select("id", "name", "spec", "paused", "source_id", "target_id", "difference", "updated_at").
			Scopes(models.WithConnections).Where("id IN (?)", ofJob(tx.Model(&models.Stream{}).Select("job_id"))).
			Order("name").Find(&jobs).Error,
		ofJob(tx.Select("job_id, sum(loaded) AS loaded")).Where("minute > ?", now.Add(-RatePeriod)).Group("job_id").Find(&loaded).Error,
	)
	failed, failedErr := lastFailures(tx, rows)
	byJob, recent := map[int64]models.Stream{}, map[int64]int64{}
	for _, row := range rows {
		byJob[row.JobID] = row
	}
	for _, sum := range loaded {
		recent[sum.JobID] = sum.Loaded
	}
	var streams []Stream
	for _, job := range jobs {
		if row, found := byJob[job.ID]; found {
			stream, minutes := streamOf(row, job, failed[job.ID], now), max(min(now.Sub(row.CreatedAt), RatePeriod).Minutes(), 1)
			stream.PerMinute = math.Round(float64(recent[job.ID])/minutes*10) / 10
			streams = append(streams, stream)
		}
	}
	return streams, cmp.Or(err, failedErr)
}

// All returns every stream, in order of name.
func (s Streams) All(ctx context.Context) ([]Stream, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	return s.Load(s.app.DB.Read(ctx), 0)
}

// Of returns a job's stream.
func (s Streams) Of(ctx context.Context, job models.Job) (Stream, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return Stream{}, err
	}
	found, err := s.Load(s.app.DB.Read(ctx), job.ID)
	if len(found) == 0 {
		return Stream{}, cmp.Or[error](err, fault.New(fault.NotFound, "%s does not sync in real time.", job.Name))
	}
	return found[0], err
}

// StreamQuery picks streams. Its Search looks in the names of jobs, sources and targets.
type StreamQuery struct {
	Query
	State StreamState `form:"state"`
}

var streamOrders = map[string]func(a, b Stream) int{
	"name": func(a, b Stream) int { return strings.Compare(a.Job, b.Job) },
	"state": func(a, b Stream) int {
		return slices.Index(StreamStates, a.State) - slices.Index(StreamStates, b.State)
	},
	"lag":     func(a, b Stream) int { return cmp.Compare(a.LagSeconds, b.LagSeconds) },
	"waiting": func(a, b Stream) int { return cmp.Compare(a.Waiting, b.Waiting) },
	"rate":    func(a, b Stream) int { return cmp.Compare(a.PerMinute, b.PerMinute) },
}

// Pick filters and sorts streams as the query asks. By default the most urgent state comes first.
func (q StreamQuery) Pick(streams []Stream) ([]Stream, error) {
	key, descending := strings.CutPrefix(cmp.Or(q.Sort, "state"), "-")
	order, search := streamOrders[key], strings.ToLower(strings.TrimSpace(q.Search))
	switch {
	case order == nil:
		return nil, fault.At("sort", "Choose one of: %s.", strings.Join(slices.Sorted(maps.Keys(streamOrders)), ", "))
	case q.State != "" && !slices.Contains(StreamStates, q.State):
		return nil, fault.At("state", "Choose one of: %s.", "failing, differs, behind, starting, current, paused")
	}
	picked := slices.DeleteFunc(slices.Clone(streams), func(s Stream) bool {
		otherState := q.State != "" && s.State != q.State
		return otherState || !strings.Contains(strings.ToLower(s.Job+"\n"+s.Source+"\n"+s.Target), search)
	})
	slices.SortStableFunc(picked, order)
	if descending {
		slices.Reverse(picked)
	}
	return picked, nil
}

// List returns a page of streams.
func (s Streams) List(ctx context.Context, q StreamQuery) (Page[Stream], error) {
	streams, err := s.All(ctx)
	if err == nil {
		streams, err = q.Pick(streams)
	}
	return PageOf(streams, q.Query), err
}

// SetPaused pauses or resumes several jobs in one transaction. Changes are still recorded during a pause, and are loaded
// afterwards.
func (s Streams) SetPaused(ctx context.Context, jobs []string, paused bool) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		for _, name := range jobs {
			job, err := models.JobByName(tx, name)
			if err != nil {
				return err
			}
			if err := s.app.Jobs().setPaused(tx, job, paused); err != nil {
				return err
			}
		}
		return nil
	})
}

// StreamPoint is one interval of a stream's chart.
type StreamPoint struct {
	From time.Time `json:"from"`
	// Sampled is false if nothing was measured in the interval, because there was no stream or no running process.
	Sampled bool `json:"sampled"`
	// Loaded counts the changes that reached the targets. Waiting and LagSeconds are the highest values measured in the interval.
	Loaded     int64 `json:"loaded"`
	Waiting    int64 `json:"waiting"`
	LagSeconds int64 `json:"lag_seconds"`
}

// StreamPeriod selects the streams and the time range of a chart.
type StreamPeriod struct {
	// Job names one stream. If it is empty, the chart covers all streams that are not paused.
	Job string `form:"job"`
	// Hours is the chart's length, from 1 (the default) to 6. Each point covers that number of minutes.
	Hours int `form:"hours"`
}

// History returns the 60 points of a chart. The last point's interval has not ended yet.
func (s Streams) History(ctx context.Context, period StreamPeriod) ([]StreamPoint, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return nil, err
	}
	if most := int(models.StreamSamplesKept.Hours()); period.Hours < 0 || period.Hours > most {
		return nil, fault.At("hours", "Give a number from %d to %d.", 1, most)
	}
	tx, step := s.app.DB.Read(ctx), time.Duration(max(period.Hours, 1))*time.Minute
	start := s.app.Now().Truncate(step).Add(-(chartPoints - 1) * step)
	query := tx.Select("minute, sum(loaded) AS loaded, sum(waiting) AS waiting, max(lag_seconds) AS lag_seconds").Where("minute >= ?", start)
	if period.Job == "" {
		query = query.Where("job_id NOT IN (SELECT id FROM jobs WHERE paused)")
	} else if job, err := models.JobByName(tx, period.Job); err != nil {
		return nil, err
	} else {
		query = query.Where("job_id = ?", job.ID)
	}
	var minutes []models.StreamSample
	err := query.Group("minute").Find(&minutes).Error
	points := make([]StreamPoint, chartPoints)
	for i := range points {
		points[i].From = start.Add(time.Duration(i) * step)
	}
	for _, minute := range minutes {
		// Another server's clock may be a little ahead.
		point := &points[min(int(minute.Minute.Sub(start)/step), chartPoints-1)]
		point.Sampled, point.Loaded = true, point.Loaded+minute.Loaded
		point.Waiting, point.LagSeconds = max(point.Waiting, minute.Waiting), max(point.LagSeconds, minute.LagSeconds)
	}
	return points, err
}
