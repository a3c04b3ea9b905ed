package mysql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/sqlsource"
)

// tableScope resolves names and expressions against one table. Each column in a statement comes from its column method, which
// enforces the exclude and protect rules.
type tableScope struct {
	table    plan.SourceTable
	database string
	hidden   []string
	job      *job
	clock    *clock
}

func (s *Source) scopeOf(table plan.SourceTable, hidden []string) tableScope {
	database := s.client.database(table.Name.Database)
	return tableScope{table: table, database: database, hidden: hidden, job: s.job, clock: s.zones.clockOf(table.Name)}
}

func (t tableScope) column(name string) (column, error) {
	shape, err := relational.Readable(t.table, t.hidden, t.job.rules, name)
	if err != nil {
		return column{}, err
	}
	made := newColumn(shape, t.clock)
	made.textCopy = t.job.textCopies[shape.Name]
	if expression := t.job.computed[shape.Name]; expression != "" {
		made.formula, err = t.formula(expression)
	}
	return made, err
}

func (t tableScope) resolve(names []string) ([]column, error) {
	columns := make([]column, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = t.column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// formula validates a computed column's expression, and rewrites it for the server.
func (t tableScope) formula(expression string) (condition, error) {
	parsed, err := parseFilter(expression)
	if err != nil {
		return condition{}, err
	}
	if parsed == nil || isNull(parsed) {
		return condition{sql: nullText, shown: "NULL"}, nil
	}
	made, err := t.filterCondition(parsed)
	if _, bare := unwrap(parsed).(*ast.ColumnNameExpr); bare { // no zone conversion, so that a TIMESTAMP stays an instant
		made.sql = made.shown
	}
	return made, err
}

func (t tableScope) filterCondition(part ast.ExprNode) (made condition, err error) {
	instants, reads := map[string]bool{}, jsonReads(part)
	for _, name := range columnsIn(part) {
		if (name.Table.O != "" && !strings.EqualFold(name.Table.O, t.table.Name.Table)) ||
			(name.Schema.O != "" && !strings.EqualFold(name.Schema.O, t.database)) {
			return made, filterFault("A filter can name only the columns of its own table, not %s.", name.OrigColName())
		}
		if shape, _ := t.table.Column(name.Name.O); t.job.computed[shape.Name] != "" {
			return made, filterFault("A filter cannot name the computed column %s. Write out its expression.", shape.Name)
		}
		found, err := t.column(name.Name.O)
		if err != nil {
			return made, err
		}
		traced, err := t.traceKeys(found, reads[name].keys)
		if err != nil {
			return made, err
		}
		made.reads.inherit(traced.usedAs(reads[name]))
		*name = ast.ColumnName{Name: ast.NewCIStr(found.Name)}
		made.columns, instants[found.Name] = append(made.columns, found.Name), found.Kind == plan.Instant
	}
	if name := indexableColumn(part); name != "" {
		made.indexable = []string{name}
	}
	if made.shown, err = restore(part); err != nil {
		return made, err
	}
	if operands(part) == nil {
		made.shown = "(" + made.shown + ")"
	}
	made.sql, err = inZone(part, t.clock, func(name *ast.ColumnName) bool { return instants[name.Name.O] })
	made.sql = "(" + made.sql + ")"
	return made, err
}

// traceKeys returns the lineage of the JSON keys that a filter or computed column reads. It refuses an excluded or protected key.
func (t tableScope) traceKeys(c column, keys []string) (tracedColumn, error) {
	rules := tracer{rules: t.job.rules}
	traced := rules.narrowed(tracedColumn{name: c.Name, origins: c.Origins}.readFrom(t.table.Name), keys)
	traced.text = sqlsource.OwnColumn(c.SourceColumn)
	if c.Nested {
		traced.taint |= wholeJSON
	}
	verdict := policy.Verdict{Protected: traced.taint&protected != 0, Excluded: traced.taint&excluded != 0}
	return traced, relational.CheckNotHidden(traced.name, verdict)
}
