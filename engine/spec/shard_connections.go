package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Named finds a connection in a list by its name, ignoring case.
func Named(known []Connection, name string) (Connection, bool) {
	at := slices.IndexFunc(known, func(c Connection) bool { return strings.EqualFold(c.Name, name) })
	if at < 0 {
		return Connection{}, false
	}
	return known[at], true
}

// Servers returns the connection itself, followed by the other connections (Peers) that hold shards of the same job.
func (c Connection) Servers() []Connection {
	peers := c.Peers
	c.Peers = nil
	return append([]Connection{c}, peers...)
}

// Peer looks up the named connection, and checks that it can hold shards together with c: both must be the same type of database.
func (c Connection) Peer(name string, known []Connection) (Connection, error) {
	peer, found := Named(known, name)
	switch {
	case !found:
		return peer, fault.New(fault.Invalid, "There is no connection named %s.", name)
	case !c.Driver().Database:
		return peer, fault.New(fault.Invalid, "Only a database's shards can name a connection. Leave it out.")
	case peer.Type != c.Type:
		return peer, fault.New(fault.Invalid, "%s is not a %s connection, as %s is. All the shards must be in one kind of database.", peer.Name, c.Driver().Title, c.Name)
	}
	peer.Peers = nil
	return peer, nil
}

// Reading returns a job's connection with Peers set to the other connections that the job's shards name. Every connection gets the
// protect rules of all of them, because the shards fill the same target columns.
func (c Connection) Reading(source Source, known []Connection) (Connection, error) {
	var problems fault.Fields
	seen := []string{strings.ToLower(source.Connection), ""}
	c.Peers = nil
	for i, shard := range source.Shards {
		if slices.Contains(seen, strings.ToLower(shard.Connection)) {
			continue
		}
		seen = append(seen, strings.ToLower(shard.Connection))
		peer, err := c.Peer(shard.Connection, known)
		if err != nil {
			problems.Include(fmt.Sprintf("source.shards[%d]", i), err)
			continue
		}
		c.Peers = append(c.Peers, peer)
		for _, rule := range peer.Protect {
			if !slices.Contains(c.Protect, rule) {
				c.Protect = append(slices.Clip(c.Protect), rule)
			}
		}
	}
	for i := range c.Peers {
		c.Peers[i].Protect = c.Protect
	}
	return c, problems.Err()
}

// checkShardsDiffer rejects a shard that is listed twice, even under two names or through two connections, because its rows would
// be loaded twice.
func (s Source) checkShardsDiffer(problems *fault.Fields, from Connection) {
	servers := from.Servers()
	// firstTo maps each connection's name to the first connection that points at the same server.
	firstTo := map[string]string{}
	for _, server := range servers {
		first := slices.IndexFunc(servers, func(other Connection) bool { return other.Name == server.Name || other.SameServer(server) })
		firstTo[server.Name] = servers[first].Name
	}
	seen := map[TableName]bool{}
	for i, shard := range s.Shards {
		server, isPeer := Named(from.Peers, shard.Connection)
		if !isPeer {
			server = from
		}
		table := shard.Table
		if schema := from.Driver().DefaultSchema; schema != "" {
			table = strings.TrimPrefix(table, schema+".")
		}
		whole := TableName{Connection: firstTo[server.Name], Database: cmp.Or(shard.Database, server.Database), Table: table}
		if seen[whole] {
			problems.Add(fmt.Sprintf("source.shards[%d]", i), "%s is listed twice.", shard)
		}
		seen[whole] = true
	}
}

// ParsePlace parses one entry of a shard group's databases: "database", "connection:database", or "connection:" for that
// connection's default database. The result has no Table.
func ParsePlace(entry string) TableName {
	if connection, database, found := strings.Cut(entry, ":"); found && isName(connection) {
		return TableName{Connection: connection, Database: database}
	}
	return TableName{Database: entry}
}

// Place parses one entry of a shard group's databases, and normalizes it for comparison with table names. Connection is empty if it
// is c itself, and Database is empty if it is that connection's default database.
func (c Connection) Place(entry string) TableName {
	place := ParsePlace(entry)
	server, isPeer := Named(c.Peers, place.Connection)
	if isPeer {
		place.Connection = server.Name
	} else if strings.EqualFold(place.Connection, c.Name) || place.Connection == "" {
		server, place.Connection = c, ""
	}
	if place.Database == server.Database {
		place.Database = ""
	}
	return place
}

// Places lists the databases in which a migration looks for tables: the connection's own database, and then those of its shard
// groups.
func (c Connection) Places(m Migration) []TableName {
	places := []TableName{{}}
	for _, entry := range m.OtherDatabases() {
		if place := c.Place(entry); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// Connections lists the names of the connections that a migration reads, without duplicates. The migration's own connection is
// first.
func (m Migration) Connections() []string {
	source := Source{Connection: m.Source.Connection}
	for _, entry := range m.OtherDatabases() {
		source.Shards = append(source.Shards, ParsePlace(entry))
	}
	return source.Connections()
}

// Migrating returns a migration's connection with Peers set to the other connections that its shard groups name. Each connection
// keeps its own protect rules.
func (c Connection) Migrating(m Migration, known []Connection) (Connection, error) {
	var problems fault.Fields
	c.Peers = nil
	for _, name := range m.Connections() {
		if strings.EqualFold(name, m.Source.Connection) {
			continue
		}
		peer, err := c.Peer(name, known)
		if problems.Include("source.shards", err); err == nil {
			c.Peers = append(c.Peers, peer)
		}
	}
	return c, problems.Err()
}

// RenameConnection replaces a connection's old name in the migration's shard groups, and reports whether any group used it.
func (m *Migration) RenameConnection(old, renamed string) (found bool) {
	for _, group := range m.Source.Shards {
		for i, entry := range group.Databases {
			if place := ParsePlace(entry); strings.EqualFold(place.Connection, old) {
				group.Databases[i], found = renamed+":"+place.Database, true
			}
		}
	}
	return found
}

// RenameConnection replaces a connection's old name in a list of tables, and reports whether any table used it.
func RenameConnection(tables []TableName, old, renamed string) (found bool) {
	for i := range tables {
		if strings.EqualFold(tables[i].Connection, old) {
			tables[i].Connection, found = renamed, true
		}
	}
	return found
}
