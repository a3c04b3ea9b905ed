package overview

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Group is the jobs that have the same status for the same cause. Causes that differ only in names and numbers count as the same.
type Group struct {
	// Key identifies the group. It is a hash of the status and cause, so it is the same in every request.
	Key    string     `json:"key"`
	Status DateStatus `json:"standing"`
	Jobs   []JobDate  `json:"jobs"`
}

// Runnable reports whether simply running the group's jobs could help. It is false if they wait for a person's decision.
func (g Group) Runnable() bool {
	first := g.Jobs[0]
	switch {
	case first.Error() != nil:
		return !first.Run.NeedsDecision()
	case first.Run != nil && first.Run.WaitsFor == models.ForRetry:
		return true
	}
	return g.Status == Missing || g.Status == Outdated
}

func byJob(a, b JobDate) int { return cmp.Compare(strings.ToLower(a.Job), strings.ToLower(b.Job)) }

func groupByCause(statuses []JobDate) []Group {
	slices.SortFunc(statuses, byJob)
	var groups []Group
	index := map[string]int{}
	for _, status := range statuses {
		key := string(status.Status) + " " + status.Cause.Pattern()
		if problem := status.Error(); problem != nil {
			key += string(problem.Kind) + problem.Code + strconv.FormatBool(status.Run.Decided)
		} else if status.Run != nil {
			key += string(status.Run.WaitsFor)
		}
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, Group{Key: app.HashOf(key)[:12], Status: status.Status})
		}
		groups[index[key]].Jobs = append(groups[index[key]].Jobs, status)
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(slices.Index(DateStatuses, a.Status)-slices.Index(DateStatuses, b.Status), len(b.Jobs)-len(a.Jobs))
	})
	return groups
}

// GroupOfDate identifies one group in the overview of a business date. An empty Date means yesterday.
type GroupOfDate struct {
	Date  string `json:"date,omitempty"`
	Owner string `json:"owner,omitempty"`
	Key   string `json:"key"`
}

// Group returns one group of an overview.
func (s Service) Group(ctx context.Context, wanted GroupOfDate) (Group, error) {
	overview, err := s.OwnedBy(wanted.Owner).Overview(ctx, wanted.Date)
	if err != nil {
		return Group{}, err
	}
	at := slices.IndexFunc(overview.Groups, func(group Group) bool { return group.Key == wanted.Key })
	if at < 0 {
		return Group{}, fault.New(fault.NotFound, "No job has this problem any more.").
			WithFix("Go back to the overview to see how things stand now.")
	}
	return overview.Groups[at], nil
}

// RunGroup runs each job of a group for its date, and returns how many runs it started. It skips a job that needs a person's
// consent to run.
func (s Service) RunGroup(ctx context.Context, wanted GroupOfDate) (started int, err error) {
	if err := app.Require(ctx, models.Editor); err != nil {
		return 0, err
	}
	group, err := s.Group(ctx, wanted)
	if err != nil {
		return 0, err
	}
	depths, err := runner.Depths(s.app.DB.Read(ctx))
	if err != nil {
		return 0, err
	}
	slices.SortStableFunc(group.Jobs, func(a, b JobDate) int { return depths[a.JobID] - depths[b.JobID] })
	for some := range slices.Chunk(group.Jobs, app.JobsPerTransaction) {
		err := s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error {
			for _, status := range some {
				if err := s.runFor(tx, status); err == nil {
					started++
				} else if !fault.Is(err, fault.Consent) && !fault.Is(err, fault.NotFound) {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return started, err
		}
	}
	return started, nil
}

func (s Service) runFor(tx *gorm.DB, status JobDate) error {
	order := runner.Request{Date: status.Date, By: app.Actor(tx.Statement.Context).Login}
	if status.RunID != 0 {
		earlier, err := models.RunByID(tx, status.RunID)
		if err != nil {
			return err
		}
		order = runner.Again(earlier, order.By)
	}
	_, err := s.app.Runs().Enqueue(tx, order, app.Extras{}, status.JobID)
	return err
}
