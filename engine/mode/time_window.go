package mode

import (
	"cmp"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

var window = Mode{Keeps: true, KeyInPartition: true, Select: selectPeriods, Advice: repairAdvice}

// selectPeriods chooses the rows of a window: every value of the run's own period, and only the keys of earlier periods. Rows are
// only added, so keys are enough to find those that came late.
func selectPeriods(r Run) Selection {
	job, known := r.Plan.Job, r.Progress
	period := job.PartitionBy.Period
	own := plan.OwnPeriod(period, r.ScheduledAt, r.Scheduled)
	s := Selection{Next: known, Window: plan.Window{To: max(own.To, known.LoadedUntil)}}
	if r.DatedFiles || len(r.Plan.Key) > 0 && r.HasVersions() {
		s.orderDates(r)
	}
	if r.DatedFiles {
		// An earlier date's files may hold an older version of a row from before their own period.
		if s.Behind {
			s.Corrects = plan.Window{From: own.From}
		}
		s.Behind = false
	}
	s.Next.LoadedUntil = max(known.LoadedUntil, min(own.To, r.wall(r.ReadAt)))
	readsAhead := ReadsAhead(r.Plan, r.DatedFiles)
	if readsAhead {
		s.Window, s.Overshoots = plan.Window{}, max(own.To, known.LoadedUntil)
	}
	if s.Why, s.Full = r.whyFull(); !s.Full && job.FiltersByDate() && own.To <= known.LoadedUntil {
		s.Why, s.Full = i18n.New("Comparing every row with what was loaded."), true
	}
	if s.Full {
		// After an edit, also compare the partitions beyond this date, which another mode or an interrupted run may have filled.
		for name := range r.Held {
			if _, end, isPeriod := plan.PeriodOf(period, name); isPeriod && known.Recompare && !readsAhead {
				s.Window.To = max(s.Window.To, end)
			}
		}
		return s
	}
	// Start where the last load ended, if that is earlier, so that days with no run leave no gap.
	from := r.Plan.Created.LookBack(min(own.From, cmp.Or(known.LoadedUntil, own.From)), time.Duration(job.Overlap))
	s.Recent, s.ChecksKeys = plan.Window{From: plan.PeriodStart(period, from), To: own.To}, !job.SkipKeyCheck
	if readsAhead {
		s.Recent.To = max(own.To, r.wall(r.ReadAt))
	}
	if days := r.Plan.Target.Lifecycle; days > 0 && days < spec.KeepForever {
		s.ExpiresBefore = min(s.Recent.From, plan.PeriodStart(period, r.wall(r.Now.AddDate(0, 0, 1-days))))
	}
	s.Why = i18n.New("Reading the rows created from %s to before %s.", showWall(s.Recent.From), showWall(s.Recent.To))
	return s
}

// ReadsAhead reports whether a window also loads rows that were created after its own period. It does if the filter has a date,
// because no other date's run would read those rows. With no key, the next date might add them again, so the date must
// pick the rows and not just label them. For files with no key, see CheckOwnFiles.
func ReadsAhead(p *plan.Plan, readsFiles bool) bool {
	if len(p.Key) > 0 {
		return p.Job.FiltersByDate()
	}
	return filtersByDate(p.Job) && !readsFiles
}

func showWall(wall int64) string { return time.Unix(wall, 0).UTC().Format(time.DateTime) }
