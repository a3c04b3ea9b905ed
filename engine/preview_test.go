package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
)

func TestPreviewShowsTheRunAndMakesNothing(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id BIGINT PRIMARY KEY COMMENT '编号', phone TEXT, memo TEXT, note TEXT, made INT) COMMENT '订单';"+
		"INSERT INTO t VALUES (9007199254740993, 'secret', '', NULL, 1710000000)",
		"{mode: window, created: made, source: {exclude: [phone]}}").on("20240310")
	review, err := engine.Preview(t.Context(), b.request)
	require.NoError(t, err)
	require.Equal(t, []engine.WindowBound{
		{Column: "made", From: "2024-03-10 00:00:00", To: "2024-03-11 00:00:00", RawFrom: "1710000000", RawTo: "1710086400"},
	}, review.Window)
	require.EqualValues(t, "seconds", review.Job.Created.Unit)
	require.Contains(t, review.Select, "`made` >= 1710000000")
	require.NotContains(t, review.Select+review.DDL+review.MergeSQL, "phone")
	require.Contains(t, review.IndexAdvice, "CREATE INDEX")
	require.Contains(t, review.DDL, "`id` BIGINT COMMENT '编号'")
	require.Contains(t, review.MergeSQL, "LEFT ANTI JOIN")
	require.Equal(t, [][]*string{{new("9007199254740993"), new(""), nil, new("1710000000")}}, review.Sample)
	require.Equal(t, []string{"20240310"}, review.SamplePartitions)
	require.Empty(t, b.box.Stats().Statements)
}

func TestPreviewShowsHowRowsAreClosedAndMarked(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 2)", "{mode: history}").on("20240310")
	review, err := engine.Preview(t.Context(), b.request)
	require.NoError(t, err)
	for _, part := range []string{"'20240310' AS `start_date`", "`end_date` IN ('99991231')", "`end_date` IN ('20240309')"} {
		require.Contains(t, review.MergeSQL, part)
	}
	require.NotContains(t, review.MergeSQL, "IN ('')")
	require.Equal(t, [][]*string{{new("1"), new("2"), new("20240310")}}, review.Sample)

	b.edit("{mode: merge, deletes: mark}")
	review, err = engine.Preview(t.Context(), b.request)
	require.NoError(t, err)
	require.Contains(t, review.MergeSQL, "COALESCE(`a`.`deleted_at`, CAST(FROM_UNIXTIME(")
}

func TestAWindowsPreviewSamplesItsWindow(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, made DATETIME); INSERT INTO t VALUES (1, '2024-03-01'), (2, '2024-03-11'), (3, '2024-03-20'), (4, NULL)",
		"{mode: window, created: made}")
	b.on("20240310").mustRun()
	require.NoError(t, json.Unmarshal(b.state, &b.request.State))
	for date, want := range map[string][]string{"20240311": {"20240311"}, "20240305": {"20240301", "20240311", "20240320", "00000000"}} {
		review, err := engine.Preview(t.Context(), b.on(date).request)
		require.NoError(t, err)
		require.Equal(t, want, review.SamplePartitions, date)
	}
}

func TestAWindowWithNoKeyIsPreviewedBeforeItsDatesFileIsThere(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: window, created: at}").on("20240311")
	b.edit("{source: {table: '${bizdate}.csv'}}")
	b.putFiles(map[string]string{"20240310.csv": "id,at\n1,2024-03-10\n"})
	review, err := engine.Preview(t.Context(), b.request)
	require.NoError(t, err)
	require.Equal(t, []string{"20240310"}, review.SamplePartitions)
}

func TestCheckNamesTheFieldAtFault(t *testing.T) {
	t.Parallel()
	b := newBed(t, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT, f FLOAT)", "")
	b.request.Source.Protect = []string{"phone"}
	base := b.request.Job
	for job, field := range map[string]string{
		"{source: {table: missing}}":                         "source.table",
		"{source: {columns: [id, phone]}}":                   "source.columns[1].name",
		"{source: {columns: [id, {name: f, as: ID}, nope]}}": "source.columns[2].name",
		"{source: {where: phone IS NULL}}":                   "source.where",
		"{mode: window, created: f}":                         "created.column",
		"{mode: merge, updated: id, deletes: keep, key: f}":  "key",
	} {
		b.request.Job = base
		b.edit(job)
		_, _, err := engine.Check(t.Context(), b.request)
		require.Error(t, err, job)
		require.Equal(t, field, fault.From(err).Fields[0].Path, job)
	}
}
