package sensitive

import (
	"bytes"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/engine/policy"
)

const (
	// maxSearched is how many bytes of a text value are searched for sensitive data. maxDocument is how many bytes of JSON are
	// parsed.
	maxSearched = 2 << 10
	maxDocument = 64 << 10
	// maxKeys and maxDepth limit the number and the nesting depth of the JSON keys that are judged in one column.
	maxKeys  = 500
	maxDepth = 10
	// minMentionShare is the fraction of a free-text column's values that must contain sensitive data for the column to be flagged.
	minMentionShare = 0.05
)

// Sample counts how many sampled values of one column look sensitive. It does not keep the values.
type Sample struct {
	column string
	// tallies holds the counts for the column itself and for each JSON key in it, keyed by path.
	tallies map[string]*tally
}

type tally struct {
	class            Class
	values, mentions int
	// matches[i] counts the values that match patterns().values[i].
	matches []int
}

// NewSample starts a sample of a column.
func NewSample(column string) *Sample { return &Sample{column: column, tallies: map[string]*tally{}} }

// Add counts one value of the column, given as text.
func (s *Sample) Add(text []byte) { s.add(s.column, text, 0) }

func (s *Sample) add(path string, text []byte, depth int) {
	if policy.MayBeJSON(text) && depth < maxDepth {
		input := bytes.NewBuffer(text[:min(len(text), maxDocument)])
		decoder := jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		// A log line such as "[INFO] ..." only looks like JSON. If parsing fails that early, the value is judged as plain text.
		if s.addJSON(decoder, path, depth) || decoder.InputOffset() > int64(len(`{"":`)) {
			return
		}
	}
	if found := s.tallyOf(path, Text); found != nil {
		found.add(bytes.TrimSpace(text))
	}
}

// addJSON counts the strings and numbers in the next JSON value under their key paths. It returns false at a syntax error.
func (s *Sample) addJSON(decoder *jsontext.Decoder, path string, depth int) bool {
	if depth > maxDepth {
		return decoder.SkipValue() == nil
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return false
	}
	switch kind := token.Kind(); kind {
	case '"':
		s.add(path, []byte(token.String()), depth+1)
	case '0':
		number := []byte(token.String())
		class := Integer
		if bytes.ContainsAny(number, ".eE") {
			class = Fraction
		}
		if found := s.tallyOf(path, class); found != nil {
			found.add(number)
		}
	case '[', '{':
		return s.addContents(decoder, kind == '{', path, depth+1)
	}
	return true
}

func (s *Sample) addContents(decoder *jsontext.Decoder, hasKeys bool, path string, depth int) bool {
	for next := decoder.PeekKind(); next != ']' && next != '}'; next = decoder.PeekKind() {
		inner := path
		if hasKeys {
			key, err := decoder.ReadToken()
			if err != nil {
				return false
			}
			inner += "." + anonymous(key.String())
		}
		if !s.addJSON(decoder, inner, depth) {
			return false
		}
	}
	_, err := decoder.ReadToken()
	return err == nil
}

// anonymous replaces a JSON key with * if the key is itself sensitive, as in an object keyed by phone number. This keeps the value
// out of findings.
func anonymous(key string) string {
	if slices.ContainsFunc(patterns().values, func(p valuePattern) bool { return p.inside.MatchString(key) }) {
		return "*"
	}
	return key
}

// tallyOf returns the counts for a column or key path, creating them if needed. It returns nil for a new path once maxKeys is
// reached.
func (s *Sample) tallyOf(path string, class Class) *tally {
	if s.tallies[path] == nil && len(s.tallies) < maxKeys {
		s.tallies[path] = &tally{class: class, matches: make([]int, len(patterns().values))}
	}
	found := s.tallies[path]
	if found != nil && class == Text {
		found.class = Text
	}
	return found
}

func (t *tally) add(text []byte) {
	if len(text) == 0 || string(text) == "0" {
		return
	}
	t.values++
	text = text[:min(len(text), maxSearched)]
	mentioned := false
	for i, pattern := range patterns().values {
		found := pattern.inside.Find(text)
		switch {
		case pattern.whole.Match(text) && pattern.passes(text):
			t.matches[i]++
			// One number in ten passes a card's check digit by chance, so a few apparent bank cards among order numbers are
			// ignored.
			mentioned = mentioned || pattern.kind != Bank
		case found != nil && pattern.kind != Bank && pattern.passes(found):
			mentioned = true
		}
	}
	if mentioned {
		t.mentions++
	}
}

func (p valuePattern) passes(text []byte) bool { return p.check == nil || p.check(text) }

func (t *tally) finding(path string) Finding {
	for i, pattern := range patterns().values {
		if matched := t.matches[i]; matched > 0 && float64(matched) >= pattern.share*float64(t.values) {
			return Finding{Column: path, Kind: pattern.kind, By: ByValues, Matched: matched, Sampled: t.values}
		}
	}
	if t.class == Text && t.mentions > 0 && float64(t.mentions) >= minMentionShare*float64(t.values) {
		return Finding{Column: path, Kind: Mention, By: ByValues, Matched: t.mentions, Sampled: t.values}
	}
	return Finding{}
}

// Findings judges the column by its values, and each key of its JSON by its name and then its values.
func (s *Screen) Findings(sample *Sample) (findings []Finding) {
	for _, path := range slices.Sorted(maps.Keys(sample.tallies)) {
		var finding Finding
		if path != sample.column {
			finding = s.Judge(Column{Name: path, Class: sample.tallies[path].class, Inner: true})
		}
		if !finding.Found() {
			finding = sample.tallies[path].finding(path)
		}
		if finding.Found() {
			findings = append(findings, finding)
		}
	}
	return findings
}

// checks are the check-digit algorithms that patterns.yaml can refer to by name. Each receives text that its pattern has matched.
var checks = map[string]func([]byte) bool{"gb11643": passesGB11643, "luhn": passesLuhn}

// passesGB11643 verifies the check digit of an 18-character Chinese resident identity number (standard GB 11643).
func passesGB11643(number []byte) bool {
	sum := 0
	for _, c := range number {
		digit := int(c - '0')
		if c == 'X' || c == 'x' {
			digit = 10
		}
		sum = (sum*2 + digit) % 11
	}
	return sum == 1
}

func passesLuhn(number []byte) bool {
	sum := 0
	for i, c := range number {
		digit := int(c - '0')
		if (len(number)-i)%2 == 0 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
