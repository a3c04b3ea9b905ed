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
	// wordValue looks like a column's name, and is a value.
	wordValue = regexp.MustCompile(`(?i)^(?:null|true|false|(?:current|utc)_(?:date|time|timestamp)|localtime(?:stamp)?|0x[0-9a-f]+|0b[01]+|\d+e\d+)$`)
	subquery  = regexp.MustCompile(`(?i)\bselect\b`)
)

// extract is what a SQL reader that has no querySql selects.
type extract struct {
	tables []spec.TableName
	// from holds what DataX would put after FROM, and is no table's name.
	from []string
	// fields are as written. There are none for *.
	fields []string
	where  string
}

// checkSchema refuses SQL whose tables DataX would find in another schema than MaxSync.
func (c *converter) checkSchema(places []place) {
	source := c.job.Source
	hasOwn := slices.ContainsFunc(places, func(p place) bool { return p.schema != "" && !spec.IsUsualSchema(p.schema) })
	if hasOwn && subquery.MatchString(fmt.Sprint(source.Query, " ", source.Where, " ", source.Computed)) {
		c.refuse(c.schemaKey, "SQL runs in the user's default schema. Write the schema before each table's name, and take this out.")
	}
}

func (c *converter) readSQL(reader *node) []spec.Column {
	places := c.readPlaces(reader)
	defer c.checkSchema(places)
	c.ignoreAll(reader,
		inert{"splitPk splitPkSql splitFactor splitMode samplePercentage indexes", "MaxSync divides a table along its primary key by itself."},
		inert{"fetchSize queryTimeout socketTimeout encoding useSpecialSecret", "It only tunes Java's driver."},
		inert{"postSql", "DataX does not run it either."})
	for _, key := range []string{"preSql", "checkSlave", "slaveDelayLimit", "masterSlave", "useReadOnly", "canReadPrimary"} {
		c.unlike(reader.at(key), "It chooses or tests a server before the read. MaxSync reads the connection's server, however far it lags.", "false")
	}
	c.only(reader.at("session"), "MaxSync sets up its own read-only sessions, and runs no other statement in them.")
	c.only(reader.at("mandatoryEncoding"), "MaxSync reads text in the charset that its column declares. Correct that with an expression such as CONVERT(BINARY title USING gbk).", "utf-8", "utf8")
	if slices.ContainsFunc(places, func(p place) bool { return !p.querySQL.isEmpty() }) {
		c.readQueries(reader, places)
		return nil
	}
	e := extract{fields: c.readFields(reader.at("column")), where: c.readStatement(reader.at("where"))}
	var placeOf []int
	own := places[0].connection.Database
	for i, p := range places {
		tables, from := c.tablesOf(p)
		if placeOf = append(placeOf, slices.Repeat([]int{i}, len(tables))...); len(tables) > 0 {
			places[i].connection.Database = cmp.Or(p.connection.Database, tables[0].Database)
		}
		if e.tables, e.from = append(e.tables, tables...), append(e.from, from...); len(e.tables) > spec.MaxShards {
			c.refuse(p.table, "There can be at most %d of these.", spec.MaxShards)
			e.tables = nil
		}
		if len(from) > 0 && p.connection.Database != own {
			c.refuse(p.table, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
	}
	if len(e.tables) > 0 {
		places[0].connection.Database = cmp.Or(places[0].connection.Database, e.tables[0].Database)
	}
	connection := c.connect(reader, places, c.example(fmt.Sprint(e)))
	onPeers(e.tables, placeOf, places)
	columns, field := c.useExtract(reader, e, connection.Database)
	for _, p := range places {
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

// useExtract prefers a table with columns and a filter, which is read in parallel, to a query. It returns the job's
// field that holds the tables.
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

// splitFields tells names from expressions, and fails if one is more than a computed column may be.
func (c *converter) splitFields(fields []string) (columns []spec.Column, computed map[string]string, err error) {
	alias := regexp.MustCompile(`(?i)\s+as\s+` + c.dialect.identifier() + `$`)
	for i, field := range fields {
		field = alias.ReplaceAllString(field, "")
		if name := c.fill(reference, field); c.dialect.isQuoted(name) || columnName.MatchString(name) && !wordValue.MatchString(name) {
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

// compute adds the computed column for a place in a reader's list.
func compute(computed *map[string]string, at int, expression string) spec.Column {
	if *computed == nil {
		*computed = map[string]string{}
	}
	name := fmt.Sprint("computed_", at+1)
	(*computed)[name] = expression
	return spec.Column{Name: name}
}

// useAsQuery writes the statements that DataX would.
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

func (c *converter) readQueries(reader *node, places []place) {
	var queries []string
	var last *node
	for _, p := range places {
		if p.querySQL == last {
			c.refuse(p.key, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
		for _, item := range c.required(p.querySQL).all() {
			query := c.readStatement(item)
			c.refuseFor(item, c.dialect.checkQuery(c.example(query)))
			queries = append(queries, query)
		}
		if last = p.querySQL; p.connection.Database != places[0].connection.Database {
			c.refuse(p.querySQL, "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL.")
		}
		c.becomes(p.querySQL, "source.query")
		c.ignore(p.table, "%s says this instead.", p.querySQL.path)
	}
	c.ignore(reader.at("column"), "%s says this instead.", last.path)
	c.ignore(reader.at("where"), "%s says this instead.", last.path)
	c.job.Source.Query = unionAll(queries)
	c.connect(reader, places, c.example(c.job.Source.Query))
}

// unionAll gives each query lines of its own, since one may end in a comment.
func unionAll(queries []string) string {
	if len(queries) == 1 {
		return queries[0]
	}
	return "(" + strings.Join(queries, "\n) UNION ALL (\n") + "\n)"
}
