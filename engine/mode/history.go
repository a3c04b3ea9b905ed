package mode

import (
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

var history = Mode{Keeps: true, Versions: true, Select: selectAll, Advice: repairAdvice}

// selectAll compares every row in every run. A history cannot rely on the update time, since a change that is found late would get
// the wrong date.
func selectAll(r Run) Selection {
	s := Selection{Full: true, Next: r.Progress}
	if why, hasOwn := r.whyFull(); hasOwn {
		s.Why = why
	} else {
		s.Why = i18n.New("Comparing every row with what was loaded.")
	}
	s.Next.LastVersions = params.BusinessDate(r.ScheduledAt)
	return s
}

// CheckVersionDate refuses to run a history for a date before its last one, or for a date in the future.
func (r Run) CheckVersionDate() error {
	date, today := params.BusinessDate(r.ScheduledAt), r.Now.In(r.Plan.Zone).Format(params.DateLayout)
	switch last := r.Progress.LastVersions; {
	case date < last:
		return fault.New(fault.Invalid, "The history has reached business date %s, and the source no longer shows the rows of %s.", last, date).
			WithFix("Run %s or a later date. A date that was left out shows the rows of the date before it.", last)
	case date > today:
		return fault.New(fault.Invalid, "Business date %s is yet to come, and its versions would keep every earlier date from running.", date)
	}
	return nil
}
