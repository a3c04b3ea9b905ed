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
func (c *converter) checkSchema(entries []readerConnection) {
	source := c.job.Source
	hasOwn := slices.ContainsFunc(entries, func(p readerConnection) bool { return p.schema != "" && !spec.IsUsualSchema(p.schema) })
	if hasOwn && subquery.MatchString(fmt.Sprint(source.Query, " ", source.Where, " ", source.Computed)) {
		c.refuse(c.schemaKey, "SQL runs in the user's default schema. Write the schema before each table's name, and take this out.")
	}
}

func (c *converter) readSQL(reader *node) []spec.Column {
	entries := c.readConnections(reader)
	defer c.checkSchema(entries)
	c.ignoreAll(reader,
		ignoredKeys{"splitPk splitPkSql splitFactor splitMode samplePercentage indexes", "MaxSync divides a table along its primary key by itself."},
		ignoredKeys{"fetchSize queryTimeout socketTimeout encoding useSpecialSecret", "It only tunes Java's driver."},
		ignoredKeys{"postSql", "DataX does not run it either."})
	for _, key := range []string{"preSql", "checkSlave", "slaveDelayLimit", "masterSlave", "useReadOnly", "canReadPrimary"} {
		c.warnUnless(reader.at(key), "It chooses or tests a server before the read. MaxSync reads the connection's server, however far it lags.", "false")
	}
	c.refuseUnless(reader.at("session"), "MaxSync sets up its own read-only sessions, and runs no other statement in them.")
	c.refuseUnless(reader.at("mandatoryEncoding"), "MaxSync reads text in the charset that its column declares. Correct that with an expression such as CONVERT(BINARY title USING gbk).", "utf-8", "utf8")
	if slices.ContainsFunc(entries, func(p readerConnection) bool { return !p.querySQL.isEmpty() }) {
		c.readQueries(reader, entries)
		return nil
	}
	e := extract{fields: c.readFields(reader.at("column")), where: c.readStatement(reader.at("where"))}
	var entryOf []int
	own := entries[0].connection.Database
	for i, p := range entries {
		tables, from := c.tablesOf(p)
		entryOf = append(entryOf, slices.Repeat([]int{i}, len(tables))...)
		if len(tables) > 0 {
			entries[i].connection.Database = cmp.Or(p.connection.Database, tables[0].Database)
		}
		e.tables, e.from = append(e.tables, tables...), append(e.from, from...)
		if len(e.tables) > spec.MaxShards {
			c.refuse(p.table, "There can be at most %d of these.", spec.MaxShards)
			e.tables = nil
		}
		if len(from) > 0 && p.connection.Database != own {
			c.refuse(p.table, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
	}
	if len(e.tables) > 0 {
		entries[0].connection.Database = cmp.Or(entries[0].connection.Database, e.tables[0].Database)
	}
	connection := c.connect(reader, entries, c.example(fmt.Sprint(e)))
	onPeers(e.tables, entryOf, entries)
	columns, field := c.useExtract(reader, e, connection.Database)
	for _, p := range entries {
		if p.peer.Name != "" && field == "source.query" {
			c.refuse(p.table, errSQLOnOneServer)
		}
		c.becomes(p.table, i18n.Setting(field))
	}
	return columns
}

func (c *converter) readStatement(key *node) string {
	return strings.TrimRight(c.template(key), ";； \t\r\n")
}

func (c *converter) readFields(key *node) (fields []string) {
	if c.isStar(c.required(key)) {
		return nil
	}
	for _, item := range key.all() {
		fields = append(fields, c.template(c.required(item)))
	}
	return fields
}

// useExtract sets the job's source from a SQL reader. It prefers a table with columns and a filter, which can be read in parallel,
// and falls back to a query. field is the job key that it used: source.table, source.shards or source.query.
func (c *converter) useExtract(reader *node, e extract, database string) (columns []spec.Column, field string) {
	source := &c.job.Source
	columns, computed, err := c.splitFields(e.fields)
	if len(e.from) > 0 || err != nil || c.dialect.checkFilter(c.example(e.where)) != nil {
		c.useAsQuery(reader, e, database)
		return nil, "source.query"
	}
	source.Computed, source.Where = computed, e.where
	c.becomes(reader.at("column"), "source.columns")
	c.becomes(reader.at("where"), "source.where")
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
func (c *converter) splitFields(fields []string) (columns []spec.Column, computed map[string]string, err error) {
	alias := regexp.MustCompile(`(?i)\s+as\s+` + c.dialect.identifier() + `$`)
	for i, field := range fields {
		field = alias.ReplaceAllString(field, "")
		name := c.fill(reference, field)
		isBareName := columnName.MatchString(name) && !wordValue.MatchString(name)
		if c.dialect.isQuoted(name) || isBareName {
			columns = append(columns, spec.Column{Name: c.dialect.unquoted(name)})
			continue
		}
		if err := c.dialect.checkFilter(c.example(field)); err != nil {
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
func (c *converter) useAsQuery(reader *node, e extract, database string) {
	fields, where := cmp.Or(strings.Join(e.fields, ", "), "*"), ""
	if e.where != "" {
		where = "\nWHERE " + e.where
	}
	for _, table := range e.tables {
		name, reachable := c.dialect.quoted(table, database)
		if !reachable {
			c.refuse(reader.at("connection"), "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
		e.from = append(e.from, name)
	}
	if len(e.from)*len(fields+where) > spec.MaxQueryBytes {
		c.refuse(reader.at("column"), "This can be at most %d bytes long.", spec.MaxQueryBytes)
		e.from = nil
	}
	for i, from := range e.from {
		e.from[i] = "SELECT " + fields + "\nFROM " + from + where
	}
	c.job.Source.Query = unionAll(e.from)
	if err := c.dialect.checkQuery(c.example(c.job.Source.Query)); err != nil && len(c.refused) == 0 {
		c.remark(reader, Refused, "The column, table and where do not make a query that MaxSync can run. %s", fault.From(err).Message)
	}
	c.becomes(reader.at("column"), "source.query")
	c.becomes(reader.at("where"), "source.query")
}

func (c *converter) readQueries(reader *node, entries []readerConnection) {
	var queries []string
	var last *node
	for _, p := range entries {
		if p.querySQL == last {
			c.refuse(p.key, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
		for _, item := range c.required(p.querySQL).all() {
			query := c.readStatement(item)
			c.refuseFor(item, c.dialect.checkQuery(c.example(query)))
			queries = append(queries, query)
		}
		last = p.querySQL
		if p.connection.Database != entries[0].connection.Database {
			c.refuse(p.querySQL, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
		c.becomes(p.querySQL, "source.query")
		c.ignore(p.table, "%s says this instead.", p.querySQL.path)
	}
	c.ignore(reader.at("column"), "%s says this instead.", last.path)
	c.ignore(reader.at("where"), "%s says this instead.", last.path)
	c.job.Source.Query = unionAll(queries)
	c.connect(reader, entries, c.example(c.job.Source.Query))
}

// unionAll joins queries with UNION ALL. Each gets its own lines, because a query may end in a -- comment.
func unionAll(queries []string) string {
	if len(queries) == 1 {
		return queries[0]
	}
	return "(" + strings.Join(queries, "\n) UNION ALL (\n") + "\n)"
}
