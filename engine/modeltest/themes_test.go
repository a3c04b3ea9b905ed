package modeltest

import (
	"flag"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
)

// A theme makes a history dwell on one kind of situation, which events that are drawn evenly would seldom or never reach.
type theme struct {
	name string
	// suits chooses the sources that the theme needs, and setUp adapts the first job. Either may be nil.
	suits func(*source) bool
	setUp func(*history, *spec.Job)
	// happen is called in most rounds, after the rows have changed.
	happen func(*history)
}

var onlyTheme = flag.String("theme", "", "give every history this theme")

func allThemes() []theme {
	return []theme{
		{"trusted-times", isKeyedDatabase, trustUpdateTimes, disturbOldRows},
		{"tolerated-rejects", isKeyedDatabase, tolerateRejects, spoilAmount},
		{"repeated-dates", (*source).speaksSQL, loadByDate, repeatDate},
		{"renamed-secret", (*source).speaksSQL, followNewColumns, renamePhone},
		{"late-rows", hasNoKey, loadByWindow, deleteOrAddOldRow},
		{"odd-times", storesUnixTimes, partitionByTime, insertAtOddTime},
		{"versions-by-date", hasKeyedDatedFiles, mergeVersions, deliverVersion},
		{"missing-keys", hasKeyedFolder, compareRows, insertWithoutKey},
		{"sole-values", (*source).speaksSQL, compareRows, riskSoleValues},
		{"dated-filters", (*source).speaksSQL, filterByDate, changeRowOfToday},
		{"reused-keys", hasKeyAndOneVersion, keepRows, reuseKey},
	}
}

// themeCycle is the number of seeds after which the themes repeat. Those beyond the list have none. It is a prime, since other
// choices go by the seed's remainders too.
const themeCycle = 19

func (h *history) drawTheme() {
	themes := allThemes()
	at := int(h.seed % themeCycle)
	if *onlyTheme != "" {
		at = slices.IndexFunc(themes, func(t theme) bool { return t.name == *onlyTheme })
		require.GreaterOrEqual(h.t, at, 0, "there is no such theme")
	}
	if at < len(themes) {
		h.theme = themes[at]
		h.say("theme: %s", h.theme.name)
	}
}

func isKeyedDatabase(s *source) bool { return s.key != noKey && s.speaksSQL() }

// drawModeAmong draws the job's mode again until it is one of these.
func (h *history) drawModeAmong(job *spec.Job, modes ...spec.Mode) {
	for !slices.Contains(modes, job.Mode) {
		h.drawMode(job)
	}
}

// trustUpdateTimes makes a merge that compares every row only when it finds a reason to.
func trustUpdateTimes(h *history, job *spec.Job) {
	h.drawModeAmong(job, spec.Merge)
	job.Updated, job.RereadDays = h.timeColumn("touched"), new(0)
}

// disturbOldRows changes what the target should hold, or does hold, with no new update time in the source.
func disturbOldRows(h *history) {
	if h.chance(50) {
		h.editSetting(pick(h, "source.mask", "source.mask", "source.where", "source.computed", "target.empty_as_null"))
		return
	}
	if h.changeAmountAsAStranger(); h.chance(30) {
		h.harmIndex()
	}
}

func compareRows(h *history, job *spec.Job) { h.drawModeAmong(job, spec.Merge, spec.Window) }

func tolerateRejects(h *history, job *spec.Job) {
	// A mirror might take a rejected row for a deleted one.
	if compareRows(h, job); job.Deletes == spec.KeepDeleted {
		job.Deletes, job.SkipKeyCheck = spec.RemoveDeleted, false
	}
	job.MaxRejects = 100
}

// spoilAmount gives a row, which may be loaded, a fraction that the target's column cannot hold.
func spoilAmount(h *history) {
	s := h.source
	if len(s.records) == 0 {
		return
	}
	if !s.fractions {
		s.fractions, h.disturbed, h.columnsChanged, h.filesEdited = true, true, true, true
	}
	r := pick(h, s.records...)
	r.cells["amount"], r.cells["touched"] = "7.25", h.stamp()
	h.say("give %d a fraction", r.serial)
}

// loadByDate makes a job whose result depends on how often a date is run, and when.
func loadByDate(h *history, job *spec.Job) {
	if h.drawModeAmong(job, spec.Replace, spec.Append); job.Mode == spec.Replace {
		job.Target.Partition = "pt=${bizdate}"
	}
	job.Schedule = pick(h, dailySchedule, "0 2,14 * * *")
	if h.chance(50) {
		job.Source.Where = "day = ${bizdate}"
	}
}

// repeatDate runs an earlier date by hand, or has the schedule run one date twice.
func repeatDate(h *history) {
	if h.chance(60) {
		h.runDate(pick(h, h.dates...))
		return
	}
	for range 2 {
		h.runAndAnswer(engine.Request{Task: engine.Sync, Scheduled: true, ScheduledAt: h.now.Truncate(time.Hour)})
		h.now, h.unchangedSinceRun = h.now.Add(time.Hour), false
	}
}

// followNewColumns makes a job that copies new columns unasked, but keeps phone from the target in some way.
func followNewColumns(h *history, job *spec.Job) {
	job.NewColumns = spec.FollowNewColumns
	switch h.random.IntN(3) {
	case 0:
		job.Source.Exclude = spec.ColumnPatterns{"phone"}
	case 1:
		job.Source.Mask = map[string]spec.Mask{"phone": spec.Hash}
	default:
		h.listed(job, "serial")
		job.Source.Columns = slices.DeleteFunc(job.Source.Columns, func(c spec.Column) bool { return c.Name == "phone" })
	}
}

func renamePhone(h *history) {
	if phone := h.source.column("phone"); !phone.dropped {
		h.disturbed, h.columnsChanged = true, true
		h.dropColumn(phone)
		h.addColumn()
	}
}
