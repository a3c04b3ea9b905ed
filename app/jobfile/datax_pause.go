package jobfile

import (
	"slices"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

// pauseUnlessRunning pauses a job that the import would set running, because its node in DataWorks still writes the same table.
// If the saved copy or its preSql job already runs by itself, MaxSync has taken over from the node, and nothing is paused.
func pauseUnlessRunning(tx *gorm.DB, job *spec.Job) error {
	if !startsItself(*job) {
		return nil
	}
	main := datax.MainJob(job.Name)
	for _, name := range []string{main, datax.PreJob(main)} {
		saved, err := models.JobByName(tx, name)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil || startsItself(saved.Spec) {
			return err
		}
	}
	job.Paused = true
	return nil
}

// startsItself reports whether a job runs with nobody asking: on a schedule, or after an upstream job. The jobs of one copy's
// preSql, rows and postSql follow each other, which does not count.
func startsItself(job spec.Job) bool {
	isOutside := func(upstream string) bool {
		return upstream != datax.PreJob(job.Name) && datax.PostJob(upstream) != job.Name
	}
	return !job.Paused && (job.Cron() != "" || slices.ContainsFunc(job.After, isOutside))
}
