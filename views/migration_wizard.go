package views

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/migration"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
)

// MigrationURL returns the address of a migration's page, or of one below it.
func MigrationURL(name string, below ...string) string {
	return under("/migrations", url.PathEscape(name), below)
}

// DraftURL returns the address of a step of the wizard, or of an action on its draft.
func DraftURL(id int64, below ...string) string {
	return under("/migration-drafts", fmt.Sprint(id), below)
}

// The wizard's steps, as DraftURL takes them.
const (
	TablesStep   = "tables"
	ColumnsStep  = "columns"
	StrategyStep = "strategy"
	TargetStep   = "target"
	ReviewStep   = "review"
)

var wizardSteps = []struct {
	path       string
	name, hint i18n.Format
	help       manual.Topic
}{
	{TablesStep, "Tables", "Choose the tables and views to copy.", manual.WholeDatabase},
	{ColumnsStep, "Columns", "Decide which columns stay behind. An excluded column is never read.", manual.SensitiveData},
	{StrategyStep, "Strategy", "How each table is kept current, proposed from its key and real values.", manual.SyncModes},
	{TargetStep, "Target", "Name the tables in MaxCompute, and say when they are synced.", manual.Migration},
	{ReviewStep, "Review", "Nothing is made or changed until you confirm here.", manual.Migration},
}

// RenamedField is the prefix of the form fields that hold each source table's target name, as in renamed.orders.
const RenamedField = "renamed."

// Wizard is the data that every step of the migration wizard shows.
type Wizard struct {
	*Form
	Draft migration.Draft
	Step  string
}

func (w Wizard) url(below ...string) string { return DraftURL(w.Draft.ID, below...) }

func (w Wizard) tableURL(step, table string) string {
	return WithQuery(w.url(step, "table"), "table", table)
}

func (w Wizard) at() int {
	for i, step := range wizardSteps {
		if step.path == w.Step {
			return i
		}
	}
	return 0
}

func (w Wizard) header(ctx context.Context) Header {
	name := w.Draft.Spec.Name
	header := Header{
		Title: T(ctx, "New migration: %s", name), Subtitle: T(ctx, wizardSteps[w.at()].hint),
		Section: "/migrations", Crumbs: migrationCrumbs(ctx), Help: wizardSteps[w.at()].help,
	}
	if w.Draft.MigrationID != nil {
		header.Title, header.Crumbs = T(ctx, "Edit %s", name), append(header.Crumbs, Link{name, MigrationURL(name)})
	}
	return header
}

func migrationCrumbs(ctx context.Context) []Link {
	return []Link{{T(ctx, "Migrations"), "/migrations"}}
}

// showing returns the choices of a table list's filter, with "All tables" first.
func showing(ctx context.Context, options ...Option) []Option {
	return append([]Option{{Label: T(ctx, "All tables")}}, options...)
}

func listed(ctx context.Context, names []string) string { return Say(ctx, app.Listed(names)) }

func tableNames(tables []*planner.Table) []string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.Name
	}
	return names
}

func chosenSummary(ctx context.Context, p *planner.Plan) string {
	rows, bytes := p.Size()
	return joined(T(ctx, "%d of %d chosen", len(p.Tables), len(p.Listed())), T(ctx, "about %d {row|rows}", rows), Bytes(bytes))
}

func ruleActions(ctx context.Context) []Option {
	options := MaskOptions(ctx)
	options[0].Label = T(ctx, "Exclude")
	return options
}

func maskName(ctx context.Context, mask spec.Mask) string {
	if first, last, ok := mask.Keep(); ok {
		return T(ctx, "Keep first %d, last %d", first, last)
	}
	return labelOf(MaskOptions(ctx), string(mask))
}

func strategyOptions(ctx context.Context) []Option {
	options := []Option{{Label: T(ctx, "As proposed"), Hint: T(ctx, "Merges changes if the table has a key and an update time, and else copies it whole.")}}
	return append(options, ModeOptions(ctx)[:3]...)
}

func countMode(p *planner.Plan, mode spec.Mode) int {
	return len(p.Select(func(t *planner.Table) bool { return t.Job.Mode == mode }))
}

func unitOptions(ctx context.Context) []Option {
	options := UnitOptions(ctx)
	options[0].Label = T(ctx, "As its values show")
	return options
}

// timeOptions returns the columns of a table that can be chosen as time columns. Those whose sampled values look like times come
// first.
func timeOptions(ctx context.Context, table *planner.Table) []Option {
	options, others := []Option{{Label: T(ctx, "None")}}, []Option{}
	for _, column := range table.Report.Columns() {
		switch seen := table.TimeCandidate(column.Name); {
		case column.Fate != planner.Copied || !column.Kind.CanHoldTime():
		case seen.Sample != "" && seen.Unit != "":
			options = append(options, Option{Value: column.Name, Label: joined(column.Name, seen.Sample+" = "+seen.SampleDate)})
		case seen.Column != "":
			options = append(options, Option{Value: column.Name, Label: joined(column.Name, seen.SampleDate)})
		default:
			others = append(others, Options(column.Name)...)
		}
	}
	return append(options, others...)
}

func unitName(ctx context.Context, table *planner.Table, declared spec.TimeColumn) string {
	if declared.Unit != "" {
		return labelOf(UnitOptions(ctx), string(declared.Unit))
	}
	if column, _ := table.Shape.Column(declared.Column); column.Kind.IsTime() {
		return column.Type
	}
	return T(ctx, "No values yet")
}

func keyOf(table *planner.Table) string {
	if len(table.Job.Key) > 0 {
		return strings.Join(table.Job.Key, ", ")
	}
	return strings.Join(table.Shape.Key, ", ")
}

var fateTones = map[planner.Fate]Tone{planner.Masked: Info, planner.HeldBack: Warning, planner.Excluded: Good, planner.Protected: Good}

// columnCounts counts the columns of all tables that are copied, masked, and kept in the source only.
func columnCounts(p *planner.Plan) (copied, masked, kept int) {
	for _, table := range p.Tables {
		fates := table.Fates.Count()
		copied, masked = copied+fates[planner.Copied], masked+fates[planner.Masked]
		kept += len(table.Shape.Columns) - fates[planner.Copied] - fates[planner.Masked]
	}
	return copied, masked, kept
}

// qualified calls columnsOf for each table, and returns the columns as table.column.
func qualified(p *planner.Plan, columnsOf func(*planner.Table) []string) (names []string) {
	for _, table := range p.Tables {
		for _, column := range columnsOf(table) {
			names = append(names, table.Name+"."+column)
		}
	}
	return names
}

// stepOf returns the number of the step at which a field of a migration is set.
func stepOf(path string) int {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains("."+path, "."+part) })
	}
	switch {
	case has("source.tables", "source.skip", "source.shard"):
		return 0
	case has("source.") && !has("source.computed"):
		return 1
	case has("source.computed", "target.", "name", "schedule", "deadline", "partition_by", "parallelism",
		"rate_limit", "retries", "timeout", "max_reject", "overlap", "reread_days", "checks", "after"):
		return 3
	}
	return 2
}

// collisionName returns the label of a setting that two people edited, after the name of its table if it belongs to one.
func collisionName(ctx context.Context, collision planner.Collision) string {
	return joined(collision.Table, Say(ctx, i18n.Setting(collision.Key).Label()))
}
