package engine

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/diff"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// guardNewKey looks at the loaded rows when the job begins to tell them apart in another way.
func (r *run) guardNewKey(ctx context.Context) error {
	was, now := r.state.Target.Manner, r.manner()
	matchesByKey := (now.Mode == spec.Merge || now.Mode == spec.Window) && len(now.Key) > 0
	if !matchesByKey || was.Mode == "" || was.Mode == now.Mode && slices.Equal(was.Key, now.Key) {
		return nil
	}
	merge := plan.Merge{Plan: r.plan, Policy: plan.Upsert}
	if now.Mode == spec.Window {
		merge.Policy = plan.UpsertInPlace
	}
	scopes, err := r.scopes(ctx, plan.Window{})
	if err != nil {
		return err
	}
	repeated := false
	for _, scope := range scopes {
		var keyless, repeats int64
		if err := r.summaryRow(ctx, merge.AuditKeys(scope), &keyless, &repeats); err != nil {
			return err
		} else if keyless > 0 {
			return errOtherKeys(now.Key...)
		}
		repeated = repeated || repeats > 0
	}
	if !now.Keeps || r.mayOverwrite() {
		return nil
	}
	// A window matches rows only within a partition.
	if !repeated && len(scopes) > 1 && now.Mode == spec.Merge {
		repeated, err = r.keyRepeatsAcross(ctx, merge, scopes)
	}
	if err != nil || !repeated {
		return err
	}
	return askToOverwrite(fault.New(fault.Consent, "%s holds several rows with the same key (%s), and the job would now keep only one of them.", r.plan.Target.Name, plan.ListNames(now.Key)))
}

// keyRepeatsAcross brings together the keys of more partitions than one query may read.
func (r *run) keyRepeatsAcross(ctx context.Context, merge plan.Merge, scopes []plan.Scope) (repeated bool, err error) {
	keys := diff.New(r.WorkDir)
	defer keys.Close()
	if _, err := r.collectKeys(ctx, keys, scopes, merge.Keys, diff.Entry{}); err != nil {
		return false, err
	}
	err = keys.Each(ctx, nil, func(rows, _ []diff.Entry) error {
		repeated = repeated || len(rows) > 1
		return nil
	})
	return repeated, err
}

// collectKeys adds an entry for each key that a query gives in any of the scopes.
func (r *run) collectKeys(ctx context.Context, keys *diff.Diff, scopes []plan.Scope, query func(plan.Scope) string, entry diff.Entry) (found bool, err error) {
	shape := newRowShape(r.plan.Key, nil)
	for i := 0; i < len(scopes) && err == nil; i++ {
		err = r.download(ctx, query(scopes[i]), func(row []value.Value) error {
			found, entry.Key = true, shape.encode(r.plan.Key, row)
			return keys.Add(entry)
		})
	}
	return found, err
}

// guardPlaces is for a window that meets rows which were placed by someone else's rules, or by another reading of their
// times. It matches rows only within a partition, so it would add again those that lie in another. With consent, it
// moves them.
func (r *run) guardPlaces(ctx context.Context, b *batch) error {
	if r.Job.Mode != spec.Window || b.Publishing {
		return nil
	}
	was, now := r.state.Target.Manner, r.manner()
	newUnit := was.Mode != "" && was.Unit != now.Unit
	newOrder := was.DateOrder != "" && now.DateOrder != "" && was.DateOrder != now.DateOrder
	if b.Repair && b.Stage != "" && (newUnit || newOrder) {
		return errOtherPlaces()
	}
	if doubted, err := r.doubtPlaces(ctx, newUnit || newOrder); err != nil || !doubted || b.Stage == "" {
		return err
	}
	if b.Policy == plan.WholePartitions {
		return r.guardPlacesWithoutKey(ctx, b, newUnit, newOrder)
	}
	misplaced, err := r.countMisplaced(ctx, b)
	if err != nil || misplaced == 0 {
		return err
	}
	if !r.mayOverwrite() {
		return askToOverwrite(fault.New(fault.Consent, "%s holds %d of the source's rows in other partitions than the job gives them, so they would be there twice.", r.plan.Target.Name, misplaced))
	}
	b.Policy = plan.Upsert
	return nil
}

// doubtPlaces reports whether the run may read rows that the target holds in other partitions. Those can be of any time
// up to when the doubt arose, and a run reads only its own.
func (r *run) doubtPlaces(ctx context.Context, newReading bool) (bool, error) {
	known := &r.state.Target
	if newReading || known.Layout == "" && !known.Created {
		rows, err := r.rowsInTable(ctx)
		if err != nil || rows == 0 {
			return false, err
		}
		clock := value.Clock{Zone: r.plan.Zone}
		known.DoubtedUntil = clock.Wall(r.Now().Unix())
		return true, nil
	}
	own := plan.OwnPeriod(r.Job.PartitionBy.Period, r.ScheduledAt, r.Scheduled)
	return min(own.From, known.LoadedUntil) < known.DoubtedUntil, nil
}

// countMisplaced counts the staged rows that are new to their partition, while another has their key. The two sets of
// keys meet here, since no one query may read all of a large table's partitions.
func (r *run) countMisplaced(ctx context.Context, b *batch) (misplaced int64, err error) {
	scopes, err := r.scopes(ctx, plan.Window{})
	if err != nil {
		return 0, err
	}
	keys := diff.New(r.WorkDir)
	defer keys.Close()
	// The sums differ so that a pair is not passed over as equal.
	if found, err := r.collectKeys(ctx, keys, scopes, r.merging(b).KeysElsewhere, diff.Entry{InTarget: true, Sum: 1}); err != nil || !found {
		return 0, err
	}
	if _, err := r.collectKeys(ctx, keys, scopes, r.merging(b).NewKeys, diff.Entry{}); err != nil {
		return 0, err
	}
	err = keys.Each(ctx, nil, func(arriving, elsewhere []diff.Entry) error {
		misplaced += int64(min(len(arriving), len(elsewhere)))
		return nil
	})
	return misplaced, err
}

// guardPlacesWithoutKey can go only by the partitions' names, by the rows that a unit turns into strays or back, and by
// those that leave a partition when day and month change places.
func (r *run) guardPlacesWithoutKey(ctx context.Context, b *batch, newUnit, newOrder bool) error {
	surveyed, err := r.survey(ctx, r.merging(b), plan.Window{})
	if err != nil {
		return err
	}
	if strays := surveyed[plan.StrayPartition]; newUnit && strays.arrives != strays.present {
		return errOtherPlaces()
	}
	for name, p := range surveyed {
		if newOrder && p.arrives < p.present {
			return errOtherPlaces()
		}
		for _, period := range []spec.Period{spec.Hour, spec.Day, spec.Month} {
			if _, _, isPeriod := plan.PeriodOf(period, name); isPeriod && period != r.Job.PartitionBy.Period {
				return errOtherPlaces()
			}
		}
	}
	return nil
}
