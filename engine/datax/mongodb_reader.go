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

func readMongo(reader *node, source *spec.Source, known *connections) (columns []spec.Column) {
	known.useSource(reader, source, known.connectMongo(reader))
	collection := reader.either("collectionName", "collection").required()
	source.Table, source.Where = collection.text(), reader.at("query").template()
	collection.becomes("source.table")
	reader.at("query").becomes("source.where")
	reader.ignoreKeys("batchSize cursorTimeoutInMs useSplitVector splitFactor", "MaxSync divides a collection along _id, and sizes its reads, by itself.")
	reader.at("objectIdOutputType").warnUnless("MaxSync writes an ObjectId as its 24 hexadecimal digits.", "string", "hex")
	reader.at("enableJsonPrintNull").warnUnless("MaxSync keeps null fields in the JSON that it writes.", "true")
	for _, item := range reader.at("column").required().all() {
		column := readMongoColumn(item, source)
		if slices.ContainsFunc(columns, func(other spec.Column) bool { return other.Name == column.Name && other.Join != column.Join }) {
			item.refuse("An array can be joined in one way only. Give each entry for %s the same splitter, and change it afterwards with REPLACE in postSql.", column.Name)
		}
		columns = append(columns, column)
	}
	if slices.ContainsFunc(reader.at("column").all(), func(item *node) bool { return !item.at("type").isEmpty() }) {
		reader.at("column").remark(Differs, "As in DataX, a column's type converts no value. But if the target is missing, MaxSync creates it with the types of the values that it samples. To choose them, create the table first.")
	}
	reader.at("column").remark(Honoured, "It becomes the job's %s.", i18n.Setting("source.columns"))
	return columns
}

// readMongoColumn converts one column of a mongodbreader. The declared type matters only for combine, array and document: as in
// DataX, each value keeps its own BSON type.
func readMongoColumn(item *node, source *spec.Source) spec.Column {
	name, declared, splitter := item.at("name"), item.at("type"), item.at("splitter")
	if item.kind == scalar {
		name = item
	}
	name.reported, declared.reported = true, true
	column := spec.Column{Name: name.required().text(), Optional: true}
	switch kind := strings.ToLower(declared.text()); {
	case kind == "combine":
		column, source.RemainingColumn = spec.Column{Name: remainingColumn}, remainingColumn
	case strings.HasSuffix(kind, "array"):
		column.Join = readSplitter(declared, splitter)
	case kind == "document":
		declared.differs("A whole document is written as JSON, not as Java's Document{{…}}.")
	}
	splitter.ignore("It counts only for the type array.")
	item.at("spliter").ignore("DataX's manual spells it so, but DataX reads only splitter. Write that to join an array's elements.")
	return column
}

func readSplitter(declared, splitter *node) string {
	join := splitter.filled()
	splitter.reported = true
	switch kind := declared.text(); {
	case join == "":
		declared.differs("With no splitter, MaxSync writes the array as JSON. DataX fails, or writes it as Java does: [a, b].")
	case kind != "array" && kind != "document.array":
		declared.differs("MaxSync joins the elements with the splitter. DataX does so only if the type is exactly array or document.array, and otherwise writes [a, b].")
	}
	return join
}

func (c *connections) connectMongo(reader *node) spec.Connection {
	database := reader.either("dbName", "database")
	if key := reader.at("datasource"); !key.isEmpty() {
		connection := c.datasource(key, spec.MongoDB)
		if name := database.text(); name != "" && connection.Name != "" && name != connection.Database {
			database.refuse("The connection %s reads the database %s. Use a connection to this one.", connection.Name, connection.Database)
		}
		database.yieldsTo(key)
		return connection
	}
	wanted := spec.Connection{
		Type: spec.MongoDB, Database: database.required().text(), AuthDatabase: reader.at("authDb").credential(),
		User: reader.either("userName", "username").credential(), Password: reader.either("userPassword", "password").credential(),
	}
	database.honour("It goes into the connection, unless a saved one is used.")
	for _, item := range reader.at("address").required().all() {
		for address := range strings.SplitSeq(item.secret(), ",") {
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
			reader.at("address").refuse("Give a host, or a host and its port, such as db2.internal:27017.")
		}
		wanted.Host, wanted.Port, wanted.Hosts = host, number, wanted.Hosts[1:]
	}
	return c.link(reader.at("address"), wanted, readsNoOther)
}
