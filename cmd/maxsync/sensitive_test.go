package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/models"
)

const usersMigration = `  []
migrations:
  - {name: all, source: {connection: shop, tables: [users], mask: {}}, target: {connection: warehouse, table: "ods_{table}"}, deletes: keep,
     overrides: {users: {mode: merge}}}
`

func TestSensitiveColumnsFromPlanToRebuild(t *testing.T) {
	t.Parallel()
	w := newWorld(t, usersMigration)
	w.source.Exec(t, "CREATE TABLE users (id INT PRIMARY KEY, c7 BIGINT); INSERT INTO users VALUES (1, 13812345678), (2, 13912345678)")
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "sensitive", "Nothing that looks sensitive")
	w.expect(0, "plan all.users", "c7 looks sensitive", "in 2 of 2 sampled values")
	w.expect(0, "run all --wait")
	listed := w.expect(0, "sensitive --kind phone", "ods_users.c7", "In the clear")
	require.NotContains(t, listed.stdout.String(), "13812345678")

	// A mask that was given with a column's approval stays after the migration's file is applied again.
	w.source.Exec(t, "DELETE FROM users WHERE id = 2; ALTER TABLE users ADD id_card VARCHAR(20) DEFAULT 'marker'")
	w.expect(0, "run all --wait")
	w.expect(0, "decide all.users", "id_card looks sensitive (Identity document, by its name)", "id_card=approve:hash")
	w.expect(1, "decide all.users id_card=approve:blur", "COLUMN=approve:hash")
	w.expect(0, "decide all.users id_card=approve:keep:1,1")
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "run all --wait")
	w.expect(0, "sensitive --arrival masked", "ods_users.id_card", "keep:1,1")

	// Masking a number column that is already loaded is explained in advance, and a rebuild also masks the row that only the
	// target has.
	w.write("masked.yaml", "jobs:\n"+strings.Replace(usersMigration, "mask: {}", `mask: {c7: "keep:3,4"}`, 1))
	w.expect(0, "apply -f masked.yaml")
	w.expect(0, "plan all", "still holds old values of: c7", "Runs stop until the target is rebuilt")
	w.expect(0, "sensitive --arrival old_values", "ods_users.c7")
	w.expect(0, "rebuild all")
	w.expect(0, "run all --wait")
	require.Equal(t, [][]string{{"138****5678"}, {"139****5678"}}, w.project.Query(t, "SELECT c7 FROM ods_users ORDER BY id LIMIT 9"))
	require.Equal(t, [][]string{{"m****r"}}, w.project.Query(t, "SELECT id_card FROM ods_users WHERE id = 1"))
	w.expect(0, "sensitive --arrival clear", "Nothing that looks sensitive")
	w.expect(0, "sensitive --file list.csv")
	list, err := os.ReadFile(filepath.Join(w.dir, "list.csv"))
	require.NoError(t, err)
	require.Contains(t, string(list), `Masked,"keep:3,4",warehouse,ods_users,c7,all.users`)
}
