package mongo

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// views holds the definitions of views. A name that it lacks is a collection's.
type views map[spec.TableName]pipeline

// withViews returns a copy of the source that has the definitions of all views in the databases of these tables.
func (s *Source) withViews(ctx context.Context, tables []plan.SourceTable) (*Source, error) {
	copied, asked := *s, map[string]bool{}
	copied.views = views{}
	for _, table := range tables {
		database := table.Name.Database
		if !table.View || asked[database] {
			continue
		}
		asked[database] = true
		listed, err := s.listCollections(ctx, database, doc("type", "view"), withDefinitions)
		if serverCode(err) == codeUnauthorized {
			listed, err = s.listCollections(ctx, database, doc("type", "view"), namesOnly)
		}
		if err != nil {
			return nil, err
		}
		for _, view := range listed {
			copied.views[spec.TableName{Database: database, Table: view.Name}] = parsePipeline(view.Options.ViewOn, view.Options.Pipeline)
		}
	}
	return &copied, nil
}

type definition struct {
	ViewOn   string `bson:"viewOn"`
	Pipeline bson.RawValue
}

// origins returns the fields of other collections and views whose values may go into a view's field.
func (v views) origins(name spec.TableName, path string) []plan.Origin {
	var found []plan.Origin
	var follow func(table, path string)
	follow = func(table, path string) {
		v[spec.TableName{Database: name.Database, Table: table}].trace(path, func(origin plan.Origin) {
			if !isVariable(origin.Column) && !slices.Contains(found, origin) {
				found = append(found, origin)
				follow(origin.Table, origin.Column)
			}
		})
	}
	follow(name.Table, path)
	return found
}

// opaque reports whether the fields of a view, or of a view that it reads, cannot be traced. MongoDB forbids cycles of views.
func (v views) opaque(name spec.TableName) bool {
	view, isView := v[name]
	return isView && (view.opaque || slices.ContainsFunc(view.inputs(), func(input string) bool {
		return v.opaque(spec.TableName{Database: name.Database, Table: input})
	}))
}
