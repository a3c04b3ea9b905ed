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

// A document that lies deeper, or has more names, is one column of JSON.
const (
	maxFlatDepth  = 3
	maxFlatFields = 50
)

// proposal makes columns of a survey and of what a job already knows.
type proposal struct {
	*survey
	job    source.Selection
	known  map[string]plan.SourceColumn
	loaded map[string]plan.LoadedColumn
	// kept are the paths that are columns whatever the sample shows, in order. parents lie above them.
	kept    []string
	parents map[string]bool
}

func newProposal(seen *survey, job source.Selection) *proposal {
	p := &proposal{survey: seen, job: job, known: map[string]plan.SourceColumn{}, loaded: map[string]plan.LoadedColumn{}, parents: map[string]bool{}}
	for _, column := range job.Known {
		if _, again := p.known[column.Name]; !again {
			// What the job once added for the remaining fields is no field of the documents.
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
		// What was once hidden inside a column of JSON is part of that column again.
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

// declared returns what the job says of a path. Of a path that is copied twice, text goes first, as it holds any value.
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

// untyped lists the paths that are worth a search: those that are wanted or were seen, but with no value to tell a type by.
func (p *proposal) untyped() []string {
	paths := slices.Concat(p.kept, p.named(), p.sampled(p.root, 1, setOf(p.kept)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return p.fields[path].hasValues() || p.isTyped(path) || p.declared(path).Type != "" || p.rules.hides(path) || !isPath(path) || path == idTimeColumn
	})
}

// sampled lists the paths below a field that would be columns, given those that already are.
func (p *proposal) sampled(parent *field, depth int, taken map[string]bool) (paths []string) {
	for _, child := range parent.children {
		flat := depth < maxFlatDepth && len(child.children) > 0 && len(child.children) <= maxFlatFields && !child.oddNames
		onlyDocuments := child.only(bsoncore.TypeEmbeddedDocument)
		if taken[child.path] || child.path == idField || !onlyDocuments || !flat && !p.parents[child.path] {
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
	if id := p.fields[idField]; !p.rules.hides(idField) && (id.has(bsoncore.TypeObjectID) || slices.Contains(p.named(), idTimeColumn)) {
		paths = append(paths, idTimeColumn)
	}
	paths = append(paths, p.kept...)
	for _, path := range p.sampled(p.root, 1, setOf(slices.Concat(p.kept, p.named()))) {
		// A field that is only ever null waits for its first value, rather than take a type that may prove wrong.
		if p.fields[path].hasValues() && len(paths) < 2*spec.MaxColumns {
			paths = append(paths, path)
		}
	}
	for _, path := range p.named() {
		inOtherCase := slices.ContainsFunc(paths, func(other string) bool { return strings.EqualFold(other, path) })
		declared := p.declared(path)
		mayExist := declared.Name != "" && (declared.Optional || declared.Type != "" || declared.Join != "" || p.incomplete || p.fields[path] != nil)
		if p.fields[path].hasValues() || !inOtherCase && (mayExist || p.rules.hides(path)) {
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

// column types a path by the sample only until it has been loaded.
func (p *proposal) column(path string) plan.SourceColumn {
	column := p.known[path]
	loaded, isLoaded := p.loaded[path]
	switch found := p.fields[path]; {
	case path == idTimeColumn && !found.hasValues() && !slices.Contains(p.hidden, path) && (column.Type == "" || column.Type == typeIDTime):
		column = withKind(plan.SourceColumn{Type: typeIDTime}, plan.Instant)
	case column.Kind.IsTime() && slices.Contains(p.job.Relied, path) && !isLoaded:
		// One odd document must not change what places all the others.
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
		// With no value to go by, text would be fixed as its kind, and might not fit the target.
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
		// A time field is compared on the server as what it is.
	case target.IsText():
		return withKind(column, plan.Text)
	case target.IsInteger():
		return withKind(column, plan.Integer)
	case kind == value.Float || kind == value.Double:
		return withKind(column, plan.Double)
	case kind == value.Decimal:
		// With no precision here, the declared one is the only limit.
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

// form changes when a column's text would, so that a newly hidden field leaves the JSON that was loaded before too.
func (p *proposal) form(path string) string {
	return p.rules.policy().Digest(p.declared(path).Join)
}
