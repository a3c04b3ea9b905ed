package postgres

import (
	"context"
	"errors"
	"regexp"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/fault"
)

// escaped finds the quotes around a name in a parse tree, and the backslashes in it.
var escaped = regexp.MustCompile(`(?s)^"|"$|\\(.)`)

// Trace implements relational.Server.
func (s *server) Trace(ctx context.Context, fragment relational.Fragment, rules policy.Rules) (relational.Trace, error) {
	d := database{server: s, name: fragment.Database, table: fragment.Table.Name.Table}
	fields, tree, err := d.parseFragment(ctx, fragment)
	if err != nil {
		return relational.Trace{}, err
	}
	t := d.newCatalog().newTracer(rules)
	if fragment.Kind != relational.Query {
		t.takeOwn(tree, fragment)
	}
	if err := t.loadNamedIn(ctx, tree); err != nil {
		return relational.Trace{}, err
	}
	if err := t.checkOnlyReads(tree); err != nil {
		return relational.Trace{}, err
	}
	found := t.query(nil, tree)
	if t.steps > maxSteps || len(found.columns) != len(fields) {
		return relational.Trace{}, errUnshown()
	}
	columns, err := d.describeFields(ctx, fields)
	return relational.Trace{Columns: columns, Flows: found.columns, Uses: found.uses}, err
}

func errUnshown() error {
	return fault.New(fault.Invalid, "The server does not show what this reads, so MaxSync cannot hold it to the rules. Make a view of it.")
}

// parseFragment returns the fields and parse tree of a user's SQL fragment, in parentheses as it will be run. It also checks that
// the fragment parses without them, since text such as "1) OR (1" could otherwise escape the parentheses.
func (d database) parseFragment(ctx context.Context, fragment relational.Fragment) ([]pgconn.FieldDescription, *node, error) {
	var enclosed, bare string
	switch text := fragment.Text + "\n"; fragment.Kind {
	case relational.Filter:
		start := "SELECT FROM " + fragment.From + " WHERE "
		enclosed, bare = start+relational.Enclosed(fragment.Text), start+text
	case relational.Formula:
		enclosed, bare = "SELECT "+relational.Enclosed(fragment.Text)+" FROM "+fragment.From, "SELECT "+text+"FROM "+fragment.From
	case relational.Query:
		enclosed, bare = "SELECT * FROM "+fragment.From, text
	}
	described, text, err := d.parse(ctx, enclosed, showTree)
	if err == nil {
		_, _, err = d.parse(ctx, bare)
	}
	if err != nil {
		return nil, nil, d.uncompiled(err, fragment.Kind)
	}
	tree, err := parseTree(text)
	switch {
	case err != nil || !tree.is("QUERY") || len(tree.list("rtable")) == 0:
		return nil, nil, errUnshown()
	case len(described.ParamOIDs) > 0, tree.flag("hasAggs"), tree.flag("hasWindowFuncs"), tree.flag("hasTargetSRFs"):
		return nil, nil, relational.WrongForm(fragment.Kind)
	}
	return described.Fields, tree, nil
}

func (d database) uncompiled(err error, kind relational.FragmentKind) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case !refused || (!fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound)):
		return err
	case refusal.Code == codeSyntax:
		return d.CompileError(refusal.Message).WithFix("%s", relational.WrongForm(kind).Message)
	case refusal.Hint != "":
		return d.CompileError(refusal.Message + ". " + refusal.Hint)
	}
	return d.CompileError(refusal.Message)
}

// takeOwn replaces the range table entry of the job's own table with its known lineage, which has already been checked.
func (t *tracer) takeOwn(tree *node, fragment relational.Fragment) {
	t.own = tree.list("rtable")[0]
	for _, name := range t.own.get("eref").list("colnames") {
		t.ownColumns = append(t.ownColumns, fragment.Own(escaped.ReplaceAllString(name.word, "$1")))
	}
	*t.own = node{}
}

// checkOnlyReads refuses what a read-only transaction would still allow: ending other sessions, reading files, running
// SQL that is given as text, or reading the statistics and statements that quote protected values.
func (t *tracer) checkOnlyReads(tree *node) error {
	for record := range tree.records() {
		called, read := t.functions[record.function()], t.relations[record.number("relid")]
		switch {
		case record.function() != 0 && !called.isPure():
			return relational.NotAllowed(called.name + "()")
		case read != nil && read.system:
			return relational.NotAllowed(read.Name.Table)
		case record.flag("hasForUpdate"):
			return relational.NotAllowed("FOR UPDATE")
		case record.get("tablesample") != nil:
			return relational.NotAllowed("TABLESAMPLE")
		}
	}
	return nil
}

func (d database) describeFields(ctx context.Context, fields []pgconn.FieldDescription) ([]plan.SourceColumn, error) {
	wanted := map[sqlType]bool{}
	for _, field := range fields {
		wanted[typeOf(field)] = true
	}
	shapes, err := d.describeTypes(ctx, wanted)
	columns := make([]plan.SourceColumn, len(fields))
	for i, field := range fields {
		columns[i] = shapes[typeOf(field)]
		columns[i].Name, columns[i].Nullable = field.Name, true
	}
	return columns, err
}

func typeOf(field pgconn.FieldDescription) sqlType {
	return sqlType{int(field.DataTypeOID), int(field.TypeModifier)}
}
