// Package constants adds constant columns to a source: a shard's name, or the computed columns of a source that has no SQL.
package constants

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

var (
	quotedText = regexp.MustCompile(`^'((?:[^'\\]|''|\\[\\'])*)'$`)
	decimal    = regexp.MustCompile(`^-?(\d+)(?:\.(\d+))?$`)
	unescaper  = strings.NewReplacer(`''`, `'`, `\'`, `'`, `\\`, `\`)
)

// Select runs a source's Select, and then adds the job's computed columns, each of which must be a constant.
func Select(ctx context.Context, inner source.Selector, selection source.Selection) (source.Source, plan.SourceTable, error) {
	formulas, err := selection.Formulas()
	if err != nil {
		return nil, plan.SourceTable{}, err
	}
	selected, table, err := inner.Select(ctx, without(selection))
	if err != nil {
		return nil, table, err
	}
	whole, cells := table, map[string]any{}
	whole.Columns = slices.Clone(whole.Columns)
	for _, name := range selection.ComputedNames() {
		column, cell, ok := parse(strings.TrimSpace(formulas[name]))
		if !ok {
			return nil, whole, fault.At("source.computed."+name, "Only MySQL works out expressions. Give a number, NULL, or text in single quotes.")
		}
		if err := source.CheckNameIsFree(whole, name); err != nil {
			return nil, whole, err
		}
		column.Name, column.Type = name, string(column.Kind)
		whole.Columns, cells[name] = append(whole.Columns, column), cell
	}
	return Add(selected, table, cells), whole, nil
}

func without(selection source.Selection) source.Selection {
	isComputed := func(name string) bool { return selection.Computed[name] != "" }
	selection.Columns = slices.DeleteFunc(slices.Clone(selection.Columns), func(c spec.Column) bool { return isComputed(c.Name) })
	selection.Known = slices.DeleteFunc(slices.Clone(selection.Known), func(c plan.SourceColumn) bool { return isComputed(c.Name) })
	selection.Loaded = slices.DeleteFunc(slices.Clone(selection.Loaded), func(c plan.LoadedColumn) bool { return isComputed(c.Source) })
	selection.Relied = slices.DeleteFunc(slices.Clone(selection.Relied), isComputed)
	return selection
}

func parse(constant string) (column plan.SourceColumn, cell any, ok bool) {
	if text := quotedText.FindStringSubmatch(constant); text != nil {
		return plan.SourceColumn{Kind: plan.Text}, []byte(unescaper.Replace(text[1])), true
	}
	if number, err := strconv.ParseInt(constant, 10, 64); err == nil {
		return plan.SourceColumn{Kind: plan.Integer}, number, true
	}
	if digits := decimal.FindStringSubmatch(constant); digits != nil {
		return plan.SourceColumn{Kind: plan.Decimal, Precision: len(digits[1] + digits[2]), Scale: len(digits[2])}, []byte(constant), true
	}
	return plan.SourceColumn{Kind: plan.Text, Nullable: true}, nil, strings.EqualFold(constant, "NULL")
}
