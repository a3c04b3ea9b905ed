package contract

import (
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
)

// Holding returns the source and the masks of the values that the column holds, for finding values that today's exclude, mask and
// protect rules hide.
func (c Column) Holding() plan.Holding {
	return plan.Holding{LoadedColumn: c.LoadedColumn, History: c.History, Nested: c.Nested}
}

// Holdings returns the Holding of each column, and the exclude, mask and protect rules under which they were written. The contract may
// be nil.
func (c *Contract) Holdings() (held plan.Holdings) {
	if c == nil {
		return held
	}
	for _, column := range c.Columns {
		held.Columns = append(held.Columns, column.Holding())
	}
	held.Rules = c.Rules
	return held
}

// inherit copies from the previous contract what is known about the column's loaded values: their earlier masks, and the exclude, mask
// and protect rules that were never applied to them. listed holds the rules of the previous contract.
func (c *Column) inherit(before Column, listed []string, rules policy.Rules) {
	c.Masks = slices.DeleteFunc(slices.Clone(before.Holding().AllMasks()), func(mask spec.Mask) bool { return mask == c.Mask })
	c.Masks = slices.Compact(slices.Sorted(slices.Values(c.Masks)))
	if c.LooksHashed, c.Watched = before.LooksHashed, before.Watched; before.Nested {
		c.Unmet = rules.Unmet(listed, before.Unmet)
	}
	if before.Source == c.Source {
		c.Screened, c.Findings = before.Screened, before.Findings
	}
}

// IsStale reports whether older rows of the column may hold values, or JSON keys, that the job now masks or excludes.
func (c Column) IsStale() bool {
	hasUnruledKeys := c.Mask == "" && len(c.Unmet) > 0
	return !c.Emptied && (c.Holding().ShowsMore(c.Mask) || hasUnruledKeys)
}

// Replaced records that every row of the target has been rewritten under today's exclude, mask and protect rules.
func (c *Contract) Replaced() {
	for i := range c.Columns {
		if column := &c.Columns[i]; !column.Left {
			column.Masks, column.Unmet = nil, nil
		}
	}
}

// Overwritten records that the columns which are no longer loaded are now NULL in every row.
func (c *Contract) Overwritten() {
	for i := range c.Columns {
		c.Columns[i].Emptied = c.Columns[i].Left
	}
}
