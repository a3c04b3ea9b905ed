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
	// StartDate and EndDate hold the first and last business date of a row version in mode history. The table is partitioned by
	// EndDate.
	StartDate = "start_date"
	EndDate   = "end_date"
	// CurrentVersions is the EndDate of the versions that have not ended.
	CurrentVersions = "99991231"
	// DeletedAt is when a row was found to have left the source.
	DeletedAt = "deleted_at"
)

// ownColumn returns the extra target column that the job's mode fills: start_date for history, or deleted_at for merge with
// deletes: mark. For other jobs it returns a column with no name.
func ownColumn(job spec.Job) TargetColumn {
	switch {
	case job.Mode == spec.History:
		return TargetColumn{Name: StartDate, Type: value.Type{Kind: value.String}, Comment: "First date of this version 生效日期"}
	case job.Mode == spec.Merge && job.Deletes == spec.MarkDeleted:
		return TargetColumn{Name: DeletedAt, Type: value.Type{Kind: value.DateTime}, Comment: "When the row was found deleted 发现删除的时间"}
	}
	return TargetColumn{}
}

// addOwnField adds start_date or deleted_at to the plan, if the job's mode needs it. It must run after the source's columns are
// mapped.
func (b *builder) addOwnField() {
	p, own := b.plan, ownColumn(b.Job)
	at := p.Target.ColumnIndex(own.Name)
	// If a loaded source column already has this name, a person must rename it. Reusing the name would silently change what
	// existing queries mean.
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

// Mark returns the deleted_at field, if the job marks deleted rows instead of removing them.
func (p *Plan) Mark() (Field, bool) {
	at := slices.IndexFunc(p.Fields, func(field Field) bool { return field.IsOwn && field.Target.Name == DeletedAt })
	if at < 0 {
		return Field{}, false
	}
	return p.Fields[at], true
}

// SolePartition returns "99991231" in mode history, where only the partition of current versions is compared with the source. In
// other modes it returns "".
func (p *Plan) SolePartition() string {
	if p.Job.Mode == spec.History {
		return CurrentVersions
	}
	return ""
}
