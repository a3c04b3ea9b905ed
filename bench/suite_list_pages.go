package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func init() {
	register(suite{name: "lists", title: "pages, API lists and commands, as an install grows", run: runLists})
}

// The usual size of an install. team.sql adds people, tokens and audit entries in proportion to the number of nightly jobs.
const (
	usualNightlyJobs = 200
	usualNights      = 100
	usualLogLines    = 10_000
	usualTables      = 500
	usualCategories  = 100
	usualFileJobs    = 100
)

//go:embed team.sql
var teamSQL string

func runLists(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	source, err := b.generated(ctx, narrow, 1000)
	if err != nil {
		return err
	}
	jobs := max(b.scaled(usualNightlyJobs), failEvery)
	b.say("On SQLite. The usual install has %d nightly jobs with %d runs, %d audit lines, %d people, a log of %d lines, and %d tables in %d categories. "+
		"Its job file has %d jobs, and its import %d files.", jobs, jobs*b.scaled(usualNights), 100*jobs, jobs/4, b.scaled(usualLogLines),
		b.scaled(usualTables), b.scaled(usualCategories), b.scaled(usualFileJobs), b.scaled(usualDatabaseTables))
	return b.grow(ctx, func(ctx context.Context, in *install, times int) error {
		past := past{jobs: times * jobs, nights: b.scaled(usualNights), lines: times * b.scaled(usualLogLines)}
		return errors.Join(
			b.writeChains(in, source, sink, times*b.scaled(usualFileJobs)),
			b.writeImports(ctx, in, sink, times*b.scaled(usualDatabaseTables)),
			b.serveCrowded(ctx, in, source, sink, past, times))
	}, listStages)
}

func (b *bench) serveCrowded(ctx context.Context, in *install, source table, sink project, past past, times int) (err error) {
	store, job := models.Options{Dir: filepath.Join(in.dir, "data")}, source.job(sink)
	job.Name = "orders"
	file := spec.File{Connections: []spec.Connection{source.source, sink.Connection}, Jobs: []spec.Job{job}}
	yesterday, err := past.seed(ctx, store, file)
	if err != nil {
		return err
	}
	if err := seedTeam(ctx, store, sink.Name, times*b.scaled(usualTables), times*b.scaled(usualCategories)); err != nil {
		return err
	}
	in.names["yesterday"], in.names["source"], in.names["sandbox"] = yesterday.Format("20060102"), source.name, sink.Endpoint
	in.server, err = b.serve(ctx, store.Dir)
	return err
}

func seedTeam(ctx context.Context, store models.Options, project string, tables, categories int) (err error) {
	db, err := models.Open(ctx, store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	connection, err := models.ConnectionByName(db.Read(ctx), project)
	if err != nil {
		return err
	}
	addTeam := func(tx *gorm.DB) error { return tx.Exec(teamSQL).Error }
	return errors.Join(fillCatalog(ctx, db, connection, tables, categories), db.Tx(ctx, addTeam))
}

// writeChains writes a job file whose jobs form dependency chains of five, each job running after the one before.
func (b *bench) writeChains(in *install, source table, sink project, jobs int) (err error) {
	var file spec.File
	for n := range jobs {
		job := source.job(sink)
		job.Name, job.Target.Table = fmt.Sprint("chained_", n), fmt.Sprint("chained_", n)
		if n%5 > 0 {
			job.After = spec.Names{fmt.Sprint("chained_", n-1)}
		}
		file.Jobs = append(file.Jobs, job)
	}
	in.names["jobs.json"], err = b.writeJSON(file)
	return err
}

// writeImports writes a file for DataX for each table of a database.
func (b *bench) writeImports(ctx context.Context, in *install, sink project, tables int) error {
	database, err := b.manyTablesOf(ctx, tables, 6, migratedRows)
	if err != nil {
		return err
	}
	paths := make([]string, tables)
	for n := range paths {
		t := table{shape{name: fmt.Sprintf("t%04d_data", n)}, database.Connection(zone)}
		written, err := b.dataxFile(t, sink, 1)
		paths[n] = filepath.Join(in.dir, t.name+".json")
		if err := errors.Join(err, os.Rename(written, paths[n])); err != nil {
			return err
		}
	}
	in.names["files"] = strings.Join(paths, " ")
	return nil
}

// findNames looks up the generated names that steps need: {group}, a group on the overview page, and {table}, a catalog table.
func findNames(_ context.Context, in *install) error {
	for _, wanted := range []struct{ name, path, pattern string }{
		{"group", "/api/v1/overview", `"key":"(\w+)"`},
		{"table", "/catalog", `/catalog/tables/([\w.]+)`},
	} {
		page, _, err := in.send(wanted.path, nil)
		found := regexp.MustCompile(wanted.pattern).FindStringSubmatch(page)
		if found == nil {
			return errors.Join(err, fmt.Errorf("%s names no %s", wanted.path, wanted.name))
		}
		in.names[wanted.name] = found[1]
	}
	return nil
}
