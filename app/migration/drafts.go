package migration

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobstore"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Drafts is the wizard's unfinished migrations. Any editor may continue any draft.
type Drafts struct {
	app        *app.App
	migrations Service
	surveys    *surveyCache
}

// NewDrafts returns the draft service, and registers the background task that samples a draft's tables.
func NewDrafts(a *app.App, migrations Service) Drafts {
	s := Drafts{app: a, migrations: migrations, surveys: &surveyCache{}}
	a.Runner.Handle(samplingTask, s.sample)
	return s
}

// Draft is a wizard draft with its plan. The plan has not been validated; see Drafts.Check.
type Draft struct {
	models.MigrationDraft
	Plan *planner.Plan
	// Notice, if set, says why the existing target tables could not be listed.
	Notice i18n.Text
	change *pendingSave
}

// All returns the drafts, the newest first.
func (s Drafts) All(ctx context.Context) (drafts []models.MigrationDraft, err error) {
	if err = app.Require(ctx, models.Editor); err == nil {
		err = models.WithConnections(s.app.DB.Read(ctx)).Omit("samples", "screened").Order("updated_at DESC").Find(&drafts).Error
	}
	return drafts, err
}

// Begin starts the draft of a new migration, and returns its id.
func (s Drafts) Begin(ctx context.Context, definition spec.Migration) (int64, error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return 0, err
	}
	if err := definition.Validate(); err != nil {
		return 0, err
	}
	if err := checkMigrationName(s.app.DB.Read(ctx), models.Migration{}, definition.Name); err != nil {
		return 0, err
	}
	return s.begin(ctx, models.MigrationDraft{Spec: definition})
}

// Edit starts a draft for editing a saved migration, and returns its id. The migration's new tables start out selected.
func (s Drafts) Edit(ctx context.Context, name string) (int64, error) {
	saved, err := s.migrations.named(ctx, models.Editor, name)
	if err != nil {
		return 0, err
	}
	draft := models.MigrationDraft{MigrationID: &saved.ID, MigrationVersion: saved.Version, Opened: &saved.Spec, Spec: saved.Spec}
	if err := screenMembers(s.app.DB.Read(ctx), &draft); err != nil {
		return 0, err
	}
	planner.Choose(&draft.Spec.Source, true, ownTables(saved.Unseen)...)
	return s.begin(ctx, draft)
}

func (s Drafts) begin(ctx context.Context, draft models.MigrationDraft) (int64, error) {
	survey, err := s.takeSurvey(ctx, draft.Spec)
	if err != nil {
		return 0, err
	}
	err = s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		source, sourceErr := models.ConnectionByName(tx, draft.Spec.Source.Connection)
		target, targetErr := models.ConnectionByName(tx, draft.Spec.Target.Connection)
		draft.SourceID, draft.TargetID, draft.Author, draft.UpdatedAt = source.ID, target.ID, app.Actor(ctx).Login, s.app.Now()
		if err := errors.Join(sourceErr, targetErr); err != nil {
			return err
		}
		// Delete this person's earlier drafts of the same migration that were never changed, because they hold no work.
		unchanged := tx.Where("migration_id = ? AND author = ? AND version = 0", draft.MigrationID, draft.Author)
		if err := unchanged.Delete(&models.MigrationDraft{}).Error; err != nil {
			return err
		}
		if err := tx.Create(&draft).Error; err != nil {
			return err
		}
		return tx.Create(&models.MigrationSurvey{DraftID: draft.ID, Survey: *survey}).Error
	})
	if err == nil {
		s.surveys.put(draft, survey)
	}
	return draft.ID, err
}

func (s Drafts) takeSurvey(ctx context.Context, definition spec.Migration) (*models.Survey, error) {
	// Read the version before the survey, so that an edit of the connection during the survey makes the survey out of date.
	version, sourceErr := sourceVersion(s.app.DB.Read(ctx), definition)
	e, err := s.migrations.endpointsOf(ctx, definition, &app.Batch{})
	if err != nil {
		return nil, err
	}
	survey, err := s.migrations.survey(ctx, e, definition)
	survey.SourceVersion = version
	return &survey, errors.Join(sourceErr, err)
}

// Get returns a draft with its plan. If the source connection or the list of databases has changed, it first lists the tables
// again.
func (s Drafts) Get(ctx context.Context, id int64) (Draft, error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return Draft{}, err
	}
	tx := s.app.DB.Read(ctx)
	row, err := draftByID(tx, id)
	if err != nil {
		return Draft{}, err
	}
	version, err := sourceVersion(tx, row.Spec)
	if err != nil {
		return Draft{}, err
	}
	survey, err := s.surveys.of(tx, row)
	if err != nil {
		return Draft{}, err
	}
	if survey.SourceVersion != version || !slices.Equal(survey.Databases, row.Spec.OtherDatabases()) {
		survey, err = s.resurvey(ctx, &row)
	}
	var saved models.Migration
	if err == nil && row.MigrationID != nil {
		saved, err = models.MigrationByID(tx, *row.MigrationID)
	}
	if err != nil {
		return Draft{}, err
	}
	e, err := savedEndpoints(tx, row.Spec, row.Source, row.Target)
	if err != nil {
		return Draft{}, err
	}
	change, err := planMigration(tx, saved, row.Spec, e, survey, row.Samples)
	if err != nil {
		return Draft{}, err
	}
	change.draftID = id
	return Draft{MigrationDraft: row, Plan: change.plan, Notice: survey.Notice, change: change}, nil
}

// Refresh lists the tables of the source and the target again, and clears failed samples so that they are retried.
func (s Drafts) Refresh(ctx context.Context, id int64) error {
	if err := app.Require(ctx, models.Editor); err != nil {
		return err
	}
	row, err := draftByID(s.app.DB.Read(ctx), id)
	if err == nil {
		_, err = s.resurvey(ctx, &row)
	}
	return err
}

func (s Drafts) resurvey(ctx context.Context, row *models.MigrationDraft) (*models.Survey, error) {
	before, err := s.surveys.of(s.app.DB.Read(ctx), *row)
	if err != nil {
		return nil, err
	}
	survey, err := s.takeSurvey(ctx, row.Spec)
	if err != nil {
		return nil, err
	}
	err = s.update(ctx, row.ID, func(tx *gorm.DB, current *models.MigrationDraft) error {
		maps.DeleteFunc(current.Samples, func(_ string, sample planner.Sample) bool { return sample.Problem != nil })
		if current.MigrationID == nil {
			forgetScreening(current.Screened, before, survey)
		}
		current.Surveys, current.Problem = current.Surveys+1, nil
		*row = *current
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&models.MigrationSurvey{DraftID: row.ID, Survey: *survey}).Error
	})
	if err == nil {
		s.surveys.put(*row, survey)
	}
	return survey, err
}

// forgetScreening removes from screened each table that has gained a column, so that the table is checked for sensitive columns
// again.
func forgetScreening(screened map[string]bool, before, after *models.Survey) {
	type column struct{ table, name string }
	had := map[column]bool{}
	for _, shape := range before.Shapes {
		for _, c := range shape.Fields() {
			had[column{shape.Name.Table, c.Name}] = true
		}
	}
	for _, shape := range after.Shapes {
		for _, c := range shape.Fields() {
			if !had[column{shape.Name.Table, c.Name}] {
				delete(screened, shape.Name.Table)
			}
		}
	}
}

func (s Drafts) update(ctx context.Context, id int64, work func(tx *gorm.DB, row *models.MigrationDraft) error) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		row, err := draftByID(tx, id)
		if err == nil {
			err = work(tx, &row)
		}
		if err != nil {
			return err
		}
		row.UpdatedAt = s.app.Now()
		columns := []string{
			"spec", "version", "migration_version", "opened", "collisions", "screened", "samples", "problem", "surveys", "updated_at",
		}
		return tx.Model(&row).Select(columns).UpdateColumns(&row).Error
	})
}

// Change applies edit to the draft's latest definition in a transaction, so that two quick requests cannot undo each other.
func (s Drafts) Change(ctx context.Context, id int64, edit func(*spec.Migration) error) error {
	return s.update(ctx, id, func(_ *gorm.DB, row *models.MigrationDraft) error {
		name := row.Spec.Name
		if err := edit(&row.Spec); err != nil {
			return err
		}
		row.Version++
		if row.MigrationID != nil && row.Spec.Name != name {
			return fault.At("name", "A saved migration keeps its name, which its jobs are named after.")
		}
		return row.Spec.Validate()
	})
}

// AddShards adds a group of shards to a draft. It refuses if a database of the group cannot be read, or if the shards' columns
// differ.
func (s Drafts) AddShards(ctx context.Context, draft Draft, group spec.ShardGroup) error {
	if err := app.Require(ctx, models.Editor); err != nil {
		return err
	}
	input := draft.Plan.Input
	input.Definition.Overrides, input.Definition.Source.Shards = nil, append(slices.Clip(input.Definition.Source.Shards), group)
	if err := input.Definition.Validate(); err != nil {
		return err
	}
	if len(group.Databases) > 0 {
		survey, err := s.takeSurvey(ctx, input.Definition)
		if err != nil {
			return err
		}
		e, err := savedEndpoints(s.app.DB.Read(ctx), input.Definition, draft.Source, draft.Target)
		if err != nil {
			return err
		}
		input.Shapes, input.Source = survey.Shapes, e.source
	}
	if err := planner.CheckGroup(planner.Candidates(input.Definition, input.Source, input.Shapes), group.Name); err != nil {
		return err
	}
	return s.Change(ctx, draft.ID, func(definition *spec.Migration) error {
		planner.Group(definition, group)
		return nil
	})
}

// Screened is Get, but first adds exclusions for the columns that look like credentials or ID numbers, in each table that is
// newly selected or newly sampled.
func (s Drafts) Screened(ctx context.Context, id int64) (Draft, error) {
	draft, err := s.Get(ctx, id)
	if err != nil {
		return draft, err
	}
	fresh := draft.Plan.Unscreened(draft.Screened)
	if len(fresh) == 0 {
		return draft, nil
	}
	rules := draft.Plan.Screen(draft.Screened)
	err = s.update(ctx, id, func(_ *gorm.DB, row *models.MigrationDraft) error {
		if row.Screened == nil {
			row.Screened = map[string]bool{}
		}
		for _, key := range fresh {
			row.Screened[key] = true
		}
		row.Version++
		planner.Exclude(&row.Spec.Source, rules...)
		return nil
	})
	if err != nil {
		return draft, err
	}
	return s.Get(ctx, id)
}

// Check returns every problem that must be fixed before a draft can be finished.
func (s Drafts) Check(ctx context.Context, draft Draft) error {
	if draft.MigrationID != nil && draft.change.saved.Version != draft.MigrationVersion {
		return jobstore.ErrEditedMeanwhile(draft.Spec.Name)
	}
	var problems fault.Fields
	problems.Include("", draft.Spec.Validate())
	problems.Include("", checkMigrationName(s.app.DB.Read(ctx), draft.change.saved, draft.Spec.Name))
	problems.Include("", draft.Plan.Check())
	return problems.Err()
}

// Finish saves a draft as a migration with its jobs, and returns the migration's name. It refuses if the draft has changed since
// the person reviewed the given revision.
func (s Drafts) Finish(ctx context.Context, id int64, revision string) (string, error) {
	draft, err := s.Screened(ctx, id)
	if err != nil {
		return "", err
	}
	if draft.Revision() != revision || len(draft.Plan.Unsampled()) > 0 {
		return "", fault.New(fault.Conflict, "The draft has changed since you reviewed it.").WithFix("Review it again.")
	}
	if err := s.Check(ctx, draft); err != nil {
		return "", err
	}
	b := &app.Batch{}
	s.migrations.addChange(b, draft.change)
	return draft.Spec.Name, s.app.CommitBatch(ctx, b)
}

// Revision returns a hash of what the review step shows: the draft's rules, the saved rules, and the survey of tables. Pausing
// the migration does not change the revision.
func (d Draft) Revision() string {
	mine, saved := d.Spec, d.change.saved.Spec
	mine.Paused, saved.Paused = false, false
	encoded, _ := json.Marshal([]any{mine, saved, d.Surveys}) // a definition holds only what JSON can
	return app.HashOf(string(encoded))
}

// Discard deletes a draft.
func (s Drafts) Discard(ctx context.Context, id int64) error {
	return s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
		return tx.Where("id = ?", id).Delete(&models.MigrationDraft{}).Error
	})
}
