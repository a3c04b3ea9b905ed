package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// Holdings describes the data that a job has already written to its target: each column with its lineage and mask, and the rules
// that were applied to JSON keys. It is used to find loaded values that newer column rules exclude or mask.
type Holdings struct {
	Columns []Holding
	// Rules are the exclusions and masks in force at the last write, in the format of policy.Rules.List.
	Rules []string
}

// Holding is one loaded column of a target, with what older rows may still contain.
type Holding struct {
	LoadedColumn
	History
	// Nested is set if the column may contain JSON.
	Nested bool
}

// History describes what the older rows of a target column may contain, if they were written under other exclude, mask and protect
// rules than the latest rows.
type History struct {
	Origins []Origin `json:"origins,omitempty"`
	// Masks lists the masks that older rows were written with. An empty Mask means that some rows are not masked.
	Masks []spec.Mask `json:"masks,omitempty"`
	// Unmet lists the exclude, mask and protect rules that were not applied to the JSON in older rows.
	Unmet []string `json:"unmet,omitempty"`
	// LooksHashed is set if an unmasked value in the column has the form of a hash, so that hashed and unhashed rows cannot be told
	// apart.
	LooksHashed bool `json:"looks_hashed,omitempty"`
	// Emptied is set if the column is no longer loaded, and every row has been replaced since. It then holds only NULL.
	Emptied bool `json:"emptied,omitempty"`
}

// AllMasks returns each mask that a row of the column may have.
func (h Holding) AllMasks() []spec.Mask { return append(slices.Clip(h.Masks), h.Mask) }

// ShowsMore reports whether any loaded row of the column may reveal characters that the given mask would hide.
func (h Holding) ShowsMore(mask spec.Mask) bool {
	return slices.ContainsFunc(h.AllMasks(), func(written spec.Mask) bool { return policy.ShowsMore(written, mask) })
}

// Lingering names the target columns that still contain values which the given column rules hide or mask. shape is the source's current
// schema, and may be zero.
func (h Holdings) Lingering(rules policy.Rules, approvals Approvals, shape SourceTable) (names []string) {
	for _, held := range h.Columns {
		column, found := shape.Column(held.Source)
		if !found {
			column = SourceColumn{Name: held.Source, Origins: held.Origins}
		}
		verdict := rules.Decide(column.Lineage())
		for _, name := range approvals.otherNames(held.Source) {
			verdict = verdict.Or(rules.Of(name))
		}
		hasUnruledKeys := held.Nested && verdict.Mask == "" && len(rules.Unmet(h.Rules, held.Unmet)) > 0
		isRuledOut := verdict.Hidden() || held.ShowsMore(verdict.Mask) || hasUnruledKeys
		if isRuledOut && !held.Emptied {
			names = append(names, held.Target)
		}
	}
	return names
}

// otherNames returns every earlier and later name of a column, according to the renames that people have confirmed.
func (a Approvals) otherNames(column string) []string {
	names := []string{column}
	for grown := true; grown; {
		grown = false
		for _, decision := range a.Decisions {
			if decision.Action == FollowRename && containsFold(names, decision.Column) != containsFold(names, decision.NewName) {
				names, grown = append(names, decision.Column, decision.NewName), true
			}
		}
	}
	return names[1:]
}
