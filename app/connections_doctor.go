package app

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/doctor"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// examineTask names a background task. The name is stored in the database, so it must not change.
const examineTask = "connections.examine"

// Examination is the report of `maxsync doctor`, which tries on scratch tables everything that MaxSync needs from a MaxCompute
// project. The report holds no secret, and no row of any real table.
type Examination struct {
	Connection string `json:"connection"`
	// OK is true once the examination has finished and no step has failed.
	OK      bool      `json:"ok"`
	AskedAt time.Time `json:"asked_at"`
	// FinishedAt is nil while the examination is running. ExpectedSteps is 0 until its first steps have been stored.
	FinishedAt    *time.Time `json:"finished_at,omitempty"`
	ExpectedSteps int        `json:"expected_steps"`
	// Outdated is true if the connection has been edited since the examination.
	Outdated bool `json:"outdated,omitempty"`
	probe.Report
}

// Summary counts the steps that passed, gave a warning and failed.
func (e Examination) Summary() i18n.Text {
	var faults, warnings int
	for _, step := range e.Steps {
		if step.Fault != nil {
			faults++
		} else if step.Warning {
			warnings++
		}
	}
	return i18n.New("%d passed, %d to note, %d failed.", len(e.Steps)-faults-warnings, warnings, faults)
}

// Text formats the report as a text file.
func (e Examination) Text(lang i18n.Lang) string {
	title := i18n.New("Examination of the MaxCompute connection %s, begun at %s", e.Connection, e.AskedAt.UTC().Format(time.RFC3339))
	lines := []string{title.In(lang), ""}
	for _, step := range e.Steps {
		lines = append(lines, StepText(step, lang))
	}
	return strings.Join(append(lines, "", e.Summary().In(lang), ""), "\n")
}

// StepText formats one step of a connection test or examination: ✓, ! or ✗, the step's name and result, and any SQL statement
// that an admin should run.
func StepText(step probe.Step, lang i18n.Lang) string {
	mark, result := "✓", step.Result.In(lang)
	if step.Fault != nil {
		mark, result = "✗", step.Fault.In(lang)
	} else if step.Warning {
		mark = "!"
	} else if step.Unavailable {
		mark = "–"
	}
	text := strings.TrimSpace(mark + " " + step.Name.In(lang) + "  " + result)
	if step.Statement != "" {
		text += "\n  " + step.Statement
	}
	return text
}

func projectByName(tx *gorm.DB, name string) (models.Connection, error) {
	saved, err := models.ConnectionByName(tx, name)
	if err == nil && !saved.Type.Driver().Target {
		err = fault.New(fault.Invalid, "%s is not a MaxCompute connection.", saved.Name)
	}
	return saved, err
}

// StartExamination starts examining a MaxCompute project in the background, unless an examination is already running. It creates
// and drops scratch tables in the project, and takes some minutes on the real service.
func (s Connections) StartExamination(ctx context.Context, name string) error {
	return s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		saved, err := projectByName(tx, name)
		if err != nil {
			return err
		}
		// Request the task even if an examination seems to be running, because its task may have been abandoned.
		var going int64
		err = errors.Join(
			unfinishedExamination(tx, saved.ID).Count(&going).Error,
			s.app.Runner.Later(tx, examineTask, fmt.Sprint(saved.ID), 0),
		)
		if err != nil || going > 0 {
			return err
		}
		return errors.Join(
			tx.Save(&models.Examination{ConnectionID: saved.ID, ConnectionVersion: saved.Version, AskedAt: s.app.Now()}).Error,
			s.app.Record(tx, AreaConnection, saved.Name, "Examined the project on scratch tables."))
	})
}

func unfinishedExamination(tx *gorm.DB, connectionID int64) *gorm.DB {
	return tx.Model(&models.Examination{}).Where("connection_id = ? AND finished_at IS NULL", connectionID)
}

// Examination returns a project's latest examination as soon as it has finished, or its current state when the timeout passes.
func (s Connections) Examination(ctx context.Context, name string, timeout time.Duration) (found Examination, err error) {
	if err := Require(ctx, models.Editor); err != nil {
		return found, err
	}
	err = s.app.await(ctx, timeout, func() (bool, error) {
		tx := s.app.DB.Read(ctx)
		saved, err := projectByName(tx, name)
		if err != nil {
			return false, err
		}
		row, err := models.Take[models.Examination](tx.Where("connection_id = ?", saved.ID), "%s has not been examined yet.", saved.Name)
		found = Examination{
			Connection: saved.Name, OK: row.FinishedAt != nil && row.Report.Err() == nil, AskedAt: row.AskedAt, FinishedAt: row.FinishedAt,
			ExpectedSteps: row.ExpectedSteps, Outdated: row.ConnectionVersion != saved.Version, Report: row.Report,
		}
		return row.FinishedAt != nil, err
	})
	return found, err
}

// Examine starts an examination and waits for it to finish, however long that takes.
func (s Connections) Examine(ctx context.Context, name string) (found Examination, err error) {
	for err = s.StartExamination(ctx, name); err == nil && found.FinishedAt == nil; {
		found, err = s.Examination(ctx, name, MaxWait)
	}
	return found, err
}

// examine is the background task that examines the connection whose id is arg. After a restart or crash it starts from the
// beginning.
func (s Connections) examine(ctx context.Context, arg string) error {
	id, err := strconv.ParseInt(arg, 10, 64)
	if err != nil {
		return err
	}
	var saved models.Connection
	awaited := unfinishedExamination(s.app.DB.Read(ctx), id).Select("connection_id")
	if found := s.app.DB.Read(ctx).Where("id IN (?)", awaited).Find(&saved); found.RowsAffected == 0 {
		return found.Error
	}
	store := func(report probe.Report, steps int, finished *time.Time) error {
		row := models.Examination{ConnectionVersion: saved.Version, FinishedAt: finished, ExpectedSteps: steps, Report: report}
		return unfinishedExamination(s.app.DB.Write(ctx), id).
			Select("connection_version", "finished_at", "expected_steps", "report").UpdateColumns(&row).Error
	}
	connection, err := s.app.DB.Decrypt(saved)
	if err != nil {
		return store(probe.Report{Steps: []probe.Step{{Name: i18n.New("Check the keys"), Fault: Shown(ctx, err)}}}, 1, new(s.app.Now()))
	}
	report := doctor.Examine(ctx, connection, doctor.Options{
		RetryDelay: s.app.Runner.Tuning.RetryDelay,
		// A failure to store progress is harmless, because the next step stores the whole report again.
		Progress: func(soFar probe.Report, steps int) { _ = store(soFar, steps, nil) },
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return store(report, len(report.Steps), new(s.app.Now()))
}
