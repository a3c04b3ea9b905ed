package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pmezard/go-difflib/difflib"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// Version is one saved version of a job, with its difference from the previous version.
type Version struct {
	Version    int       `json:"version"`
	Author     string    `json:"author"`
	CreatedAt  time.Time `json:"created_at"`
	Definition spec.Job  `json:"definition"`
	// Diff is the whole definition as YAML, with removed and added lines marked.
	Diff []DiffLine `json:"diff"`
	// Edit is the effect that restoring this version would have on loaded rows. It does not consider changes of the source's
	// columns.
	Edit engine.Edit `json:"edit,omitzero"`
}

// DiffLine is one line of a Version's Diff.
type DiffLine struct {
	// Mark is "-" for a removed line, "+" for an added line, and empty for an unchanged line.
	Mark string `json:"mark,omitempty"`
	Text string `json:"text"`
}

const versionsPerPage = 20

// Versions returns a page of a job's versions, the newest first.
func (s Jobs) Versions(ctx context.Context, name string, number int) (Page[Version], error) {
	job, err := s.Get(ctx, name)
	if err != nil {
		return Page[Version]{}, err
	}
	page := Page[Version]{Total: int64(job.Version), Page: min(max(number, 1), maxPageNumber), Size: versionsPerPage}
	var rows []models.JobVersion
	query := s.app.DB.Read(ctx).Where("job_id = ?", job.ID).Order("version DESC")
	if err := query.Offset((page.Page - 1) * page.Size).Limit(page.Size + 1).Find(&rows).Error; err != nil {
		return page, err
	}
	connections, err := s.app.ConnectionsAfter(ctx, &Batch{})
	if err != nil {
		return page, err
	}
	texts := make([]string, len(rows)+1)
	for i, row := range rows {
		if texts[i], err = spec.YAML(row.Spec); err != nil {
			return page, err
		}
	}
	for i, row := range rows[:min(len(rows), page.Size)] {
		edit := restoreEffect(job, row.Spec, connections)
		page.Items = append(page.Items, Version{row.Version, row.Author, row.CreatedAt, row.Spec, diff(texts[i+1], texts[i]), edit})
	}
	return page, nil
}

func diff(before, after string) (lines []DiffLine) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	add := func(mark string, texts []string) {
		for _, text := range texts {
			lines = append(lines, DiffLine{Mark: mark, Text: strings.TrimSuffix(text, "\n")})
		}
	}
	for _, step := range difflib.NewMatcher(old, now).GetOpCodes() {
		if step.Tag == 'e' {
			add("", old[step.I1:step.I2])
			continue
		}
		add("-", old[step.I1:step.I2])
		add("+", now[step.J1:step.J2])
	}
	return lines
}

func jobVersion(tx *gorm.DB, job models.Job, version int) (models.JobVersion, error) {
	return models.Take[models.JobVersion](tx.Where("job_id = ? AND version = ?", job.ID, version),
		"%s has no version %s.", job.Name, version)
}

// Restore saves an earlier version of a job as a new version. The job keeps its current name, and stays paused or not as it is
// now.
func (s Jobs) Restore(ctx context.Context, name string, version int) (SavedJob, error) {
	if err := Require(ctx, models.Editor); err != nil {
		return SavedJob{}, err
	}
	job, err := s.Get(ctx, name)
	if err != nil {
		return SavedJob{}, err
	}
	earlier, err := jobVersion(s.app.DB.Read(ctx), job, version)
	if err != nil {
		return SavedJob{}, err
	}
	earlier.Spec.Name, earlier.Spec.Paused = job.Name, job.Paused
	return s.Save(ctx, JobEdit{Name: job.Name, Version: job.Version, Definition: earlier.Spec})
}
