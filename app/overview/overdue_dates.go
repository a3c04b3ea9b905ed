package overview

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/params"
)

// Overdue returns, oldest date first, the business dates that the given jobs have not loaded by their latest deadline.
// It is for the alerts' background task, and checks no role.
func (s Service) Overdue(ctx context.Context, ids []int64) ([]JobDate, error) {
	eval, err := newEvaluator(ctx, s.app, ids)
	if err != nil {
		return nil, err
	}
	byDate := map[string][]int64{}
	for _, id := range eval.ids {
		job := eval.jobs[id]
		// The most recent deadline that has passed belongs to one of two business dates, so check both.
		passed := eval.now.Add(-time.Duration(job.Spec.Deadline)).In(job.Zone())
		for _, at := range []time.Time{passed, passed.AddDate(0, 0, -1)} {
			byDate[params.BusinessDate(at)] = append(byDate[params.BusinessDate(at)], id)
		}
	}
	var late []JobDate
	for date, ids := range byDate {
		statuses, err := eval.statuses(ids, date)
		if err != nil {
			return nil, err
		}
		late = append(late, slices.DeleteFunc(statuses, func(status JobDate) bool { return status.Overdue.IsZero() })...)
	}
	slices.SortFunc(late, func(a, b JobDate) int { return cmp.Compare(a.Date, b.Date) })
	return late, nil
}
