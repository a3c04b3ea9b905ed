package relational

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const (
	filterField = "source.where"
	queryField  = "source.query"
)

// selected is a Source that describes tables as one job sees them: with the job's query and computed columns.
type selected struct{ *Source }

// Select implements source.Selector.
func (s *Source) Select(ctx context.Context, job source.Selection) (source.Source, plan.SourceTable, error) {
	own := New(s.server, s.connection)
	own.Settings, own.job, own.textPassed = s.Settings, job, &sync.Map{}
	query, err := job.Filled(queryField, job.Query)
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	own.query = strings.TrimRight(query, "; \t\r\n")
	if own.computed, err = job.Formulas(); err != nil {
		return nil, plan.SourceTable{}, err
	}
	if job.Query != "" {
		if err := own.describeQuery(ctx); err != nil {
			return nil, plan.SourceTable{}, AtField(queryField, err)
		}
	}
	return shards.Open(ctx, selected{own}, job.Source)
}

// Describe implements source.Source.
func (s selected) Describe(ctx context.Context, name spec.TableName) (table plan.SourceTable, err error) {
	if s.query != "" {
		table = plan.SourceTable{Name: name, Columns: slices.Clone(s.results)}
	} else if table, err = s.Source.Describe(ctx, name); err != nil {
		return table, err
	}
	if err := plan.CheckRulesFollowed(s.job.Source, table); err != nil {
		return table, err
	}
	stored := table
	for _, name := range s.job.ComputedNames() {
		c, err := s.describeComputed(ctx, stored, name)
		if err != nil {
			return table, AtField("source.computed."+name, err)
		}
		table.Columns = append(slices.Clip(table.Columns), c)
	}
	for i, c := range table.Columns {
		if c.Nested {
			table.Columns[i].Form = s.rules().In(name.Table).Digest("")
		}
	}
	return table, nil
}

func (s *Source) trace(ctx context.Context, kind FragmentKind, text string, table plan.SourceTable) (Trace, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Trace{}, fault.New(fault.Invalid, "This is not valid UTF-8 text.")
	}
	fragment := Fragment{Kind: kind, Text: text, Database: s.located(table.Name).Database, Table: table, From: s.from(table.Name)}
	traced, err := s.server.Trace(ctx, fragment, s.rules())
	if err != nil {
		return traced, err
	}
	return traced, s.checkUses(traced.Uses)
}

// traceOn finds the lineage of a filter or a computed column's expression. It also returns the table's columns that the expression names.
func (s *Source) traceOn(ctx context.Context, kind FragmentKind, text string, query source.Query) (Trace, []string, error) {
	traced, err := s.trace(ctx, kind, text, query.Table)
	if err != nil {
		return traced, nil, err
	}
	var named []string
	for _, origin := range traced.Uses.With(traced.Flows...).Origins {
		for _, c := range query.Table.Columns {
			isNamed := origin.Column == c.Name || strings.HasPrefix(origin.Column, c.Name+".")
			if origin.Table != query.Table.Name.Table || !isNamed || slices.Contains(named, c.Name) {
				continue
			}
			if _, err := s.column(query, c.Name); err != nil {
				return traced, nil, err
			}
			named = append(named, c.Name)
		}
	}
	return traced, named, nil
}

func (s *Source) describeQuery(ctx context.Context) error {
	if s.query == "" {
		return WrongForm(Query)
	}
	table := plan.SourceTable{Name: spec.TableName{Table: spec.QueryTable}}
	traced, err := s.trace(ctx, Query, s.query, table)
	if err != nil {
		return err
	}
	for i, c := range traced.Columns {
		c.Name = freeName(table, c.Name, i+1)
		s.mark(&c, spec.QueryTable, traced.Flows[i])
		c.TextInputs = traced.Flows[i].With(traced.Uses).Text.Inputs(c.Kind, spec.TableName{})
		if err := s.checkMasked(c); err != nil {
			return err
		}
		table.Columns = append(table.Columns, c)
	}
	s.results = table.Columns
	return nil
}

// freeName returns a unique name for a column of a query. A column with no name, or with a repeated name, is named after its position:
// column_3, or id_3.
func freeName(table plan.SourceTable, name string, place int) string {
	if name == "" || name == "?column?" {
		name = fmt.Sprint("column_", place)
	}
	if _, taken := table.Column(name); taken {
		return freeName(table, fmt.Sprint(name, "_", place), place)
	}
	return name
}

func (s selected) describeComputed(ctx context.Context, table plan.SourceTable, name string) (plan.SourceColumn, error) {
	if err := source.CheckNameIsFree(table, name); err != nil {
		return plan.SourceColumn{}, err
	}
	query := source.Query{Table: table, Hidden: plan.HiddenColumns(s.job.Source, table)}
	traced, _, err := s.traceOn(ctx, Formula, s.computed[name], query)
	if err != nil {
		return plan.SourceColumn{}, err
	}
	c := traced.Columns[0]
	c.Name, c.TextInputs = name, traced.Flows[0].With(traced.Uses).Text.Inputs(c.Kind, spec.TableName{})
	s.mark(&c, table.Name.Table, traced.Flows[0])
	if err := s.checkUses(traced.Flows[0]); err != nil {
		return c, err
	}
	return c, s.checkMasked(c)
}

// AtField attaches an error to a field of the job, such as source.where, if the job's own settings caused the error.
func AtField(path string, err error) error {
	if !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound) {
		return err
	}
	var fields fault.Fields
	fields.Include(path, err)
	fields[0].Path = path
	return fields.Err()
}
