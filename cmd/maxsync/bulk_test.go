package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/models"
)

func TestNodeFilesAreImportedCheckedBackfilledAndChangedTogether(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	require.NoError(t, os.CopyFS(w.dir, os.DirFS("testdata/nodes")))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(1, "import count_t.spec.json", "code is not in this file")
	files := "import count_t.spec.json count_t.sql copy_t.spec.json"
	imported := w.expect(0, files, "job copy_t: created", "job count_t: created", "output ods.elsewhere", "2 of 2 files",
		"The import leaves 2 jobs paused")
	w.expect(0, "bulk resume --yes count_t copy_t", "Done for 2 jobs.")
	require.NotContains(t, imported.stdout.String(), "does not know this key")
	w.expect(0, "export", "schedule: 5 2 * * *", "priority: high", "timeout: 2h", "retries: 2", "after: [copy_t]", "after_previous: true")

	w.expect(1, "check-sql copy_t", "only for a SQL job")
	w.expect(0, "check-sql count_t", "Reads ods_t: filled by copy_t.", "Writes counts.", "Statement 2 of 2: unchecked")
	backfill := "backfill copy_t --from 20240301 --to 20240302"
	require.NotContains(t, w.expect(0, backfill+" --dry-run --with-followers=false").stdout.String(), "count_t")
	w.expect(0, backfill, "1 job downstream: count_t", "4 of 4 succeeded")
	w.expect(0, "check-sql count_t", "Statement 1 of 2: unchecked", "Statement 2 of 2: accepted")
	require.Equal(t, [][]string{{"2"}}, w.project.Query(t, "SELECT COUNT(*) FROM counts;"), "the check added no row")
	w.expect(0, "ready warehouse counts 20240302")
	w.expect(1, "ready warehouse counts 20240303")

	w.expect(0, "bulk reassign co* --owned-by 446209 --owner li", "2 jobs will get the owner li.", "add --yes")
	require.NotContains(t, w.expect(0, "jobs --owner li").stdout.String(), "copy_t")
	w.expect(0, "bulk reassign co* --owner li --yes", "Done for 2 jobs.")
	w.expect(0, "jobs --owner li", "copy_t", "count_t")
	w.expect(0, files, "job copy_t: unchanged", "job count_t: unchanged")
	w.expect(1, "bulk reschedule co*", "--schedule: This is required.")
	w.expect(1, "bulk delete copy_t --yes", "count_t runs after it")
	w.expect(0, "bulk delete co* --yes", "Done for 2 jobs.")
}
