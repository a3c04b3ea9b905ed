package datax

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// remainingColumn is the column name given to DataWorks' column type "combine", which collects all unlisted fields as JSON.
const remainingColumn = "remaining_fields"

func (c *converter) readMongo(reader *node) (columns []spec.Column) {
	source := &c.job.Source
	c.useSource(reader, c.connectMongo(reader))
	collection := c.required(c.either(reader, "collectionName", "collection"))
	source.Table, source.Where = c.text(collection), c.template(reader.at("query"))
	c.becomes(collection, "source.table")
	c.becomes(reader.at("query"), "source.where")
	c.ignoreAll(reader, ignoredKeys{"batchSize cursorTimeoutInMs useSplitVector splitFactor", "MaxSync divides a collection along _id, and sizes its reads, by itself."})
	c.warnUnless(reader.at("objectIdOutputType"), "MaxSync writes an ObjectId as its 24 hexadecimal digits.", "string", "hex")
	c.warnUnless(reader.at("enableJsonPrintNull"), "MaxSync keeps null fields in the JSON that it writes.", "true")
	for _, item := range c.required(reader.at("column")).all() {
		column := c.readMongoColumn(item)
		if slices.ContainsFunc(columns, func(other spec.Column) bool { return other.Name == column.Name && other.Join != column.Join }) {
			c.refuse(item, "An array can be joined in one way only. Give each entry for %s the same splitter, and change it afterwards with REPLACE in postSql.", column.Name)
		}
		columns = append(columns, column)
	}
	if slices.ContainsFunc(reader.at("column").all(), func(item *node) bool { return !item.at("type").isEmpty() }) {
		c.remark(reader.at("column"), Differs, "As in DataX, a column's type converts no value. But if the target is missing, MaxSync creates it with the types of the values that it samples. To choose them, create the table first.")
	}
	c.remark(reader.at("column"), Honoured, "It becomes the job's %s.", i18n.Setting("source.columns"))
	return columns
}

// readMongoColumn converts one column of a mongodbreader. The declared type matters only for combine, array and document: as in
// DataX, each value keeps its own BSON type.
func (c *converter) readMongoColumn(item *node) spec.Column {
	name, declared, splitter := item.at("name"), item.at("type"), item.at("splitter")
	if item.kind == scalar {
		name = item
	}
	name.reported, declared.reported = true, true
	column := spec.Column{Name: c.text(c.required(name)), Optional: true}
	switch kind := strings.ToLower(c.text(declared)); {
	case kind == "combine":
		column, c.job.Source.RemainingColumn = spec.Column{Name: remainingColumn}, remainingColumn
	case strings.HasSuffix(kind, "array"):
		column.Join = c.readSplitter(declared, splitter)
	case kind == "document":
		c.differs(declared, "A whole document is written as JSON, not as Java's Document{{…}}.")
	}
	c.ignore(splitter, "It counts only for the type array.")
	c.ignore(item.at("spliter"), "DataX's manual spells it so, but DataX reads only splitter. Write that to join an array's elements.")
	return column
}

func (c *converter) readSplitter(declared, splitter *node) string {
	join := c.fill(reference, c.raw(splitter))
	splitter.reported = true
	switch kind := c.text(declared); {
	case join == "":
		c.differs(declared, "With no splitter, MaxSync writes the array as JSON. DataX fails, or writes it as Java does: [a, b].")
	case kind != "array" && kind != "document.array":
		c.differs(declared, "MaxSync joins the elements with the splitter. DataX does so only if the type is exactly array or document.array, and otherwise writes [a, b].")
	}
	return join
}

func (c *converter) connectMongo(reader *node) spec.Connection {
	database := c.either(reader, "dbName", "database")
	if key := reader.at("datasource"); !key.isEmpty() {
		connection := c.datasource(key, spec.MongoDB)
		if name := c.text(database); name != "" && connection.Name != "" && name != connection.Database {
			c.refuse(database, "The connection %s reads the database %s. Use a connection to this one.", connection.Name, connection.Database)
		}
		c.ignore(database, "%s says this instead.", key.path)
		return connection
	}
	wanted := spec.Connection{
		Type: spec.MongoDB, Database: c.text(c.required(database)), AuthDatabase: c.credential(reader.at("authDb")),
		User: c.credential(c.either(reader, "userName", "username")), Password: c.credential(c.either(reader, "userPassword", "password")),
	}
	c.honour(database, "It goes into the connection, unless a saved one is used.")
	for _, item := range c.required(reader.at("address")).all() {
		for address := range strings.SplitSeq(c.secret(item), ",") {
			if address = strings.TrimSpace(address); !strings.Contains(address, ":") {
				address += ":27017"
			}
			wanted.Hosts = append(wanted.Hosts, address)
		}
	}
	if len(wanted.Hosts) > 0 {
		host, port, _ := net.SplitHostPort(wanted.Hosts[0])
		number, err := strconv.Atoi(port)
		if err != nil {
			c.refuse(reader.at("address"), "Give a host, or a host and its port, such as db2.internal:27017.")
		}
		wanted.Host, wanted.Port, wanted.Hosts = host, number, wanted.Hosts[1:]
	}
	return c.link(reader.at("address"), wanted, readsNoOther)
}
