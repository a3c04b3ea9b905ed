package warehouse

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
)

// newTable returns a table or view with a name and no columns yet, if the caller may create it.
func (x *execution) newTable(name syntax.Name, comment string) (*catalog.Table, error) {
	resolved, err := x.resolve(name, x.hints)
	if err != nil {
		return nil, err
	}
	if _, exists := x.visibleSchemas()[resolved.Schema]; !exists {
		return nil, refusal.SQL(refusal.DDL, "schema %s does not exist", resolved.Schema)
	}
	now := x.w.Now()
	return &catalog.Table{
		ID: x.w.NewID(), Name: resolved, Comment: comment, Created: now, Altered: now, Modified: now,
		Partitions: map[string]catalog.Partition{},
	}, x.w.Allow("CreateTable", resolved)
}

// alreadyExists returns the result of creating a table that exists: an error, unless the statement says IF NOT EXISTS.
func (x *execution) alreadyExists(name catalog.Name, ifNotExists bool) error {
	if ifNotExists {
		return nil
	}
	return refusal.SQL(refusal.TableExists, "table %s.%s already exists", x.w.Project, name)
}

func (x *execution) createTable(create *syntax.CreateTable) error {
	table, err := x.newTable(create.Name, create.Comment)
	if err != nil {
		return err
	}
	table.Transactional, table.PrimaryKey = strings.EqualFold(create.Properties["transactional"], "true"), create.PrimaryKey
	if len(table.PrimaryKey) > 0 {
		table.Buckets, _ = strconv.Atoi(cmp.Or(create.Properties["write.bucket.num"], "16")) // Check refuses 0.
	}
	table.DeleteMeta = strings.EqualFold(create.Properties["lifecycle.deletemeta"], "true")
	if err := cmp.Or(x.defineColumns(table, create), setLifecycle(table, create.Lifecycle)); err != nil {
		return err
	}
	if err := table.Check(); err != nil {
		return semantic(err)
	}
	if x.Table(table.Name) != nil {
		return x.alreadyExists(table.Name, create.IfNotExists)
	}
	x.tables[table.Name] = table
	switch {
	case create.As != nil:
		return x.insert(&syntax.Insert{Name: create.Name, Query: create.As})
	case table.Partitioned():
		return nil
	}
	return x.AddPartition(table, "")
}

func (x *execution) defineColumns(table *catalog.Table, create *syntax.CreateTable) (err error) {
	switch {
	case create.Like != nil:
		model, err := x.existing(create.Like, x.hints, "Describe")
		if err != nil {
			return err
		}
		table.Columns, table.PartitionKeys = slices.Clone(model.Columns), model.PartitionKeys
		table.Comment = cmp.Or(table.Comment, model.Comment)
		return nil
	case create.As != nil:
		table.Columns, err = x.columnsOf(create.As)
		return err
	}
	if table.Columns, err = x.declared(create.Columns); err == nil {
		table.PartitionKeys, err = x.declared(create.PartitionKeys)
	}
	return err
}

func (x *execution) columnsOf(query *syntax.Query) ([]catalog.Column, error) {
	plan, err := translate.Query(x.env(), query)
	if err != nil {
		return nil, err
	}
	return plan.Columns, nil
}

func (x *execution) declared(defs []syntax.ColumnDef) (columns []catalog.Column, err error) {
	for _, def := range defs {
		column, err := translate.Column(x.hints, def)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func setLifecycle(table *catalog.Table, days *int) error {
	if days == nil {
		return nil
	}
	table.Lifecycle = *days
	return semantic(catalog.CheckLifecycle(*days))
}

func (x *execution) createView(create *syntax.CreateView) error {
	view, err := x.newTable(create.Name, create.Comment)
	if err != nil {
		return err
	}
	view.ViewText, view.ViewHints = create.Text, x.hints
	if view.Columns, err = x.columnsOf(create.As); err != nil {
		return err
	}
	if create.Columns != nil && len(create.Columns) != len(view.Columns) {
		return semantic(errors.New("the view's column list and its query differ in length"))
	}
	for i, def := range create.Columns {
		view.Columns[i].Name, view.Columns[i].Comment = def.Name, def.Comment
	}
	if old := x.Table(view.Name); old != nil && (!old.IsView() || !create.OrReplace) {
		return x.alreadyExists(view.Name, create.IfNotExists)
	}
	x.tables[view.Name] = view
	return semantic(view.Check())
}

func (x *execution) drop(drop *syntax.Drop) error {
	table, err := x.existing(drop.Name, x.hints, "Drop")
	var refused *refusal.Error
	switch {
	case drop.IfExists && errors.As(err, &refused) && refused.Code == refusal.NoTable:
		return nil
	case err != nil:
		return err
	case table.IsView() != drop.View:
		return semantic(fmt.Errorf("cannot drop %s: DROP TABLE is for tables, and DROP VIEW for views", table.Name))
	}
	x.tables[table.Name] = nil
	if !table.Stored {
		return nil
	}
	return x.exec("DROP TABLE " + table.Storage())
}

func (x *execution) visibleSchemas() map[string]time.Time {
	if x.schemas != nil {
		return x.schemas
	}
	return x.w.Schemas()
}

func (x *execution) createSchema(create *syntax.CreateSchema) error {
	name := create.Name[len(create.Name)-1]
	x.schemas = x.visibleSchemas()
	_, exists := x.schemas[name]
	switch {
	case exists && create.IfNotExists:
		return nil
	case exists:
		return refusal.SQL(refusal.DDL, "schema %s already exists", name)
	}
	x.schemas[name] = x.w.Now()
	x.Note("schema/"+name, x.schemas[name])
	return semantic(catalog.CheckName(name))
}

func (x *execution) dropSchema(drop *syntax.DropSchema) error {
	name := drop.Name[len(drop.Name)-1]
	x.schemas = x.visibleSchemas()
	candidates := slices.AppendSeq(x.w.Tables(func(t *catalog.Table) bool { return t.Name.Schema == name }), maps.Values(x.tables))
	inside := func(t *catalog.Table) bool { return t != nil && t.Name.Schema == name && x.Table(t.Name) != nil }
	if _, exists := x.schemas[name]; !exists && !drop.IfExists {
		return refusal.SQL(refusal.DDL, "schema %s does not exist", name)
	}
	if name == catalog.DefaultSchema || slices.ContainsFunc(candidates, inside) {
		return refusal.SQL(refusal.DDL, "schema %s is built in or not empty", name)
	}
	delete(x.schemas, name)
	x.Note("schema/"+name, nil)
	return nil
}
