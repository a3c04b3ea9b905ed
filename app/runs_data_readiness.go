package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// TableDate names a target table and a business date.
type TableDate struct {
	Connection string `form:"connection"`
	Table      string `form:"table"`
	Date       string `form:"date"`
}

// Readiness says whether every job that writes a table has loaded a date.
type Readiness struct {
	Ready bool           `json:"ready"`
	Jobs  []JobReadiness `json:"jobs"`
}

// JobReadiness says whether one of the jobs that write a table has loaded a business date.
type JobReadiness struct {
	Job   string `json:"job"`
	Ready bool   `json:"ready"`
	// RunID and Status are those of the last run for the date, if there has been one.
	RunID  int64         `json:"run_id,omitempty"`
	Status models.Status `json:"status,omitempty"`
	// Reason says why the date is not ready, when Status does not explain it.
	Reason i18n.Text `json:"reason,omitzero"`
}

// Ready reports whether a table is fully loaded for a business date. External schedulers call it before they read the table.
func (s Runs) Ready(ctx context.Context, q TableDate) (Readiness, error) {
	target, err := s.app.Connections().Get(ctx, q.Connection)
	if err != nil {
		return Readiness{}, err
	}
	var problems fault.Fields
	if ValidateDate(&problems, "date", q.Date) == "" {
		problems.Add("date", "This is required.")
	}
	if err := problems.Err(); err != nil {
		return Readiness{}, err
	}
	var jobs []models.Job
	key := models.TargetKey(target.Spec, models.Storable(q.Table))
	if err := models.WithConnections(s.app.DB.Read(ctx)).Scopes(models.Filling(key)).Order("id").Find(&jobs).Error; err != nil {
		return Readiness{}, err
	}
	if len(jobs) == 0 {
		return Readiness{}, fault.New(fault.NotFound, "No job writes the table %s.", q.Table)
	}
	answer := Readiness{Ready: true}
	for _, job := range jobs {
		own, err := s.jobReady(s.app.DB.Read(ctx), job, q.Date)
		if own.Ready && job.TargetKey != key && err == nil {
			own.Ready, err = ranSQLFor(s.app.DB.Read(ctx), job, key, q.Date)
		}
		if err != nil {
			return Readiness{}, err
		}
		answer.Ready, answer.Jobs = answer.Ready && own.Ready, append(answer.Jobs, own)
	}
	return answer, nil
}

func (s Runs) jobReady(tx *gorm.DB, job models.Job, date string) (JobReadiness, error) {
	answer := JobReadiness{Job: job.Name}
	var runs []models.Run
	ofDate := SyncsOf(tx, job).Select("id", "status", "target_key").Where("business_date = ?", date)
	if err := ofDate.Order("id DESC").Find(&runs).Error; err != nil {
		return answer, err
	}
	if len(runs) > 0 {
		answer.RunID, answer.Status = runs[0].ID, runs[0].Status
	}
	var day models.JobDay
	lacks, err := s.app.Runner.Lacks(tx, job.ID, date)
	if err := cmp.Or(err, tx.Where("job_id = ? AND business_date = ?", job.ID, date).Find(&day).Error); err != nil {
		return answer, err
	}
	finished := !slices.ContainsFunc(runs, func(run models.Run) bool { return !run.Status.Finished() })
	here := slices.ContainsFunc(runs, func(run models.Run) bool { return wroteTarget(run, job) })
	answer.Ready = !lacks && finished && here && day.OutdatedBy == ""
	if !answer.Ready {
		answer.Ready, err = loadedSince(tx, job, date)
	}
	if !answer.Ready && job.Streams() && err == nil {
		answer.Ready, answer.Reason, err = s.streamHasPassed(tx, job, date)
	}
	if !answer.Ready && day.OutdatedBy != "" {
		answer.Reason = OutdatedReason(day)
	}
	if flaw := KnownDataProblem(&job, date); !flaw.IsZero() {
		answer.Ready, answer.Reason = false, flaw
	}
	broken, brokenErr := brokenCheck(tx, job, date)
	if !broken.IsZero() {
		answer.Ready, answer.Reason = false, broken
	}
	return answer, cmp.Or(err, brokenErr)
}

// streamHasPassed reports whether a real-time job has loaded every change up to the end of a business date. If it has not, the
// text says how far it has got, and any reason for the delay.
func (s Runs) streamHasPassed(tx *gorm.DB, job models.Job, date string) (bool, i18n.Text, error) {
	end, dateErr := params.ScheduledFor(date, job.Zone())
	streams, err := s.app.Streams().Load(tx, job.ID)
	if err := cmp.Or(dateErr, err); err != nil || len(streams) == 0 {
		return false, i18n.Text{}, err
	}
	stream, reason := streams[0], i18n.New("Its first load has yet to succeed.")
	if through := stream.LoadedThrough; through != nil {
		if !through.Before(end) {
			return true, i18n.Text{}, nil
		}
		reason = i18n.New("Its stream has loaded the changes up to %s.", through.In(job.Zone()).Format(time.DateTime))
	}
	if !stream.Cause.IsZero() {
		reason = JoinText(reason, stream.Cause)
	}
	return false, reason, nil
}

// loadedSince reports whether a run for a later business date has also loaded this date. A merge or window run loads everything
// up to its own date.
func loadedSince(tx *gorm.DB, job models.Job, date string) (bool, error) {
	var run models.Run
	succeeded := SyncsOf(tx, job).Where("status = ?", models.Succeeded)
	if err := succeeded.Order("business_date DESC").Limit(1).Find(&run).Error; err != nil || run.Result == nil {
		return false, err
	}
	loadsHistory := run.Result.Mode == spec.Merge || run.Result.Mode == spec.Window
	return run.BusinessDate > date && loadsHistory && !job.Spec.FiltersByDate() && wroteTarget(run, job), nil
}

// wroteTarget reports whether a run succeeded and wrote the job's current target table. It ignores the endpoint in the target
// key, because one project can have several endpoints.
func wroteTarget(run models.Run, job models.Job) bool {
	_, then, _ := strings.Cut(run.TargetKey, "/")
	_, now, _ := strings.Cut(job.TargetKey, "/")
	return run.Status == models.Succeeded && then == now
}

func SyncsOf(tx *gorm.DB, job models.Job) *gorm.DB {
	return tx.Where("job_id = ? AND task = ?", job.ID, engine.Sync).Scopes(models.StandingForTheirDates(&job))
}
