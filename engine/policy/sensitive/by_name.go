package sensitive

import (
	"regexp"
	"strings"
	"sync"
)

// Class is a coarse grouping of column types, used to tell which kinds of sensitive data a column could hold.
type Class uint8

// The classes. Other is a type that is too small to hold anything sensitive, such as a flag's.
const (
	Other Class = iota
	Text
	Integer
	Fraction
	Time
)

var (
	smallType    = regexp.MustCompile(`^(tinyint|smallint|enum|set|bit|year|time|bool|boolean)\b|^(int|char|varchar)\([12]\)`)
	integerType  = regexp.MustCompile(`^(medium|big)?int(eger)?\b|^long$`)
	fractionType = regexp.MustCompile(`^(decimal|numeric|float|double)\b`)
	timeType     = regexp.MustCompile(`^(date|timestamp)`)
)

// ClassOf classifies a source or MaxCompute type by its name, such as "varchar(20)". An unknown type counts as Text.
func ClassOf(typeName string) Class {
	switch typeName = strings.ToLower(typeName); {
	case smallType.MatchString(typeName):
		return Other
	case integerType.MatchString(typeName):
		return Integer
	case fractionType.MatchString(typeName):
		return Fraction
	case timeType.MatchString(typeName):
		return Time
	}
	return Text
}

// Column is the metadata by which a column, or a JSON key inside a column, is judged when its values have not been read.
type Column struct {
	Table, Name, Comment string
	Class                Class
	// Origins names the columns from which this column is derived.
	Origins []string
	// Inner is set for a JSON key whose enclosing document is judged separately. Only path suffixes that end in the key are then
	// judged.
	Inner bool
}

// Screen detects sensitive columns. It caches its result for each name and comment, because most of them repeat across tables. The
// zero Screen is ready to use, and is safe for concurrent use.
type Screen struct{ kinds, tables sync.Map }

// maxSuffixSteps is how many consecutive steps of a dotted path are judged together. Three is enough for bank.card.no.
const maxSuffixSteps = 3

// Judge reports whether a column looks sensitive. It tries the column's name, then its comment, then the names of its origins.
func (s *Screen) Judge(column Column) Finding {
	if column.Class == Other {
		return Finding{}
	}
	if kind, keyword := s.byPath(column); kind != "" {
		return Finding{Column: column.Name, Kind: kind, By: ByName, Keyword: keyword}
	}
	own := phrase{name: column.Name, comment: column.Comment, class: column.Class, table: s.tableKinds(column.Table)}
	if kind := s.kindOf(own); kind != "" {
		return Finding{Column: column.Name, Kind: kind, By: ByName}
	}
	own.byComment = true
	if kind := s.kindOf(own); kind != "" {
		return Finding{Column: column.Name, Kind: kind, By: ByComment}
	}
	for _, origin := range column.Origins {
		if kind := s.kindOf(phrase{name: origin, class: column.Class}); kind != "" {
			return Finding{Column: column.Name, Kind: kind, By: ByOrigin}
		}
	}
	return Finding{}
}

// byPath looks for the shortest part of a dotted name that is sensitive by itself, such as phone in user.contact.phone. A rule for
// that short part also covers the same key under other parents, which the sample may have missed.
func (s *Screen) byPath(column Column) (kind Kind, keyword string) {
	steps := strings.Split(column.Name, ".")
	for end := len(steps); end > 0; end-- {
		for first := end - 1; first >= max(end-maxSuffixSteps, 0); first-- {
			name := strings.Join(steps[first:end], ".")
			// Skip a part that starts or ends with a space: a rule for it would need a * there, and would match too much.
			if first > 0 && name != strings.TrimSpace(name) {
				continue
			}
			if kind := s.kindOf(phrase{name: name, comment: column.Comment, class: column.Class}); kind != "" {
				return kind, strings.ToLower(name)
			}
		}
		if column.Inner {
			break
		}
	}
	return "", ""
}

// kindSet is a bit set of kinds of sensitive data. Bit i stands for the i-th kind in patterns.yaml.
type kindSet uint32

// tableKinds returns the kinds of sensitive data that a table's name suggests. For example, in a table named sessions, a column
// named data probably holds a credential.
func (s *Screen) tableKinds(table string) (kinds kindSet) {
	if known, found := s.tables.Load(table); found {
		return known.(kindSet)
	}
	words := numberedEnd.ReplaceAllString(wordsOf(table), "")
	for i, k := range patterns().kinds {
		if k.tables.MatchString(words) {
			kinds |= 1 << i
		}
	}
	s.tables.Store(table, kinds)
	return kinds
}

// phrase is a column's name and comment. byComment says which of the two is matched; an "unless" pattern in either rules out a
// kind.
type phrase struct {
	name, comment string
	class         Class
	byComment     bool
	table         kindSet
}

func (s *Screen) kindOf(p phrase) Kind {
	if p.byComment && p.comment == "" {
		return ""
	}
	kind, known := s.kinds.Load(p)
	if !known {
		kind = p.kind()
		s.kinds.Store(p, kind)
	}
	return kind.(Kind)
}

func (p phrase) kind() Kind {
	all, name, comment := patterns(), wordsOf(p.name), wordsOf(p.comment)
	judged := name
	if p.byComment {
		judged = comment
	}
	isReference := p.class != Text && strings.HasSuffix(name, " id")
	if all.flags.MatchString(name) || all.flags.MatchString(comment) || p.byComment && (isReference || all.about.MatchString(name)) {
		return ""
	}
	for i, k := range all.kinds {
		if k.matches(judged, p.class, p.table&(1<<i) != 0) && !k.unless.MatchString(name) && !k.unless.MatchString(comment) {
			return k.kind
		}
	}
	return ""
}

func (k kindPatterns) matches(words string, class Class, inTable bool) bool {
	switch {
	case class == Integer:
		return k.number.MatchString(words)
	case class == Time && !k.times, class == Fraction && !k.fractions:
		return false
	}
	return k.text.MatchString(words) || inTable && k.inTables.MatchString(words)
}

var (
	wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\pL)(\d)|([a-zA-Z])(\p{Han})`)
	notWord   = regexp.MustCompile(`[^\pL\d]+`)
	aside     = regexp.MustCompile(`(?s)([,;:(\[，；：（【。]|--| - |例如).*`)
	// Chinese has no spaces inside a clause, so a space between Chinese characters ends the first clause of a comment.
	chineseAside = regexp.MustCompile(`(?s)(\p{Han}{2})\s+\p{Han}.*`)
	numberedEnd  = regexp.MustCompile(`( \d+)+$`)
)

// wordsOf returns the first clause of a name or comment as lower-case words.
func wordsOf(text string) string {
	clause := chineseAside.ReplaceAllString(aside.ReplaceAllString(text, ""), "$1")
	words := wordBreak.ReplaceAllString(clause, "$1$3$5 $2$4$6")
	return strings.TrimSpace(notWord.ReplaceAllString(strings.ToLower(words), " "))
}
