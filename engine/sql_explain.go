package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// StatementVerdict is what MaxCompute makes of a statement that it has not run.
type StatementVerdict string

// What EXPLAIN can show about one statement of a SQL job.
const (
	StatementAccepted  StatementVerdict = "accepted"
	StatementRefused   StatementVerdict = "refused"
	StatementUnchecked StatementVerdict = "unchecked"
)

// StatementCheck is the verdict on one statement of a SQL job. Statements are numbered from 1, as in a run's log.
type StatementCheck struct {
	Number  int              `json:"number"`
	Verdict StatementVerdict `json:"verdict"`
	Reason  i18n.Text        `json:"reason,omitzero"`
	// Detail is MaxCompute's own words.
	Detail string `json:"detail,omitempty"`
}

// CheckSQL has MaxCompute compile each statement of a SQL job with EXPLAIN, which reads and changes no rows.
func CheckSQL(ctx context.Context, request Request) (checks []StatementCheck, err error) {
	r, err := newRun(request)
	if err != nil {
		return nil, err
	}
	defer r.close()
	statements, err := script{r}.statements()
	if err := cmp.Or(err, r.openTarget()); err != nil {
		return nil, err
	}
	var redefined []string
	for i, statement := range statements {
		check, err := script{r}.explain(ctx, statement, redefined)
		if err != nil {
			return nil, err
		}
		check.Number = i + 1
		checks, redefined = append(checks, check), append(redefined, statement.Redefines())
	}
	return checks, nil
}

// explain has MaxCompute compile one statement. If it fails and uses a table that an earlier statement would create or alter, it
// counts as unchecked and not as refused.
func (r script) explain(ctx context.Context, statement plan.ScriptStatement, redefined []string) (StatementCheck, error) {
	if !statement.Explainable() {
		reason := i18n.New("Only a single query or change of rows can be checked without running it.")
		return StatementCheck{Verdict: StatementUnchecked, Reason: reason}, nil
	}
	id, err := r.target.SQL.Exec(ctx, maxcompute.Statement{
		SQL: "EXPLAIN " + statement.SQL, Hints: statement.Hints, Zone: r.Target.Timezone, ProjectTypes: true, Repeatable: true,
	})
	if err == nil || id == "" || ctx.Err() != nil || fault.Retryable(err) {
		return StatementCheck{Verdict: StatementAccepted}, err
	}
	problem, tables := fault.From(err), plan.TablesOf(statement.SQL)
	for _, table := range slices.Concat(tables.Writes, tables.Reads) {
		if slices.Contains(redefined, table) {
			reason := i18n.New("It may need an earlier statement to have made or altered %s.", table)
			return StatementCheck{Verdict: StatementUnchecked, Reason: reason, Detail: problem.Detail}, nil
		}
	}
	return StatementCheck{Verdict: StatementRefused, Reason: problem.Message, Detail: problem.Detail}, nil
}
