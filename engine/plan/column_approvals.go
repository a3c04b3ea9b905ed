package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
)

// Approvals records which source columns a job knows, and what people decided about later schema changes. The engine only reads it.
type Approvals struct {
	// Baseline lists the source's columns when the job was created. If it is empty, the columns of the first run are used.
	Baseline []string `json:"baseline,omitempty"`
	// Format is the file format that was detected when the job was saved.
	Format FileFormat `json:"format,omitzero"`
	// Shared lists the column rules that the job inherits from its migration. They are not reported as typos if they match no
	// column here.
	Shared []string `json:"shared,omitempty"`
	// Decisions are in the order in which they were made. If a column has several, the last applies.
	Decisions []Decision `json:"decisions,omitempty"`
}

// ChangeKind is how a source column changed.
type ChangeKind string

// The ways in which a source's columns can have changed since the job was saved.
const (
	// Added is a new source column. It is not copied until a person approves it.
	Added ChangeKind = "added"
	// Gone is a column that has disappeared from the source. Runs stop until a person gives its new name, or chooses to write NULL.
	Gone ChangeKind = "gone"
	// Wider is a column whose source type has become wider. Some values may not fit until the target is rebuilt.
	Wider ChangeKind = "wider"
)

// ColumnChange is a change in the source that waits for a decision.
type ColumnChange struct {
	Column  string     `json:"column"`
	Kind    ChangeKind `json:"kind"`
	Type    string     `json:"type,omitempty"`
	Comment string     `json:"comment,omitempty"`
	// Needed is set for a Gone column that the job's key, filter or partitioning uses, so that it cannot be replaced by NULL.
	Needed bool `json:"needed,omitempty"`
	// Finding says whether a new column looks sensitive by its name or comment. Its values have not been read.
	Finding sensitive.Finding `json:"finding,omitzero"`
	// Succeeds is set on a new column if an excluded or masked column has just disappeared, and names that column. The new column
	// may be the same sensitive data under another name.
	Succeeds string `json:"succeeds,omitempty"`
}

// NeedsCare reports whether a new column may be sensitive, either by its name or comment, or because it may be a renamed excluded
// column.
func (c ColumnChange) NeedsCare() bool { return c.Finding.Found() || c.Succeeds != "" }

// Action is what a person chooses to do about a ColumnChange.
type Action string

// The actions. Approve and Ignore apply to a new column. FollowRename and FillWithNull apply to a column that has disappeared.
const (
	Approve      Action = "approve"
	Ignore       Action = "ignore"
	FollowRename Action = "follow"
	FillWithNull Action = "null"
)

// Decision is a person's answer to a ColumnChange.
type Decision struct {
	Column string `json:"column"`
	Action Action `json:"action"`
	// NewName is the source column that FollowRename reads from now on.
	NewName string `json:"new_name,omitempty"`
	// Mask, with Approve or FollowRename, is added to the job's masks. If the job later stops masking an approved column, the
	// approval lapses.
	Mask spec.Mask `json:"mask,omitempty"`
	// By and At are filled in by the server.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
}

// Subject returns the current source name of the column that the decision is about.
func (d Decision) Subject() string { return cmp.Or(d.NewName, d.Column) }

// latest returns the most recent decision for each column, keyed by the column's name in lower case.
func (a Approvals) latest() map[string]Decision {
	decisions := map[string]Decision{}
	for _, decision := range a.Decisions {
		decisions[strings.ToLower(decision.Column)] = decision
	}
	return decisions
}

// GivesNull reports whether a person has chosen to write NULL for a column that has disappeared from the source.
func (a Approvals) GivesNull(name string) bool {
	return a.latest()[strings.ToLower(name)].Action == FillWithNull
}

// Nulls counts the times that a person has chosen to write NULL for a column.
func (a Approvals) Nulls(name string) (times int) {
	for _, decision := range a.Decisions {
		if decision.Action == FillWithNull && strings.EqualFold(decision.Column, name) {
			times++
		}
	}
	return times
}

// Approves reports whether a person has approved copying a new source column.
func (a Approvals) Approves(name string) bool {
	return a.latest()[strings.ToLower(name)].Action == Approve
}

// Ignored lists the new columns that a person has chosen to leave out.
func (a Approvals) Ignored() (names []string) {
	for _, decision := range a.latest() {
		if decision.Action == Ignore {
			names = append(names, decision.Column)
		}
	}
	slices.Sort(names)
	return names
}

// Resolve finds the column that a job means by a name, following the renames that people have confirmed.
func (a Approvals) Resolve(table SourceTable, name string) (SourceColumn, bool) {
	column, ok := table.Column(name)
	if ok {
		return column, true
	}
	decisions := a.latest()
	for range len(decisions) {
		decision := decisions[strings.ToLower(name)]
		if ok || decision.Action != FollowRename {
			break
		}
		name = decision.NewName
		column, ok = table.Column(name)
	}
	return column, ok
}
