package datax

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

var (
	columnName = regexp.MustCompile(`^\pN*[\pL_][\pL\pN_]*$`)
	// wordValue matches SQL values that look like column names, such as NULL, current_date and 0x1f.
	wordValue = regexp.MustCompile(`(?i)^(?:null|true|false|(?:current|utc)_(?:date|time|timestamp)|localtime(?:stamp)?|0x[0-9a-f]+|0b[01]+|\d+e\d+)$`)
	subquery  = regexp.MustCompile(`(?i)\bselect\b`)
)

// sqlReader imports the reader of a SQL database.
type sqlReader struct {
	dialect     dialect
	source      *spec.Source
	params      *parameters
	connections *connections
	// schemaKey is the last key that has set a default schema.
	schemaKey *node
}

// extract is the tables, columns and filter of a SQL reader that has no querySql.
type extract struct {
	tables []spec.TableName
	// from holds the reader's table entries that are SQL, such as a join, rather than plain table names.
	from []string
	// fields are the reader's column entries as written. It is empty for *.
	fields []string
	where  string
}

// checkSchema refuses a file that sets a non-default schema and also has a SELECT. MaxSync runs SQL in the user's default schema,
// so the SELECT could read different tables than in DataX.
func (r *sqlReader) checkSchema(entries []readerConnection) {
	hasOwn := slices.ContainsFunc(entries, func(p readerConnection) bool { return p.schema != "" && !spec.IsUsualSchema(p.schema) })
	if hasOwn && subquery.MatchString(fmt.Sprint(r.source.Query, " ", r.source.Where, " ", r.source.Computed)) {
		r.schemaKey.refuse("SQL runs in the user's default schema. Write the schema before each table's name, and take this out.")
	}
}

func (r *sqlReader) read(reader *node) []spec.Column {
	entries := r.readConnections(reader)
	defer r.checkSchema(entries)
	reader.ignoreKeys("splitPk splitPkSql splitFactor splitMode samplePercentage indexes", "MaxSync divides a table along its primary key by itself.")
	reader.ignoreKeys("fetchSize queryTimeout socketTimeout encoding useSpecialSecret", "It only tunes Java's driver.")
	reader.ignoreKeys("postSql", "DataX does not run it either.")
	for _, key := range []string{"preSql", "checkSlave", "slaveDelayLimit", "masterSlave", "useReadOnly", "canReadPrimary"} {
		reader.at(key).warnUnless("It chooses or tests a server before the read. MaxSync reads the connection's server, however far it lags.", "false")
	}
	reader.at("session").refuseUnless("MaxSync sets up its own read-only sessions, and runs no other statement in them.")
	reader.at("mandatoryEncoding").refuseUnless("MaxSync reads text in the charset that its column declares. Correct that with an expression such as CONVERT(BINARY title USING gbk).", "utf-8", "utf8")
	if slices.ContainsFunc(entries, func(p readerConnection) bool { return !p.querySQL.isEmpty() }) {
		r.readQueries(reader, entries)
		return nil
	}
	e := extract{fields: readFields(reader.at("column")), where: reader.at("where").statement()}
	var entryOf []int
	own := entries[0].connection.Database
	for i, p := range entries {
		tables, from := r.tablesOf(p)
		entryOf = append(entryOf, slices.Repeat([]int{i}, len(tables))...)
		if len(tables) > 0 {
			entries[i].connection.Database = cmp.Or(p.connection.Database, tables[0].Database)
		}
		e.tables, e.from = append(e.tables, tables...), append(e.from, from...)
		if len(e.tables) > spec.MaxShards {
			p.table.refuse("There can be at most %d of these.", spec.MaxShards)
			e.tables = nil
		}
		if len(from) > 0 && p.connection.Database != own {
			p.table.refuse(errSQLInOneDatabase)
		}
	}
	if len(e.tables) > 0 {
		entries[0].connection.Database = cmp.Or(entries[0].connection.Database, e.tables[0].Database)
	}
	connection := r.connect(reader, entries, r.params.example(fmt.Sprint(e)))
	onPeers(e.tables, entryOf, entries)
	columns, field := r.useExtract(reader, e, connection.Database)
	for _, p := range entries {
		if p.peer.Name != "" && field == "source.query" {
			p.table.refuse(errSQLOnOneServer)
		}
		p.table.becomes(i18n.Setting(field))
	}
	return columns
}

func readFields(key *node) (fields []string) {
	if key.required().isStar() {
		return nil
	}
	for _, item := range key.all() {
		fields = append(fields, item.required().template())
	}
	return fields
}

// useExtract sets the job's source from a SQL reader. It prefers a table with columns and a filter, which can be read in parallel,
// and falls back to a query. field is the job key that it used: source.table, source.shards or source.query.
func (r *sqlReader) useExtract(reader *node, e extract, database string) (columns []spec.Column, field string) {
	source := r.source
	columns, computed, err := r.splitFields(e.fields)
	if len(e.from) > 0 || err != nil || r.dialect.checkFilter(r.params.example(e.where)) != nil {
		r.useAsQuery(reader, e, database)
		return nil, "source.query"
	}
	source.Computed, source.Where = computed, e.where
	reader.at("column").becomes("source.columns")
	reader.at("where").becomes("source.where")
	for _, table := range e.tables {
		if table.Connection == "" && table.Database == database {
			table.Database = ""
		}
		source.Shards = append(source.Shards, table)
	}
	if len(source.Shards) != 1 || source.Shards[0] != (spec.TableName{Table: source.Shards[0].Table}) {
		return columns, "source.shards"
	}
	source.Table, source.Shards = source.Shards[0].Table, nil
	return columns, "source.table"
}

// splitFields divides a reader's column entries into plain columns and computed columns. It fails if an expression is not allowed
// in a computed column.
func (r *sqlReader) splitFields(fields []string) (columns []spec.Column, computed map[string]string, err error) {
	alias := regexp.MustCompile(`(?i)\s+as\s+` + r.dialect.identifier() + `$`)
	for i, field := range fields {
		field = alias.ReplaceAllString(field, "")
		name := r.params.fill(reference, field)
		isBareName := columnName.MatchString(name) && !wordValue.MatchString(name)
		if r.dialect.isQuoted(name) || isBareName {
			columns = append(columns, spec.Column{Name: r.dialect.unquoted(name)})
			continue
		}
		if err := r.dialect.checkFilter(r.params.example(field)); err != nil {
			return nil, nil, err
		}
		columns = append(columns, compute(&computed, i, field))
	}
	return columns, computed, nil
}

// compute adds a computed column for the expression at an index of the reader's column list. Index 0 is named computed_1.
func compute(computed *map[string]string, at int, expression string) spec.Column {
	if *computed == nil {
		*computed = map[string]string{}
	}
	name := fmt.Sprint("computed_", at+1)
	(*computed)[name] = expression
	return spec.Column{Name: name}
}

// useAsQuery sets source.query to the SELECT statements that DataX would run for the reader's tables, joined by UNION ALL.
func (r *sqlReader) useAsQuery(reader *node, e extract, database string) {
	fields, where := cmp.Or(strings.Join(e.fields, ", "), "*"), ""
	if e.where != "" {
		where = "\nWHERE " + e.where
	}
	for _, table := range e.tables {
		name, reachable := r.dialect.quoted(table, database)
		if !reachable {
			reader.at("connection").refuse(errSQLInOneDatabase)
		}
		e.from = append(e.from, name)
	}
	if len(e.from)*len(fields+where) > spec.MaxQueryBytes {
		reader.at("column").refuse("This can be at most %d bytes long.", spec.MaxQueryBytes)
		e.from = nil
	}
	for i, from := range e.from {
		e.from[i] = "SELECT " + fields + "\nFROM " + from + where
	}
	r.source.Query = unionAll(e.from)
	if err := r.dialect.checkQuery(r.params.example(r.source.Query)); err != nil && !reader.file.hasRefusals() {
		reader.remark(Refused, "The column, table and where do not make a query that MaxSync can run. %s", fault.From(err).Message)
	}
	reader.at("column").becomes("source.query")
	reader.at("where").becomes("source.query")
}

func (r *sqlReader) readQueries(reader *node, entries []readerConnection) {
	var queries []string
	var last *node
	for _, p := range entries {
		if p.querySQL == last {
			p.key.refuse(errSQLInOneDatabase)
		}
		for _, item := range p.querySQL.required().all() {
			query := item.statement()
			item.refuseFor(r.dialect.checkQuery(r.params.example(query)))
			queries = append(queries, query)
		}
		last = p.querySQL
		if p.connection.Database != entries[0].connection.Database {
			p.querySQL.refuse(errSQLInOneDatabase)
		}
		p.querySQL.becomes("source.query")
		p.table.yieldsTo(p.querySQL)
	}
	reader.at("column").yieldsTo(last)
	reader.at("where").yieldsTo(last)
	r.source.Query = unionAll(queries)
	r.connect(reader, entries, r.params.example(r.source.Query))
}

// unionAll joins queries with UNION ALL. Each gets its own lines, because a query may end in a -- comment.
func unionAll(queries []string) string {
	if len(queries) == 1 {
		return queries[0]
	}
	return "(" + strings.Join(queries, "\n) UNION ALL (\n") + "\n)"
}
