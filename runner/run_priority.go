package runner

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// The priorities of runs. A lower number goes first.
const (
	highPriority = iota + 1
	// awaitedPriority is for a job that has downstream jobs waiting for it.
	awaitedPriority
	usualPriority
	lowPriority
	backfillPriority
)

const prioritiesBelow = `WITH RECURSIVE below (id) AS (
		SELECT job_id FROM dependencies WHERE upstream_id = ? UNION SELECT job_id FROM dependencies JOIN below ON upstream_id = below.id)
	SELECT DISTINCT priority FROM jobs JOIN below USING (id)`

// priorityOf returns the priority of a job's runs. A job inherits the highest priority of its downstream jobs, because they cannot
// start before it has finished.
func (d *dispatch) priorityOf(jobID int64) (int, error) {
	job, err := d.job(jobID)
	if err != nil {
		return 0, err
	}
	below, err := d.prioritiesBelow(jobID)
	switch {
	case job.Priority == spec.HighPriority || slices.Contains(below, spec.HighPriority):
		return highPriority, err
	case slices.ContainsFunc(below, func(other spec.Priority) bool { return other != spec.LowPriority }):
		return awaitedPriority, err
	case job.Priority == spec.LowPriority:
		return lowPriority, err
	}
	return usualPriority, err
}

// prioritiesBelow returns the priorities of a job's direct and indirect downstream jobs.
func (d *dispatch) prioritiesBelow(jobID int64) (below []spec.Priority, err error) {
	if awaited, err := exists(d.tx.Model(&models.Dependency{}).Where("upstream_id = ?", jobID)); !awaited {
		return nil, err
	}
	// Skip the recursive query while no job has a priority. The '' is a literal, not a parameter, so that SQLite and PostgreSQL
	// can use the partial index jobs_prioritized.
	if someSet, err := exists(d.tx.Model(&models.Job{}).Where("priority <> ''")); !someSet {
		return []spec.Priority{spec.NormalPriority}, err
	}
	err = d.tx.Raw(prioritiesBelow, jobID).Scan(&below).Error
	return below, err
}

// reprioritize gives a job's waiting runs the job's new priority. The runs of a backfill keep theirs.
func (d *dispatch) reprioritize(job *models.Job) error {
	priority, err := d.priorityOf(job.ID)
	if err != nil {
		return err
	}
	waiting := d.runs().Where("job_id = ? AND status = ? AND priority <> ?", job.ID, models.Waiting, backfillPriority)
	return waiting.UpdateColumn("priority", priority).Error
}

// queuePriority maps a run's priority to the four levels that the River queue has.
func queuePriority(run *models.Run) int { return min(run.Priority, lowPriority) }
