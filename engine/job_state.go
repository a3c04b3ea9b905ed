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

// stateVersion is the version of the format in which State is stored. An older version is migrated as it is read.
const stateVersion = 2

// State is what a job remembers from one run to the next. Callers store it as JSON and never look inside.
type State struct {
	// Table is the source table or query that Baseline, Chosen and Target.Loaded describe.
	Table string `json:"table,omitempty"`
	// Baseline lists the source's columns at the first run, so that new columns can be noticed. It is used only by callers that
	// store no Approvals.Baseline, such as `maxsync exec`.
	Baseline []string `json:"baseline,omitempty"`
	Chosen   *choice  `json:"chosen,omitempty"`
	// Inferred holds every column seen so far in a source that has no fixed schema, such as a MongoDB collection.
	Inferred []plan.SourceColumn `json:"inferred,omitempty"`
	// Target is forgotten when the job is pointed at another table, or the table is dropped.
	Target targetState `json:"target,omitzero"`
	// Former keeps the ledger of each earlier target, by name and ID, so that nothing is added twice if the job is pointed back at
	// it.
	Former map[string]load.Ledger `json:"former,omitempty"`
	// UploadRules are the masks and exclusions of the last upload. They also apply to the next one, even if the table has been
	// dropped.
	UploadRules uploadRules     `json:"upload_rules,omitzero"`
	Pending     publish.Pending `json:"pending,omitzero"`
	// Script is how far the last run of a SQL job got, if it has not succeeded. Overtaken has the same for earlier runs, which wait
	// for their retry while other dates run.
	Script    *scriptProgress   `json:"script,omitempty"`
	Overtaken []*scriptProgress `json:"overtaken,omitempty"`
	// Legacy is the part of a first-version state that cannot be migrated without the job's settings. See bind.
	Legacy *legacySettings `json:"unbound,omitempty"`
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
	// SpentNulls is as in plan.Input.
	SpentNulls map[string]int `json:"spent_nulls,omitempty"`
	// Times names the files' time columns that held dates rather than numbers. Loaded cannot tell, since a time column need not be
	// copied.
	Times []string `json:"times,omitempty"`
	// Spellings records how the loaded files write their dates and numbers (day or month first, for example), where their values
	// proved it.
	Spellings []plan.Spelling `json:"spellings,omitempty"`
	// EventFormat is the format that an intake's events were found to have.
	EventFormat plan.FileFormat `json:"event_format,omitzero"`
	Partitions  owners          `json:"partitions,omitempty"`
	// Covered is the latest business date whose rows may be in the target although the ledger of appends does not list it, as when
	// the job was a merge before.
	Covered string `json:"covered,omitempty"`
	// Unhashed is set if the target has rows of files from a release that kept no hashes of them. A job that cannot download those
	// rows then goes on, as it did under that release.
	Unhashed bool `json:"unhashed,omitempty"`
	// Edits counts the marker tables that the job knows of. See editMarkers.
	Edits int `json:"edits,omitempty"`
	// Restored is set from a restore until the job next replaces or compares rows.
	Restored bool          `json:"restored,omitempty"`
	Asked    *question     `json:"asked,omitempty"`
	Journal  load.Journal  `json:"journal,omitzero"`
	Progress mode.Progress `json:"progress,omitzero"`
	Health   Health        `json:"health,omitzero"`
	Checks   check.Memory  `json:"checks,omitzero"`
	// Rebuilt takes effect once the rebuilt table in Pending.Swap has replaced the target. Scrubbed names the columns that the last
	// rebuild removed or masked.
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

// HoldsOldRows reports whether a job's target may hold rows that no later run would write again.
func (s State) HoldsOldRows() bool {
	stored := s.Target.Contract
	return stored != nil && (stored.Keeps() || stored.Adds())
}

// HasAdded reports whether an append at a time, in the job's zone, would add rows that an earlier run has added.
func (s State) HasAdded(job spec.Job, at time.Time, scheduled bool) bool {
	return s.Target.Journal.Ledger.HasAdded(job, at, scheduled)
}

// WithAdded returns the state with appends at these times entered in its ledger. It is for the upgrade from releases that kept them
// only in the run history.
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

// switchTarget starts the state of another target table, which is zero if it does not exist. Only the ledger of the old target is kept.
func (s *State) switchTarget(name string, table plan.TargetTable) {
	left, ledger, id := s.Target, s.Target.Journal.Close(), table.ID
	if left.Name != name && len(ledger.Receipts)+len(ledger.Added) > 0 {
		if s.Former == nil {
			s.Former = map[string]load.Ledger{}
		}
		s.Former[left.Name+" "+left.ID] = ledger
	}
	s.Target.Journal.Discard(&s.Pending)
	s.Target = targetState{Name: name, Journal: load.Journal{Ledger: s.Former[name+" "+id]}}
	// An unknown table that has rows may be the old target, renamed or copied. Files can be compared with its rows, but dates
	// cannot, so the old target's added dates are assumed to be in it.
	if _, known := s.Former[name+" "+id]; !known && table.Bytes > 0 {
		s.Target.Journal.Ledger.Added, s.Target.Covered = slices.Clone(ledger.Added), left.Covered
	}
	delete(s.Former, name+" "+id)
}

// forgetSourceTable clears what is remembered about the source's columns. It keeps the type of MongoDB's _id if the target keeps
// deleted rows, because that type decides how ids are written as text, and old rows must still match.
func (s *State) forgetSourceTable(ofDocuments bool) {
	known := &s.Target
	goes := func(column string) bool {
		return column != "_id" || !ofDocuments || known.Contract == nil || !known.Contract.Keeps()
	}
	known.Loaded = slices.DeleteFunc(known.Loaded, func(column plan.LoadedColumn) bool { return goes(column.Source) })
	s.Inferred = slices.DeleteFunc(s.Inferred, func(column plan.SourceColumn) bool { return goes(column.Name) })
	s.Baseline, s.Chosen, known.Times = nil, nil, nil
}

// follow updates the recorded columns to match the table. It applies the renames that took effect, and forgets columns that were
// dropped, so that a column which is added again is filled again.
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
