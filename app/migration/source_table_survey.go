package migration

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// endpoints is a migration's source and target connections.
type endpoints struct{ source, target spec.Connection }

// endpointsOf returns a migration's connections, with their secrets, as they would be once the batch is saved.
func (s Service) endpointsOf(ctx context.Context, definition spec.Migration, b *app.Batch) (e endpoints, err error) {
	connections, err := s.app.ConnectionsAfter(ctx, b, append(definition.Connections(), definition.Target.Connection)...)
	if err != nil {
		return e, err
	}
	if e.source, e.target, err = definition.Template().Connections(connections); err == nil && !e.source.Driver().Database {
		err = fault.At("source.connection", "A migration reads a database, and %s is not one.", e.source.Name)
	}
	if err == nil {
		e.source, err = e.source.Migrating(definition, connections)
	}
	return e, err
}

// survey lists the tables of the source and of the target project. The number of requests does not grow with the number of source
// tables.
func (s Service) survey(ctx context.Context, e endpoints, definition spec.Migration) (survey models.Survey, err error) {
	survey.Databases, survey.Existing = definition.OtherDatabases(), map[string]bool{}
	if survey.Shapes, err = s.sourceShapes(ctx, e.source, definition); err != nil {
		return survey, err
	}
	err = s.app.AskTarget(ctx, e.target, func(ctx context.Context, client *maxcompute.Client) error {
		return client.Metadata.Tables(ctx, "", func(table plan.TargetTable) error {
			survey.Existing[strings.ToLower(table.Name)] = true
			return nil
		})
	})
	// It is safe to continue without the target's tables, because each run checks its own target, and asks before it replaces
	// rows.
	if err != nil {
		survey.Notice = i18n.New("The tables of %s could not be listed, so it is not known which targets exist. %s", e.target.Name, fault.From(err).Message)
	}
	return survey, ctx.Err()
}

// tablesIn lists the tables of one database of a migration, and sets the connection in each table's name.
func tablesIn(ctx context.Context, from source.Source, place spec.TableName) ([]plan.SourceTable, error) {
	tables, err := shards.On(from, place).Tables(ctx, place.Database)
	for i := range tables {
		tables[i].Name.Connection = place.Connection
	}
	return tables, err
}

func (s Service) sourceShapes(
	ctx context.Context, connection spec.Connection, definition spec.Migration,
) (shapes []plan.SourceTable, err error) {
	for _, place := range connection.Places(definition) {
		server, _ := spec.Named(connection.Servers(), cmp.Or(place.Connection, connection.Name))
		err := s.app.Ask(ctx, server, app.WithOpenSource(func(ctx context.Context, from source.Source, _ spec.Connection) error {
			tables, err := tablesIn(ctx, from, place)
			shapes = append(shapes, tables...)
			return err
		}))
		if err != nil {
			return nil, err
		}
	}
	return shapes, nil
}

// surveysKept is how many drafts' surveys are cached in memory. Decoding a survey of 100,000 columns for each request would slow
// every page of the wizard.
const surveysKept = 4

type surveyCache struct {
	mu     sync.Mutex
	recent []cachedSurvey
}

type cachedSurvey struct {
	draftID int64
	number  int
	survey  *models.Survey
}

func (c *surveyCache) put(draft models.MigrationDraft, survey *models.Survey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	others := slices.DeleteFunc(c.recent, func(cached cachedSurvey) bool { return cached.draftID == draft.ID })
	c.recent = append([]cachedSurvey{{draft.ID, draft.Surveys, survey}}, others[:min(len(others), surveysKept-1)]...)
}

// of returns a draft's survey from the cache or the database. The survey is shared, so the caller must not change it.
func (c *surveyCache) of(tx *gorm.DB, draft models.MigrationDraft) (*models.Survey, error) {
	c.mu.Lock()
	recent := slices.Clone(c.recent)
	c.mu.Unlock()
	for _, cached := range recent {
		if cached.draftID == draft.ID && cached.number == draft.Surveys {
			return cached.survey, nil
		}
	}
	row, err := models.Take[models.MigrationSurvey](tx.Where("draft_id = ?", draft.ID), "This draft has been finished or discarded.")
	if err == nil {
		c.put(draft, &row.Survey)
	}
	return &row.Survey, err
}

// savedEndpoints returns a migration's connections as they are saved, without their secrets.
func savedEndpoints(tx *gorm.DB, definition spec.Migration, source, target *models.Connection) (e endpoints, err error) {
	e = endpoints{source.Spec, target.Spec}
	if len(definition.Connections()) > 1 {
		all, err := app.AllConnections(tx)
		if err != nil {
			return e, err
		}
		e.source, err = e.source.Migrating(definition, models.Specs(all))
		return e, err
	}
	return e, nil
}

// sourceVersion returns a number that changes with every edit of any connection that a migration reads.
func sourceVersion(tx *gorm.DB, definition spec.Migration) (sum int, err error) {
	for _, name := range definition.Connections() {
		connection, err := models.ConnectionByName(tx, name)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return 0, err
		}
		sum += connection.Version
	}
	return sum, nil
}
