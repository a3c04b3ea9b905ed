package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

func TestARowWithNoKeyThatChangesBetweenTwoPassesIsNotDoubled(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (v TEXT, made DATE); INSERT INTO t VALUES ('a', '2024-03-09')",
		"{mode: window, created: made, partition_by: {period: month}, source: {columns: [v]}}").on("20240309")
	b.mustRun()
	b.db.Exec(t, "INSERT INTO t VALUES ('b', '2024-03-10')")
	b.onStep = func(name string) {
		if name == "Copy rows to staging" {
			b.db.Exec(t, "UPDATE t SET v = 'A' WHERE v = 'a'")
		}
	}
	_, err := b.on("20240310").attempt(t.Context())
	require.True(t, fault.Retryable(err), err)
	b.onStep = nil
	b.on("20240311").mustRun()
	require.Len(t, b.rows(), 2)
}

func TestRowsWithNoKeyThatArePurgedBetweenTwoPassesAreNotLostUnasked(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (v TEXT, w TEXT, made DATE); INSERT INTO t VALUES ('a', 'x', '2024-03-09'), ('b', 'y', '2024-03-09')",
		"{mode: window, created: made, source: {columns: [v]}}").on("20240309")
	b.mustRun()
	b.edit("{source: {columns: [v, w]}}")
	b.onStep = func(name string) {
		if name == "Copy rows to staging" {
			b.db.Exec(t, "DELETE FROM t WHERE v = 'a'")
		}
	}
	_, err := b.attempt(t.Context())
	require.Len(t, b.rows(), 2, "error: %v", err)
}

func TestOneTableUnderTwoNamesIsNotTwoShards(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)", "{source: {table: ''}}")
	b.request.Job.Source.Shards = []spec.TableName{{Table: "t"}, {Database: b.db.Name, Table: "t"}}
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "listed twice", "%v", b.rows())
}

func TestAnAppendWhoseStatementFailedDoesNotTakeOthersRowsForItsOwn(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT, made DATE); INSERT INTO t VALUES (1, '2024-03-10')",
		"{mode: append, created: made, source: {columns: [id]}}").on("20240310")
	var allow func()
	b.onStep = func(name string) {
		if name == "Write partitions" {
			allow = b.box.Deny("Update", "ods")
		}
	}
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "GRANT Update")
	b.onStep = nil
	allow()
	b.box.Exec(t, "INSERT INTO ods PARTITION (pt='20240310') VALUES (9);")
	b.mustRun()
	require.Equal(t, []string{"1|20240310", "9|20240310"}, b.rows())
}

func TestARebuildDoesNotLoseWhatSomeoneWroteWhileItCopied(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'x')", "{target: {partition: 'pt=shop'}}")
	b.mustRun()
	b.edit("{source: {exclude: [phone]}}")
	b.request.Task = engine.Rebuild
	b.onStep = func(name string) {
		if name == "Put it in the target's place" {
			b.box.Exec(t, "INSERT INTO ods PARTITION (pt='store') VALUES (9, NULL);")
		}
	}
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "Something else wrote")
	b.onStep = nil
	b.mustRun()
	require.Equal(t, []string{"1|shop", "9|store"}, b.rows())
}
