package mongo

import (
	"maps"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// rules say which paths of some collections are hidden or masked. An array's elements have the array's own path.
type rules struct {
	connection spec.Connection
	// job's Tables are the collections.
	job spec.Source
	// throughView is set if a protected field could appear under any name.
	throughView bool
	views       views
}

func (s *Source) rulesFor(tables ...plan.SourceTable) rules {
	made := rules{connection: s.connection, job: s.job.Source, views: s.views}
	if made.job.Table == "" && len(made.job.Shards) == 0 {
		made.job.Shards = []spec.TableName{tables[0].Name}
	}
	made.throughView = len(s.connection.Protect) > 0 && slices.ContainsFunc(tables, func(table plan.SourceTable) bool { return table.View })
	return made
}

func (r rules) policy() policy.Rules { return policy.For(r.job).With(r.connection) }

func (r rules) protects(path string) bool {
	isProtected := func(spelt string) bool { return r.policy().Of(spelt).Protected }
	return len(r.connection.Protect) > 0 && slices.ContainsFunc(policy.PathSpellings(path), isProtected)
}

func (r rules) cannotTrace(path string) bool {
	return r.throughView && !r.policy().Trusts(path)
}

func (r rules) hides(path string) bool {
	return r.protects(path) || r.cannotTrace(path) || r.excludes(path)
}

// excludes also holds for a view's field that takes values from an excluded one, or from a masked one without a mask.
func (r rules) excludes(path string) bool {
	return len(r.job.Exclude)+len(r.job.Mask) > 0 && policy.For(r.job).Decide(policy.Column{Name: path, Origins: r.origins(path)}).Excluded
}

func (r rules) origins(path string) (all []plan.Origin) {
	for _, name := range r.job.Tables() {
		for _, spelt := range policy.PathSpellings(path) {
			if all = append(all, r.views.origins(name, spelt)...); spelt != path {
				all = append(all, plan.Origin{Table: name.Table, Column: spelt})
			}
		}
	}
	return all
}

func (r rules) isOpaque(path string) bool {
	return slices.ContainsFunc(r.job.Tables(), r.views.opaque) && !r.policy().Trusts(path)
}

func (r rules) hidesAny() bool {
	return len(r.connection.Protect)+len(r.job.Exclude) > 0 || len(r.views) > 0 && len(r.job.Mask) > 0
}

func (r rules) maskOf(path string) spec.Mask { return policy.For(r.job).Of(path).Mask }

// spelledOut returns the paths that the rules name in full, which can be left out before any document has shown them.
func (r rules) spelledOut() []string {
	var paths []string
	for _, pattern := range slices.Concat(r.connection.Protect, r.job.Exclude) {
		_, afterTable, _ := strings.Cut(pattern, ".")
		for _, path := range []string{pattern, afterTable} {
			if path != idTimeColumn && !spec.IsPattern(path) && isPath(path) && r.hides(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// isStep reports whether a query can name a field. It cannot where the name would read as a path or an operator.
func isStep(key string) bool { return key != "" && key[0] != '$' && !strings.ContainsAny(key, ".\x00") }

func isPath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "."), func(key string) bool { return !isStep(key) })
}

func join(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

func isBelow(path, ancestor string) bool {
	return len(path) > len(ancestor) && path[len(ancestor)] == '.' && path[:len(ancestor)] == ancestor
}

// hasAncestor reports whether a path lies below one of a set.
func hasAncestor(path string, set map[string]bool) bool {
	for i := range len(path) {
		if path[i] == '.' && set[path[:i]] {
			return true
		}
	}
	return false
}

func setOf(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// projection keeps (1) or leaves out (0) some paths. MongoDB refuses one that names both a path and its ancestor.
func projection(paths []string, keep int) bson.D {
	set, made := setOf(paths), doc()
	for _, path := range slices.Sorted(maps.Keys(set)) {
		if isPath(path) && !hasAncestor(path, set) {
			made = append(made, bson.E{Key: path, Value: keep})
		}
	}
	return made
}
