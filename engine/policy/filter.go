package policy

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	// maxKnownKeys bounds what is remembered of documents that use data, such as ids, as their keys.
	maxKnownKeys = 10_000
	// maxSteps bounds the work for a deeply nested key. Of a longer path, rules see the first and the last steps.
	maxSteps = 32
)

// Filter applies rules to the JSON in one column's values. It cuts out the hidden keys and replaces the values of masked
// ones. Every other byte stays as it was, so no number is rounded and no text is escaped anew. It is for one goroutine.
//
// Text that stops being JSON, as a log's column does when it is cut at its length, is filtered up to there. If it stops
// inside a hidden or masked value, that value goes too. JSON inside a string of JSON is filtered as well.
type Filter struct {
	// Path is the column's name. Decide is given each key's whole path, which arrays add nothing to.
	Path   string
	Decide func(path string) Verdict
	// Mask is the one that the column gets as a whole afterwards, if any.
	Mask spec.Mask
	// NewMasker makes a mask's function. Without it a masked value becomes ***.
	NewMasker func(spec.Mask) func(text []byte) []byte
	// Unwrap, if it is set, gives the text to mask for a value other than a string, where that is not its JSON.
	Unwrap func(value []byte) []byte

	root    *key
	known   int
	maskers map[spec.Mask]func([]byte) []byte
	// editors has one for the text, and one more for each level of values that are filtered apart from it.
	editors []*editor
}

// key is a path that the filter has met.
type key struct {
	path  string
	steps int
	Verdict
	// below is keyed by names as the JSON has them, quotes and all.
	below map[string]*key
}

// MayBeJSON reports whether text begins as a document, an array or a string that holds one. It is meant to cost a table
// without JSON nothing that can be measured.
func MayBeJSON(text []byte) bool {
	return len(text) > 1 && (text[0] == '{' || text[0] == '[' || text[0] <= '"' && beginsLate(text))
}

func beginsLate(text []byte) bool {
	text = bytes.TrimPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte(`"`))
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// Apply returns the text itself if the rules change nothing. Any other result lasts until the next call.
func (f *Filter) Apply(text []byte) (filtered []byte, changed bool) {
	if !MayBeJSON(text) {
		return text, false
	}
	if f.root == nil {
		f.root, f.maskers = &key{path: f.Path}, map[spec.Mask]func([]byte) []byte{}
	}
	return f.apply(0, text, f.root, f.Mask)
}

// apply filters text that lies at a key. outer is the mask that the result will get as a whole.
func (f *Filter) apply(level int, text []byte, at *key, outer spec.Mask) ([]byte, bool) {
	if level == len(f.editors) {
		f.editors = append(f.editors, &editor{Filter: f, level: level})
	}
	e := f.editors[level]
	e.text, e.input, e.out, e.done, e.outer = text, *bytes.NewBuffer(text), e.out[:0], 0, outer
	e.decoder.Reset(&e.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for more := true; more; {
		more = e.value(at) && e.offset() < len(text)
	}
	if e.done == 0 {
		return text, false
	}
	e.out = append(e.out, text[e.done:]...)
	return e.out, true
}

func (f *Filter) child(parent *key, quoted []byte) *key {
	if found := parent.below[string(quoted)]; found != nil {
		return found
	}
	made := &key{path: string(unquote(quoted)), steps: parent.steps + 1}
	if parent.path != "" {
		made.path = parent.path + "." + made.path
	}
	if made.steps > maxSteps {
		steps := strings.Split(made.path, ".")
		made.path = strings.Join(append(steps[:maxSteps/2], steps[len(steps)-maxSteps/2:]...), ".")
	}
	made.Verdict = f.Decide(made.path)
	if f.known < maxKnownKeys {
		if parent.below == nil {
			parent.below = map[string]*key{}
		}
		parent.below[string(quoted)] = made
		f.known++
	}
	return made
}

func (f *Filter) mask(mask spec.Mask, text []byte) []byte {
	if f.NewMasker == nil {
		return []byte("***")
	}
	if f.maskers[mask] == nil {
		f.maskers[mask] = f.NewMasker(mask)
	}
	return f.maskers[mask](text)
}

// editor makes the edits to one text. Its methods that walk the text return false where it stops being JSON.
type editor struct {
	*Filter
	level   int
	outer   spec.Mask
	text    []byte
	input   bytes.Buffer
	decoder jsontext.Decoder
	// out holds what stands in place of text[:done].
	out  []byte
	done int
}

func (e *editor) offset() int { return int(e.decoder.InputOffset()) }

// cut leaves out text[from:to]. What is appended to out next takes its place.
func (e *editor) cut(from, to int) {
	e.out, e.done = append(e.out, e.text[e.done:from]...), to
}

func (e *editor) value(at *key) bool {
	switch e.decoder.PeekKind() {
	case '{':
		return e.token() && e.members(at) && e.token()
	case '[':
		ok := e.token()
		for ok && e.decoder.PeekKind() != ']' {
			ok = e.value(at)
		}
		return ok && e.token()
	}
	raw, err := e.decoder.ReadValue()
	if err == nil && raw[0] == '"' && MayBeJSON(raw) && bytes.IndexByte(raw, '\\') >= 0 {
		if inner, changed := e.apply(e.level+1, unquote(raw), at, e.outer); changed {
			e.replaceLast(raw, inner)
		}
	}
	return err == nil
}

func (e *editor) token() bool {
	_, err := e.decoder.ReadToken()
	return err == nil
}

// replaceLast puts a string in the place of the value that was read last.
func (e *editor) replaceLast(raw, text []byte) {
	e.cut(e.offset()-len(raw), e.offset())
	e.out, _ = jsontext.AppendQuote(e.out, text)
}

func (e *editor) members(parent *key) bool {
	opened, keptAny := e.offset(), false
	for before := opened; e.decoder.PeekKind() != '}'; before = e.offset() {
		name, err := e.decoder.ReadValue()
		if err != nil {
			return false
		}
		at := e.child(parent, name)
		if at.Hidden() {
			if e.decoder.SkipValue() != nil {
				e.cut(before, len(e.text))
				return false
			}
			e.cut(before, e.offset())
			continue
		}
		if !keptAny && before > opened {
			e.cut(before, e.offset()-len(name)) // the comma after the members that have gone
		}
		keptAny = true
		if !e.member(at) {
			return false
		}
	}
	return true
}

// member masks a value as the text that a column of its own would hold, so that their hashes agree.
func (e *editor) member(at *key) bool {
	// A hash of the whole shows nothing of its parts, but a mask that keeps the ends must not show what another hides there.
	if at.Mask == "" || at.Mask == e.outer || e.outer == spec.Hash {
		return e.value(at)
	}
	named := e.offset()
	raw, err := e.decoder.ReadValue()
	if err != nil {
		e.cut(named, len(e.text))
		return false
	}
	text := []byte(raw)
	switch {
	case raw[0] == 'n':
		return true
	case raw[0] == '"':
		text = unquote(raw)
	case e.Unwrap != nil:
		text = e.Unwrap(raw)
	}
	if MayBeJSON(text) {
		text, _ = e.apply(e.level+1, text, at, at.Mask)
	}
	e.replaceLast(raw, e.mask(at.Mask, text))
	return true
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) {
		return quoted[1 : len(quoted)-1]
	}
	// The decoder has checked the syntax, so the only error is for half a surrogate pair or a stray byte, which become U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
