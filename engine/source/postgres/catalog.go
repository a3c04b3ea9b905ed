package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// assumedRowBytes is the row size used to estimate the row count of a table that has never been analysed.
const assumedRowBytes = 200

// The conditions on pg_class c and pg_namespace n by which relations are chosen.
const (
	isReadable = `c.relkind IN ('r', 'p', 'v', 'm', 'f')`
	isSystem   = `(n.nspname LIKE 'pg\_%' OR n.nspname = 'information_schema')`
	isGranted  = `has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')`
	// isOwn selects the user's tables. It leaves out tables of extensions, and partitions, whose rows are read through their
	// parent.
	isOwn = isReadable + ` AND NOT ` + isSystem + ` AND NOT c.relispartition AND NOT EXISTS (
  SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')`
	fromClasses = ` FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE `
)

const (
	relationsSQL = `SELECT c.oid, n.nspname, c.relname, c.relkind, pg_table_is_visible(c.oid) AS visible, ` + isSystem + ` AS system,
  has_schema_privilege(n.oid, 'USAGE') AS usable, obj_description(c.oid, 'pg_class') AS comment, ` + sizeFields + `,
  (SELECT ev_action FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '1') AS definition` + fromClasses
	// sizeFields asks for the size on disk only if there are no statistics, because that call waits for any lock on the table.
	sizeFields = `greatest(c.reltuples::bigint, pg_stat_get_live_tuples(c.oid)) AS estimate, CASE WHEN c.relpages > 0
  THEN c.relpages * current_setting('block_size')::bigint WHEN c.relkind IN ('r', 'm') THEN pg_relation_size(c.oid) END AS bytes`
	// familySQL lists the ancestors and descendants of each relation, by inheritance or partitioning.
	familySQL = `WITH RECURSIVE
  above(id, other) AS (SELECT inhrelid, inhparent FROM pg_inherits WHERE inhrelid IN (%[1]s)
    UNION SELECT id, inhparent FROM above JOIN pg_inherits ON inhrelid = other),
  below(id, other) AS (SELECT inhparent, inhrelid FROM pg_inherits WHERE inhparent IN (%[1]s)
    UNION SELECT id, inhrelid FROM below JOIN pg_inherits ON inhparent = other)
SELECT id, is_parent, n.nspname, c.relname, c.relkind, ` + sizeFields + `
FROM (SELECT *, true AS is_parent FROM above UNION ALL SELECT *, false FROM below) AS family
  JOIN pg_class c ON c.oid = other JOIN pg_namespace n ON n.oid = c.relnamespace ORDER BY n.nspname, c.relname`
	// attidentity and attgenerated are read by way of JSON because older servers lack them.
	attributesSQL = `SELECT attrelid, attnum, attname, atttypid, atttypmod, attnotnull, description,
  has_column_privilege(attrelid, attnum, 'SELECT') AS granted,
  COALESCE(to_jsonb(a) ->> 'attidentity' <> '' OR pg_get_expr(adbin, adrelid) LIKE 'nextval(%%', false) AS serial,
  CASE WHEN atthasdef AND to_jsonb(a) ->> 'attgenerated' <> '' THEN adbin END AS generated
FROM pg_attribute a LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  LEFT JOIN pg_description ON classoid = 'pg_class'::regclass AND objoid = attrelid AND objsubid = attnum
WHERE attrelid IN (%s) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum`
	indexesSQL = `SELECT indrelid, relname, indisunique, indkey, indoption
FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam
WHERE indrelid IN (%s) AND indisvalid AND indpred IS NULL AND amname = 'btree' ORDER BY indisprimary DESC, relname`
	functionsSQL = `SELECT p.oid, proname, provolatile, lanname, prosrc = 'aggregate_dummy' AS aggregate
FROM pg_proc p JOIN pg_language l ON l.oid = prolang WHERE p.oid IN (%s)`
)

// relation is a table or a view, with what is needed to trace its columns. Its Name always has its schema.
type relation struct {
	plan.SourceTable
	// shortName omits the default schema, if the server finds the table without it.
	shortName                   string
	system, usable, partitioned bool
	// attributes is indexed by attnum minus one. A dropped column has an empty name.
	attributes []attribute
	definition *node
	// parents and children list all ancestors and descendants, by inheritance or partitioning.
	parents, children []string
}

type attribute struct {
	plan.SourceColumn
	granted   bool
	generated *node
}

// catalog is the part of a database's catalog that has been read so far.
type catalog struct {
	database
	relations map[int]*relation
	functions map[int]function
}

func (d database) newCatalog() *catalog {
	return &catalog{database: d, relations: map[int]*relation{}, functions: map[int]function{}}
}

func idList(ids []int) string { return plan.JoinEach(ids, ", ", strconv.Itoa) }

// load returns the relations that match a condition. It also loads, recursively, the relations and functions that they refer to.
func (c *catalog) load(ctx context.Context, condition string) ([]*relation, error) {
	rows, err := c.ask(ctx, relationsSQL+condition)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	loaded, ids := make([]*relation, len(rows)), make([]int, len(rows))
	for i, row := range rows {
		loaded[i], ids[i] = newRelation(row), row.number("oid")
		c.relations[ids[i]] = loaded[i]
	}
	for _, add := range []func(context.Context, string) error{c.addAttributes, c.addFamily, c.addIndexes} {
		if err := add(ctx, idList(ids)); err != nil {
			return nil, err
		}
	}
	var trees []*node
	for _, r := range loaded {
		trees = append(trees, r.definition)
		for _, a := range r.attributes {
			trees = append(trees, a.generated)
		}
	}
	return loaded, c.loadNamedIn(ctx, trees...)
}

// loadNamedIn loads the relations and functions that some parse trees refer to.
func (c *catalog) loadNamedIn(ctx context.Context, trees ...*node) error {
	relations, functions := map[int]bool{}, map[int]bool{}
	for record := range (&node{items: trees}).records() {
		if id := record.number("relid"); id != 0 && c.relations[id] == nil {
			relations[id] = true
		}
		if id := record.function(); id != 0 && c.functions[id].id == 0 {
			functions[id] = true
		}
	}
	if len(functions) > 0 {
		rows, err := c.ask(ctx, fmt.Sprintf(functionsSQL, idList(slices.Collect(maps.Keys(functions)))))
		if err != nil {
			return err
		}
		for _, row := range rows {
			c.functions[row.number("oid")] = function{
				id: row.number("oid"), name: row["proname"], volatility: row["provolatile"],
				language: row["lanname"], aggregate: row.flag("aggregate"),
			}
		}
	}
	if len(relations) == 0 {
		return nil
	}
	_, err := c.load(ctx, "c.oid IN ("+idList(slices.Collect(maps.Keys(relations)))+")")
	return err
}

func newRelation(row record) *relation {
	r := &relation{
		SourceTable: plan.SourceTable{
			Name: spec.TableName{Table: spec.JoinSchema(row["nspname"], row["relname"])}, Comment: row["comment"],
			View: row["relkind"] == "v" || row["relkind"] == "m",
		},
		shortName: shortName(row), system: row.flag("system"), usable: row.flag("usable"), partitioned: row["relkind"] == "p",
	}
	r.addSize(row)
	// If the view's definition cannot be parsed, its columns are treated as untraceable.
	if queries, err := parseTree(row["definition"]); err == nil && queries != nil && len(queries.items) == 1 {
		r.definition = queries.items[0]
	}
	return r
}

func shortName(row record) string {
	if row.flag("visible") && spec.IsUsualSchema(row["nspname"]) {
		return spec.JoinSchema("", row["relname"])
	}
	return spec.JoinSchema(row["nspname"], row["relname"])
}

// addSize adds a relation's own rows and bytes to r. A partitioned table has none of its own.
func (r *relation) addSize(row record) {
	if row["relkind"] == "p" {
		return
	}
	rows, bytes := int64(row.number("estimate")), int64(row.number("bytes"))
	if rows <= 0 {
		rows = bytes / assumedRowBytes
	}
	r.Rows, r.Bytes = r.Rows+rows, r.Bytes+bytes
}

func (c *catalog) addAttributes(ctx context.Context, ids string) error {
	rows, err := c.ask(ctx, fmt.Sprintf(attributesSQL, ids))
	if err != nil {
		return err
	}
	typeOf := func(row record) sqlType { return sqlType{row.number("atttypid"), row.number("atttypmod")} }
	wanted := map[sqlType]bool{}
	for _, row := range rows {
		wanted[typeOf(row)] = true
	}
	shapes, err := c.describeTypes(ctx, wanted)
	if err != nil {
		return err
	}
	for _, row := range rows {
		a := attribute{SourceColumn: shapes[typeOf(row)], granted: row.flag("granted")}
		a.Name, a.Comment, a.Nullable = row["attname"], row["description"], !row.flag("attnotnull")
		a.Serial = row.flag("serial")
		if row["generated"] != "" {
			if a.generated, err = parseTree(row["generated"]); err != nil {
				return err
			}
		}
		r := c.relations[row.number("attrelid")]
		dropped := make([]attribute, row.number("attnum")-1-len(r.attributes))
		r.attributes = append(append(r.attributes, dropped...), a)
	}
	return nil
}

func (c *catalog) addFamily(ctx context.Context, ids string) error {
	rows, err := c.ask(ctx, fmt.Sprintf(familySQL, ids))
	for _, row := range rows {
		r, name := c.relations[row.number("id")], spec.JoinSchema(row["nspname"], row["relname"])
		if row.flag("is_parent") {
			r.parents = append(r.parents, name)
		} else {
			r.children = append(r.children, name)
			r.addSize(row)
		}
	}
	return err
}

func (c *catalog) addIndexes(ctx context.Context, ids string) error {
	rows, err := c.ask(ctx, fmt.Sprintf(indexesSQL, ids))
	for _, row := range rows {
		c.relations[row.number("indrelid")].addIndex(row)
	}
	return err
}

// addIndex records the leading plain columns of an index. It ignores INCLUDE columns, which indkey lists last.
func (r *relation) addIndex(row record) {
	sorted := strings.Fields(row["indkey"])[:len(strings.Fields(row["indoption"]))]
	index, nullable := plan.Index{Name: row["relname"]}, false
	for _, text := range sorted {
		number, _ := strconv.Atoi(text)
		if number < 1 || number > len(r.attributes) || !r.attributes[number-1].granted { // an expression has the number 0
			break
		}
		index.Columns, nullable = append(index.Columns, r.attributes[number-1].Name), nullable || r.attributes[number-1].Nullable
	}
	// A SELECT also returns the rows of inheriting tables, which a unique index on the parent does not cover.
	bindsAll := len(r.children) == 0 || r.partitioned
	index.Unique = row.flag("indisunique") && len(index.Columns) == len(sorted) && bindsAll
	if index.Unique && !nullable && r.Key == nil {
		r.Key = index.Columns
	}
	if len(index.Columns) > 0 {
		r.Indexes = append(r.Indexes, index)
	}
}
