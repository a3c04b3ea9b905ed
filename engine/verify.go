package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// maxVerifiedDates bounds a Verify that compares one partition for each date.
const maxVerifiedDates = 366

// verifier is a run that compares every value of the target with the source. For Repair, it then corrects the rows that differ.
type verifier struct{ *run }

func (v verifier) verify(ctx context.Context) error {
	if len(v.plan.DDL()) > 0 {
		return fault.New(fault.Invalid, "%s does not exist yet, or lacks some of the job's columns.", v.target.Name).
			WithFix("Run the job first.")
	}
	if v.Task == Repair && v.mode.Adds {
		return fault.New(fault.Invalid, "An append job cannot be repaired, since its target also holds the rows of other runs.")
	}
	times, err := v.times()
	if err != nil {
		return err
	}
	v.result.Verification = &Verification{Partitions: []PartitionCheck{}}
	var sum PartitionCheck
	for _, at := range times {
		if !at.Equal(v.ScheduledAt) {
			v.close()
			v.ScheduledAt = at
			if err := v.prepare(ctx, false); err != nil {
				return err
			}
		}
		found, err := v.compare(ctx)
		if sum.Add(found); err == nil && found.Differs() && v.Task == Repair {
			v.log.Log(Info, v.errDiffers(found).Message)
			err = v.write(ctx)
			v.result.Refetched += found.Missing + found.Changed
		}
		if err != nil {
			return err
		}
	}
	if v.Task == Verify {
		v.result.TargetRows = sum.TargetRows
	}
	switch {
	case !sum.Differs():
		v.log.Info("Every value of %d {row|rows} matches the source.", sum.SourceRows)
	case v.Task == Verify:
		return cmp.Or[error](v.save(ctx), v.errDiffers(sum).WithFix(v.mode.Advice))
	default:
		v.result.Verification.Repaired = true
	}
	return nil
}

func (v verifier) errDiffers(sum PartitionCheck) *fault.Error {
	return fault.New(fault.Data, "%s differs from the source: %d {row is|rows are} missing, %d changed and %d extra.", v.target.Name, sum.Missing, sum.Changed, sum.Extra)
}

// times returns the scheduled time of each run whose rows are to be compared. There are several only if each date has a
// partition or rows of its own.
func (v verifier) times() (times []time.Time, err error) {
	own := params.BusinessDate(v.ScheduledAt)
	for _, date := range []string{v.From, v.To} {
		if _, err := params.ScheduledFor(date, time.UTC); date != "" && err != nil {
			return nil, err
		}
	}
	if v.From != "" && v.To != "" && v.From > v.To {
		return nil, fault.New(fault.Invalid, "The first date is after the last.")
	}
	if !params.Varies(v.Job.Target.Partition, v.Job.Params) && !v.Job.FiltersByDate() {
		return []time.Time{v.ScheduledAt}, nil
	}
	if v.From+v.To == "" {
		v.notice(i18n.New("Each date has rows of its own, and only those of %s are compared. Give dates to compare others.", own))
	} else if v.From == "" {
		return nil, fault.New(fault.Invalid, "Each date has rows of its own, so give the first date too.")
	}
	days := func(date string) int {
		day, _ := time.Parse(params.DateLayout, cmp.Or(date, own))
		return int(day.Unix() / 86400)
	}
	if first, last := days(v.From), days(v.To); last-first >= maxVerifiedDates || last < first {
		return nil, fault.New(fault.Invalid, "Each date is compared on its own, so give from 1 to %d of them.", maxVerifiedDates)
	}
	var past []string
	for day := days(v.From); day <= days(v.To); day++ {
		at := v.ScheduledAt.AddDate(0, 0, day-days(own))
		if times = append(times, at); mode.IsPastSnapshot(v.Job, at, v.Now()) {
			past = append(past, params.BusinessDate(at))
		}
	}
	if len(past) > 0 {
		return nil, fault.New(fault.Invalid, "These dates cannot be compared, since their partitions are snapshots of the source as it was then: %s.", plan.ListNames(past)).
			WithFix("Compare the latest date alone.")
	}
	return times, nil
}

// compare compares the partitions of one date range, records any difference in the state, and returns the totals.
func (v verifier) compare(ctx context.Context) (sum PartitionCheck, err error) {
	comparing := &compare.Verifier{Reader: v.reader, Target: v.target, Mode: v.mode, Window: v.window(), Now: v.Now(), WorkDir: v.WorkDir}
	checks, read, err := comparing.Verify(ctx)
	if v.result.ReadAt = comparing.ReadAt; err != nil {
		return sum, err
	}
	if read.Rejected > 0 {
		v.notice(i18n.New("%d source {row does|rows do} not fit the target's types, and {was|were} left out of the comparison.", read.Rejected))
	}
	if v.Task == Verify {
		v.result.Read += read.Read
	}
	var differing []string
	for _, check := range checks {
		name := check.Name
		if !v.plan.ByTime() {
			name, check.Name = publish.NameOf(v.plan.Partition), v.plan.Partition.String()
		}
		if sum.Add(check); check.Differs() {
			differing = append(differing, name)
		}
		v.result.Verification.Partitions = append(v.result.Verification.Partitions, check)
	}
	v.record(comparing.Window, differing, sum)
	return sum, nil
}

func (v verifier) record(window plan.Window, differing []string, sum PartitionCheck) {
	known := &v.state.Target
	earlier := known.Health.Difference
	hasSameRows := len(v.plan.Partition) > 0 || !v.Job.FiltersByDate()
	if earlier != nil && (hasSameRows || slices.Equal(earlier.Filters, []string{v.filter()})) {
		known.Health.resolve(func(name string) bool {
			if v.plan.ByTime() {
				return window.Reaches(v.Job.PartitionBy.Period, name)
			}
			return name == publish.NameOf(v.plan.Partition)
		})
	}
	if len(differing) == 0 {
		if v.From+v.To == "" {
			known.Progress.ComparedAt = v.Now()
		}
		return
	}
	known.Health.add(v.Now(), v.filter(), differing, sum.Missing+sum.Changed+sum.Extra)
	known.Progress.Recompare = true
}

// window returns the time range to verify: From to To, widened to whole partitions, and ending where the job's loads end.
func (v verifier) window() (window plan.Window) {
	if !v.plan.ByTime() {
		return window
	}
	period := v.Job.PartitionBy.Period
	if start, _, ok := plan.PeriodOf(spec.Day, v.From); ok && !v.Job.FiltersByDate() {
		window.From, window.NoStrays = plan.PeriodStart(period, start), true
	}
	if _, end, ok := plan.PeriodOf(spec.Day, v.To); ok && !v.Job.FiltersByDate() {
		_, window.To, _ = plan.PeriodOf(period, plan.PartitionName(period, end-1))
		window.NoStrays = true
	}
	until := v.state.Target.Progress.LoadedUntil
	stopsThere := v.mode.KeyInPartition && until != 0 && !mode.ReadsAhead(v.plan, v.Source.Driver().Folder)
	if stopsThere && (window.To == 0 || window.To > until) {
		window.To = until
	}
	return window
}
