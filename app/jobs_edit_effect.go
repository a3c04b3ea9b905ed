package app

import (
	"context"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// What an edit does to loaded rows is for the engine to say. Nothing here has a rule of its own.

// Check says what saving an edit would do to the rows that the job has loaded. It refuses what Save would.
func (s Jobs) Check(ctx context.Context, edit JobEdit) (engine.Edit, error) {
	saved, err := s.opened(ctx, edit)
	if err != nil || saved.ID == 0 || ChangedKeys(saved.Spec, edit.Definition) == nil {
		return engine.Edit{Effect: engine.Same}, err
	}
	change := &JobChange{Saved: saved, Definition: edit.Definition}
	err = s.app.CheckBatch(ctx, &Batch{Jobs: []*JobChange{change}})
	return change.Edit, err
}

// restoreEffect says what going back to an earlier definition would do, as far as that is known without asking the source.
func restoreEffect(job models.Job, earlier spec.Job, connections []spec.Connection) engine.Edit {
	source, target, err := earlier.Connections(connections)
	if err != nil {
		return engine.Edit{}
	}
	return job.State.Compare(earlier, source, target, nil)
}
