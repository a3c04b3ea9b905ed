package file

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// lineKeys are the fields in which Fluentd and Fluent Bit put a line that they have not parsed.
var lineKeys = []string{"message", "log"}

// pairSeparators are the characters that may separate key-value pairs, starting with the least likely to appear in a value.
const pairSeparators = "|\t\x01;,& "

// Scrubber takes hidden and masked fields out of events before they are stored, when no format is known. It finds them
// in JSON, in key-value pairs and in nginx's combined format. It is for one goroutine.
type Scrubber struct {
	rules   *columnRules
	json    *policy.Filter
	nginx   *parser
	objects objectReader
	// hidden caches, for each key, whether it is excluded or masked.
	hidden map[string]bool
}

// NewScrubber returns nil if neither the connection nor the selection has a rule.
func NewScrubber(connection spec.Connection, selection spec.Source) *Scrubber {
	s := &Scrubber{rules: &columnRules{connection: connection, job: selection}, hidden: map[string]bool{}}
	if s.rules.all().Empty() {
		return nil
	}
	s.json = &policy.Filter{Decide: func(path string) policy.Verdict { return policy.Verdict{Excluded: s.hides(path)} }}
	s.nginx = newParser(layout{kind: spec.Nginx}, spec.Format{})
	return s
}

func (s *Scrubber) hides(path string) bool {
	return !s.rules.decideKey("", path).Or(s.rules.all().Of(plan.ColumnName(path))).Clear()
}

func (s *Scrubber) hidesKey(key []byte) bool {
	hidden, known := s.hidden[string(key)]
	if !known {
		hidden = s.hides(string(key))
		if len(s.hidden) < 4*spec.MaxColumns {
			s.hidden[string(key)] = hidden
		}
	}
	return hidden
}

// Scrub returns an event without its hidden fields, in memory that lasts until the next call. It returns false for
// broken JSON, in which they cannot be found. A nil Scrubber changes nothing.
func (s *Scrubber) Scrub(event []byte) ([]byte, bool) {
	switch {
	case s == nil:
		return event, true
	case policy.MayBeJSON(event) && isJSON(event):
		event, _ = s.json.Apply(s.scrubLineInside(event))
		return event, true
	case bytes.HasPrefix(bytes.TrimLeft(event, jsonSpace), []byte("{")):
		return nil, false
	}
	return s.scrubLine(event), true
}

func isJSON(text []byte) bool { return jsontext.Value(text).IsValid(lenient...) }

// scrubLineInside scrubs the raw log line in a JSON event's "message" or "log" field, because a job may parse that line.
func (s *Scrubber) scrubLineInside(event []byte) []byte {
	var out []byte
	done := 0
	s.objects.eachMember(event, func(key, raw []byte, end int) {
		if raw[0] != '"' || !slices.Contains(lineKeys, string(key)) {
			return
		}
		line := jsonText(raw)
		if scrubbed := s.scrubLine(line); !bytes.Equal(scrubbed, line) {
			out, _ = jsontext.AppendQuote(append(out, event[done:end-len(raw)]...), scrubbed)
			done = end
		}
	})
	if done == 0 {
		return event
	}
	return append(out, event[done:]...)
}

func (s *Scrubber) scrubLine(line []byte) []byte {
	s.nginx.fields = s.nginx.fields[:0]
	if s.nginx.parseNginx(line).IsZero() {
		line = s.scrubNginx(line)
	} else {
		line = s.scrubPairs(line)
	}
	return s.scrubEmbedded(line)
}

// scrubNginx replaces each excluded or masked field of an nginx line with "-", which nginx writes for a missing value.
func (s *Scrubber) scrubNginx(line []byte) []byte {
	var out []byte
	done := 0
	for i, f := range s.nginx.fields {
		if f.form == absent {
			continue
		}
		// f.text is a subslice of line, so the difference of their capacities is the field's offset.
		start := cap(line) - cap(f.text)
		if s.hidesKey([]byte(nginxColumns[i])) {
			out, done = append(append(out, line[done:start]...), '-'), start+len(f.text)
		}
	}
	if done == 0 {
		return line
	}
	return append(out, line[done:]...)
}

// pair is a possible key-value pair in a line. start and value are the offsets of the pair and its value. before is the separator
// in front of the key, or 0 at the start of the line.
type pair struct {
	start, value      int
	key               []byte
	before, separator byte
}

// maxKeyBytes is how far back from a colon or equals sign to look for the start of a key.
const maxKeyBytes = 128

// pairAt reads the key that ends at a colon or an equals sign, and begins after one of some separators.
func pairAt(line []byte, at int, separators string) (found pair, ok bool) {
	from := max(at-maxKeyBytes, 0)
	key := bytes.TrimRight(line[from:at], " ")
	start := bytes.LastIndexAny(key, separators) + 1
	found = pair{value: at + 1, key: bytes.TrimSpace(key[start:]), separator: line[at]}
	if start > 0 {
		// Spaces after another separator are padding.
		found.start = len(bytes.TrimRight(line[:from+start], " "))
		if found.start > 0 && strings.IndexByte(pairSeparators, line[found.start-1]) >= 0 {
			found.start--
		}
		found.before = line[found.start]
	}
	return found, len(found.key) > 0 && (start > 0 || from == 0) && bytes.IndexByte(found.key, found.separator) < 0
}

// scrubPairs empties the values of hidden keys.
func (s *Scrubber) scrubPairs(line []byte) []byte {
	var out []byte
	done := 0
	for at := 0; at < len(line); at++ {
		if line[at] != ':' && line[at] != '=' {
			continue
		}
		// Try again without the space as a separator, because a key such as "card no" may contain one.
		for _, separators := range []string{pairSeparators, strings.TrimSuffix(pairSeparators, " ")} {
			if found, ok := pairAt(line, at, separators); ok && !bytes.ContainsRune(found.key, '"') && s.hidesKey(found.key) {
				out, done = append(out, line[done:found.value]...), endOfPair(line, found)
				at = done
				break
			}
		}
	}
	if done == 0 {
		return line
	}
	return append(out, line[done:]...)
}

// endOfPair finds where a value ends. It may hold other separators than the line's own, as in cookie=a=1;b=2|ip=…, so
// only a pair that follows the same separator, or a less common one, ends it.
func endOfPair(line []byte, found pair) int {
	from, end := found.value, len(line)
	if rest := line[from:]; len(rest) > 0 && rest[0] == '"' {
		from += stringEnd(rest)
	}
	// In a URL's query string, a space also ends a parameter.
	if found.before == '&' && bytes.IndexByte(line[bytes.LastIndexByte(line[:found.start], ' ')+1:found.start], '?') >= 0 {
		if space := bytes.IndexByte(line[from:], ' '); space >= 0 {
			end = from + space
		}
	}
	// The first key has no separator before it. Take the rarest separator that follows it as the line's separator.
	own := strings.IndexByte(pairSeparators, found.before)
	best, bestRank := end, len(pairSeparators)
	for at := from; at < end; at++ {
		if line[at] != found.separator {
			continue
		}
		next, ok := pairAt(line, at, pairSeparators)
		switch rank := strings.IndexByte(pairSeparators, next.before); {
		case !ok || rank < 0 || next.start < from:
		case rank <= max(own, 0):
			return next.start
		case own < 0 && rank < bestRank:
			best, bestRank = next.start, rank
		}
	}
	return best
}

// scrubEmbedded filters the JSON objects inside a line of text. If an object is malformed, the line is cut off at the first
// excluded or masked key after the object's start.
func (s *Scrubber) scrubEmbedded(line []byte) []byte {
	var out []byte
	for {
		start := embeddedJSON.FindIndex(line)
		if start == nil && out == nil {
			return line
		} else if start == nil {
			return append(out, line...)
		}
		out, line = append(out, line[:start[0]]...), line[start[0]:]
		value, err := jsontext.NewDecoder(bytes.NewBuffer(line), lenient...).ReadValue()
		if err != nil {
			return append(out, s.untilHiddenKey(line)...)
		}
		filtered, _ := s.json.Apply(value)
		out, line = append(out, filtered...), line[len(value):]
	}
}

var (
	embeddedJSON = regexp.MustCompile(`\{\s*\\?"`)
	quotedKey    = regexp.MustCompile(`"([^"\\]+)\\*"\s*:`)
)

func (s *Scrubber) untilHiddenKey(text []byte) []byte {
	for _, match := range quotedKey.FindAllSubmatchIndex(text, -1) {
		if s.hidesKey(text[match[2]:match[3]]) {
			return text[:match[0]]
		}
	}
	return text
}

// Covers reports whether Scrub finds every field that a format would find.
func (s *Scrubber) Covers(format spec.Format) bool {
	if s == nil {
		return true
	}
	if format.Pattern != "" {
		names := regexp.MustCompile(format.Pattern).SubexpNames()
		return !slices.ContainsFunc(names, func(name string) bool { return name != "" && s.hides(name) })
	}
	separator, keySeparator := bytes.TrimSpace(unescape(format.Separator)), string(unescape(format.KeySeparator))
	isUsual := len(bytes.Trim(separator, pairSeparators)) == 0
	return isUsual && (keySeparator == "" || keySeparator == ":" || keySeparator == "=")
}
