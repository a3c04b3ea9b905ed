package mongo

import (
	"cmp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// A nested document is flattened into columns only within these limits of depth and field count. Otherwise it is one JSON column.
const (
	maxFlatDepth  = 3
	maxFlatFields = 50
)

// proposal chooses a collection's columns, from a sample and from the columns that the job already knows.
type proposal struct {
	*profile
	job    source.Selection
	known  map[string]plan.SourceColumn
	loaded map[string]plan.LoadedColumn
	// kept lists the paths that stay columns whatever the sample shows, because the job knows them. parents are their ancestors.
	kept    []string
	parents map[string]bool
}

func newProposal(seen *profile, job source.Selection) *proposal {
	p := &proposal{
		profile: seen, job: job,
		known: map[string]plan.SourceColumn{}, loaded: map[string]plan.LoadedColumn{}, parents: map[string]bool{},
	}
	for _, column := range job.Known {
		if _, again := p.known[column.Name]; !again {
			// An earlier remaining_column of the job is not a field of the documents, so it becomes an ordinary text column.
			if isRemaining(column) {
				column.Type = typeString
			}
			p.known[column.Name], p.kept = column, append(p.kept, column.Name)
		}
	}
	for _, column := range job.Loaded {
		p.loaded[column.Source], p.kept = column, append(p.kept, column.Source)
	}
	all := setOf(p.kept)
	p.kept = slices.DeleteFunc(p.kept, func(path string) bool {
		// A field inside a JSON column is listed separately only while it is excluded. Once it is not, it rejoins that column.
		wasInside := !p.isTyped(path) && path != idTimeColumn && hasAncestor(path, all) && !p.rules.hides(path)
		return wasInside || path == job.ShardColumn || path == job.RemainingColumn
	})
	for _, path := range slices.Concat(p.kept, p.named()) {
		for i := range len(path) {
			if path[i] == '.' && !p.rules.hides(path) {
				p.parents[path[:i]] = true
			}
		}
	}
	return p
}

// named returns the paths that the job names.
func (p *proposal) named() []string {
	names := slices.Clone(p.job.Relied)
	for _, column := range p.job.Columns {
		names = append(names, column.Name)
	}
	return slices.DeleteFunc(names, func(path string) bool {
		return !isPath(path) || path == p.job.RemainingColumn || path == p.job.ShardColumn
	})
}

// declared returns the job's entry for a path. If the job lists the path twice, a text type wins, since text holds any value.
func (p *proposal) declared(path string) (found spec.Column) {
	for _, column := range p.job.Columns {
		if column.Name == path && (found.Name == "" || value.ParseType(column.Type).IsText()) {
			found = column
		}
	}
	return found
}

func (p *proposal) isTyped(path string) bool {
	return p.known[path].Type != "" || p.loaded[path].Kind != ""
}

// untyped lists the paths whose type is unknown, because the sample has no value for them. The server is searched for these.
func (p *proposal) untyped() []string {
	paths := slices.Concat(p.kept, p.named(), p.sampled(p.root, 1, setOf(p.kept)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		hasType := p.fields[path].hasValues() || p.isTyped(path) || p.declared(path).Type != ""
		return hasType || p.rules.hides(path) || !isPath(path) || path == idTimeColumn
	})
}

// sampled lists the sampled paths below parent that should become columns. A path in taken is not flattened any further.
func (p *proposal) sampled(parent *field, depth int, taken map[string]bool) (paths []string) {
	for _, child := range parent.children {
		flat := depth < maxFlatDepth && len(child.children) > 0 && len(child.children) <= maxFlatFields && !child.oddNames
		onlyDocuments := child.only(bsoncore.TypeEmbeddedDocument)
		isFlattened := onlyDocuments && (flat || p.parents[child.path])
		if taken[child.path] || child.path == idField || !isFlattened {
			paths = append(paths, child.path)
		} else {
			paths = append(paths, p.sampled(child, depth+1, taken)...)
		}
	}
	return paths
}

func (p *proposal) paths() []string {
	var paths []string
	// A view may have no ids.
	if p.fields[idField] != nil || len(p.fields) == 0 {
		paths = append(paths, idField)
	}
	wantsIDTime := p.fields[idField].has(bsoncore.TypeObjectID) || slices.Contains(p.named(), idTimeColumn)
	if wantsIDTime && !p.rules.hides(idField) {
		paths = append(paths, idTimeColumn)
	}
	paths = append(paths, p.kept...)
	for _, path := range p.sampled(p.root, 1, setOf(slices.Concat(p.kept, p.named()))) {
		// A field that has only been null is not a column yet. A type guessed now might not fit its first value.
		if p.fields[path].hasValues() && len(paths) < 2*spec.MaxColumns {
			paths = append(paths, path)
		}
	}
	for _, path := range p.named() {
		inOtherCase := slices.ContainsFunc(paths, func(other string) bool { return strings.EqualFold(other, path) })
		declared := p.declared(path)
		needsNoSample := declared.Optional || declared.Type != "" || declared.Join != ""
		mayExist := declared.Name != "" && (needsNoSample || p.incomplete || p.fields[path] != nil)
		isWanted := !inOtherCase && (mayExist || p.rules.hides(path))
		if p.fields[path].hasValues() || isWanted {
			paths = append(paths, path)
		}
	}
	return append(paths, p.hidden...)
}

func (p *proposal) columns() ([]plan.SourceColumn, error) {
	var columns []plan.SourceColumn
	taken := map[string]bool{}
	for _, path := range p.paths() {
		if !taken[path] {
			taken[path], columns = true, append(columns, p.column(path))
		}
	}
	name := p.job.RemainingColumn
	if name == "" {
		return columns, nil
	}
	if taken[name] {
		return nil, fault.At("source.remaining_column", "%s already has a column %s. Choose another name.", p.job.Tables()[0], name)
	}
	return append(columns, plan.SourceColumn{Name: name, Type: typeRemaining, Kind: plan.Text, Nullable: true, Form: p.form(name)}), nil
}

// column describes the column for a path. The sample decides its kind only until the column has been loaded once.
func (p *proposal) column(path string) plan.SourceColumn {
	column := p.known[path]
	loaded, isLoaded := p.loaded[path]
	switch found := p.fields[path]; {
	case path == idTimeColumn && !found.hasValues() && !slices.Contains(p.hidden, path) && (column.Type == "" || column.Type == typeIDTime):
		column = withKind(plan.SourceColumn{Type: typeIDTime}, plan.Instant)
	case column.Kind.IsTime() && slices.Contains(p.job.Relied, path) && !isLoaded:
		// Keep the kind of a time field that the job depends on, even if one sampled document holds another type.
	case found.hasValues() && (!isLoaded || column.Type == ""):
		column = found.column()
	}
	if isLoaded && column.Kind != loaded.Kind {
		column = withKind(column, loaded.Kind)
	}
	column.Name = path
	switch declared := p.declared(path); {
	case declared.Join != "":
		column = withKind(column, plan.Text)
	case declared.Type != "" && declared.Unit == "" && !strings.HasPrefix(loaded.Form, value.ParseType(declared.Type).String()+" "):
		column = p.asDeclared(column, value.ParseType(declared.Type))
	case column.Kind == "" && declared.Unit == "" && p.job.Target != nil:
		// The sample has no value, so use the target column's type. The default, text, would be saved and might not fit.
		if at := p.job.Target.ColumnIndex(cmp.Or(declared.As, path)); at >= 0 {
			column = p.asDeclared(column, p.job.Target.Columns[at].Type)
		}
	}
	column.Kind, column.Nullable, column.Form = cmp.Or(column.Kind, plan.Text), path != idField, ""
	column.Protected, column.Origins = p.rules.protects(path), p.rules.origins(path)
	column.Opaque = p.rules.isOpaque(path)
	column.Untraced = !column.Protected && p.rules.cannotTrace(path)
	if column.Kind == plan.Text {
		column.Form = p.form(path)
	}
	return column
}

// asDeclared reads a field as the type that the job gives it, whatever the sample shows.
func (p *proposal) asDeclared(column plan.SourceColumn, target value.Type) plan.SourceColumn {
	switch kind := target.Kind; {
	case target.IsText() && column.Kind != "" && column.Name != idField && slices.Contains(p.job.Relied, column.Name):
		// Keep the kind of a time field that the job depends on, because the server must compare it as its real type.
	case target.IsText():
		return withKind(column, plan.Text)
	case target.IsInteger():
		return withKind(column, plan.Integer)
	case kind == value.Float || kind == value.Double:
		return withKind(column, plan.Double)
	case kind == value.Decimal:
		// Leave the precision unset, so that only the declared type limits the value.
		return plan.SourceColumn{Name: column.Name, Type: column.Type, Kind: plan.Decimal}
	case kind == value.Boolean:
		return withKind(column, plan.Boolean)
	case kind == value.Binary:
		return withKind(column, plan.Binary)
	case column.Kind == "" || p.fields[column.Name].has(bsoncore.TypeDateTime):
		return withKind(column, plan.Instant)
	}
	return column
}

// form returns a digest of the settings that affect a column's text. When a rule changes, the digest changes and the column is
// reloaded, which removes a newly excluded field from JSON that was loaded earlier.
func (p *proposal) form(path string) string {
	return p.rules.policy().Digest(p.declared(path).Join)
}
