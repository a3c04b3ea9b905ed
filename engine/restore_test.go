package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
)

// backUp returns the function that takes the job and its state back to what they are now, with no row index.
func (b *bed) backUp() (restore func()) {
	job, stored := b.request.Job, b.state
	return func() {
		var state engine.State
		require.NoError(b.t, json.Unmarshal(stored, &state))
		require.NoError(b.t, b.save(b.t.Context(), state.Restored()))
		b.request.Job, b.request.IndexDir, b.request.Agreed = job, b.t.TempDir(), nil
	}
}

// mustKeep makes a run that may stop, and must leave the target as it is.
func (b *bed) mustKeep() {
	b.t.Helper()
	before := b.rows()
	_, err := b.attempt(b.t.Context())
	require.Equal(b.t, before, b.rows(), "the run ended with %v", err)
}

func TestARestoreDoesNotPutAnOlderFileOverANewerOne(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: merge, key: id, updated: at, deletes: keep, source: {table: '${bizdate}.csv'}}")
	b.putFiles(map[string]string{
		"20240309.csv": "id,v,at\n1,a,2024-03-09\n", "20240310.csv": "id,v,at\n1,b,2024-03-10\n",
		"20240311.csv": "id,v,at\n1,c,2024-03-11\n",
	})
	b.on("20240309").mustRun()
	restore := b.backUp()
	b.on("20240310").mustRun()
	b.on("20240311").mustRun()
	restore()
	b.on("20240310").mustKeep()
}

func TestARestoreDoesNotDoubleAWindowThatWasLaidOutAnew(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made DATE); INSERT INTO t VALUES (1, '2024-03-08')", "{mode: window, created: made}").on("20240310")
	b.mustRun()
	restore := b.backUp()
	b.edit("{partition_by: {period: month}}")
	_, err := b.attempt(t.Context())
	require.True(t, fault.Is(err, fault.Consent), err)
	b.request.Agreed = []string{engine.AcceptLoss}
	b.mustRun()
	restore()
	_, err = b.attempt(t.Context())
	require.Len(t, b.rows(), 1, "the run ended with %v", err)
}

func TestARestoreAsksBeforeItTakesBackAnEditThatKeptRows(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"{mode: merge, deletes: remove}", "{mode: replace}"} {
		b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)", job)
		b.mustRun()
		restore := b.backUp()
		b.edit("{mode: merge, deletes: keep}")
		b.db.Exec(t, "DELETE FROM t WHERE id = 1")
		b.mustRun()
		restore()
		_, err := b.attempt(t.Context())
		require.True(t, fault.Is(err, fault.Consent), "%s: %v", job, err)
		require.Equal(t, []string{"1", "2"}, b.rows())
		b.request.Agreed = []string{engine.AcceptLoss}
		b.mustRun()
		b.request.Agreed = nil
		b.db.Exec(t, "UPDATE t SET id = 3")
		b.mustRun()
		require.Equal(t, []string{"3"}, b.rows())
	}
}

func TestARestoredMirrorThatWasNeverEditedGoesOn(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)", "{mode: merge, deletes: remove}")
	b.mustRun()
	restore := b.backUp()
	b.db.Exec(t, "DELETE FROM t WHERE id = 1")
	restore()
	b.mustRun()
	require.Equal(t, []string{"2"}, b.rows())
}

func TestAnArchiveDoesNotAskAboutItsOwnPartitionsAfterARestore(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'a', '2024-03-09')", "{mode: merge, created: made, deletes: keep}")
	b.on("20240309").mustRun()
	restore := b.backUp()
	b.db.Exec(t, "INSERT INTO t VALUES (2, 'b', '2024-03-10')")
	b.on("20240310").mustRun()
	restore()
	b.on("20240311").mustRun()
	b.db.Exec(t, "UPDATE t SET v = 'B' WHERE id = 2")
	_, err := b.on("20240312").attempt(t.Context())
	require.NoError(t, err)
}

func TestARestoreDoesNotSwitchOffTheQuestionAboutReusedIDs(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, made DATE); INSERT INTO t VALUES (1, 'old', '2024-03-09')", "{mode: window, created: made, partition_by: {period: month}}")
	b.on("20240309").mustRun()
	b.backUp()()
	b.db.Exec(t, "TRUNCATE t; INSERT INTO t VALUES (1, 'new', '2024-03-10')")
	b.on("20240310").mustKeep()
}
