package migration

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

func TestEachJobGetsTheSharedSettingsThatItsModeUses(t *testing.T) {
	w := newWorld(t, shop...)
	const rules = mirror + `, overrides: {orders: {mode: window, unset: [retries]}}, retries: 0, timeout: 1h, max_rejects: 3, `
	p := w.save(w.plan(all, rules+`reread_days: 7, overlap: 2h`))
	for table, want := range map[string][]spec.Setting{
		"users":  {"max_rejects", "overlap", "reread_days", "retries", "timeout"},
		"orders": {"max_rejects", "overlap", "timeout"},
		"tmp_x":  {"max_rejects", "retries", "timeout"},
	} {
		plain := newWorld(t, shop...).plan(all, mirror+`, overrides: {orders: {mode: window}}`)
		require.Equal(t, want, p.Table(table).Job.Differences(plain.Table(table).Job), table)
	}
	require.Equal(t, "3 tables: 0 added, 1 changed, 0 dropped.", w.plan(all, rules+`reread_days: 1, overlap: 2h`).Tally().String())
}

func TestAMigrationsOwnUpstreamsGoFirst(t *testing.T) {
	p := newWorld(t, shop...).plan(all, mirror+`, after: [outside, ALL.users, all.orders]`)
	require.NoError(t, p.Check())
	require.Equal(t, spec.Names{"outside"}, p.Table("users").Job.After)
	require.Equal(t, spec.Names{"outside"}, p.Table("orders").Job.After)
	require.Len(t, p.Table("tmp_x").Job.After, 3)
}

func TestComputedColumnsOfAllTables(t *testing.T) {
	w := newWorld(t, shop...)
	p := w.save(w.plan(all+`, computed: {bio: "'x'"}`, mirror))
	require.Contains(t, p.Table("users").Problem.String(), "has a column bio already")
	require.Contains(t, p.Table("tmp_x").DDL(), "computed columns, with the types that the source gives them: bio")
	report := p.Table("tmp_x").Report.Lines()
	require.Equal(t, []any{"bio", Copied}, []any{report[1].Name, report[1].Fate})

	// A computed column that has been loaded must not be mistaken for a column that was dropped from the source.
	member := w.Members["tmp_x"]
	member.Loaded = append(member.Loaded, plan.LoadedColumn{Source: "bio", Target: "bio"})
	p = w.planOf(p.Definition)
	p.PredictFailures()
	require.Zero(t, p.Table("tmp_x").Problem)
}

func TestWhichTablesLookLikeLogs(t *testing.T) {
	commented := shape("t1", "created_at")
	commented.Comment = "登录日志表"
	for want, tables := range map[string][]plan.SourceTable{
		"created_at": {shape("user_login_log", "paid_at", "created_at"), shape("price_history", "created_at"),
			shape("logs_2024", "created_at"), commented},
		"login_at": {shape("login_log", "login_at")},
		"": {shape("catalog", "created_at"), shape("log_settings", "created_at"),
			shape("edit_log", "created_at", "updated_at"), shape("plain_log")},
	} {
		for _, table := range tables {
			proposal := plan.Propose(spec.Source{}, table, nil, time.UTC)
			require.Equal(t, want, proposal.Logged.Column, table.Name)
			require.NotEqual(t, spec.Window, proposal.Mode)
		}
	}
}

func TestOnlyANewTargetWithAFitKeyIsADeltaTable(t *testing.T) {
	keyless, byTime := shape("notes", "text"), shape("ticks", "made_at", "updated_at")
	keyless.Key, byTime.Key = nil, []string{"made_at"}
	users, orders := shape("users", "bio"), shape("orders", "updated_at")
	users.Columns[0].Kind, orders.Columns[0].Kind = plan.Integer, plan.Integer
	w := newWorld(t, users, orders, keyless, byTime, shape("cities"), shape("tokens"))
	w.Existing = map[string]bool{"ods_orders": true}
	definition := w.plan(`tables: ["*"]`, "deletes: remove, overrides: {tokens: {target: {delta: true}}}").Definition
	definition.Target.Delta = true
	require.NoError(t, definition.Validate())
	p := w.planOf(definition)
	isDelta := map[string]bool{"users": true, "orders": false, "notes": false, "ticks": false, "cities": false, "tokens": true}
	for name, want := range isDelta {
		require.Equal(t, want, p.Table(name).Job.Target.Delta, name)
		require.NoError(t, p.Table(name).Job.Validate(), name)
	}
	require.Contains(t, p.Table("users").DDL(), "PRIMARY KEY (`id`)")
}

func TestTheBinlogGoesToEachTableWithAKeyAndKeepsALoadedTablesLayout(t *testing.T) {
	keyless := shape("keyless")
	keyless.Key = nil
	tables := []plan.SourceTable{shape("orders", "created_at"), keyless}
	p := newWorld(t, tables...).plan(all, mirror+`, changes: binlog`)
	require.NoError(t, p.Check())
	orders, copied := p.Table("orders").Job, p.Table("keyless").Job
	require.Equal(t, []any{spec.Merge, spec.Binlog, "created_at"}, []any{orders.Mode, orders.Changes, orders.Created.Column})
	require.Equal(t, []any{spec.Replace, spec.Changes(""), orders.Cron()}, []any{copied.Mode, copied.Changes, copied.Schedule})

	w := newWorld(t, tables...)
	w.save(w.plan(all, mirror))
	w.Members["orders"].Loaded = []plan.LoadedColumn{{Source: "id", Target: "id"}, {Source: "created_at", Target: "created_at"}}
	p = w.plan(all, mirror+`, changes: binlog`)
	require.NoError(t, p.Check())
	orders = p.Table("orders").Job
	require.Equal(t, []any{spec.Merge, spec.Binlog, ""}, []any{orders.Mode, orders.Changes, orders.Created.Column})
}
