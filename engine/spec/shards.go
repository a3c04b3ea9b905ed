package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// TableName names a source table. An empty Database is the connection's own.
type TableName struct {
	// Connection is set for a shard that is not read through the source's own connection.
	Connection string `json:"connection,omitempty" yaml:"connection,omitempty"`
	Database   string `json:"database,omitempty" yaml:"database,omitempty"`
	Table      string `json:"table" yaml:"table"`
}

// String returns [connection:][database.]table.
func (n TableName) String() string {
	name := n.Table
	if n.Database != "" {
		name = n.Database + "." + name
	}
	if n.Connection != "" {
		name = n.Connection + ":" + name
	}
	return name
}

// ShardValue is what a job's shard column holds in the rows of this shard: [connection:][database.]table.
func (n TableName) ShardValue() string { return n.String() }

// Tables returns the table, or the shards, that a source reads.
func (s Source) Tables() []TableName {
	if len(s.Shards) > 0 {
		return s.Shards
	}
	if s.Query != "" {
		return []TableName{{Table: QueryTable}}
	}
	return []TableName{{Table: s.Table}}
}

// ConnectionOf returns the name of the connection through which one of the source's tables or shards is read.
func (s Source) ConnectionOf(table TableName) string { return cmp.Or(table.Connection, s.Connection) }

// Connections lists the names of the source's connections, without duplicates. The source's own connection is first, even if it
// holds no shard.
func (s Source) Connections() (names []string) {
	if s.Connection != "" {
		names = []string{s.Connection}
	}
	for _, shard := range s.Shards {
		isListed := func(name string) bool { return strings.EqualFold(name, shard.Connection) }
		if shard.Connection != "" && !slices.ContainsFunc(names, isListed) {
			names = append(names, shard.Connection)
		}
	}
	return names
}

// TablesOn returns the source's tables or shards that are read through the named connection.
func (s Source) TablesOn(connection string) (tables []TableName) {
	for _, table := range s.Tables() {
		if strings.EqualFold(s.ConnectionOf(table), connection) {
			tables = append(tables, table)
		}
	}
	return tables
}

// ParseTable parses [connection:][database.]table. For a database with schemas, a name with only one dot is schema.table.
func (d *Driver) ParseTable(text string) TableName {
	name := ParsePlace(text)
	name.Database, name.Table = "", name.Database
	database, table, found := strings.Cut(name.Table, ".")
	isSchemaAndTable := d.DefaultSchema != "" && !strings.Contains(table, ".")
	if found && !isSchemaAndTable {
		name.Database, name.Table = database, table
	}
	return name
}

var tableRange = regexp.MustCompile(`^([^\[]*)\[(\d{1,9})-(\d{1,9})\](.*)$`)

// ExpandRange expands orders_[00-15] into orders_00 to orders_15. Text with no range is returned as one name. It stops at
// MaxShards+1 names, so that the caller can report too many.
func ExpandRange(text string) (names []string) {
	match := tableRange.FindStringSubmatch(text)
	if match == nil || len(text) > MaxIdentifierBytes*2 {
		return []string{text}
	}
	ends := match[2:4]
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	slices.SortFunc(ends, func(a, b string) int { return number(a) - number(b) })
	for i := number(ends[0]); i <= number(ends[1]) && len(names) <= MaxShards; i++ {
		names = append(names, fmt.Sprintf("%s%0*d%s", match[1], len(ends[0]), i, match[4]))
	}
	return names
}
