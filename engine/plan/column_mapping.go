package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/i18n"
)

// mapFields maps each copied source column to a target column: the existing column of the same name, or a new column.
func (b *builder) mapFields(picks []pick) {
	plan := b.plan
	names := b.targetNames(picks)
	b.types = typesFor(b.Edition, plan.Target.Columns, picks)
	b.followRenames(picks, names)
	for _, column := range plan.Target.Columns {
		plan.Fields = append(plan.Fields, Field{Target: column})
	}
	for i, name := range names {
		field := Field{Source: picks[i].column, Read: plan.read(picks[i].column.Name), Mask: picks[i].mask, Unit: picks[i].declared.Unit}
		if at := plan.Target.ColumnIndex(name); at >= 0 {
			field.Target = b.roomForMask(field, plan.Target.Columns[at])
			plan.Fields[at] = field
			if !b.checkOutgrown(picks[i], field) {
				plan.Fields[at] = b.checkFit(picks[i], field)
			}
			continue
		}
		if plan.Exists && !b.Owned && !picks[i].approved {
			b.refuseMissing(picks[i], name)
		}
		field.Target = TargetColumn{Name: name, Type: b.newType(picks[i]), Comment: field.Source.Comment}
		b.checkDecimal(picks[i], field.Target)
		plan.Fields, plan.Missing = append(plan.Fields, b.checkFit(picks[i], field)), append(plan.Missing, field.Target)
	}
	b.addOwnField()
	plan.Target.Columns = slices.Concat(plan.Target.Columns, plan.Missing)
	if len(plan.Fields) > spec.MaxColumns {
		b.problems.Add("source.columns", "MaxCompute allows %d columns in a table, and this one would have %d.", spec.MaxColumns, len(plan.Fields))
	}
	b.checkUnsourced()
}

// followRenames renames a loaded target column, keeping its values, when the job gives it a new name. If the mask or type changes
// too, a new column is added instead, because the loaded values would not match.
func (b *builder) followRenames(picks []pick, names []string) {
	target := &b.plan.Target
	target.Columns = slices.Clone(target.Columns)
	for i, picked := range picks {
		loaded := b.loaded(picked.column.Name)
		// b.Loaded is cleared when the job switches to another source table, so fall back to b.Written.
		written := slices.IndexFunc(b.Written, func(old LoadedColumn) bool { return old.Source == picked.column.Name })
		if written >= 0 && len(b.Loaded) == 0 {
			loaded = &b.Written[written]
		}
		if !b.Owned || b.Rebuilding || loaded == nil || slices.Contains(names, loaded.Target) || target.ColumnIndex(names[i]) >= 0 {
			continue
		}
		at := target.ColumnIndex(loaded.Target)
		if at >= 0 && loaded.Mask == picked.mask && loaded.Kind == picked.column.Kind && target.Columns[at].Type == b.newType(picked) {
			target.Columns[at].Name = names[i]
			b.plan.Renames = append(b.plan.Renames, Rename{From: loaded.Target, To: names[i]})
		}
	}
}

// targetNames chooses a unique target name for each copied column. Names are assigned in this order, so that a new column never
// takes an old column's name: names that the job gives, names used by earlier runs, source names that are already valid, and last
// the names that must be adapted.
func (b *builder) targetNames(picks []pick) []string {
	chosen, taken := make([]string, len(picks)), names{}
	for _, column := range b.plan.Target.PartitionColumns {
		taken.take(strings.ToLower(column.Name))
	}
	if own := ownColumn(b.Job); own.Name != "" {
		taken.take(own.Name)
	}
	for i, picked := range picks {
		if chosen[i] = strings.ToLower(picked.declared.As); chosen[i] != "" && !taken.take(chosen[i]) {
			b.problems.Add(picked.path+".as", "Another column, or the partition, is already called %s.", chosen[i])
		}
	}
	for i, picked := range picks {
		natural, loaded := ColumnName(picked.declared.Name), b.loaded(picked.column.Name)
		if chosen[i] != "" || loaded == nil {
			continue
		}
		isFromSourceName := loaded.Target == natural || numbered.ReplaceAllString(loaded.Target, "") == natural
		if isFromSourceName && taken.take(loaded.Target) {
			chosen[i] = loaded.Target
		}
	}
	for i, picked := range picks {
		if name := strings.ToLower(picked.declared.Name); chosen[i] == "" && name == ColumnName(name) && taken.take(name) {
			chosen[i] = name
		}
	}
	for i, picked := range picks {
		if chosen[i] != "" {
			continue
		}
		chosen[i] = taken.takeNear(ColumnName(picked.declared.Name))
		// Tell the user about a changed name, unless only a nested field's dots became _.
		if !strings.EqualFold(chosen[i], strings.ReplaceAll(picked.declared.Name, ".", "_")) {
			b.plan.Remarks = append(b.plan.Remarks, i18n.New("The column %s is called %s in the target.", picked.column.Name, chosen[i]))
		}
	}
	return chosen
}

func (b *builder) refuseMissing(picked pick, name string) {
	target, own := b.plan.Target, picked.column.Name
	isLevel := func(level TargetColumn) bool { return strings.EqualFold(level.Name, own) }
	if picked.declared.As == "" && slices.ContainsFunc(target.PartitionColumns, isLevel) {
		b.problems.Add(picked.path, "%s is a partition column of %s, which no source column can fill. Exclude it, or give it another name.", own, target.Name)
		return
	}
	if b.Uploaded {
		b.problems.Add(picked.path, "%s has no column %s. Have the upload add the columns that the table lacks (%s), correct the file's header, or leave the column out.", target.Name, name, i18n.Setting("--add-columns"))
		return
	}
	b.problems.Add(picked.path, "%s has no column %s. Add it there, give the source column another name, or leave it out.", target.Name, name)
}

func (b *builder) newType(picked pick) value.Type {
	column := picked.column
	switch {
	case picked.declared.Type != "":
		return b.types.declaredType(picked)
	case picked.mask != "":
		return value.Type{Kind: value.String}
	case picked.declared.Unit == "" && b.isUnsignedDeltaKey(column):
		return value.Type{Kind: value.BigInt}
	case picked.declared.Unit != "" && !column.Kind.IsTime():
		column.Kind, column.Scale = WallClock, 0
		if picked.declared.Unit.PerSecond() > 0 {
			column.Kind = Instant
		}
	}
	lossless := b.types.losslessType(column, b.Job.Source.ZeroDates)
	if column.Kind == Decimal && lossless.IsText() {
		b.plan.Remarks = append(b.plan.Remarks, i18n.New("%s is %s, which MaxCompute's DECIMAL cannot hold, so it is copied exactly as STRING.", column.Name, column.Type))
	}
	if column.Kind == Binary && lossless.IsText() {
		b.plan.Remarks = append(b.plan.Remarks, i18n.New("The 1.0 types have no BINARY, so %s is copied as hexadecimal text.", column.Name))
	}
	return lossless
}

// checkFit rejects a source column whose values can never fit its target column. If the column is the job's created or updated time
// and the target is a time type, the returned field also gets that time column's unit.
func (b *builder) checkFit(picked pick, field Field) Field {
	column, target := field.Source, field.Target
	if target.Type.Kind >= value.Date {
		for _, timeColumn := range []spec.TimeColumn{b.Job.Created, b.Job.Updated} {
			if strings.EqualFold(timeColumn.Column, picked.declared.Name) {
				field.Unit = cmp.Or(field.Unit, timeColumn.Unit)
			}
		}
	}
	kind, loaded := column.Kind, b.loaded(column.Name)
	if field.Mask != "" || kind.IsTime() {
		field.Unit = ""
	} else if field.Unit != "" && kind.CanHoldTime() {
		kind = Instant
	}
	keepsLoadedType := loaded != nil && loaded.Target == target.Name && field.Mask == "" && picked.declared.Type == ""
	switch {
	case field.Mask != "" && !target.Type.IsText():
		b.problems.Add(picked.path, "A mask gives text, but the target's column %s is %s. Copy it under another name.", target.Name, target.Type)
	case !canHold(target.Type, kind):
		b.problems.Add(picked.path, "The source's %s is %s, which cannot go into the target's %s, of type %s. Copy it under another name, or leave it out.", column.Name, column.Type, target.Name, target.Type)
	case keepsLoadedType && !widens(loaded.Kind, column.Kind, target.Type):
		b.problems.Add(picked.path, "The source's %s has become %s, and the target's column is %s, so nothing was written. Copy it under another name, or give %s as its type to convert each value.", column.Name, column.Type, target.Type, target.Type)
	case target.Type.Kind == value.DateTime && kind.IsTime() && column.Scale > 3:
		b.plan.Remarks = append(b.plan.Remarks, i18n.New("%s holds microseconds, but DATETIME only milliseconds. A row with more digits will be rejected.", column.Name))
	}
	return field
}

func (b *builder) checkUnsourced() {
	plan := b.plan
	for _, field := range plan.Fields {
		if field.HasSource() || field.IsOwn {
			continue
		}
		if field.Target.NotNull {
			b.problems.Add("source.columns", "The target's column %s cannot be NULL, and no source column fills it.", field.Target.Name)
		}
		plan.Remarks = append(plan.Remarks, i18n.New("No source column fills %s, so it gets NULL.", field.Target.Name))
		for _, loaded := range b.Written {
			if loaded.Target == field.Target.Name && b.nowHides(loaded) {
				plan.Lingering = append(plan.Lingering, loaded)
			}
		}
	}
}

// nowHides reports whether a column that was loaded earlier is now excluded, protected or newly masked, under its old or its
// current name.
func (b *builder) nowHides(written LoadedColumn) bool {
	source, names := b.Job.Source, []string{written.Source}
	if column, found := b.Approvals.Resolve(b.Source, written.Source); found {
		names = append(names, column.Name)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		isNewlyMasked := written.Mask == "" && MaskOf(source, name) != ""
		isHidden := containsFold(b.plan.Hidden, name) || matches(source, source.Exclude, name) || matches(source, b.Protect, name)
		return isHidden || isNewlyMasked
	})
}
