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
	// Overwrites is set if a run replaces its whole table or partition, and Adds if it adds its rows with no comparison. If neither
	// is set, a run compares the source with the row index.
	Overwrites, Adds bool
	// Keeps is set if the target holds on to rows that have left the source.
	Keeps bool
	// Marks is set if a deleted row stays, with the time of its deletion (a soft delete). Versions is set if every past version of
	// a row is kept, as in a history table.
	Marks, Versions bool
	// KeyInPartition is set if the same key in another partition is another row, as in a log whose ids start again.
	KeyInPartition bool
	// Select says which rows a run of a comparing mode reads.
	Select func(Run) Selection
	// Advice is what a failed Verify tells the user to do about the differences.
	Advice i18n.Format
}

// Compares reports whether a run writes only what differs.
func (m Mode) Compares() bool { return m.Select != nil }

// SeeksDeleted reports whether a run that compares must act on the rows that have left the source.
func (m Mode) SeeksDeleted() bool { return !m.Keeps || m.Marks || m.Versions }

// Of returns the properties of a job's mode. For auto and sql they are all zero.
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
	// Watermark is the newest update time that was seen before the last read began, so that read met every change before it. It
	// comes from the rows and not from a clock, so a lagging replica or a wrong zone cannot move it past changes that are not
	// visible yet.
	Watermark time.Time `json:"watermark,omitzero"`
	// NextStamp is the earliest update time that a row should have if it changed after the last read. A changed row with an earlier
	// time is counted as a quiet change.
	NextStamp time.Time `json:"next_stamp,omitzero"`
	// LoadedUntil is the creation time up to which a window has loaded. Like the next two fields, it is a wall clock: local time,
	// counted in seconds as if it were UTC.
	LoadedUntil int64 `json:"loaded_until,omitempty"`
	// Reached is later than the creation time of every loaded row of a table with no key, so a row created after it is surely new.
	// It is stored before the rows are written, and is 0 if unknown.
	Reached int64 `json:"reached,omitempty"`
	// Purged names, in order, the partitions of a table with no key that hold rows which have left the source.
	Purged []string `json:"purged,omitempty"`
	// PlacedSince is when the present partition rule took effect. Rows created earlier may lie in other partitions than the rule
	// gives.
	PlacedSince int64 `json:"placed_since,omitempty"`
	// Rejected counts the rows that the last run rejected, and that later runs will meet again. A run that reads only changed keys
	// adds to it.
	Rejected int64 `json:"rejected,omitempty"`
	// LatestDate is the latest scheduled time whose rows were merged, for a source that has its own version of a row for each date.
	LatestDate time.Time `json:"latest_date,omitzero"`
	// Intact is a digest of the partitions' stamps at a time when every row was known to be right. Reading only changed keys cannot
	// notice another writer, so a run does that only while the digest still matches.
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
	// Files is set if the source is files, where reading some rows costs as much as reading all.
	Files bool
	// DatedFiles is set if each business date has files of its own. Unlike a table, such files hold the rows as they were on that
	// date.
	DatedFiles bool
	// Held counts the rows in each of the target's partitions.
	Held map[string]int64
}

func (r Run) wall(at time.Time) int64 { return (&value.Clock{Zone: r.Plan.Zone}).Wall(at.Unix()) }

// HasVersions reports whether different business dates may give different versions of the same row. They cannot if the source is a
// table with a unique index on the key.
func (r Run) HasVersions() bool {
	return r.DatedFiles || r.Plan.Job.FiltersByDate() && !r.Plan.IsKeyUnique()
}

// Selection is the rows that a run reads.
type Selection struct {
	// Full is set if it compares every row in Window.
	Full   bool
	Window plan.Window
	// If Full is not set, the run compares one of these: the keys that the binlog named (ByKey), the rows updated Since a time, or
	// the Recent partitions.
	ByKey  bool
	Since  time.Time
	Recent plan.Window
	// ChecksKeys makes the run first read all the keys in Window, to find older rows that were deleted or came late.
	ChecksKeys bool
	// Stamps makes the run first find the newest update time, which becomes the next Watermark.
	Stamps bool
	// ExpiresBefore is the creation time before which a missing partition was removed by the table's lifecycle, and must not be
	// filled again.
	ExpiresBefore int64
	// Corrects, if set, limits which loaded rows may be replaced: only those created within it.
	Corrects plan.Window
	// Overshoots, if set, is the creation time after which this date's filter gives only some of the rows. Later dates give the
	// rest.
	Overshoots int64
	// Behind is set if a later date is already merged. A loaded row then stays if it is newer than this date's version.
	Behind bool
	Why    i18n.Text
	// Next is the job's progress once the rows are in.
	Next Progress
}

// LeavesLoaded reports whether a loaded row with this creation time must stay unchanged, because it is outside Corrects.
func (s Selection) LeavesLoaded(created int64) bool { return !s.Corrects.Holds(created) }

// whyFull reports whether the run must compare every row for a reason that all modes share, and gives that reason.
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
