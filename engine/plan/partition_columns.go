package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// layOutPartitions determines the target's partition columns. If the target exists, it checks that the table is partitioned by
// exactly those columns.
func (b *builder) layOutPartitions() {
	job, plan := b.Job, b.plan
	var wanted []string
	path := "target.partition"
	if job.Mode == spec.History {
		path, wanted, plan.Partition = "target.table", []string{EndDate}, spec.Partition{{Column: EndDate, Value: CurrentVersions}}
	} else if job.Mode == spec.Window || job.Mode == spec.Merge || job.Created.Column != "" {
		path = "partition_by.column"
		if job.Created.Column != "" {
			wanted = []string{strings.ToLower(job.PartitionBy.Column)}
		}
	} else {
		var err error
		plan.Partition, err = job.PartitionAt(b.ScheduledAt)
		b.problems.Include(path, err)
		for _, level := range plan.Partition {
			wanted = append(wanted, level.Column)
		}
	}
	if b.Target != nil {
		plan.Target = *b.Target
		b.checkExisting(path, wanted)
		return
	}
	plan.Target = TargetTable{Name: strings.ToLower(job.Target.Table), Comment: b.tableComment(), Lifecycle: job.Target.Lifecycle}
	for _, name := range wanted {
		plan.Target.PartitionColumns = append(plan.Target.PartitionColumns, TargetColumn{Name: name, Type: value.Type{Kind: value.String}})
	}
}

func (b *builder) checkExisting(path string, wanted []string) {
	target := b.plan.Target
	levels := ColumnNames(target.PartitionColumns)
	switch {
	case target.View || target.External:
		b.problems.Add("target.table", "%s is a view or an external table, which MaxCompute cannot upload to. Choose another target.", target.Name)
	case len(levels) == 0 && len(wanted) > 0:
		b.problems.Add(path, "%s exists and has no partitions, but the job writes by %s. Choose another target, or change the job.", target.Name, strings.Join(wanted, ", "))
	case !slices.Equal(slices.Sorted(slices.Values(levels)), slices.Sorted(slices.Values(wanted))):
		b.problems.Add(path, "%s is partitioned by %s. The job must give every one of these levels, and no other.", target.Name, strings.Join(levels, ", "))
	case len(levels) > 0 && b.plan.Partition == nil && target.PartitionColumns[0].Type.Kind != value.String:
		b.problems.Add(path, "The partition column %s must be STRING to hold periods of time.", levels[0])
	}
	slices.SortFunc(b.plan.Partition, func(x, y spec.Level) int { return slices.Index(levels, x.Column) - slices.Index(levels, y.Column) })
	if days := target.Lifecycle; days > 0 && days < spec.KeepForever && days != b.Job.Target.Lifecycle {
		warning := i18n.New("%s has a lifecycle of %d {day|days}: MaxCompute deletes data that has not been written for that long.", target.Name, days)
		if b.Job.Created.Column != "" || b.Job.Mode == spec.History {
			b.plan.Notices = append(b.plan.Notices, warning)
		} else {
			b.plan.Remarks = append(b.plan.Remarks, warning)
		}
	}
}

// ColumnNames returns the columns' names in lower case.
func ColumnNames(columns []TargetColumn) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = strings.ToLower(column.Name)
	}
	return names
}

// tableComment returns the comment for a new target. If the source table has no comment and a non-ASCII name, such as a Chinese
// name, that name becomes the comment, so that a search still finds the table.
func (b *builder) tableComment() string {
	name := b.Source.Name.Table
	if b.Source.Comment == "" && strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return name
	}
	return b.Source.Comment
}
