package contract

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// differs reports whether two settings differ. An empty one is unknown, and does not count as different.
func differs(before, now string) bool { return before != now && before != "" && now != "" }

func lacksSome[T comparable](all, some []T) bool {
	return slices.ContainsFunc(some, func(one T) bool { return !slices.Contains(all, one) })
}

func isSameServer(stored, wanted *Contract) bool {
	return stored.Server.SameServer(wanted.Server) && filepath.Clean(stored.Server.Path) == filepath.Clean(wanted.Server.Path)
}

// anyPeer reports whether changed is true for any shard server that both contracts use.
func anyPeer(stored, wanted *Contract, changed func(was, now spec.Connection) bool) bool {
	return slices.ContainsFunc(stored.Peers, func(was spec.Connection) bool {
		now, stays := spec.Named(wanted.Peers, was.Name)
		return stays && changed(was, now)
	})
}

func hasMoved(was, now spec.Connection) bool {
	return !was.SameServer(now) || was.Timezone != now.Timezone
}

func (c *Contract) setting(path string, into any) { _ = json.Unmarshal([]byte(c.Settings[path]), into) }

func (c *Contract) tables() (names []spec.TableName) {
	if c.setting("source.shards", &names); len(names) > 0 {
		return names
	}
	var name string
	c.setting("source.table", &name)
	return []spec.TableName{{Table: name}}
}

// spelling returns the file format settings that decide a value, such as its charset or date format. It leaves out those that only
// locate it, such as the separator.
func (c *Contract) spelling() string {
	var format spec.Format
	c.setting("source.format", &format)
	format.Type, format.Separator, format.LineSeparator, format.SkipLines, format.Growing = "", "", "", 0, nil
	text, _ := json.Marshal(format)
	return string(text)
}

// compareIdentity finds out whether a loaded row and a source row with the same key are still the same row after the edit. Any
// setting that could change this counts, since the rows themselves cannot show it.
func (e *Edit) compareIdentity(stored, wanted *Contract, changed map[Class]bool) {
	was, now := stored.mode(), wanted.mode()
	e.NewKey = !slices.Equal(stored.Key, wanted.Key) || was.KeyInPartition != now.KeyInPartition
	// A new address for the same connection is taken to mean that the database has moved, and not that it is another database.
	isOtherServer := stored.Server.Name != wanted.Server.Name && !isSameServer(stored, wanted)
	e.NewOrigin = stored.Server.Database != wanted.Server.Database || isOtherServer
	e.NewOrigin = e.NewOrigin || anyPeer(stored, wanted, func(was, now spec.Connection) bool { return was.Database != now.Database })
	rereads := stored.Settings["source.query"] != wanted.Settings["source.query"] || stored.spelling() != wanted.spelling()
	// SQL may work a key out in the connection's zone, as FROM_UNIXTIME does.
	isComputed := func(name string) bool { column, _ := wanted.Column(name); return column.Expression != "" }
	newZone := stored.Zone != wanted.Zone ||
		anyPeer(stored, wanted, func(was, now spec.Connection) bool { return was.Timezone != now.Timezone })
	rereads = rereads || newZone && (wanted.View || wanted.Settings["source.query"] != "" || slices.ContainsFunc(wanted.Key, isComputed))
	e.NewSpelling = e.NewSpelling || rereads
	if before, after := stored.tables(), wanted.tables(); wanted.NamesShards && stored.NamesShards {
		e.NewSpelling = e.NewSpelling || lacksSome(before, after) && lacksSome(after, before)
	} else {
		e.NewOrigin = e.NewOrigin || lacksSome(before, after)
	}
	var created spec.TimeColumn
	wanted.setting("created", &created)
	for _, name := range wanted.Key {
		before, found := stored.Column(name)
		after, _ := wanted.Column(name)
		// A column that joins the key may have changed in the source since a row was loaded. Adding the creation time is how a job
		// says that a row with another time is another row.
		joinsKey := (was.Keeps || was.Compares()) && !slices.Contains(stored.Key, name)
		e.NewSpelling = e.NewSpelling || joinsKey && !strings.EqualFold(after.Source, created.Column)
		// An edited query is taken to read other tables, unless the lineage of its key proves that they are the same.
		isTraced := len(before.Origins) > 0 && len(after.Origins) > 0
		e.NewOrigin = e.NewOrigin || found && before.Source != after.Source ||
			stored.Settings["source.query"] != wanted.Settings["source.query"] && (!isTraced || lacksSome(before.Origins, after.Origins))
	}
	e.NewPlaces = changed[Placement] || wanted.ByTime && (rereads || newZone || differs(stored.Created, wanted.Created))
	e.NewTimes = stored.ByTime && wanted.ByTime && hasOtherTime(stored, wanted)
	// A new key can merge two kept rows into one, unless it has all the columns of the old key.
	mergesKeys := len(stored.Key) == 0 || lacksSome(wanted.Key, stored.Key) || was.KeyInPartition && !now.KeyInPartition
	// Unless the key is unique in the whole source, another filter may give another row for a loaded key, as shop 2 for shop 1.
	isEdited := func(path string) bool { return stored.Settings[path] != wanted.Settings[path] }
	picksOthers := !wanted.UniqueKey && slices.ContainsFunc([]string{"source.where", "source.query", "params"}, isEdited)
	mayMixRows := e.NewOrigin || was.Keeps && (mergesKeys || picksOthers)
	e.RisksValues = e.RisksValues || len(wanted.Key) > 0 && (was.Keeps || now.Keeps) && mayMixRows
}

// hasOtherTime reports whether rows are partitioned by another time column. The unit is ignored: a new unit moves only rows that
// the old one placed wrongly.
func hasOtherTime(stored, wanted *Contract) bool {
	var before, now spec.TimeColumn
	stored.setting("created", &before)
	wanted.setting("created", &now)
	return before.Column != now.Column || differs(stored.Created, wanted.Created)
}

func hasOtherLayout(stored, wanted *Contract) bool {
	return hasOtherTime(stored, wanted) || stored.Settings["partition_by"] != wanted.Settings["partition_by"] || stored.Zone != wanted.Zone
}
