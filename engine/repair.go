package engine

import (
	"context"

	"github.com/maxsync/maxsync/engine/diff"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func (c *comparison) repair(ctx context.Context) error {
	if c.Job.Mode == spec.Replace {
		return c.replace(ctx)
	}
	if err := c.claimTable(ctx); err != nil {
		return err
	}
	b := &batch{Plan: c.planDigest(), Policy: plan.Upsert, Repair: true, Began: c.Now(), ReadAt: c.result.ReadAt}
	if c.Job.Mode == spec.Window {
		b.Policy, b.Window = plan.UpsertInPlace, c.window
	}
	c.state.Target.Batch = b
	if len(c.key) == 0 {
		return c.repairWholePartitions(ctx, b)
	}
	c.Observer.Step(i18n.New("Read the rows that differ"))
	meter := c.startMeter(0, 0)
	t := c.stagingTransfer(b, plan.Slice(0), meter)
	t.feed = c.feedDifferingRows
	err := c.commitSlice(ctx, b, t)
	if meter.stop(); err != nil {
		return err
	}
	c.result.Mended += t.Written
	// Extra rows are left to merge's key check. That looks at the whole source, so it can tell a deleted row from one
	// that has moved to a date outside those compared.
	return c.applyBatch(ctx, b)
}

func (c *comparison) feedDifferingRows(ctx context.Context, send func(source.Query, source.Range) error) error {
	lookUp := c.newLookUp(send)
	err := c.rows.Each(ctx, nil, func(inSource, inTarget []diff.Entry) error {
		differs := false
		c.judge(inSource, inTarget, func(_ diff.Entry, _ PartitionCheck, kind DifferenceKind) { differs = differs || kind != "" })
		if !differs || len(inSource) == 0 {
			return nil
		}
		return lookUp.add(inSource[0].Note[1:])
	})
	if err != nil {
		return err
	}
	return lookUp.flush()
}

// repairWholePartitions is for a table with no key. It replaces the partitions that only lack rows.
func (c *comparison) repairWholePartitions(ctx context.Context, b *batch) error {
	var beyondRepair []string
	for _, check := range c.result.Verification.Partitions {
		if check.Differs() && check.Kept > 0 {
			beyondRepair = append(beyondRepair, check.Name)
		} else if check.Differs() {
			b.Only = append(b.Only, check.Name)
			c.result.Mended += check.Missing
		}
	}
	if len(b.Only) > 0 {
		ranges, err := c.split(ctx, c.query(c.plan, c.spans(b)))
		if err != nil {
			return err
		}
		b.Policy, b.Slices = plan.WholePartitions, c.slice(ranges)
		if err := c.applyBatch(ctx, b); err != nil {
			return err
		}
	}
	if len(beyondRepair) == 0 {
		return nil
	}
	return fault.New(fault.Data, "These partitions lack some of the source's rows, but also hold rows that it lacks: %s. With no key, repairing them would lose those.", plan.ListNames(beyondRepair)).
		WithFix("If the source is right, drop those partitions and repair again.")
}
