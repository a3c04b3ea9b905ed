package mongo

import (
	"maps"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
)

var (
	// These stages choose documents or drop fields, and leave every value under its name.
	keepingStages = strings.Fields("$match $sort $limit $skip $sample $unset $unwind $redact $count")
	// These take a document that gives each field's expression.
	settingStages = strings.Fields("$project $addFields $set $group $replaceWith")
	// These operators read fields without naming them, so a view that uses one cannot be traced.
	blindOperators = strings.Fields("$objectToArray $arrayToObject $function $accumulator $getField $facet")
	// The values of these keys are bound to an operator's variables, such as $$this.
	bindingKeys = strings.Fields("input vars initialValue")
)

// Limits on the paths that tracing generates, whose number could otherwise double at each stage or variable.
const (
	maxPathSteps = 8
	maxPathsRead = 1000
)

// pipeline is a view's aggregation pipeline, reduced to which fields flow into which. When in doubt it reports too many source
// fields, never too few.
type pipeline struct {
	from   string
	stages [][]assignment
	opaque bool
}

// assignment is one field that a stage sets. An empty path means the whole document.
type assignment struct {
	path string
	// reads lists the input paths that the value comes from. Unless exact is set, they may be nested anywhere in the value.
	reads []string
	exact bool
	// joined is set if the value holds documents of another collection, as with $lookup.
	joined *pipeline
}

func parsePipeline(from string, stages bson.RawValue) pipeline {
	p := pipeline{from: from, opaque: from == ""}
	for _, stage := range elements(stages.Value) {
		for name, body := range elements(stage.Data) {
			p.stages = append(p.stages, p.parseStage(string(name), body))
		}
	}
	return p
}

func (p *pipeline) parseStage(name string, body bsoncore.Value) []assignment {
	switch {
	case slices.Contains(keepingStages, name):
		return nil
	case slices.Contains(settingStages, name):
		return p.parseFields("", body)
	case name == "$replaceRoot":
		return p.parseFields("", member(body, "newRoot"))
	case name == "$setWindowFields":
		return p.parseFields("", member(body, "output"))
	case name == "$lookup" || name == "$graphLookup" || name == "$unionWith":
		joined := parsePipeline(textOf(body)+textOf(member(body, "from"))+textOf(member(body, "coll")), rawValue(member(body, "pipeline")))
		p.opaque = p.opaque || joined.opaque
		// The joined documents can hold the fields that are passed to them.
		return []assignment{{path: textOf(member(body, "as")), joined: &joined, reads: p.pathsIn(member(body, "let"))}}
	}
	p.opaque = p.opaque || slices.Contains(blindOperators, name)
	return []assignment{{reads: p.pathsIn(body)}}
}

// member returns the value of a key in the document v, or the zero Value if there is none.
func member(v bsoncore.Value, key string) bsoncore.Value {
	document, _ := v.DocumentOK()
	return document.Lookup(key)
}

func (p *pipeline) parseFields(path string, v bsoncore.Value) (all []assignment) {
	whole := assignment{path: path, exact: v.Type == bsoncore.TypeString}
	if v.Type != bsoncore.TypeEmbeddedDocument || hasOperator(v.Data) {
		whole.reads = p.pathsIn(v)
		return []assignment{whole}
	}
	for key, expression := range elements(v.Data) {
		all = append(all, p.parseFields(join(path, string(key)), expression)...)
	}
	return all
}

// pathsIn lists the paths that an expression reads. A variable may stand for any path in bound. A reference such as $$v.phone is
// also listed unchanged, because an enclosing $lookup may have defined v.
func (p *pipeline) pathsIn(expression bsoncore.Value, bound ...string) (paths []string) {
	text := textOf(expression)
	switch variable, below, _ := strings.Cut(text, "."); {
	case variable == "$$ROOT" || variable == "$$CURRENT":
		return []string{below}
	case isVariable(text):
		return append(partsOf(bound, below), text)
	case strings.HasPrefix(text, "$"):
		return []string{text[1:]}
	case expression.Type != bsoncore.TypeEmbeddedDocument && expression.Type != bsoncore.TypeArray:
		return nil
	}
	for _, key := range bindingKeys {
		paths = append(paths, p.pathsIn(member(expression, key), bound...)...)
	}
	inner := slices.Concat(bound, paths)
	for key, operand := range elements(expression.Data) {
		p.opaque = p.opaque || isBlind(string(key), operand)
		if !slices.Contains(bindingKeys, string(key)) {
			paths = append(paths, p.pathsIn(operand, inner...)...)
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	if len(paths) > maxPathsRead {
		p.opaque, paths = true, paths[:maxPathsRead]
	}
	return paths
}

func isVariable(path string) bool { return strings.HasPrefix(path, "$$") }

// partsOf lists the paths that a subpath could refer to, in a value that may contain any of wholes at any depth. For wholes [u]
// and below "a.b", it returns u.a.b and u.b.
func partsOf(wholes []string, below string) (parts []string) {
	for ; below != ""; _, below, _ = strings.Cut(below, ".") {
		for _, whole := range wholes {
			parts = append(parts, join(whole, below))
		}
	}
	return parts
}

// isBlind reports whether an operator reads fields without naming them. Converting a document to text does so too.
func isBlind(operator string, operand bsoncore.Value) bool {
	switch to := textOf(member(operand, "to")); {
	case operator == "$convert" && (to == "" || to == typeString || to[0] == '$'):
		return textOf(member(operand, "input")) != "$"+idField
	case operator == "$toString":
		return textOf(operand) != "$"+idField
	}
	return slices.Contains(blindOperators, operator)
}

func textOf(v bsoncore.Value) string {
	text, _ := v.StringValueOK()
	return text
}

// inputs lists the collections and views that the pipeline reads.
func (p pipeline) inputs() []string {
	inputs := []string{p.from}
	for _, a := range slices.Concat(p.stages...) {
		if a.joined != nil {
			inputs = append(inputs, a.joined.inputs()...)
		}
	}
	return inputs
}

// trace follows a view's field backwards through the stages, and reports each input field that may flow into it.
func (p pipeline) trace(path string, report func(plan.Origin)) {
	if p.from == "" {
		return
	}
	paths := map[string]bool{path: true}
	for _, stage := range slices.Backward(p.stages) {
		// Keep the paths found so far, because a stage that sets a field may leave part of its old value.
		for _, later := range slices.Sorted(maps.Keys(paths)) {
			for _, a := range stage {
				for _, earlier := range a.sourcesOf(later, report) {
					paths[earlier] = true
				}
			}
		}
	}
	for _, earliest := range slices.Sorted(maps.Keys(paths)) {
		if earliest != "" {
			report(plan.Origin{Table: p.from, Column: earliest})
		}
	}
}

func (a assignment) fills(path string) bool {
	return a.path == "" || a.path == path || isBelow(path, a.path)
}

func (a assignment) sourcesOf(path string, report func(plan.Origin)) (sources []string) {
	if isVariable(path) || !a.fills(path) {
		return nil
	}
	rest := strings.TrimPrefix(path[len(a.path):], ".")
	if a.joined != nil {
		a.joined.trace(rest, func(origin plan.Origin) {
			if _, below, _ := strings.Cut(origin.Column, "."); isVariable(origin.Column) {
				sources = append(append(sources, origin.Column), partsOf(a.reads, below)...)
			} else {
				report(origin)
			}
		})
	}
	for more := true; more; more = more && !a.exact {
		for _, read := range a.reads {
			if source := strings.TrimSuffix(join(read, rest), "."); strings.Count(source, ".") < maxPathSteps || rest == "" {
				sources = append(sources, source)
			} else {
				sources = append(sources, read, rest)
			}
		}
		_, rest, more = strings.Cut(rest, ".")
	}
	return sources
}
