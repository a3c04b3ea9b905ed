package sensitive

import (
	"regexp"
	"strings"
	"sync"
)

// Class is as much of a column's type as matters here.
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

// ClassOf sorts a source's or MaxCompute's name for a type. One that it does not know may hold text.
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

// Column is what can be known of a column, or of a key inside one, without its values.
type Column struct {
	Table, Name, Comment string
	Class                Class
	// Origins names the columns that it is made from.
	Origins []string
	// Inner is set for a key whose document is judged too, and which so need not answer for that document's name.
	Inner bool
}

// Screen judges columns. It remembers what it has made of each name and comment, since most come again in many tables.
// The zero Screen is ready, and safe for concurrent use.
type Screen struct{ kinds, tables sync.Map }

// maxTellingSteps is enough for a path such as bank.card.no.
const maxTellingSteps = 3

// Judge goes by a column's name, then its comment, then the names of its origins.
func (s *Screen) Judge(column Column) Finding {
	if column.Class == Other {
		return Finding{}
	}
	if kind, telling := s.byPath(column); kind != "" {
		return Finding{Column: column.Name, Kind: kind, By: ByName, Telling: telling}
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

// byPath returns as few steps of a name as tell, since a rule for them holds wherever else they come, as below names that
// no sample has shown.
func (s *Screen) byPath(column Column) (kind Kind, telling string) {
	steps := strings.Split(column.Name, ".")
	for end := len(steps); end > 0; end-- {
		for first := end - 1; first >= max(end-maxTellingSteps, 0); first-- {
			name := strings.Join(steps[first:end], ".")
			// A rule cannot start or end with a space, and one that made do with * would take in more.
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

// kindSet has a bit for each kind, by its place in patterns.yaml.
type kindSet uint32

// tableKinds returns the kinds that a table's name makes likely, as that of sessions does a credential called data.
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

// phrase is a name with its comment. One of them is judged, and either can rule a kind out.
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
	// Chinese has no spaces within a clause, so one between two characters ends it.
	chineseAside = regexp.MustCompile(`(?s)(\p{Han}{2})\s+\p{Han}.*`)
	numberedEnd  = regexp.MustCompile(`( \d+)+$`)
)

// wordsOf returns the first clause of a name or comment as lower-case words.
func wordsOf(text string) string {
	clause := chineseAside.ReplaceAllString(aside.ReplaceAllString(text, ""), "$1")
	words := wordBreak.ReplaceAllString(clause, "$1$3$5 $2$4$6")
	return strings.TrimSpace(notWord.ReplaceAllString(strings.ToLower(words), " "))
}
