package warehouse

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
)

func TestDuckDBFollowsTheProjectsSizeAndStaysConfined(t *testing.T) {
	dir := t.TempDir()
	w, _, err := Open(t.Context(), Options{
		File: filepath.Join(dir, "db"), Scratch: dir, Discard: true, Now: time.Now, Allow: func(string, catalog.Name) error { return nil },
	})
	require.NoError(t, err)
	defer w.Close()
	run := func(script string) {
		require.NoError(t, w.Run(t.Context(), Job{
			SQL: script, Hints: map[string]string{"odps.sql.submit.mode": "script"}, Finish: func(*Tx, Outcome) {},
			Output: func() (io.WriteCloser, error) { return os.Create(filepath.Join(dir, "result")) },
		}))
	}
	setting := func(db *sql.DB, name string) (text string) {
		require.NoError(t, db.QueryRowContext(t.Context(), "SELECT CAST(current_setting(?) AS VARCHAR)", name).Scan(&text))
		return text
	}

	var tables strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&tables, "CREATE TABLE t%d (n BIGINT);", n)
	}
	run(tables.String() + "SELECT COUNT(*) FROM t0;")
	require.Equal(t, "16.0 MiB", setting(w.db, "checkpoint_threshold"))
	require.Equal(t, "1", setting(w.db, "threads"))

	require.NoError(t, w.Update(t.Context(), func(tx *Tx) error {
		return tx.Load(tx.Table(catalog.Name{Schema: catalog.DefaultSchema, Table: "t0"}), "", false, rowGroup+1, nil)
	}))
	run("SELECT COUNT(*) FROM t0;")
	require.Equal(t, "64.0 MiB", setting(w.db, "checkpoint_threshold"))
	unconfined, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	defer unconfined.Close()
	require.Equal(t, setting(unconfined, "threads"), setting(w.db, "threads"))

	escapes := []string{"SET enable_external_access = true", "SET autoload_known_extensions = true", "RESET lock_configuration"}
	for _, escape := range escapes {
		_, err = w.db.ExecContext(t.Context(), escape)
		require.ErrorContains(t, err, "locked", escape)
	}
}
