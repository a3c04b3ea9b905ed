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

// rules are the exclude, mask and protect rules. They say which paths of some collections are hidden or masked. An array's elements
// have the array's own path.
type rules struct {
	connection spec.Connection
	// job holds the exclude and mask rules. Its Tables are the collections that they apply to.
	job spec.Source
	// throughView is set if the connection protects fields and the job reads a view, which could rename a protected field.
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

// excludes reports whether the job excludes a path. That includes a view's field that comes from an excluded field, or that comes
// from a masked field and has no mask itself.
func (r rules) excludes(path string) bool {
	return len(r.job.Exclude)+len(r.job.Mask) > 0 && policy.For(r.job).Decide(policy.Column{Name: path, Origins: r.origins(path)}).Excluded
}

func (r rules) origins(path string) (all []plan.Origin) {
	for _, name := range r.job.Tables() {
		for _, spelt := range policy.PathSpellings(path) {
			all = append(all, r.views.origins(name, spelt)...)
			if spelt != path {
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
	return len(r.connection.Protect)+len(r.job.Exclude) > 0 || (len(r.views) > 0 && len(r.job.Mask) > 0)
}

func (r rules) maskOf(path string) spec.Mask { return policy.For(r.job).Of(path).Mask }

// literalPaths returns the excluded and protected paths that have no wildcard. A projection can omit them before any sampling.
func (r rules) literalPaths() []string {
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

// isStep reports whether a field name can be used in a query's path: it is not empty, has no dot, and does not start with $.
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

// hasAncestor reports whether some ancestor of a path is in the set.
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
