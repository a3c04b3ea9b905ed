package migration

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// Candidate is a table, a view or a group of shards that a migration could take.
type Candidate struct {
	Name   string
	Chosen bool
	// Gone is set if the source does not list the table, although it has a job or the migration names it.
	Gone bool
	// Shape is the table's schema. It has no columns if they could not be read.
	Shape plan.SourceTable
	// Shards and ShardColumn are set for a group.
	Shards      []spec.TableName
	ShardColumn string
	// shardsErr says why a group's shards cannot be read as one table, for example because their columns differ.
	shardsErr error
}

// nameSet matches table names against a list of names and wildcard patterns. Plain names are in a map, so that long lists stay
// fast.
type nameSet struct {
	plain    map[string]bool
	patterns []string
}

func newNameSet(entries []string) nameSet {
	set := nameSet{plain: map[string]bool{}}
	for _, entry := range entries {
		if spec.IsPattern(entry) {
			set.patterns = append(set.patterns, entry)
		} else {
			set.plain[strings.ToLower(entry)] = true
		}
	}
	return set
}

func (s nameSet) names(name string) bool { return s.plain[strings.ToLower(name)] }

func (s nameSet) fits(name string) bool {
	return slices.ContainsFunc(s.patterns, func(pattern string) bool { return spec.Match(pattern, name) })
}

func (s nameSet) has(name string) bool { return s.names(name) || s.fits(name) }

type selection struct{ tables, skip nameSet }

func newSelection(source spec.MigrationSource) selection {
	return selection{newNameSet(source.Tables), newNameSet(source.Skip)}
}

func (s selection) skips(name string) bool {
	if s.skip.names(name) {
		return true
	}
	return s.skip.fits(name) && !s.tables.names(name)
}

func (s selection) takes(name string) bool { return s.tables.has(name) && !s.skips(name) }

// Candidates lists, sorted by name, the tables and shard groups that a migration can select. A group replaces its shards in the
// list. Tables in the connection's own database must have an empty Name.Database.
func Candidates(definition spec.Migration, source spec.Connection, tables []plan.SourceTable) []Candidate {
	chosen := newSelection(definition.Source)
	grouped := map[spec.TableName]bool{}
	candidates := make([]Candidate, 0, len(tables))
	for _, group := range definition.Source.Shards {
		candidate := gather(group, source, tables, chosen, grouped)
		candidate.Chosen = !chosen.skips(group.Name)
		candidates = append(candidates, candidate)
	}
	for _, table := range tables {
		if IsOwn(table.Name) && !grouped[table.Name] {
			candidates = append(candidates, Candidate{Name: table.Name.Table, Chosen: chosen.takes(table.Name.Table), Shape: table})
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return strings.Compare(a.Name, b.Name) })
	return candidates
}

func placeOf(name spec.TableName) spec.TableName {
	return spec.TableName{Connection: name.Connection, Database: name.Database}
}

// IsOwn reports whether a table is in the default database of the migration's main connection, and not in another database of a
// shard group.
func IsOwn(name spec.TableName) bool { return placeOf(name) == spec.TableName{} }

func placesOf(group spec.ShardGroup, source spec.Connection) map[spec.TableName]bool {
	places := map[spec.TableName]bool{{}: len(group.Databases) == 0}
	for _, entry := range group.Databases {
		places[source.Place(entry)] = true
	}
	return places
}

// gather collects the shards of a group into one candidate, and records each of them in grouped.
func gather(
	group spec.ShardGroup, source spec.Connection, tables []plan.SourceTable, chosen selection, grouped map[spec.TableName]bool,
) Candidate {
	candidate := Candidate{Name: group.Name, ShardColumn: cmp.Or(group.Column, spec.DefaultShardColumn)}
	wanted, places := newNameSet(group.Tables), placesOf(group, source)
	var shapes []plan.SourceTable
	for _, table := range tables {
		if places[placeOf(table.Name)] && wanted.has(table.Name.Table) && !chosen.skips(table.Name.Table) && !grouped[table.Name] {
			grouped[table.Name] = true
			shapes, candidate.Shards = append(shapes, table), append(candidate.Shards, table.Name)
		}
	}
	if len(shapes) == 0 {
		candidate.shardsErr = fault.At("source.shards", "No table matches %s.", strings.Join(group.Tables, ", "))
		return candidate
	}
	shards := spec.Source{Shards: candidate.Shards, ShardColumn: candidate.ShardColumn}
	candidate.Shape, candidate.shardsErr = plan.CombineShards(shards, shapes)
	return candidate
}

// CheckGroup returns an error if a shard group has the name of a table, matches no table, or has shards whose columns differ.
func CheckGroup(candidates []Candidate, name string) error {
	named := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return !strings.EqualFold(c.Name, name) })
	if len(named) > 1 {
		return fault.At("source.shards", "A table is already named %s. Give the group of shards another name.", name)
	}
	return named[0].shardsErr
}

// Unseen returns the source's new tables and shards: those that are not in known, and that the migration does not skip. The console
// offers to add them.
func Unseen(definition spec.Migration, source spec.Connection, tables []plan.SourceTable, known []spec.TableName) []spec.TableName {
	chosen, seen := newSelection(definition.Source), map[spec.TableName]bool{}
	for _, name := range known {
		seen[name] = true
	}
	var unseen []spec.TableName
	for _, table := range tables {
		name := table.Name
		wanted := IsOwn(name) || slices.ContainsFunc(definition.Source.Shards, func(group spec.ShardGroup) bool {
			return newNameSet(group.Tables).has(name.Table) && placesOf(group, source)[placeOf(name)]
		})
		if wanted && !seen[name] && !chosen.skips(name.Table) {
			unseen = append(unseen, name)
		}
	}
	return unseen
}

var shardName = regexp.MustCompile(`^(.*[^\d_])(_?)(\d+)$`)

// SuggestShards proposes shard groups: tables with the same columns whose names differ only in a trailing number, such as order_00
// and order_01.
func SuggestShards(candidates []Candidate) []spec.ShardGroup {
	families, taken := map[string][]Candidate{}, map[string]bool{}
	for _, candidate := range candidates {
		taken[strings.ToLower(candidate.Name)] = true
		parts := shardName.FindStringSubmatch(candidate.Name)
		if parts != nil && candidate.Chosen && candidate.Shards == nil && !candidate.Shape.View {
			families[parts[1]+parts[2]] = append(families[parts[1]+parts[2]], candidate)
		}
	}
	var groups []spec.ShardGroup
	for _, prefix := range slices.Sorted(maps.Keys(families)) {
		family := families[prefix]
		if len(family) < 2 || slices.ContainsFunc(family, func(c Candidate) bool { return !plan.SameShape(family[0].Shape, c.Shape) }) {
			continue
		}
		group := spec.ShardGroup{Name: strings.TrimSuffix(prefix, "_"), Tables: familyPatterns(prefix, family, candidates)}
		if taken[strings.ToLower(group.Name)] {
			group.Name += "_all"
		}
		groups = append(groups, group)
	}
	return groups
}

// familyPatterns returns the tables entry for a suggested shard group. It uses a wildcard such as order_??, which also matches
// future shards, unless that would match an unrelated table. Then it lists the names.
func familyPatterns(prefix string, family, all []Candidate) spec.Names {
	var names spec.Names
	for _, member := range family {
		names = append(names, member.Name)
	}
	for _, pattern := range []string{prefix + strings.Repeat("?", len(names[0])-len(prefix)), prefix + "*"} {
		var matched spec.Names
		for _, candidate := range all {
			if name := candidate.Name; strings.EqualFold(name[:min(len(name), len(prefix))], prefix) && spec.Match(pattern, name) {
				matched = append(matched, candidate.Name)
			}
		}
		if slices.Equal(matched, names) {
			return spec.Names{pattern}
		}
	}
	return names
}
