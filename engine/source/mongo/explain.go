package mongo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/fault"
)

// queryPlan is how the server would find a query's documents.
type queryPlan struct {
	// indexes is empty for a scan of the whole collection.
	indexes []string
	scans   bool
	// matches is the number of matching documents if counted is set. Otherwise it is a lower bound.
	matches int64
	counted bool
}

// queryPlan asks the server for its plan. If the plan uses an index, it also counts the matches, up to RangeRows.
func (q *query) queryPlan(ctx context.Context) (found queryPlan, err error) {
	if len(q.conditions) == 0 {
		return found, nil
	}
	name := q.Table.Name
	find := doc("find", name.Table, "filter", q.where())
	reply, err := q.source.command(ctx, name.Database, doc("explain", find, "verbosity", "queryPlanner"))
	if problem := q.source.explain(ctx, err, name); q.filter != nil && serverCode(err) != 0 && fault.Is(problem, fault.Invalid) {
		// The server's message is safe to show: planning reads no document, so it cannot quote a value.
		return found, fault.At(filterField, "MongoDB refused the filter: %s", err.Error())
	} else if err != nil {
		return found, err
	}
	found.read(reply, false)
	if found.scans || len(found.indexes) == 0 {
		return queryPlan{}, nil
	}
	limited, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	reply, err = q.source.command(limited, name.Database, doc("count", name.Table, "query", q.where(), "limit", q.source.RangeRows))
	if timedOut(ctx, err) {
		return found, nil
	}
	found.matches, _ = reply.Lookup("n").AsInt64OK()
	found.counted = found.matches < q.source.RangeRows
	return found, err
}

// read searches the output of explain for the stages of the winning plans. The output's layout varies by server version.
func (r *queryPlan) read(document []byte, winning bool) {
	for key, v := range elements(document) {
		switch text := textOf(v); {
		case string(key) == "command" || string(key) == "filter" || string(key) == "rejectedPlans":
		case v.Type == bsoncore.TypeEmbeddedDocument || v.Type == bsoncore.TypeArray:
			r.read(v.Data, winning || string(key) == "winningPlan")
		case winning && string(key) == "indexName":
			r.use(text)
		case winning && string(key) == "stage" && (text == "IDHACK" || strings.HasSuffix(text, "CLUSTERED_IXSCAN")):
			r.use(idIndex)
		case winning && string(key) == "stage" && text == "COLLSCAN":
			r.scans = true
		}
	}
}

func (r *queryPlan) use(index string) {
	if !slices.Contains(r.indexes, index) {
		r.indexes = append(r.indexes, index)
	}
}

// Explain implements source.Source.
func (s *Source) Explain(ctx context.Context, asked source.Query) (source.Explanation, error) {
	q, err := s.prepare(asked)
	if err != nil {
		return source.Explanation{}, err
	}
	found, err := q.queryPlan(ctx)
	if err != nil {
		return source.Explanation{}, s.explain(ctx, err, q.Table.Name)
	}
	filter, _ := bson.MarshalExtJSON(q.where(), false, false)
	fields, _ := bson.MarshalExtJSON(q.projection, false, false)
	explanation := source.Explanation{
		Statement: fmt.Sprintf("%s.find(\n  %s,\n  %s\n)", q.shellName(), filter, fields),
		Rows:      q.Table.Rows,
		Index:     strings.Join(found.indexes, ", "),
	}
	if found.counted {
		explanation.Rows = found.matches
	}
	if len(found.indexes) == 0 && !q.Table.View {
		explanation.Advice = q.advice()
	}
	return explanation, nil
}

func (q *query) shellName() string {
	database := cmp.Or(q.Table.Name.Database, q.source.connection.Database)
	return fmt.Sprintf("db.getSiblingDB(%s).getCollection(%s)", quote(database), quote(q.Table.Name.Table))
}

// advice returns createIndex commands for the query's time fields, or with none for the first field of its filter.
func (q *query) advice() string {
	var paths, commands []string
	for _, column := range q.columns[len(q.Columns):][:len(q.Spans)] {
		if column.Type != typeIDTime && !slices.Contains(paths, column.Name) {
			paths = append(paths, column.Name)
		}
	}
	for key := range elements(q.filter) {
		if len(paths) == 0 && isPath(string(key)) {
			paths = append(paths, string(key))
		}
	}
	for _, path := range paths {
		if !slices.ContainsFunc(q.Table.Indexes, func(index plan.Index) bool { return index.Columns[0] == path }) {
			commands = append(commands, fmt.Sprintf("%s.createIndex({%s: 1})", q.shellName(), quote(path)))
		}
	}
	return strings.Join(commands, "\n")
}
