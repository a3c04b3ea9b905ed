package views

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// LeaveOut is the choice for a column of an upload that is excluded. The others are a type, a mask, or empty.
const LeaveOut = "exclude"

// UploadForm is all that the page of one upload shows.
type UploadForm struct {
	*Form
	Upload models.Upload
	// Job is the form, decoded.
	Job     spec.Job
	Targets []Option
	// Review has no columns if the file could not be previewed.
	Review engine.Review
}

// UploadURL returns the address of an upload's page, or of one below it.
func UploadURL(id int64, below ...string) string { return under("/uploads", fmt.Sprint(id), below) }

// OverwriteOf returns the value of the checkbox "overwrite", with which a person agrees to replace the rows that jobs have loaded
// into a target.
func OverwriteOf(target spec.Target) string { return target.Connection + "." + target.Table }

func (f UploadForm) to(do string) string { return WithQuery(UploadURL(f.Upload.ID), "do", do) }

// uploadColumn is one line of the table of columns.
type uploadColumn struct {
	engine.ReviewColumn
	choice string
	// earlier is the mask, or LeaveOut, that the column inherits from earlier uploads to the table.
	earlier string
}

// columns returns the rows of the upload's table of columns. It includes columns that only the form's choices name, so that a
// failed preview loses no choice.
func (f UploadForm) columns() []uploadColumn {
	choices, rules := choicesOf(f.Job.Source), choicesOf(spec.Source{Exclude: f.Review.Job.Source.Exclude, Mask: f.Review.Job.Source.Mask})
	for name := range rules {
		if _, chosen := choices[name]; !chosen {
			choices[name] = ""
		}
	}
	lineOf := func(column engine.ReviewColumn) uploadColumn {
		line := uploadColumn{ReviewColumn: column, choice: choices[column.Source]}
		if line.choice != rules[column.Source] {
			line.earlier = rules[column.Source]
		}
		return line
	}
	var columns []uploadColumn
	for _, column := range f.Review.Columns {
		columns = append(columns, lineOf(column))
		delete(choices, column.Source)
	}
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		columns = append(columns, lineOf(engine.ReviewColumn{Source: name}))
	}
	return columns
}

func choicesOf(source spec.Source) map[string]string {
	choices := map[string]string{}
	for _, field := range source.Format.Fields {
		choices[field.Name] = field.Type
	}
	for name, mask := range source.Mask {
		choices[name] = string(mask)
	}
	for _, name := range source.Exclude {
		choices[name] = LeaveOut
	}
	return choices
}

func (f UploadForm) choices(ctx context.Context, column uploadColumn) []Option {
	options := []Option{{Label: T(ctx, "As proposed")}}
	if f.Review.TargetExists {
		options[0].Label = T(ctx, "As in the table")
	} else {
		options = append(options, Options("STRING", "BIGINT", "DECIMAL(38,18)", "DOUBLE", "BOOLEAN", "DATE", "DATETIME", "TIMESTAMP")...)
	}
	options = append(append(options, MaskOptions(ctx)[1:]...), Option{Value: LeaveOut, Label: T(ctx, "Leave out")})
	if column.earlier != "" {
		label := column.earlier
		if at := slices.IndexFunc(options, func(option Option) bool { return option.Value == label }); at >= 0 {
			label = options[at].Label
		}
		options[0].Label = T(ctx, "As before: %s", label)
	}
	if column.earlier != "" || column.choice == string(engine.InTheClear) {
		options = append(options, Option{Value: string(engine.InTheClear), Label: T(ctx, "In the clear, from now on")})
	}
	return options
}
