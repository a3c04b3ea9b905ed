package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// query judges checks with SQL in MaxCompute. All of them share one instance, and each failed check takes one more to fetch sample
// rows.
type query struct {
	*Suite
	target   *publish.Target
	mayQuote bool
}

// part is one SELECT of the combined statement. It returns one row, with an answer for each of its quality checks.
type part struct {
	rules   []*rule
	answers []string
	from    string
}

func (q *query) judge(ctx context.Context, open []*rule) error {
	var parts []part
	scan := part{from: q.from()}
	for _, r := range open {
		switch r.kind {
		case spec.SQLCheck:
			if len(r.hints) == 0 {
				parts = append(parts, part{[]*rule{r}, []string{"COUNT(*)"}, "(\n" + r.sql + "\n) wrong_rows"})
			}
		case spec.UniqueCheck:
			parts = append(parts, part{[]*rule{r}, []string{"SUM(maxsync_times)"}, "(" + q.duplicates(r) + ") duplicates"})
		default:
			scan.rules, scan.answers = append(scan.rules, r), append(scan.answers, q.aggregate(r))
		}
	}
	if len(scan.rules) > 0 {
		parts = append(parts, scan)
	}
	// A user's own SELECT may fail as a subquery, or need another type edition than ours. If the combined statement fails, each
	// such SELECT runs by itself.
	err := q.ask(ctx, parts)
	if isRefusal(ctx, err) && slices.ContainsFunc(parts, part.isOwn) {
		q.target.Log.Info("The checks cannot run as one statement, so each SELECT runs by itself.")
		err = q.ask(ctx, slices.DeleteFunc(parts, part.isOwn))
	}
	for _, r := range open {
		if err == nil && r.kind == spec.SQLCheck && r.Verdict == "" {
			err = q.askAlone(ctx, r)
		} else if err == nil && r.Verdict != report.Passed && q.mayQuote && (r.isOfColumns() || r.kind == spec.SQLCheck) {
			q.takeSample(ctx, r)
		}
	}
	return err
}

func (p part) isOwn() bool { return p.rules[0].kind == spec.SQLCheck }

func isRefusal(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !fault.Retryable(err)
}

func (q *query) statement(sql string, isOwn bool) maxcompute.Statement {
	return maxcompute.Statement{SQL: sql + ";", Zone: q.SQLZone.String(), FullScan: true, ProjectTypes: isOwn}
}

func (q *query) ask(ctx context.Context, parts []part) error {
	if len(parts) == 0 {
		return nil
	}
	selects := make([]string, len(parts))
	for at, p := range parts {
		answers := plan.JoinEach(p.answers, ",\n  ", func(answer string) string { return "COALESCE(CAST(" + answer + " AS STRING), '')" })
		selects[at] = fmt.Sprintf("SELECT CONCAT_WS('|', 'part', '%d',\n  %s) AS answers\nFROM %s", at, answers, p.from)
	}
	id, err := q.target.Select(ctx, q.statement(strings.Join(selects, "\nUNION ALL\n"), slices.ContainsFunc(parts, part.isOwn)))
	if err != nil {
		return err
	}
	rows, err := q.target.Results.ReadSummary(ctx, id)
	if err != nil {
		return err
	}
	for at, p := range parts {
		prefix := fmt.Sprintf("part|%d|", at)
		row := slices.IndexFunc(rows, func(row []string) bool { return strings.HasPrefix(row[0], prefix) })
		if row < 0 || !q.take(p.rules, strings.Split(strings.TrimPrefix(rows[row][0], prefix), "|")) {
			return fault.New(fault.Internal, "MaxCompute's answer to the checks could not be read.")
		}
	}
	return nil
}

// take gives each rule its answer from MaxCompute. It returns false if the answers are malformed.
func (q *query) take(rules []*rule, answers []string) bool {
	if len(answers) != len(rules) {
		return false
	}
	for at, r := range rules {
		count, err := strconv.ParseInt(cmp.Or(answers[at], "0"), 10, 64)
		switch {
		case r.fresh != nil:
			r.judgeTime(r.fresh.timeOf(answers[at], q.SQLZone))
		case err != nil:
			return false
		case r.counts():
			q.rows = count
			q.judgeCount(r)
		default:
			r.judgeRows(count, true)
		}
	}
	return true
}

// askAlone runs a user's own SELECT exactly as written. If MaxCompute refuses it, the check fails.
func (q *query) askAlone(ctx context.Context, r *rule) error {
	wrong, err := q.head(ctx, r, r.sql)
	switch {
	case isRefusal(ctx, err):
		// MaxCompute's error text may quote a row, so it is logged at a level that only editors can see.
		q.target.Log.Log(report.Error, i18n.New("%s: %s", r.Title, fault.From(err).Text()))
		r.decide(false, 0, i18n.New("MaxCompute refused its SELECT. The log says why."))
	case err != nil:
		return err
	case wrong.AtLeast && wrong.Total == 0:
		r.decide(false, 0, i18n.New("The project does not let its result be read."))
	default:
		if r.judgeRows(wrong.Total, !wrong.AtLeast); wrong.Total > 0 && q.mayQuote {
			r.Sample = wrong
		}
	}
	return nil
}

func (q *query) head(ctx context.Context, r *rule, sql string) (*report.Rows, error) {
	statement := q.statement(sql, r.kind == spec.SQLCheck)
	statement.Hints = r.hints
	id, err := q.target.Select(ctx, statement)
	if err != nil {
		return nil, err
	}
	return q.target.Head(ctx, id, SampleRows, q.ScheduledAt.Location())
}

// takeSample fetches a few of the rows that break a check. An error is only logged, and does not change the verdict.
func (q *query) takeSample(ctx context.Context, r *rule) {
	var sql string
	switch r.kind {
	case spec.SQLCheck:
		sql = "SELECT * FROM (\n" + r.sql + "\n) wrong_rows"
	case spec.UniqueCheck:
		sql = q.duplicates(r)
	default:
		sql = "SELECT " + names(q.shown(r)) + " FROM " + q.from(q.breach(r))
	}
	sample, err := q.head(ctx, r, sql+" LIMIT "+strconv.Itoa(SampleRows))
	if err != nil {
		q.target.Log.Warn("The wrong rows of the check “%s” could not be read. %s", r.Title, fault.From(err).Message)
		return
	}
	if r.Sample, sample.Total = sample, r.Count; r.kind == spec.UniqueCheck && len(sample.Columns) > 0 {
		sample.Columns[len(sample.Columns)-1] = timesShared
	}
}

func names(columns []column) string {
	return plan.JoinEach(columns, ", ", func(c column) string { return plan.Name(c.Name) })
}

// from returns the FROM and WHERE text for the rows that checks apply to, with any further conditions.
func (q *query) from(conditions ...string) string {
	for _, level := range q.partition {
		conditions = append(conditions, plan.Name(level.Column)+" = "+plan.Literal(level.Value))
	}
	if mode.Of(q.Job).Marks && q.Table.ColumnIndex(plan.DeletedAt) >= 0 {
		conditions = append(conditions, plan.Name(plan.DeletedAt)+" IS NULL")
	}
	if len(conditions) == 0 {
		return plan.Name(q.Table.Name)
	}
	return plan.Name(q.Table.Name) + " WHERE " + strings.Join(conditions, " AND ")
}

func (q *query) breach(r *rule) string {
	if r.allowed != nil {
		return r.allowed.breach(q.SQLZone)
	}
	return names(r.columns) + " IS NULL"
}

func (q *query) aggregate(r *rule) string {
	switch counted := q.CountedPartitions(); {
	case r.fresh != nil:
		name, first, last := names(r.columns), r.fresh.literal(r.fresh.first, q.SQLZone), r.fresh.literal(r.fresh.last, q.SQLZone)
		return "MAX(CASE WHEN " + name + " >= " + first + " AND " + name + " <= " + last + " THEN " + name + " END)"
	case !r.counts():
		return "COUNT(CASE WHEN " + q.breach(r) + " THEN 1 END)"
	case counted != nil && len(q.Table.PartitionColumns) > 0:
		return "COUNT(CASE WHEN " + plan.Name(q.Table.PartitionColumns[0].Name) +
			" IN (" + plan.JoinEach(counted, ", ", plan.Literal) + ") THEN 1 END)"
	}
	return "COUNT(*)"
}

func (q *query) duplicates(r *rule) string {
	haveValues := plan.JoinEach(r.columns, " AND ", func(c column) string { return plan.Name(c.Name) + " IS NOT NULL" })
	return "SELECT " + names(r.columns) + ", COUNT(*) AS maxsync_times FROM " + q.from(haveValues) +
		" GROUP BY " + names(r.columns) + " HAVING COUNT(*) > 1"
}
