package mongo

import (
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
)

// Limits on the field names remembered for one collection, and on those listed for one JSON column.
const (
	maxOutlineNames = 5 * maxFields
	maxInnerFields  = 1000
)

// outline is a tree of the field names in a sample. Unlike the type field, it includes names inside arrays.
type outline struct {
	below map[string]*outline
	// These record which kinds of value were seen. text covers strings, binary data and documents.
	text, number, other bool
}

// add records a document's field names. room is how many more names may be remembered.
func (o *outline) add(document []byte, room *int) {
	for key, value := range elements(document) {
		child := o.below[string(key)]
		if child == nil {
			if *room == 0 {
				continue
			}
			*room--
			child = o.child(string(key))
		}
		child.addValue(value, room)
	}
}

func (o *outline) child(key string) *outline {
	if o.below == nil {
		o.below = map[string]*outline{}
	}
	if o.below[key] == nil {
		o.below[key] = &outline{}
	}
	return o.below[key]
}

func (o *outline) addValue(v bsoncore.Value, room *int) {
	switch {
	case v.Type == bsoncore.TypeArray:
		for _, element := range elements(v.Data) {
			o.addValue(element, room)
		}
	case v.Type == bsoncore.TypeEmbeddedDocument:
		o.text = true
		o.add(v.Data, room)
	case v.Type == bsoncore.TypeString || v.Type == bsoncore.TypeBinary:
		o.text = true
	case v.IsNumber():
		o.number = true
	case !isNull(v):
		o.other = true
	}
}

// merge adds the names below another outline to this outline.
func (o *outline) merge(other *outline) {
	for key, from := range other.below {
		to := o.child(key)
		to.text, to.number, to.other = to.text || from.text, to.number || from.number, to.other || from.other
		to.merge(from)
	}
}

func (o *outline) kind() plan.SourceKind {
	switch {
	case o.number && !o.text:
		return plan.Integer
	case o.other && !o.text:
		return plan.Boolean
	}
	return plan.Text
}

// beyond lists the sampled fields that are not columns and are not excluded: fields inside a JSON column, and fields whose names
// no column can have.
func (o *outline) beyond(columns []plan.SourceColumn, rules rules) (fields []plan.SourceColumn) {
	isColumn := map[string]bool{}
	for _, column := range columns {
		isColumn[column.Name] = true
	}
	var visit func(parent string, at *outline)
	visit = func(parent string, at *outline) {
		for _, key := range slices.Sorted(maps.Keys(at.below)) {
			switch path, child := join(parent, key), at.below[key]; {
			case rules.hides(path):
			case !isStep(key):
				fields = append(fields, plan.SourceColumn{Name: path, Type: plan.StrayField, Kind: child.kind()})
			case isColumn[path]:
				inner := child.inner(path, rules)
				fields = append(fields, inner[:min(len(inner), maxInnerFields)]...)
			default:
				visit(path, child)
			}
		}
	}
	visit("", o)
	return fields
}

// inner lists the fields below a path. A document with very many keys probably uses data, such as user ids, as keys. The fields
// below those keys are listed once, under *.
func (o *outline) inner(parent string, rules rules) (fields []plan.SourceColumn) {
	var own []plan.SourceColumn
	var shared outline
	for _, key := range slices.Sorted(maps.Keys(o.below)) {
		path, child := join(parent, key), o.below[key]
		if rules.hides(path) {
			continue
		}
		own = append(own, plan.SourceColumn{Name: path, Type: plan.InnerField, Kind: child.kind()})
		if len(o.below) > maxFlatFields {
			shared.merge(child)
		} else {
			fields = append(fields, child.inner(path, rules)...)
		}
	}
	if len(shared.below) > 0 {
		return append(shared.inner(join(parent, "*"), rules), own...)
	}
	return append(own, fields...)
}
