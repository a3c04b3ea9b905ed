package mongo

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	driver "go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

const (
	sampleBytes = 8 << 20
	// maxFields limits the field paths remembered, since some documents use data, such as user ids, as field names.
	maxFields = 20_000
	// namesDepth and namesPerArray limit the nesting depth and the array elements searched for excluded fields.
	namesDepth    = 8
	namesPerArray = 20
)

// profile collects the paths and types of the fields in sampled documents.
type profile struct {
	source *Source
	rules  rules
	root   *field
	fields map[string]*field
	// hidden lists the paths that were seen and that the exclude and protect rules hide.
	hidden []string
	// incomplete is set if a search for a field's value timed out, so the field may exist although none was found.
	incomplete bool
	// outline is set only when collections are being listed. room is how many more names it may hold.
	outline *outline
	room    int
}

func newProfile(s *Source, rules rules) *profile {
	return &profile{source: s, rules: rules, root: &field{}, fields: map[string]*field{}}
}

// draw is one aggregation that picks documents for a sample.
type draw struct {
	stages []bson.D
	hint   bson.D
}

// draws returns the aggregations that make up a sample: the first and last documents by id and by storage order, and random ones.
func (s *profile) draws(table plan.SourceTable, size int64) []draw {
	size = documentsIn(table, sampleBytes, size)
	first := func(count int64) []bson.D { return []bson.D{doc("$limit", count)} }
	if table.View {
		// Take only the first documents, since sorting or sampling would make the server compute the whole view.
		return []draw{{stages: first(size)}}
	}
	ends := max(size/5, 1)
	if table.Rows <= 2*size {
		return []draw{{stages: first(3 * size)}}
	}
	draws := []draw{{stages: first(ends)}, {stages: first(ends), hint: doc("$natural", -1)}}
	if !s.rules.hides(idField) {
		for _, direction := range []int{1, -1} {
			draws = append(draws, draw{stages: append([]bson.D{doc("$sort", doc(idField, direction))}, first(ends)...)})
		}
	}
	return append(draws, draw{stages: []bson.D{doc("$sample", doc("size", size))}})
}

// sample profiles some documents of a collection. If there are exclude, mask and protect rules, it first fetches field names only, so
// that the values of excluded fields never leave the server.
func (s *profile) sample(ctx context.Context, table plan.SourceTable, size int64) error {
	draws := s.draws(table, size)
	for _, one := range draws {
		if !s.rules.hidesAny() {
			break
		}
		one.stages = append(slices.Clone(one.stages), doc("$project", doc(idField, 0, "v", namesOf("$$ROOT", namesDepth))))
		addNames := func(found bsoncore.Document) { s.addNames("", found.Lookup("v")) }
		if err := s.source.aggregate(ctx, table.Name, one, addNames); err != nil {
			return err
		}
	}
	for _, one := range draws {
		if err := s.read(ctx, table.Name, one); err != nil {
			return err
		}
	}
	return nil
}

func (s *profile) read(ctx context.Context, name spec.TableName, one draw) error {
	if without := projection(slices.Concat(s.hidden, s.rules.literalPaths()), 0); len(without) > 0 {
		one.stages = append(slices.Clone(one.stages), doc("$project", without))
	}
	return s.source.aggregate(ctx, name, one, func(found bsoncore.Document) {
		s.add(s.root, found)
		if s.outline != nil {
			s.outline.add(found, &s.room)
		}
	})
}

// namesOf builds an aggregation expression that returns a value's field names without their values. The result has one list for
// the value, or for each document in it if it is an array. Each list has {k: name, v: namesOf(field)} for each field.
func namesOf(value string, depth int) any {
	if depth == 0 {
		return nil
	}
	each := doc("$cond", bson.A{doc("$isArray", bson.A{value}), doc("$slice", bson.A{value, namesPerArray}), bson.A{value}})
	documents := doc("$filter", doc("input", each, "cond", doc("$eq", bson.A{doc("$type", "$$this"), "object"})))
	names := doc("$map", doc("input", doc("$objectToArray", "$$this"), "in", doc("k", "$$this.k", "v", namesOf("$$this.v", depth-1))))
	return doc("$map", doc("input", documents, "in", names))
}

func (s *profile) addNames(parent string, documents bsoncore.Value) {
	for _, names := range elements(documents.Data) {
		for _, pair := range elements(names.Data) {
			path := join(parent, pair.Document().Lookup("k").StringValue())
			if known := s.fields[path]; known == nil || !known.hidden {
				if known == nil && s.rules.hides(path) {
					s.hide(path)
				} else {
					s.addNames(path, pair.Document().Lookup("v"))
				}
			}
		}
	}
}

func (s *profile) hide(path string) {
	if len(s.hidden) < spec.MaxColumns {
		s.fields[path], s.hidden = &field{path: path, hidden: true}, append(s.hidden, path)
	}
}

func (s *profile) add(parent *field, document []byte) {
	for key, value := range elements(document) {
		if !isStep(string(key)) {
			parent.oddNames = true
			continue
		}
		path := join(parent.path, string(key))
		found := s.fields[path]
		switch {
		case found != nil:
		case s.rules.hides(path):
			s.hide(path)
		case len(s.fields) < maxFields || (parent == s.root && len(parent.children) < maxFields):
			found = &field{path: path}
			s.fields[path], parent.children = found, append(parent.children, found)
		}
		if found == nil || found.hidden {
			continue
		}
		found.count(value)
		if value.Type == bsoncore.TypeEmbeddedDocument {
			s.add(found, value.Data)
		}
	}
}

// search queries the server for a non-null value of each path, until the time limit.
func (s *profile) search(ctx context.Context, tables []plan.SourceTable, paths []string, limit time.Duration) error {
	searching, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, table := range tables {
		for before := -1; len(paths) > 0 && len(paths) != before; {
			var anyOf bson.A
			for _, path := range paths {
				anyOf = append(anyOf, doc(path, doc("$ne", nil, "$exists", true)))
			}
			err := s.read(searching, table.Name, draw{stages: []bson.D{doc("$match", doc("$or", anyOf)), doc("$limit", 1)}})
			if s.incomplete = timedOut(ctx, err); s.incomplete {
				return nil
			} else if err != nil {
				return err
			}
			before = len(paths)
			paths = slices.DeleteFunc(paths, func(path string) bool { return s.fields[path].hasValues() })
		}
	}
	return nil
}

// idIsWhole reports whether _id is loaded in full. If a rule excludes or masks a field inside _id, it cannot be the key.
func (s *profile) idIsWhole() bool {
	for path, found := range s.fields {
		if strings.HasPrefix(path, idField+".") && (found.hidden || s.rules.maskOf(path) != s.rules.maskOf(idField)) {
			return false
		}
	}
	return true
}

func (s *Source) aggregate(ctx context.Context, name spec.TableName, one draw, take func(bsoncore.Document)) error {
	settings := options.Aggregate().SetAllowDiskUse(true)
	if one.hint != nil {
		settings.SetHint(one.hint)
	}
	open := func(ctx context.Context, collection *driver.Collection) (*driver.Cursor, error) {
		return collection.Aggregate(ctx, one.stages, settings)
	}
	return s.each(ctx, name, open, func(found bsoncore.Document) bool { take(found); return true })
}
