package spec

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Limits that stop a small job file from using much memory or time, through many tiny values or nested YAML aliases.
const (
	maxFileMarks = 400_000
	// maxFileMemory limits the estimated size of the decoded structs and strings, with every YAML alias expanded.
	maxFileMemory   = 2 * MaxFileBytes
	maxFileValues   = 2_000_000
	maxMergeDepth   = 16
	maxFileProblems = 100
)

// shapeCheck checks a YAML document against the Go types that it will be decoded into. The YAML decoder's own errors are not
// enough: they name Go types instead of paths and quote values that may be secrets, and it silently drops or rounds some values.
type shapeCheck struct {
	problems fault.Fields
	values   int
	memory   int
	keys     map[reflect.Type]map[string]reflect.Type
}

func newShapeCheck() *shapeCheck {
	return &shapeCheck{keys: map[reflect.Type]map[string]reflect.Type{}}
}

func (s *shapeCheck) report(node *yaml.Node, path string, problem i18n.Text) {
	s.problems.Add(cmp.Or(path, "file"), "Line %s: %s", node.Line, problem)
}

// enter counts a YAML node and resolves it if it is an alias. It returns nil once the limit on values or on problems is reached.
func (s *shapeCheck) enter(node *yaml.Node, path string) *yaml.Node {
	if s.values++; s.values == maxFileValues {
		s.report(node, path, i18n.New("There can be at most %d of these.", maxFileValues))
	}
	if s.values >= maxFileValues || len(s.problems) >= maxFileProblems {
		return nil
	}
	return cmp.Or(node.Alias, node)
}

func (s *shapeCheck) check(node *yaml.Node, want reflect.Type, path string) {
	if node = s.enter(node, path); node == nil {
		return
	}
	if s.memory += len(node.Value); s.memory > maxFileMemory {
		s.report(node, path, errTooManyValues().Message)
		s.values = maxFileValues
		return
	}
	switch {
	case node.Kind == yaml.ScalarNode:
		s.checkScalar(node, want, path)
	case node.Kind == yaml.SequenceNode && want.Kind() == reflect.Slice:
		s.checkList(node, want.Elem(), path)
	case node.Kind == yaml.MappingNode && (want.Kind() == reflect.Struct || want.Kind() == reflect.Map):
		s.checkMapping(node, want, path, 0)
	default:
		s.report(node, path, expected(want))
	}
}

func (s *shapeCheck) checkScalar(node *yaml.Node, want reflect.Type, path string) {
	// YAML reads an unquoted password that starts with ! or & as a tag or an anchor on an empty value.
	hasTagOrAnchor := node.Anchor != "" || node.Style == yaml.TaggedStyle
	isSwallowed := node.Value == "" && hasTagOrAnchor
	if !strings.HasPrefix(node.ShortTag(), "!!") || isSwallowed {
		s.report(node, path, i18n.New("Put this value in quotes."))
		return
	}
	into := reflect.New(want)
	err := node.Decode(into.Interface())
	if found, ok := errors.AsType[*fault.Error](err); ok {
		s.report(node, path, found.Message)
		return
	}
	rounded := node.ShortTag() == "!!float" && reflect.Indirect(into.Elem()).CanInt()
	if err != nil || rounded {
		s.report(node, path, expected(want))
	}
}

func (s *shapeCheck) checkList(node *yaml.Node, want reflect.Type, path string) {
	for i, item := range node.Content {
		if item = s.enter(item, path); item == nil {
			return
		}
		place := Place(path, i, "")
		if !strings.Contains(path, ".") {
			place = Place(path, i, nameOf(item))
		}
		// The YAML decoder silently drops a null list item, so "exclude: [null]" would fail to exclude a column named null.
		if item.ShortTag() == "!!null" {
			s.report(item, place, i18n.New("This item is empty. Remove it, or put its name in quotes."))
		}
		s.memory += int(want.Size())
		s.check(item, want, place)
	}
}

func (s *shapeCheck) checkMapping(node *yaml.Node, want reflect.Type, path string, depth int) {
	if len(node.Content) > 2*maxPatterns {
		s.report(node, path, i18n.New("There can be at most %d of these.", maxPatterns))
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := s.enter(pair[0], path), pair[1]
		if key == nil {
			return
		}
		place := strings.TrimPrefix(path+"."+key.Value, ".")
		switch {
		case seen[key.Value]:
			s.report(key, place, i18n.New("%s is listed twice.", key.Value))
		case key.ShortTag() == "!!merge":
			s.checkMerge(value, want, path, depth+1)
		case key.Kind != yaml.ScalarNode || key.ShortTag() == "!!null":
			s.report(key, path, i18n.New("Put this value in quotes."))
		case want.Kind() == reflect.Map:
			s.memory += len(key.Value) + int(want.Elem().Size())
			s.check(value, want.Elem(), place)
		case s.keysOf(want)[key.Value] == nil:
			known := strings.Join(slices.Sorted(maps.Keys(s.keysOf(want))), ", ")
			s.report(key, place, i18n.New("There is no key %s here. The keys are: %s.", key.Value, known))
		default:
			s.check(value, s.keysOf(want)[key.Value], place)
		}
		seen[key.Value] = true
	}
}

func (s *shapeCheck) checkMerge(node *yaml.Node, want reflect.Type, path string, depth int) {
	switch node = s.enter(node, path); {
	case node == nil:
	case depth > maxMergeDepth:
		s.report(node, path, i18n.New("There can be at most %d of these.", maxMergeDepth))
	case node.Kind == yaml.MappingNode:
		s.checkMapping(node, want, path, depth)
	default:
		for _, item := range node.Content {
			s.checkMerge(item, want, path, depth+1)
		}
	}
}

func (s *shapeCheck) keysOf(t reflect.Type) map[string]reflect.Type {
	if s.keys[t] == nil {
		s.keys[t] = map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
				s.keys[t][key] = field.Type
			}
		}
	}
	return s.keys[t]
}

func nameOf(item *yaml.Node) string {
	for pair := range slices.Chunk(item.Content, 2) {
		if item.Kind == yaml.MappingNode && pair[0].Value == "name" {
			return pair[1].Value
		}
	}
	return ""
}

func expected(want reflect.Type) i18n.Text {
	switch want.Kind() {
	case reflect.Pointer:
		return expected(want.Elem())
	case reflect.Struct, reflect.Map:
		return i18n.New("Give keys and values here, as in name: orders.")
	case reflect.Slice:
		return i18n.New("Give a list here, as in [a, b].")
	case reflect.Bool:
		return i18n.New("Write true or false.")
	case reflect.String:
		return i18n.New("Put this value in quotes.")
	case reflect.Float64:
		return i18n.New("Give a number, without quotes.")
	}
	return i18n.New("Give a whole number, without quotes.")
}
