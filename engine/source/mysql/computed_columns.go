package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// nullText replaces a bare NULL in a SELECT. MySQL types a bare NULL as binary, which most target columns cannot take.
const nullText = "CAST(NULL AS CHAR)"

// job is what one job makes of the tables that it reads: its rules, query and computed columns.
type job struct {
	source.Selection
	// rules are the job's together with the connection's.
	rules policy.Rules
	// query is the job's SELECT, checked and rewritten.
	query condition
	// textCopies maps a column of a UNION ALL to the added column that is read in its place. See keepValues.
	textCopies map[string]string
	// computed holds expressions by name, with their parameters filled in.
	computed   map[string]string
	textPassed *sync.Map
}

// selected is a Source whose Describe includes the job's query and computed columns.
type selected struct{ *Source }

// Select implements source.Selector.
func (s *Source) Select(ctx context.Context, job source.Selection) (source.Source, plan.SourceTable, error) {
	computed, err := job.Formulas()
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	return shards.Open(ctx, s.forJob(job, computed), job.Source)
}

// forJob returns a source that shares the pool of sessions, and has not yet described the job's tables.
func (s *Source) forJob(wanted source.Selection, computed map[string]string) selected {
	own, client := *s, *s.client
	client.rules = policy.For(wanted.Source).With(client.connection)
	own.client, own.job = &client, &job{Selection: wanted, rules: client.rules, computed: computed, textPassed: &sync.Map{}}
	own.catalog = &catalog{client: &client, forQuery: wanted.Query != "", keysInUTF8: s.catalog.keysInUTF8}
	own.zones = zones{client: &client, clock: s.zones.clock, zoned: map[spec.TableName]zoning{}}
	return selected{&own}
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
			table.Columns[i].Form = s.job.rules.In(name.Table).Digest("")
		}
		charset, refusal := s.job.charsetOf(table, c)
		table.Columns[i].Form += string(charset)
		err = cmp.Or(err, refusal)
	}
	return table, err
}

func (s selected) describeTable(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	t := s.catalog.newTracer(ctx, name)
	found, err := s.catalog.shape(ctx, t, name)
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
	return shape, s.zones.chooseClock(ctx, name, t, []*table{found}, needsInstants)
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
	return relational.AtField(path, err)
}

func (s selected) addComputed(ctx context.Context, table *plan.SourceTable, name string) error {
	if err := source.CheckNameIsFree(*table, name); err != nil {
		return err
	}
	formula, err := s.scopeOf(*table, plan.HiddenColumns(s.job.Source, *table)).formula(s.job.computed[name])
	if err != nil {
		return err
	}
	if err := s.job.checkKeysNamed(name, formula.reads); err != nil {
		return err
	}
	isMasked := func(used string) bool { return plan.MaskOf(s.job.Source, used) != "" }
	if !isMasked(name) && (formula.reads.taint&masked != 0 || slices.ContainsFunc(formula.columns, isMasked)) {
		return relational.NeedsMask(name)
	}
	columns, err := s.describeResult(ctx, table.Name, formula.sql+" AS "+quoteName(name), s.job.query.sql)
	for _, c := range columns {
		c.Origins, c.TextInputs = formula.reads.origins, formula.reads.text.Inputs(c.Kind, spec.TableName{})
		table.Columns = append(table.Columns, c)
	}
	return err
}

func isNull(expression ast.ExprNode) bool {
	value, ok := unwrap(expression).(ast.ValueExpr)
	return ok && value.GetValue() == nil
}

// describeResult asks the server for the types of some fields, of a query or else of the table. It reads no row.
func (s selected) describeResult(ctx context.Context, table spec.TableName, fields, query string) (columns []plan.SourceColumn, err error) {
	sql := "SELECT " + fields + " FROM " + s.client.from(table, query) + " LIMIT 0"
	asked := statement{sql: sql, zone: s.zones.clockOf(table).session, binary: true}
	err = s.client.runShort(ctx, asked, func(rows driver.Rows) error {
		columns = nil
		for i, name := range rows.Columns() {
			c := parseType(resultType(rows, i))
			c.Name, c.Nullable = name, true
			columns = append(columns, c)
		}
		return eachRow(rows, func([]any) error { return nil })
	})
	problem := s.client.explain(ctx, err, table)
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
