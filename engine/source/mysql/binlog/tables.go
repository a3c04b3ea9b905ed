package binlog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// tables tracks the subscribed tables, and the parent tables whose changes can cascade to them.
type tables struct {
	server     *mysql.Log
	foldsNames bool
	byName     map[spec.TableName]*table
	// hasDescribed is set each time that a table's definition is fetched from the server.
	hasDescribed bool
}

type table struct {
	name        spec.TableName
	subscribers []*subscriber
	// parents is valid only if isLinked is set. children is derived from the other tables' parents.
	isLinked bool
	parents  []mysql.Cascade
	children []*cascade
	// logged is the column layout of the table's last event, or nil. rows is nil if that layout is unsupported or out of date.
	logged *replication.TableMapEvent
	rows   *rowReader
}

// cascade leads from a parent to a child table.
type cascade struct {
	mysql.Cascade
	table *table
	// places holds the positions of Columns in the parent table, or nil if they are unknown.
	places []int
	// lastTriggered is the number of the last transaction that triggered this cascade.
	lastTriggered int
}

func (c *cascade) isTriggered(before, after image) bool {
	switch {
	case before == nil:
		return false
	case after == nil:
		return c.OnDelete
	}
	return c.OnUpdate && (c.places == nil || slices.ContainsFunc(c.places, func(at int) bool { return after[at].isChangeOf(before[at]) }))
}

func (t *table) withDescendants() []*table {
	reached := []*table{t}
	for i := 0; i < len(reached); i++ {
		for _, child := range reached[i].children {
			if !slices.Contains(reached, child.table) {
				reached = append(reached, child.table)
			}
		}
	}
	return reached
}

func newTables(server *mysql.Log, subscribers []*subscriber, foldsNames bool) *tables {
	known := &tables{server: server, foldsNames: foldsNames, byName: map[spec.TableName]*table{}}
	for _, s := range subscribers {
		t := known.add(s.Table)
		t.subscribers = append(t.subscribers, s)
	}
	return known
}

func (k *tables) keyOf(database, name string) spec.TableName {
	if k.foldsNames {
		database, name = strings.ToLower(database), strings.ToLower(name)
	}
	return spec.TableName{Database: database, Table: name}
}

func (k *tables) find(database, name string) *table { return k.byName[k.keyOf(database, name)] }

func (k *tables) all() []*table { return slices.Collect(maps.Values(k.byName)) }

func (k *tables) add(name spec.TableName) *table {
	key := k.keyOf(name.Database, name.Table)
	if k.byName[key] == nil {
		k.byName[key] = &table{name: spec.TableName{Database: name.Database, Table: name.Table}}
	}
	return k.byName[key]
}

// forget discards the cached definitions of some tables, and fetches their foreign keys again.
func (k *tables) forget(ctx context.Context, changed ...*table) error {
	if len(changed) == 0 {
		return nil
	}
	for _, t := range changed {
		t.isLinked, t.logged = false, nil
	}
	return k.link(ctx)
}

// unlessRefused ignores the error for a table that is missing or forbidden. The job's next run will report it.
func unlessRefused(err error) error {
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Permission) || fault.Is(err, fault.Invalid) {
		return nil
	}
	return err
}

// link fetches the cascading foreign keys of each table that is not yet linked, and then those of their parents.
func (k *tables) link(ctx context.Context) (err error) {
	for todo := k.all(); len(todo) > 0; todo = todo[1:] {
		t := todo[0]
		if t.isLinked {
			continue
		}
		t.isLinked, k.hasDescribed = true, true
		t.parents, err = k.server.Cascades(ctx, t.name)
		if unlessRefused(err) != nil {
			return err
		}
		for _, link := range t.parents {
			todo = append(todo, k.add(link.Parent))
		}
	}
	for _, t := range k.byName {
		t.children = nil
	}
	for _, t := range k.byName {
		for _, link := range t.parents {
			parent := k.add(link.Parent)
			parent.children, parent.logged = append(parent.children, &cascade{Cascade: link, table: t}), nil
		}
	}
	return nil
}

// describe matches an event's columns, which have types but no names, to the table's key and foreign key columns.
func (k *tables) describe(ctx context.Context, t *table, logged *replication.TableMapEvent) error {
	if t.logged != nil && slices.Equal(t.logged.ColumnType, logged.ColumnType) && slices.Equal(t.logged.ColumnMeta, logged.ColumnMeta) {
		return nil
	}
	k.hasDescribed = true
	columns, err := k.server.LoggedColumns(ctx, t.name)
	if unlessRefused(err) != nil {
		return err
	}
	var ownKey []string
	if len(t.subscribers) > 0 {
		if ownKey, err = k.server.Key(ctx, t.name); unlessRefused(err) != nil {
			return err
		}
	}
	t.logged, t.rows = logged, newRowReader(logged, columns)
	if t.rows == nil {
		return nil
	}
	for _, s := range t.subscribers {
		key := s.Key
		if len(key) == 0 {
			key = ownKey
		}
		if slices.ContainsFunc(key, func(column string) bool { return s.Rules.Of(column).Hidden() }) {
			key = nil
		}
		s.key = newKeyReader(logged, columns, key)
	}
	for _, child := range t.children {
		child.places = placesOf(columns, child.Columns)
	}
	return nil
}

// placesOf returns the position of each named column, or nil if any is missing.
func placesOf(columns []mysql.LoggedColumn, names []string) (places []int) {
	for _, name := range names {
		at := slices.IndexFunc(columns, func(column mysql.LoggedColumn) bool { return strings.EqualFold(column.Name, name) })
		if at < 0 {
			return nil
		}
		places = append(places, at)
	}
	return places
}
