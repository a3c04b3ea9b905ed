package sqlsource

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// glanceRows is how many rows are checked where reading them all would cost more than the statement itself.
const glanceRows = 200

// searchableType matches the types that LIKE accepts in every database.
var searchableType = regexp.MustCompile(`^(n?(var)?char|character( varying)?|(tiny|medium|long|n|ci)?text)(\(\w+\))?$`)

// Opener validates a query.
type Opener func(ctx context.Context, query source.Query) (*Query, error)

// Tables opens the tables that a TextCheck looks into.
type Tables struct {
	Describe func(ctx context.Context, name spec.TableName) (plan.SourceTable, error)
	Quote    func(name string) string
	// Own opens the job's table. Other opens any other table, without the job's query and computed columns.
	Own, Other Opener
	// Passed, if set, remembers the checks that one run or preview has made.
	Passed *sync.Map
}

// Before checks the inputs that do not arrive with the rows. With isSample set, it only glances at a large table.
//
// It also glances at the filter's inputs in rows that the filter may not match. Otherwise a person could learn a hidden value from
// which filters are refused, and which match no row.
func (t TextCheck) Before(ctx context.Context, tables Tables, isSample bool) error {
	passed, key := cmp.Or(tables.Passed, &sync.Map{}), fmt.Sprint(t.query.Table.Name, t.filtered, t.others, isSample)
	if _, done := passed.Load(key); done {
		return nil
	}
	if len(t.filtered) > 0 && len(t.query.Keys) == 0 {
		if err := scan(ctx, tables.Own, t.reading(t.query.Table, t.filtered), true); err != nil {
			return err
		}
	}
	byTable := map[spec.TableName][]plan.TextInput{}
	for _, input := range t.others {
		byTable[input.Table] = append(byTable[input.Table], input)
	}
	for name, inputs := range byTable {
		err := t.checkOther(ctx, tables, name, inputs, isSample)
		// The user may be allowed to read a view and not the tables behind it. The view's author has then decided what it shows.
		if err != nil && !fault.Is(err, fault.Permission) && !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	passed.Store(key, true)
	return nil
}

func (t TextCheck) checkOther(ctx context.Context, tables Tables, name spec.TableName, inputs []plan.TextInput, isSample bool) error {
	table, err := tables.Describe(ctx, name)
	query := t.reading(table, inputs)
	if err != nil || len(query.Columns) == 0 {
		return err
	}
	isGlance := isSample && table.Rows > DefaultSettings().MaxRangeRows
	needsEveryRow := func(input plan.TextInput) bool {
		c, _ := table.Column(input.Column)
		return slices.Contains(query.Columns, c.Name) && (input.Path != "" || !searchableType.MatchString(c.Type))
	}
	if !isGlance && !slices.ContainsFunc(inputs, needsEveryRow) {
		query.Where = plan.JoinEach(query.Columns, " OR ", func(name string) string { return tables.Quote(name) + " LIKE '%{%'" })
	}
	return scan(ctx, tables.Other, query, isGlance)
}

// reading returns a query of only some inputs, each of which is checked as it is read.
func (t TextCheck) reading(table plan.SourceTable, inputs []plan.TextInput) source.Query {
	query := source.Query{Table: table}
	query.Table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		c := &query.Table.Columns[i]
		c.TextInputs = nil
		if t.rules.In(table.Name.Table).Decide(c.Lineage()).Hidden() {
			query.Hidden = append(query.Hidden, c.Name)
			continue
		}
		for _, input := range inputs {
			if input.Column == c.Name && mayHoldJSON(*c) {
				c.TextInputs = append(c.TextInputs, plan.TextInput{Column: c.Name, Path: input.Path})
			}
		}
		if len(c.TextInputs) > 0 {
			query.Columns = append(query.Columns, c.Name)
		}
	}
	return query
}

// scan reads a query's rows, or a sample of them, and keeps none.
func scan(ctx context.Context, open Opener, query source.Query, isGlance bool) error {
	q, err := open(ctx, query)
	if err != nil {
		return err
	}
	if isGlance {
		_, err := q.Sample(ctx, glanceRows)
		return err
	}
	ranges, err := q.Split(ctx, 1)
	for i := 0; i < len(ranges) && err == nil; i++ {
		err = q.Read(ctx, ranges[i], func([]any) error { return nil })
	}
	return err
}
