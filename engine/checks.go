package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// checker is the part of a run that holds its target to the job's checks. It does nothing for a job that has none.
type checker struct{ *run }

func (c checker) open(table plan.TargetTable) (err error) {
	if len(c.Job.Checks) == 0 {
		c.state.Target.Checks = check.Memory{}
		return nil
	}
	c.checks, err = check.New(check.Subject{
		Job: c.Job, Table: table, Plan: c.plan, Loaded: c.state.Target.Loaded, ScheduledAt: c.ScheduledAt, Now: c.Now(),
		SQLZone: c.Target.Zone(), Streams: c.streams, Lenient: c.agreed(IgnoreChecks), WorkDir: c.WorkDir,
	}, &c.state.Target.Checks)
	return err
}

// review refuses checks that do not fit the plan. A table that the job did not make may have other columns than a plan
// shows that has not seen it.
func (c checker) review() error {
	if c.target == nil && (len(c.Job.Target.Columns) > 0 || c.state.Target.ID != "" && !c.state.Target.Created) {
		return nil
	}
	return c.open(c.plan.Target)
}

// watch binds the checks to the plan, and has the reader show them its rows.
func (c checker) watch() error {
	// A new column has no values, and an edit may change those of any other.
	if len(c.plan.DDL()) > 0 || c.edit.Effect != contract.Same {
		c.state.Target.Checks.Mark = ""
	}
	err := c.open(c.plan.Target)
	if c.checks != nil {
		c.reader.Inspector = c.checks
	}
	return err
}

// mark stands for the target as it is now: it changes with each write, whoever makes it. It costs no SQL.
func (c checker) mark(ctx context.Context, table plan.TargetTable) (string, error) {
	// These write all the rows anew, so nothing is known of them from the last run.
	if c.Job.Mode == spec.SQL || mode.Of(c.Job).Overwrites {
		return "", nil
	}
	stamps, err := c.target.Stamps(ctx, table)
	partition, _ := c.Job.PartitionAt(c.ScheduledAt)
	return load.InputID(stamps, partition, c.Job.Deletes, c.state.Target.ID, c.journal().Last, c.ScheduledAt.Location().String()), err
}

func (c checker) gate(ctx context.Context, write check.Write) (err error) {
	if c.checks == nil {
		return nil
	}
	if write.Mark, err = c.mark(ctx, c.plan.Target); err != nil {
		return err
	}
	err = c.checks.Gate(ctx, write)
	c.result.Checks = c.checks.Results()
	return err
}

// gateCopy comes before some rows are added to the one table or partition, or take the place of those that it held.
func (c checker) gateCopy(ctx context.Context, before, written int64) error {
	after := written
	if c.mode.Adds {
		after += before
	}
	// Rows that are passed over as already loaded would make up the number for others that were never read.
	isWhole := c.mode.Overwrites || before == 0
	return c.gate(ctx, check.Write{Before: map[string]int64{"": before}, After: map[string]int64{"": after}, Whole: isWhole, Verbatim: true})
}

// countedWith adds to some partitions those whose rows the checks count.
func (c checker) countedWith(names []string) []string {
	if c.checks == nil {
		return names
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, c.checks.CountedPartitions()))))
}

// gateArrivals comes before rows are added to partitions by time. before has those of countedWith.
func (c checker) gateArrivals(ctx context.Context, before, arrivals map[string]int64, isNew bool) error {
	write := check.Write{Whole: isNew, Verbatim: true}
	if isNew || len(c.countedWith(nil)) > 0 {
		write.Before, write.After = before, maps.Clone(before)
		for name, rows := range arrivals {
			write.After[name] += rows
		}
	}
	return c.gate(ctx, write)
}

// gateMerge comes before a comparison's changes are published. Its index has them by then.
func (c checker) gateMerge(ctx context.Context, found *compare.Comparison, read Counts) error {
	selection, isFirst := found.Selection, len(found.Run.Held) == 0
	leavesLoaded := selection.Behind || selection.Corrects != plan.Window{} || len(c.plan.Key) == 0
	write := check.Write{Before: map[string]int64{}, After: map[string]int64{}, Whole: selection.Full, Verbatim: isFirst || !leavesLoaded}
	maps.Copy(write.Before, found.Run.Held)
	maps.Copy(write.After, found.Index.Rows)
	if c.mode.Marks {
		// The index counts marked rows too, which the checks leave out. The others are just those that a full read has met.
		write.Before, write.After, write.Whole = nil, nil, selection.Full && read.Rejected == 0 && !c.Job.FiltersByDate()
		if write.Whole {
			write.After = map[string]int64{"": read.Read}
		}
	}
	return c.gate(ctx, write)
}

// conclude ends a run that has written its rows, or found none to write.
func (c checker) conclude(ctx context.Context) error {
	if c.plan == nil {
		if err := c.openWithoutPlan(ctx); err != nil {
			return err
		}
	}
	if c.checks == nil {
		return nil
	}
	mark, err := c.mark(ctx, c.checks.Table)
	if err != nil {
		return err
	}
	// Only a plan tells whether the target still holds values that the rules have come to hide.
	mayQuote := c.Job.Mode == spec.SQL || c.plan != nil && len(c.result.Lingering) == 0
	err = c.checks.Conclude(ctx, c.target, mark, mayQuote)
	if c.result.Checks = c.checks.Results(); err != nil && c.Job.Mode != spec.SQL {
		// The next run of a stream must not take the checks for done.
		return cmp.Or(c.save(ctx), err)
	}
	return err
}

func (c checker) openWithoutPlan(ctx context.Context) (err error) {
	var table plan.TargetTable
	if len(c.Job.Checks) > 0 && c.Job.Target.Table != "" {
		table, err = c.target.Table(ctx, c.Job.Target.Table)
	}
	switch {
	// A job that has yet to find its first file has made no table.
	case fault.Is(err, fault.NotFound) && c.Job.Mode != spec.SQL:
		return nil
	case err != nil:
		return err
	}
	c.target.OldDecimal = plan.HasOldDecimal(table.Columns)
	return c.open(table)
}

// announce puts each verdict in the log.
func (c checker) announce() {
	for _, result := range c.result.Checks {
		switch result.Verdict {
		case report.Passed:
			c.log.Info("The check “%s” passed. %s", result.Title, result.Finding)
		case report.Skipped:
			c.log.Info("The check “%s” was not judged. %s", result.Title, result.Finding)
		case report.Warned:
			c.notice(check.Describe(result))
		default:
			c.log.Log(Warn, check.Describe(result))
		}
	}
}
