package handlers

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

// turnsRealTimeOn reports whether the form was sent because its real-time switch has just been ticked.
func (d *jobDraft) turnsRealTimeOn() bool {
	wasOn := d.opened.Spec.Changes != ""
	if d.posted.Has("drawn.changes") {
		wasOn = d.posted.Get("drawn.changes") != ""
	}
	return d.job.Changes != "" && !wasOn
}

// settleRealTime lets whichever the person changed last, the switch or the mode, decide the other.
func (d *jobDraft) settleRealTime() {
	job := &d.job
	switch {
	case job.Mode == spec.Merge || job.Mode == spec.Auto || job.Mode == spec.Window:
	case d.turnsRealTimeOn() && job.Mode != spec.SQL:
		job.Mode = spec.Merge
		dropUnused(job)
	default:
		job.Changes, job.Target.Delta = "", false
	}
	if job.Changes == "" && d.posted.Get("drawn.changes") != "" {
		job.Latency = 0
		d.refill("latency")
	}
	d.refill("mode", "changes", "target.delta")
}

// offerDelta looks at a real-time job's target. It proposes Delta for a new one, at the moment when the switch is ticked
// or the table is chosen, and so never over a person's own choice.
func (r request) offerDelta(form *views.JobForm, draft *jobDraft) {
	job, table := &draft.job, draft.values.Get("target.table")
	if job.Changes == "" || job.Target.Connection == "" || table == "" {
		return
	}
	existing, err := r.app.Connections().TargetTable(r.ctx(), job.Target.Connection, table)
	if err == nil {
		form.ExistingTarget = &existing
	}
	// Any other fault is for the review to show.
	if (err == nil || fault.Is(err, fault.NotFound)) && (draft.turnsRealTimeOn() || draft.tableChanged() && form.Saved == "") {
		job.Target.Delta = err != nil && plan.CanKeyDelta(*job, form.Table, form.Edition)
		draft.refill("target.delta")
	}
}

// setRealTime is the wizard's switch. It proposes Delta, which only the targets that are new and can be one take up.
func (w wizard) setRealTime(on bool) (string, error) {
	return "", w.change(func(definition *spec.Migration) error {
		if on {
			definition.Changes, definition.Mode, definition.Target.Delta = spec.Binlog, spec.Auto, true
		} else {
			definition.Changes, definition.Latency = "", 0
			definition.Target.Delta = definition.Target.Delta && w.draft.MigrationID != nil
		}
		return nil
	})
}
