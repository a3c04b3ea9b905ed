package migration

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// chooseDelta applies the migration's target.delta only if this table can be a Delta table, and otherwise gives it an ordinary
// table. In mode auto, a Delta target is always merged.
func (t *Table) chooseDelta(decided []spec.Setting, choosesMode bool) {
	job := &t.Job
	if job.Target.Delta && !slices.Contains(decided, "target.delta") {
		job.Target.Delta = t.canBeDelta()
	}
	if job.Target.Delta && choosesMode && job.Mode == spec.Replace {
		job.Mode, t.Reason, t.Doubtful = spec.Merge, plan.MergedIntoDelta(), false
	}
}

func (t *Table) canBeDelta() bool {
	target := t.Job.Target.Table
	if member := t.Member; member != nil && strings.EqualFold(member.Job.Target.Table, target) {
		if member.Job.Target.Delta || len(member.Loaded) > 0 {
			return member.Job.Target.Delta
		}
	}
	return !t.plan.Existing[strings.ToLower(target)] && plan.CanKeyDelta(t.Job, t.Shape, t.plan.Target.WithDefaults().Types)
}
