package datax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// readerConnection is one entry of a SQL reader's connection list: a server, with the tables or queries to read from it.
type readerConnection struct {
	// key is the jdbcUrl or datasource.
	key        *node
	connection spec.Connection
	inline     bool
	table      *node
	querySQL   *node
	// schema is the default schema for table names that have none.
	schema string
	// peer is the connection through which this entry's tables are read, if they are on another server than the first entry's.
	peer spec.Connection
}

// readConnections reads a SQL reader's connection list. DataWorks 1.0 puts the keys directly in the reader, which counts as a list
// of one.
func (r *sqlReader) readConnections(reader *node) (entries []readerConnection) {
	login := spec.Connection{Type: r.dialect.kind, User: reader.at("username").credential(), Password: reader.at("password").credential()}
	items := reader.at("connection").all()
	if len(items) == 0 {
		items = []*node{reader}
	}
	for _, entry := range items {
		own := func(key string) *node {
			if entry.at(key).isEmpty() && !reader.at(key).isEmpty() {
				return reader.at(key)
			}
			if entry != reader {
				reader.at(key).yieldsTo(entry.at(key))
			}
			return entry.at(key)
		}
		made := readerConnection{key: own("datasource"), table: own("table"), querySQL: own("querySql")}
		if urls := own("jdbcUrl"); made.key.isEmpty() && !urls.required().isEmpty() {
			made.key, made.inline, made.connection = urls.all()[0], true, login
			r.readURL(&made)
			for _, spare := range urls.all()[1:] {
				spare.ignore("It is a spare for the first address, which is the only one that MaxSync uses.")
			}
		} else if !made.key.isEmpty() {
			made.connection = r.connections.datasource(made.key, r.dialect.kind)
			urls.yieldsTo(made.key)
		}
		made.connection.Database = cmp.Or(own("selectedDatabase").text(), made.connection.Database)
		own("selectedDatabase").becomes("source.shards")
		if r.dialect.schemas && !own("schema").isEmpty() {
			r.stateSchema(&made, own("schema"), own("schema").text())
		}
		entries = append(entries, made)
	}
	return entries
}

// connect gives the job the connection of the reader's first entry, and finds a connection for each entry on another server.
// mentions is the job's SQL and table names, which are searched for other databases whose protect rules must apply.
func (r *sqlReader) connect(reader *node, entries []readerConnection, mentions string) spec.Connection {
	first := entries[0]
	connection := r.connectionOf(first, mentions)
	hasSQL := r.source.Query != ""
	if hasSQL && !reader.file.hasRefusals() && connection.Database != first.connection.Database {
		first.key.refuse(errSQLInOneDatabase)
	}
	servers := []spec.Connection{connection}
	for i := 1; i < len(entries); i++ {
		other := &entries[i]
		at := slices.IndexFunc(servers, other.connection.SameServer)
		switch {
		case reader.file.hasRefusals():
			other.key.reported = true
		case at < 0 && hasSQL:
			other.key.refuse(errSQLOnOneServer)
		case at < 0:
			at, servers = len(servers), append(servers, r.connectionOf(*other, mentions))
		case !protectsAll(servers[at], other.connection.Protect):
			other.key.refuse("%s protects columns that %s does not. List it first, or give both the same rules.", other.connection.Name, servers[at].Name)
		default:
			other.key.honour("Its tables are read through the connection %s, to the same server.", servers[at].Name)
		}
		if at > 0 {
			other.peer = servers[at]
		}
	}
	r.connections.useSource(reader, r.source, connection)
	return connection
}

const (
	errSQLOnOneServer   i18n.Format = "A query runs on one server. To read several, list their tables, with plain columns and a simple where."
	errSQLInOneDatabase i18n.Format = "All of a job's SQL runs in one database. List it under the first connection, and name the database in the SQL."
)

func (r *sqlReader) connectionOf(p readerConnection, mentions string) spec.Connection {
	if !p.inline {
		connection, _ := r.connections.named(p.connection.Name)
		return connection
	}
	return r.connections.link(p.key, p.connection, func(database string) bool {
		return regexp.MustCompile(`(?i)(^|[^\w$])` + regexp.QuoteMeta(database) + "`?\\s*\\.").MatchString(mentions)
	})
}

// onPeers sets Connection on each table that is on another server than the job's own. from[i] is the index of the entry that listed
// tables[i].
func onPeers(tables []spec.TableName, from []int, entries []readerConnection) {
	for i := range tables {
		if peer := entries[from[i]].peer; peer.Name != "" {
			tables[i].Connection = peer.Name
			if tables[i].Database == peer.Database {
				tables[i].Database = ""
			}
		}
	}
}

// tablesOf returns the tables of one connection entry, each with its database. An entry that is not a plain name, such as a join or
// a name with a date parameter, is returned as SQL.
func (r *sqlReader) tablesOf(p readerConnection) (names []spec.TableName, sql []string) {
	for _, item := range p.table.required().all() {
		listed, plain := r.dialect.splitTables(item.filled(), p.schema)
		if !plain {
			sql = append(sql, item.template())
			continue
		}
		for _, name := range listed {
			names = append(names, spec.TableName{Database: cmp.Or(name.Database, p.connection.Database), Table: name.Table})
		}
		if len(names) > spec.MaxShards {
			p.table.refuse("There can be at most %d of these.", spec.MaxShards)
			return nil, nil
		}
	}
	return names, sql
}

// splitTables reads DataX's shorthand for several tables: orders_[00-15], archive.orders.
func (d dialect) splitTables(text, schema string) (names []spec.TableName, plain bool) {
	tableName := regexp.MustCompile(`^(?:` + d.identifier() + `\.)?` + d.identifier() + `$`)
	for part := range strings.SplitSeq(text, ",") {
		for _, one := range spec.ExpandRange(strings.TrimSpace(part)) {
			match := tableName.FindStringSubmatch(one)
			if match == nil || reference.MatchString(one) {
				return nil, false
			}
			name := spec.TableName{Database: d.unquoted(match[1]), Table: d.unquoted(match[2])}
			if d.schemas {
				name = spec.TableName{Table: spec.JoinSchema(cmp.Or(name.Database, schema), name.Table)}
			}
			if names = append(names, name); len(names) > spec.MaxShards {
				return names, true
			}
		}
	}
	return names, true
}
