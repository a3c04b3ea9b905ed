// Package services builds every service of an install, for pages, the API and commands to call.
package services

import (
	"context"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/app/uploads"
)

// Core is the part of app.App that pages and commands may use. It leaves out the database and the runner.
type Core interface {
	Audit() app.Audit
	Backfills() app.Backfills
	Bulk() app.Bulk
	Connections() app.Connections
	Jobs() app.Jobs
	Runs() app.Runs
	Sensitive() app.Sensitive
	Streams() app.Streams

	ConsoleURL(ctx context.Context) (string, error)
	SetConsoleURL(ctx context.Context, console string) error
	Metrics(ctx context.Context) (app.Metrics, error)
	Workers(ctx context.Context) ([]app.Worker, error)
}

// Set is every service of one install.
type Set struct {
	Core

	people     access.People
	tokens     access.Tokens
	links      access.Links
	alerts     alerts.Service
	catalog    catalog.Tables
	categories catalog.Categories
	queries    catalog.Queries
	uploads    uploads.Service
	intakes    intakes.Service
	migrations migration.Service
	drafts     migration.Drafts
	files      jobfile.Files
	imports    jobfile.Imports
	days       overview.Service
}

// New builds the services on an App. Call it once, before the runner starts, because the services register hooks and
// background tasks. Hooks are called in the order in which the services are built here.
func New(a *app.App) *Set {
	s := &Set{Core: a}
	s.people = access.NewPeople(a)
	s.tokens = access.NewTokens(a)
	s.links = access.NewLinks(a)
	s.alerts = alerts.New(a)
	s.catalog = catalog.NewTables(a)
	s.categories = catalog.NewCategories(a)
	s.queries = catalog.NewQueries(a)
	s.uploads = uploads.New(a)
	s.intakes = intakes.New(a, s.tokens)
	s.migrations = migration.New(a)
	s.drafts = migration.NewDrafts(a, s.migrations)
	s.files = jobfile.NewFiles(a, s.migrations)
	s.imports = jobfile.NewImports(a, s.files)
	s.days = overview.New(a)
	return s
}

// People returns the accounts.
func (s *Set) People() access.People { return s.people }

// Tokens returns the API tokens.
func (s *Set) Tokens() access.Tokens { return s.tokens }

// Links returns the one-time links for joining and for resetting a password.
func (s *Set) Links() access.Links { return s.links }

// Alerts returns the alert channels.
func (s *Set) Alerts() alerts.Service { return s.alerts }

// Catalog returns the catalog's tables.
func (s *Set) Catalog() catalog.Tables { return s.catalog }

// Categories returns the catalog's tree of categories.
func (s *Set) Categories() catalog.Categories { return s.categories }

// Queries returns the SQL queries that editors run.
func (s *Set) Queries() catalog.Queries { return s.queries }

// Uploads returns the uploaded files that wait to be loaded.
func (s *Set) Uploads() uploads.Service { return s.uploads }

// Intakes returns the connections that log events are pushed to.
func (s *Set) Intakes() intakes.Service { return s.intakes }

// Migrations returns the saved migrations.
func (s *Set) Migrations() migration.Service { return s.migrations }

// Drafts returns the wizard's unfinished migrations.
func (s *Set) Drafts() migration.Drafts { return s.drafts }

// Files returns the service that applies and exports job files.
func (s *Set) Files() jobfile.Files { return s.files }

// Imports returns the service that imports DataX and DataWorks jobs.
func (s *Set) Imports() jobfile.Imports { return s.imports }

// Days returns the status of jobs by business date.
func (s *Set) Days() overview.Service { return s.days }
