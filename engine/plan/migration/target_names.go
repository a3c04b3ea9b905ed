package migration

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

var (
	unfitForTable = regexp.MustCompile(`[^a-z0-9_]+`)
	unfitForJob   = regexp.MustCompile(`[^\pL\pN_.-]`)
	foreign       = regexp.MustCompile(`[^\x00-\x7f]`)
)

// fingerprint returns a short hash of a table's name. It distinguishes names that become equal once invalid characters are
// replaced.
func fingerprint(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:3])
}

func withFingerprint(stem, name string) string {
	return strings.TrimLeft(strings.TrimRight(stem, "_")+"_"+fingerprint(name), "_")
}

// stemOf converts a source name to the text that replaces {table} or {database} in a target's name: Order-Items becomes
// order_items. A name with non-ASCII characters also gets a hash.
func stemOf(name string) string {
	stem := unfitForTable.ReplaceAllString(strings.ToLower(name), "_")
	if foreign.MatchString(name) {
		return withFingerprint(stem, name)
	}
	return stem
}

// assignStems gives each table a unique stem, the text that replaces {table} in its target's name. Existing jobs keep their stems,
// and names that are already valid come next, so that a new table never takes over an old table's target.
func (p *Plan) assignStems() {
	// Track source names too: two that differ only in case would otherwise get the same job name.
	stems, names := map[string]bool{}, map[string]bool{}
	take := func(name, stem string) string {
		stems[stem], names[strings.ToLower(name)] = true, true
		return stem
	}
	for name, member := range p.Members {
		take(name, member.Stem)
	}
	for _, table := range p.Tables {
		if table.Member != nil {
			table.Stem = table.Member.Stem
		} else if stemOf(table.Name) == table.Name && !stems[table.Name] {
			table.Stem = take(table.Name, table.Name)
		}
	}
	for _, table := range p.Tables {
		if table.Stem != "" {
			continue
		}
		stem := stemOf(table.Name)
		if stems[stem] || names[strings.ToLower(table.Name)] {
			stem = withFingerprint(stem, table.Name)
		}
		table.Stem = take(table.Name, stem)
	}
}

func (p *Plan) targetName(table *Table) string {
	name := p.Definition.TargetTable(stemOf(p.Source.Database), table.Stem)
	if name[0] < 'a' || name[0] > 'z' {
		name = "t_" + name
	}
	if len(name) > spec.MaxIdentifierBytes {
		return withFingerprint(name[:spec.MaxIdentifierBytes-7], table.Name)
	}
	return name
}

// jobName returns "migration.table" as the name of a table's job. If the table's name is invalid there, or not unique, it is
// adapted in the same way as the target's name.
func (p *Plan) jobName(table *Table) string {
	name := unfitForJob.ReplaceAllString(table.Name, "_")
	if table.Stem != stemOf(table.Name) {
		name = withFingerprint(name, table.Name)
	} else if name != table.Name {
		name = table.Stem
	}
	return p.Definition.Name + "." + name
}
