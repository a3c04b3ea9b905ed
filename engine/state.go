package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
)

// stateVersion counts the forms that State has been stored in. An older one is migrated as it is read.
const stateVersion = 2

// State is what a job remembers from one run to the next. Callers store it as JSON and never look inside.
type State struct {
	// Table is the source table that Baseline, Chosen and Loaded speak of.
	Table string `json:"table,omitempty"`
	// Baseline stands in for Approvals.Baseline where the caller keeps none.
	Baseline []string `json:"baseline,omitempty"`
	Chosen   *choice  `json:"chosen,omitempty"`
	// Inferred holds every column that an inferred table has shown.
	Inferred []plan.SourceColumn `json:"inferred,omitempty"`
	// Target is forgotten when the job is pointed at another table, or the table is dropped.
	Target targetState `json:"target,omitzero"`
	// Former holds the ledgers of the tables that the job has left, by name and ID, in case it comes back.
	Former map[string]load.Ledger `json:"former,omitempty"`
	// UploadRules hold for the next upload too, even if the table has been dropped.
	UploadRules uploadRules     `json:"upload_rules,omitzero"`
	Pending     publish.Pending `json:"pending,omitzero"`
	Script      *scriptProgress `json:"script,omitempty"`
	// Unbound is the part of a first-version state that can be migrated only beside its job.
	Unbound *unbound `json:"unbound,omitempty"`
}

type targetState struct {
	Name string `json:"name,omitempty"`
	// ID is empty from just before the job creates the table until it has seen the result.
	ID      string `json:"id,omitempty"`
	Created bool   `json:"created,omitempty"`
	// Adopted is set once the job has been let into a table that held someone else's rows.
	Adopted  bool               `json:"adopted,omitempty"`
	Contract *contract.Contract `json:"contract,omitempty"`
	// Layout is a digest of the names of the table's columns, in order, as a run last saw or left them.
	Layout string `json:"column_layout,omitempty"`
	// Renaming has the columns whose new names may not have taken effect yet.
	Renaming []plan.Rename       `json:"renaming,omitempty"`
	Loaded   []plan.LoadedColumn `json:"loaded,omitempty"`
	// Times lists the files' time columns that held dates or times, since Loaded lacks those that are not copied.
	Times []string `json:"times,omitempty"`
	// Spellings are those that the values of the loaded files have proved.
	Spellings []plan.Spelling `json:"spellings,omitempty"`
	// EventFormat is the format that an intake's events were found to have.
	EventFormat plan.FileFormat `json:"event_format,omitzero"`
	Partitions  tenures         `json:"partitions,omitempty"`
	// Covered is the latest business date of which rows may have been loaded that the ledger does not show.
	Covered string `json:"covered,omitempty"`
	// Edits counts the editMarks that the job knows of.
	Edits int `json:"edits,omitempty"`
	// Restored is set from a restore until the job next replaces or compares rows.
	Restored bool          `json:"restored,omitempty"`
	Asked    *question     `json:"asked,omitempty"`
	Journal  load.Journal  `json:"journal,omitzero"`
	Progress mode.Progress `json:"progress,omitzero"`
	Health   Health        `json:"health,omitzero"`
	Checks   check.Memory  `json:"checks,omitzero"`
	// Rebuilt waits for Pending.Swap. Scrubbed names the columns that lingered before the last rebuild.
	Rebuilt  *rebuilt `json:"rebuilt,omitempty"`
	Scrubbed []string `json:"scrubbed,omitempty"`
}

// MarshalJSON adds the version.
func (s State) MarshalJSON() ([]byte, error) {
	type plain State
	return json.Marshal(struct {
		Version int `json:"version"`
		plain
	}{stateVersion, plain(s)})
}

// UnmarshalJSON reads a state of any released version.
func (s *State) UnmarshalJSON(data []byte) error {
	type plain State
	var stored struct{ Version int }
	switch err := json.Unmarshal(data, &stored); {
	case err != nil:
		return err
	case stored.Version > stateVersion:
		return fmt.Errorf("the job's state is of version %d, which a later MaxSync has written", stored.Version)
	case stored.Version < stateVersion:
		return s.migrate(data)
	}
	*s = State{}
	return json.Unmarshal(data, (*plain)(s))
}

// HasLoaded reports whether a run has filled a column of the target from this source column.
func (s State) HasLoaded(source string) bool {
	return slices.ContainsFunc(s.Target.Loaded, func(column plan.LoadedColumn) bool { return strings.EqualFold(column.Source, source) })
}

// Loaded returns the source column behind each column that the job has written to its target.
func (s State) Loaded() []plan.LoadedColumn { return s.Target.Loaded }

// Health says what is known of how the target compares with its source.
func (s State) Health() Health {
	health := s.Target.Health
	health.ComparedAt = s.Target.Progress.ComparedAt
	return health
}

// HasAdded reports whether an append at a time, in the job's zone, would add rows that an earlier run has added.
func (s State) HasAdded(job spec.Job, at time.Time, scheduled bool) bool {
	return s.Target.Journal.Ledger.HasAdded(job, at, scheduled)
}

// WithAdded enters in the ledger the appends that an earlier release recorded elsewhere.
func (s State) WithAdded(times ...time.Time) State {
	ledger := &s.Target.Journal.Ledger
	ledger.Added = slices.Clip(ledger.Added)
	for _, at := range times {
		ledger.Added = append(ledger.Added, load.Entry{ScheduledAt: at.Unix()})
	}
	return s
}

// Restored returns the state to go on from after it has come back from a backup, when the target may be ahead of it.
//
// Staged rows may be older than the target's, and an overwrite that was in flight no longer shows that a past day's
// snapshot is this run's own to replace. An append stays, since it is made so that it cannot land twice.
func (s State) Restored() State {
	journal := &s.Target.Journal
	s.Pending.Leftovers = slices.Clone(s.Pending.Leftovers)
	if journal.Current != nil && !journal.Current.Adds {
		journal.Discard(&s.Pending)
	}
	if current := journal.Current; current != nil && current.Merge != nil {
		journal.Current = new(*current)
		journal.Current.Merge = new(*current.Merge)
		journal.Current.Merge.Unsent = false
	}
	journal.Unreported = slices.DeleteFunc(slices.Clone(journal.Unreported), func(done *load.Load) bool { return !done.Adds })
	s.Target.Progress.Recompare, s.Target.Progress.Reached, s.Target.Asked, s.Target.Restored = true, 0, nil, true
	return s
}

func targetName(job spec.Job, target spec.Connection) string {
	return strings.ToLower(target.Project + "." + target.Schema + "." + job.Target.Table)
}

// turnTo forgets what the job knew of its target, except what it has added to that. The table is zero if there is none.
func (s *State) turnTo(name string, table plan.TargetTable) {
	left, ledger, id := s.Target, s.Target.Journal.Close(), table.ID
	if left.Name != name && len(ledger.Receipts)+len(ledger.Added) > 0 {
		if s.Former == nil {
			s.Former = map[string]load.Ledger{}
		}
		s.Former[left.Name+" "+left.ID] = ledger
	}
	s.Target.Journal.Discard(&s.Pending)
	s.Target = targetState{Name: name, Journal: load.Journal{Ledger: s.Former[name+" "+id]}}
	// A table with rows may be the one that was left, renamed or copied. It can say which files it holds, but not which dates.
	if _, known := s.Former[name+" "+id]; !known && table.Bytes > 0 {
		s.Target.Journal.Ledger.Added, s.Target.Covered = slices.Clone(ledger.Added), left.Covered
	}
	delete(s.Former, name+" "+id)
}

// follow brings what is known of the target's columns into line with the table: those that were renamed, and those that
// have left it, so that one which is added again is filled again.
func (t *targetState) follow(table plan.TargetTable) {
	isGone := func(name string) bool { return table.ColumnIndex(name) < 0 }
	renames := slices.DeleteFunc(t.Renaming, func(rename plan.Rename) bool { return !isGone(rename.From) || isGone(rename.To) })
	for i, column := range t.Loaded {
		if at := slices.IndexFunc(renames, func(rename plan.Rename) bool { return rename.From == column.Target }); at >= 0 {
			t.Loaded[i].Target = renames[at].To
		}
	}
	t.Loaded, t.Renaming = slices.DeleteFunc(t.Loaded, func(column plan.LoadedColumn) bool { return isGone(column.Target) }), nil
	if t.Contract != nil {
		t.Contract = t.Contract.Renamed(renames)
		t.Contract.Columns = slices.DeleteFunc(t.Contract.Columns, func(column contract.Column) bool { return isGone(column.Target) })
	}
}

// clone lets a run change its state while the caller still holds the one that it passed in or was given.
func (s State) clone() (copied State, err error) {
	data, err := json.Marshal(s)
	if err == nil {
		err = json.Unmarshal(data, &copied)
	}
	return copied, err
}
