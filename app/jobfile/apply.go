// Package jobfile applies and exports YAML job files, and imports jobs written for DataX or DataWorks.
package jobfile

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Files turns job files into saved connections, migrations and jobs, and back.
type Files struct {
	app        *app.App
	migrations migration.Service
}

// NewFiles returns the service for job files.
func NewFiles(a *app.App, migrations migration.Service) Files { return Files{a, migrations} }

// Applied lists the result for each connection, job and migration of a job file.
type Applied struct {
	Items []app.AppliedItem `json:"items"`
}

// Apply saves all of a job file, or nothing if any item is invalid. It never deletes anything. The error names every problem by
// its path in the file. agreed may hold app.Repoint.
func (s Files) Apply(ctx context.Context, file spec.File, agreed ...string) (Applied, error) {
	b, applied, err := s.prepare(ctx, file)
	if err != nil {
		return Applied{}, err
	}
	for _, change := range b.Connections {
		change.Agreed = agreed
	}
	if err := s.app.CommitBatch(ctx, b); err != nil {
		return Applied{}, err
	}
	return applied, nil
}

// Check says what Apply would do, and changes nothing.
func (s Files) Check(ctx context.Context, file spec.File) (Applied, error) {
	_, applied, err := s.prepare(ctx, file)
	return applied, err
}

func (s Files) prepare(ctx context.Context, file spec.File) (*app.Batch, Applied, error) {
	var applied Applied
	if err := app.Require(ctx, models.Editor); err != nil {
		return nil, applied, err
	}
	if err := file.Validate(); err != nil {
		return nil, applied, err
	}
	b := &app.Batch{}
	var problems fault.Fields
	for i, definition := range file.Connections {
		place := spec.Place("connections", i, definition.Name)
		item, err := s.addConnection(ctx, b, place, definition)
		if err != nil && !fault.Is(err, fault.Invalid) {
			return nil, applied, err
		}
		problems.Include(place, err)
		applied.Items = append(applied.Items, item)
	}
	if err := problems.Err(); err != nil {
		return nil, applied, err
	}
	migrations, err := s.migrations.AddToBatch(ctx, b, file.Migrations)
	if err != nil {
		return nil, applied, err
	}
	jobs, err := s.addJobs(ctx, b, file.Jobs)
	applied.Items = slices.Concat(applied.Items, jobs, migrations)
	return b, applied, err
}

// addJobs adds to the batch each job that is new or differs from the saved job, and then checks the whole batch.
func (s Files) addJobs(ctx context.Context, b *app.Batch, jobs []spec.Job) ([]app.AppliedItem, error) {
	items, changes := make([]app.AppliedItem, len(jobs)), map[int]*app.JobChange{}
	for i, definition := range jobs {
		saved, err := models.JobByName(s.app.DB.Read(ctx), definition.Name)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		changed := app.ChangedKeys(saved.Spec, definition)
		if app.ChangedKeys(app.PortableDefinition(saved), definition) == nil {
			changed = nil
		}
		items[i] = app.AppliedItem{Kind: app.AreaJob, Name: definition.Name, Effect: effect(saved.ID, changed)}
		if items[i].Effect == app.Updated {
			items[i].Changes = app.ChangesOf(saved.Spec, definition)
		}
		if items[i].Effect != app.Unchanged {
			changes[i] = &app.JobChange{Place: spec.Place("jobs", i, definition.Name), Saved: saved, Definition: definition}
			b.Jobs = append(b.Jobs, changes[i])
		}
	}
	err := s.app.CheckBatch(ctx, b)
	for i, change := range changes {
		items[i].Notice = change.Notice
		if items[i].Effect == app.Updated {
			items[i].Edit = change.Edit
		}
	}
	return items, err
}

func effect(savedID int64, changedKeys []string) app.Effect {
	switch {
	case savedID == 0:
		return app.Created
	case changedKeys != nil:
		return app.Updated
	}
	return app.Unchanged
}

func (s Files) addConnection(ctx context.Context, b *app.Batch, place string, definition spec.Connection) (app.AppliedItem, error) {
	item := app.AppliedItem{Kind: app.AreaConnection, Name: definition.Name}
	saved, err := models.ConnectionByName(s.app.DB.Read(ctx), definition.Name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return item, err
	}
	// Treat a saved secret that cannot be decrypted as empty, so that the file can replace it.
	current, err := s.app.DB.Decrypt(saved)
	if err != nil {
		current = saved.Spec.WithDefaults()
	}
	if item.Notice, err = keepUnset(&definition, current); err != nil {
		return item, err
	}
	// Keep the protect rules that an imported connection has inherited, even if the file was written before it got them.
	inherited, err := app.InheritedRules(s.app.DB.Read(ctx), saved)
	if err != nil {
		return item, err
	}
	if kept := app.WithoutRules(inherited, definition.Protect); len(kept) > 0 {
		definition.Protect = slices.Concat(definition.Protect, kept)
		item.Notice = app.JoinText(item.Notice, i18n.New("It keeps the protect rules that it shares with other connections to its source: %s.", strings.Join(kept, ", ")))
	}
	// An editor may apply a file that repeats a connection unchanged. Secrets are left out of this comparison, so that the editor
	// cannot use it to test a guessed password.
	if app.ChangedKeys(saved.Spec.WithDefaults(), definition.WithDefaults()) != nil {
		if err := app.Require(ctx, models.Admin); err != nil {
			return item, err
		}
	}
	if definition, err = s.app.WithSavedSecrets(saved, definition); err != nil {
		return item, err
	}
	item.Effect = effect(saved.ID, app.ChangedKeys(current, definition.WithDefaults()))
	if item.Effect != app.Unchanged {
		b.Connections = append(b.Connections, &app.ConnectionChange{Place: place, Saved: saved, Definition: definition})
	}
	if item.Effect != app.Updated {
		return item, nil
	}
	warning, err := app.AddressChangeWarning(s.app.DB.Read(ctx), saved, definition)
	item.Changes, item.Notice = app.ConnectionChanges(current, definition), app.JoinText(item.Notice, warning)
	return item, err
}

// keepUnset handles a setting such as password_env whose environment variable was not set where `maxsync apply` ran. The setting
// keeps its saved value. A secret is left empty here, because app.WithSavedSecrets fills it in only if the host is unchanged.
func keepUnset(definition *spec.Connection, current spec.Connection) (notice i18n.Text, err error) {
	var problems fault.Fields
	var unset []string
	for i, credential := range definition.Credentials() {
		saved := *current.Credentials()[i].Value
		switch {
		case *credential.Env == "":
			continue
		case saved == "" || *credential.Value != "":
			problems.Add(credential.Key+"_env", "The variable %s is not set where maxsync apply runs. The server never reads variables.", *credential.Env)
		case !credential.Secret:
			*credential.Value = saved
		}
		unset, *credential.Env = append(unset, *credential.Env), ""
	}
	if len(unset) > 0 {
		notice = i18n.New("%s is not set, so the saved value is kept.", strings.Join(unset, ", "))
	}
	return notice, problems.Err()
}
