package sensitive

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed patterns.yaml
var patternsYAML []byte

// kindSource is one kind's entry in patterns.yaml.
type kindSource struct {
	Kind Kind
	// Ends match the end of a name or comment of a column of text, and Numbers that of a column of text or integers.
	// Whole must match all of it, and so must InTables, which holds only in a table whose name matches Tables.
	Ends, Numbers, Whole, Tables []string
	InTables                     []string `yaml:"in_tables"`
	// Unless, anywhere in the name or the comment, rules the kind out.
	Unless []string
	// Times and Fractions let the patterns hold for columns of those types too.
	Times, Fractions bool
	Values           []struct {
		Pattern, Check string
		// Share is the least part of the sampled values that must match. It defaults to half.
		Share float64
	}
}

type kindPatterns struct {
	kind                                   Kind
	text, number, tables, inTables, unless *regexp.Regexp
	times, fractions                       bool
}

type valuePattern struct {
	kind Kind
	// whole matches a value, and inside finds one in longer text.
	whole, inside *regexp.Regexp
	check         func(digits []byte) bool
	share         float64
}

type patternSet struct {
	flags, about *regexp.Regexp
	kinds        []kindPatterns
	values       []valuePattern
}

// patterns are compiled at their first use, so that a command which judges nothing starts at once.
var patterns = sync.OnceValue(func() *patternSet {
	var file struct {
		Variants, Flags, About []string
		ChineseVariants        []string `yaml:"chinese_variants"`
		Kinds                  []kindSource
	}
	if err := yaml.Unmarshal(patternsYAML, &file); err != nil {
		panic(err)
	}
	set := &patternSet{flags: regexp.MustCompile(anyOf(file.Flags)), about: regexp.MustCompile(anyOf(file.About))}
	end := "( " + anyOf(file.Variants) + "|" + anyOf(file.ChineseVariants) + ")*$"
	for _, source := range file.Kinds {
		set.kinds = append(set.kinds, kindPatterns{
			kind: source.Kind, times: source.Times, fractions: source.Fractions,
			text:     regexp.MustCompile("(" + wordStart + anyOf(slices.Concat(source.Ends, source.Numbers)) + "|^" + anyOf(source.Whole) + ")" + end),
			number:   regexp.MustCompile(wordStart + anyOf(source.Numbers) + end),
			tables:   regexp.MustCompile("(^| )" + anyOf(source.Tables)),
			inTables: regexp.MustCompile("^" + anyOf(source.InTables) + "$"),
			unless:   regexp.MustCompile(anyOf(source.Unless)),
		})
		for _, value := range source.Values {
			set.values = append(set.values, valuePattern{
				kind: source.Kind, check: checks[value.Check], share: max(value.Share, 0.5),
				whole:  regexp.MustCompile("^(?:" + value.Pattern + ")$"),
				inside: regexp.MustCompile(`\b(?:` + value.Pattern + `)\b`),
			})
		}
	}
	return set
})

// wordStart also holds after a digit, and after any Chinese character, since Chinese puts no spaces between its words.
const wordStart = `(^|[ \d\p{Han}])`

// anyOf matches nothing if there are no patterns.
func anyOf(patterns []string) string {
	if len(patterns) == 0 {
		return `[^\s\S]`
	}
	return "(" + strings.Join(patterns, "|") + ")"
}
