package handlers

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// drawnTable returns the value that identifies a source in the hidden field drawn.table: the table's name, or a hash of the
// query.
func drawnTable(source spec.Source) string {
	if source.Query == "" {
		return source.Tables()[0].String()
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(source.Query)))
}

func drawnComputed(source spec.Source) string { return strings.Join(source.ComputedNames(), " ") }

func (d *jobDraft) computedChanged() bool {
	return d.posted.Has("drawn.computed") && d.posted.Get("drawn.computed") != drawnComputed(d.job.Source)
}

// applyQueryAndComputed clears source.table if the job has a query, and removes the column rows of computed columns that the person has
// deleted.
func (d *jobDraft) applyQueryAndComputed() {
	source := &d.job.Source
	if source.Query != "" {
		source.Table = ""
	}
	for name := range strings.FieldsSeq(d.posted.Get("drawn.computed")) {
		if _, stays := source.Computed[name]; !stays {
			source.Columns = slices.DeleteFunc(source.Columns, func(column spec.Column) bool { return column.Name == name })
		}
	}
}

// expandedSource returns a job's source with today's date parameters expanded in its query and computed columns, so that the database
// can describe them.
func expandedSource(job spec.Job) (spec.Source, error) {
	source := job.Source
	source.Computed = maps.Clone(source.Computed)
	var problems fault.Fields
	fill := func(path, text string) string {
		filled, err := params.Expand(text, job.Params, time.Now())
		problems.Include(path, err)
		return filled
	}
	source.Query = fill("source.query", source.Query)
	for _, name := range source.ComputedNames() {
		source.Computed[name] = fill("source.computed", source.Computed[name])
	}
	return source, problems.Err()
}
