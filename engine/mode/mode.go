// Package mode says what each sync mode reads, what it keeps, and what a business date means to it. It does no I/O.
package mode

import (
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// Mode is the properties of a job's mode. The rest of the engine asks for these, and never for the mode's name.
type Mode struct {
	// Overwrites is set if a run replaces its partition whole, and Adds if it adds its rows blindly. With neither, it
	// compares the source with the row index.
	Overwrites, Adds bool
	// Keeps is set if the target holds on to rows that have left the source.
	Keeps bool
	// Marks is set if it says when each of those left. Versions is set if it keeps each version of a row, apart from the
	// current ones, which mirror the source.
	Marks, Versions bool
	// KeyInPartition is set if the same key in another partition is another row, as in a log whose ids start again.
	KeyInPartition bool
	// Select says which rows a run of a comparing mode reads.
	Select func(Run) Selection
	// Advice says what becomes of the differences that Verify has found.
	Advice i18n.Format
}

// Compares reports whether a run writes only what differs.
func (m Mode) Compares() bool { return m.Select != nil }

// SeeksDeleted reports whether a run that compares must act on the rows that have left the source.
func (m Mode) SeeksDeleted() bool { return !m.Keeps || m.Marks || m.Versions }

// Of returns the mode of a job. One that has yet to be chosen, or that has no source, has no properties.
func Of(job spec.Job) Mode {
	switch job.Mode {
	case spec.Replace:
		return replace
	case spec.Append:
		return appendRows
	case spec.Window:
		return window
	case spec.Merge:
		return merge(job)
	case spec.History:
		return history
	}
	return Mode{}
}

// Progress is how far a job has read.
type Progress struct {
	// Recompare is set while the target may differ from the source in ways that only a full comparison finds.
	Recompare bool `json:"recompare,omitempty"`
	// ComparedAt is when a run last compared every row, and ComparedFor the business date of the last scheduled one.
	ComparedAt  time.Time `json:"compared_at,omitzero"`
	ComparedFor string    `json:"compared_for,omitempty"`
	// Filter is the last run's filter, query or path, with its parameters filled in.
	Filter string `json:"filter,omitempty"`
	// Watermark is the newest stamp that was seen before a read began, so that the read met every change before it. It
	// follows the rows and no clock, so a lagging replica or a wrong zone cannot move it past changes that have yet to show.
	Watermark time.Time `json:"watermark,omitzero"`
	// NextStamp is the least stamp that a row which changed after the last read should have.
	NextStamp time.Time `json:"next_stamp,omitzero"`
	// LoadedUntil is the wall clock up to which a window has loaded.
	LoadedUntil int64 `json:"loaded_until,omitempty"`
	// Reached is a wall clock after that of every loaded row with no key, so that later rows are surely new. It is stored
	// before the rows are written, and is 0 if it is unknown.
	Reached int64 `json:"reached,omitempty"`
	// PlacedSince is the wall clock from which rows were placed as they are now. Older ones may lie in other partitions.
	PlacedSince int64 `json:"placed_since,omitempty"`
	// Rejected counts the rows that the last run rejected, and that later ones meet again. Runs by key add to it.
	Rejected int64 `json:"rejected,omitempty"`
	// LatestDate is the latest scheduled time whose own versions of rows a merge has taken.
	LatestDate time.Time `json:"latest_date,omitzero"`
	// Intact stands for the target's stamps while every row is known to be as runs left it. Reading by key finds no
	// other writer's change, so it needs that.
	Intact string `json:"intact,omitempty"`
	// LastVersions is the latest business date that a history has been brought to.
	LastVersions string `json:"last_versions,omitempty"`
}

// Run is what a mode needs to know of a run.
type Run struct {
	Plan        *plan.Plan
	Progress    Progress
	ScheduledAt time.Time
	Scheduled   bool
	// Now is by our clock, and ReadAt by the source's.
	Now, ReadAt time.Time
	// Filter is as in Progress.
	Filter string
	// Files is set if the source is files, of which some rows cost as much to read as all.
	Files bool
	// DatedFiles is set if each date has files of its own. Unlike a table, they hold rows as those were then.
	DatedFiles bool
	// Held counts the rows in each of the target's partitions.
	Held map[string]int64
}

func (r Run) wall(at time.Time) int64 { return (&value.Clock{Zone: r.Plan.Zone}).Wall(at.Unix()) }

// HasVersions reports whether each date may have a version of its own of a row. It cannot if the source has only one
// row for each key.
func (r Run) HasVersions() bool {
	return r.DatedFiles || r.Plan.Job.FiltersByDate() && !r.Plan.IsKeyUnique()
}

// Selection is the rows that a run reads.
type Selection struct {
	// Full is set if it compares every row in Window.
	Full   bool
	Window plan.Window
	// Otherwise it compares the rows that a log names ByKey, those stamped Since a time, or those of the Recent partitions.
	ByKey  bool
	Since  time.Time
	Recent plan.Window
	// ChecksKeys has it read the keys in Window first, for the rows that came or went at other times.
	ChecksKeys bool
	// Stamps has it look for the newest stamp first, which is the next Watermark.
	Stamps bool
	// ExpiresBefore is the wall clock before which a partition that has gone is meant to be gone.
	ExpiresBefore int64
	// Corrects, if it is set, holds the only loaded rows that are replaced.
	Corrects plan.Window
	// Overshoots, if it is set, is the wall clock from which the run gets only some of the rows, and later dates the rest.
	Overshoots int64
	// Behind leaves a loaded row as it is where that is newer than the source's.
	Behind bool
	Why    i18n.Text
	// Next is the job's progress once the rows are in.
	Next Progress
}

// LeavesLoaded reports whether a loaded row that was created at a wall clock stays as it is.
func (s Selection) LeavesLoaded(created int64) bool { return !s.Corrects.Holds(created) }

// whyFull returns the reason, common to all modes, for comparing every row.
func (r Run) whyFull() (i18n.Text, bool) {
	switch {
	case len(r.Held) == 0:
		return i18n.New("This is the first load, so it reads every row."), true
	case r.Progress.Recompare:
		return i18n.New("The job or its target has changed, so it compares every row."), true
	case r.DatedFiles:
		return i18n.New("Each date has files of its own, so it reads all their rows."), true
	}
	return i18n.Text{}, false
}
