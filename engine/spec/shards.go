package spec

import (
	"cmp"
	"slices"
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

// ShardValue is what a job's shard column holds in the rows of this shard.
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

// ConnectionOf names the connection through which one of Tables is read.
func (s Source) ConnectionOf(table TableName) string { return cmp.Or(table.Connection, s.Connection) }

// Connections names each connection of a source once, and its own first. That one may have none of the shards.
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

// TablesOn returns those of Tables that are read through one connection.
func (s Source) TablesOn(connection string) (tables []TableName) {
	for _, table := range s.Tables() {
		if strings.EqualFold(s.ConnectionOf(table), connection) {
			tables = append(tables, table)
		}
	}
	return tables
}
