// Package check runs a job's data quality checks.
//
// A run shows a Suite the rows that it reads, calls Gate just before it writes them, and calls Conclude afterwards. Gate costs no
// SQL. It fails a check that the rows break, but passes one only if the rows prove it for the whole target. Conclude judges the
// remaining checks with SQL in MaxCompute.
package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Failed is the Code of the fault of a run that failed a check. That fault quotes no row.
const Failed = "check_failed"

// StreamInterval is how often a real-time job runs the checks that need SQL. Its other runs skip them.
const StreamInterval = time.Hour

// Subject is what one run's checks look at.
type Subject struct {
	// Job has its defaults, and its mode resolved.
	Job   spec.Job
	Table plan.TargetTable
	// Plan is nil if the run reads no source. Loaded then says where the columns came from.
	Plan   *plan.Plan
	Loaded []plan.LoadedColumn
	// ScheduledAt is in the job's zone. SQLZone is the project's.
	ScheduledAt, Now time.Time
	SQLZone          *time.Location
	// Streams is set for one of a stream's frequent runs, and Lenient if a person has let this run pass its checks.
	Streams, Lenient bool
	WorkDir          string
}

// Memory is what a job keeps of its checks from one run to the next.
type Memory struct {
	// Table names the target that the other fields describe.
	Table string `json:"table,omitempty"`
	// Held lists the ids of the checks that passed for all rows, and Mark is the target's fingerprint at that time. They stay
	// passed while it is unchanged.
	Mark string   `json:"mark,omitempty"`
	Held []string `json:"held,omitempty"`
	// Counts has the row count of each recent business date, as its last successful run left it.
	Counts map[string]int64 `json:"counts,omitempty"`
	// QueriedAt is when SQL last found no check that fails a run.
	QueriedAt time.Time `json:"queried_at,omitzero"`
}

// Suite is the checks of one run.
type Suite struct {
	Subject
	memory    *Memory
	partition spec.Partition
	rules     []*rule
	stream    *stream
	// before and rows are the row count before and after the run. Either may be unknown.
	before, rows int64
}

const unknown = -1

// New binds a job's checks to its target's columns, and fails if one does not fit. The caller closes the suite.
func New(subject Subject, memory *Memory) (*Suite, error) {
	if memory.Table != subject.Table.Name {
		*memory = Memory{Table: subject.Table.Name}
	}
	s := &Suite{Subject: subject, memory: memory, before: unknown, rows: unknown}
	var problems fault.Fields
	var err error
	s.partition, err = s.Job.PartitionAt(s.ScheduledAt)
	if problems.Include("target.partition", err); s.Plan != nil {
		// For a history table, the plan's partition is that of the current versions, and only those are checked.
		s.partition = s.Plan.Partition
	}
	for at, declared := range s.Job.Checks {
		for _, check := range split(declared) {
			made, err := s.newRule(check)
			problems.Include(spec.CheckPath(at), err)
			s.rules = append(s.rules, made)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	s.stream = newStream(s)
	return s, nil
}

// Write is what a run knows of its target just before it publishes the rows that it has read.
type Write struct {
	// Before and After count the rows of each partition. They are nil if the run does not know.
	Before, After map[string]int64
	// Whole is set if After counts every row of the target. Verbatim is set if the target will hold each row that was read,
	// unchanged.
	Whole, Verbatim bool
	// Mark is the target's fingerprint before the write.
	Mark string
}

// Gate judges what it can from the rows that have been read. If it returns an error, they must not be written.
func (s *Suite) Gate(ctx context.Context, write Write) error {
	defer s.stream.reset()
	if err := s.stream.countDuplicates(ctx); err != nil {
		return err
	}
	if s.before == unknown {
		s.before = s.countOf(write.Before)
	}
	s.rows = s.countOf(write.After)
	sawAll := write.Whole && write.Verbatim && total(write.After) == s.stream.kept.rows
	for at, r := range s.rules {
		r.reset()
		found := s.stream.kept.findings[at]
		// A check of single rows, such as not_null, stays true if it held for the target before and holds for every new row.
		staysTrue := r.isByRow() && s.held(r, write.Mark)
		switch {
		case r.counts():
			s.judgeCount(r)
		case !r.streams:
		case r.kind == spec.FreshCheck:
			if sawAll || write.Verbatim && r.fresh.holds(found.newest) {
				r.judgeNewest(found.newest)
			}
		case found.wrong > 0 || sawAll || staysTrue:
			r.judgeRows(found.wrong, sawAll)
			r.Sample = s.stream.sample(r, found)
		}
	}
	if failed := s.failed(); len(failed) > 0 {
		s.skipRest(i18n.New("Another check stopped the run first."))
		return failure(failed).WithFix("Nothing was written. Correct the rows in the source, and run the job again.")
	}
	return nil
}

func (s *Suite) held(r *rule, mark string) bool {
	return mark != "" && mark == s.memory.Mark && slices.Contains(s.memory.Held, r.ID)
}

// Conclude judges the checks that Gate left open, once the run has written its rows. mark is the target's fingerprint now, and may
// be empty. mayQuote is false while the target holds values that must not be shown in samples.
func (s *Suite) Conclude(ctx context.Context, target *publish.Target, mark string, mayQuote bool) error {
	for _, r := range s.open() {
		switch {
		case r.isOfColumns() && s.held(r, mark):
			r.judgeRows(0, true)
		case r.counts():
			s.judgeCount(r)
		}
	}
	if s.Streams && s.Now.Sub(s.memory.QueriedAt) < StreamInterval {
		s.skipRest(i18n.New("It takes SQL, so a real-time job judges it once an hour, and in each daily run."))
	}
	if open := s.open(); len(open) > 0 {
		s.memory.QueriedAt = time.Time{}
		target.Log.Step(i18n.New("Run the checks"))
		if err := (&query{Suite: s, target: target, mayQuote: mayQuote}).judge(ctx, open); err != nil {
			return err
		}
		if len(s.failed()) == 0 {
			s.memory.QueriedAt = s.Now
		}
	}
	s.memory.Mark, s.memory.Held = mark, nil
	for _, r := range s.rules {
		if r.Verdict == report.Passed && r.isOfColumns() && mark != "" {
			s.memory.Held = append(s.memory.Held, r.ID)
		}
	}
	if failed := s.failed(); len(failed) > 0 {
		for _, r := range failed {
			r.Written = true
		}
		return failure(failed).WithFix("The run's rows are in the target. Correct what is wrong, and run the job again.")
	}
	s.recordCount()
	return nil
}

// MayStop reports whether a check can stop the write because of the rows that are read. The checks must then see every row.
func (s *Suite) MayStop() bool {
	return slices.ContainsFunc(s.rules, func(r *rule) bool { return r.streams && r.isOfColumns() && !r.warns })
}

// Results returns the verdicts so far. It leaves out the checks that the run did not reach.
func (s *Suite) Results() (results []report.CheckResult) {
	for _, r := range s.rules {
		if r.Verdict != "" {
			results = append(results, r.CheckResult)
		}
	}
	return results
}

// Close frees the suite's temporary files.
func (s *Suite) Close() { s.stream.reset() }

func (s *Suite) with(verdict report.Verdict) []*rule {
	return slices.DeleteFunc(slices.Clone(s.rules), func(r *rule) bool { return r.Verdict != verdict })
}

func (s *Suite) open() []*rule   { return s.with("") }
func (s *Suite) failed() []*rule { return s.with(report.Failed) }

func (s *Suite) skipRest(why i18n.Text) {
	for _, r := range s.open() {
		r.skip(why)
	}
}

func failure(failed []*rule) *fault.Error {
	problem := &fault.Error{Kind: fault.Data, Code: Failed, Message: Describe(failed[0].CheckResult)}
	if len(failed) > 1 {
		problem.Message = i18n.New("%s %d more {check|checks} failed.", problem.Message, len(failed)-1)
	}
	return problem
}

// Describe tells of a check that has failed.
func Describe(result report.CheckResult) i18n.Text {
	return i18n.New("The check “%s” failed. %s", result.Title, result.Finding)
}

func total(counts map[string]int64) (rows int64) {
	for count := range maps.Values(counts) {
		rows += count
	}
	return rows
}

// List returns the id, kind and title of each of a job's checks, with no verdict.
func List(job spec.Job) (listed []report.CheckResult) {
	for _, declared := range job.Checks {
		for _, check := range split(declared) {
			listed = append(listed, report.CheckResult{ID: idOf(check), Kind: check.Kind(), Title: Title(check)})
		}
	}
	return listed
}

// split gives each column of a not-null check its own result.
func split(check spec.Check) (checks []spec.Check) {
	if len(check.NotNull) < 2 {
		return []spec.Check{check}
	}
	for _, column := range check.NotNull {
		one := spec.Check{NotNull: spec.Names{column}, Warn: check.Warn}
		if check.Name != "" {
			one.Name = check.Name + ": " + column
		}
		checks = append(checks, one)
	}
	return checks
}

func days(check spec.Check) int { return cmp.Or(check.Days, spec.DefaultCheckDays) }
