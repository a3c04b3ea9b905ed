package runner

import (
	"slices"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

// storeState stores a job's engine state, and the health that is derived from it. synced is the result of a sync that has just
// succeeded, or else nil.
func (a *attempt) storeState(d *dispatch, state engine.State, synced *engine.Result) error {
	var stored models.Job
	if err := d.jobRow(a.job.ID).Select(models.HealthColumns).Take(&stored).Error; err != nil {
		return err
	}
	health := healthOf(state, stored.Health, a.run.ID)
	if synced != nil {
		health.Partial = comparesInPart(a.job.Spec.WithDefaults(), *synced)
	}
	delete(d.jobs, a.job.ID)
	return d.jobRow(a.job.ID).Select(append([]string{"state"}, models.HealthColumns...)).
		UpdateColumns(&models.Job{State: state, Health: health}).Error
}

// comparesInPart reports whether a sync compared only some rows with the source, or the job's settings let later syncs do so for
// days.
func comparesInPart(job spec.Job, synced engine.Result) bool {
	switch synced.Mode {
	case spec.Merge:
		return !synced.ComparedInFull || job.RereadDays != nil || job.Changes != ""
	case spec.Window:
		return !synced.ComparedInFull
	}
	return false
}

// healthOf derives a job's health from its state. A new difference from the source is attributed to the run runID; a known
// difference keeps the run that first found it.
func healthOf(state engine.State, before models.Health, runID int64) models.Health {
	known := state.Health()
	health := models.Health{Partial: before.Partial, QuietChanges: known.QuietChanges}
	if len(known.Lost) > 0 {
		health.Lost = known.Lost
	}
	if !known.ComparedAt.IsZero() {
		health.ComparedAt = new(known.ComparedAt.UTC())
	}
	if found := known.Difference; found != nil {
		health.Difference, health.Differing, health.DifferenceRunID = new(describeDifference(*found)), found.Partitions, runID
		if before.Difference != nil && before.Difference.String() == health.Difference.String() {
			health.DifferenceRunID = before.DifferenceRunID
		}
	}
	return health
}

func describeDifference(found engine.Difference) i18n.Text {
	if slices.Contains(found.Partitions, "") {
		return i18n.New("A comparison found %d {row that differs|rows that differ} from the source.", found.Rows)
	}
	return i18n.New("A comparison found %d {row that differs|rows that differ} from the source, in %d {partition|partitions}: %s.",
		found.Rows, len(found.Partitions), plan.ListNames(found.Partitions))
}
