package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/models"
)

func TestRebuildingAMigrationWidensOnlyItsOutgrownTables(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "  []"+shopAll)
	w.source.Exec(t, `CREATE TABLE visits (day DATE); INSERT INTO visits VALUES ('2024-03-10');
		CREATE TABLE codes (code INT); INSERT INTO codes VALUES (7)`)
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "run shop-all --wait")

	w.source.Exec(t, "ALTER TABLE visits MODIFY day DATETIME; ALTER TABLE codes MODIFY code TEXT; INSERT INTO codes VALUES ('007')")
	w.expect(1, "run shop-all --wait", "1 of 3 tables did not succeed: shop-all.codes", "Rebuild the target to make it TIMESTAMP_NTZ")
	w.expect(0, "rebuild shop-all", "Started 2 runs of")
	require.Equal(t, [][]string{{"2024-03-10 00:00:00"}}, w.project.Query(t, "SELECT day FROM ods_visits"))
	require.NotContains(t, w.expect(0, "run shop-all --wait").stdout.String(), "Rebuild")
	require.ElementsMatch(t, [][]string{{"7"}, {"007"}}, w.project.Query(t, "SELECT code FROM ods_codes"))
}
