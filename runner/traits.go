package runner

import (
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

func scheduleOf(job *models.Job) Schedule { return ScheduleOf(job.Spec, job.Zone()) }

// follows reports whether a job is started by the success of its upstream jobs.
func follows(job *models.Job) bool {
	return job.Spec.Schedule == "" && len(job.Spec.After) > 0 && !job.Paused
}

// overwrites reports whether a job's runs of every date may replace the same rows.
func overwrites(job spec.Job) bool {
	return (job.Mode == spec.Replace || job.Mode == spec.Auto) && !params.Varies(job.Target.Partition, job.Params)
}

// catchesUp reports whether one run of a job does the work of all those before it.
func catchesUp(job spec.Job) bool {
	return (job.Mode == spec.Merge || job.Mode == spec.History || overwrites(job)) && !job.FiltersByDate()
}

// appendsBlindly reports whether a second run of a date would add its rows again. Of files, the engine knows which it
// has added, and a later run finds those that came since.
func appendsBlindly(job *models.Job) bool {
	return job.Spec.Mode == spec.Append && !job.Source.Type.HoldsFiles()
}

// work is a job's filter, partition and SQL with the date parameters of one scheduled time.
type work [3]string

func workAt(job *models.Job, at time.Time) work {
	texts := work{job.Spec.Source.Template(), job.Spec.Target.Partition, job.Spec.SQL}
	for i, text := range texts {
		texts[i], _ = params.Expand(text, job.Spec.Params, at.In(job.Zone()))
	}
	return texts
}

// sameWork reports whether a job's date parameters come out the same at two scheduled times.
func sameWork(job *models.Job, a, b time.Time) bool { return workAt(job, a) == workAt(job, b) }

// automatic reports whether a run was made without anyone asking for it.
func automatic(run *models.Run) bool {
	return run.Trigger == models.BySchedule || run.Trigger == models.ByUpstream
}
