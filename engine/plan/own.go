package plan

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// The columns that MaxSync itself fills.
const (
	// StartDate and EndDate are the first and the last business date of a version. A history is partitioned by EndDate.
	StartDate = "start_date"
	EndDate   = "end_date"
	// CurrentVersions is the EndDate of the versions that have not ended.
	CurrentVersions = "99991231"
	// DeletedAt is when a row was found to have left the source.
	DeletedAt = "deleted_at"
)

// ownColumn returns the one that a job's mode adds to the source's, besides a partition column. It has no name if there is none.
func ownColumn(job spec.Job) TargetColumn {
	switch {
	case job.Mode == spec.History:
		return TargetColumn{Name: StartDate, Type: value.Type{Kind: value.String}, Comment: "First date of this version 生效日期"}
	case job.Mode == spec.Merge && job.Deletes == spec.MarkDeleted:
		return TargetColumn{Name: DeletedAt, Type: value.Type{Kind: value.DateTime}, Comment: "When the row was found deleted 发现删除的时间"}
	}
	return TargetColumn{}
}

// addOwnField comes after the source's columns have their places.
func (b *builder) addOwnField() {
	p, own := b.plan, ownColumn(b.Job)
	at := p.Target.ColumnIndex(own.Name)
	// Queries on such a column would go on working with another meaning, so only a person may rename it.
	holdsSource := func(written LoadedColumn) bool {
		isRenamed := func(listed spec.Column) bool {
			return listed.As != "" && strings.EqualFold(listed.Name, written.Source)
		}
		return written.Target == own.Name && (at >= 0 || !slices.ContainsFunc(b.Job.Source.Columns, isRenamed))
	}
	switch {
	case own.Name == "":
	case slices.ContainsFunc(b.Written, holdsSource):
		b.problems.Add("source.columns", "The target's column %s holds values of the source, and this job needs that name. Give the source's column another name, or choose a new target table.", own.Name)
	case at >= 0 && p.Fields[at].Target.Type.Kind != own.Type.Kind, at < 0 && p.Exists && !b.Owned:
		b.problems.Add("target.table", "%s needs a column %s of type %s. Add it there, or choose a new target table.", p.Target.Name, own.Name, own.Type)
	case at >= 0:
		p.Fields[at].IsOwn = true
	default:
		p.Fields, p.Missing = append(p.Fields, Field{Target: own, IsOwn: true}), append(p.Missing, own)
	}
	if own.Name == DeletedAt && b.isDelta() {
		p.Remarks = append(p.Remarks, i18n.New("An upsert cannot mark a row and leave its values, so each run that finds a change takes SQL."))
	}
}

// Mark returns the field that tells of a deleted row, if the job has one.
func (p *Plan) Mark() (Field, bool) {
	at := slices.IndexFunc(p.Fields, func(field Field) bool { return field.IsOwn && field.Target.Name == DeletedAt })
	if at < 0 {
		return Field{}, false
	}
	return p.Fields[at], true
}

// SolePartition names the partition that holds all the rows that are compared with the source. It is empty unless the
// target is a history.
func (p *Plan) SolePartition() string {
	if p.Job.Mode == spec.History {
		return CurrentVersions
	}
	return ""
}
