package api

import (
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Job is a saved job.
type Job struct {
	Name       string     `json:"name"`
	Version    int        `json:"version"`
	Definition spec.Job   `json:"definition"`
	NextDueAt  *time.Time `json:"next_due_at,omitempty"`
	LastRun    *Run       `json:"last_run,omitempty"`
	// Changes lists the column changes that wait for a decision. Lingering lists the target columns that need a rebuild to remove
	// excluded values.
	Changes   []plan.ColumnChange `json:"changes,omitempty"`
	Lingering []string            `json:"lingering,omitempty"`
	Health    models.Health       `json:"health,omitzero"`
	UpdatedAt time.Time           `json:"updated_at"`
	// Notice and Edit are only in the answer to a save.
	Notice i18n.Text   `json:"notice,omitzero"`
	Edit   engine.Edit `json:"edit,omitzero"`
}

func jobOf(j models.Job) Job {
	job := Job{
		Name: j.Name, Version: j.Version, Definition: j.Spec, NextDueAt: j.NextDueAt,
		Changes: j.Changes, Lingering: j.Lingering, Health: j.Health, UpdatedAt: j.UpdatedAt,
	}
	if j.LastRun != nil {
		job.LastRun = new(runOf(*j.LastRun))
		job.LastRun.Job = j.Name
	}
	return job
}

func savedJobOf(saved app.SavedJob, err error) (Job, error) {
	job := jobOf(saved.Job)
	job.Notice, job.Edit = saved.Notice, saved.Edit
	return job, err
}

// Decisions is a person's decisions about changes in a job's source columns.
type Decisions struct {
	Decisions []plan.Decision `json:"decisions"`
}

type jobDraft struct {
	// Saved names the saved job that the definition is an edit of, if any.
	Saved      string   `json:"saved,omitempty"`
	Definition spec.Job `json:"definition"`
	Date       string   `json:"date,omitempty"`
}

type onDate struct {
	Date string `form:"date"`
}

type pageNumber struct {
	Page int `form:"page"`
}

type versionNumber struct {
	Version int `json:"version"`
}

type aroundJob struct {
	Job string `form:"job"`
}

type schedule struct {
	Schedule   string `form:"schedule"`
	Connection string `form:"connection"`
}

func init() {
	save := func(c call, in app.JobEdit) (Job, error) {
		in.Name = c.name
		return savedJobOf(c.Jobs().Save(c, in))
	}
	handle("GET /jobs", "listJobs", "List jobs", func(c call, in app.JobQuery) (app.Page[Job], error) {
		page, err := c.Jobs().List(c, in)
		return convertPage(page, jobOf), err
	})
	handle("POST /jobs", "createJob", "Make a job", save)
	handle("GET /jobs/:name", "getJob", "Get a job", func(c call, _ none) (Job, error) {
		job, err := c.Jobs().Get(c, c.name)
		return jobOf(job), err
	})
	handle("PUT /jobs/:name", "updateJob", "Change the version that you read", save)
	handle("DELETE /jobs/:name", "deleteJob", "Delete a job and its runs; its target stays", func(c call, _ none) (none, error) {
		return none{}, c.Jobs().Delete(c, c.name)
	})
	handle("POST /jobs/:name/copy", "copyJob", "Copy a job to another name and target table", func(c call, in app.JobCopy) (Job, error) {
		return savedJobOf(c.Jobs().Copy(c, c.name, in))
	})
	handle("POST /jobs/:name/pause", "pauseJob", "Stop a job's scheduled runs", func(c call, _ none) (none, error) {
		return none{}, c.Jobs().SetPaused(c, c.name, true)
	})
	handle("POST /jobs/:name/resume", "resumeJob", "Resume a job's scheduled runs", func(c call, _ none) (none, error) {
		return none{}, c.Jobs().SetPaused(c, c.name, false)
	})
	handle("GET /jobs/:name/versions", "listVersions", "List a job's versions, with what each changed",
		func(c call, in pageNumber) (app.Page[app.Version], error) {
			return c.Jobs().Versions(c, c.name, in.Page)
		})
	handle("POST /jobs/:name/restore", "restoreVersion", "Save an earlier version as a new one",
		func(c call, in versionNumber) (Job, error) {
			return savedJobOf(c.Jobs().Restore(c, c.name, in.Version))
		})
	handle("POST /jobs/:name/decisions", "decideColumns", "Answer changes in the source's columns",
		func(c call, in Decisions) (none, error) {
			return none{}, c.Jobs().Decide(c, c.name, in.Decisions...)
		})
	handle("GET /jobs/:name/plan", "planJob", "Show what a run would do", func(c call, in onDate) (engine.Review, error) {
		return c.Jobs().Plan(c, c.name, in.Date)
	})
	handle("POST /drafts/job/plan", "planDraft", "Show what a job would do, without saving it",
		func(c call, in jobDraft) (engine.Review, error) {
			return c.Jobs().Review(c, app.JobEdit{Name: in.Saved, Definition: in.Definition}, in.Date)
		})
	handle("POST /drafts/job/propose", "propose", "Suggest a mode, key and time columns for a table",
		func(c call, in spec.Source) (plan.Proposal, error) {
			return c.Jobs().Propose(c, in)
		})
	handle("POST /drafts/job/tables", "sqlTables", "Find the tables of a SQL job, and the jobs that it should run after", func(c call, in jobDraft) (app.SQLLineage, error) {
		return c.Jobs().SQLLineage(c, app.JobEdit{Name: in.Saved, Definition: in.Definition})
	})
	handle("POST /drafts/job/check-sql", "checkSQL", "Have MaxCompute check a SQL job without running it",
		func(c call, in jobDraft) (List[engine.StatementCheck], error) {
			return listOf(c.Jobs().CheckSQL(c, in.Definition, in.Date))
		})
	handle("POST /bulk/preview", "previewBulk", "Say what one action would do to many jobs",
		func(c call, in app.BulkRequest) (app.BulkResult, error) {
			return c.Bulk().Preview(c, in)
		})
	handle("POST /bulk", "applyBulk", "Run, pause, resume, edit or delete many jobs",
		func(c call, in app.BulkRequest) (app.BulkResult, error) {
			return c.Bulk().Apply(c, in)
		})
	handle("GET /next-times", "nextTimes", "The next five times of a schedule, in a connection's zone",
		func(c call, in schedule) (List[time.Time], error) {
			return listOf(c.Jobs().NextTimes(c, in.Schedule, in.Connection))
		})
	handle("GET /graph", "graph", "The dependency graph, whole or around one job", func(c call, in aroundJob) (List[app.GraphNode], error) {
		return listOf(c.Jobs().Graph(c, in.Job))
	})
}
