package mysql

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/fault"
)

const maxIndexName = 64

// lookups are the access types in EXPLAIN's output that read only part of a table.
var lookups = []string{"const", "eq_ref", "ref", "ref_or_null", "range", "index_merge", "fulltext"}

// Route implements sqlsource.Dialect.
func (q *selection) Route(ctx context.Context, st sqlsource.Select) (sqlsource.Route, error) {
	parts, _, err := q.clausesOf(st)
	if err != nil {
		return sqlsource.Route{}, err
	}
	found, err := q.route(ctx, parts.where)
	return found, q.explain(ctx, err)
}

// firstKeys returns the condition for the first batch of the query's keys, if it has any.
func (q *selection) firstKeys() ([]string, error) {
	st, err := q.shared().FirstBatch()
	if err != nil {
		return nil, err
	}
	return st.Conditions(q)
}

// route asks EXPLAIN which indexes a query uses. If the server refuses, as for a view over tables that the user cannot see, it
// guesses from the table's indexes.
func (q *selection) route(ctx context.Context, where []string) (sqlsource.Route, error) {
	guess := sqlsource.Route{Indexes: q.likelyIndexes(), Examined: q.Table.Rows, Matched: q.Table.Rows}
	if len(where) == 0 && !q.Table.View {
		return guess, nil
	}
	st := q.statement(clauses{fields: q.fields(), where: where})
	st.sql, st.binary = "EXPLAIN FORMAT=TRADITIONAL "+st.sql, false
	steps, err := q.source.client.ask(ctx, st)
	if serverCode(err) != 0 {
		return guess, nil
	}
	if err != nil || len(steps) == 0 {
		return guess, err
	}
	step := steps[0]
	switch extra := step.get("Extra"); {
	case strings.Contains(extra, "Impossible WHERE"), strings.Contains(extra, "no matching row"):
		return sqlsource.Route{Indexes: guess.Indexes}, nil
	case step.get("type") == "" || step.get("type") == "NULL":
		return guess, nil
	}
	return parseRoute(step), nil
}

func parseRoute(step record) sqlsource.Route {
	rows := parseCount(step.get("rows"))
	found := sqlsource.Route{Examined: rows, Matched: rows}
	if slices.Contains(lookups, step.get("type")) {
		found.Indexes = strings.Split(step.get("key"), ",")
	}
	if percent, err := strconv.ParseFloat(step.get("filtered"), 64); err == nil {
		found.Matched = int64(math.Round(float64(rows) * percent / 100))
	}
	return found
}

// likelyIndexes names the indexes that could serve a condition, for when the server does not say.
func (q *selection) likelyIndexes() []string {
	for _, c := range q.conditions {
		if present, missing := q.indexesFor(c); len(present) > 0 && len(missing) == 0 {
			return present
		}
	}
	return nil
}

// indexesFor returns the indexes that a condition could use, and its columns that lack one.
func (q *selection) indexesFor(c condition) (present, missing []string) {
	for _, name := range c.indexable {
		if i := slices.IndexFunc(q.Table.Indexes, func(index plan.Index) bool { return index.Columns[0] == name }); i >= 0 {
			present = append(present, q.Table.Indexes[i].Name)
		} else {
			missing = append(missing, name)
		}
	}
	return present, missing
}

// Explain implements source.Source.
func (s *Source) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	q, err := s.selection(query)
	if err != nil {
		return source.Explanation{}, err
	}
	keys, err := q.firstKeys()
	if err != nil {
		return source.Explanation{}, err
	}
	where, shown := append(q.where(), keys...), slices.Clone(q.conditions)
	for _, sql := range keys {
		shown = append(shown, condition{shown: sql})
	}
	if err := q.check(ctx, where); err != nil {
		return source.Explanation{}, err
	}
	found, err := q.route(ctx, where)
	if err != nil {
		return source.Explanation{}, q.explain(ctx, err)
	}
	from := s.client.from(q.Table.Name, s.job.query.shown)
	explanation := source.Explanation{
		Statement: "SELECT " + plan.JoinEach(q.columns[:len(q.Columns)], ", ", column.shown) + "\nFROM " + from,
		Rows:      found.Matched, Index: strings.Join(found.Indexes, ", "),
	}
	if len(shown) > 0 {
		explanation.Statement += "\nWHERE " + plan.JoinEach(shown, "\n  AND ", func(c condition) string { return c.shown })
	}
	if len(found.Indexes) == 0 && !q.Table.View && s.job.query.sql == "" {
		explanation.Advice = q.advice()
	}
	return explanation, nil
}

// check validates the statement by running it with LIMIT 0.
func (q *selection) check(ctx context.Context, where []string) error {
	_, err := q.source.client.ask(ctx, q.statement(clauses{fields: q.fields(), where: where, tail: " LIMIT 0"}))
	problem := q.explain(ctx, err)
	if code := serverCode(err); q.Where != "" && fault.Is(problem, fault.Invalid) && !slices.Contains([]uint16{0, 1054, 1356, 1449}, code) {
		return filterFault("MySQL refused the filter: %s", err.Error()) // LIMIT 0 reads no row, so the message cannot quote a value
	}
	return problem
}

// advice returns CREATE INDEX statements for the first condition that indexes could serve. Time spans come before the filter.
func (q *selection) advice() string {
	for _, c := range q.conditions {
		_, missing := q.indexesFor(c)
		columns, _ := q.scope.resolve(missing)
		if len(c.indexable) == 0 || slices.ContainsFunc(columns, func(c column) bool { return !c.isOrdered() || c.formula.sql != "" }) {
			continue
		}
		return plan.JoinEach(missing, "\n", func(name string) string {
			index := []rune("idx_" + name)
			return fmt.Sprintf("CREATE INDEX %s ON %s (%s);",
				quoteName(string(index[:min(len(index), maxIndexName)])), q.source.client.qualified(q.Table.Name), quoteName(name))
		})
	}
	return ""
}
