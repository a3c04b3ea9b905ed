package views

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/app/overview"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/i18n"
)

// standingLook has a mark as well as a tone, so that a grid can be read without telling colours apart.
type standingLook struct {
	name i18n.Format
	tone Tone
	mark string
}

var standingLooks = map[overview.DateStatus]standingLook{
	overview.Failed:   {"Failed", Bad, "✕"},
	overview.Differs:  {"Differs from the source", Bad, "≠"},
	overview.Late:     {"Late", Bad, "!"},
	overview.Missing:  {"Did not run", Warning, "?"},
	overview.Outdated: {"Out of date", Warning, "↻"},
	overview.Waiting:  {"Waiting", Warning, "…"},
	overview.Running:  {"Running", Info, "▸"},
	overview.Upcoming: {"Due later", Neutral, "○"},
	overview.Notices:  {"Succeeded with notices", Warning, "✓"},
	overview.Loaded:   {"Loaded", Good, "✓"},
	overview.Covered:  {"Loaded by a later run", Good, "→"},
	overview.NotDue:   {"Not due", Neutral, "·"},
}

func standingName(ctx context.Context, standing overview.DateStatus) string {
	return T(ctx, standingLooks[standing].name)
}

// cellURL leads to a date's run, or else to where one can be started. It is empty if there is nowhere to go.
func cellURL(ctx context.Context, cell overview.JobDate) string {
	switch {
	case cell.RunID != 0:
		return RunURL(cell.RunID)
	case cell.Status == overview.Missing && canEdit(ctx):
		return WithQuery(JobURL(cell.Job, "run"), "date", Day(cell.Date))
	}
	return ""
}

// dayAfter moves a business date by some days, and writes it with dashes.
func dayAfter(date string, days int) string {
	day, _ := time.Parse(params.DateLayout, date)
	return day.AddDate(0, 0, days).Format(time.DateOnly)
}

// monthAndDay writes a business date as MM-DD.
func monthAndDay(date string) string { return Day(date)[len("2006-"):] }

// share is a standing's stretch of a bar of all the jobs that are due.
type share struct {
	standing overview.DateStatus
	x, width string
}

func shares(summary overview.Summary) (all []share) {
	due, _ := summary.Due()
	before := 0
	for _, standing := range slices.Backward(overview.DateStatuses) {
		if count := summary.Counts[standing]; count > 0 && standing != overview.NotDue {
			all = append(all, share{standing, percent(float64(before) / float64(due)), percent(float64(count) / float64(due))})
			before += count
		}
	}
	return all
}

func percent(part float64) string { return strconv.FormatFloat(100*part, 'f', 2, 64) + "%" }

// needsAttention tells the groups that keep a date from being complete from those that are only worth knowing of.
func needsAttention(group overview.Group) bool {
	return slices.Index(overview.DateStatuses, group.Status) <= slices.Index(overview.DateStatuses, overview.Waiting)
}

func sameCause(ctx context.Context, group overview.Group) bool {
	first := Say(ctx, group.Jobs[0].Cause)
	return !slices.ContainsFunc(group.Jobs, func(job overview.JobDate) bool { return Say(ctx, job.Cause) != first })
}
