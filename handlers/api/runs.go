package api

import (
	"fmt"
	"io"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Run is one execution of a job for one business date.
type Run struct {
	ID           int64          `json:"id"`
	Job          string         `json:"job"`
	JobVersion   int            `json:"job_version"`
	Task         engine.Task    `json:"task"`
	Trigger      models.Trigger `json:"trigger"`
	StartedBy    string         `json:"started_by,omitempty"`
	BackfillID   *int64         `json:"backfill_id,omitempty"`
	BusinessDate string         `json:"business_date"`
	Agreed       []string       `json:"agreed,omitempty"`
	Status       models.Status  `json:"status"`
	// Warning marks a success with rejected rows or notices.
	Warning bool `json:"warning,omitempty"`
	// Reason says why the run waits, or was skipped or cancelled.
	WaitsFor    models.Wait     `json:"waits_for,omitempty"`
	Reason      i18n.Text       `json:"reason,omitzero"`
	Notes       []i18n.Text     `json:"notes,omitempty"`
	Attempt     int             `json:"attempt"`
	Progress    engine.Progress `json:"progress,omitzero"`
	Steps       []models.Step   `json:"steps,omitempty"`
	Result      *engine.Result  `json:"result,omitempty"`
	Error       *fault.Error    `json:"error,omitempty"`
	ScheduledAt time.Time       `json:"scheduled_at"`
	CreatedAt   time.Time       `json:"created_at"`
	StartedAt   *time.Time      `json:"started_at,omitempty"`
	FinishedAt  *time.Time      `json:"finished_at,omitempty"`
}

func runOf(r models.Run) Run {
	run := Run{
		ID: r.ID, JobVersion: r.JobVersion, Task: r.Task, Trigger: r.Trigger, StartedBy: r.StartedBy, BackfillID: r.BackfillID,
		BusinessDate: r.BusinessDate, Agreed: r.Agreed, Status: r.Status, Warning: r.Warning, WaitsFor: r.WaitsFor, Reason: r.Reason,
		Notes: r.Notes, Attempt: r.Attempt, Progress: r.Progress, Steps: r.Steps, Result: r.Result, Error: r.Error,
		ScheduledAt: r.ScheduledAt, CreatedAt: r.CreatedAt, StartedAt: r.StartedAt, FinishedAt: r.FinishedAt,
	}
	if r.Job != nil {
		run.Job = r.Job.Name
	}
	return run
}

// Started is the run that was requested, with the runs that were created for its downstream jobs.
type Started struct {
	Run
	Followers []Run `json:"followers,omitempty"`
}

func startedOf(runs []models.Run, err error) (Started, error) {
	if err != nil {
		return Started{}, err
	}
	return Started{Run: runOf(runs[0]), Followers: convert(runs[1:], runOf)}, nil
}

// Log is a page of one attempt's log. If Run has finished and More is not set, no line is still to come.
type Log struct {
	Run     Run       `json:"run"`
	Attempt int       `json:"attempt"`
	Lines   []LogLine `json:"lines"`
	More    bool      `json:"more"`
	Length  int64     `json:"length"`
}

// LogLine is a line of a log.
type LogLine struct {
	Line    int64        `json:"line"`
	At      time.Time    `json:"at"`
	Level   engine.Level `json:"level"`
	Message i18n.Text    `json:"message"`
}

// LongPoll is how many seconds a long-polling request may wait for a change.
type LongPoll struct {
	Wait uint16 `form:"wait"`
}

func (p LongPoll) duration() time.Duration { return time.Duration(p.Wait) * time.Second }

type logQuery struct {
	app.LogQuery
	LongPoll
}

type attempt struct {
	Attempt int `form:"attempt"`
}

type attemptQuery struct {
	app.Query
	Attempt int `form:"attempt"`
}

func init() {
	handle("POST /jobs/:name/runs", "startRun", "Sync, verify, repair or rebuild a job's target",
		func(c call, in app.RunRequest) (Started, error) {
			return startedOf(c.Runs().Start(c, c.name, in))
		})
	handle("GET /runs", "listRuns", "List runs, the newest first", func(c call, in app.RunQuery) (app.Page[Run], error) {
		page, err := c.Runs().List(c, in)
		return convertPage(page, runOf), err
	})
	handle("GET /runs/:id", "getRun", "Get a run, waiting up to wait seconds for it to finish", func(c call, in LongPoll) (Run, error) {
		run, err := c.Runs().Wait(c, c.id, in.duration())
		return runOf(run), err
	})
	handle("POST /runs/:id/cancel", "cancelRun", "Cancel a run", func(c call, _ none) (Run, error) {
		if err := c.Runs().Cancel(c, c.id); err != nil {
			return Run{}, err
		}
		run, err := c.Runs().Get(c, c.id)
		return runOf(run), err
	})
	handle("POST /runs/:id/again", "runAgain", "Repeat a run, alone or with what follows it", func(c call, in app.Extras) (Started, error) {
		return startedOf(c.Runs().Again(c, c.id, in))
	})
	handle("GET /runs/:id/log", "getLog", "Read a page of a log, waiting up to wait seconds for new lines", readLog)
	handle("GET /runs/:id/log.txt", "downloadLog", "Download an attempt's whole log", downloadLog)
	handle("GET /runs/:id/statements", "listStatements", "List the SQL that a run sent",
		func(c call, in attemptQuery) (app.Page[engine.Statement], error) {
			page, err := c.Runs().Statements(c, c.id, in.Attempt, in.Query)
			return convertPage(page, func(s models.Statement) engine.Statement {
				return engine.Statement{OnSource: s.OnSource, SQL: s.SQL, InstanceID: s.InstanceID}
			}), err
		})
	handle("GET /runs/:id/rejects", "listRejects", "List the rows that a run rejected",
		func(c call, in attemptQuery) (app.Page[engine.Reject], error) {
			page, err := c.Runs().Rejects(c, c.id, in.Attempt, in.Query)
			return convertPage(page, func(r models.Reject) engine.Reject {
				return engine.Reject{Key: r.Key, Column: r.Column, Reason: r.Reason}
			}), err
		})
	handle("GET /ready", "ready", "Whether a table's business date has been loaded", func(c call, in app.TableDate) (app.Readiness, error) {
		return c.Runs().Ready(c, in)
	})
}

func readLog(c call, in logQuery) (Log, error) {
	log, err := c.Runs().Follow(c, c.id, in.LogQuery, in.duration())
	lines := convert(log.Lines, func(l models.LogLine) LogLine { return LogLine{l.Line, l.At, l.Level, l.Message} })
	return Log{Run: runOf(log.Run), Attempt: log.Attempt, Lines: lines, More: log.More, Length: log.Length}, err
}

func downloadLog(c call, in attempt) (download, error) {
	log, err := c.Runs().Log(c, c.id, app.LogQuery{Attempt: in.Attempt, Limit: 1})
	return download{
		filename: fmt.Sprintf("run-%d-%d.log", c.id, log.Attempt),
		write:    func(w io.Writer) error { return c.Runs().WriteLog(c, c.id, log.Attempt, w) },
	}, err
}
