package spec

import (
	"maps"
	"slices"

	"github.com/maxsync/maxsync/fault"
)

// Charset is the real encoding of a MySQL column that is declared as latin1, but holds text in another encoding such as GBK.
type Charset string

// The charsets. Latin1 exempts a column that really is latin1 from a wildcard pattern that names another charset.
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
