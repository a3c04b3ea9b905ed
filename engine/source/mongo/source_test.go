package mongo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mongo"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mongotest"
)

const shanghai = "Asia/Shanghai"

func TestMain(m *testing.M) { mongotest.Main(m) }

// open returns a source that splits even small collections, and hardly waits between tries.
func open(t *testing.T, connection spec.Connection) *mongo.Source {
	t.Helper()
	s, err := mongo.Open(t.Context(), connection)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	s.Backoff, s.RangeRows = time.Millisecond, 200
	return s
}

// selected is a job's view of the collection t, with a query for every column that is not hidden.
type selected struct {
	source.Source
	query source.Query
}

func choose(t *testing.T, s *mongo.Source, selection source.Selection) selected {
	t.Helper()
	if selection.Table == "" {
		selection.Table = "t"
	}
	bound, table, err := s.Select(t.Context(), selection)
	require.NoError(t, err)
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(selection.Source, table)}
	for _, column := range table.Columns {
		if !slices.Contains(query.Hidden, column.Name) {
			query.Columns = append(query.Columns, column.Name)
		}
	}
	return selected{bound, query}
}

func whole(t *testing.T, db *mongotest.Database) selected {
	t.Helper()
	return choose(t, open(t, db.Connection(shanghai)), source.Selection{})
}

func (s selected) shape() string {
	var columns []string
	for _, column := range s.query.Table.Columns {
		columns = append(columns, fmt.Sprint(column.Name, " ", column.Kind))
	}
	return strings.Join(columns, ", ")
}

// lines returns the rows as text. A rejected row is shown as the name of the column that caused the rejection.
func (s selected) lines(t *testing.T) (lines []string) {
	t.Helper()
	require.NoError(t, s.Read(t.Context(), s.query, source.Range{}, func(row []any) error {
		line := sourcetest.Line(row)
		if origin, ok := row[len(row)-1].(*source.Origin); ok {
			line = "rejected for " + origin.Column
		}
		lines = append(lines, line)
		return nil
	}))
	return lines
}

func discard([]any) error { return nil }

func requireFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind, err)
	require.NotContains(t, err.Error(), mongotest.Password)
}

func TestSourceSuite(t *testing.T) {
	sourcetest.Run(t, func(t *testing.T, items []sourcetest.Item) (source.Source, spec.TableName) {
		db := mongotest.NewDatabase(t)
		db.Fill(t, "items", len(items), func(i int) any {
			return bson.D{{Key: "id", Value: items[i].ID}, {Key: "name", Value: items[i].Name}, {Key: "made", Value: items[i].Made}}
		})
		db.Exec(t, `{"createIndexes": "items", "indexes": [{"key": {"made": 1}, "name": "made"}]}`)
		s := open(t, db.Connection(shanghai))
		if len(items) > 0 {
			return s, spec.TableName{Table: "items"}
		}
		// Only a job can know the columns of an empty collection.
		known := []plan.SourceColumn{{Name: "id"}, {Name: "name"}, {Name: "made"}}
		return choose(t, s, source.Selection{Source: spec.Source{Table: "items"}, Known: known}).Source, spec.TableName{Table: "items"}
	})
}
