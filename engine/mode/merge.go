package mode

import (
	"cmp"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

func merge(job spec.Job) Mode {
	return Mode{
		Keeps: job.Deletes != spec.RemoveDeleted, Marks: job.Deletes == spec.MarkDeleted, Select: selectChanges, Advice: repairAdvice,
	}
}

const repairAdvice i18n.Format = "Changes made since the last run count too, and later runs bring them. Repair mends all of it now."

// selectChanges chooses the rows of a merge. By default it compares every row, since many applications do not keep their update
// time right. It reads by update time only in the later scheduled runs of a date, or if the job sets reread_days.
func selectChanges(r Run) Selection {
	job, known := r.Plan.Job, r.Progress
	date, trusts := params.BusinessDate(r.ScheduledAt), job.RereadDays != nil
	s := Selection{Next: known, Stamps: r.Plan.Updated != nil && !r.Files && (trusts || r.Scheduled)}
	if r.HasVersions() {
		s.orderDates(r)
	}
	if s.Why, s.Full = r.whyFull(); !s.Full {
		s.Full = true
		switch {
		case !s.Stamps || r.Filter != known.Filter || !trusts && known.ComparedFor != date:
			s.Why = i18n.New("Comparing every row with what was loaded.")
		case known.Watermark.IsZero():
			s.Why = i18n.New("No row has had a usable time yet, so it reads every row.")
		// One hour is taken off, so that a nightly job whose start varies a little still rereads on the same night each week.
		case trusts && *job.RereadDays > 0 && r.Now.Sub(known.ComparedAt) > time.Duration(*job.RereadDays)*24*time.Hour-time.Hour:
			s.Why = i18n.New("Every %d {day|days} it reads every row again, for changes that left the update time alone.", *job.RereadDays)
		default:
			s.Full, s.ChecksKeys, s.Since = false, !job.SkipKeyCheck, known.Watermark.Add(-time.Duration(job.Overlap))
			s.Why = i18n.New("Reading the rows created or changed since %s.", s.Since.In(r.Plan.Zone).Format(time.DateTime))
			return s
		}
	}
	if r.Scheduled {
		s.Next.ComparedFor = date
	}
	if known.Recompare || r.Filter != known.Filter {
		s.Next.Watermark = time.Time{}
	}
	// Finding a new watermark takes an extra pass over the table. An old watermark is still safe, so a full read keeps it.
	s.Stamps = s.Stamps && s.Next.Watermark.IsZero()
	return s
}

// orderDates records the latest date that has been merged, and sets Behind if this run is for an earlier one.
func (s *Selection) orderDates(r Run) {
	// If no date is recorded, as after a change of mode, the loaded rows may be as new as the last full comparison.
	latest := cmp.Or(r.Progress.LatestDate, r.Progress.ComparedAt)
	s.Behind = len(r.Held) > 0 && r.ScheduledAt.Before(latest) && !r.readsSameAt(latest)
	if s.Next.LatestDate = latest; r.ScheduledAt.After(latest) {
		s.Next.LatestDate = r.ScheduledAt
	}
}

// Spans returns the time ranges that the source must be asked for. nil means every row.
func (s Selection) Spans(p *plan.Plan, now time.Time) []plan.Span {
	switch {
	case !s.Full && !s.Since.IsZero():
		spans := []plan.Span{p.Updated.Since(s.Since)}
		// Many applications leave the update time empty until a row first changes.
		if p.ByTime() && p.Created.Column.Name != p.Updated.Column.Name {
			spans = append(spans, p.Created.Since(s.Since))
		}
		return spans
	case !p.ByTime():
		return nil
	case s.Full:
		return s.Window.Spans(*p.Created, now)
	}
	return s.Recent.Spans(*p.Created, now)
}
