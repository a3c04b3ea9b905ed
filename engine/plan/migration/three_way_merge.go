package migration

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// Collision is a setting that two edits of one definition have given different values.
type Collision struct {
	// Table is set for a key of that table's override.
	Table string `json:"table,omitempty"`
	Key   string `json:"key"`
	// Mine and Theirs are the two conflicting values as text. An empty value means that the edit leaves the setting out.
	Mine   string `json:"mine,omitempty"`
	Theirs string `json:"theirs,omitempty"`
}

// Merge does a three-way merge of two concurrent edits of a migration, whose common ancestor is base. On a conflict, mine wins and
// the conflict is returned. If base is nil, every difference is a conflict.
func Merge(base *spec.Migration, mine, theirs spec.Migration) (merged spec.Migration, collisions []Collision, err error) {
	var trees [3]any
	for i, definition := range []*spec.Migration{base, &mine, &theirs} {
		encoded, encodeErr := json.Marshal(definition)
		decoder := json.NewDecoder(bytes.NewReader(encoded))
		decoder.UseNumber()
		if err := errors.Join(encodeErr, decoder.Decode(&trees[i])); err != nil {
			return merged, nil, err
		}
	}
	m := merger{baseless: base == nil}
	encoded, err := json.Marshal(m.merge(nil, trees[0], trees[1], trees[2]))
	return merged, m.collisions, errors.Join(err, json.Unmarshal(encoded, &merged))
}

// merger merges migration definitions that are decoded as generic JSON trees. In these trees, nil means that a setting is absent.
type merger struct {
	baseless   bool
	collisions []Collision
}

// orderedLists are the keys of lists whose order matters. Other lists are merged as sets, so that both edits can add and remove
// entries.
var orderedLists = []string{"key", "columns", "shards"}

func (m *merger) merge(path []string, base, mine, theirs any) any {
	switch {
	case reflect.DeepEqual(mine, theirs), !m.baseless && reflect.DeepEqual(base, theirs):
		return mine
	case !m.baseless && reflect.DeepEqual(base, mine):
		return theirs
	case areAll[map[string]any](mine, theirs):
		return m.mergeKeys(path, as[map[string]any](base), as[map[string]any](mine), as[map[string]any](theirs))
	case areAll[[]any](mine, theirs) && !m.baseless && !slices.Contains(orderedLists, path[len(path)-1]):
		return mergeSets(as[[]any](base), as[[]any](mine), as[[]any](theirs))
	}
	collision := Collision{Mine: valueText(mine), Theirs: valueText(theirs)}
	if path[0] == "overrides" {
		collision.Table, path = path[1], path[2:]
	}
	collision.Key = strings.Join(path, ".")
	m.collisions = append(m.collisions, collision)
	return mine
}

func (m *merger) mergeKeys(path []string, base, mine, theirs map[string]any) any {
	merged := map[string]any{}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(mine)), maps.Keys(theirs))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if value := m.merge(append(slices.Clip(path), key), base[key], mine[key], theirs[key]); value != nil {
			merged[key] = value
		}
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

func mergeSets(base, mine, theirs []any) any {
	inBase, inMine, inTheirs := setOf(base), setOf(mine), setOf(theirs)
	var merged []any
	for _, entry := range mine {
		if text := valueText(entry); inTheirs[text] || !inBase[text] {
			merged = append(merged, entry)
		}
	}
	for _, entry := range theirs {
		if text := valueText(entry); !inMine[text] && !inBase[text] {
			merged = append(merged, entry)
		}
	}
	return merged
}

func setOf(entries []any) map[string]bool {
	set := map[string]bool{}
	for _, entry := range entries {
		set[valueText(entry)] = true
	}
	return set
}

// areAll reports whether every value has type T or is nil. An absent setting (nil) counts as an empty map or list.
func areAll[T any](values ...any) bool {
	return !slices.ContainsFunc(values, func(value any) bool {
		_, is := value.(T)
		return value != nil && !is
	})
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func valueText(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	encoded, _ := json.Marshal(value) // it came from JSON
	return string(encoded)
}
