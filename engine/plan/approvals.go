package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
)

// Approvals is what people have decided about a job's source columns. The engine only reads it.
type Approvals struct {
	// Baseline lists the source's columns when the job was made. If it is empty, the first run's columns stand in.
	Baseline []string `json:"baseline,omitempty"`
	// Format is what the job's files showed of their format when it was saved.
	Format FileFormat `json:"format,omitzero"`
	// Shared lists the rules that a migration gives all its jobs, and that so need not name a column of this table.
	Shared []string `json:"shared,omitempty"`
	// Decisions are in the order made; the last for a column counts.
	Decisions []Decision `json:"decisions,omitempty"`
}

// ChangeKind is how a source column changed.
type ChangeKind string

// The kinds of change.
const (
	// Added is held back until it is approved or ignored.
	Added ChangeKind = "added"
	// Gone stops every run until it is followed to a new name or given NULL.
	Gone ChangeKind = "gone"
	// Wider may have values that do not fit the target, until that is rebuilt.
	Wider ChangeKind = "wider"
)

// ColumnChange is a change in the source that waits for a decision.
type ColumnChange struct {
	Column  string     `json:"column"`
	Kind    ChangeKind `json:"kind"`
	Type    string     `json:"type,omitempty"`
	Comment string     `json:"comment,omitempty"`
	// Needed is set for a column that is gone, if the job's key, filter or partitions rest on it, so that NULL will not do.
	Needed bool `json:"needed,omitempty"`
	// Finding says whether a new column looks sensitive by its name or comment. Its values have not been read.
	Finding sensitive.Finding `json:"finding,omitzero"`
	// Succeeds, for a new column, is an excluded or masked one that has left the source, and that this may be.
	Succeeds string `json:"succeeds,omitempty"`
}

// NeedsCare reports whether there is cause to think that a new column should not be copied as it is.
func (c ColumnChange) NeedsCare() bool { return c.Finding.Found() || c.Succeeds != "" }

// Action answers a ColumnChange.
type Action string

// The actions: two for an added column, two for one that is gone.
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
	// Mask, with Approve or FollowRename, is added to the job's rules. An approval with one lasts only while some mask does.
	Mask spec.Mask `json:"mask,omitempty"`
	// By and At are filled in by the server.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
}

// Subject is the name that the source now has for the column.
func (d Decision) Subject() string { return cmp.Or(d.NewName, d.Column) }

// latest returns the decision that counts for each column, by its name in lower case.
func (a Approvals) latest() map[string]Decision {
	decisions := map[string]Decision{}
	for _, decision := range a.Decisions {
		decisions[strings.ToLower(decision.Column)] = decision
	}
	return decisions
}

// GivesNull reports whether a person has chosen to go on without a column, should it be gone.
func (a Approvals) GivesNull(name string) bool {
	return a.latest()[strings.ToLower(name)].Action == FillWithNull
}

// Approves reports whether a person has let in a new column.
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
