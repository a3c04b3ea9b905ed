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
	// Ends match the end of a text column's name or comment. Numbers do the same for both text and integer columns. Whole must
	// match the entire name or comment. InTables is like Whole, but applies only in tables whose name matches Tables.
	Ends, Numbers, Whole, Tables []string
	InTables                     []string `yaml:"in_tables"`
	// If an Unless pattern matches anywhere in the column's name or comment, the column is not of this kind.
	Unless []string
	// Times and Fractions extend the patterns to date and time columns, and to decimal and floating-point columns.
	Times, Fractions bool
	Values           []struct {
		Pattern, Check string
		// Share is the minimum fraction of the sampled values that must match Pattern. It defaults to 0.5.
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
	// whole matches an entire value, such as a phone number. inside finds such a value within longer text.
	whole, inside *regexp.Regexp
	check         func(digits []byte) bool
	share         float64
}

type patternSet struct {
	flags, about *regexp.Regexp
	kinds        []kindPatterns
	values       []valuePattern
}

// patterns compiles patterns.yaml on first use, so that commands which never screen columns start quickly.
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
		suffix := wordStart + anyOf(slices.Concat(source.Ends, source.Numbers))
		set.kinds = append(set.kinds, kindPatterns{
			kind: source.Kind, times: source.Times, fractions: source.Fractions,
			text:     regexp.MustCompile("(" + suffix + "|^" + anyOf(source.Whole) + ")" + end),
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

// wordStart matches the start of a word: the start of the text, a space, a digit, or any Chinese character (Chinese has no spaces
// between words).
const wordStart = `(^|[ \d\p{Han}])`

// anyOf joins regular expressions as alternatives. With no patterns, the result matches nothing.
func anyOf(patterns []string) string {
	if len(patterns) == 0 {
		return `[^\s\S]`
	}
	return "(" + strings.Join(patterns, "|") + ")"
}
