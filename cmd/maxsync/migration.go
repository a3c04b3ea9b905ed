package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func init() { commands = append(commands, migrationsCommand) }

// The API collections that a command's NAME argument can refer to.
const (
	jobsCollection       = "jobs"
	migrationsCollection = "migrations"
)

// progressInterval is how often a command that waits for a migration says how far it has got.
const progressInterval = 5 * time.Second

// collectionOf returns the API collection that a name belongs to. An unknown name counts as a job's, so the next request reports
// that there is no such job.
func collectionOf(ctx context.Context, server *client, name string) (string, error) {
	_, err := get[struct{}](ctx, server, route(migrationsCollection, name), nil)
	if fault.Is(err, fault.NotFound) {
		return jobsCollection, nil
	}
	return migrationsCollection, err
}

func migrationsCommand(c *cli) *cobra.Command {
	return c.clientCommand("migrations", i18n.New("List migrations"), func(ctx context.Context, server *client, _ []string) error {
		all, err := getAll[api.Migration](ctx, server, route(migrationsCollection), url.Values{})
		if err != nil {
			return err
		}
		return c.answer(api.List[api.Migration]{Items: all}, func() {
			var rows [][]string
			for _, m := range all {
				rows = append(rows, []string{
					m.Name, m.Definition.Source.Connection, fmt.Sprint(m.Tables), fmt.Sprint(m.Counts[models.Succeeded]),
					fmt.Sprint(m.Counts[models.Failed]), fmt.Sprint(len(m.NewTables)), fmt.Sprint(m.Differing),
				})
			}
			c.table([]i18n.Format{"MIGRATION", "SOURCE", "TABLES", "SUCCEEDED", "FAILED", "NEW TABLES", "DIFFERING"}, rows)
		})
	})
}

func (c *cli) describeMigration(planned api.MigrationPlan) {
	var rows [][]string
	var statements []string
	for _, t := range planned.Tables {
		job := t.Job
		rows = append(rows, []string{t.Table, job.Target.Table, string(job.Mode),
			timeColumnText(job.Created.Column, string(job.Created.Unit)),
			timeColumnText(job.Updated.Column, string(job.Updated.Unit)), i18n.Count(t.Rows), strings.Join(t.Excluded,
				", "), strings.Join(t.Masked, ", ")})
		if t.DDL != "" {
			statements = append(statements, t.DDL)
		}
	}
	c.section("Tables to create", strings.Join(statements, "\n\n"))
	c.line("")
	c.table([]i18n.Format{"TABLE", "TARGET", "MODE", "CREATED", "UPDATED", "ROWS", "NEVER READ", "MASKED"}, rows)
	c.say("Migration %s: %d {table|tables}, about %d {row|rows}.", planned.Name, len(planned.Tables), planned.Rows)
	for _, table := range planned.Tables {
		for _, notice := range tableNotices(table) {
			c.notices(i18n.New("%s: %s", table.Table, notice))
		}
	}
	for _, clash := range planned.Clashes {
		c.notices(i18n.New("%s: %s", clash.Path, clash.Message))
	}
	c.describeTablesEdits(planned.Edits)
	c.notices(planned.Notice)
}

func timeColumnText(column, unit string) string {
	if unit == "" {
		return column
	}
	return column + " (" + unit + ")"
}

func tableNotices(table api.PlannedTable) []i18n.Text {
	notices := table.Warnings
	about := func(format i18n.Format, columns []string) {
		if len(columns) > 0 {
			notices = append(notices, i18n.New(format, strings.Join(columns, ", ")))
		}
	}
	notices = append(notices, exposureNotices(table.Findings)...)
	about("These are held back: %s", table.HeldBack)
	about("The target still holds old values of: %s", table.Lingering)
	if !table.Problem.IsZero() {
		notices = append(notices, table.Problem)
	}
	if table.Effect != planner.Unchanged {
		notices = append(notices, i18n.New("Its job will be as shown once the migration is applied again."))
	}
	return notices
}

func (c *cli) startMigration(ctx context.Context, server *client, name string, request migration.RunRequest, wait bool) error {
	path := route(migrationsCollection, name, "runs")
	round, err := post[api.Round](ctx, server, path, request)
	if err != nil {
		return err
	}
	if c.say("Started %d {run|runs} of %s.", round.Total, name); !wait || round.Total == 0 {
		return c.answer(round, func() {})
	}
	for round.Finished = false; !round.Finished; {
		query := url.Values{
			"task": {string(round.Task)}, "first": {fmt.Sprint(round.First)}, "last": {fmt.Sprint(round.Last)},
			"wait": {fmt.Sprint(progressInterval.Seconds())},
		}
		round, err = poll[api.Round](ctx, c, server, path, query)
		if ctx.Err() != nil {
			return fault.New(fault.Transient, "Stopped waiting. The runs of %s go on.", name).
				WithFix("To stop it: maxsync cancel %s", "--migration "+name)
		}
		if err != nil {
			return err
		}
		c.say("%d of %d succeeded.", round.Counts[models.Succeeded], round.Total)
	}
	return conclude(c, round, c.describeRound(round))
}

// describeRound prints the notices and failures of a migration's runs, and returns a fault that names the tables that did not
// succeed.
func (c *cli) describeRound(round api.Round) *fault.Error {
	for _, run := range round.Notices {
		for _, notice := range cmp.Or(run.Result, &engine.Result{}).Notices {
			c.notices(i18n.New("%s: %s", run.Job, notice))
		}
	}
	if len(round.Failures) == 0 {
		return nil
	}
	var jobs []string
	code := ""
	for _, run := range round.Failures {
		failure := failureOf(run)
		c.say("Run %s of %s did not succeed. %s", run.ID, run.Job, failure.In(c.lang))
		if jobs = append(jobs, run.Job); failure.Kind == fault.Consent {
			code = failure.Code
		}
	}
	return fault.New(failureOf(round.Failures[0]).Kind, "%d of %d tables did not succeed: %s.", len(jobs), round.Total,
		app.Listed(jobs)).WithCode(code)
}
