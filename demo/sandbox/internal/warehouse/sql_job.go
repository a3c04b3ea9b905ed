package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

// Job is a SQL statement or script to run, with its settings.
type Job struct {
	SQL   string
	Hints map[string]string
	// Output opens the writer that receives the rows of a SELECT, as a Tunnel record stream.
	Output func() (io.WriteCloser, error)
	// Finish is called inside the transaction of a job that has succeeded.
	Finish func(*Tx, Outcome)
}

// Outcome is what a job did.
type Outcome struct {
	// Columns and Rows describe the result, if there was a SELECT.
	Columns []catalog.Column
	Rows    int64
	Zone    string
	// Plan is the answer to EXPLAIN.
	Plan   string  `json:",omitempty"`
	Reads  []Read  `json:"-"`
	Writes []Write `json:"-"`
}

type execution struct {
	*Tx
	Job
	Outcome
	hints translate.Hints
	// isWriter is set if the job holds the write lock. needsWriter is set when a read-only job finds that it needs the lock to compact a
	// table.
	isWriter, needsWriter bool
}

// Run runs a job in one transaction.
func (w *Warehouse) Run(ctx context.Context, job Job) error {
	statements, err := syntax.Parse(job.SQL)
	if err != nil {
		return err
	}
	x := &execution{Job: job, hints: translate.Hints{}}
	maps.Copy(x.hints, job.Hints)
	if statements, err = x.applySettings(statements); err != nil {
		return err
	}
	work := func(tx *Tx) error {
		x.Tx = tx
		for _, statement := range statements {
			if err := x.run(statement); err != nil {
				return err
			}
		}
		job.Finish(tx, x.Outcome)
		return nil
	}
	if !slices.ContainsFunc(statements, func(s syntax.Statement) bool { _, reads := s.(*syntax.Query); return !reads }) {
		if err := w.Transact(ctx, work); !x.needsWriter {
			return err
		}
	}
	x.isWriter = true
	return w.Update(ctx, work)
}

// applySettings applies a script's SET statements, which hold for the whole job. It validates and returns the other statements.
func (x *execution) applySettings(all []syntax.Statement) (statements []syntax.Statement, err error) {
	selects, inserts, variables := 0, 0, 0
	for _, statement := range all {
		switch statement := statement.(type) {
		case *syntax.Set:
			x.hints[statement.Key] = statement.Value
			continue
		case *syntax.Variable:
			variables++
			continue
		case *syntax.Query:
			selects++
		case *syntax.Insert:
			inserts++
		default:
			if selects+inserts > 0 {
				return nil, refusal.SQL(refusal.Semantic, "a script's DDL statements must come before its DML statements")
			}
		}
		statements = append(statements, statement)
	}
	x.Zone = x.hints.Zone()
	if _, err := value.Zone(x.Zone); err != nil {
		return nil, semantic(err)
	}
	if (len(statements) > 1 || variables > 0) && x.hints["odps.sql.submit.mode"] != "script" {
		return nil, refusal.SQL(refusal.Syntax, "please set odps.sql.submit.mode=script for a multi-statement query")
	}
	if selects > 1 {
		return nil, refusal.SQL(refusal.Semantic, "only one screen printing statement is allowed in a script")
	}
	return statements, nil
}

func (x *execution) run(statement syntax.Statement) error {
	switch s := statement.(type) {
	case *syntax.Query:
		return x.selectRows(s)
	case *syntax.Insert:
		return x.insert(s)
	case *syntax.Explain:
		return x.explain(s.Statement)
	case *syntax.CreateTable:
		return x.createTable(s)
	case *syntax.CreateView:
		return x.createView(s)
	case *syntax.Drop:
		return x.drop(s)
	case *syntax.Alter:
		return x.alter(s)
	case *syntax.Truncate:
		return x.truncate(s)
	case *syntax.CreateSchema:
		return x.createSchema(s)
	case *syntax.DropSchema:
		return x.dropSchema(s)
	}
	return fmt.Errorf("unexpected statement %T", statement)
}

func semantic(err error) error {
	if err == nil {
		return nil
	}
	return refusal.SQL(refusal.Semantic, "%v", err)
}

// resolve reads a name as table, project.table or, with schemas on, schema.table and project.schema.table.
func (x *execution) resolve(name syntax.Name, hints translate.Hints) (catalog.Name, error) {
	qualifier := name[:len(name)-1]
	resolved := catalog.Name{Schema: catalog.DefaultSchema, Table: name[len(name)-1]}
	if hints.On("odps.namespace.schema") {
		resolved.Schema = cmp.Or(strings.ToLower(hints["odps.default.schema"]), resolved.Schema)
		if last := len(qualifier) - 1; last >= 0 {
			resolved.Schema, qualifier = qualifier[last], qualifier[:last]
		}
	}
	switch {
	case len(qualifier) > 1:
		return resolved, refusal.SQL(refusal.Semantic, "the name %s needs odps.namespace.schema=true", strings.Join(name, "."))
	case len(qualifier) == 1 && !strings.EqualFold(qualifier[0], x.w.Project):
		return resolved, refusal.SQL(refusal.NoTable, "table %s cannot be resolved", strings.Join(name, "."))
	}
	return resolved, nil
}

// existing finds a table or a view, and checks a privilege on it.
func (x *execution) existing(name syntax.Name, hints translate.Hints, privilege string) (*catalog.Table, error) {
	resolved, err := x.resolve(name, hints)
	if err != nil {
		return nil, err
	}
	table := x.Table(resolved)
	if table == nil {
		return nil, refusal.SQL(refusal.NoTable, "table %s.%s cannot be resolved", x.w.Project, resolved)
	}
	touchesRows := privilege == "Select" || privilege == "Update"
	if err := x.w.Allow(privilege, resolved); err != nil || !touchesRows {
		return table, err
	}
	return x.compacted(table)
}

// editable returns the transaction's own copy of a table, which can be changed. It refuses a view.
func (x *execution) editable(name syntax.Name, privilege string) (*catalog.Table, error) {
	table, err := x.existing(name, x.hints, privilege)
	if err != nil {
		return nil, err
	}
	if table.IsView() {
		return nil, refusal.SQL(refusal.Semantic, "%s is a view", table.Name)
	}
	return x.edit(table), nil
}

func (x *execution) env() translate.Env {
	return translate.Env{
		Hints: x.hints, Discard: x.w.Discard, Now: fmt.Sprintf("CAST(%s AS HUGEINT)", value.Nanos(x.w.Now())),
		Table: func(name syntax.Name, hints translate.Hints) (*catalog.Table, error) {
			return x.existing(name, hints, "Select")
		},
	}
}

func (x *execution) selectRows(query *syntax.Query) error {
	plan, err := translate.Query(x.env(), query)
	if err != nil {
		return err
	}
	if err := x.account(plan); err != nil {
		return err
	}
	if x.w.Discard && slices.ContainsFunc(plan.Scans, func(s *translate.Scan) bool { return len(s.Used) > 0 }) {
		return refusal.SQL(refusal.Semantic, "this sandbox discards rows: it can count them, but cannot read a column")
	}
	x.Columns = plan.Columns
	for i, column := range x.Columns {
		if column.Type.Kind == value.Null {
			x.Columns[i].Type = value.Of(value.String)
		}
	}
	output, err := x.Output()
	if err != nil {
		return err
	}
	types := catalog.Types(x.Columns)
	writer := records.NewWriter(output, types)
	err = x.query(plan.SQL, converting(types, func(row []any) error {
		x.Rows++
		return writer.Write(row)
	}))
	return cmp.Or(err, writer.Close(), output.Close())
}
