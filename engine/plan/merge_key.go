package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// keyNames returns the source columns of the job's key: the configured key or else the primary key, plus any shard column.
func (b *builder) keyNames() []string {
	names := slices.Clone([]string(b.Job.Key))
	if len(names) == 0 {
		names = slices.Clone(b.Source.Key)
	}
	if shard := b.Job.Source.ShardColumn; shard != "" && len(names) > 0 && !containsFold(names, shard) {
		names = append(names, shard)
	}
	return names
}

// resolveKey finds the fields of the job's key. A missing or unusable key is an error only if the job needs one: in modes merge and
// history, with the binlog, for a Delta table, or if the job names a key.
func (b *builder) resolveKey() {
	names := b.keyNames()
	var problems fault.Fields
	if b.Job.Changes != "" && b.Source.View {
		b.problems.Add("changes", "%s is a view, and the binlog names only the rows of tables.", b.Source.Name)
	}
	if len(names) == 0 {
		problems.Add("key", "%s has no primary key. Name the columns that tell its rows apart, or choose a full copy.", b.Source.Name)
	}
	var key []Field
	for _, name := range names {
		column, found := b.Approvals.Resolve(b.Source, name)
		at := slices.IndexFunc(b.plan.Fields, func(field Field) bool { return found && field.Source.Name == column.Name })
		isPartlyMasked := at >= 0 && b.plan.Fields[at].Mask != "" && b.plan.Fields[at].Mask != spec.Hash
		switch {
		case !found:
			problems.Add("key", "%s has no column %s.", b.Source.Name, name)
		case at < 0 || isPartlyMasked:
			problems.Add("key", "The key column %s is left out, excluded or cut by a mask, so rows cannot be told apart.", name)
		case !isComparable(b.plan.Fields[at].Target.Type):
			problems.Add("key", "MaxCompute cannot compare %s exactly, so %s cannot be part of the key.", b.plan.Fields[at].Target.Type, name)
		case !slices.ContainsFunc(key, func(field Field) bool { return field.Source.Name == column.Name }):
			key = append(key, b.plan.Fields[at])
		}
	}
	if len(problems) == 0 {
		b.plan.Key = key
	} else if b.Job.Mode == spec.Merge || b.Job.Mode == spec.History || len(b.Job.Key) > 0 || b.Job.Changes != "" || b.isDelta() {
		b.problems = append(b.problems, problems...)
	}
}

// MergedByLog returns the explanation that is shown when mode auto chooses merge because the job follows the binlog.
func MergedByLog() i18n.Text {
	return i18n.New("It has a key, and the binlog names the rows that change, so only those are merged.")
}

func isComparable(t value.Type) bool {
	return t.Kind != value.Float && t.Kind != value.Double && t.Kind != value.JSON
}

// TimeColumnOf finds the source column that a job gives as its "created" or "updated" time (path says which). It returns an error
// if the column is missing, hidden, masked, or cannot hold a time.
func TimeColumnOf(source spec.Source, table SourceTable, approvals Approvals, path, name string) (SourceColumn, error) {
	column, found := approvals.Resolve(table, name)
	switch {
	case !found:
		return column, fault.At(path+".column", "%s has no column %s.", table.Name, name)
	case IsHidden(source, column) || MaskOf(source, name) != "" || MaskOf(source, column.Name) != "":
		return column, fault.At(path+".column", "%s is excluded, protected or masked, so it cannot serve as a time column.", name)
	case !column.Kind.CanHoldTime():
		return column, fault.At(path+".column", "%s is %s, which cannot hold a time.", name, column.Type)
	}
	return column, nil
}

func (b *builder) timeField(path string, declared spec.TimeColumn) *TimeField {
	if declared.Column == "" {
		return nil
	}
	column, err := TimeColumnOf(b.Job.Source, b.Source, b.Approvals, path, declared.Column)
	if err != nil {
		b.problems.Include("", err)
		return nil
	}
	// If the unit is still unknown because the column has no values yet, assume unix seconds.
	field := NewTimeField(column, cmp.Or(declared.Unit, spec.Seconds), b.plan.Zone)
	field.Read = b.plan.read(column.Name)
	return &field
}

// DependsOnZone reports whether the field's values are converted between an instant and a local date and time, so that they depend
// on the job's time zone.
func (f Field) DependsOnZone() bool {
	times, target := TimeField{Column: f.Source, Unit: f.Unit}, f.Target.Type.Kind
	return f.Mask == "" && times.IsInstant() != (target == value.DateTime || target == value.Timestamp)
}

// Spelling returns a token that changes when a change of source type would change the field's values as text or as a hash. For
// example, a DATE that becomes DATETIME gains a time, a larger scale adds zeros, and BINARY(16) and TIME(3) pad their values.
func (f Field) Spelling() string {
	switch name, _, _ := strings.Cut(f.Source.Type, "("); {
	case name == "time" || name == "binary":
		return f.Source.Type
	case f.Target.Type.IsText() && f.Source.Kind == Date:
		return string(Date)
	case f.Target.Type.IsText() && f.Source.Scale > 0:
		return strconv.Itoa(f.Source.Scale)
	}
	return "plain"
}

// ReadsView reports whether the source is a view.
func (p *Plan) ReadsView() bool { return p.source.View }

// HasLost reports whether a loaded column has been dropped from the source, while the target may keep its values. It is always
// false for a source with inferred columns, where a dropped column looks the same as a column of NULLs.
func (p *Plan) HasLost(loaded LoadedColumn) bool {
	_, found := p.source.Column(loaded.Source)
	lingers := slices.ContainsFunc(p.Lingering, func(column LoadedColumn) bool { return column.Target == loaded.Target })
	return !found && !p.source.Inferred && !lingers
}

// IsKeyUnique reports whether the source itself promises that no two of its rows have the same key.
func (p *Plan) IsKeyUnique() bool {
	key := p.KeyNames()
	isInKey := func(columns []string) bool {
		return len(columns) > 0 && !slices.ContainsFunc(columns, func(name string) bool { return !containsFold(key, name) })
	}
	makesKeyUnique := func(index Index) bool { return index.Unique && isInKey(index.Columns) }
	return isInKey(p.source.Key) || slices.ContainsFunc(p.source.Indexes, makesKeyUnique)
}

// KeyNames returns the key's columns as the source names them.
func (p *Plan) KeyNames() (names []string) {
	for _, field := range p.Key {
		names = append(names, field.Source.Name)
	}
	return names
}
