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
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Runs is the runs of all jobs. Each that it returns has its Job loaded.
type Runs struct{ app *App }

// Runs returns the runs.
func (a *App) Runs() Runs { return Runs{a} }

// RunRequest asks for a run.
type RunRequest struct {
	// Task is sync, the default, or verify, repair, rebuild or scan.
	Task engine.Task `json:"task,omitempty"`
	// Date is the business date, as YYYYMMDD. It defaults to yesterday in the job's zone.
	Date string `json:"date,omitempty"`
	// From and To limit verify and repair to a range of business dates.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	Extras
}

// Extras is the options that both a new run and a repeated run take.
type Extras struct {
	// Agreed lists the codes of the fault.Consent errors that the person has accepted. They apply to this run only.
	Agreed []string `json:"agreed,omitempty"`
	// WithFollowers also runs every downstream job for the same business date.
	WithFollowers bool `json:"with_followers,omitempty"`
}

// Start creates a run of a job. It returns that run, followed by any runs of downstream jobs. Two identical requests in quick
// succession, such as a double click, create one run.
func (s Runs) Start(ctx context.Context, name string, request RunRequest) (runs []models.Run, err error) {
	err = s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error {
		order := runner.Request{Task: request.Task, Date: request.Date, From: request.From, To: request.To, By: Actor(ctx).Login}
		runs, err = s.Enqueue(tx, order, request.Extras, job.ID)
		return err
	})
	return runs, err
}

// Again starts a new run with the task and business date of an earlier run.
func (s Runs) Again(ctx context.Context, id int64, extras Extras) (runs []models.Run, err error) {
	err = s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		earlier, err := runByID(tx, id)
		if err == nil {
			runs, err = s.Enqueue(tx, runner.Again(earlier, Actor(ctx).Login), extras, earlier.JobID)
		}
		if err != nil || !earlier.Status.Finished() {
			return err
		}
		return passUpload(tx, earlier.ID, runs[0].ID)
	})
	return runs, err
}

func (s Runs) Enqueue(tx *gorm.DB, order runner.Request, extras Extras, jobIDs ...int64) ([]models.Run, error) {
	order.Agreed, order.WithFollowers = extras.Agreed, extras.WithFollowers
	runs, err := s.app.Runner.Enqueue(tx, order, jobIDs...)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		if runs[i], err = runByID(tx, runs[i].ID); err != nil {
			return nil, err
		}
		summary := i18n.New("Started run %s (%s) for business date %s.", runs[i].ID,
			i18n.New(TaskNames[runs[i].Task]), runs[i].BusinessDate)
		if err := s.app.Record(tx, AreaJob, runs[i].Job.Name, "%s %s", summary, DescribeConsent(order.Agreed)); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

var TaskNames = map[engine.Task]i18n.Format{
	engine.Sync: "sync", engine.Verify: "verify", engine.Repair: "repair", engine.Rebuild: "rebuild", engine.Scan: "scan",
}

func DescribeConsent(agreed []string) i18n.Text {
	if len(agreed) == 0 {
		return i18n.Text{}
	}
	return i18n.New("Agreed to %s.", i18n.Settings(agreed))
}

// Cancel stops a run. A running run takes a moment to stop, and may still succeed if it was already committing.
func (s Runs) Cancel(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		run, err := runByID(tx, id)
		if err != nil || run.Status.Finished() {
			return err
		}
		if err := s.app.Runner.Cancel(tx, id, Actor(ctx).Login); err != nil {
			return err
		}
		return s.app.Record(tx, AreaJob, run.Job.Name, "Cancelled run %s.", id)
	})
}

// RunQuery filters and sorts runs. The sort keys are "id" and "date". The search matches the name or target of a run's job.
type RunQuery struct {
	Query
	Job       string        `form:"job"`
	Status    models.Status `form:"status"`
	Task      engine.Task   `form:"task"`
	Migration string        `form:"migration"`
	Owner     string        `form:"owner"`
	Backfill  int64         `form:"backfill"`
	// From and To are business dates, both included.
	From string `form:"from"`
	To   string `form:"to"`

	// keepsStreams includes the successful and cancelled runs of real-time jobs, which a list otherwise hides.
	keepsStreams bool
}

var (
	tasks      = []engine.Task{"", engine.Sync, engine.Stream, engine.Verify, engine.Repair, engine.Rebuild, engine.Scan, engine.CleanUp}
	runListing = Listing{Sorts: map[string]string{"id": "id", "date": "business_date"}, Order: "-id", countAhead: 450}
	statuses   = []models.Status{
		"", models.Waiting, models.Queued, models.Running, models.Succeeded, models.Failed, models.Cancelled, models.Skipped,
	}
)

// List returns runs, the newest first. If the query has a range of dates, the default order is the newest business date first.
func (s Runs) List(ctx context.Context, q RunQuery) (Page[models.Run], error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return Page[models.Run]{}, err
	}
	query, err := q.apply(s.app.DB.Read(ctx))
	if err != nil {
		return Page[models.Run]{}, err
	}
	if q.Sort == "" && q.From+q.To != "" {
		q.Sort = "-date"
	}
	page, err := FindPage[models.Run](query, runListing, q.Query, WithJob)
	return page, cmp.Or(err, PrepareRuns(ctx, s.app.DB.Read(ctx), PointersTo(page.Items)...))
}

// Latest returns a job's newest runs. It includes real-time runs, because a real-time job may have no others.
func (s Runs) Latest(ctx context.Context, job string, count int) ([]models.Run, error) {
	page, err := s.List(ctx, RunQuery{Query: Query{Size: count}, Job: job, keepsStreams: true})
	return page.Items, err
}

func (q RunQuery) apply(tx *gorm.DB) (*gorm.DB, error) {
	var problems fault.Fields
	if !slices.Contains(statuses, q.Status) {
		problems.Add("status", "Choose one of: %s.", "waiting, queued, running, succeeded, failed, cancelled, skipped")
	}
	if !slices.Contains(tasks, q.Task) {
		problems.Add("task", "Choose one of: %s.", "sync, stream, verify, repair, rebuild, scan")
	}
	query := WhereSet(tx.Scopes(models.OfLiveJobs), q.statusCondition(), q.Status)
	query = WhereSet(query, "task = ?", q.Task)
	if q.Task == "" && !q.keepsStreams {
		// A real-time job runs every few minutes, and its runs would push all other runs off the page.
		query = query.Where("task <> ? OR status NOT IN ?", engine.Stream, []models.Status{models.Succeeded, models.Cancelled})
	}
	query = WhereSet(query, InMigration, q.Migration)
	query = WhereSet(query, "job_id IN (SELECT id FROM jobs WHERE owner = ?)", NormalLogin(q.Owner))
	query = WhereSet(query, "business_date >= ?", ValidateDate(&problems, "from", q.From))
	query = WhereSet(query, "business_date <= ?", ValidateDate(&problems, "to", q.To))
	if q.Task != "" && q.Task != engine.Sync {
		// The literal lets both databases use the partial index runs_checks.
		query = query.Where("task <> 'sync'")
	}
	if q.Backfill != 0 {
		query = query.Where("backfill_id = ?", q.Backfill)
	}
	if search := strings.TrimSpace(q.Search); search != "" && len(search) <= maxSearchBytes {
		query = query.Where("job_id IN (?)", JobListing.matching(tx.Model(&models.Job{}).Select("id"), search))
	}
	if q.Job != "" {
		job, err := models.JobByName(tx, q.Job)
		if err != nil {
			return nil, err
		}
		query = query.Where("job_id = ?", job.ID)
	}
	return query, problems.Err()
}

// statusCondition returns the SQL condition for the status filter, written to make SQLite choose a good index. SQLite does not
// know that nearly all runs succeed, or that one job has few runs. `status || ”` keeps it from using an index on status, and the
// literal 'succeeded' lets it use the partial index runs_unsuccessful.
func (q RunQuery) statusCondition() string {
	if q.Status == models.Succeeded || q.Job != "" {
		return "status || '' = ?"
	}
	return "status = ? AND status <> 'succeeded'"
}

// Exist reports whether there is any run.
func (s Runs) Exist(ctx context.Context) (exist bool, err error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return false, err
	}
	err = s.app.DB.Read(ctx).Raw("SELECT EXISTS (SELECT 1 FROM runs)").Scan(&exist).Error
	return exist, err
}

// ValidateDate adds a problem at path unless date is empty or a valid YYYYMMDD. It returns date.
func ValidateDate(problems *fault.Fields, path, date string) string {
	if date != "" {
		_, err := params.ScheduledFor(date, time.UTC)
		problems.Include(path, err)
	}
	return date
}

func WithJob(tx *gorm.DB) *gorm.DB {
	return tx.Preload("Job", func(tx *gorm.DB) *gorm.DB { return tx.Unscoped().Omit("state") })
}

func runByID(tx *gorm.DB, id int64) (models.Run, error) {
	return models.RunByID(tx.Scopes(models.OfLiveJobs, WithJob), id)
}

// Get returns one run, whose Job also has its Source and Target.
func (s Runs) Get(ctx context.Context, id int64) (models.Run, error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return models.Run{}, err
	}
	run, err := runByID(s.app.DB.Read(ctx).Preload("Job.Source").Preload("Job.Target"), id)
	if err != nil {
		return run, err
	}
	if run.ReadsUpload(*run.Job) {
		var files int64
		err = s.app.DB.Read(ctx).Model(&models.Upload{}).Where("run_id = ?", id).Count(&files).Error
		run.LacksFile = files == 0
	}
	err = cmp.Or(err, PrepareRuns(ctx, s.app.DB.Read(ctx), &run))
	return run, err
}

// AfterRestore is the code of the warning that, after a restore from a backup, a run may add rows which the target already has.
const AfterRestore = runner.AfterRestore

// passUpload hands an uploaded file from an earlier run to the run that repeats it, if the file is still waiting.
func passUpload(tx *gorm.DB, from, to int64) error {
	return tx.Model(&models.Upload{}).Where("run_id = ?", from).UpdateColumn("run_id", to).Error
}
