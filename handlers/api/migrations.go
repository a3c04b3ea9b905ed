package api

import (
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Migration is a saved migration. It is made and changed by applying a job file.
type Migration struct {
	Name       string         `json:"name"`
	Version    int            `json:"version"`
	Definition spec.Migration `json:"definition"`
	Tables     int            `json:"tables"`
	// Counts has the number of tables by the status of their last sync. Tables with no sync are counted under "".
	Counts map[models.Status]int `json:"counts"`
	// Differing counts the tables that are known to differ from their sources. Counts does not count these as succeeded.
	Differing int `json:"differing,omitempty"`
	// Partial summarises the tables whose runs can succeed without comparing every row.
	Partial   app.Comparisons  `json:"partial,omitzero"`
	NewTables []spec.TableName `json:"new_tables,omitempty"`
	UpdatedAt time.Time        `json:"updated_at"`
}

func migrationOf(m migration.Summary) Migration {
	return Migration{
		Name: m.Name, Version: m.Version, Definition: m.Spec, Tables: m.Total,
		Counts: m.Counts, NewTables: m.Unseen, UpdatedAt: m.UpdatedAt,
		Differing: m.Differing, Partial: m.Partial,
	}
}

// MigrationPlan is the jobs that a migration's rules make from its source as it is now.
type MigrationPlan struct {
	Name   string         `json:"name"`
	Rows   int64          `json:"estimated_rows"`
	Bytes  int64          `json:"estimated_bytes"`
	Tables []PlannedTable `json:"tables"`
	// Clashes lists the problems that must be fixed before the migration can be saved again.
	Clashes []fault.Field `json:"clashes,omitempty"`
	Notice  i18n.Text     `json:"notice,omitzero"`
	// Edits is the effect of the planned jobs on the rows that are already loaded.
	Edits []app.TablesEdit `json:"edits,omitempty"`
}

// PlannedTable is one table of a MigrationPlan.
type PlannedTable struct {
	Table string `json:"table"`
	// Effect is what applying the migration again would do to the job.
	Effect planner.Effect `json:"effect"`
	Job    spec.Job       `json:"job"`
	Rows   int64          `json:"estimated_rows"`
	Reason i18n.Text      `json:"reason,omitzero"`
	DDL    string         `json:"ddl,omitempty"`
	// Excluded lists the columns that are never read. Sensitive lists the columns that look sensitive and are copied unmasked.
	Excluded  []string `json:"excluded,omitempty"`
	Masked    []string `json:"masked,omitempty"`
	HeldBack  []string `json:"held_back,omitempty"`
	Sensitive []string `json:"sensitive,omitempty"`
	// Findings give the kind and the reason for each of Sensitive.
	Findings []sensitive.Finding `json:"findings,omitempty"`
	// Lingering columns hold old values that the column rules now exclude or mask.
	Lingering []string    `json:"lingering,omitempty"`
	Problem   i18n.Text   `json:"problem,omitzero"`
	Warnings  []i18n.Text `json:"warnings,omitempty"`
}

func migrationPlanOf(p migration.Plan, err error) (MigrationPlan, error) {
	if err != nil {
		return MigrationPlan{}, err
	}
	planned := MigrationPlan{Name: p.Definition.Name, Notice: p.Notice, Edits: p.Edits,
		Tables: convert(p.Tables, func(t *planner.Table) PlannedTable {
			return PlannedTable{
				Table: t.Name, Effect: t.Effect(), Job: t.Job, Rows: t.Shape.Rows, Reason: t.Reason, DDL: t.DDL(),
				Excluded:  t.Fates.Named(planner.Excluded, planner.Protected),
				Masked:    t.Fates.Named(planner.Masked),
				HeldBack:  t.Fates.Named(planner.HeldBack),
				Sensitive: t.Screening.Sensitive(), Findings: t.Screening.Exposed(),
				Lingering: t.Lingering(), Problem: t.Problem, Warnings: t.Warnings,
			}
		})}
	planned.Rows, planned.Bytes = p.Size()
	if p.Fault != nil {
		planned.Clashes = fault.From(p.Fault).Fields
	}
	return planned, nil
}

// Round is the runs that one request created for a migration's jobs. If no table needed a run, Total is 0.
type Round struct {
	migration.Round
	Total    int                   `json:"total"`
	Counts   map[models.Status]int `json:"counts"`
	Rows     int64                 `json:"rows_written"`
	Finished bool                  `json:"finished"`
	// Failures lists the runs that did not succeed, and Notices the runs that succeeded with a warning. Both are empty until
	// Finished is true.
	Failures []Run `json:"failures,omitempty"`
	Notices  []Run `json:"notices,omitempty"`
}

func roundOf(s migration.RoundStatus, err error) (Round, error) {
	return Round{
		Round: s.Round, Total: s.Total, Counts: s.Counts, Rows: s.Rows, Finished: s.Unfinished() == 0,
		Failures: convert(s.Failures, runOf), Notices: convert(s.Notices, runOf),
	}, err
}

type roundQuery struct {
	migration.Round
	LongPoll
}

func init() {
	getMigration := func(c call, _ none) (Migration, error) {
		found, err := c.Migrations().Get(c, c.name)
		return migrationOf(found), err
	}
	handle("GET /migrations", "listMigrations", "List migrations", func(c call, in app.Query) (app.Page[Migration], error) {
		page, err := c.Migrations().List(c, in)
		return convertPage(page, migrationOf), err
	})
	handle("GET /migrations/:name", "getMigration", "Get a migration", getMigration)
	handle("DELETE /migrations/:name", "deleteMigration", "Delete a migration and its jobs; their targets stay",
		func(c call, _ none) (none, error) {
			return none{}, c.Migrations().Delete(c, c.name)
		})
	handle("GET /migrations/:name/plan", "planMigration", "Show each table's job, and which columns leave the database",
		func(c call, _ none) (MigrationPlan, error) {
			return migrationPlanOf(c.Migrations().Plan(c, c.name))
		})
	handle("POST /migrations/:name/look", "lookForTables", "Look for new tables now", func(c call, in none) (Migration, error) {
		if _, err := c.Migrations().Look(c, c.name); err != nil {
			return Migration{}, err
		}
		return getMigration(c, in)
	})
	handle("POST /migrations/:name/pause", "pauseMigration", "Stop the scheduled runs of a migration's jobs",
		func(c call, _ none) (none, error) {
			return none{}, c.Migrations().SetPaused(c, c.name, true)
		})
	handle("POST /migrations/:name/resume", "resumeMigration", "Resume the scheduled runs of a migration's jobs",
		func(c call, _ none) (none, error) {
			return none{}, c.Migrations().SetPaused(c, c.name, false)
		})
	handle("POST /migrations/:name/runs", "startRound", "Sync, verify, repair or rebuild a migration's targets",
		func(c call, in migration.RunRequest) (Round, error) {
			return roundOf(c.Migrations().Start(c, c.name, in))
		})
	handle("GET /migrations/:name/runs", "getRound", "Get a round of runs, waiting up to wait seconds for it to finish", func(c call, in roundQuery) (Round, error) {
		return roundOf(c.Migrations().Wait(c, c.name, in.Round, in.duration()))
	})
	handle("POST /migrations/:name/cancel", "cancelMigration", "Cancel a migration's unfinished runs", func(c call, _ none) (none, error) {
		return none{}, c.Migrations().Cancel(c, c.name)
	})
	handle("POST /migrations/:name/backfills", "backfillMigration", "Run a migration's jobs over a range of business dates",
		func(c call, in app.BackfillRequest) (Backfill, error) {
			return backfillOf(c.Migrations().Backfill(c, c.name, in))
		})
	handle("POST /migrations/:name/backfills/preview", "previewMigrationBackfill", "List the runs that a backfill would make",
		func(c call, in app.BackfillRequest) (List[app.PlannedRun], error) {
			return listOf(c.Migrations().PreviewBackfill(c, c.name, in))
		})
}
