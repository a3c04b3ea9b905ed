package migration

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
)

// shape makes a table whose key is id. Columns that end in _at are DATETIME, and the others text.
func shape(name string, columns ...string) plan.SourceTable {
	table := plan.SourceTable{Name: spec.TableName{Table: name}, Key: []string{"id"}}
	if database, name, ok := strings.Cut(name, "/"); ok {
		table.Name = spec.TableName{Database: database, Table: name}
	}
	for _, column := range append([]string{"id"}, columns...) {
		kind := plan.Text
		if strings.HasSuffix(column, "_at") {
			kind = plan.WallClock
		}
		table.Columns = append(table.Columns, plan.SourceColumn{Name: column, Kind: kind, Type: "varchar(20)"})
	}
	return table
}

var shop = []plan.SourceTable{
	shape("orders", "Phone", "note", "created_at", "updated_at"), shape("users", "phone", "bio", "updated_at"), shape("tmp_x"),
}

// world simulates the state that a server stores between two plans of a migration: the saved definition, jobs and samples.
type world struct {
	require.TestingT
	Input
}

func newWorld(t require.TestingT, shapes ...plan.SourceTable) *world {
	return &world{t, Input{
		Source: spec.Connection{Name: "shop", Database: "shop"}, Target: spec.Connection{Name: "warehouse", Type: spec.MaxCompute},
		Shapes: shapes, Members: map[string]*Member{},
	}}
}

// plan plans a migration written in YAML. source holds the keys under source:, and more holds the top-level keys.
func (w *world) plan(source, more string) *Plan {
	file, err := spec.ReadFile(strings.NewReader(`migrations: [{name: all, source: {connection: shop, ` + source + `}, ` +
		`target: {connection: warehouse, table: "ods_{table}"}, ` + more + `}]`))
	require.NoError(w, err)
	require.NoError(w, file.Validate())
	return w.planOf(file.Migrations[0])
}

func (w *world) planOf(definition spec.Migration) *Plan {
	w.Definition, w.Samples = definition, map[string]Sample{}
	for _, table := range New(w.Input).Unsampled() {
		w.Samples[table.Name] = Sample{Of: table.Fates.SampleOf(), Proposal: plan.Propose(table.Job.Source, table.Shape, nil, time.UTC)}
	}
	return New(w.Input)
}

// save stores a plan as if its jobs had then run.
func (w *world) save(p *Plan) *Plan {
	require.NoError(w, p.Check())
	members := map[string]*Member{}
	for _, table := range p.Tables {
		built, _ := table.build()
		members[table.Name] = &Member{Stem: table.Stem, Base: table.Base, Job: table.Job, Proposal: table.Proposal, Loaded: built.Loads()}
		held := &members[table.Name].Holdings
		for _, column := range built.Loads() {
			held.Columns = append(held.Columns, plan.Holding{LoadedColumn: column})
		}
	}
	w.Members, w.Previous = members, p.Definition
	return p
}

const all, mirror = `tables: "*"`, `deletes: remove`

func names(p *Plan, of func(*Table) string) (found []string) {
	for _, table := range p.Tables {
		found = append(found, of(table))
	}
	return found
}

func target(t *Table) string { return t.Job.Target.Table }

func TestRulesMakeOrdinaryJobs(t *testing.T) {
	w := newWorld(t, shop...)
	p := w.save(w.plan(all+`, skip: ["TMP_*"], exclude: [PHONE, "*_token", Users.Bio], mask: {"ord*.note": hash}`, mirror+`, schedule: "0 2 * * *", deadline: 2h`))
	require.Equal(t, spec.Job{
		Name: "all.orders", Mode: spec.Merge, Deletes: spec.RemoveDeleted, Schedule: "0 2 * * *", Deadline: spec.Duration(2 * time.Hour),
		Source: spec.Source{
			Connection: "shop", Table: "orders",
			Exclude: spec.ColumnPatterns{"PHONE", "*_token"}, Mask: map[string]spec.Mask{"ord*.note": spec.Hash},
		},
		Target:  spec.Target{Connection: "warehouse", Table: "ods_orders"},
		Created: spec.TimeColumn{Column: "created_at"}, Updated: spec.TimeColumn{Column: "updated_at"},
	}, p.Table("orders").Job)
	require.Equal(t, []string{"phone", "bio"}, p.Table("users").Fates.Named(Excluded))
	require.Equal(t, []string{"orders.Phone", "users.phone"}, p.Rules()[0].Columns)
	require.NotContains(t, strings.ToLower(p.Table("orders").DDL()), "phone")
	require.Equal(t, "2 tables: 0 added, 0 changed, 0 dropped.", w.planOf(p.Definition).Tally().String())
	require.Equal(t, []string{"users"}, w.plan(`tables: [orders]`, mirror).Dropped)
}

func TestWhatIsRefusedBeforeAnythingIsMade(t *testing.T) {
	for _, c := range []struct{ source, more, want string }{
		{all, ``, "deletes: Say what happens"},
		{`tables: ["x*"]`, mirror, "No table is chosen"},
		{all + `, exclude: [phne]`, mirror, "If you meant Phone"},
		{all + `, exclude: [user.bio]`, mirror, "If you meant users.bio"},
		{all, mirror + `, overrides: {user: {source: {exclude: [bio]}}}`, "no table or group of shards named user"},
		{all, mirror + `, overrides: {users: {target: {table: ODS_orders}}}`, "orders and users would both write ods_orders"},
		{all, mirror + `, overrides: {users: {target: {table: taken}}}`, "The job other already writes taken"},
		{all, mirror + `, overrides: {users: {mode: window, created: nope}}`, "overrides.users.created.column: users has no column nope"},
		{all + `, shards: [{name: both, tables: [orders, users]}]`, mirror, "Shards must be of one shape"},
		{all + `, shards: [{name: users, tables: [orders]}]`, mirror, "A table is already named users"},
	} {
		w := newWorld(t, shop...)
		w.Writers = map[string]string{"taken": "other"}
		require.ErrorContains(t, w.plan(c.source, c.more).Check(), c.want)
	}
}

func TestABadTableStopsNothing(t *testing.T) {
	w := newWorld(t, shop[0], shape("secrets"), plan.SourceTable{Name: spec.TableName{Table: "broken"}, View: true})
	p := w.plan(`tables: ["*", hidden], exclude: ["secrets.*"]`, mirror)
	require.NoError(t, p.Check())
	require.Equal(t, []string{"broken", "hidden", "orders", "secrets"}, names(p, func(t *Table) string { return t.Name }))
	require.Len(t, p.Select((*Table).Failing), 3)
	require.Contains(t, p.Table("secrets").Problem.String(), "nothing to copy")
}

func TestEditsSurviveRulesButNeverUndoAnExclusion(t *testing.T) {
	w := newWorld(t, shop...)
	w.save(w.plan(all, mirror+`, category: A`))
	edited := &w.Members["orders"].Job
	edited.Category, edited.Source.Exclude = "B", spec.ColumnPatterns{"note"}
	edited.Source.Columns = []spec.Column{{Name: "id"}, {Name: "Phone"}, {Name: "created_at"}, {Name: "updated_at"}}

	// The migration first gets the same values as the edited job, and then different values. The job's edits must survive both.
	w.save(w.plan(all+`, exclude: [note]`, mirror+`, category: B`))
	p := w.plan(all+`, exclude: [phone]`, mirror+`, category: C`)
	orders := p.Table("orders")
	require.Equal(t, []string{"B", "C"}, []string{orders.Job.Category, p.Table("users").Job.Category})
	require.Equal(t, []string{"Phone", "note"}, orders.Fates.Named(Excluded))
	require.Equal(t, []string{"phone"}, orders.Lingering())
	w.save(p)
	require.Equal(t, "B", w.Members["orders"].Fold(spec.Override{}).Category)

	// A new override wins over the job's earlier edit. The table users, which the source no longer lists, still gets the new
	// exclusion.
	w.Shapes = shop[:1]
	p = w.plan(all+`, exclude: [phone, bio]`, mirror+`, category: C, overrides: {ORDERS: {category: D}}`)
	require.Equal(t, "D", p.Table("orders").Job.Category)
	require.Equal(t, spec.Merge, p.Table("users").Job.Mode)
	require.Equal(t, spec.ColumnPatterns{"phone", "bio"}, p.Table("users").Job.Source.Exclude)
}

func TestAHiddenKeyOrTimeMeansAFullCopyButNotOverAnArchive(t *testing.T) {
	for _, rule := range []string{`exclude: [id]`, `mask: {id: "keep:1,1"}`, `exclude: [updated_at]`, `mask: {updated_at: hash}`} {
		require.Equal(t, spec.Replace, newWorld(t, shop...).plan(all+", "+rule, mirror).Table("users").Job.Mode, rule)
		for deletes, want := range map[string]spec.Mode{"remove": spec.Replace, "keep": spec.Merge} {
			w := newWorld(t, shop...)
			w.save(w.plan(all, "deletes: "+deletes))
			users := w.plan(all+", "+rule, "deletes: "+deletes).Table("users")
			require.Equal(t, []any{want, want == spec.Merge}, []any{users.Job.Mode, users.Failing()}, rule)
		}
	}
	require.Equal(t, spec.Merge, newWorld(t, shop...).plan(all+`, mask: {id: hash}`, mirror).Table("users").Job.Mode)
}

func TestNamesAreMappedAndKept(t *testing.T) {
	w := newWorld(t, shape("Orders"), shape("order-items"), shape("订单"))
	p := w.save(w.plan(all, mirror))
	require.Equal(t, []string{"ods_orders", "ods_order_items", "ods_" + fingerprint("订单")}, names(p, target))
	require.Equal(t, []string{"all.Orders", "all.order-items", "all.订单"}, names(p, func(t *Table) string { return t.Job.Name }))
	w.Shapes = append(w.Shapes, shape("orders"))
	p = w.save(w.plan(all, mirror))
	require.Equal(t, "ods_orders", target(p.Table("Orders")))
	require.Equal(t, "ods_orders_"+fingerprint("orders"), target(p.Table("orders")))
}

func TestNoTwoTablesShareATarget(t *testing.T) {
	legal := regexp.MustCompile(`^[a-z][a-z0-9_]{0,127}$`)
	name := rapid.StringMatching(`[aA1_ $订单-]{0,2}[aA1_$订-]|x{61}[aA订]{1,3}`)
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t)
		patterns := []string{"{table}", "ods_{database}_{table}", strings.Repeat("p", 60) + "{table}{table}"}
		pattern := rapid.SampledFrom(patterns).Draw(t, "pattern")
		for _, table := range rapid.SliceOfNDistinct(name, 1, 8, rapid.ID).Draw(t, "tables") {
			w.Shapes = append(w.Shapes, shape(table))
			before := w.Members
			source := spec.MigrationSource{Tables: spec.Names{"*"}}
			p := w.save(w.planOf(spec.Migration{Name: "all", Source: source, Target: spec.Target{Table: pattern}}))
			require.Len(t, p.Tables, len(w.Shapes))
			for _, planned := range p.Tables {
				require.Regexp(t, legal, target(planned))
				require.True(t, before[planned.Name] == nil || planned.Effect() == Unchanged)
			}
		}
	})
}

func TestShardsAcrossDatabases(t *testing.T) {
	w := newWorld(t, shape("order_00", "phone"), shape("order_01", "phone"), shape("order_log"),
		shape("east/order_02", "phone"), shape("east/users"))
	require.Equal(t, []spec.ShardGroup{{Name: "order", Tables: spec.Names{"order_??"}}}, SuggestShards(w.plan(all, mirror).Candidates))
	p := w.save(w.plan(all+`, exclude: [order.phone], shards: [{name: order, tables: "order_??", databases: [shop, east]}]`, mirror))
	require.Equal(t, []string{"ods_order", "ods_order_log"}, names(p, target))
	order := p.Table("order")
	shards := []spec.TableName{{Table: "order_00"}, {Table: "order_01"}, {Database: "east", Table: "order_02"}}
	require.Equal(t, shards, order.Job.Source.Shards)
	require.Equal(t, []string{"phone"}, order.Fates.Named(Excluded))
	require.Contains(t, order.DDL(), "`shard` STRING")

	Ungroup(&p.Definition, order.Candidate)
	require.Equal(t, []string{"phone"}, w.planOf(p.Definition).Table("order_01").Fates.Named(Excluded))
}

func TestTickingChangesOnlyWhatIsTicked(t *testing.T) {
	w := newWorld(t, shop...)
	p := w.plan(all+`, skip: ["tmp_*"]`, mirror)
	definition := p.Definition
	Exclude(&definition.Source, p.Screen(nil)...)
	require.Equal(t, spec.ColumnPatterns{"phone"}, definition.Source.Exclude)

	w.planOf(definition).Table("users").Rules.SetColumn(&definition.Source, "phone", true, spec.Hash)
	Choose(&definition.Source, true, "tmp_x")
	p = w.planOf(definition)
	require.Equal(t, []string{"Phone"}, p.Table("orders").Fates.Named(Excluded))
	require.Equal(t, []string{"phone"}, p.Table("users").Fates.Named(Masked))
	require.Len(t, p.Tables, 3)

	require.ErrorContains(t, SetStrategies(&definition, p.Tables, Strategy{Mode: spec.Window}), "users: Mode window needs")
	merge := Strategy{Mode: spec.Merge, Updated: spec.TimeColumn{Column: "updated_at"}}
	require.NoError(t, p.Table("orders").SetStrategy(&definition, merge))
	require.Empty(t, w.planOf(definition).Table("orders").Job.Created)
}

func TestWhatValuesShowIsExcludedOnceAndNamesAreHashedByKind(t *testing.T) {
	w := newWorld(t, shape("users", "c7", "doc", "real_name", "name"), shape("goods", "name"))
	definition := w.plan(all, mirror).Definition
	replan := func() *Plan {
		w.planOf(definition)
		sample := w.Samples["users"]
		sample.Findings = []sensitive.Finding{
			{Column: "c7", Kind: sensitive.Phone, By: sensitive.ByValues},
			{Column: "doc.pwd", Kind: sensitive.Credential, By: sensitive.ByName},
		}
		w.Samples["users"] = sample
		return New(w.Input)
	}
	screened := Screened{"users": true, "goods": true}
	p := replan()
	require.Equal(t, []string{"pwd", "users.c7"}, p.Screen(screened))
	for _, key := range p.Unscreened(screened) {
		screened[key] = true
	}
	require.Empty(t, p.Screen(screened), "a person has let them through")

	p.HashKind(&definition.Source, sensitive.Name)
	require.Equal(t, map[string]spec.Mask{"real_name": spec.Hash, "users.name": spec.Hash}, definition.Source.Mask)
	exposed := []KindColumns{{sensitive.Credential, []string{"users.doc.pwd"}}, {sensitive.Phone, []string{"users.c7"}}}
	require.Equal(t, exposed, replan().ExposedByKind())
}

func TestARuleForATableReachesItsViews(t *testing.T) {
	view := shape("people", "about", "other")
	view.Columns[1].Origins = []plan.Origin{{Table: "users", Column: "bio"}}
	p := newWorld(t, shop[1], view).plan(`tables: [people], exclude: [users.bio]`, "deletes: remove")
	about := p.Table("people").Report.Columns()[1]
	require.Equal(t, []any{Excluded, "users.bio", true}, []any{about.Fate, about.Rule, about.Locked()})
	require.Equal(t, []string{"id", "other"}, p.Table("people").Fates.Named(Copied))
	require.Equal(t, []string{"people.about"}, p.Rules()[0].Columns)
}

func TestARuleForATableStopsAViewThatCannotBeTraced(t *testing.T) {
	view := shape("people", "about")
	view.Columns[1].Opaque = true
	p := newWorld(t, shop[1], view).plan(`tables: [people, users], exclude: [users.bio]`, "deletes: remove")
	require.NoError(t, p.Check())
	require.Contains(t, p.Table("people").Problem.String(), "the rule users.bio could miss")
	require.Equal(t, spec.ColumnPatterns{"users.bio"}, p.Table("people").Job.Source.Exclude)
	require.False(t, p.Table("users").Failing())

	view = shape("people", "bio", "about")
	view.Columns[1].Opaque, view.Columns[2].Opaque = true, true
	w := newWorld(t, view)
	p = w.plan(`tables: [people], exclude: [bio]`, mirror)
	require.NoError(t, p.Check())
	require.Contains(t, p.Table("people").Problem.String(), "the rule bio could miss")
	require.Contains(t, p.Table("people").Problem.String(), "add the rule people.bio,")
	p = w.plan(`tables: [people], exclude: [bio, people.bio]`, mirror)
	require.NoError(t, p.Check())
	require.False(t, p.Table("people").Failing())
}

func TestARuleForAPathReachesInsideACollectionsJSON(t *testing.T) {
	events, flat := shape("events", "users", "log"), shape("flat", "users")
	events.Inferred = true
	p := newWorld(t, shop[1], events, flat).plan(`tables: [events, flat], exclude: [users.bio, kin.card]`, "deletes: remove")
	require.ElementsMatch(t, []string{"users.bio", "kin.card"}, p.Table("events").Job.Source.Exclude)
	require.EqualValues(t, []string{"users.bio"}, p.Table("flat").Job.Source.Exclude, "its column users may hold JSON")
}

func TestAViewCannotRenameASensitiveColumnPastTheScreen(t *testing.T) {
	view := shape("people", "contact")
	view.Columns[1].Origins = []plan.Origin{{Table: "users", Column: "phone"}}
	require.Equal(t, []string{"people.contact"}, newWorld(t, shop[1], view).plan(`tables: [people]`, mirror).Screen(nil))
}

func TestASavedMigrationStillSaysWhatIsAmiss(t *testing.T) {
	const rules = `tables: ["*"], exclude: ["secrets.*"]`
	w := newWorld(t, shape("notes", "body"), shape("secrets"), shape("a-b"))
	w.save(w.plan(rules, mirror))
	w.Members["a-b"].Loaded = nil
	w.Shapes[0] = shape("notes", "text")
	p := w.plan(rules, mirror)
	p.PredictFailures()
	require.Contains(t, p.Table("secrets").Problem.String(), "nothing to copy")
	require.Contains(t, p.Table("notes").Problem.String(), "no longer has the column body")
	require.False(t, p.Table("a-b").Failing())
	require.Len(t, p.Table("a-b").Warnings, 1)
}

func TestAShardThatDriftsStopsOnlyItsGroup(t *testing.T) {
	const group = `tables: ["*"], shards: [{name: log, tables: ["log_?"]}]`
	w := newWorld(t, shape("log_0"), shape("log_1"), shop[1])
	w.save(w.plan(group, mirror))
	w.Shapes[1] = shape("log_1", "added")
	p := w.plan(group+", exclude: [bio]", mirror)
	require.NoError(t, p.Check())
	require.Contains(t, p.Table("log").Problem.String(), "Shards must be of one shape")
	regrouped := w.plan(`tables: ["*"], shards: [{name: log, tables: ["log_*"]}]`, mirror)
	require.ErrorContains(t, regrouped.Check(), "Shards must be of one shape")
}

func TestATableWhoseNameIsLostKeepsItAsItsComment(t *testing.T) {
	p := newWorld(t, shape("订单明细"), shape("plain")).plan(all, mirror)
	require.Contains(t, p.Table("订单明细").DDL(), "COMMENT '订单明细'")
	require.NotContains(t, p.Table("plain").DDL(), "COMMENT")
}

func TestColumnsThatAreAllHeldBackAskForApproval(t *testing.T) {
	w := newWorld(t, shape("notes"))
	w.save(w.plan(all, mirror))
	w.Members["notes"].Loaded, w.Members["notes"].Approvals.Baseline = nil, []string{"old"}
	p := w.plan(all, mirror)
	p.PredictFailures()
	require.Contains(t, p.Table("notes").Problem.String(), "Approve at least one")
}

func TestTablesThatDifferInCaseAreToldSo(t *testing.T) {
	p := newWorld(t, shape("Group"), shape("group")).plan(all, mirror)
	require.Contains(t, p.Table("Group").Warnings[0].String(), "Another table would get the same name as Group")
	require.Empty(t, p.Table("group").Warnings)
}

func TestAPathNamesItsTable(t *testing.T) {
	p := newWorld(t, shape("a"), shape("a.b")).plan(all, mirror)
	for path, want := range map[string][2]string{
		"overrides.a.b.target.table": {"a.b", "target.table"}, "overrides.a.mode": {"a", "mode"},
		"overrides.gone": {"gone", ""}, "deletes": {"", "deletes"},
	} {
		table, key := p.SplitPath(path)
		require.Equal(t, want, [2]string{table, key})
	}
}

func TestTheReportFollowsARenamedColumnsMask(t *testing.T) {
	w := newWorld(t, shape("users", "phone", "bio"))
	rules := `tables: [users], mask: {phone: hash}`
	w.save(w.plan(rules, mirror))
	w.Shapes = []plan.SourceTable{shape("users", "tel", "bio")}
	w.Members["users"].Approvals = plan.Approvals{
		Baseline: []string{"id", "phone", "bio"}, Decisions: []plan.Decision{{Column: "phone", Action: plan.FollowRename, NewName: "tel"}},
	}
	table := w.plan(rules, mirror).Table("users")
	renamed := table.Report.Lines()[1]
	require.Equal(t, []any{"tel", Masked, spec.Hash, "phone"}, []any{renamed.Name, renamed.Fate, renamed.Mask, renamed.Rule})
	require.Empty(t, table.Screening.Sensitive())
}
