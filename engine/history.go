package engine

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// The layouts of a target that is not partitioned by creation time.
const (
	mergedLayout = "merged"
	copiedLayout = "copied"
)

// mixedRules stands for the rules of a target that an edited job has begun to rewrite.
const mixedRules = "mixed"

// manner is how the job last wrote its target, as far as an edit can clash with that.
type manner struct {
	Mode spec.Mode `json:"mode"`
	// Keeps is set if the target holds on to rows that have left the source.
	Keeps bool `json:"keeps,omitempty"`
	// Key names the target's columns.
	Key  []string  `json:"key,omitempty"`
	Zone string    `json:"zone"`
	Unit spec.Unit `json:"unit,omitempty"`
	// DateOrder is d or M, if a file's creation times are said to begin with their day or their month.
	DateOrder string `json:"date_order,omitempty"`
	// Spellings has the plan.Field.Spelling of the key's columns.
	Spellings map[string]string `json:"spellings,omitempty"`
}

func (r *run) manner() manner {
	now := manner{Mode: r.Job.Mode, Keeps: r.keeps(), Zone: r.plan.Zone.String(), Unit: r.Job.Created.Unit, DateOrder: r.dateOrder()}
	// Only MySQL declares its types. Those of other sources stay as they were loaded.
	if r.Source.Type == spec.MySQL {
		now.Spellings = map[string]string{}
	}
	for _, field := range r.plan.Key {
		now.Key = append(now.Key, field.Target.Name)
		if spelling := field.Spelling(); spelling != "" && now.Spellings != nil {
			now.Spellings[field.Target.Name] = spelling
		}
	}
	return now
}

func (r *run) dateOrder() string {
	format := r.Job.Source.Format.DateFormat
	for _, field := range r.Job.Source.Format.Fields {
		if field.DateFormat != "" && plan.ColumnName(field.Name) == plan.ColumnName(r.Job.Created.Column) {
			format = field.DateFormat
		}
	}
	if r.plan.ByTime() && strings.IndexAny(format, "dM") == 0 {
		return format[:1]
	}
	return ""
}

func (r *run) keeps() bool { return r.Job.Mode != spec.Replace && !r.mirrors() }

// layout stands for the way in which the job now places its rows.
func (r *run) layout() string {
	switch {
	case r.plan.ByTime():
		return digest(r.Job.Created.Column, r.Job.PartitionBy.Period, r.plan.Zone.String())
	case r.Job.Mode == spec.Merge:
		return mergedLayout
	}
	return copiedLayout
}

// guardHistory stops a job that was edited in a way that would double or drop the rows which it wrote before.
func (r *run) guardHistory(ctx context.Context) error {
	r.noticeNewMasks()
	clash := r.clashWithHistory()
	if clash == nil {
		return r.guardNewKey(ctx)
	}
	if empty, err := r.targetIsEmpty(ctx); err != nil || empty {
		return err
	}
	return clash
}

// targetIsEmpty goes by the list of partitions for a job that writes just one, whose plan cannot survey the others.
func (r *run) targetIsEmpty(ctx context.Context) (bool, error) {
	if len(r.plan.Partition) > 0 {
		listed, err := r.target.Partitions(ctx, r.plan.Target.Name)
		return len(listed) == 0, err
	}
	rows, err := r.rowsInTable(ctx)
	return rows == 0, err
}

func (r *run) clashWithHistory() error {
	was, manner, mode := r.state.Target.Layout, r.state.Target.Manner, r.Job.Mode
	dropsCopies := mode == spec.Merge && was == copiedLayout && r.plan.ByTime()
	wasByTime := was != "" && was != mergedLayout && was != copiedLayout
	dropsArchive := mode == spec.Replace && (manner.Keeps || wasByTime || was == mergedLayout && r.Job.Deletes == spec.KeepDeleted)
	// Those modes keep no receipts.
	addsAgain := mode == spec.Append && (manner.Mode == spec.Window || manner.Mode == spec.Merge) && r.Source.Type == spec.Folder && !r.readsDatedFiles()
	switch {
	case mode == spec.Window && was != "" && was != r.layout():
		return errOtherPlaces()
	case (dropsCopies || dropsArchive) && !r.mayOverwrite():
		return askToOverwrite(fault.New(fault.Consent, "%s holds rows that this job kept in another mode, and mode %s would replace them.", r.plan.Target.Name, mode))
	case addsAgain && !r.agreed(ReloadFiles):
		return fault.New(fault.Consent, "%s holds rows of files that this job loaded in mode %s, and mode append would add them again.", r.plan.Target.Name, manner.Mode).
			WithFix("Take away the files that the target already holds, and then agree (reload_files). Or choose a new target table.").WithCode(ReloadFiles)
	case mode != spec.Window && mode != spec.Merge || len(r.state.Target.Written) == 0:
		return nil
	}
	newZone := manner.Zone != "" && manner.Zone != r.plan.Zone.String()
	for _, field := range r.plan.Key {
		written, ok := r.written(field)
		spelt := manner.Spellings[field.Target.Name]
		respelt := spelt != "" && field.Spelling() != "" && spelt != field.Spelling()
		// A mirror removes the rows with the old keys, unless those are NULL.
		if !ok || r.keeps() && (written.Mask != field.Mask || respelt || newZone && field.DependsOnZone()) {
			return errOtherKeys(field.Target.Name)
		}
	}
	return nil
}

func errOtherPlaces() error {
	return fault.At("partition_by", "The mode, creation time, period or time zone has changed, so rows would go to other partitions than before and be there twice. Change it back, or choose a new target table.")
}

func errOtherKeys(columns ...string) error {
	return fault.At("key", "The rows that are loaded have other values in the key column %s, or none, so they would be there twice. Change it back, or choose a new target table.", plan.ListNames(columns))
}

// followSource has every row read again if the source's connection now leads elsewhere, or its files are read in another
// way: how far the job has read says nothing of those rows.
func (r *run) followSource() {
	known := &r.state.Target
	server := spec.Connection{Type: r.Source.Type, Host: r.Source.Host, Port: r.Source.Port, Hosts: r.Source.Hosts, Path: r.Source.Path}
	moved := known.Server != nil && (!known.Server.SameServer(server) || filepath.Clean(known.Server.Path) != filepath.Clean(server.Path))
	var format, rules string
	if r.Source.Type.HoldsFiles() {
		format, rules = digest(r.Job.Source.Format), digest(r.innerRules())
	}
	if moved || known.Reading != "" && known.Reading != format+rules {
		r.state.discardBatch()
		// Outside JSON, what the rules change shows in the columns.
		onlyRules := !moved && strings.HasPrefix(known.Reading, format)
		if known.Rules != "" && (!onlyRules || len(known.Nested) > 0) {
			known.Rules = mixedRules
		}
	}
	known.Server, known.Reading = &server, format+rules
}

func (r *run) mirrors() bool { return r.Job.Mode == spec.Merge && r.Job.Deletes == spec.RemoveDeleted }

func (r *run) written(field plan.Field) (plan.LoadedColumn, bool) {
	at := slices.IndexFunc(r.state.Target.Written, func(column plan.LoadedColumn) bool { return column.Target == field.Target.Name })
	if at < 0 {
		return plan.LoadedColumn{}, false
	}
	return r.state.Target.Written[at], true
}

// holdsJSON matches the types of a collection's columns that have fields inside them.
var holdsJSON = regexp.MustCompile(`array|object( |$)|remaining`)

func earlierJSONNotice(column string) i18n.Text {
	return i18n.New("The rules for what is inside %s have changed, but the rows that are not read again keep their earlier JSON. To be rid of that, exclude the column and rebuild the target.", column)
}

func (r *run) noticeNewMasks() {
	if r.mirrors() || r.Job.Mode == spec.Replace && len(r.plan.Partition) == 0 {
		return
	}
	r.noticeNewInnerRules(r.nestedColumns())
	for _, field := range r.plan.Fields {
		switch written, ok := r.written(field); {
		case !ok:
		case holdsJSON.MatchString(field.Source.Type) && r.Source.Type == spec.MongoDB && !strings.HasSuffix(written.Form, field.Source.Form):
			r.notice(earlierJSONNotice(field.Source.Name))
		case field.Mask != "" && written.Mask != field.Mask:
			r.notice(i18n.New("%s has a new mask, but the rows that are not read again keep their earlier values. To be rid of those, exclude the column and rebuild the target.", field.Source.Name))
		}
	}
}

// recordWrite is called just before the first write. A run that fails sooner has claimed nothing, and one that fails
// later may have left its rows.
func (r *run) recordWrite() {
	if r.Source.Type == spec.Upload {
		r.state.UploadRules = &uploadRules{r.Job.Source.Exclude, r.Job.Source.Mask}
	}
	if r.Source.Type.HoldsFiles() {
		r.recordFileColumns()
	}
	known := &r.state.Target
	if r.claimed != nil {
		known.Claimed, r.claimed = append(known.Claimed, *r.claimed), nil
	}
	if known.Rules != "" && r.historyIsStale() {
		known.Rules = mixedRules
	}
	if r.Job.Mode != spec.Window {
		clock := value.Clock{Zone: r.plan.Zone}
		known.Reached = max(known.Reached, clock.Wall(r.Now().Unix()))
	}
	loads := r.plan.Loads()
	for _, column := range loads {
		// The first write fixes a column's type. With no Form, it still counts as lacking rows.
		if !slices.ContainsFunc(known.Loaded, func(old plan.LoadedColumn) bool { return old.Target == column.Target }) {
			column.Form = ""
			known.Loaded = append(known.Loaded, column)
		}
	}
	known.Layout, known.Manner = r.layout(), r.manner()
	known.Written = append(slices.DeleteFunc(known.Written, func(old plan.LoadedColumn) bool {
		return slices.ContainsFunc(loads, func(column plan.LoadedColumn) bool { return column.Target == old.Target })
	}), loads...)
}

// recordLoaded notes which columns the target now holds. One that only lingers is known, but lacks the newer rows.
func (r *run) recordLoaded() {
	r.state.Target.Loaded = r.plan.Loads()
	for _, column := range r.plan.Lingering {
		column.Form = ""
		r.state.Target.Loaded = append(r.state.Target.Loaded, column)
	}
}

// forgetDropped forgets the columns that have left the table, so that one which is added again is filled again.
func (t *targetState) forgetDropped(table plan.TargetTable) {
	dropped := func(column plan.LoadedColumn) bool { return table.ColumnIndex(column.Target) < 0 }
	t.Loaded, t.Written = slices.DeleteFunc(t.Loaded, dropped), slices.DeleteFunc(t.Written, dropped)
	t.Nested = slices.DeleteFunc(t.Nested, func(name string) bool { return table.ColumnIndex(name) < 0 })
}
