package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/models"
)

func TestCatalogCommands(t *testing.T) {
	w := newWorld(t, job("ods_orders", "mode: replace, category: Sales/Orders"))
	w.project.Exec(t, "CREATE TABLE events (id BIGINT COMMENT '订单号') PARTITIONED BY (pt STRING)",
		"INSERT INTO events PARTITION (pt = '1') VALUES (9007199254740993)", "INSERT INTO events PARTITION (pt = '2') VALUES (-2)")
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "run ods_orders --wait")
	w.expect(0, "catalog ls sales --json", `"path":"Sales/Orders","table_count":1`, `"name":"ods_orders"`)
	w.expect(1, "catalog ls Sales/None --json", "There is no category Sales/None.")

	for _, step := range [][]string{
		{"catalog refresh", "up to date"},
		{"catalog ls --unfiled", "events"},
		{"catalog search 订单", "events", "[id 订单号]"},
		{`catalog mkdir Web/a\/b`},
		{`catalog rule Web/a\/b eve*`, "filed 1 table"},
		{`catalog mv Web/a\/b --into Sales --before Orders --name c/d`, `Sales/c\/d`},
		{"catalog file Web events warehouse.ods_orders", "Filed 2 tables"},
		{"catalog unfile Web events"},
		{"catalog rm Web"},
		{`catalog rule Sales/c\/d eve* --remove`},
		{"catalog note events --tags core --owner Finance"},
		{"catalog star events"},
		{"catalog ls --favourites --tag core --owner Finance --unfiled", "events"},
		{"catalog show ods_orders", "Filled by: ods_orders", "Category: Sales/Orders", "created_at"},
		{"catalog show events --ddl", "PARTITIONED BY"},
		{"catalog partitions events", "pt=2"},
		{"catalog preview events pt=1", "9007199254740993"},
		{"catalog download events all.csv"},
		{"query SELECT(1+1) --json", `"items":[["2"]]`},
		{"query SELECT(1) --output one.xlsx"},
	} {
		w.expect(0, step[0], step[1:]...)
	}
	w.expect(1, "query SELECT(1);SELECT(2)", "one statement only")
	file, err := os.ReadFile(filepath.Join(w.dir, "all.csv"))
	require.NoError(t, err)
	require.Equal(t, "\uFEFFid,pt\r\n9007199254740993,1\r\n-2,2\r\n", string(file))

	w.proxy.Add(faultproxy.Rule{
		Kind: faultproxy.DownloadSession, Skip: 1, Fault: faultproxy.Refuse(http.StatusForbidden, "AccessDenied", "no"),
	})
	w.expect(1, "catalog download events cut.csv", "failed part-way")
	left, err := filepath.Glob(filepath.Join(w.dir, "cut*"))
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestARefreshIsCancelled(t *testing.T) {
	w := newWorld(t, job("ods_orders", "mode: replace"))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "catalog refresh")

	reached, release := w.hold(faultproxy.Metadata, faultproxy.Before)
	waiting := w.start("catalog refresh")
	w.await(reached)
	w.expect(1, "catalog refresh nowhere --cancel", "nowhere is not a MaxCompute connection.")
	w.expect(0, "catalog refresh warehouse --cancel", "has been cancelled")
	require.Contains(t, waiting.exits(1), "Cancelled by")
	release()
	w.expect(0, "catalog refresh", "up to date")
}
