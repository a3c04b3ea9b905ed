package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// State is what a job remembers from one run to the next. Callers store it as JSON and never look inside.
type State struct {
	// Connection is the first name of the job's source, which the digests keep through every rename.
	Connection string `json:"connection,omitempty"`
	// Table is the source table that Baseline, Chosen and Loaded speak of.
	Table string `json:"table,omitempty"`
	// Baseline stands in for Approvals.Baseline where the caller keeps none.
	Baseline []string `json:"baseline,omitempty"`
	Chosen   *choice  `json:"chosen,omitempty"`
	// Inferred holds every column that an inferred table has shown.
	Inferred []plan.SourceColumn `json:"inferred,omitempty"`
	// Target is forgotten when the job is pointed at another table, or the table is dropped.
	Target targetState `json:"target,omitzero"`
	// Former holds the receipts of the tables that the job has left, by name and ID, in case it comes back.
	Former map[string]map[string][]source.Receipt `json:"former,omitempty"`
	// UploadRules hold for the next upload too, even if the table has been dropped.
	UploadRules *uploadRules `json:"upload_rules,omitempty"`
	// Running is a statement that may still be running.
	Running submission `json:"running,omitzero"`
	// Leftovers are staging tables that have yet to be dropped.
	Leftovers []string        `json:"leftovers,omitempty"`
	Script    *scriptProgress `json:"script,omitempty"`
	Swap      *swap           `json:"swap,omitempty"`
}

// KnowingSourceAs returns the state of a job whose source connection has had this name so far.
func (s State) KnowingSourceAs(name string) State {
	s.Connection = cmp.Or(s.Connection, name)
	return s
}

// HasLoaded reports whether a run has filled a column of the target from this source column.
func (s State) HasLoaded(source string) bool {
	return slices.ContainsFunc(s.Target.Loaded, func(column plan.LoadedColumn) bool { return strings.EqualFold(column.Source, source) })
}

// Loaded returns the source column behind each column that the job has written to its target.
func (s State) Loaded() []plan.LoadedColumn { return s.Target.Loaded }

type targetState struct {
	Name string `json:"name,omitempty"`
	// ID is empty from just before the job creates the table until it has seen the result.
	ID      string `json:"id,omitempty"`
	Created bool   `json:"created,omitempty"`
	// Claimed lists the partitions of someone else's table that are the job's to replace; "" is the whole table.
	Claimed []string            `json:"claimed,omitempty"`
	Loaded  []plan.LoadedColumn `json:"loaded,omitempty"`
	// Written has, for each of the target's columns, what the job last began to write to it.
	Written []plan.LoadedColumn `json:"written,omitempty"`
	// Commits are uploads whose commit may have been sent, by runs that are not known to have succeeded.
	Commits []commit `json:"commits,omitempty"`
	Spread  *spread  `json:"spread,omitempty"`
	// Receipts say which files the table holds, by receiptScope.
	Receipts map[string][]source.Receipt `json:"receipts,omitempty"`
	// Repeated is the scheduled time of an unfinished run that has already added its files again, as it was told to.
	Repeated time.Time `json:"repeated,omitzero"`
	// Added is what an unfinished run has added from files, which its next attempt will find loaded.
	Added addition `json:"added,omitzero"`

	// Rules and Layout are digests of the settings that decide which rows the target holds, and in which partitions.
	Rules  string `json:"rules,omitempty"`
	Layout string `json:"layout,omitempty"`
	Manner manner `json:"manner,omitzero"`
	// Server says where the source's connection led, and nothing else of it.
	Server *spec.Connection `json:"server,omitempty"`
	// Reading joins the digests of the files' format and of the rules, which decide what is made of their text.
	Reading string `json:"reading,omitempty"`
	// Nested lists the columns that have been given JSON from files, and InnerRules the rules of the last write.
	Nested     []string `json:"nested,omitempty"`
	InnerRules []string `json:"inner_rules,omitempty"`
	// Times lists the files' time columns that held dates or times, since Loaded lacks those that are not copied.
	Times []string `json:"times,omitempty"`
	Batch *batch   `json:"batch,omitempty"`
	// LoadedUntil is the wall-clock time up to which a window job has loaded.
	LoadedUntil int64 `json:"loaded_until,omitempty"`
	// Reached is the wall-clock time up to which any run, finished or not, may have written rows by their creation time.
	Reached int64 `json:"reached,omitempty"`
	// DoubtedUntil is the wall-clock time up to which the source's rows may lie in other partitions than a window's.
	DoubtedUntil int64 `json:"doubted_until,omitempty"`
	// LatestFiles is the latest scheduled time whose own files a merge has taken.
	LatestFiles time.Time `json:"latest_files,omitzero"`
	// Purged is an unfinished period of a table with no key, some of whose loaded rows have left the source.
	Purged    string         `json:"purged,omitempty"`
	Watermark plan.Watermark `json:"watermark,omitzero"`
	LastFull  time.Time      `json:"last_full,omitzero"`
	// Offsets is what each partition is known to hold beyond the source: kept rows, less rejected ones.
	Offsets map[string]plan.KeySum `json:"offsets,omitempty"`
	// Rejected holds hashes of the keys of rejected rows, which the key check does not read again.
	Rejected []uint64 `json:"rejected,omitempty"`
}

// Restored returns the state to go on from after it has come back from a backup, when the target may be ahead of it.
//
// An old watermark only makes the next run read more. But staged rows may be older than the target's, and an overwrite
// that was in flight no longer shows that a past day's snapshot is this run's own to replace.
func (s State) Restored() State {
	s.Leftovers = slices.Clone(s.Leftovers)
	s.Target.Commits = slices.DeleteFunc(slices.Clone(s.Target.Commits), func(c commit) bool { return c.Overwrite })
	s.discardBatch()
	return s
}

// turnTo forgets what the job knew of its target, except which files that holds.
func (s *State) turnTo(name, id string) {
	if left := s.Target; left.Name != name && len(left.Receipts) > 0 {
		if s.Former == nil {
			s.Former = map[string]map[string][]source.Receipt{}
		}
		s.Former[left.Name+" "+left.ID] = left.Receipts
	}
	s.discardStages()
	s.Target = targetState{Name: name, Receipts: s.Former[name+" "+id]}
	delete(s.Former, name+" "+id)
}

func (s *State) discardBatch() {
	if batch := s.Target.Batch; batch != nil && batch.Stage != "" {
		s.Leftovers = append(s.Leftovers, batch.Stage)
	}
	s.Target.Batch = nil
}

// discardStages gives up all that is on its way to the target.
func (s *State) discardStages() {
	if s.discardBatch(); s.Target.Spread != nil {
		s.Leftovers, s.Target.Spread = append(s.Leftovers, s.Target.Spread.Stage), nil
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

// digest stands for values whose only use is to be compared later.
func digest(values ...any) string {
	data, _ := json.Marshal(values)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}
