package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
)

// Names implements relational.Server.
func (s *server) Names(ctx context.Context, database string) ([]string, error) {
	const fields = "SELECT n.nspname, c.relname, pg_table_is_visible(c.oid) AS visible"
	rows, err := s.in(database).ask(ctx, fields+fromClasses+chooseBy(""))
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = shortName(row)
	}
	return names, err
}

// Relations describes the named table or view, or all that the user can read. It implements relational.Server.
func (s *server) Relations(ctx context.Context, name spec.TableName, rules policy.Rules) ([]relational.Relation, error) {
	if strings.ContainsRune(name.Table, 0) {
		return nil, nil
	}
	known := s.in(name.Database).newCatalog()
	loaded, err := known.load(ctx, chooseBy(name.Table))
	if err != nil {
		return nil, err
	}
	t := known.newTracer(rules)
	relations := make([]relational.Relation, len(loaded))
	for i, r := range loaded {
		relations[i] = r.described(t.columnsOf(r))
		if name.Table != "" && (!r.usable || len(relations[i].Columns) == 0) {
			return nil, s.Denied(name, s.grant(r.Name))
		}
	}
	return relations, nil
}

// chooseBy returns the SQL condition for one table, or for all tables if name is empty. A name with no schema follows
// search_path.
func chooseBy(name string) string {
	if name == "" {
		return isOwn + " AND " + isGranted
	}
	schema, table := spec.SplitSchema(name)
	place := "pg_table_is_visible(c.oid)"
	if schema != "" {
		place = "n.nspname = " + quoteText(schema)
	}
	return "c.relname = " + quoteText(table) + " AND " + place + " AND " + isReadable + " AND NOT " + isSystem
}

// described returns the relation with only the columns that the user may read.
func (r *relation) described(flows []flow) relational.Relation {
	described := relational.Relation{SourceTable: r.SourceTable, Qualified: r.Name.Table}
	described.Name.Table = r.shortName
	for i, a := range r.attributes {
		if a.granted {
			described.Columns, described.Flows = append(described.Columns, a.SourceColumn), append(described.Flows, flows[i])
		}
	}
	return described
}

// planStep is a node of what EXPLAIN gives.
type planStep struct {
	Rows      float64    `json:"Plan Rows"`
	Index     string     `json:"Index Name"`
	Condition string     `json:"Index Cond"`
	Steps     []planStep `json:"Plans"`
}

// indexes returns the indexes that the plan searches. An index with no condition is scanned in full for its order, and is left
// out.
func (p planStep) indexes() (names []string) {
	if p.Condition != "" {
		names = []string{p.Index}
	}
	for _, step := range p.Steps {
		names = append(names, step.indexes()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Plan implements relational.Server.
func (s *server) Plan(ctx context.Context, st relational.Statement) (sqlsource.Route, error) {
	rows, err := database{server: s, name: st.Table.Database, table: st.Table.Table}.ask(ctx, "EXPLAIN (FORMAT JSON) "+st.SQL)
	if err != nil {
		return sqlsource.Route{}, err
	}
	var plans [1]struct {
		Plan planStep `json:"Plan"`
	}
	if len(rows) > 0 {
		_ = json.Unmarshal([]byte(rows[0]["QUERY PLAN"]), &plans) // an error is harmless: the plan only sizes ranges
	}
	return sqlsource.Route{Indexes: plans[0].Plan.indexes(), Matched: int64(min(plans[0].Plan.Rows, 1e15))}, nil
}
