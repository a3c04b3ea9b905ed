package spec

import (
	"maps"
	"slices"

	"github.com/maxsync/maxsync/fault"
)

// Charset is what the bytes of a column's text really are, where MySQL takes them for latin1.
type Charset string

// The charsets. Latin1 takes a column out of a wider pattern.
const (
	UTF8   Charset = "utf-8"
	GBK    Charset = "gbk"
	Big5   Charset = "big5"
	Latin1 Charset = "latin1"
)

func (s Source) validateCharsets(problems *fault.Fields) {
	patterns := slices.Sorted(maps.Keys(s.Charsets))
	checkPatterns(problems, "source.charsets", patterns)
	for _, pattern := range patterns {
		if checkRequired(problems, "source.charsets."+pattern, string(s.Charsets[pattern])) {
			checkChoice(problems, "source.charsets."+pattern, s.Charsets[pattern], UTF8, GBK, Big5, Latin1)
		}
	}
}
