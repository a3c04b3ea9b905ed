package app

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// Change is one setting whose value differs between two definitions.
type Change struct {
	// Key is the setting's path in a job file.
	Key string `json:"key"`
	// From and To are the old and new values, and are empty where the setting is not set. Both are empty for a secret.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// maxShownValue is how many characters of a value a sentence shows.
const maxShownValue = 200

// Text describes the change in a sentence.
func (c Change) Text() i18n.Text {
	key := i18n.Setting(c.Key)
	shown := func(value string) any {
		if choice := i18n.ChoiceOf(key, value); choice.IsChoice() {
			return choice
		}
		if letters := []rune(value); len(letters) > maxShownValue {
			return string(letters[:maxShownValue]) + "…"
		}
		return value
	}
	switch {
	case c.From == "" && c.To == "":
		return i18n.New("%s changes.", key)
	case c.From == "":
		return i18n.New("%s becomes %s.", key, shown(c.To))
	case c.To == "":
		return i18n.New("%s is no longer %s.", key, shown(c.From))
	}
	return i18n.New("%s changes from %s to %s.", key, shown(c.From), shown(c.To))
}

// ChangesOf lists, by key, the settings in which two definitions differ.
func ChangesOf[T any](before, after T) (changes []Change) {
	old, now := settingsOf(before), settingsOf(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if old[key] != now[key] {
			changes = append(changes, Change{Key: key, From: old[key], To: now[key]})
		}
	}
	return changes
}

// ConnectionChanges is ChangesOf for connections. It lists a changed secret by its key alone, without its values.
func ConnectionChanges(before, after spec.Connection) []Change {
	changes := ChangesOf(before.WithDefaults(), after.WithDefaults())
	for _, credential := range after.Credentials() {
		isCredential := func(change Change) bool { return change.Key == credential.Key }
		if at := slices.IndexFunc(changes, isCredential); at >= 0 && credential.Secret {
			changes[at] = Change{Key: credential.Key}
		}
	}
	return changes
}

// settingsOf flattens a definition into a map from path, such as source.table, to value. A list is a single value, written as
// JSON.
func settingsOf(definition any) map[string]string {
	settings := map[string]string{}
	var add func(path string, value json.RawMessage)
	add = func(path string, value json.RawMessage) {
		var fields map[string]json.RawMessage
		var text string
		switch {
		case json.Unmarshal(value, &fields) == nil:
			for key, field := range fields {
				add(strings.TrimPrefix(path+"."+key, "."), field)
			}
		case json.Unmarshal(value, &text) == nil:
			settings[path] = text
		default:
			settings[path] = string(value)
		}
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(definition) // a definition holds only what JSON can
	add("", encoded.Bytes())
	return settings
}

// ChangedKeys returns the top-level keys in which two definitions differ, or nil if the definitions are equal.
func ChangedKeys[T any](before, after T) []string {
	var old, now map[string]json.RawMessage
	for into, definition := range map[*map[string]json.RawMessage]T{&old: before, &now: after} {
		encoded, _ := json.Marshal(definition)
		_ = json.Unmarshal(encoded, into)
	}
	var keys []string
	for _, side := range []map[string]json.RawMessage{old, now} {
		for key := range side {
			if !bytes.Equal(old[key], now[key]) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
