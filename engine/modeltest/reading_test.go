package modeltest

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

const (
	dateLayout     = "20060102"
	strayPartition = "00000000"
	maskKey        = "key"
	dailySchedule  = "0 2 * * *"
	// zeroDay is no time, but sorts among those that are.
	zeroDay = "2024-02-00 10:00:00"
	// tokyoConnection is the name of the source's connection in another zone.
	tokyoConnection = "shop_tokyo"
)

// run is one call of the engine as the oracle sees it. This file says what the job makes of the source's rows.
type run struct {
	*history
	request engine.Request
	result  engine.Result
	// shape is the target's after the run.
	shape plan.TargetTable
	// inFull is false if the run was allowed to trust the update time, and did.
	inFull bool
}

func zoneOf(connection string) string {
	if connection == tokyoConnection {
		return "Asia/Tokyo"
	}
	return "Asia/Shanghai"
}

func (h *history) zone() *time.Location {
	if cmp.Or(h.job.Source.Format.Timezone, zoneOf(h.job.Source.Connection)) == "Asia/Tokyo" {
		return time.FixedZone("Asia/Tokyo", 9*3600)
	}
	return shanghai
}

func (h *history) keyed() bool {
	declaresKey := h.source.key != noKey && !h.source.holdsFiles() && h.job.Source.Query == ""
	return declaresKey || len(h.job.Key) > 0
}

func (h *history) readsDatedFiles() bool { return h.source.store == inDatedFiles }

// filtersByDate reports whether a run reads only the rows of its own business date.
func (h *history) filtersByDate() bool {
	return h.readsDatedFiles() || strings.Contains(h.job.Source.Where, "${bizdate}")
}

func (r *run) mode() spec.Mode {
	switch {
	case r.job.Mode != spec.Auto:
		return r.job.Mode
	case r.keyed() && (r.job.Updated.Column != "" || r.job.Changes != "" || r.job.Target.Delta ||
		r.job.Deletes == spec.KeepDeleted || r.job.Deletes == spec.MarkDeleted):
		return spec.Merge
	}
	return spec.Replace
}

func (r *run) mirrors() bool { return r.mode() == spec.Merge && r.job.Deletes == spec.RemoveDeleted }

func (r *run) byTime() bool { return r.mode() != spec.Replace && r.job.Created.Column != "" }

func (r *run) date() string {
	return r.request.ScheduledAt.In(r.zone()).AddDate(0, 0, -1).Format(dateLayout)
}

func (r *run) isPast() bool {
	return r.date() < r.now.In(r.zone()).AddDate(0, 0, -1).Format(dateLayout)
}

func (r *run) endOfDate() time.Time {
	year, month, day := r.request.ScheduledAt.In(r.zone()).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, r.zone())
}

func (r *run) agreed(code string) bool { return slices.Contains(r.request.Agreed, code) }

// selected returns the source's rows that the job reads for the run's date.
func (r *run) selected() []record {
	from := r.job.Source.Table + r.job.Source.Query + fmt.Sprint(r.job.Source.Shards)
	limit, _ := strconv.ParseFloat(r.job.Params["limit"], 64)
	return slices.DeleteFunc(slices.Clone(r.source.records), func(record record) bool {
		amount, _ := strconv.ParseFloat(record.cells["amount"], 64)
		filtered := strings.Contains(r.job.Source.Where, "${limit}") && amount >= limit
		otherDate := r.filtersByDate() && record.cells["day"] != r.date()
		if r.job.Source.Where == sinceDate {
			otherDate = record.cells["day"] < r.date()
		}
		return !strings.Contains(from, record.table) || filtered || otherDate
	})
}

// rejects reports whether a row has no key, a zero date that the job does not take, or a fraction, which a target that has not
// been rebuilt cannot hold.
func (r *run) rejects(record record) bool {
	if r.lacksKey(record) {
		return true
	}
	if record.cells["born"] == zeroDay && r.job.Source.ZeroDates == spec.ZeroDatesReject && r.copies(r.source.column("born")) {
		return true
	}
	amount, found := columnOf(r.shape, "amount")
	return found && amount.Type.IsInteger() && strings.Contains(record.cells["amount"], ".")
}

func (r *run) excludes(id string) bool { return slices.Contains(r.job.Source.Exclude, id) }

func (r *run) copies(c *column) bool {
	listed := r.job.Source.Columns
	_, loaded := columnOf(r.shape, c.id)
	switch {
	case c.dropped || r.excludes(c.id):
		return false
	case (c.approved || c.followed && !c.ignored) && loaded:
		return true
	case len(listed) > 0:
		return slices.ContainsFunc(listed, func(entry spec.Column) bool { return columnID(entry.Name) == c.id })
	case !c.held:
		return true
	}
	return !c.ignored && r.followsNewColumns()
}

// followsNewColumns is false while a column that the job excludes, masks or leaves out is gone, since a new one may be that one.
func (r *run) followsNewColumns() bool {
	listed := r.job.Source.Columns
	return r.job.NewColumns == spec.FollowNewColumns && !slices.ContainsFunc(r.source.columns, func(c *column) bool {
		isListed := len(listed) == 0 || slices.ContainsFunc(listed, func(entry spec.Column) bool { return entry.Name == c.id })
		isHidden := r.excludes(c.id) || r.job.Source.Mask[c.name] != "" || !isListed
		return c.dropped && isHidden && slices.Contains(r.approvals.Baseline, c.id)
	})
}

func (r *run) value(record record, id string) string {
	text, found := record.cells[id]
	if !found || text == "" && r.job.Target.EmptyAsNull || text == zeroDay {
		return null
	}
	if id == "id" {
		text = r.idFor(text)
	}
	return r.masked(id, text)
}

func (r *run) masked(id, text string) string {
	var mask spec.Mask
	if slices.ContainsFunc(r.source.columns, func(c *column) bool { return c.id == id }) {
		mask = r.job.Source.Mask[r.source.column(id).name]
	}
	switch {
	case mask == spec.Hash:
		hash := hmac.New(sha256.New, []byte(maskKey))
		hash.Write([]byte(text))
		return hex.EncodeToString(hash.Sum(nil))
	case mask != "" && len(text) <= 7:
		return strings.Repeat("*", len(text))
	case mask != "":
		return text[:3] + strings.Repeat("*", len(text)-7) + text[len(text)-4:]
	}
	return text
}

// rowOf returns the row that the job writes for a record. It has no cell for a column that the job does not fill.
func (r *run) rowOf(record record) row {
	cells := map[string][]string{}
	for _, c := range r.source.columns {
		if r.copies(c) {
			cells[c.id] = []string{r.value(record, c.id)}
		}
	}
	for name, constant := range r.job.Source.Computed {
		cells[name] = []string{strings.Trim(constant, "'")}
	}
	for _, name := range []string{r.job.Source.ShardColumn, r.job.Source.RemainingColumn} {
		if name != "" {
			cells[name] = []string{anything}
		}
	}
	return row{partitions: []string{r.partitionFor(record.cells[r.job.Created.Column])}, cells: cells, origin: r.origin()}
}

// createdAt reads a cell of the creation time. It returns false for one that is no usable time.
func (r *run) createdAt(cell string) (time.Time, bool) {
	if at, err := time.ParseInLocation(time.DateTime, cell, r.zone()); err == nil {
		return at, true
	}
	seconds, _ := strconv.ParseInt(cell, 10, 64)
	isPlausible := seconds >= firstPlausibleSecond && seconds <= lastPlausibleSecond
	return time.Unix(seconds, 0).In(r.zone()), isPlausible && r.job.Created.Unit != spec.Milliseconds
}

func (r *run) partitionFor(created string) string {
	if !r.byTime() {
		_, name, _ := strings.Cut(r.job.Target.Partition, "=")
		return strings.ReplaceAll(name, "${bizdate}", r.date())
	}
	at, usable := r.createdAt(created)
	if !usable {
		return strayPartition
	}
	layouts := map[spec.Period]string{"": dateLayout, spec.Day: dateLayout, spec.Month: "200601", spec.Hour: "2006010215"}
	return at.Format(layouts[r.job.PartitionBy.Period])
}

func (r *run) origin() origin {
	o := origin{mode: r.mode(), layout: r.job.Target.Partition, kept: !r.mirrors(), periodEnd: r.endOfDate()}
	if r.byTime() {
		period := cmp.Or(r.job.PartitionBy.Period, spec.Day)
		o.layout = fmt.Sprint(r.job.Created.Column, r.job.Created.Unit == spec.Milliseconds, period, r.zone())
	}
	if o.mode == spec.Replace {
		o.kept = strings.Contains(o.layout, "${bizdate}")
		o.snapshot = o.kept && !r.filtersByDate()
	}
	return o
}
