package plan

import (
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// DefaultBuckets is the bucket count of a new Delta table. It matches the default of Alibaba Cloud's own connectors.
const DefaultBuckets = 16

// IsDelta reports whether the table is a Delta table with a primary key, which takes upserts and no batch uploads.
func (t TargetTable) IsDelta() bool { return len(t.PrimaryKey) > 0 }

// SameNames reports whether two lists name the same columns, in any order and letter case.
func SameNames(a, b []string) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(name string) bool { return !containsFold(b, name) })
}

// SameColumns reports whether two lists have the same column names and kinds of type, in the same order.
func SameColumns(a, b []TargetColumn) bool {
	return slices.EqualFunc(a, b, func(x, y TargetColumn) bool {
		return strings.EqualFold(x.Name, y.Name) && x.Type.Kind == y.Type.Kind
	})
}

// MergedIntoDelta returns the explanation that is shown when mode auto chooses merge because the target is a Delta table.
func MergedIntoDelta() i18n.Text {
	return i18n.New("The target is a Delta table, whose rows are written by their key.")
}

// CanKeyDelta reports whether the job's key can be the primary key of a new Delta table for any possible rows. It returns false for
// an unmasked text key, because a Delta key accepts only ASCII text and only a person can confirm that.
func CanKeyDelta(job spec.Job, table SourceTable, edition spec.Edition) bool {
	job.Target.Delta = true
	b := builder{Input: Input{Job: job, Source: table}, types: targetTypes{edition: edition}, plan: &Plan{}}
	key := b.keyNames()
	for _, name := range key {
		if name == job.Source.ShardColumn {
			continue
		}
		picked := pick{mask: MaskOf(job.Source, name)}
		picked.column, _ = table.Column(name)
		if at := slices.IndexFunc(job.Source.Columns, func(c spec.Column) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
			picked.declared = job.Source.Columns[at]
		}
		target := b.newType(picked)
		if !target.IsBucketKey() || b.mayNotBeASCII(Field{Source: picked.column, Mask: picked.mask, Target: TargetColumn{Type: target}}) {
			return false
		}
	}
	return len(key) > 0
}

func (b *builder) mayNotBeASCII(key Field) bool {
	isText := key.Target.Type.Kind == value.String || key.Target.Type.Kind == value.Varchar
	return isText && key.Source.Kind == Text && key.Mask == "" && key.Source.Name != b.Job.Source.ShardColumn
}

func (b *builder) isDelta() bool { return b.Job.Target.Delta || b.plan.Target.IsDelta() }

// isUnsignedDeltaKey reports whether column is a BIGINT UNSIGNED in the key of a Delta table. Its usual type, DECIMAL(20,0), cannot
// be in that key, so it becomes BIGINT and values of 2^63 or more are rejected.
func (b *builder) isUnsignedDeltaKey(column SourceColumn) bool {
	return column.Kind == Unsigned && b.isDelta() && containsFold(b.keyNames(), column.Name)
}

// checkDeltaMode rejects target.delta on an existing ordinary table, and a Delta target in any mode but merge or window. It runs
// before the columns are planned, because column errors are irrelevant if the job cannot use its target.
func (b *builder) checkDeltaMode() {
	switch target := b.plan.Target; {
	case !b.isDelta():
	case b.plan.Exists && !target.IsDelta():
		b.problems.Add("target.delta", "%s exists and is an ordinary table, which cannot become a Delta table. Choose a new target table, or turn off %s.",
			target.Name, i18n.Setting("target.delta"))
	case b.Job.Mode != spec.Merge && b.Job.Mode != spec.Window:
		b.problems.Add("mode", "%s is a Delta table, whose rows are written by their key. Choose the mode %s or %s.", target.Name, spec.Merge, spec.Window)
	}
}

// keyDeltaTable makes the job's key the primary key of a new Delta table. For an existing Delta table, it checks that the two keys
// match.
func (b *builder) keyDeltaTable() {
	p := b.plan
	if !b.isDelta() || len(p.Key) == 0 {
		return
	}
	var names []string
	for _, field := range p.Key {
		names = append(names, strings.ToLower(field.Target.Name))
		if !field.Target.Type.IsBucketKey() {
			b.problems.Add("key", "%s is %s, which cannot be in the key of a Delta table: Alibaba Cloud's SDKs do not agree on its bucket. Use a new table in which it is STRING or BIGINT, or an ordinary table.",
				field.Target.Name, field.Target.Type)
		} else if b.mayNotBeASCII(field) {
			p.Remarks = append(p.Remarks, i18n.New("%s is text in the key of a Delta table, so a row in which it is not ASCII will be rejected. For such keys, use an ordinary table.", field.Target.Name))
		}
	}
	if !p.Exists {
		p.Target.Transactional, p.Target.PrimaryKey, p.Target.Buckets = true, names, DefaultBuckets
		for _, name := range names {
			p.Target.Columns[p.Target.ColumnIndex(name)].NotNull = true
		}
	} else if !SameNames(names, p.Target.PrimaryKey) {
		b.problems.Add("key", "The primary key of the Delta table %s is %s, and cannot change, but the job's key is %s. Give the job the table's key, or choose a new target table.",
			p.Target.Name, strings.Join(p.Target.PrimaryKey, ", "), strings.Join(names, ", "))
	}
	if carried := p.Carried(); len(carried) > 0 {
		p.Notices = append(p.Notices, i18n.New("An upsert would empty %s, which no source column fills, so each run rewrites partitions of the Delta table with SQL. To go back to upserts, drop that from the table.",
			ListNames(carried)))
	} else if _, marks := p.Mark(); !marks {
		p.Remarks = append(p.Remarks, i18n.New("%s is a Delta table, so changed rows are upserted by their key. Only adding or dropping a partition takes SQL.", p.Target.Name))
	}
}

// Carried names the target columns that no source column fills, and whose existing values a merge must therefore preserve. Columns
// that are now excluded are not listed, because their values should be removed.
func (p *Plan) Carried() (names []string) {
	for _, field := range p.Fields {
		lingers := slices.ContainsFunc(p.Lingering, func(column LoadedColumn) bool { return column.Target == field.Target.Name })
		if !field.HasSource() && !field.IsOwn && !lingers {
			names = append(names, strings.ToLower(field.Target.Name))
		}
	}
	return names
}
