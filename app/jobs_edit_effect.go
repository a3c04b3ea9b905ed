package app

import (
	"context"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// The engine decides what an edit of a job does to loaded rows. This file only asks it.

// Check returns the effect that saving an edit would have on the rows which the job has loaded. It returns the same errors as
// Save.
func (s Jobs) Check(ctx context.Context, edit JobEdit) (engine.Edit, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil || saved.ID == 0 || ChangedKeys(saved.Spec, edit.Definition) == nil {
		return engine.Edit{Effect: engine.Same}, err
	}
	change := &JobChange{Saved: saved, Definition: edit.Definition}
	err = s.app.CheckBatch(ctx, &Batch{Jobs: []*JobChange{change}})
	return change.Edit, err
}

// restoreEffect returns the effect that restoring an earlier definition would have on loaded rows. It does not read the source,
// so it cannot see changes of columns.
func restoreEffect(job models.Job, earlier spec.Job, connections []spec.Connection) engine.Edit {
	source, target, err := earlier.Connections(connections)
	if err != nil {
		return engine.Edit{}
	}
	return job.State.Compare(earlier, source, target, nil)
}
