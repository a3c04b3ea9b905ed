package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/fault"
)

// Named finds a connection among some, ignoring case.
func Named(known []Connection, name string) (Connection, bool) {
	at := slices.IndexFunc(known, func(c Connection) bool { return strings.EqualFold(c.Name, name) })
	if at < 0 {
		return Connection{}, false
	}
	return known[at], true
}

// Servers returns the connection, without its peers, and then each of them.
func (c Connection) Servers() []Connection {
	peers := c.Peers
	c.Peers = nil
	return append([]Connection{c}, peers...)
}

// Peer finds, among those known, a connection that is to hold shards beside this one's.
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

// Reading returns a job's own connection with the Peers that its shards name. Each of them is given the protect rules of
// all, since the shards fill the same columns, and a rule for one shard holds for every one.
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
		if problems.Include(fmt.Sprintf("source.shards[%d]", i), err); err != nil {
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

// checkShardsDiffer refuses a table that is listed under two names, or through two connections, whose rows would be doubled.
func (s Source) checkShardsDiffer(problems *fault.Fields, from Connection) {
	servers := from.Servers()
	// firstTo holds, for each connection, the first that leads to its server.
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

// ParsePlace reads one of the databases of a migration's group of shards: database, connection:database, or connection:
// for that connection's own. The result has no Table.
func ParsePlace(entry string) TableName {
	if connection, database, found := strings.Cut(entry, ":"); found && isName(connection) {
		return TableName{Connection: connection, Database: database}
	}
	return TableName{Database: entry}
}

// Place returns one of a group's databases as the names of its tables have it: with no Connection if it is this one,
// and no Database if it is its connection's own.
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

// Places lists where a migration on this connection looks for tables: its own database, and then those of its shards.
func (c Connection) Places(m Migration) []TableName {
	places := []TableName{{}}
	for _, entry := range m.OtherDatabases() {
		if place := c.Place(entry); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// Connections names each connection that a migration reads once, and its own first.
func (m Migration) Connections() []string {
	source := Source{Connection: m.Source.Connection}
	for _, entry := range m.OtherDatabases() {
		source.Shards = append(source.Shards, ParsePlace(entry))
	}
	return source.Connections()
}

// Migrating returns a migration's own connection with the Peers that its groups of shards name. Each keeps its own rules.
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

// RenameConnection follows a connection's new name in a migration's groups of shards, and reports whether any named it.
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

// RenameConnection follows a connection's new name in some tables' names, and reports whether any had it.
func RenameConnection(tables []TableName, old, renamed string) (found bool) {
	for i := range tables {
		if strings.EqualFold(tables[i].Connection, old) {
			tables[i].Connection, found = renamed, true
		}
	}
	return found
}
