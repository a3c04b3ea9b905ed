package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/models"
)

// 1710000000 is the first second of 2024-03-10 in Shanghai, where it is still the 9th in UTC.
const usersTable = `
	CREATE TABLE users (uid INT PRIMARY KEY, name VARCHAR(30), created_at INT, updated_at INT);
	INSERT INTO users VALUES
		(1, 'before midnight', 1709999999, 1709999999), (2, 'at midnight', 1710000000, 1710000000),
		(3, 'to change', 1710050000, 1710050000), (4, 'to delete', 1710100000, 1710100000), (5, 'in april', 1712000000, 1712000000)`

func TestMergeInOneForm(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.shop.Exec(t, usersTable)
	s.connect()
	b := s.signIn(models.Editor)

	b.follow("New job")
	b.fill("source.table", "users")
	b.press("Merge changes")
	require.Equal(t, "created_at", b.value("created.column"))
	require.Equal(t, "updated_at", b.value("updated.column"))
	require.Equal(t, "seconds", b.value("updated.unit"))
	require.Contains(t, b.text("#field-created-unit-notes"), "means 2024-0")
	b.fill("created.unit", "milliseconds")
	b.sees("means 1970-01-2")
	b.fill("created.unit", "seconds")
	b.follow("Review")
	require.Contains(t, b.text("#field-deletes-notes"), "Say what happens to rows that are deleted")
	b.press("Remove it too")
	b.follow("Review")
	b.sees("INSERT OVERWRITE")
	require.NotContains(t, b.text("main"), "Time window", "by default a merge compares every row")
	b.shot("merge-review")
	b.follow("Save and run")
	b.runEnds(models.Succeeded)
	s.requireUsersEqual()

	s.shop.Exec(t, `
		INSERT INTO users VALUES (6, 'new', 1712100000, UNIX_TIMESTAMP());
		UPDATE users SET name = 'changed', updated_at = UNIX_TIMESTAMP() WHERE uid = 3;
		DELETE FROM users WHERE uid = 4`)
	b.open("/jobs/users")
	b.follow("Run")
	b.runEnds(models.Succeeded)
	s.requireUsersEqual()

	s.shop.Exec(t, `UPDATE users SET name = 'changed quietly' WHERE uid = 2`)
	b.open("/jobs/users")
	b.press("More")
	b.follow("Verify")
	b.follow("Start comparing")
	b.runEnds(models.Failed)
	require.Equal(t, "#partition-20240310", eval[string](b, element(".month .differs")+".hash"))
	require.Contains(t, b.text("#partition-20240310"), "uid=2")
	require.Contains(t, b.text(".run-steps li:last-child"), "Compare with the target", "the step that failed")
	b.shot("verify-differs")
	b.follow("Repair")
	b.runEnds(models.Succeeded)
	b.sees("1 partition was repaired")
	s.requireUsersEqual()
}

func (s *site) requireUsersEqual() {
	s.t.Helper()
	rows, err := s.shop.DB.Query(`SELECT uid, name, created_at, updated_at, DATE_FORMAT(FROM_UNIXTIME(created_at + 8 * 3600), '%Y%m%d') FROM users`)
	require.NoError(s.t, err)
	defer rows.Close()
	var want [][]string
	for rows.Next() {
		row := make([]string, 5)
		require.NoError(s.t, rows.Scan(&row[0], &row[1], &row[2], &row[3], &row[4]))
		want = append(want, row)
	}
	require.NoError(s.t, rows.Err())
	require.ElementsMatch(s.t, want, s.project.Query(s.t, "SELECT uid, name, created_at, updated_at, pt FROM ods_users"))
}
