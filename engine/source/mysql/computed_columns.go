package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// nullText replaces a bare NULL in a SELECT. MySQL types a bare NULL as binary, which most target columns cannot take.
const nullText = "CAST(NULL AS CHAR)"

// derived holds the parts of a job that are not plain table columns: its query, computed columns and time zone handling.
type derived struct {
	job source.Selection
	// query is the job's SELECT, checked and rewritten.
	query condition
	// textCopies maps a column of a UNION ALL to the added column that is read in its place. See keepValues.
	textCopies map[string]string
	// computed holds expressions by name, with their parameters filled in.
	computed map[string]string
	// zoned has an entry for each view or table whose values may depend on the session's time zone.
	zoned map[spec.TableName]zoning
}

// selected is a Source whose Describe includes the job's query and computed columns.
type selected struct{ *Source }

// Select implements source.Selector.
func (s *Source) Select(ctx context.Context, job source.Selection) (source.Source, plan.SourceTable, error) {
	computed, err := job.Formulas()
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	own := *s
	own.derived = derived{job: job, computed: computed, zoned: map[spec.TableName]zoning{}}
	return shards.Open(ctx, selected{&own}, job.Source)
}

// Describe implements source.Source.
func (s selected) Describe(ctx context.Context, name spec.TableName) (table plan.SourceTable, err error) {
	if s.job.Query == "" {
		table, err = s.describeTable(ctx, name)
	} else {
		table, err = s.describeQuery(ctx)
		err = blame(queryField, err)
	}
	for _, name := range s.job.ComputedNames() {
		if err == nil {
			err = blame("source.computed."+name, s.addComputed(ctx, &table, name))
		}
	}
	for i, c := range table.Columns {
		if c.Nested {
			table.Columns[i].Form = s.rules(name.Table).Digest("")
		}
		charset, refusal := s.charsetOf(table, c)
		table.Columns[i].Form += string(charset)
		err = cmp.Or(err, refusal)
	}
	return table, err
}

func (s selected) describeTable(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	t := s.newTracer(ctx, name)
	found, err := s.shape(ctx, t, name)
	if err != nil {
		return plan.SourceTable{}, err
	}
	shape := found.SourceTable
	shape.Name = name
	if err := plan.CheckRulesFollowed(s.job.Source, shape); err != nil {
		return shape, err
	}
	needsInstants := slices.ContainsFunc(shape.Columns, func(c plan.SourceColumn) bool {
		return c.Kind == plan.Instant && !plan.IsHidden(s.job.Source, c)
	})
	return shape, s.chooseClock(ctx, name, t, []*table{found}, needsInstants)
}

// blame attaches an error in the user's SQL to the job's field at path, and includes the server's message.
func blame(path string, err error) error {
	if !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound) {
		return err
	}
	problem := fault.From(err)
	switch {
	case len(problem.Fields) > 0 && problem.Fields[0].Path == filterField && path != queryField:
		return fault.At(path, "A computed column is checked like a filter. %s", problem.Message)
	case problem.Kind == fault.Invalid && serverCode(err) != 0:
		return fault.At(path, "MySQL refused this: %s", problem.Detail)
	}
	return atField(path, err)
}

// atField attaches an error to the job's field at path, in place of any field that it already names.
func atField(path string, err error) error {
	var fields fault.Fields
	fields.Include(path, err)
	fields[0].Path = path
	return fields.Err()
}

func (s selected) addComputed(ctx context.Context, table *plan.SourceTable, name string) error {
	if err := source.CheckNameIsFree(*table, name); err != nil {
		return err
	}
	q, err := s.selection(source.Query{Table: *table, Hidden: plan.HiddenColumns(s.job.Source, *table)})
	if err != nil {
		return err
	}
	formula, err := q.formula(s.computed[name])
	if err != nil {
		return err
	}
	if err := s.checkKeysNamed(name, formula.reads); err != nil {
		return err
	}
	isMasked := func(used string) bool { return plan.MaskOf(s.job.Source, used) != "" }
	if formula.reads.taint&masked != 0 || slices.ContainsFunc(formula.columns, isMasked) {
		if err := s.checkMasked(name); err != nil {
			return err
		}
	}
	columns, err := q.describe(ctx, formula.sql+" AS "+quoteName(name), s.query.sql)
	for _, c := range columns {
		c.Origins = formula.reads.origins
		table.Columns = append(table.Columns, c)
	}
	return err
}

// checkMasked refuses a column that is computed from a masked column but has no mask itself.
func (s selected) checkMasked(name string) error {
	if plan.MaskOf(s.job.Source, name) != "" {
		return nil
	}
	return fault.New(fault.Invalid, "%s is made from a masked column, so it needs a mask too.", name)
}

// formula validates a computed column's expression, and rewrites it for the server.
func (q *selection) formula(expression string) (condition, error) {
	parsed, err := parseFilter(expression)
	if err != nil {
		return condition{}, err
	}
	if parsed == nil || isNull(parsed) {
		return condition{sql: nullText, shown: "NULL"}, nil
	}
	made, err := q.filterCondition(parsed)
	if _, bare := unwrap(parsed).(*ast.ColumnNameExpr); bare { // no zone conversion, so that a TIMESTAMP stays an instant
		made.sql = made.shown
	}
	return made, err
}

func isNull(expression ast.ExprNode) bool {
	value, ok := unwrap(expression).(ast.ValueExpr)
	return ok && value.GetValue() == nil
}

// describe asks the server for the types of some fields, of a query or else of the table. It reads no row.
func (q *selection) describe(ctx context.Context, fields, query string) (columns []plan.SourceColumn, err error) {
	asked := statement{sql: "SELECT " + fields + " FROM " + q.from(query) + " LIMIT 0", zone: q.clock.session, binary: true}
	err = q.source.runShort(ctx, asked, func(rows driver.Rows) error {
		columns = nil
		for i, name := range rows.Columns() {
			c := parseType(resultType(rows, i))
			c.Name, c.Nullable = name, true
			columns = append(columns, c)
		}
		return eachRow(rows, func([]any) error { return nil })
	})
	problem := q.explain(ctx, err)
	if serverCode(err) != 0 && ctx.Err() == nil {
		return nil, fault.From(problem).WithCause(err) // LIMIT 0 reads no row, so the message cannot quote a value
	}
	return columns, problem
}

// resultType writes the type of a result's column as a table would declare it.
func resultType(rows driver.Rows, i int) string {
	sent := rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
	name, unsigned := strings.CutPrefix(strings.ToLower(sent), "unsigned ")
	precision, scale, _ := rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
	switch {
	case unsigned:
		return name + " unsigned"
	case name == "decimal":
		return fmt.Sprintf("decimal(%d,%d)", precision, scale)
	case name == "bit": // the driver does not tell its width
		return "bit(64)"
	case (name == "datetime" || name == "timestamp") && scale > 0:
		return fmt.Sprintf("%s(%d)", name, min(scale, 6))
	}
	return name
}
