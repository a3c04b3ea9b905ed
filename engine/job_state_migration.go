package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// stateV1 is the first format of a job's state, which had no version number. It lists only the fields that the migration needs.
type stateV1 struct {
	Table    string
	Baseline []string
	Chosen   *struct {
		choice
		For string
	}
	Inferred    []plan.SourceColumn
	Former      map[string]map[string][]source.Receipt
	UploadRules *uploadRules `json:"upload_rules"`
	Script      *scriptProgress
	publish.Pending
	Target struct {
		Name, ID        string
		Created         bool
		Claimed, Times  []string
		Nested          []string
		Loaded, Written []plan.LoadedColumn
		Receipts        map[string][]source.Receipt
		Commits         []loadV1
		Spread, Batch   *loadV1
		Added           loadV1
		Repeated        time.Time
		Layout          string
		Manner          settingsV1
		InnerRules      []string  `json:"inner_rules"`
		LoadedUntil     int64     `json:"loaded_until"`
		DoubtedUntil    int64     `json:"doubted_until"`
		LatestFiles     time.Time `json:"latest_files"`
		LastFull        time.Time `json:"last_full"`
		Watermark       struct{ Newest time.Time }
	}
}

type settingsV1 struct {
	Mode      spec.Mode
	Keeps     bool
	Key       []string
	Zone      string
	Spellings map[string]string
}

// loadV1 is an unfinished write in the first format. Before is one row count, or for a staged append a count for each partition.
type loadV1 struct {
	UploadID    string `json:"upload_id"`
	Partition   spec.Partition
	Overwrite   bool
	Before      json.RawMessage
	After       map[string]int64
	Stage       string
	Columns     []string
	ScheduledAt time.Time `json:"scheduled_at"`
	ReadAt      time.Time `json:"read_at"`
	Counts      Counts
	Delivery    *load.Files
	Landed      bool
}

// legacySettings holds what the first format stored only as digests of the job's settings. bind converts it once the job is at hand.
type legacySettings struct {
	ChosenFor string     `json:"chosen_for,omitempty"`
	Layout    string     `json:"layout,omitempty"`
	Manner    settingsV1 `json:"manner"`
	// OwnsAll is set if every partition of the target was the job's own.
	OwnsAll bool `json:"owns_all,omitempty"`
}

func (s *State) migrate(data []byte) error {
	var old stateV1
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	t := old.Target
	*s = State{
		Table: old.Table, Baseline: old.Baseline, Inferred: old.Inferred, Pending: old.Pending, Script: old.Script,
		Former: map[string]load.Ledger{},
	}
	s.Target = targetState{
		Name: t.Name, ID: t.ID, Created: t.Created, Adopted: slices.Contains(t.Claimed, ""),
		Loaded: t.Loaded, Times: t.Times, Partitions: owners{}, Unhashed: len(t.Receipts) > 0,
		// The first format has no count of rejected rows, so assume many: rows that were tolerated before must not fail the next
		// run.
		Progress: mode.Progress{
			ComparedAt: t.LastFull, Watermark: t.Watermark.Newest, LoadedUntil: t.LoadedUntil, Reached: t.LoadedUntil,
			PlacedSince: t.DoubtedUntil, LatestDate: t.LatestFiles,
			Rejected: math.MaxInt32,
		},
	}
	for name, receipts := range old.Former {
		s.Former[name] = load.Ledger{Receipts: receipts}
	}
	for _, claimed := range t.Claimed {
		partition, _ := spec.ParsePartition(claimed)
		s.Target.Partitions[publish.NameOf(partition)] = own
	}
	s.migrateLoads(old)
	s.UploadRules.Mask = map[string]spec.Mask{}
	stored := &contract.Contract{Rules: t.InnerRules}
	for _, column := range t.Written {
		// A column that the job still loads has an identical entry in Loaded.
		left := !slices.Contains(t.Loaded, column)
		stored.Columns = append(stored.Columns, contract.Column{
			LoadedColumn: column, Left: left, Nested: slices.Contains(t.Nested, column.Target), Spelling: t.Manner.Spellings[column.Target],
		})
		if column.Mask != "" {
			s.UploadRules.Mask[column.Source] = column.Mask
		}
	}
	if s.UploadRules = *cmp.Or(old.UploadRules, &s.UploadRules); len(t.Written) > 0 {
		s.Target.Contract = stored
	}
	if old.Chosen != nil || s.Target.Contract != nil {
		s.Legacy = &legacySettings{Layout: t.Layout, Manner: t.Manner, OwnsAll: t.Created || s.Target.Adopted || t.LoadedUntil != 0}
	}
	if old.Chosen != nil {
		s.Chosen, s.Legacy.ChosenFor = &old.Chosen.choice, old.Chosen.For
	}
	return nil
}

func (s *State) migrateLoads(old stateV1) {
	t, journal := old.Target, &s.Target.Journal
	journal.Ledger.Receipts = t.Receipts
	loadOf := func(v1 loadV1) *load.Load {
		return &load.Load{
			Phase: load.Publishing, Input: load.Input{ScheduledAt: v1.ScheduledAt, Files: v1.Delivery},
			ReadAt: v1.ReadAt, Counts: v1.Counts, Adds: !v1.Overwrite,
		}
	}
	if !t.Added.ScheduledAt.IsZero() {
		done := loadOf(t.Added)
		done.Input.Files = &load.Files{Again: t.Repeated.Equal(t.Added.ScheduledAt)}
		journal.Unreported = append(journal.Unreported, done)
	}
	for _, v1 := range t.Commits {
		migrated := loadOf(v1)
		if v1.UploadID != "" {
			migrated.Commit = &publish.Commit{UploadID: v1.UploadID, Partition: v1.Partition, Overwrite: v1.Overwrite}
			_ = json.Unmarshal(v1.Before, &migrated.Commit.Before)
			migrated.Commit.After = migrated.Commit.Before + v1.Counts.Written
		}
		if v1.Landed {
			journal.Unreported = append(journal.Unreported, migrated)
		} else {
			journal.Current = migrated
		}
	}
	if v1 := t.Spread; v1 != nil {
		merge := &publish.Merge{Stage: &publish.Stage{Name: v1.Stage, Made: true}, Rows: v1.Counts.Written}
		var before map[string]int64
		_ = json.Unmarshal(v1.Before, &before)
		for _, name := range slices.Sorted(maps.Keys(v1.After)) {
			merge.Partitions = append(merge.Partitions, publish.Rewrite{Name: name, Before: before[name], After: v1.After[name]})
		}
		for _, name := range v1.Columns {
			merge.Stage.Columns = append(merge.Stage.Columns, plan.TargetColumn{Name: name})
		}
		journal.Current = loadOf(*v1)
		journal.Current.Merge = merge
	}
	// The next comparison does what a staged merge had left to do.
	if t.Batch != nil && t.Batch.Stage != "" {
		s.Pending.Leftovers, s.Target.Progress.Recompare = append(s.Pending.Leftovers, t.Batch.Stage), true
	}
}

// bind builds the contract of a first-version state from the job's settings. It assumes that the job was not edited since its last
// run, except where the old state shows otherwise. finishMigration does the rest.
func (s *State) bind(job spec.Job, from spec.Connection, zone *time.Location) {
	old, stored := s.Legacy, s.Target.Contract
	if old == nil || stored != nil && stored.Settings != nil {
		return
	}
	if s.Chosen != nil && old.ChosenFor == load.InputID(job.Mode, job.Key, job.Created, job.Updated) {
		s.Chosen.For = declaredIn(job)
	}
	if stored == nil {
		s.Legacy = nil
		return
	}
	job = s.Chosen.applyTo(job)
	bound := contract.OfJob(job, from, zone)
	bound.Columns, bound.Key, bound.Zone = stored.Columns, old.Manner.Key, cmp.Or(old.Manner.Zone, bound.Zone)
	for i, column := range bound.Columns {
		bound.Columns[i].Expression = job.Source.Computed[column.Source]
	}
	// The first version applied no exclude, mask or protect rules inside the JSON of MySQL columns, and recorded its rules only for files.
	if from.Driver().Declared || from.Type.HoldsFiles() && old.Manner.Mode != "" {
		bound.Rules = stored.Rules
	}
	if old.Manner.Mode != "" {
		bound.Mode, bound.Deletes = old.Manner.Mode, spec.RemoveDeleted
		if old.Manner.Keeps {
			bound.Deletes = spec.KeepDeleted
		}
	}
	byTime := !slices.Contains([]string{"", "merged", "copied"}, old.Layout)
	hasOtherPeriods := byTime && old.Layout != load.InputID(job.Created.Column, job.PartitionBy.Period, bound.Zone)
	if old.Layout != "" && (byTime != bound.ByTime || hasOtherPeriods) {
		bound.Settings["partition_by"], bound.ByTime, bound.Partitioned = "unknown", byTime, !byTime && bound.ByTime
	}
	// Earlier releases trusted the update time, so rows may have changed unnoticed. The next merge compares every row.
	s.Target.Progress.Recompare = s.Target.Progress.Recompare || !mode.Of(job).KeyInPartition
	s.Target.Contract = &bound
}

// finishMigration completes a first-version state with what only a plan and the target can tell: the key, and the partitions that
// the job owns.
func (r *run) finishMigration(ctx context.Context) error {
	old, known := r.state.Legacy, &r.state.Target
	if old == nil || known.Contract == nil {
		r.state.Legacy = nil
		return nil
	}
	if old.Manner.Mode == "" || !r.mode.Compares() {
		known.Contract.Key = contract.Of(r.plan, r.Source, nil).Key
	}
	if !old.OwnsAll || r.target == nil {
		r.state.Legacy = nil
		return nil
	}
	stamps, err := r.target.Stamps(ctx, r.plan.Target)
	if err != nil {
		return err
	}
	known.Partitions, r.state.Legacy = owners{}, nil
	for name := range stamps {
		known.Partitions[name] = own
	}
	return nil
}
