package datax

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// connections finds the saved connections that a file means, and adds those that are missing.
type connections struct {
	options Options
	zone    timeZone
	// These three go into the Conversion.
	added, matched []spec.Connection
	unmapped       []string
}

// known returns the saved connections, and those that the file has added.
func (c *connections) known() []spec.Connection { return slices.Concat(c.options.Connections, c.added) }

func (c *connections) named(name string) (spec.Connection, bool) { return spec.Named(c.known(), name) }

// datasource finds the saved connection for a DataWorks datasource name, or refuses the key if there is none of the wanted type.
func (c *connections) datasource(key *node, wanted spec.ConnectionType) spec.Connection {
	name := key.text()
	mapped := cmp.Or(c.options.Datasources[name], name)
	connection, found := c.named(mapped)
	if found && connection.Type == wanted {
		key.honour("The job uses the saved connection %s.", connection.Name)
		return connection
	}
	if name != "" && !slices.Contains(c.unmapped, name) {
		c.unmapped = append(c.unmapped, name)
	}
	key.refuse("There is no %s connection named %s. Add one, or say which connection this datasource means.", wanted, mapped)
	return spec.Connection{}
}

// link returns a saved connection that matches the inline connection settings of a file, or adds a new connection. Secrets are not
// compared. reads reports whether the job also reads another database on the server, whose protect rules must then apply.
func (c *connections) link(key *node, wanted spec.Connection, reads func(database string) bool) spec.Connection {
	wanted.Name = c.freeName(wanted)
	if !wanted.Driver().Target {
		wanted.Timezone = cmp.Or(c.zone.name, defaultZone)
	}
	if key.file.hasRefusals() { // an earlier refusal already explains why the connection is incomplete
		key.reported = true
		return wanted
	}
	if err := wanted.Validate(); err != nil {
		key.refuse("No connection can be made of this. %s", fault.From(err).Fields[0].Text())
		return wanted
	}
	isRead := func(database string) bool { return strings.EqualFold(database, wanted.Database) || reads(database) }
	binding := c.rules(func(saved spec.Connection) bool { return saved.SameServer(wanted) && isRead(saved.Database) })
	if saved, found := c.match(wanted, binding); found {
		key.honour("The job uses the saved connection %s.", saved.Name)
		if saved.User == wanted.User && saved.AccessKeyID == wanted.AccessKeyID {
			matched := saved
			matched.Password, matched.AccessKeySecret = wanted.Password, wanted.AccessKeySecret
			c.matched = append(c.matched, matched)
		}
		return saved
	}
	if !c.options.MayAdd {
		key.refuse("No saved connection suits this, and only an admin can add one. Ask an admin to import the file.")
		return wanted
	}
	// The new connection inherits protect rules from saved connections to the same server. One server can have several host names,
	// so a database with the same name counts as the same, even on another host.
	wanted.Protect = c.rules(func(saved spec.Connection) bool {
		mayBeAlias := saved.Type == wanted.Type && saved.Database != "" && isRead(saved.Database)
		return saved.SameServer(wanted) || mayBeAlias
	})
	c.added = append(c.added, wanted)
	key.honour("It becomes the connection %s.", wanted.Name)
	if len(wanted.Protect) > 0 {
		key.remark(Differs, "%s protects the columns that saved connections to this source do: %s.", wanted.Name, strings.Join(wanted.Protect, ", "))
	}
	return wanted
}

func readsNoOther(string) bool { return false }

func (c *connections) rules(applies func(spec.Connection) bool) (rules spec.ColumnPatterns) {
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
func (c *connections) match(wanted spec.Connection, rules spec.ColumnPatterns) (spec.Connection, bool) {
	suitable := slices.DeleteFunc(c.known(), func(saved spec.Connection) bool {
		hasOtherZone := c.zone.name != "" && wanted.Database != "" && !sameZone(saved.Timezone, c.zone.name)
		return !samePlace(saved, wanted) || !protectsAll(saved, rules) || tlsRank(saved) < tlsRank(wanted) || hasOtherZone
	})
	at := slices.IndexFunc(suitable, func(saved spec.Connection) bool {
		return saved.User == wanted.User && saved.AccessKeyID == wanted.AccessKeyID
	})
	needsOwn := at < 0 && c.options.MayAdd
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
	return sameOffsets(spec.Connection{Timezone: a}.Zone(), spec.Connection{Timezone: b}.Zone())
}

func sameOffsets(a, b *time.Location) bool {
	sameIn := func(month time.Month) bool {
		return time.Date(2024, month, 1, 0, 0, 0, 0, a).Equal(time.Date(2024, month, 1, 0, 0, 0, 0, b))
	}
	return sameIn(time.January) && sameIn(time.July)
}

func (c *connections) freeName(wanted spec.Connection) string {
	base := cmp.Or(asName(wanted.Database+wanted.Project), asName(path.Base(wanted.Path)), string(wanted.Type))
	name := base
	for i := 2; ; i++ {
		if _, taken := c.named(name); !taken {
			return name
		}
		name = fmt.Sprint(base, "_", i)
	}
}

// useSource sets a source's connection, and reports which time zone will be used for its times.
func (c *connections) useSource(reader *node, source *spec.Source, connection spec.Connection) {
	source.Connection = connection.Name
	zone := connection.WithDefaults().Timezone
	isNew := slices.ContainsFunc(c.added, func(added spec.Connection) bool { return added.Name == connection.Name })
	switch {
	case reader.file.hasRefusals():
	case c.zone.name != "" && connection.Driver().Folder:
		source.Format.Timezone = c.zone.name
	case c.zone.name == "" && isNew:
		reader.remark(Differs, "The file names no time zone, so times are taken to be in DataX's own, GMT+8. If they are not, change the zone of %s.", connection.Name)
	case sameZone(zone, cmp.Or(c.zone.name, defaultZone)):
		reader.remark(Honoured, "Times are in %s, the zone of the connection %s.", zone, connection.Name)
	default:
		reader.remark(Differs, "Times are in %s, the zone of the connection %s. DataX would have taken %s.", zone, connection.Name, cmp.Or(c.zone.name, "GMT+8"))
	}
}

// isFolder reports whether a reader's path is a directory. Mistaking it for a file would create a connection that exposes its
// parent directory. The disk is checked only if the importer may add connections.
func (c *connections) isFolder(name string) bool {
	isSaved := func(saved spec.Connection) bool { return saved.Driver().Folder && path.Clean(saved.Path) == name }
	if slices.ContainsFunc(c.known(), isSaved) {
		return true
	}
	return c.options.MayAdd && c.options.IsFolder != nil && c.options.IsFolder(name)
}
