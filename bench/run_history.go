package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

const (
	failEvery        = 100
	jobsPerMigration = 100
)

//go:embed history.sql
var historySQL string

// past describes a run history to generate: the number of nightly jobs, the nights that each has run, and the log lines of the
// first run.
type past struct{ jobs, nights, lines int }

// seed creates an install with the generated run history, and with a job file's connections and jobs. It returns the last business
// date.
func (p past) seed(ctx context.Context, store models.Options, file spec.File) (yesterday time.Time, err error) {
	log.Printf("making the history of %d jobs", p.jobs)
	install, err := web.Open(ctx, web.Config{Store: store})
	if err != nil {
		return yesterday, err
	}
	_, err = install.App.Files().Apply(app.AsOperator(ctx), file)
	if err := errors.Join(err, install.Close()); err != nil {
		return yesterday, err
	}
	db, err := models.Open(ctx, store)
	if err != nil {
		return yesterday, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	yesterday = time.Now().In(file.Connections[0].Zone()).AddDate(0, 0, -1)
	values := map[string]any{"days": p.nights, "yesterday": yesterday.Format(time.DateOnly), "every": failEvery, "lines": p.lines}
	for name, value := range map[string]any{
		"result": engine.Result{Mode: spec.Replace, Counts: engine.Counts{Read: 1000, Written: 1000}, TargetRows: 1000},
		"error":  fault.Error{Kind: fault.Network, Message: i18n.Raw("The source could not be reached.")},
	} {
		encoded, _ := json.Marshal(value)
		values[name] = string(encoded)
	}
	return yesterday, db.Tx(ctx, func(tx *gorm.DB) error {
		err := errors.Join(tx.Exec("PRAGMA cache_size = -400000").Error, p.addNightlyJobs(tx, file.Jobs[0]))
		for statement := range strings.SplitSeq(strings.TrimSuffix(historySQL, ";\n"), ";\n") {
			if err == nil {
				err = tx.Exec(statement+" -- @days", values).Error
			}
		}
		return err
	})
}

// addNightlyJobs inserts the scheduled jobs without a next due time, so that none of them starts during the benchmark.
func (p past) addNightlyJobs(tx *gorm.DB, like spec.Job) error {
	model, err := models.JobByName(tx, like.Name)
	if err != nil {
		return err
	}
	jobs := make([]models.Job, p.jobs)
	for n := range jobs {
		like.Name, like.Schedule, like.Target.Partition = fmt.Sprintf("job_%04d", n), "0 0 * * *", "pt=${bizdate}"
		like.Target.Table = like.Name
		jobs[n] = models.Job{
			Name: like.Name, Spec: like, Version: 1, SourceID: model.SourceID, TargetID: model.TargetID,
			TargetKey:   models.TargetKey(model.Target.Spec, like.Name),
			MigrationID: new(int64(1 + n/jobsPerMigration)), CreatedAt: time.Now().AddDate(0, 0, -p.nights-1),
		}
	}
	return tx.Create(&jobs).Error
}
