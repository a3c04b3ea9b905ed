package sqlserver

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source/relational"
	"github.com/maxsync/maxsync/engine/spec"
)

// These pieces of SQL refer to a row of sys.objects under the alias o.
const (
	quotedName = `QUOTENAME(SCHEMA_NAME(o.schema_id)) + N'.' + QUOTENAME(o.name)`
	isOwn      = `o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND o.name <> 'sysdiagrams'`
	isGranted  = `HAS_PERMS_BY_NAME(` + quotedName + `, 'OBJECT', 'SELECT') = 1`
	nameFields = `SCHEMA_NAME(o.schema_id) AS schema_name, o.name,
  CASE WHEN OBJECT_ID(QUOTENAME(o.name)) = o.object_id THEN 1 ELSE 0 END AS visible`
)

const (
	// relationsSQL describes tables and views. It returns a view's definition only if the user may see all objects in the database.
	// Otherwise the lineage could miss a table that the view reads.
	relationsSQL = `SELECT o.object_id, ` + nameFields + `, RTRIM(o.type) AS type,
  CASE WHEN HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION') = 1
    THEN OBJECT_DEFINITION(o.object_id) END AS definition,
  (SELECT CAST(e.value AS nvarchar(4000)) FROM sys.extended_properties e
    WHERE e.class = 1 AND e.major_id = o.object_id AND e.minor_id = 0 AND e.name = 'MS_Description') AS comment,
  (SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = o.object_id AND p.index_id < 2) AS estimate,
  (SELECT SUM(u.used_pages) * 8192 FROM sys.partitions p JOIN sys.allocation_units u ON u.container_id = p.partition_id
    WHERE p.object_id = o.object_id AND p.index_id < 2) AS bytes
FROM sys.objects o WHERE `
	columnsSQL = `SELECT c.object_id, c.name, c.is_nullable, c.is_identity, c.is_computed, m.definition, ` + typeFields + `,
  CAST(e.value AS nvarchar(4000)) AS comment,
  CASE WHEN ` + isGranted + ` THEN 1 ELSE HAS_PERMS_BY_NAME(` + quotedName + `, 'OBJECT', 'SELECT', c.name, 'COLUMN') END AS granted
FROM sys.objects o JOIN sys.columns c ON c.object_id = o.object_id
  LEFT JOIN sys.computed_columns m ON m.object_id = c.object_id AND m.column_id = c.column_id
  LEFT JOIN sys.extended_properties e ON e.class = 1 AND e.major_id = c.object_id AND e.minor_id = c.column_id AND e.name = 'MS_Description'
WHERE o.object_id IN (%s) ORDER BY c.object_id, c.column_id`
	// resultFields are the fields to select from sys.dm_exec_describe_first_result_set. When that function's last argument is 1, it names
	// the stored column behind each result column.
	resultFields = `c.name, c.is_nullable, ` + typeFields + `, c.error_number, c.error_message,
  c.source_schema, c.source_table, c.source_column,
  CASE WHEN c.source_server IS NULL AND c.source_database = DB_NAME() THEN 1 ELSE 0 END AS is_local`
	viewsSQL = `SELECT o.object_id, ` + resultFields + `
FROM sys.views o CROSS APPLY sys.dm_exec_describe_first_result_set(N'SELECT * FROM ' + ` + quotedName + `, NULL, 1) c
WHERE o.object_id IN (%s) AND c.is_hidden = 0`
	resultSQL = `SELECT ` + resultFields + ` FROM sys.dm_exec_describe_first_result_set(%s, NULL, 1) c
WHERE ISNULL(c.is_hidden, 0) = 0 ORDER BY c.column_ordinal`
	indexesSQL = `SELECT i.object_id, i.name, i.is_unique, COL_NAME(k.object_id, k.column_id) AS column_name
FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
WHERE i.object_id IN (%s) AND i.type IN (1, 2) AND i.has_filter = 0 AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND k.key_ordinal > 0
ORDER BY i.object_id, i.is_primary_key DESC, i.index_id, k.key_ordinal`
)

// relation is a table, a view or a synonym, with what is needed to trace its columns. Its Name always has its schema.
type relation struct {
	plan.SourceTable
	bareName, shortName string
	synonym             bool
	attributes          []attribute
	// definition holds the tokens of a view's SQL, if the user may see the SQL.
	definition []token
}

type attribute struct {
	plan.SourceColumn
	granted, computed bool
	// formula holds the tokens of a computed column's expression, if the user may see the expression.
	formula []token
	// stored is the table column that this column of a view returns unchanged. It is zero if the view computes the value.
	stored storedColumn
}

type storedColumn struct {
	plan.Origin
	// local is set if the column is in the same database.
	local bool
}

func storedOf(row record) storedColumn {
	if row["source_table"] == "" || row["source_column"] == "" {
		return storedColumn{}
	}
	origin := plan.Origin{Table: spec.JoinSchema(row["source_schema"], row["source_table"]), Column: row["source_column"]}
	return storedColumn{origin, row.flag("is_local")}
}

// catalog is the part of a database's catalog that has been read so far.
type catalog struct {
	ask  func(ctx context.Context, sql string) ([]record, error)
	byID map[int]*relation
	// byName is keyed by a relation's name in lower case, without its schema.
	byName map[string][]*relation
	sought map[string]bool
}

func (d database) newCatalog() *catalog {
	return &catalog{ask: d.ask, byID: map[int]*relation{}, byName: map[string][]*relation{}, sought: map[string]bool{}}
}

func shortName(row record) string {
	if row.flag("visible") && spec.IsUsualSchema(row["schema_name"]) {
		return spec.JoinSchema("", row["name"])
	}
	return spec.JoinSchema(row["schema_name"], row["name"])
}

// load adds to the catalog the relations that pass a SQL condition, and returns the newly added relations. It also loads every relation
// that their definitions may name.
func (c *catalog) load(ctx context.Context, condition string) (loaded []*relation, err error) {
	rows, err := c.ask(ctx, relationsSQL+condition)
	var ids []int
	var named []token
	for _, row := range rows {
		if id := row.number("object_id"); c.byID[id] == nil {
			r := c.add(row)
			loaded, ids, named = append(loaded, r), append(ids, id), append(named, r.definition...)
		}
	}
	if len(ids) == 0 {
		return nil, err
	}
	for _, part := range []struct {
		sql string
		add func(*relation, record)
	}{{columnsSQL, (*relation).addColumn}, {viewsSQL, (*relation).addResult}, {indexesSQL, (*relation).addIndexColumn}} {
		rows, err := c.ask(ctx, fmt.Sprintf(part.sql, plan.JoinEach(ids, ", ", strconv.Itoa)))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			part.add(c.byID[row.number("object_id")], row)
		}
	}
	return loaded, c.loadNamed(ctx, named)
}

func (c *catalog) loadNamed(ctx context.Context, tokens []token) error {
	var names []string
	for _, w := range tokens {
		if w.isName() && !c.sought[w.text] {
			names, c.sought[w.text] = append(names, "("+quoteText(w.text)+")"), true
		}
	}
	if len(names) == 0 {
		return nil
	}
	_, err := c.load(ctx, "o.type IN ('U', 'V', 'SN') AND o.name IN (SELECT name FROM (VALUES "+strings.Join(names, ", ")+") AS wanted(name))")
	return err
}

func (c *catalog) add(row record) *relation {
	r := &relation{
		SourceTable: plan.SourceTable{
			Name:    spec.TableName{Table: spec.JoinSchema(row["schema_name"], row["name"])},
			Comment: row["comment"], View: row["type"] == "V",
			Rows: int64(row.number("estimate")), Bytes: int64(row.number("bytes")),
		},
		bareName: row["name"], shortName: shortName(row), synonym: row["type"] == "SN",
	}
	// If the definition cannot be tokenized, it stays empty, and the lineage of the view's columns is unknown.
	r.definition, _ = tokenize(row["definition"])
	key := strings.ToLower(r.bareName)
	c.byID[row.number("object_id")], c.byName[key] = r, append(c.byName[key], r)
	return r
}

func (r *relation) addColumn(row record) {
	a := attribute{SourceColumn: columnOf(row), granted: row.flag("granted"), computed: row.flag("is_computed")}
	a.Comment = row["comment"]
	a.formula, _ = tokenize(row["definition"])
	r.attributes = append(r.attributes, a)
}

// addResult records the stored column behind a view's column. It also takes the column's type from the view's current result, because
// sys.columns keeps the types from when the view was created.
func (r *relation) addResult(row record) {
	for i, a := range r.attributes {
		if a.Name == row["name"] {
			r.attributes[i].SourceColumn, r.attributes[i].stored = columnOf(row), storedOf(row)
			r.attributes[i].Comment = a.Comment
		}
	}
}

func (r *relation) addIndexColumn(row record) {
	if len(r.Indexes) == 0 || r.Indexes[len(r.Indexes)-1].Name != row["name"] {
		r.Indexes = append(r.Indexes, plan.Index{Name: row["name"], Unique: row.flag("is_unique")})
	}
	last := &r.Indexes[len(r.Indexes)-1]
	last.Columns = append(last.Columns, row["column_name"])
}

// described converts the relation for package relational. It leaves out the columns that the user may not read. The key is the first
// unique index whose columns are all readable and NOT NULL.
func (r *relation) described(flows []relational.Flow) relational.Relation {
	described := relational.Relation{SourceTable: r.SourceTable, Qualified: r.Name.Table}
	described.Name.Table = r.shortName
	for i, a := range r.attributes {
		if a.granted {
			described.Columns, described.Flows = append(described.Columns, a.SourceColumn), append(described.Flows, flows[i])
		}
	}
	for _, index := range r.Indexes {
		isKey := index.Unique && described.Key == nil
		for _, name := range index.Columns {
			c, found := described.Column(name)
			isKey = isKey && found && !c.Nullable
		}
		if isKey {
			described.Key = index.Columns
		}
	}
	return described
}

// Names implements relational.Server.
func (s *server) Names(ctx context.Context, database string) ([]string, error) {
	rows, err := s.in(database).ask(ctx, "SELECT "+nameFields+" FROM sys.objects o WHERE "+isOwn+" AND "+isGranted)
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = shortName(row)
	}
	return names, err
}

// Relations describes the named table or view, or all that the user can read. It implements relational.Server.
func (s *server) Relations(ctx context.Context, name spec.TableName, rules policy.Rules) ([]relational.Relation, error) {
	condition := isOwn + " AND " + isGranted
	if name.Table != "" {
		condition = "o.type IN ('U', 'V') AND o.object_id = OBJECT_ID(" + quoteText(relational.QuoteTable(s, name.Table)) + ")"
	}
	known := s.in(name.Database).newCatalog()
	loaded, err := known.load(ctx, condition)
	if err != nil {
		return nil, err
	}
	t := known.newTracer(rules)
	relations := make([]relational.Relation, len(loaded))
	for i, r := range loaded {
		relations[i] = r.described(t.columnsOf(r))
		if name.Table != "" && len(relations[i].Columns) == 0 {
			return nil, s.Denied(name, s.grant(name.Database))
		}
	}
	return relations, nil
}
