package migration

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// strategy lists the job settings that are always overridden together, because each depends on the others.
var strategy = []spec.Setting{"mode", "key", "created", "updated"}

func touchesStrategy(keys []spec.Setting) bool {
	return slices.ContainsFunc(keys, func(key spec.Setting) bool { return slices.Contains(strategy, key) })
}

// makeJob generates the table's job in three layers: the migration's settings, then the table's override, then any edits made
// directly to the job.
func (t *Table) makeJob(override, previous spec.Override) {
	edited := t.Member.edits()
	// If the override has just changed a setting, it wins over an earlier edit of that setting in the job.
	changed := append(override.Differences(previous.Job), settingsOf(without(override.Unset, previous.Unset))...)
	edited = slices.DeleteFunc(edited, func(key spec.Setting) bool {
		isInChangedStrategy := slices.Contains(strategy, key) && touchesStrategy(changed)
		return slices.Contains(changed, key) || isInChangedStrategy
	})

	t.Job = t.ruledJob(override)
	t.Base = t.Job
	t.addOwnColumnRules()
	own := override
	if len(edited) > 0 {
		own.Set(t.Member.Job, edited...)
	}
	t.Job.Take(own.Job, own.Settings()...)
	t.chooseStrategy(own)
	if !t.Failing() {
		t.Problem = t.Fates.strayProblem()
	}
	t.dropUnusedShared(own)
	t.fitChecks(own)
	if !t.Failing() {
		t.Problem = computedProblem(t.Job.Source, t.Shape)
	}

	source := t.Base.Source
	t.Base = t.Job
	t.Base.Source.Exclude, t.Base.Source.Mask = source.Exclude, source.Mask
	if len(edited) > 0 {
		// Keep the old Base value of each edited setting, so that it still counts as edited even while the migration has the same
		// value.
		t.Base.Take(t.Member.Base, edited...)
	}
}

func settingsOf(keys []string) []spec.Setting {
	settings := make([]spec.Setting, len(keys))
	for i, key := range keys {
		settings[i] = spec.Setting(key)
	}
	return settings
}

// edits lists the settings that someone has changed in the job itself.
func (m *Member) edits() []spec.Setting {
	if m == nil {
		return nil
	}
	edited := m.Job.Differences(m.Base)
	if touchesStrategy(edited) {
		edited = slices.Compact(slices.Sorted(slices.Values(slices.Concat(edited, strategy))))
	}
	return edited
}

// ownColumnRules returns the exclusions and masks that someone has added to the job itself.
func (m *Member) ownColumnRules() (spec.ColumnPatterns, map[string]spec.Mask) {
	masks := maps.Clone(m.Job.Source.Mask)
	maps.DeleteFunc(masks, func(pattern string, _ spec.Mask) bool { return m.Base.Source.Mask[pattern] != "" })
	return without(m.Job.Source.Exclude, m.Base.Source.Exclude), masks
}

// Fold returns an override that also holds the edits that were made to the member's job.
func (m *Member) Fold(override spec.Override) spec.Override {
	override.Set(m.Job, m.edits()...)
	exclusions, masks := m.ownColumnRules()
	override.Source.Exclude = union(override.Source.Exclude, exclusions)
	override.Source.Mask = overlay(masks, override.Source.Mask)
	return override
}

// Bind adds all of a migration's exclusions and masks to one of its jobs, before a run or a preview. The saved job has only the
// exclude and mask rules that applied when it was saved. Since then, a view may have started to read another table, or a column to hold
// JSON.
func Bind(source *spec.Source, approvals *plan.Approvals, rules spec.MigrationSource) {
	source.Exclude, source.Mask = union(source.Exclude, rules.Exclude), overlay(rules.Mask, source.Mask)
	approvals.Shared = slices.Concat(approvals.Shared, rules.Exclude, slices.Collect(maps.Keys(rules.Mask)))
}

func (t *Table) ruledJob(override spec.Override) spec.Job {
	job := t.plan.Definition.Template()
	job.Name, job.Target.Table = t.plan.jobName(t), t.plan.targetName(t)
	job.Source.Connection, job.Target.Connection = t.plan.Source.Name, t.plan.Target.Name
	job.Source.Shards, job.Source.ShardColumn = t.Shards, t.ShardColumn
	if t.ShardColumn == "" {
		job.Source.Table = t.Name
	} else if t.Shards == nil && t.Member != nil {
		job.Source.Shards = t.Member.Job.Source.Shards
	}
	job.After = t.plan.upstreamsOf(job.Name)
	masks := map[string]spec.Mask{}
	for _, rule := range t.Rules.exclusions {
		job.Source.Exclude = append(job.Source.Exclude, rule.pattern)
	}
	for _, rule := range t.Rules.masks {
		masks[rule.pattern] = t.plan.Definition.Source.Mask[rule.rule]
	}
	t.Shared = slices.Concat([]string(job.Source.Exclude), slices.Sorted(maps.Keys(masks)))
	job.Source.Exclude, job.Source.Mask = union(job.Source.Exclude, override.Source.Exclude), overlay(override.Source.Mask, masks)
	job.Source.Except = t.Rules.exceptions(override.Source)
	return job
}

// addOwnColumnRules restores the exclusions and masks that someone added directly to the job. They are kept out of Base, so that
// they remain even if an identical migration rule is later removed.
func (t *Table) addOwnColumnRules() {
	if t.Member == nil {
		return
	}
	exclusions, masks := t.Member.ownColumnRules()
	t.Job.Source.Exclude, t.Job.Source.Mask = union(t.Job.Source.Exclude, exclusions), overlay(masks, t.Job.Source.Mask)
	t.Base.Source.Exclude, t.Base.Source.Mask = without(t.Base.Source.Exclude, exclusions), maps.Clone(t.Base.Source.Mask)
	maps.DeleteFunc(t.Base.Source.Mask, func(pattern string, _ spec.Mask) bool { return masks[pattern] != "" })
}

func union[List ~[]string](list List, more []string) List {
	return append(slices.Clip(list), without(more, list)...)
}

// overlay merges two maps of masks. Where both have a pattern, top wins. It returns nil if both are empty.
func overlay(bottom, top map[string]spec.Mask) map[string]spec.Mask {
	if len(bottom)+len(top) == 0 {
		return nil
	}
	masks := map[string]spec.Mask{}
	maps.Copy(masks, bottom)
	maps.Copy(masks, top)
	return masks
}

// chooseStrategy sets the job's mode, key and time columns. The table's own settings come first, and the proposal fills in the
// rest.
func (t *Table) chooseStrategy(own spec.Override) {
	job, decided := &t.Job, own.Settings()
	t.Overridden = touchesStrategy(decided)
	if len(t.Shape.Columns) == 0 {
		t.Problem = i18n.New("Its columns cannot be read. It may be gone, be a broken view, or lack a grant.")
	}
	if job.Mode != spec.Replace && job.Mode != spec.Append {
		t.findProposal()
	} else if t.Member == nil && len(t.Shape.Columns) > 0 {
		t.Unsampled = t.plan.Samples[t.Name].Of != t.Fates.SampleOf() // a full copy is sampled only to detect sensitive values
	}
	choosesMode := job.Mode == spec.Auto
	if t.Proposal != nil {
		t.followProposal(decided)
	}
	t.chooseDelta(decided, choosesMode)
	if t.Overridden {
		t.Reason, t.Doubtful = i18n.New("Chosen by hand."), false
	}
	if job.Mode == spec.Merge || job.Mode == spec.Window || job.Mode == spec.History {
		t.fallBack()
	}
	nightly := job.Cron()
	if !slices.Contains(decided, "changes") && (t.Shape.View || len(job.Key)+len(t.Shape.Key) == 0) {
		job.Take(spec.Job{}, "changes", "latency")
	}
	// A table that cannot follow the binlog runs on the schedule of the other tables' daily full comparison.
	fitToMode(job)
	if job.Changes == "" && !slices.Contains(decided, "schedule") {
		job.Schedule = nightly
	}
}

func (t *Table) findProposal() {
	if t.Member != nil && t.Member.Proposal != nil {
		t.Proposal = t.Member.Proposal
		return
	}
	// Do not propose a strategy for a saved auto job that has loaded rows: its first run has already chosen a mode.
	hasChosen := t.Member != nil && t.Member.Job.Mode == spec.Auto && t.Job.Mode == spec.Auto && len(t.Member.Loaded) > 0
	if len(t.Shape.Columns) == 0 || hasChosen {
		return
	}
	switch sample, found := t.plan.Samples[t.Name]; {
	case !found || sample.Of != t.Fates.SampleOf():
		t.Unsampled = true
	case sample.Problem != nil:
		t.Problem = i18n.New("%s %s", sample.Problem.Message, sample.Problem.Fix)
	default:
		t.Proposal = &sample.Proposal
	}
}

func (t *Table) followProposal(decided []spec.Setting) {
	job, proposal := &t.Job, t.Proposal
	t.Reason, t.Doubtful = proposal.Reason, proposal.Doubtful && t.Member == nil
	if !slices.Contains(decided, "created") {
		job.Created = proposal.Created
	}
	if !slices.Contains(decided, "updated") {
		job.Updated = proposal.Updated
	}
	if job.Mode == spec.Auto {
		job.Mode = proposal.Mode
		hasKey := len(job.Key)+len(t.Shape.Key) > 0
		if slices.Contains(decided, "updated") && job.Updated.Column != "" && hasKey {
			job.Mode = spec.Merge
		}
		if job.Changes != "" && hasKey && !t.Shape.View {
			job.Mode, t.Reason, t.Doubtful = spec.Merge, plan.MergedByLog(), false
			// A table that was loaded with no partitions cannot gain them.
			if was := t.Member; was != nil && len(was.Loaded) > 0 && was.Job.Created.Column == "" && !slices.Contains(decided, "created") {
				job.Created = spec.TimeColumn{}
			}
		}
	}
	for _, column := range []*spec.TimeColumn{&job.Created, &job.Updated} {
		column.Unit = cmp.Or(column.Unit, t.TimeCandidate(column.Column).Unit)
	}
}

// ProposalToStore returns the proposal to save with the table's job, or nil if there is none. It removes the sample values of
// columns that have been excluded or masked since they were sampled.
func (t *Table) ProposalToStore() *plan.Proposal {
	proposal := t.Proposal
	if proposal == nil && t.Member != nil {
		proposal = t.Member.Proposal
	}
	if proposal == nil {
		return nil
	}
	stored := *proposal
	stored.TimeColumns = slices.Clone(stored.TimeColumns)
	for i, candidate := range stored.TimeColumns {
		if column, found := t.Shape.Column(candidate.Column); !found || !t.Fates.inTheClear(column) {
			stored.TimeColumns[i] = plan.TimeCandidate{TimeColumn: candidate.TimeColumn}
		}
	}
	return &stored
}

// TimeCandidate returns the detected unit and a sample value of a time column. It is zero if the column's sampled values were not
// times.
func (t *Table) TimeCandidate(column string) plan.TimeCandidate {
	if t.Proposal != nil {
		for _, candidate := range t.Proposal.TimeColumns {
			if strings.EqualFold(candidate.Column, column) {
				return candidate
			}
		}
	}
	return plan.TimeCandidate{}
}

// fallBack switches a table to a full copy (mode replace) if its key or time column is now excluded or masked. If the target keeps
// rows that the source has deleted, a full copy would lose them, so the table gets a Problem instead.
func (t *Table) fallBack() {
	job := &t.Job
	lost := t.Fates.lostColumn()
	if lost == "" {
		return
	}
	if t.Member != nil && len(t.Member.Loaded) > 0 && keepsHistory(t.Member.Job) && t.Member.Job.Target.Table == job.Target.Table {
		t.Problem = i18n.New("Its runs need %s, which is excluded or masked. A full copy would lose the rows that the source has deleted, so its runs stop until you choose another strategy or target.", lost)
		return
	}
	job.Mode, t.Doubtful = spec.Replace, t.Member == nil || t.Member.Job.Mode != spec.Replace
	t.Reason = i18n.New("Its key or time column %s is excluded or masked, so it is copied whole.", lost)
}

func keepsHistory(job spec.Job) bool {
	return job.Mode == spec.Window || job.Mode == spec.History || job.Deletes == spec.KeepDeleted || job.Deletes == spec.MarkDeleted
}

// fitToMode drops the shared settings that the job's mode has no use for.
func fitToMode(job *spec.Job) {
	if job.Mode == spec.Replace || job.Mode == spec.Append {
		job.Take(spec.Job{}, "key", "created", "updated", "deletes", "partition_by", "changes", "latency")
		return
	}
	job.Target.Partition = ""
	if job.Mode == spec.History {
		job.Take(spec.Job{}, "created", "updated", "deletes", "partition_by", "changes", "latency",
			"reread_days", "target.delta", "target.lifecycle")
	}
	if job.Mode == spec.Window {
		job.Take(spec.Job{}, "updated", "deletes")
	}
}
