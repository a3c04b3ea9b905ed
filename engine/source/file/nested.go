package file

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

const (
	maxNesting = 32
	// maxKnownPaths bounds what is remembered of objects that use data as their keys.
	maxKnownPaths = 10_000
)

// censor applies a job's exclusions and masks inside nested JSON, for one goroutine.
type censor struct {
	*Source
	rules map[string]nestedRule
	// outerMask is that of the value being written, which is put on it as a whole.
	outerMask spec.Mask
}

type nestedRule struct {
	hidden bool
	kind   spec.Mask
	mask   func([]byte) []byte
}

// newCensor returns nil if there are no rules.
func (s *Source) newCensor() *censor {
	if len(s.selection.Exclude)+len(s.selection.Mask)+len(s.connection.Protect) == 0 {
		return nil
	}
	return &censor{Source: s, rules: map[string]nestedRule{}}
}

func (c *censor) ruleFor(path string) nestedRule {
	rule, known := c.rules[path]
	if known {
		return rule
	}
	// As for a column, a rule holds under any spelling of a name.
	leaf := strings.LastIndexByte(path, '.') + 1
	var mask spec.Mask
	for _, name := range append([]string{path, keyOf(path), keyOf(path[:leaf]) + plan.ColumnName(path[leaf:])}, c.ruledSpellings(path[leaf:])...) {
		rule.hidden = rule.hidden || c.isProtected(name) || plan.IsHidden(c.selection.Source, plan.SourceColumn{Name: name})
		mask = cmp.Or(mask, plan.MaskOf(c.selection.Source, name))
	}
	if mask != "" && c.selection.NewMasker != nil {
		rule.kind, rule.mask = mask, c.selection.NewMasker(mask)
	} else if mask != "" {
		rule.hidden = true
	}
	if len(c.rules) < maxKnownPaths {
		c.rules[path] = rule
	}
	return rule
}

// ruledPaths lists the keys that have been met, and that are hidden or masked.
func (c *censor) ruledPaths() (paths []string) {
	for path, rule := range c.rules {
		if rule.hidden || rule.mask != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// tellOfRuled shows what the list of columns cannot.
func (s *Source) tellOfRuled(paths []string) {
	const most = 50
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > most {
		paths = append(paths[:most], "…")
	}
	if len(paths) > 0 {
		s.remark("Masked or left out inside JSON: %s.", strings.Join(paths, ", "))
	}
}

// rewrite appends a compact JSON value without what is hidden. It returns nil if the value nests too deeply.
func (c *censor) rewrite(dst, raw []byte, path string, depth int) []byte {
	if raw[0] != '{' && raw[0] != '[' {
		return append(dst, raw...)
	} else if depth == maxNesting {
		return nil
	}
	dst = append(dst, raw[0])
	for rest, first := raw[1:], len(dst); len(rest) > 1; {
		key, inner, rule := rest[:0], path, nestedRule{}
		if raw[0] == '{' {
			key = rest[:stringEnd(rest)+1]
			inner = path + "." + string(jsonText(key[:len(key)-1]))
			rule = c.ruleFor(inner)
		}
		item := rest[len(key):]
		item = item[:valueEnd(item)]
		if rest = rest[len(key)+len(item)+1:]; rule.hidden {
			continue
		}
		if len(dst) > first {
			dst = append(dst, ',')
		}
		if dst = append(dst, key...); rule.mask == nil || item[0] == 'n' || rule.kind == c.outerMask {
			dst = c.rewrite(dst, item, inner, depth+1)
		} else {
			dst = c.appendMasked(dst, item, inner, depth+1, rule)
		}
		if dst == nil {
			return nil
		}
	}
	return append(dst, raw[len(raw)-1])
}

func (c *censor) appendMasked(dst, item []byte, path string, depth int, rule nestedRule) []byte {
	if item[0] == '"' {
		item = jsonText(item)
	} else if outer := c.outerMask; rule.kind != spec.Hash {
		// The ends that the mask keeps must not show what another rule hides there.
		c.outerMask = rule.kind
		item = c.rewrite(nil, item, path, depth)
		if c.outerMask = outer; item == nil {
			return nil
		}
	}
	quoted, _ := json.Marshal(string(rule.mask(item)))
	return append(dst, quoted...)
}
