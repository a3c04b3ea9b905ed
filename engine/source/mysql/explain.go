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
	"github.com/maxsync/maxsync/fault"
)

const maxIndexName = 64

// lookups are the kinds of access in an EXPLAIN that read only a part of a table.
var lookups = []string{"const", "eq_ref", "ref", "ref_or_null", "range", "index_merge", "fulltext"}

// route is how the server would find the rows that pass some conditions.
type route struct {
	// indexes is empty for a scan of the whole table.
	indexes []string
	// examined and matched are estimates of the rows read, and of those that pass.
	examined, matched int64
}

func (r route) avoids(along order) bool {
	return len(r.indexes) > 0 && !slices.Equal(r.indexes, []string{along.index})
}

// route guesses where the server will not say, as for a view over tables that the user cannot see.
func (q *selection) route(ctx context.Context, where []string) (route, error) {
	guess := route{indexes: q.likelyIndexes(), examined: q.Table.Rows, matched: q.Table.Rows}
	if len(where) == 0 && !q.Table.View {
		return guess, nil
	}
	st := q.statement(clauses{fields: q.fields(), where: where})
	st.sql, st.binary = "EXPLAIN FORMAT=TRADITIONAL "+st.sql, false
	steps, err := q.source.ask(ctx, st)
	if serverCode(err) != 0 {
		return guess, nil
	}
	if err != nil || len(steps) == 0 {
		return guess, err
	}
	step := steps[0]
	switch extra := step.get("Extra"); {
	case strings.Contains(extra, "Impossible WHERE"), strings.Contains(extra, "no matching row"):
		return route{indexes: guess.indexes}, nil
	case step.get("type") == "" || step.get("type") == "NULL":
		return guess, nil
	}
	return parseRoute(step), nil
}

func parseRoute(step record) route {
	rows := parseCount(step.get("rows"))
	found := route{examined: rows, matched: rows}
	if slices.Contains(lookups, step.get("type")) {
		found.indexes = strings.Split(step.get("key"), ",")
	}
	if percent, err := strconv.ParseFloat(step.get("filtered"), 64); err == nil {
		found.matched = int64(math.Round(float64(rows) * percent / 100))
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
	where, shown := q.where(), slices.Clone(q.conditions)
	if len(q.Keys) > 0 {
		keys, err := q.keysCondition(q.Keys[:min(len(q.Keys), batchKeys)])
		if err != nil {
			return source.Explanation{}, err
		}
		where, shown = append(where, keys), append(shown, condition{shown: keys})
	}
	if err := q.check(ctx, where); err != nil {
		return source.Explanation{}, err
	}
	found, err := q.route(ctx, where)
	if err != nil {
		return source.Explanation{}, q.explain(ctx, err)
	}
	explanation := source.Explanation{
		Statement: "SELECT " + plan.JoinEach(q.columns, ", ", column.shown) + "\nFROM " + q.from(q.source.query.shown),
		Rows:      found.matched, Index: strings.Join(found.indexes, ", "),
	}
	if len(shown) > 0 {
		explanation.Statement += "\nWHERE " + plan.JoinEach(shown, "\n  AND ", func(c condition) string { return c.shown })
	}
	if len(found.indexes) == 0 && !q.Table.View && s.query.sql == "" {
		explanation.Advice = q.advice()
	}
	return explanation, nil
}

// check has the server compile the statement.
func (q *selection) check(ctx context.Context, where []string) error {
	_, err := q.source.ask(ctx, q.statement(clauses{fields: q.fields(), where: where, tail: " LIMIT 0"}))
	problem := q.explain(ctx, err)
	if code := serverCode(err); q.Where != "" && fault.Is(problem, fault.Invalid) && !slices.Contains([]uint16{0, 1054, 1356, 1449}, code) {
		return filterFault("MySQL refused the filter: %s", err.Error()) // LIMIT 0 reads no row to quote
	}
	return problem
}

// advice is for the first condition that indexes could serve; the spans come first.
func (q *selection) advice() string {
	for _, c := range q.conditions {
		_, missing := q.indexesFor(c)
		columns, _ := q.resolve(missing)
		if len(c.indexable) == 0 || slices.ContainsFunc(columns, func(c column) bool { return !c.isOrdered() || c.formula.sql != "" }) {
			continue
		}
		return plan.JoinEach(missing, "\n", func(name string) string {
			index := []rune("idx_" + name)
			return fmt.Sprintf("CREATE INDEX %s ON %s (%s);",
				quoteName(string(index[:min(len(index), maxIndexName)])), q.source.qualified(q.Table.Name), quoteName(name))
		})
	}
	return ""
}
