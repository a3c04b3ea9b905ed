package migration

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/i18n"
)

// MixedPartitions warns if one partition column name, such as pt, means the snapshot date in some targets and the rows' creation
// date in others. The same filter on that column would then mean two different things.
func (p *Plan) MixedPartitions() (warnings []i18n.Text) {
	snapshots, byCreation := map[string][]string{}, map[string][]string{}
	for _, table := range p.Tables {
		job := table.Job
		if job.Created.Column != "" {
			column := strings.ToLower(job.WithDefaults().PartitionBy.Column)
			byCreation[column] = append(byCreation[column], table.Name)
			continue
		}
		for level := range strings.SplitSeq(job.Target.Partition, ",") {
			if name, value, _ := strings.Cut(level, "="); params.Varies(value, job.Params) {
				column := strings.ToLower(strings.TrimSpace(name))
				snapshots[column] = append(snapshots[column], table.Name)
			}
		}
	}
	for _, column := range slices.Sorted(maps.Keys(snapshots)) {
		if len(byCreation[column]) > 0 {
			warnings = append(warnings, i18n.New("The partition column %s has two meanings. In %s it is the date of a full snapshot, and in %s the time when a row was created, so a query for one date gets all the rows of the former and only that date's new rows of the latter. To tell them apart, give one of the two another name.",
				column, plan.ListNames(snapshots[column]), plan.ListNames(byCreation[column])))
		}
	}
	return warnings
}
