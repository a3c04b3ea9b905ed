package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// maxListedNames is how many column names an error message lists before it ends in "…".
const maxListedNames = 5

// CheckRulesFollowed returns an error if a view has columns of unknown lineage, and one of the job's exclusions or masks might be
// meant for the data behind them. The run stops, because skipping those columns would overwrite their loaded values with NULL.
func CheckRulesFollowed(source spec.Source, view SourceTable) error {
	first := source.Tables()[0].Table
	source.Shards = append(slices.Clip(source.Tables()), view.Name) // a query may read the view
	check := func(path string, rules []string, maskWillDo bool) error {
		var exposed []string
		for _, column := range view.Columns {
			if !column.Opaque || IsHidden(source, column) {
				continue
			}
			if !maskWillDo || MaskOf(source, column.Name) == "" {
				exposed = append(exposed, column.Name)
			}
		}
		if len(exposed) == 0 {
			return nil
		}
		for _, rule := range rules {
			if !isScoped(source, rule) && !isConfirmed(source, view, rule) {
				return fault.At(path, "MaxSync cannot see where the view %s takes %s from, so the rule %s could miss a column that has another name there. Check the view's columns, then add the rule %s, and one that begins with \"%s.\" for each column that holds the same values. Or ask an admin to add them to the connection's trusted columns, or the database's administrator to let its user read the view's definition (in MySQL, SHOW VIEW).",
					view.Name.Table, ListNames(exposed), rule, view.Name.Table+"."+rule, first)
			}
		}
		return nil
	}
	if err := check("source.exclude", source.Exclude, false); err != nil {
		return err
	}
	return check("source.mask", slices.Sorted(maps.Keys(source.Mask)), true)
}

// isScoped reports whether a rule starts with the name of a table that the job reads, so that it cannot be meant for a view's base
// table.
func isScoped(source spec.Source, rule string) bool {
	return slices.ContainsFunc(source.Tables(), func(name spec.TableName) bool {
		return strings.HasPrefix(strings.ToLower(rule), strings.ToLower(name.Table)+".")
	})
}

// isConfirmed reports whether a rule is known to be safe on a view of unknown lineage: it names a column that the job itself adds,
// or the user has repeated it as view.column. Matching one of the view's columns is not enough, because the view may expose the
// same data under a second name.
func isConfirmed(source spec.Source, view SourceTable, rule string) bool {
	isTwin := func(other string) bool { return strings.EqualFold(other, view.Name.Table+"."+rule) }
	return source.Computed[rule] != "" || strings.EqualFold(rule, source.ShardColumn) ||
		slices.ContainsFunc(slices.AppendSeq(slices.Clone(source.Exclude), maps.Keys(source.Mask)), isTwin)
}

// ListNames shortens a long list for a message.
func ListNames(names []string) string {
	if len(names) > maxListedNames {
		return strings.Join(names[:maxListedNames], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
