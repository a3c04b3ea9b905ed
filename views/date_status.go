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

// dateStatusLook is how a DateStatus is displayed. It has a symbol as well as a tone, so that the grid is readable without telling
// colours apart.
type dateStatusLook struct {
	name i18n.Format
	tone Tone
	mark string
}

var dateStatusLooks = map[overview.DateStatus]dateStatusLook{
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

func dateStatusName(ctx context.Context, status overview.DateStatus) string {
	return T(ctx, dateStatusLooks[status].name)
}

// cellURL returns the link of a grid cell: the date's run, or the form that starts a missing run. It returns "" if there is
// neither.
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

// share is one status's segment of the overview's progress bar, which covers all jobs that are due.
type share struct {
	status   overview.DateStatus
	x, width string
}

func shares(summary overview.Summary) (all []share) {
	due, _ := summary.Due()
	before := 0
	for _, status := range slices.Backward(overview.DateStatuses) {
		if count := summary.Counts[status]; count > 0 && status != overview.NotDue {
			all = append(all, share{status, percent(float64(before) / float64(due)), percent(float64(count) / float64(due))})
			before += count
		}
	}
	return all
}

func percent(part float64) string { return strconv.FormatFloat(100*part, 'f', 2, 64) + "%" }

// needsAttention reports whether a group has a problem, from Failed to Waiting, as opposed to being only for information.
func needsAttention(group overview.Group) bool {
	return slices.Index(overview.DateStatuses, group.Status) <= slices.Index(overview.DateStatuses, overview.Waiting)
}

func sameCause(ctx context.Context, group overview.Group) bool {
	first := Say(ctx, group.Jobs[0].Cause)
	return !slices.ContainsFunc(group.Jobs, func(job overview.JobDate) bool { return Say(ctx, job.Cause) != first })
}
