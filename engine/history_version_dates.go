package engine

import (
	"context"

	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
)

// versions is the part of a merge that only mode history (a zipper table, SCD type 2) needs.
type versions struct{ *merger }

// askTarget reads the latest business date from the history table itself. After a restore, that may be later than the date in the
// job's state.
func (v versions) askTarget(ctx context.Context) error {
	last, err := v.target.LastVersions(ctx, v.plan.Target)
	progress := &v.state.Target.Progress
	if err != nil || last <= progress.LastVersions {
		return err
	}
	progress.LastVersions = last
	return v.save(ctx)
}

// date tells the merge on which business date new versions begin, and how many old versions it closes. Running a date again
// replaces that date's versions. For a past date that needs consent, since the source no longer has that day's rows.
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
	if merge.Versions.IsRepeat && v.edit.RisksValues {
		return consent{v.run}.toLose(map[string]int64{plan.CurrentVersions: merge.Versions.Closed}, 0, nil)
	}
	return nil
}
