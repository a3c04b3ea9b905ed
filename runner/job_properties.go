package runner

import (
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func scheduleOf(job *models.Job) Schedule { return ScheduleOf(job.Spec, job.Zone()) }

// follows reports whether a job has no schedule, and is started by the success of its upstream jobs.
func follows(job *models.Job) bool {
	return job.Spec.Schedule == "" && len(job.Spec.After) > 0 && !job.Paused
}

// overwrites reports whether a job's runs for different dates replace the same table or partition.
func overwrites(job spec.Job) bool {
	return (job.Mode == spec.Replace || job.Mode == spec.Auto) && !params.Varies(job.Target.Partition, job.Params)
}

// catchesUp reports whether one run of a job also does the work of all earlier missed runs, as a merge does.
func catchesUp(job spec.Job) bool {
	return (job.Mode == spec.Merge || job.Mode == spec.History || overwrites(job)) && !job.FiltersByDate()
}

// duplicatesOnRerun reports whether a second run for a date would append the same rows again. That is not so for a file source,
// because the engine remembers which files it has loaded.
func duplicatesOnRerun(job *models.Job) bool {
	return job.Spec.Mode == spec.Append && !job.Source.Type.HoldsFiles()
}

// dataSlice identifies the data that a run covers: the job's filter, partition and SQL with their date parameters filled in. For
// example, an hourly job with the partition pt=$[yyyymmddhh24] has 24 slices in each business date.
type dataSlice [3]string

func dataSliceAt(job *models.Job, at time.Time) dataSlice {
	texts := dataSlice{job.Spec.Source.Template(), job.Spec.Target.Partition, job.Spec.SQL}
	for i, text := range texts {
		texts[i], _ = params.Expand(text, job.Spec.Params, at.In(job.Zone()))
	}
	return texts
}

// sameDataSlice reports whether a job's date parameters come out the same at two scheduled times.
func sameDataSlice(job *models.Job, a, b time.Time) bool {
	return dataSliceAt(job, a) == dataSliceAt(job, b)
}

// automatic reports whether a run was started by the schedule or by an upstream job, and not by a person.
func automatic(run *models.Run) bool {
	return run.Trigger == models.BySchedule || run.Trigger == models.ByUpstream
}
