package datax

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// known returns the saved connections, and those that the file has added.
func (c *converter) known() []spec.Connection { return slices.Concat(c.Connections, c.Added) }

func (c *converter) named(name string) (spec.Connection, bool) {
	for _, connection := range c.known() {
		if strings.EqualFold(connection.Name, name) {
			return connection, true
		}
	}
	return spec.Connection{}, false
}

// datasource finds the saved connection for a DataWorks datasource name, or refuses the key if there is none of the wanted type.
func (c *converter) datasource(key *node, wanted spec.ConnectionType) spec.Connection {
	name := c.text(key)
	connection, found := c.named(cmp.Or(c.Datasources[name], name))
	if found && connection.Type == wanted {
		c.honour(key, "The job uses the saved connection %s.", connection.Name)
		return connection
	}
	if name != "" && !slices.Contains(c.Unmapped, name) {
		c.Unmapped = append(c.Unmapped, name)
	}
	c.refuse(key, "There is no %s connection named %s. Add one, or say which connection this datasource means.", wanted, cmp.Or(c.Datasources[name], name))
	return spec.Connection{}
}

// link returns a saved connection that matches the inline connection settings of a file, or adds a new connection. Secrets are not
// compared. reads reports whether the job also reads another database on the server, whose protect rules must then apply.
func (c *converter) link(key *node, wanted spec.Connection, reads func(database string) bool) spec.Connection {
	wanted.Name = c.freeName(wanted)
	if !wanted.Driver().Target {
		wanted.Timezone = cmp.Or(c.zone, defaultZone)
	}
	if len(c.refused) > 0 { // an earlier refusal already explains why the connection is incomplete
		key.reported = true
		return wanted
	}
	if err := wanted.Validate(); err != nil {
		c.refuse(key, "No connection can be made of this. %s", firstProblem(err))
		return wanted
	}
	binding := c.rules(func(saved spec.Connection) bool {
		return saved.SameServer(wanted) && (strings.EqualFold(saved.Database, wanted.Database) || reads(saved.Database))
	})
	if saved, found := c.match(wanted, binding); found {
		c.honour(key, "The job uses the saved connection %s.", saved.Name)
		if saved.User == wanted.User && saved.AccessKeyID == wanted.AccessKeyID {
			matched := saved
			matched.Password, matched.AccessKeySecret = wanted.Password, wanted.AccessKeySecret
			c.Matched = append(c.Matched, matched)
		}
		return saved
	}
	if !c.MayAdd {
		c.refuse(key, "No saved connection suits this, and only an admin can add one. Ask an admin to import the file.")
		return wanted
	}
	// The new connection inherits protect rules from saved connections to the same server. One server can have several host names,
	// so a database with the same name counts as the same, even on another host.
	wanted.Protect = c.rules(func(saved spec.Connection) bool {
		if saved.SameServer(wanted) {
			return true
		}
		if saved.Type != wanted.Type || saved.Database == "" {
			return false
		}
		return strings.EqualFold(saved.Database, wanted.Database) || reads(saved.Database)
	})
	c.Added = append(c.Added, wanted)
	c.honour(key, "It becomes the connection %s.", wanted.Name)
	if len(wanted.Protect) > 0 {
		c.remark(key, Differs, "%s protects the columns that saved connections to this source do: %s.", wanted.Name, strings.Join(wanted.Protect, ", "))
	}
	return wanted
}

func readsNoOther(string) bool { return false }

func (c *converter) rules(applies func(spec.Connection) bool) (rules spec.ColumnPatterns) {
	for _, connection := range c.known() {
		if applies(connection) {
			rules = append(rules, connection.Protect...)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func protectsAll(connection spec.Connection, rules spec.ColumnPatterns) bool {
	return !slices.ContainsFunc(rules, func(rule string) bool { return !slices.Contains(connection.Protect, rule) })
}

// match finds a saved connection to the same database that is at least as strict in its protect rules and TLS. It must have the
// file's user, unless the importer may not add connections; then any user is accepted.
func (c *converter) match(wanted spec.Connection, rules spec.ColumnPatterns) (spec.Connection, bool) {
	suitable := slices.DeleteFunc(c.known(), func(saved spec.Connection) bool {
		hasOtherZone := c.zone != "" && wanted.Database != "" && !sameZone(saved.Timezone, c.zone)
		return !samePlace(saved, wanted) || !protectsAll(saved, rules) || tlsRank(saved) < tlsRank(wanted) || hasOtherZone
	})
	at := slices.IndexFunc(suitable, func(saved spec.Connection) bool {
		return saved.User == wanted.User && saved.AccessKeyID == wanted.AccessKeyID
	})
	needsOwn := at < 0 && c.MayAdd
	if len(suitable) == 0 || needsOwn {
		return spec.Connection{}, false
	}
	return suitable[max(at, 0)], true
}

// tlsRank orders TLS modes by strictness. It is 0 for disabled and preferred, which do not guarantee encryption.
func tlsRank(connection spec.Connection) int {
	return slices.Index([]spec.TLSMode{spec.TLSRequired, spec.TLSVerifyCA, spec.TLSVerifyIdentity}, connection.TLS) + 1
}

func samePlace(saved, wanted spec.Connection) bool {
	return saved.SameServer(wanted) && saved.Database == wanted.Database && strings.EqualFold(saved.Project, wanted.Project) &&
		strings.EqualFold(saved.Schema, wanted.Schema) && (!saved.Driver().Folder || spec.IsInside(wanted.Path, saved.Path))
}

// sameZone reports whether two time zones have the same offsets in winter and summer of 2024. So +08:00 equals Asia/Shanghai,
// despite historical differences.
func sameZone(a, b string) bool {
	for _, month := range []time.Month{time.January, time.July} {
		at := time.Date(2024, month, 1, 0, 0, 0, 0, time.UTC)
		_, first := at.In(spec.Connection{Timezone: a}.Zone()).Zone()
		if _, second := at.In(spec.Connection{Timezone: b}.Zone()).Zone(); first != second {
			return false
		}
	}
	return true
}

func (c *converter) freeName(wanted spec.Connection) string {
	base := cmp.Or(asName(wanted.Database+wanted.Project), asName(path.Base(wanted.Path)), string(wanted.Type))
	name := base
	for i := 2; ; i++ {
		if _, taken := c.named(name); !taken {
			return name
		}
		name = fmt.Sprint(base, "_", i)
	}
}

// useSource sets the job's source connection, and reports which time zone will be used for its times.
func (c *converter) useSource(reader *node, connection spec.Connection) {
	c.job.Source.Connection = connection.Name
	zone := connection.WithDefaults().Timezone
	isNew := slices.ContainsFunc(c.Added, func(added spec.Connection) bool { return added.Name == connection.Name })
	switch {
	case len(c.refused) > 0:
	case c.zone != "" && connection.Driver().Folder:
		c.job.Source.Format.Timezone = c.zone
	case c.zone == "" && isNew:
		c.remark(reader, Differs, "The file names no time zone, so times are taken to be in DataX's own, GMT+8. If they are not, change the zone of %s.", connection.Name)
	case sameZone(zone, cmp.Or(c.zone, defaultZone)):
		c.remark(reader, Honoured, "Times are in %s, the zone of the connection %s.", zone, connection.Name)
	default:
		c.remark(reader, Differs, "Times are in %s, the zone of the connection %s. DataX would have taken %s.", zone, connection.Name, cmp.Or(c.zone, "GMT+8"))
	}
}

// credential returns the value of a key such as username or password, which is used only if a new connection is added.
func (c *converter) credential(key *node) string {
	value := c.secret(key)
	c.honour(key, "It goes into the connection, unless a saved one is used.")
	return value
}
