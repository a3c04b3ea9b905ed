package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// mostNamed is how many columns a message lists.
const mostNamed = 5

// CheckRulesFollowed refuses an exclusion or mask that may be meant for what is behind a view's opaque columns.
// Holding those back instead would write NULL over the values that earlier runs loaded.
func CheckRulesFollowed(source spec.Source, view SourceTable) error {
	first := source.Tables()[0].Table
	source.Shards = append(slices.Clip(source.Tables()), view.Name) // a query may read the view
	check := func(path string, rules []string, maskWillDo bool) error {
		var exposed []string
		for _, column := range view.Columns {
			if column.Opaque && !IsHidden(source, column) && (!maskWillDo || MaskOf(source, column.Name) == "") {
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

// isScoped reports whether a rule is for the columns of what a job reads, and of no other table.
func isScoped(source spec.Source, rule string) bool {
	return slices.ContainsFunc(source.Tables(), func(name spec.TableName) bool {
		return strings.HasPrefix(strings.ToLower(rule), strings.ToLower(name.Table)+".")
	})
}

// isConfirmed reports whether a rule is for a column that the job adds, or is also there with the view's name before it.
// That a rule has found a column is no proof that the view has no other copy of it.
func isConfirmed(source spec.Source, view SourceTable, rule string) bool {
	isTwin := func(other string) bool { return strings.EqualFold(other, view.Name.Table+"."+rule) }
	return source.Computed[rule] != "" || strings.EqualFold(rule, source.ShardColumn) ||
		slices.ContainsFunc(slices.AppendSeq(slices.Clone(source.Exclude), maps.Keys(source.Mask)), isTwin)
}

// ListNames shortens a long list for a message.
func ListNames(names []string) string {
	if len(names) > mostNamed {
		return strings.Join(names[:mostNamed], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
