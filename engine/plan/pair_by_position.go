package plan

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
)

// PairedNames returns the target columns that receive the source's columns by position (target.columns). It returns nil if columns
// are matched by name.
func PairedNames(job spec.Job, target *TargetTable, owned bool) []string {
	switch {
	case !slices.Equal(job.Target.Columns, spec.Names{spec.AllColumns}):
		return job.Target.Columns
	case target == nil || owned:
		// A table that the job creates has the source's column names and lacks the excluded columns, so it is matched by name.
		return nil
	}
	return ColumnNames(target.Columns)
}

// pairByPosition gives each copied column the target name at the same position in target.columns, unless the job renames that
// column explicitly.
func (p *picker) pairByPosition(picks []pick) {
	names := PairedNames(p.Job, p.Target, p.Owned)
	if len(names) == 0 {
		return
	}
	places := p.places()
	for i := range picks {
		declared := &picks[i].declared
		at := slices.IndexFunc(places, func(name string) bool { return strings.EqualFold(name, declared.Name) })
		if at < 0 {
			continue
		}
		places[at] = "" // so that a column which is listed twice finds its second position next
		if declared.As == "" && at >= len(names) {
			p.problems.Add("target.columns", "The source gives %d columns, but only %d of the target's are there to pair them with.", len(places), len(names))
			return
		}
		if declared.As == "" {
			declared.As = names[at]
		}
	}
}

// places lists the source's columns in order, for pairing by position. Excluded and dropped columns keep their positions, and
// columns added after the job was created get none, so that no value shifts into the wrong target column.
func (p *picker) places() []string {
	var places []string
	for _, declared := range p.Job.Source.Columns {
		places = append(places, declared.Name)
	}
	if len(places) > 0 {
		return places
	}
	if len(p.Approvals.Baseline) > 0 {
		return slices.Clone(p.Approvals.Baseline)
	}
	for _, column := range p.Source.Columns {
		places = append(places, column.Name)
	}
	return places
}
