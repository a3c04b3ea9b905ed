package migration

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func (p *Plan) findClashes() {
	writers, names := map[string]*Table{}, map[string]*Table{}
	for _, table := range p.Tables {
		target, name := strings.ToLower(table.Job.Target.Table), strings.ToLower(table.Job.Name)
		// Jobs may write different partitions of one table. That case is validated when the jobs are saved.
		whole := table.Job.Target.Partition == "" && strings.EqualFold(table.Job.Target.Connection, p.Target.Name)
		switch other := writers[target]; {
		case other != nil && whole:
			table.Clashes.Add("target.table", "%s and %s would both write %s.", other.Name, table.Name, target)
		case p.Writers[target] != "" && whole:
			table.Clashes.Add("target.table", "The job %s already writes %s.", p.Writers[target], target)
		case names[name] != nil || p.JobNames[name]:
			table.Clashes.Add("name", "There is already a job named %s.", table.Job.Name)
		}
		writers[target], names[name] = table, table
		switch {
		case table.shardsErr == nil, table.Member != nil && table.Shards == nil:
		case table.Member != nil && p.isGroupUnchanged(table.Name):
			// Shards differ for a while when a DBA alters them one by one. Fail only this group, so that the migration can still be
			// edited.
			table.Problem = fault.From(table.shardsErr).Message
		default:
			table.Clashes.Include("", table.shardsErr)
		}
		table.warnOfTarget()
	}
}

// isGroupUnchanged reports whether a shard group has the same definition as when the migration was last saved.
func (p *Plan) isGroupUnchanged(name string) bool {
	find := func(definition spec.Migration) []spec.ShardGroup {
		return slices.DeleteFunc(slices.Clone(definition.Source.Shards), func(group spec.ShardGroup) bool { return group.Name != name })
	}
	return reflect.DeepEqual(find(p.Definition), find(p.Previous))
}

// NewTarget reports whether the table has no saved job yet, or the plan gives its job a different target table.
func (t *Table) NewTarget() bool {
	return t.Member == nil || !strings.EqualFold(t.Member.Job.Target.Table, t.Job.Target.Table)
}

func (t *Table) warnOfTarget() {
	warn := func(format i18n.Format, args ...any) { t.Warnings = append(t.Warnings, i18n.New(format, args...)) }
	target := strings.ToLower(t.Job.Target.Table)
	if !t.NewTarget() && len(t.Member.Loaded) > 0 {
		if layout(t.Member.Job) != layout(t.Job) && t.Job.Mode != spec.Auto {
			warn("%s is partitioned in another way than its job would now write. Its runs stop until it has another target, or that table is dropped.", target)
		}
		for _, loaded := range t.Member.Loaded {
			column, found := t.Shape.Column(loaded.Source)
			typeName, _, _ := strings.Cut(loaded.Form, " ")
			if found && t.Fates.of(column) == Masked && !value.ParseType(typeName).IsText() {
				t.Warnings = append(t.Warnings, plan.AwaitsRebuild(loaded.Target, typeName))
			}
		}
		return
	}
	switch natural := t.plan.Definition.TargetTable(stemOf(t.plan.Source.Database), t.Name); {
	case target != t.plan.targetName(t):
	case stemOf(t.Name) == strings.ToLower(t.Name) && t.Stem != stemOf(t.Name):
		warn("Another table would get the same name as %s, so its target is called %s.", t.Name, target)
	case target != strings.ReplaceAll(natural, ".", "_"): // sales.orders is expected to become sales_orders
		warn("MaxCompute does not accept the name %s, so the table is called %s.", natural, target)
	}
	switch {
	case !t.plan.Existing[target]:
	case t.Job.OverwriteExisting:
		warn("%s exists, and its rows will be replaced.", target)
	default:
		warn("%s exists, and this job did not create it. If it holds rows, the run will ask before it replaces them.", target)
	}
	for _, level := range partitionColumns(t.Job) {
		if column, found := t.Shape.Column(level); found && !plan.IsHidden(t.Job.Source, column) {
			warn("The column %s has the name of the partition column, so it gets another in the target.", column.Name)
		}
	}
}

// anyTime is an arbitrary scheduled time, for planning a job when the actual date does not matter.
var anyTime = time.Date(2024, 3, 11, 2, 0, 0, 0, time.UTC)

func partitionColumns(job spec.Job) []string {
	if job.Created.Column != "" {
		return []string{job.WithDefaults().PartitionBy.Column}
	}
	var columns []string
	partition, _ := job.PartitionAt(anyTime)
	for _, level := range partition {
		columns = append(columns, level.Column)
	}
	return columns
}

func layout(job spec.Job) string { return strings.ToLower(strings.Join(partitionColumns(job), ",")) }

// Check validates the migration, and each new or changed job against its table. It returns the errors that prevent saving, with the
// migration's field paths. A table whose runs would fail does not prevent saving; it gets a Problem instead.
func (p *Plan) Check() error {
	p.problems = nil
	switch {
	case len(p.Tables) == 0:
		p.problems.Add("source.tables", "No table is chosen. Name some, or write * for all.")
	case len(p.Tables) > spec.MaxMigrationTables:
		return fault.At("source.tables", "A migration can have at most %d tables. Split it into several.", spec.MaxMigrationTables)
	}
	p.problems.Include("", p.CheckRules())
	p.checkOverrides()
	p.validateChecks()
	if p.NeedsDeletes() {
		p.problems.Include("deletes", spec.ErrDeletesUndecided())
	}
	overrides := p.overridesByTable(p.Definition)
	for i, table := range p.Tables {
		if i > 0 && p.Tables[i-1].Name == table.Name {
			p.problems.Include("", CheckGroup(p.Candidates, table.Name))
		}
		if table.Effect() != Unchanged && len(table.Clashes) == 0 {
			table.check(overrides[table.Name])
		}
		p.problems.Include(table.Place(), table.Clashes.Err())
	}
	return p.problems.Err()
}

// PredictFailures sets Problem on each table whose job is unchanged, but whose next run would stop, for example because a column
// was dropped.
func (p *Plan) PredictFailures() {
	for _, table := range p.Select(func(t *Table) bool { return t.Effect() == Unchanged && !t.Failing() && t.Job.Mode != spec.Auto }) {
		input := table.input()
		isComputed := func(column plan.LoadedColumn) bool { return table.Job.Source.Computed[column.Source] != "" }
		input.Loaded = slices.DeleteFunc(slices.Clone(table.Member.Loaded), isComputed)
		if _, err := plan.Build(input); err != nil {
			table.Problem = fault.From(err).Message
		}
	}
}

// Place returns the field path under which errors in the table's job are reported, such as overrides.orders.
func (t *Table) Place() string { return "overrides." + t.Name }

// SplitPath splits an error's field path, such as overrides.orders.mode, into the table (orders) and the key (mode). The table's
// name may contain dots. table is "" for a path outside the overrides.
func (p *Plan) SplitPath(path string) (table, key string) {
	rest, ok := strings.CutPrefix(path, "overrides.")
	if !ok {
		return "", path
	}
	end := len(rest)
	for p.Table(rest[:end]) == nil && strings.Contains(rest[:end], ".") {
		end = strings.LastIndex(rest[:end], ".")
	}
	return rest[:end], strings.TrimPrefix(rest[end:], ".")
}

// checkOverrides rejects a new override whose name matches no table. Otherwise a typo in the name would silently lose the
// override's exclusions.
func (p *Plan) checkOverrides() {
	known := map[string]bool{}
	for _, candidate := range p.Candidates {
		known[strings.ToLower(candidate.Name)] = true
		for _, shard := range candidate.Shards {
			known[strings.ToLower(shard.Table)] = known[strings.ToLower(shard.Table)] || !candidate.Chosen
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Definition.Overrides)) {
		if _, old := p.Previous.Overrides[key]; !old && !known[strings.ToLower(key)] && p.Table(key) == nil {
			p.problems.Add("overrides."+key, "There is no table or group of shards named %s.", key)
		}
	}
}

func (t *Table) check(override spec.Override) {
	job := t.Job
	if job.Mode == spec.Merge && job.Deletes == "" {
		job.Deletes = spec.KeepDeleted // Check reports the missing choice once, instead of for each table
	}
	t.Clashes.Include("", job.Validate())
	if len(t.Clashes) > 0 || !t.Problem.IsZero() {
		return
	}
	_, err := t.build()
	problem := fault.From(err)
	switch {
	case problem == nil || problem.Kind == fault.Consent:
	case !override.IsZero() && len(problem.Fields) > 0 && problem.Fields[0].Path != "source.columns":
		t.Clashes.Include("", err)
	default:
		t.Problem = problem.Message
	}
}

// build plans the table's job as a run into a new target would.
func (t *Table) build() (*plan.Plan, error) {
	if t.built == nil {
		t.built, t.buildErr = plan.Build(t.input())
	}
	return t.built, t.buildErr
}

// NextRun plans the next run of a table's saved job, without querying its target. It returns nil if the job cannot be planned
// offline, for example because only the source knows the types of its computed columns.
func (t *Table) NextRun(zone *time.Location) *plan.Plan {
	if t.Job.Mode == spec.Auto || len(t.Shape.Columns) == 0 || len(t.Job.Source.Computed) > 0 {
		return nil
	}
	input := t.input()
	input.ScheduledAt, input.Loaded = anyTime.In(zone), t.Member.Loaded
	// A JSON column's Form depends on the job's rules, and a migration describes its tables with no job. The loaded Form is
	// taken, since a change of rules is found by comparing the rules themselves.
	input.Source.Columns = slices.Clone(input.Source.Columns)
	for i, column := range input.Source.Columns {
		at := slices.IndexFunc(input.Loaded, func(loaded plan.LoadedColumn) bool { return loaded.Source == column.Name })
		if column.Nested && column.Form == "" && at >= 0 {
			_, input.Source.Columns[i].Form, _ = strings.Cut(input.Loaded[at].Form, " ")
		}
	}
	built, err := plan.Build(input)
	if err != nil {
		return nil
	}
	return built
}

func (t *Table) input() plan.Input {
	input := plan.Input{
		Job: t.Job.WithDefaults(), ScheduledAt: anyTime, Edition: t.plan.Target.WithDefaults().Types,
		Protect: t.Connection().Protect, Source: t.Shape,
	}
	if t.Member != nil {
		input.Approvals = t.Member.Approvals
	}
	input.Approvals.Shared = t.Shared
	return input
}

// DDL returns the statement that will create the target, or "" if that exists or cannot be planned.
func (t *Table) DDL() string {
	if t.plan.Existing[strings.ToLower(t.Job.Target.Table)] || t.Job.Mode == spec.Auto || len(t.Shape.Columns) == 0 {
		return ""
	}
	if built, err := t.build(); err == nil {
		return computedRemark(t.Job.Source) + strings.Join(built.DDL(), "\n")
	}
	return ""
}
