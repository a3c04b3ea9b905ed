package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/pgtest"
	"github.com/maxsync/maxsync/models"
)

const archive = "mode: merge, deletes: keep, created: {column: created_at, unit: seconds}, updated: {column: updated_at, unit: seconds}"

func (p *process) stop() {
	p.t.Helper()
	require.NoError(p.t, p.Process.Signal(syscall.SIGTERM))
	p.exits(0)
}

func (s *shell) rename(from, to string) {
	require.NoError(s.t, os.Rename(filepath.Join(s.dir, from), filepath.Join(s.dir, to)))
}

// The jobs keep running after the backup is taken, so the targets hold more than the restored database knows of.
func TestABackupTakenDuringRunsRestoresIntoAWorkingConsole(t *testing.T) {
	pgtest.Each(t, func(t *testing.T, url string) {
		from, to := models.Options{URL: url}, models.Options{}
		if url != "" {
			to.URL = pgtest.URL(t)
		}
		w := newWorld(t, job("adds", "mode: append")+job("archive", archive)+job("copy", "mode: replace"))
		server := w.serve(from)
		w.expect(0, "apply -f jobs.yaml")
		w.expect(0, "run archive --wait")
		var releases []func()
		for _, name := range []string{"adds", "copy"} {
			reached, release := w.hold(faultproxy.Block, faultproxy.Before)
			w.expect(0, "run "+name)
			w.await(reached)
			releases = append(releases, release)
		}
		w.expect(0, "backup saved --database="+from.URL, "saved.key")
		w.expect(1, "backup saved --database="+from.URL, "does not overwrite")
		for _, release := range releases {
			release()
		}
		w.expect(0, "logs 2 --follow")
		w.source.Exec(t, "INSERT INTO orders VALUES (4, '', 1710000000, 1710000900)")
		w.expect(0, "run archive --wait")
		w.source.Exec(t, "DELETE FROM orders WHERE id = 4; INSERT INTO orders VALUES (5, '', 1710000000, 1710000950)")
		w.expect(0, "logs 3 --follow")
		server.stop()

		w.expect(1, "restore saved --database="+from.URL, "overwrit")
		w.rename("data", "lost")
		w.expect(0, "restore saved --database="+to.URL)
		w.serve(to)
		w.start("logs 2 --follow").says("restored from a backup")
		// The backup knows that the job created its table, but not who wrote the rows that are in it now.
		w.start("logs 3 --follow").says("accept_loss")
		w.expect(0, "run copy --wait --accept-loss")
		w.expect(1, "run adds --date 20240310 --wait", "restored from a backup")
		w.expect(0, "run archive --wait")
		w.requireIDs("adds", "1 2 3")
		w.requireIDs("archive", "1 2 3 4 5")
		w.requireIDs("copy", "1 2 3 5")
		w.expect(1, "status", "2 of 3 jobs loaded", "restored from a backup")
		w.expect(0, "run adds --wait --after-restore")
		w.expect(0, "status --json", `"complete":true`)
	})
}

func TestARestoreThatCannotWorkLeavesNothing(t *testing.T) {
	w := newWorld(t, job("copy", `mode: replace, schedule: "0 2 1 1 *"`))
	server := w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	server.stop()
	w.expect(1, "backup saved --data mistyped", "no MaxSync database")
	w.expect(1, "backup nowhere/saved", "could not be written")
	w.expect(0, "backup saved --no-key", "cannot be restored without it")
	w.rename("data", "lost")
	whole, err := os.ReadFile(filepath.Join(w.dir, "saved"))
	require.NoError(t, err)
	key, err := os.ReadFile(filepath.Join(w.dir, "lost", models.KeyFile))
	require.NoError(t, err)
	require.NotContains(t, string(whole), string(key[:20]))

	w.write("cut", string(whole[:len(whole)/2]))
	for _, file := range []string{"cut", "jobs.yaml"} {
		w.expect(1, "restore "+file, "not a whole backup")
	}
	w.expect(1, "restore saved", "secret key")
	w.write("saved.key", "another key that is quite long enough")
	w.expect(1, "restore saved", "not the right one")
	require.NoFileExists(t, filepath.Join(w.dir, "data", models.DatabaseFile))

	w.write("saved.key", string(key))
	w.expect(0, "restore saved --pause")
	w.serve(models.Options{})
	w.expect(0, "jobs", "paused")
}

// rowCounts counts the rows of each table, so that a test can check that a move to PostgreSQL copies every table, including future
// ones.
func rowCounts(t *testing.T, db *models.DB, tables []string) map[string]int64 {
	counts := map[string]int64{}
	for _, table := range tables {
		var count int64
		require.NoError(t, db.Read(t.Context()).Table(table).Count(&count).Error)
		counts[table] = count
	}
	require.NoError(t, db.Close())
	return counts
}

func TestOneCommandMovesAnInstallToPostgres(t *testing.T) {
	w := newWorld(t, job("archive", archive)+job("adds", "mode: append"))
	lite := models.Options{Dir: filepath.Join(w.dir, "data")}
	postgres := models.Options{Dir: lite.Dir, URL: pgtest.URL(t)}
	server := w.serve(lite)
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "run archive --wait")
	w.expect(1, "move-to-postgres --database "+postgres.URL, "Another MaxSync")
	reached, release := w.hold(faultproxy.Commit, faultproxy.After)
	w.expect(0, "run adds")
	w.await(reached)
	require.NoError(t, server.Process.Kill())
	_ = server.Wait()
	release()

	db, err := models.Open(t.Context(), lite)
	require.NoError(t, err)
	var tables []string
	require.NoError(t, db.Read(t.Context()).Raw(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'workers'
		AND name NOT GLOB 'river_*' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'goose_*'`).Scan(&tables).Error)
	require.NoError(t, db.Write(t.Context()).Exec("UPDATE sqlite_sequence SET seq = 70 WHERE name = 'runs'").Error)
	before := rowCounts(t, db, tables)
	w.expect(0, "move-to-postgres --database "+postgres.URL, "has moved")
	db, err = models.Open(t.Context(), postgres)
	require.NoError(t, err)
	require.Equal(t, before, rowCounts(t, db, tables))
	w.expect(1, "serve --listen 127.0.0.1:0", "has moved to PostgreSQL")

	w.serve(postgres)
	w.expect(0, "logs 2 --follow", "not added again")
	w.requireIDs("adds", "1 2 3")
	w.expect(0, "run archive --wait --json", `"id":71`)
	w.expect(0, "logs 71", "No partition needs to change")
	w.expect(0, "workers", "Alive")
	w.expect(0, "grid --days 2 arch", "archive  not_due   loaded")
	w.expect(0, "volumes adds --days 1 --json", `"rows_written":3`)
	w.expect(1, "ready warehouse adds 20240310", "not complete")
}
