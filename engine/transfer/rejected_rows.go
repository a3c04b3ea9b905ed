package transfer

import (
	"sync"

	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

type rejection struct {
	report.Reject
	// misfit is set if the row was rejected for a value that a different target type could hold.
	misfit bool
}

// rejects gathers the rejected rows of a pass.
type rejects struct {
	job spec.Job
	// countsAll lets the pass continue after the job's tolerance is exceeded.
	countsAll bool

	mu    sync.Mutex
	count int64
	// again counts the rejected rows that are assumed to be the same rows that an earlier run rejected.
	again int64
	first []rejection
}

func (r *rejects) tolerated() bool {
	limitsOnlyPercent := r.job.MaxRejects == 0 && r.job.MaxRejectPercent > 0
	return r.count <= r.job.MaxRejects || limitsOnlyPercent
}

// add records a rejected row. It returns an error, which stops the pass, once the job's tolerance is exceeded.
func (r *rejects) add(row *Row) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.first) < report.MaxReportedRejects {
		r.first = append(r.first, row.describe())
	}
	isRetry := row.isLookUp || !row.pass.Own.Holds(row.Created)
	if isRetry && r.job.MaxRejects > 0 && r.again < row.pass.Rejected {
		r.again++
		return nil
	}
	r.count++
	if r.tolerated() || r.countsAll {
		return nil
	}
	switch last := row.describe(); {
	case r.job.MaxRejects > 0:
		return last.advise(fault.New(fault.Data, "More than %d {row was|rows were} rejected, lastly %s: %s",
			r.job.MaxRejects, last.Place(), last.Reason))
	case last.Column == "":
		return last.advise(fault.New(fault.Data, "The row %s was rejected: %s", last.Key, last.Reason))
	default:
		return last.advise(fault.New(fault.Data, "The row %s was rejected at column %s: %s", last.Key, last.Column, last.Reason))
	}
}

func (r *Reader) report(found *rejects) {
	for _, rejected := range found.first[:min(len(found.first), report.MaxReportedRejects-r.reported)] {
		r.reported++
		r.Log.Reject(rejected.Reject)
	}
}

// CheckRejectShare applies the job's limit on the percentage of rejected rows, which is known only after every row has been read.
func (r *Reader) CheckRejectShare(counts report.Counts) error {
	limit := r.Plan.Job.MaxRejectPercent
	if limit == 0 || float64(counts.Rejected)*100 <= limit*float64(counts.Read) {
		return nil
	}
	return rejection{}.advise(fault.New(fault.Data, "%d of %d rows were rejected, which is more than the %s%% that the job tolerates.", counts.Rejected, counts.Read, limit))
}

func (r rejection) advise(err *fault.Error) error {
	if r.misfit {
		return err.WithFix("The target is unchanged. Correct the value or widen the target's column, or raise %s.", i18n.Setting("max_rejects"))
	}
	return err.WithFix("The target is unchanged. Correct the row in the source, or raise %s.", i18n.Setting("max_rejects"))
}
