package plan

import (
	"slices"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// Holdings is what a job has let into its target: each column with its lineage and mask, and the rules for keys.
type Holdings struct {
	Columns []Holding
	// Rules are as policy.Rules.List gives them.
	Rules []string
}

// Holding is a column of a target.
type Holding struct {
	LoadedColumn
	History
	// Nested is set if it may hold JSON.
	Nested bool
}

// History is what a column of a target may hold besides the values that it was last written with.
type History struct {
	Origins []Origin `json:"origins,omitempty"`
	// Masks are those that older rows were written under. An empty one stands for clear values.
	Masks []spec.Mask `json:"masks,omitempty"`
	// Unmet are rules that the JSON of older rows was not held to.
	Unmet []string `json:"unmet,omitempty"`
	// LooksHashed is set if one of its clear values could pass for a hash.
	LooksHashed bool `json:"looks_hashed,omitempty"`
	// Emptied is set if the column is no longer loaded, and every row has been replaced since. It then holds only NULL.
	Emptied bool `json:"emptied,omitempty"`
}

// AllMasks returns each mask that a row of the column may have.
func (h Holding) AllMasks() []spec.Mask { return append(slices.Clip(h.Masks), h.Mask) }

// ShowsMore reports whether a row may show more of its value than a mask does.
func (h Holding) ShowsMore(mask spec.Mask) bool {
	return slices.ContainsFunc(h.AllMasks(), func(written spec.Mask) bool { return policy.ShowsMore(written, mask) })
}

// Lingering names the target's columns that hold what some rules hide or mask. The source's shape may be zero.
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

// otherNames returns those that a column has been followed from, or to.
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
