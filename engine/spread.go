package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// spread is staged rows that are being appended to partitions by time. It holds all that is needed to finish, so that
// any later run can, whatever has become of the source or the job.
type spread struct {
	Stage string `json:"stage"`
	// Columns are the target's that the stage has.
	Columns []string `json:"columns"`
	// Before and After are each partition's rows, by which one that is done is told from one that is not.
	Before map[string]int64 `json:"before"`
	After  map[string]int64 `json:"after"`

	ScheduledAt time.Time `json:"scheduled_at"`
	Work        string    `json:"work,omitempty"`
	Rows        string    `json:"rows,omitempty"`
	ReadAt      time.Time `json:"read_at"`
	Counts      Counts    `json:"counts"`
	Delivery    *delivery `json:"delivery,omitempty"`
}

// appendByTime adds each row once to the partition of its time.
func (r *run) appendByTime(ctx context.Context) error {
	_, err := r.newDirect(ctx)
	if err != nil {
		return err
	}
	if earlier, found := r.earlierAppend(); found {
		err = r.takeOver(ctx, earlier)
	} else {
		err = r.stageAndSpread(ctx)
	}
	if err != nil {
		return err
	}
	r.delivered = true
	r.recordLoaded()
	return nil
}

func (r *run) stageAndSpread(ctx context.Context) error {
	b := &batch{Policy: plan.WholePartitions, Began: r.Now()}
	ranges, err := r.split(ctx, r.query(r.plan, nil))
	if err == nil {
		err = r.shapeTarget(ctx)
	}
	if err == nil {
		b.ReadAt, err = r.source.Now(ctx)
	}
	if err != nil {
		return err
	}
	// Rows that are only added need no key, and may well repeat one.
	r.plan.Key = nil
	b.Slices, r.state.Target.Batch = r.slice(ranges), b
	if err := r.stage(ctx, b); err != nil {
		return err
	}
	r.result.Counts, r.result.ReadAt = b.Counts, b.ReadAt
	if b.Counts.Written == 0 {
		r.info("The source has no rows to copy.")
		r.state.discardBatch()
		r.keepReceipts(r.delivery)
		return nil
	}
	r.result.Written = 0
	if err := r.beginSpread(ctx, b); err != nil {
		return err
	}
	s := r.state.Target.Spread
	if r.result.TargetRows, err = r.finishSpread(ctx, r.plan.Target); err == nil {
		r.result.Written, r.result.PartitionsWritten = s.Counts.Written, len(s.After)
	}
	return err
}

func (r *run) beginSpread(ctx context.Context, b *batch) error {
	r.Observer.Step(i18n.New("Compare with the target"))
	s := &spread{Stage: b.Stage, ScheduledAt: r.ScheduledAt, Work: r.workDigest(), Rows: r.rowsDigest(), ReadAt: b.ReadAt, Counts: b.Counts, Delivery: r.delivery}
	for _, field := range r.plan.Sourced() {
		s.Columns = append(s.Columns, field.Target.Name)
	}
	rows, err := r.summary(ctx, plan.CountStaged(b.Stage))
	if err != nil {
		return err
	}
	if len(rows) > maxPartitions {
		return errTooManyPeriods(len(rows))
	}
	if s.After, err = countsByName(rows); err != nil {
		return err
	}
	if s.Before, err = r.countPartitions(ctx, r.plan.Target, slices.Sorted(maps.Keys(s.After))); err != nil {
		return err
	}
	for name, rows := range s.Before {
		s.After[name] += rows
	}
	r.recordWrite()
	r.state.Target.Batch, r.state.Target.Spread = nil, s
	return r.save(ctx)
}

func countsByName(rows [][]string) (map[string]int64, error) {
	counts := map[string]int64{}
	for _, row := range rows {
		var count int64
		if err := numbers(row[1:], &count); err != nil {
			return nil, err
		}
		counts[row[0]] = count
	}
	return counts, nil
}

func (r *run) countPartitions(ctx context.Context, target plan.TargetTable, names []string) (map[string]int64, error) {
	var rows [][]string
	for _, scope := range namedScopes(names, partitionsPerStatement) {
		more, err := r.summary(ctx, plan.CountPartitions(target, scope))
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return countsByName(rows)
}

func (r *run) resumeSpread(ctx context.Context, target *plan.TargetTable) error {
	s := r.state.Target.Spread
	if s == nil {
		return nil
	}
	r.info("Going on with an interrupted load, of which %d {row was|rows were} already uploaded.", s.Counts.Written)
	_, err := r.finishSpread(ctx, *target)
	return err
}

// finishSpread writes the partitions that still hold what they held before, and returns the rows that all of them hold.
func (r *run) finishSpread(ctx context.Context, target plan.TargetTable) (rows int64, err error) {
	s := r.state.Target.Spread
	names := slices.Sorted(maps.Keys(s.After))
	if _, err = r.target.Table(ctx, s.Stage); err == nil {
		err = r.writeSpread(ctx, target, names)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return 0, err
	}
	r.Observer.Step(i18n.New("Check"))
	have, err := r.countPartitions(ctx, target, names)
	if err != nil {
		return 0, err
	}
	r.state.Target.Spread, r.state.Leftovers = nil, append(r.state.Leftovers, s.Stage)
	if wrong := slices.DeleteFunc(names, func(name string) bool { return have[name] == s.After[name] }); len(wrong) > 0 {
		return 0, r.abandonSpread(ctx, s, target, wrong)
	}
	for _, count := range have {
		rows += count
	}
	if r.keepReceipts(s.Delivery); s.Delivery == nil {
		r.state.Target.Commits = append(r.state.Target.Commits, commit{ScheduledAt: s.ScheduledAt, Work: s.Work, Rows: s.Rows, ReadAt: s.ReadAt, Counts: s.Counts, Landed: true})
	} else {
		r.noteAdded(addition{ScheduledAt: s.ScheduledAt, Counts: s.Counts, Partitions: len(s.After), TargetRows: rows})
	}
	r.info("Checked: what was written holds %d {row|rows}, as it should.", rows)
	return rows, r.save(ctx)
}

func (r *run) writeSpread(ctx context.Context, target plan.TargetTable, names []string) error {
	s := r.state.Target.Spread
	r.Observer.Step(i18n.New("Write partitions"))
	for _, scope := range namedScopes(names, r.Tuning.PartitionsPerStatement) {
		r.info("Writing %d {partition|partitions}: %s.", len(scope.Names), plan.ListNames(scope.Names))
		if err := r.execute(ctx, plan.AppendOnce(target, s.Stage, s.Columns, scope, s.Before)); err != nil {
			return err
		}
	}
	return nil
}

// abandonSpread keeps the receipts if any partition has its rows, so that no later run doubles them unasked.
func (r *run) abandonSpread(ctx context.Context, s *spread, target plan.TargetTable, wrong []string) error {
	if len(wrong) < len(s.After) {
		r.keepReceipts(s.Delivery)
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	return fault.New(fault.Data, "%s does not hold the rows that it should in %d of %d {partition|partitions}: %s.", target.Name, len(wrong), len(s.After), plan.ListNames(wrong)).
		WithFix("Something else wrote to them during the load, or the load was left for too long. Look at them, and load the rows that they lack.")
}
