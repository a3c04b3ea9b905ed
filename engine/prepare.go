package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/constants"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// prepare looks at both tables as they are now, and makes the plan. It changes nothing.
func (r *run) prepare(ctx context.Context, reviewing bool) error {
	var target *plan.TargetTable
	if r.target != nil {
		var err error
		if target, err = r.describeTarget(ctx); err != nil {
			return err
		}
	}
	r.followSource()
	if target != nil && (r.Task == Sync || r.Task == Rebuild) && !reviewing {
		if err := r.settleAppends(ctx, target); err != nil {
			return err
		}
	}
	if err := r.describeSource(ctx, target, reviewing); err != nil {
		return err
	}
	if err := r.stopIfNothingNew(); err != nil && !reviewing {
		return err
	}
	if len(r.Approvals.Baseline) == 0 || r.namedByTarget() {
		r.Approvals.Baseline = r.state.Baseline
	}
	// A time column that has left the source is a question for a person, which Build asks, before it is a wrong name.
	resolveErr := r.resolveTimes(ctx)
	built, err := plan.Build(plan.Input{
		Job: r.Job, ScheduledAt: r.ScheduledAt, Edition: r.Target.Types, Protect: r.Source.Protect, Source: r.table, Target: target,
		Owned: r.mayAddColumns(), Approvals: r.Approvals, Loaded: r.state.Target.Loaded, Written: r.state.Target.Written,
		Reviewing: reviewing, Rebuilding: r.Task == Rebuild, Uploaded: r.Source.Type == spec.Upload,
	})
	r.plan, r.result.Mode, r.result.Changes, r.result.ChangesKnown = built, r.Job.Mode, built.Changes, true
	for _, lingering := range built.Lingering {
		r.result.Lingering = append(r.result.Lingering, lingering.Target)
	}
	if resolveErr != nil && !fault.Is(err, fault.Consent) {
		return resolveErr
	}
	if err == nil && len(r.Approvals.Baseline) == 0 {
		for _, column := range r.table.Columns {
			r.state.Baseline = append(r.state.Baseline, column.Name)
		}
	}
	return err
}

func (r *run) describeSource(ctx context.Context, target *plan.TargetTable, reviewing bool) error {
	if err := r.Job.Source.ValidateFor(r.Source.Type); err != nil {
		return err
	}
	opened, err := OpenSource(ctx, r.Source)
	if err != nil {
		return err
	}
	r.source = opened
	// Each upload stands alone, held only to the target's columns.
	if reads := r.Job.Source.Table + r.Job.Source.Query; r.state.Table != reads || r.Source.Type == spec.Upload {
		r.forgetSourceTable()
		r.state.Table = reads
	}
	selection := source.Selection{
		Source: r.Job.Source, Loaded: r.state.Target.Loaded, Known: r.knownColumns(), Relied: r.reliedOn(),
		NewMasker: func(mask spec.Mask) func([]byte) []byte { return convert.NewMasker(mask, r.MaskKey) },
		Expand:    r.expand,
	}
	r.selectFiles(&selection, target, reviewing)
	r.applyUploadRules(opened, selection)
	reader, table, err := Select(ctx, opened, selection)
	if err == nil {
		r.source, r.table = reader, table
		r.rememberInferred()
	}
	return err
}

// forgetSourceTable leaves what decides how MongoDB's ids are spelt, if the target keeps rows under those spellings.
func (r *run) forgetSourceTable() {
	known := &r.state.Target
	goes := func(column string) bool {
		return column != "_id" || r.Source.Type != spec.MongoDB || !known.Manner.Keeps
	}
	known.Loaded = slices.DeleteFunc(known.Loaded, func(column plan.LoadedColumn) bool { return goes(column.Source) })
	r.state.Inferred = slices.DeleteFunc(r.state.Inferred, func(column plan.SourceColumn) bool { return goes(column.Name) })
	r.state.Baseline, r.state.Chosen, known.Times = nil, nil, nil
}

// mayAddColumns keeps the wrong file, or a slip in its header, from widening a table unasked.
func (r *run) mayAddColumns() bool {
	if r.Source.Type == spec.Upload {
		return r.Job.NewColumns == spec.FollowNewColumns
	}
	return r.state.Target.Created
}

// Select describes what a job reads from an open source, and returns the source that answers queries on that shape.
func Select(ctx context.Context, opened source.Source, selection source.Selection) (source.Source, plan.SourceTable, error) {
	if selector, ok := opened.(source.Selector); ok {
		if _, hasSQL := opened.(*mysql.Source); !hasSQL && len(selection.Computed) > 0 {
			return constants.Select(ctx, selector, selection)
		}
		return selector.Select(ctx, selection)
	}
	return shards.Open(ctx, opened, selection.Source)
}

// describeTarget returns nil if there is no such table. It forgets what the job knew of any other table.
func (r *run) describeTarget(ctx context.Context) (*plan.TargetTable, error) {
	table, err := r.target.Table(ctx, r.Job.Target.Table)
	missing := fault.Is(err, fault.NotFound)
	if err != nil && !missing {
		return nil, err
	}
	known, name := &r.state.Target, strings.ToLower(r.Target.Project+"."+r.Target.Schema+"."+r.Job.Target.Table)
	if missing || known.Name != name || known.ID != "" && known.ID != table.ID {
		r.state.turnTo(name, table.ID)
	}
	if missing {
		return nil, nil //nolint:nilnil // a missing table is an ordinary state, which the plan deals with
	}
	// The job writes nothing until it has seen the table that it asked for, so any rows are someone else's.
	known.Created = known.Created && (known.ID != "" || table.Bytes == 0)
	known.ID = table.ID
	known.forgetDropped(table)
	return &table, nil
}

// shapeTarget creates the target, or adds the columns that it lacks.
func (r *run) shapeTarget(ctx context.Context) error {
	ddl := r.plan.DDL()
	if ddl == "" {
		return nil
	}
	if r.plan.Exists {
		r.info("Adding %s to %s.", strings.Join(plan.ColumnNames(r.plan.Missing), ", "), r.plan.Target.Name)
	} else {
		r.info("Creating the table %s.", r.plan.Target.Name)
		r.state.Target.Created = true
	}
	// ADD COLUMNS cannot be repeated, so only a new run, with a new plan, tries it again.
	if err := r.executeOnce(ctx, maxcompute.Statement{SQL: ddl, Repeatable: !r.plan.Exists}); err != nil {
		return err
	}
	table, err := r.target.Table(ctx, r.plan.Target.Name)
	if err != nil {
		return err
	}
	if !slices.Equal(plan.ColumnNames(table.Columns), plan.ColumnNames(r.plan.Target.Columns)) {
		r.state.Target.Created = r.state.Target.Created && r.plan.Exists
		return errTableChanged(table.Name)
	}
	r.state.Target.ID, r.plan.Exists, r.plan.Missing = table.ID, true, nil
	return r.save(ctx)
}

func errTableChanged(table string) error {
	return fault.New(fault.Conflict, "Someone changed the columns of %s during the run.", table).WithFix("Run the job again.")
}

// query returns the source's query for the rows of a plan that are in some spans.
func (r *run) query(p *plan.Plan, spans []plan.Span) source.Query {
	return source.Query{
		Table: r.table, Columns: p.Reads, Hidden: p.Hidden, Where: p.Where, Spans: spans,
		Uncopied: p.Uncopied(), Found: r.finder(p),
		Log: func(text i18n.Text) { r.Observer.Log(Info, text) },
	}
}

// split announces a query, and divides it among the readers.
func (r *run) split(ctx context.Context, query source.Query) ([]source.Range, error) {
	explanation, err := r.source.Explain(ctx, query)
	if err != nil {
		return nil, err
	}
	r.Observer.Statement(Statement{OnSource: true, SQL: explanation.Statement})
	if explanation.Advice != "" {
		r.info("No index serves this query, so the source scans the table. Its owner can add one: %s", explanation.Advice)
	}
	return r.source.Split(ctx, query, r.readers())
}

func (r *run) readers() int { return min(r.Job.Parallelism, r.Source.MaxConnections) }
