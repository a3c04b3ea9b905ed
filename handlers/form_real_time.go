package handlers

import (
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

// turnsRealTimeOn reports whether the person has just ticked the form's real-time switch.
func (d *jobDraft) turnsRealTimeOn() bool {
	wasOn := d.opened.Spec.Changes != ""
	if d.posted.Has("drawn.changes") {
		wasOn = d.posted.Get("drawn.changes") != ""
	}
	return d.job.Changes != "" && !wasOn
}

// reconcileRealTime resolves a conflict between the real-time switch and a mode that cannot sync in real time. The one that the
// person changed last wins.
func (d *jobDraft) reconcileRealTime() {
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

// offerDelta looks up a real-time job's target table, and proposes a Delta table if the target does not exist yet. It does so
// only when the switch is ticked or the table is chosen, so it never overrides the person's own choice.
func (r request) offerDelta(form *views.JobForm, draft *jobDraft) {
	job, table := &draft.job, draft.values.Get("target.table")
	if job.Changes == "" || job.Target.Connection == "" || table == "" {
		return
	}
	existing, err := r.app.Connections().TargetTable(r.ctx(), job.Target.Connection, table)
	if err == nil {
		form.ExistingTarget = &existing
	}
	// Any other error is left for the review step to show.
	targetKnown := err == nil || fault.Is(err, fault.NotFound)
	choseNewTable := draft.tableChanged() && form.Saved == ""
	shouldPropose := draft.turnsRealTimeOn() || choseNewTable
	if targetKnown && shouldPropose {
		job.Target.Delta = err != nil && plan.CanKeyDelta(*job, form.Table, form.Edition)
		draft.refill("target.delta")
	}
}

// setRealTime handles the wizard's real-time switch. Turning it on also asks for Delta tables, which applies only to new targets
// that can be Delta tables.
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
