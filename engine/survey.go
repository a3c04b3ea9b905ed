package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
)

const (
	// partitionsPerStatement meets every documented limit on dynamic partitions.
	partitionsPerStatement = 500
	// A query reads this many times as many, which is half of what MaxCompute allows.
	statementsPerQuery = 10
	maxPartitions      = 60_000
)

// prospect is what a batch will do to one partition.
type prospect struct {
	present, stays, arrives int64
	// sum is of the keys that stay and arrive.
	sum int64
}

func (p prospect) after() plan.KeySum { return plan.KeySum{Rows: p.stays + p.arrives, Sum: p.sum} }

// survey holds a prospect for each partition that has rows or will have.
type survey map[string]prospect

func (s survey) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s survey) present() (rows int64) {
	for _, partition := range s {
		rows += partition.present
	}
	return rows
}

// survey asks what a batch will do to the partitions of a window.
func (r *run) survey(ctx context.Context, merge plan.Merge, window plan.Window) (survey, error) {
	scopes, err := r.scopes(ctx, window)
	if err != nil {
		return nil, err
	}
	return r.surveyScopes(ctx, merge, scopes)
}

func (r *run) surveyScopes(ctx context.Context, merge plan.Merge, scopes []plan.Scope) (survey, error) {
	surveyed := survey{}
	for _, scope := range scopes {
		rows, err := r.summary(ctx, merge.Survey(scope))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			var p prospect
			if err := numbers(row[1:], &p.present, &p.stays, &p.arrives, &p.sum); err != nil {
				return nil, err
			}
			surveyed[row[0]] = p
		}
	}
	return surveyed, nil
}

// scopes covers the partitions of a window, in pieces that one query may read.
func (r *run) scopes(ctx context.Context, window plan.Window) ([]plan.Scope, error) {
	if !r.plan.ByTime() {
		return []plan.Scope{{}}, nil
	}
	period := r.Job.PartitionBy.Period
	if names, few := window.Partitions(period, partitionsPerStatement); few {
		return []plan.Scope{{Names: names}}, nil
	}
	whole := window.Scope(period)
	partitions, err := r.target.Partitions(ctx, r.plan.Target.Name)
	var names []string
	for _, partition := range partitions {
		if name := partition.Partition[0].Value; whole.Holds(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	scopes, perQuery := []plan.Scope{whole}, statementsPerQuery*r.Tuning.PartitionsPerStatement
	for at := perQuery; at < len(names); at += perQuery {
		scopes[len(scopes)-1].To = names[at]
		scopes = append(scopes, plan.Scope{From: names[at], To: whole.To})
	}
	if !window.NoStrays && !whole.Holds(plan.StrayPartition) {
		scopes = append(scopes, plan.Scope{Names: []string{plan.StrayPartition}})
	}
	return scopes, err
}

func namedScopes(names []string, size int) []plan.Scope {
	var scopes []plan.Scope
	for chunk := range slices.Chunk(names, size) {
		scopes = append(scopes, plan.Scope{Names: chunk})
	}
	return scopes
}
