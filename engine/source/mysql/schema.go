package mysql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

const primaryIndex = "PRIMARY"

// table is a table's description, plus what is needed to trace the lineage of its columns.
type table struct {
	plan.SourceTable
	// database is always set, even if Name.Database is empty.
	database string
	// generated maps each generated column to its expression. virtual lists the generated columns that are computed on read.
	generated map[string]string
	virtual   []string
	// invisible lists the columns that * leaves out.
	invisible []string
	// inUTF8 lists the columns whose charset is UTF-8.
	inUTF8 []string
	// definition is a view's SELECT, if the user may see it.
	definition string
}

func (t *table) fullName() spec.TableName {
	return spec.TableName{Database: t.database, Table: t.Name.Table}
}

// catalog describes tables and views from information_schema.
type catalog struct {
	client *client
	// forQuery is set for a job that reads a query, which may name any table's generated columns.
	forQuery bool
	// keysInUTF8 records, by full quoted name, whether a key column is stored in UTF-8. If so, its value can serve as its resume
	// mark, and need not be selected a second time as binary.
	keysInUTF8 *sync.Map
}

func (k *catalog) describe(ctx context.Context, name spec.TableName) (plan.SourceTable, error) {
	found, err := k.shape(ctx, k.newTracer(ctx, name), name)
	if err != nil {
		return plan.SourceTable{}, err
	}
	return found.SourceTable, nil
}

func (k *catalog) shape(ctx context.Context, t *tracer, name spec.TableName) (*table, error) {
	if name.Table == "" {
		return nil, errNoTable(name)
	}
	tables, err := k.shapes(ctx, t, name)
	if err == nil && (len(tables) == 0 || len(tables[0].Columns) == 0) {
		_, err = k.client.askOne(ctx, "SHOW COLUMNS FROM "+k.client.qualified(name)) // to learn whether the table is missing or forbidden
		err = cmp.Or(err, error(errNoTable(name)))
	}
	if err != nil {
		return nil, k.client.explain(ctx, err, name)
	}
	for _, key := range tables[0].Key {
		k.keysInUTF8.Store(k.client.qualified(name)+"."+quoteName(key), slices.Contains(tables[0].inUTF8, key))
	}
	return tables[0], nil
}

// shapes describes one table, or all of a database's if none is named, in order of name.
func (k *catalog) shapes(ctx context.Context, t *tracer, name spec.TableName) ([]*table, error) {
	loaded := t.load(name)
	if t.err != nil {
		return nil, t.err
	}
	if err := k.addIndexes(ctx, name, loaded); err != nil {
		return nil, err
	}
	tables := slices.SortedFunc(maps.Values(loaded), func(a, b *table) int { return strings.Compare(a.Name.Table, b.Name.Table) })
	for _, found := range tables {
		found.Name.Database = name.Database
		t.mark(found)
	}
	if t.err != nil {
		return nil, t.err
	}
	return tables, nil
}

// lookUp queries a table of information_schema. It uses plain equality conditions, so that the server opens no other tables.
func (k *catalog) lookUp(ctx context.Context, fields, from string, name spec.TableName) ([]record, error) {
	sql := "SELECT " + fields + " FROM information_schema." + from + " WHERE TABLE_SCHEMA = " + quoteText(k.client.database(name.Database))
	if name.Table != "" {
		sql += " AND TABLE_NAME = " + quoteText(name.Table)
	}
	return k.client.ask(ctx, statement{sql: sql})
}

// load returns one table, or all tables of a database, with their columns and view definitions. name.Database must be set.
func (k *catalog) load(ctx context.Context, name spec.TableName) (map[string]*table, error) {
	rows, err := k.lookUp(ctx, "TABLE_NAME, TABLE_TYPE, TABLE_ROWS, DATA_LENGTH, TABLE_COMMENT", "TABLES", name)
	if err != nil {
		return nil, err
	}
	tables := map[string]*table{}
	for _, row := range rows {
		kind := row.get("TABLE_TYPE")
		found := &table{database: name.Database, SourceTable: plan.SourceTable{
			Name: spec.TableName{Database: name.Database, Table: row.get("TABLE_NAME")}, View: strings.HasSuffix(kind, "VIEW"),
			Rows: parseCount(row.get("TABLE_ROWS")), Bytes: parseCount(row.get("DATA_LENGTH")),
		}}
		if !found.View {
			found.Comment = row.get("TABLE_COMMENT")
		}
		if kind != "SEQUENCE" {
			tables[found.Name.Table] = found
		}
	}
	if len(tables) == 0 {
		return tables, nil
	}
	if err := k.addColumns(ctx, name, tables); err != nil {
		return nil, err
	}
	if err := k.addUnlistedColumns(ctx, tables); err != nil {
		return nil, err
	}
	return tables, k.addDefinitions(ctx, name, tables)
}

func (k *catalog) addColumns(ctx context.Context, name spec.TableName, tables map[string]*table) error {
	fields := "TABLE_NAME, ORDINAL_POSITION, COLUMN_NAME AS `Field`, COLUMN_TYPE AS `Type`, IS_NULLABLE AS `Null`, " +
		"COLUMN_COMMENT AS `Comment`, EXTRA, CHARACTER_SET_NAME, COLLATION_NAME, VERSION() AS `Version`"
	// Old servers have no GENERATION_EXPRESSION, so it is asked for only where it matters.
	const expression = ", GENERATION_EXPRESSION"
	strict := len(k.client.connection.Protect) > 0 || k.forQuery
	if strict {
		fields += expression
	}
	rows, err := k.lookUp(ctx, fields, "COLUMNS", name)
	for _, row := range rows {
		if !strict && strings.Contains(row.get("Extra"), " GENERATED") {
			rows, err = k.lookUp(ctx, fields+expression, "COLUMNS", name)
			break
		}
	}
	for tableName, rows := range groupBy(rows, "TABLE_NAME", "ORDINAL_POSITION") {
		if owner := tables[tableName]; owner != nil { // nil if the table was created after the listing
			owner.addColumns(rows)
		}
	}
	return err
}

// addUnlistedColumns fetches the columns of views that some servers omit from information_schema. A broken view gets no columns.
func (k *catalog) addUnlistedColumns(ctx context.Context, tables map[string]*table) error {
	for _, found := range tables {
		if len(found.Columns) > 0 {
			continue
		}
		rows, err := k.client.ask(ctx, statement{sql: "SHOW FULL COLUMNS FROM " + k.client.qualified(found.Name)})
		if err != nil && serverCode(err) == 0 {
			return err
		}
		found.addColumns(rows)
	}
	return nil
}

// addColumns takes rows with the headings of SHOW FULL COLUMNS.
func (t *table) addColumns(rows []record) {
	t.generated = map[string]string{}
	for _, row := range rows {
		c := parseType(row.get("Type"))
		c.Name, c.Comment, c.Nullable = row.get("Field"), row.get("Comment"), row.get("Null") == "YES"
		c.AutoUpdated = strings.Contains(strings.ToLower(row.get("Extra")), "on update")
		c.Serial = strings.Contains(strings.ToLower(row.get("Extra")), "auto_increment")
		// MariaDB stores a column that was declared as JSON with this type and collation.
		if c.Type == "longtext" && row.get("COLLATION_NAME") == "utf8mb4_bin" && strings.Contains(row.get("Version"), "MariaDB") {
			c.Nested = true
		}
		t.Columns = append(t.Columns, c)
		if charset := row.get("CHARACTER_SET_NAME"); strings.HasPrefix(charset, "utf8") {
			t.inUTF8 = append(t.inUTF8, c.Name)
		}
		if strings.Contains(row.get("Extra"), "INVISIBLE") {
			t.invisible = append(t.invisible, c.Name)
		}
		if strings.Contains(row.get("Extra"), "VIRTUAL") {
			t.virtual = append(t.virtual, c.Name)
		}
		if expression := row.get("GENERATION_EXPRESSION"); expression != "" {
			t.generated[c.Name] = expression
		}
	}
}

func (k *catalog) addDefinitions(ctx context.Context, name spec.TableName, tables map[string]*table) error {
	views := maps.Clone(tables)
	maps.DeleteFunc(views, func(_ string, found *table) bool { return !found.View })
	if len(views) == 0 {
		return nil
	}
	rows, err := k.lookUp(ctx, "TABLE_NAME, VIEW_DEFINITION", "VIEWS", name)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if view := views[row.get("TABLE_NAME")]; view != nil {
			view.definition = row.get("VIEW_DEFINITION")
			delete(views, view.Name.Table)
		}
	}
	for _, view := range views { // some servers leave views out of information_schema
		rows, err := k.client.ask(ctx, statement{sql: "SHOW CREATE VIEW " + k.client.qualified(view.Name)})
		if err != nil && serverCode(err) == 0 {
			return err
		}
		if len(rows) > 0 {
			view.definition = rows[0].get("Create View")
		}
	}
	return nil
}

// groupBy groups rows by one column, and sorts each group by a numeric column. An ORDER BY would make the server sort on disk.
func groupBy(rows []record, name, number string) map[string][]record {
	groups := map[string][]record{}
	for _, row := range rows {
		groups[row.get(name)] = append(groups[row.get(name)], row)
	}
	for _, group := range groups {
		slices.SortFunc(group, func(a, b record) int { return cmp.Compare(parseCount(a.get(number)), parseCount(b.get(number))) })
	}
	return groups
}
