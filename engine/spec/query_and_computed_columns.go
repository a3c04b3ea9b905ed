package spec

import (
	"fmt"
	"maps"
	"slices"

	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/fault"
)

const (
	// QueryTable is the name by which messages, and exclude and mask rules, know the result of a source's query.
	QueryTable = "query"
	// MaxQueryBytes is the size limit of a source's query.
	MaxQueryBytes = 256 << 10
	// AllColumns, as the only entry of Target.Columns, means all of the target table's columns, in their order.
	AllColumns = "*"
)

// FiltersByDate reports whether the job's filter, query or file path contains a date parameter such as ${bizdate}.
func (j Job) FiltersByDate() bool {
	return params.Varies(j.Source.Template(), j.Params)
}

// ComputedNames returns the names of the computed columns, in the order in which they follow the table's own.
func (s Source) ComputedNames() []string { return slices.Sorted(maps.Keys(s.Computed)) }

// validateQueryAndColumns checks source.query, source.computed and target.columns.
func (j Job) validateQueryAndColumns(problems *fault.Fields) {
	source := j.Source
	if source.Query != "" && (source.Table != "" || len(source.Shards) > 0) {
		problems.Add("source.query", "Give either a table or a query, not both.")
	}
	j.checkTemplate(problems, "source.query", source.Query, MaxQueryBytes)
	if len(source.Computed) > MaxColumns {
		problems.Add("source.computed", "There can be at most %d of these.", MaxColumns)
		return
	}
	for _, name := range source.ComputedNames() {
		path := "source.computed." + name
		checkColumnName(problems, path, name)
		if checkRequired(problems, path, source.Computed[name]) {
			j.checkTemplate(problems, path, source.Computed[name], maxFilterBytes)
		}
	}
	if len(j.Target.Columns) > MaxColumns {
		problems.Add("target.columns", "There can be at most %d of these.", MaxColumns)
	} else if !slices.Equal(j.Target.Columns, Names{AllColumns}) {
		for i, name := range j.Target.Columns {
			checkColumnName(problems, fmt.Sprintf("target.columns[%d]", i), name)
		}
	}
}

func checkColumnName(problems *fault.Fields, path, name string) {
	if !IsColumnName(name) {
		problems.Add(path, "MaxCompute does not accept the name %s. Use up to 128 letters, digits and _, and start with a letter.", name)
	}
}
