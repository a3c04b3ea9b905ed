package engine

import (
	"context"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
)

// versions is a merge into a history.
type versions struct{ *merger }

// askTarget is for a target that may be ahead of what the job remembers, as after a restore.
func (v versions) askTarget(ctx context.Context) error {
	last, err := v.target.LastVersions(ctx, v.plan.Target)
	progress := &v.state.Target.Progress
	if err != nil || last <= progress.LastVersions {
		return err
	}
	progress.LastVersions = last
	return v.save(ctx)
}

// date says which versions a merge begins and closes. A date that is run again replaces its own versions, which a past
// date may do only with consent, since the source no longer shows its rows.
func (v versions) date(merge *publish.Merge) error {
	date := params.BusinessDate(v.ScheduledAt)
	merge.Versions = &publish.Versions{Date: date, IsRepeat: date == v.progress.LastVersions}
	loss := v.comparison.Losses[plan.CurrentVersions]
	if loss == nil {
		return nil
	}
	if merge.Versions.IsRepeat && mode.IsPast(v.ScheduledAt, v.Now()) && !v.agreed(ReplaceSnapshot) {
		return errPastSnapshot(v.target.Name + " " + date)
	}
	merge.Versions.Closed = loss.Deleted + loss.Copies + loss.Replaced
	return nil
}
