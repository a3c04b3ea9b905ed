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

// fingerprint tells apart names that are alike once they have been made legal.
func fingerprint(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:3])
}

func withFingerprint(stem, name string) string {
	return strings.TrimLeft(strings.TrimRight(stem, "_")+"_"+fingerprint(name), "_")
}

// stemOf returns what stands for a name in a target's name.
func stemOf(name string) string {
	stem := unfitForTable.ReplaceAllString(strings.ToLower(name), "_")
	if foreign.MatchString(name) {
		return withFingerprint(stem, name)
	}
	return stem
}

// assignStems gives each table a stem of its own. A table keeps the one that it has, and next come those whose names
// need no change, so a new table never takes an old one's target.
func (p *Plan) assignStems() {
	// Names are taken too, since two that differ only in case would give their jobs one name.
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

// jobName is the migration's name, a dot and the table's. Where that would not tell the table from another, it ends as
// the table's stem does.
func (p *Plan) jobName(table *Table) string {
	name := unfitForJob.ReplaceAllString(table.Name, "_")
	if table.Stem != stemOf(table.Name) {
		name = withFingerprint(name, table.Name)
	} else if name != table.Name {
		name = table.Stem
	}
	return p.Definition.Name + "." + name
}
