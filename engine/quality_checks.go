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

// checker runs a job's quality checks on its target. It does nothing for a job that has none.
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

// review makes sure, when a job is saved or previewed, that its checks name columns which exist. It is skipped for someone else's
// table that has not been described, whose columns may differ from the plan's.
func (c checker) review() error {
	if c.target == nil && (len(c.Job.Target.Columns) > 0 || c.state.Target.ID != "" && !c.state.Target.Created) {
		return nil
	}
	return c.open(c.plan.Target)
}

// watch prepares the checks, and has the reader pass every row to them.
func (c checker) watch() error {
	// Checks that passed last time must be judged again: a new column is empty, and an edit may change the values of any column.
	if len(c.plan.DDL()) > 0 || c.edit.Effect != contract.Same {
		c.state.Target.Checks.Mark = ""
	}
	err := c.open(c.plan.Target)
	if c.checks != nil {
		c.reader.Inspector = c.checks
	}
	return err
}

// mark returns a fingerprint of the target, which changes with every write by anyone. While it stays the same, a check that passed
// need not run again. It costs no SQL.
func (c checker) mark(ctx context.Context, table plan.TargetTable) (string, error) {
	// A SQL job and a full copy write all rows anew, so no earlier verdict can be reused.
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

// gateCopy judges the checks just before a replace or append commits its rows into one table or partition.
func (c checker) gateCopy(ctx context.Context, before, written int64) error {
	after := written
	if c.mode.Adds {
		after += before
	}
	// An append knows the whole target only if the target was empty. Comparing counts is not enough, since it may skip rows that it
	// has read.
	isWhole := c.mode.Overwrites || before == 0
	return c.gate(ctx, check.Write{
		Before: map[string]int64{"": before}, After: map[string]int64{"": after}, Whole: isWhole, Verbatim: true,
	})
}

// countedWith returns the named partitions, and also those whose rows a row count check needs counted.
func (c checker) countedWith(names []string) []string {
	if c.checks == nil {
		return names
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, c.checks.CountedPartitions()))))
}

// gateArrivals judges the checks just before an append adds rows to partitions by time. before holds the row counts of the
// partitions that countedWith named.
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

// gateMerge judges the checks just before a merge is published. The row index already includes the merge's changes.
func (c checker) gateMerge(ctx context.Context, found *compare.Comparison, read Counts) error {
	selection, isFirst := found.Selection, len(found.Run.Held) == 0
	leavesLoaded := selection.Behind || selection.Corrects != plan.Window{} || len(c.plan.Key) == 0
	write := check.Write{Before: map[string]int64{}, After: map[string]int64{}, Whole: selection.Full, Verbatim: isFirst || !leavesLoaded}
	maps.Copy(write.Before, found.Run.Held)
	maps.Copy(write.After, found.Index.Rows)
	if c.mode.Marks {
		// The row index also counts rows that are marked as deleted, which checks ignore. So the live rows are known only after a
		// full read.
		write.Before, write.After, write.Whole = nil, nil, selection.Full && read.Rejected == 0 && !c.Job.FiltersByDate()
		if write.Whole {
			write.After = map[string]int64{"": read.Read}
		}
	}
	return c.gate(ctx, write)
}

// conclude judges the remaining checks, with SQL if need be, after the run has written its rows or found none to write.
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
	// Sample rows are shown only if the plan proves that the target holds no value which is now excluded or masked.
	mayQuote := c.Job.Mode == spec.SQL || c.plan != nil && len(c.result.Lingering) == 0
	err = c.checks.Conclude(ctx, c.target, mark, mayQuote)
	if c.result.Checks = c.checks.Results(); err != nil && c.Job.Mode != spec.SQL {
		// Save the failure, or the next run of a stream would skip the checks as recently passed.
		return cmp.Or(c.save(ctx), err)
	}
	return err
}

func (c checker) openWithoutPlan(ctx context.Context) (err error) {
	var table plan.TargetTable
	if len(c.Job.Checks) > 0 && c.Job.Target.Table != "" {
		table, err = c.target.Metadata.Table(ctx, c.Job.Target.Table)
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
