package source

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
)

// screenRows is how many rows are sampled to look for sensitive values. It is small because rows may hold long text.
const screenRows = 60

// Screen looks for sensitive data in a query's columns, by their names, their comments and a sample of their values. A column
// that is already flagged by its name or comment is not sampled.
func Screen(ctx context.Context, from Source, query Query, rules policy.Rules) ([]sensitive.Finding, error) {
	var screen sensitive.Screen
	var findings []sensitive.Finding
	var sampled []plan.SourceColumn
	for _, name := range query.Columns {
		column, _ := query.Table.Column(name)
		if finding := plan.Judge(&screen, query.Table.Name.Table, column); finding.Found() {
			findings = append(findings, finding)
		} else if column.IsWorthSampling() {
			sampled = append(sampled, column)
		}
	}
	if len(sampled) == 0 {
		return findings, nil
	}
	// Drop the filter: it could make the server scan the table, and any rows will do.
	query = Query{Table: query.Table, Hidden: query.Hidden}
	for _, column := range sampled {
		query.Columns = append(query.Columns, column.Name)
	}
	rows, err := from.Sample(ctx, query, screenRows)
	for i, column := range sampled {
		sample := sensitive.NewSample(column.Name)
		for _, row := range rows {
			if row[i] != nil {
				sample.Add(AppendText(nil, row[i]))
			}
		}
		isRuled := func(found sensitive.Finding) bool {
			return found.Column != column.Name && !rules.Inside(column.Lineage(), found.Column).Clear()
		}
		findings = append(findings, slices.DeleteFunc(screen.Findings(sample), isRuled)...)
	}
	return findings, err
}

// KeyDecider is a source with its own way to match exclude, mask and protect rules to JSON keys. A file source, for example, matches
// any spelling of a key.
type KeyDecider interface {
	DecideKey(column, path string) policy.Verdict
}
