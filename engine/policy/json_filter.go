package policy

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/engine/spec"
)

const (
	// maxKnownKeys limits a Filter's cache of key paths, which would grow without end if documents use data, such as ids, as keys.
	maxKnownKeys = 10_000
	// maxSteps limits the work for a deeply nested key. If a path has more steps (parts between dots) than this, exclude, mask and
	// protect rules are matched against its first 16 and last 16 steps only.
	maxSteps = 32
)

// Filter applies exclusions and masks to the JSON in one column's values. It removes hidden keys and replaces the values of masked
// keys. Every other byte is kept, so no number is rounded and no string is escaped again. It is not safe for concurrent use.
//
// Truncated or broken JSON is filtered up to the first syntax error, and cut off where a hidden or masked value follows that error
// or contains it. JSON that is encoded inside a JSON string is filtered as well.
type Filter struct {
	// Path is the column's name. Decide is called with each key's full path, such as doc.items.phone. Array indexes are not in the
	// path.
	Path   string
	Decide func(path string) Verdict
	// Mask is the mask, if any, that the caller applies to the whole column after filtering.
	Mask spec.Mask
	// NewMasker returns the function that applies a mask. If NewMasker is nil, every masked value becomes ***.
	NewMasker func(spec.Mask) func(text []byte) []byte
	// Unwrap, if set, turns a JSON value that is not a string into the text to mask. By default the value's JSON text is masked.
	Unwrap func(value []byte) []byte

	root    *keyNode
	known   int
	maskers map[spec.Mask]func([]byte) []byte
	// editors[0] edits the column's value. Each further editor handles one more level of JSON nested in a string or a masked value.
	editors []*editor
}

// keyNode caches the exclude and mask rules' verdict for one JSON key path, so that each path is matched against the rules only once.
type keyNode struct {
	path  string
	steps int
	Verdict
	// children is keyed by the raw JSON name of each child key, including its quotes.
	children map[string]*keyNode
}

// MayBeJSON reports whether text starts like a JSON object, a JSON array, or a string that contains either. It is called for every
// text value, so it rejects most text by the first byte.
func MayBeJSON(text []byte) bool {
	return len(text) > 1 && (text[0] == '{' || text[0] == '[' || startsAfterSpaceOrQuote(text))
}

func startsAfterSpaceOrQuote(text []byte) bool {
	if text[0] > '"' {
		return false
	}
	text = bytes.TrimPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte(`"`))
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// Apply filters one value. If no rule changes it, the result is text itself. Otherwise the result is valid only until the next
// call.
func (f *Filter) Apply(text []byte) (filtered []byte, changed bool) {
	if !MayBeJSON(text) {
		return text, false
	}
	if f.root == nil {
		f.root, f.maskers = &keyNode{path: f.Path}, map[spec.Mask]func([]byte) []byte{}
	}
	return f.apply(0, text, f.root, f.Mask)
}

// apply filters the JSON text found at a key path. outer is the mask that will later be applied to the whole result.
func (f *Filter) apply(level int, text []byte, at *keyNode, outer spec.Mask) ([]byte, bool) {
	if level == len(f.editors) {
		f.editors = append(f.editors, &editor{Filter: f, level: level})
	}
	e := f.editors[level]
	e.text, e.input, e.out, e.done, e.outer = text, *bytes.NewBuffer(text), e.out[:0], 0, outer
	e.decoder.Reset(&e.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	isValid := e.value(at)
	for isValid && e.offset() < len(text) {
		isValid = e.value(at)
	}
	if !isValid {
		e.cutBrokenTail(at)
	}
	if e.done == 0 {
		return text, false
	}
	e.out = append(e.out, text[e.done:]...)
	return e.out, true
}

func (f *Filter) child(parent *keyNode, quoted []byte) *keyNode {
	if found := parent.children[string(quoted)]; found != nil {
		return found
	}
	made := &keyNode{path: string(unquote(quoted)), steps: parent.steps + 1}
	if parent.path != "" {
		made.path = parent.path + "." + made.path
	}
	if made.steps > maxSteps {
		steps := strings.Split(made.path, ".")
		made.path = strings.Join(append(steps[:maxSteps/2], steps[len(steps)-maxSteps/2:]...), ".")
	}
	made.Verdict = f.Decide(made.path)
	if f.known < maxKnownKeys {
		if parent.children == nil {
			parent.children = map[string]*keyNode{}
		}
		parent.children[string(quoted)] = made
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

// editor edits one JSON text while a jsontext.Decoder reads it. Its methods that read tokens return false at a syntax error.
type editor struct {
	*Filter
	level   int
	outer   spec.Mask
	text    []byte
	input   bytes.Buffer
	decoder jsontext.Decoder
	// out is the edited form of text[:done].
	out  []byte
	done int
}

func (e *editor) offset() int { return int(e.decoder.InputOffset()) }

// cut removes text[from:to] from the result. Whatever is appended to e.out next replaces the removed bytes.
func (e *editor) cut(from, to int) {
	e.out, e.done = append(e.out, e.text[e.done:from]...), to
}

func (e *editor) value(at *keyNode) bool {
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

// replaceLast replaces raw, the JSON value that was just read, with text as a JSON string.
func (e *editor) replaceLast(raw, text []byte) {
	e.cut(e.offset()-len(raw), e.offset())
	e.out, _ = jsontext.AppendQuote(e.out, text)
}

func (e *editor) members(parent *keyNode) bool {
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
			if !e.endsMember() {
				return false
			}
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

// masks reports whether a key's value needs a mask of its own. If the enclosing value will be hashed, nothing inside it can show.
// An enclosing keep mask leaves the first and last characters visible, so then the key must still get its own, different mask.
func (e *editor) masks(at *keyNode) bool {
	return at.Mask != "" && at.Mask != e.outer && e.outer != spec.Hash
}

// member filters or masks the value of one key. A value is masked as plain text, without JSON quotes, so that a phone number gets
// the same hash inside JSON as in a column of its own.
func (e *editor) member(at *keyNode) bool {
	if !e.masks(at) {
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
	return e.endsMember()
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) {
		return quoted[1 : len(quoted)-1]
	}
	// The decoder has checked the syntax. The only errors left are a lone surrogate or invalid UTF-8, which become U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
