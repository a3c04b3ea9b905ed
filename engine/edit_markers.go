package engine

import (
	"context"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// editMarkerDays is the lifecycle of a marker table. A backup older than this is no longer protected by it.
const editMarkerDays = 400

// editMarkers protect kept rows from a restore of an old backup. Suppose that a job is edited to keep deleted rows, and a backup from
// before the edit is restored: the restored job would remove those rows. Only MaxCompute outlives a restore, so each such edit
// creates an empty, numbered marker table there.
type editMarkers struct{ *run }

func (m editMarkers) name(number int) string {
	return plan.EditMarkName(m.Job.Target.Table, number)
}

// update looks, after a restore, for markers that the job does not know of, and if there are any it treats the target's rows as
// kept. It then creates a marker if this run's own edit begins to keep rows.
func (m editMarkers) update(ctx context.Context) error {
	known := m.state.Target
	for m.edits = known.Edits; known.Restored; m.edits++ {
		if _, err := m.target.Metadata.Table(ctx, m.name(m.edits+1)); fault.Is(err, fault.NotFound) {
			break
		} else if err != nil {
			return err
		}
	}
	if m.edits > known.Edits {
		m.notice(i18n.New("After the backup was taken, this job was edited so that its target keeps rows. The restore has taken that edit back."))
		m.edit.EndsKeeping, m.edit.RisksValues = true, true
		m.owners = m.owners.after(m.edit)
	}
	if !m.edit.StartsKeeping {
		return nil
	}
	m.edits++
	return m.target.Execute(ctx, plan.CreateTable(plan.TargetTable{
		Name: m.name(m.edits), Lifecycle: editMarkerDays,
		Columns: []plan.TargetColumn{{Name: "unused", Type: value.Type{Kind: value.String}}},
		Comment: "Tells a MaxSync that is restored from an older backup that " + m.target.Name + " keeps rows",
	}))
}
