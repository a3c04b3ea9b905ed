package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// readsDatedFiles reports whether each date has files of its own. Unlike a table, they hold rows as those were then.
func (r *run) readsDatedFiles() bool { return r.Source.Type == spec.Folder && r.Job.FiltersByDate() }

// unstageOlder is for a merge of one date's files after a later date's. It takes out of the batch the rows of which the
// target has a newer version.
func (r *run) unstageOlder(ctx context.Context, b *batch) error {
	if r.Job.Mode != spec.Merge || !r.readsDatedFiles() || b.Publishing {
		return nil
	}
	if !r.noteLatestFiles() || b.Stage == "" {
		return nil
	}
	name := r.plan.Updated.Column.Name
	at := slices.IndexFunc(r.plan.Fields, func(field plan.Field) bool { return field.Source.Name == name })
	if at < 0 {
		return fault.At("source.columns", "The files of a later date are already merged. The job must copy %s, to tell which rows are newer.", name)
	}
	scopes, err := r.scopes(ctx, plan.Window{})
	for _, scope := range scopes {
		// A repair has one slice, and no ranges.
		for slice := 0; slice < max(len(b.Slices), 1) && err == nil; slice++ {
			err = r.execute(ctx, r.merging(b).UnstageOlder(plan.Slice(slice), r.plan.Fields[at], scope))
		}
	}
	return err
}

// noteLatestFiles reports whether the job has merged other files than this run's, of a later time.
func (r *run) noteLatestFiles() (isBehind bool) {
	known := &r.state.Target
	known.LatestFiles = cmp.Or(known.LatestFiles, known.Watermark.LastRead)
	if !r.ScheduledAt.Before(known.LatestFiles) {
		known.LatestFiles = r.ScheduledAt
		return false
	}
	own, _ := r.expand(r.Job.Source.Template())
	latest, _ := params.Expand(r.Job.Source.Template(), r.Job.Params, known.LatestFiles.In(r.plan.Zone))
	return own != latest
}
