package main

import (
	"net/http"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

const merge = "mode: merge, deletes: remove, created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}"

func TestMistakesAreExplained(t *testing.T) {
	s := newShell(t)
	s.write("typo.yaml", "jobs:\n  - name: a\n    mdoe: merge\n")
	for line, want := range map[string]string{
		"rnu":                             "There is no command rnu.",
		"run":                             "maxsync run NAME",
		"run a --dtae 1":                  "unknown flag: --dtae",
		"run a":                           "No API token was given.",
		"run a --token x --url nowhere":   "Set MAXSYNC_URL",
		"logs 1 --follow --level warn":    "maxsync logs RUN",
		"logs orders --token x":           "maxsync runs NAME",
		"apply jobs.yaml":                 "maxsync apply -f FILE",
		"exec missing.yaml":               "could not be read",
		"exec typo.yaml":                  "jobs[a].mdoe: Line 3",
		"doctor --token x":                "maxsync doctor --help",
		"worker":                          "needs --database",
		"serve --listen nowhere":          "cannot listen",
		"serve --public-url example.com/": "with no path",
		"recover-admin root":              "There is no MaxSync database",
	} {
		s.expect(1, line+" --json", want)
	}
	s.expect(0, "version --json", `{"version":"dev"}`)
	s.env = append(s.env, "LANG=zh_CN.UTF-8", "MAXSYNC_SLOTS=many")
	s.expect(1, "serve", "MAXSYNC_SLOTS: 这不是 --slots 可接受的值。")
}

func TestADayWithAServer(t *testing.T) {
	w := newWorld(t, job("copy", "mode: replace, after: orders, schedule: 0 0 29 2 *")+job("orders", merge))
	server := w.serve(models.Options{})
	require.Contains(t, server.stdout.String(), w.url+"/link/")
	w.expect(0, "apply -f jobs.yaml --dry-run", "job orders: created")
	w.expect(0, "apply -f jobs.yaml", "connection shop: created")
	w.expect(0, "test shop", "✓")
	w.expect(0, "plan orders --date 20240310", "CREATE TABLE", `\u001b[31m`, "1710000000", "INSERT OVERWRITE")
	w.expect(0, "run orders --date 20240310 --with-followers --wait", "3 read, 3 written, 0 rejected, 0 removed.", "3 in the target",
		"of copy succeeded")
	w.requireIDs("orders", "1 2 3")
	w.expect(0, "logs 1 --json", `"lines":[{"line":1,`)
	w.expect(0, "logs 1 --follow", "INFO")
	w.expect(0, "jobs", "20240310 succeeded")
	w.expect(0, "ready warehouse orders 20240310 --json", `"ready":true`)
	w.expect(1, "ready warehouse orders 20240311 --json", `"ready":false`)

	w.source.Exec(t, "UPDATE orders SET note = 'quietly' WHERE id = 2")
	w.expect(1, "verify orders --from 20240310 --to 20240310", "id=2")
	w.expect(1, "ready warehouse orders 20240310", "1 row that differs")
	w.expect(0, "verify orders --repair", "repaired")
	w.expect(0, "verify orders --json", `"status":"succeeded"`)
	w.expect(0, "backfill orders --from 20240308 --to 20240310 --dry-run", "20240309")
	w.expect(0, "backfill orders --from 20240308 --to 20240310 --json", `"counts":{"succeeded":2}`)

	w.source.Exec(t, "ALTER TABLE orders ADD weight INT; DELETE FROM orders")
	w.expect(1, "run copy --wait --json", `"code":"allow_empty"`, "--allow-empty")
	w.requireIDs("copy", "1 2 3")
	w.expect(1, "status --json", `"complete":false`)
	w.expect(0, "run copy --wait --allow-empty")
	w.requireIDs("copy", "")
	w.expect(0, "decide copy", "weight")
	w.expect(0, "decide copy weight=ignore", "No change waits")
	w.expect(0, "runs copy --status failed --json", `"total":1`)
	w.expect(1, "run a/b --json", "There is no job named a/b.")

	w.write("export.yaml", w.expect(0, "export").stdout.String())
	require.NotRegexp(t, "created|updated", w.expect(0, "apply -f export.yaml").stdout.String())
	w.expect(0, "recover-admin admin", "/link/")
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	server.exits(0)
	w.expect(1, "jobs --json", "could not be reached")
}

func TestAWorkerSharesRunsThatCanBeCancelled(t *testing.T) {
	w := newWorld(t, job("copy", "mode: replace"))
	store := models.Options{URL: pgtest.URL(t)}
	w.serve(store)
	worker := w.start("worker --database " + store.URL)
	worker.says("ready")
	w.expect(0, "apply -f jobs.yaml")
	reached, _ := w.hold(faultproxy.Block, faultproxy.Before)
	waiting := w.start("run copy --wait")
	w.await(reached)
	w.expect(0, "cancel 1", "cancelled")
	require.Contains(t, waiting.exits(1), "Cancelled by admin.")
	w.expect(0, "run copy --wait")
	w.requireIDs("copy", "1 2 3")
	require.NoError(t, worker.Process.Signal(os.Interrupt))
	worker.exits(0)
}

// crashes lists the moments at which the process is killed, and what the target holds just afterwards. Before the run it holds
// order 1.
var crashes = []struct {
	name, mode string
	kind       faultproxy.Kind
	when       func(func(*http.Request)) faultproxy.Fault
	then, end  string
}{
	{"replace while uploading", "replace", faultproxy.Block, faultproxy.After, "1", "2 3"},
	{"replace after the commit", "replace", faultproxy.Commit, faultproxy.After, "2 3", "2 3"},
	{"append while uploading", "append", faultproxy.Block, faultproxy.After, "1", "1 2 3"},
	{"append after the commit", "append", faultproxy.Commit, faultproxy.After, "1 2 3", "1 2 3"},
}

func (w *world) loadOrderOne(command string) {
	w.source.Exec(w.t, "DELETE FROM orders WHERE id > 1")
	w.expect(0, command+" --date 20240309")
	w.source.Exec(w.t, "DELETE FROM orders; INSERT INTO orders (id) VALUES (2), (3)")
}

func TestKillingTheServerLeavesOldRowsOrNewRowsOnce(t *testing.T) {
	for _, crash := range crashes {
		t.Run(crash.name, func(t *testing.T) {
			w := newWorld(t, job("copy", "mode: "+crash.mode))
			server := w.serve(models.Options{})
			w.expect(0, "apply -f jobs.yaml")
			w.loadOrderOne("run copy --wait")
			reached, release := w.hold(crash.kind, crash.when)
			waiting := w.start("run copy --wait")
			w.await(reached)
			waiting.says("Started run 2")
			require.NoError(t, server.Process.Kill())
			_ = server.Wait()
			release()
			w.requireIDs("copy", crash.then)

			w.serve(models.Options{})
			require.Contains(t, waiting.exits(0), "Run 2 of copy succeeded.")
			w.requireIDs("copy", crash.end)
		})
	}
}

func TestKillingExecLeavesOldRowsOrNewRowsOnce(t *testing.T) {
	for _, crash := range crashes {
		t.Run(crash.name, func(t *testing.T) {
			w := newWorld(t, job("copy", "mode: "+crash.mode))
			w.loadOrderOne("exec jobs.yaml")
			reached, release := w.hold(crash.kind, crash.when)
			first := w.start("exec jobs.yaml --date 20240310")
			w.await(reached)
			second := w.start("exec jobs.yaml --date 20240310")
			second.says("Waiting for another")
			w.requireIDs("copy", crash.then)
			require.NoError(t, first.Process.Kill())
			release()
			second.exits(0)
			w.requireIDs("copy", crash.end)
		})
	}
}

func TestExecKeepsItsStateBetweenRuns(t *testing.T) {
	w := newWorld(t, job("log", "mode: append, after: orders")+job("orders", merge))
	w.expect(0, "exec jobs.yaml --date 20240310 --json", `"runs":[{"job":"orders"`, `"written":3`)
	w.source.Exec(t, "DELETE FROM orders WHERE id = 1; INSERT INTO orders VALUES (4, '', 1710000000, UNIX_TIMESTAMP())")
	w.expect(1, "exec jobs.yaml --date 20240310", "--repeat-append")
	w.requireIDs("orders", "2 3 4")
	w.requireIDs("log", "1 2 3")
	w.expect(1, "exec jobs.yaml --state elsewhere --json", "--overwrite-existing", `"status":"skipped"`)

	w.source.Exec(t, "ALTER TABLE orders RENAME COLUMN note TO memo")
	w.expect(1, "exec jobs.yaml --job orders", "--decide")
	w.expect(0, "exec jobs.yaml --job orders --decide note=follow:memo")
	w.expect(0, "exec jobs.yaml --job orders")

	w.env = w.env[:1]
	w.expect(1, "exec jobs.yaml", "connections[shop].password_env: The variable SHOP_PASSWORD is not set.")
}

func TestInterruptingExecHarmsNothing(t *testing.T) {
	w := newWorld(t, job("copy", "mode: replace"))
	w.loadOrderOne("exec jobs.yaml")
	reached, _ := w.hold(faultproxy.Block, faultproxy.Before)
	running := w.start("exec jobs.yaml --json")
	w.await(reached)
	require.NoError(t, running.Process.Signal(os.Interrupt))
	require.Contains(t, running.exits(1), `"status":"cancelled"`)
	w.requireIDs("copy", "1")
}
