package app

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// Files turns job files into saved connections and jobs, and back.
type Files struct{ app *App }

// Files returns the service for job files.
func (a *App) Files() Files { return Files{a} }

// Effect is what applying a file does to one of its items.
type Effect string

// The effects.
const (
	Created   Effect = "created"
	Updated   Effect = "updated"
	Unchanged Effect = "unchanged"
)

// AppliedItem is one item of a file.
type AppliedItem struct {
	Kind   Area   `json:"kind"`
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Changes is how an updated item differs from what is saved.
	Changes []Change  `json:"changes,omitempty"`
	Notice  i18n.Text `json:"notice,omitzero"`
	// Edit is what an updated job does to its loaded rows, and Edits the same for a migration's tables.
	Edit  engine.Edit  `json:"edit,omitzero"`
	Edits []TablesEdit `json:"edits,omitempty"`
}

// Applied lists a file's items in its own order.
type Applied struct {
	Items []AppliedItem `json:"items"`
}

// Apply saves all of a file or none of it, and deletes nothing. The fault names every problem by its place.
// agreed may hold Repoint.
func (s Files) Apply(ctx context.Context, file spec.File, agreed ...string) (Applied, error) {
	b, applied, err := s.prepare(ctx, file)
	if err != nil {
		return Applied{}, err
	}
	for _, change := range b.connections {
		change.agreed = agreed
	}
	if err := s.app.commit(ctx, b); err != nil {
		return Applied{}, err
	}
	return applied, nil
}

// Check says what Apply would do, and changes nothing.
func (s Files) Check(ctx context.Context, file spec.File) (Applied, error) {
	_, applied, err := s.prepare(ctx, file)
	return applied, err
}

func (s Files) prepare(ctx context.Context, file spec.File) (*batch, Applied, error) {
	var applied Applied
	if err := allow(ctx, models.Editor); err != nil {
		return nil, applied, err
	}
	if err := file.Validate(); err != nil {
		return nil, applied, err
	}
	b := &batch{}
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
	migrations, err := s.addMigrations(ctx, b, file.Migrations)
	if err != nil {
		return nil, applied, err
	}
	jobs, err := s.addJobs(ctx, b, file.Jobs)
	applied.Items = slices.Concat(applied.Items, jobs, migrations)
	return b, applied, err
}

// addJobs adds those that differ from what is saved, and checks the batch.
func (s Files) addJobs(ctx context.Context, b *batch, jobs []spec.Job) ([]AppliedItem, error) {
	items, changes := make([]AppliedItem, len(jobs)), map[int]*jobChange{}
	for i, definition := range jobs {
		saved, err := models.JobByName(s.app.db.Read(ctx), definition.Name)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		changed := changedKeys(saved.Spec, definition)
		if changedKeys(portable(saved), definition) == nil {
			changed = nil
		}
		items[i] = AppliedItem{Kind: AreaJob, Name: definition.Name, Effect: effect(saved.ID, changed)}
		if items[i].Effect == Updated {
			items[i].Changes = changesOf(saved.Spec, definition)
		}
		if items[i].Effect != Unchanged {
			changes[i] = &jobChange{place: spec.Place("jobs", i, definition.Name), saved: saved, definition: definition}
			b.jobs = append(b.jobs, changes[i])
		}
	}
	err := s.app.check(ctx, b)
	for i, change := range changes {
		if items[i].Notice = change.notice; items[i].Effect == Updated {
			items[i].Edit = change.edit
		}
	}
	return items, err
}

// joined puts one sentence after another. Either may be empty.
func joined(first, second i18n.Text) i18n.Text {
	switch {
	case first.IsZero():
		return second
	case second.IsZero():
		return first
	}
	return i18n.New("%s %s", first, second)
}

func effect(savedID int64, changedKeys []string) Effect {
	switch {
	case savedID == 0:
		return Created
	case changedKeys != nil:
		return Updated
	}
	return Unchanged
}

func (s Files) addConnection(ctx context.Context, b *batch, place string, definition spec.Connection) (AppliedItem, error) {
	item := AppliedItem{Kind: AreaConnection, Name: definition.Name}
	saved, err := models.ConnectionByName(s.app.db.Read(ctx), definition.Name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return item, err
	}
	// An unreadable secret counts as none, so that a file can replace it.
	current, err := s.app.db.Reveal(saved)
	if err != nil {
		current = saved.Spec.WithDefaults()
	}
	if item.Notice, err = keepUnset(&definition, current); err != nil {
		return item, err
	}
	// A file that was written before the connection was given a rule must not take it away again.
	inherited, err := inheritedRules(s.app.db.Read(ctx), saved)
	if err != nil {
		return item, err
	}
	if kept := without(inherited, definition.Protect); len(kept) > 0 {
		definition.Protect = slices.Concat(definition.Protect, kept)
		item.Notice = joined(item.Notice, i18n.New("It keeps the protect rules that it shares with other connections to its source: %s.", strings.Join(kept, ", ")))
	}
	// An editor may name a connection as it is, but must not learn whether a guess at its secret is right.
	if changedKeys(saved.Spec.WithDefaults(), definition.WithDefaults()) != nil {
		if err := allow(ctx, models.Admin); err != nil {
			return item, err
		}
	}
	if definition, err = s.app.Connections().withSecrets(saved, definition); err != nil {
		return item, err
	}
	if item.Effect = effect(saved.ID, changedKeys(current, definition.WithDefaults())); item.Effect != Unchanged {
		b.connections = append(b.connections, &connectionChange{place: place, saved: saved, definition: definition})
	}
	if item.Effect != Updated {
		return item, nil
	}
	warning, err := repointing(s.app.db.Read(ctx), saved, definition)
	item.Changes, item.Notice = connectionChanges(current, definition), joined(item.Notice, warning)
	return item, err
}

// keepUnset deals with the variables that the command line found unset. Each stands for the value that is saved.
// A secret is left empty here, so that it is filled in only if its host is the same.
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
