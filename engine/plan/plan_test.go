package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/maxsync/maxsync/engine/spec"
)

func zone(t require.TestingT, name string) *time.Location {
	loaded, err := spec.LoadZone(name)
	require.NoError(t, err)
	return loaded
}

func TestDDLQuotesNamesAndComments(t *testing.T) {
	job := spec.Job{Mode: spec.Replace, Target: spec.Target{Table: "Group", Partition: "pt=1"}}.WithDefaults()
	built, err := Build(Input{Job: job, ScheduledAt: time.Now(), Source: SourceTable{Comment: `O'Reilly; \`, Columns: []SourceColumn{
		{Name: "unit price", Kind: Decimal, Precision: 60, Scale: 25},
		{Name: "Unit_Price", Kind: Unsigned, Comment: strings.Repeat("价", 400)},
		{Name: "pt", Kind: WallClock},
		{Name: "a`b", Kind: Instant},
	}}})
	require.NoError(t, err)
	require.Equal(t, []string{"CREATE TABLE IF NOT EXISTS `group` (\n" +
		"  `unit_price_2` STRING,\n" +
		"  `unit_price` DECIMAL(20,0) COMMENT '" + strings.Repeat("价", 341) + "',\n" +
		"  `pt_2` TIMESTAMP_NTZ,\n" +
		"  `a_b` TIMESTAMP\n)\n" +
		`COMMENT 'O\'Reilly\; \\'` + "\nPARTITIONED BY (`pt` STRING)\nLIFECYCLE 37231;"}, built.DDL())
	require.Len(t, built.Remarks, 4)
}

func TestAViewThatCannotBeTracedSaysWhatToGrant(t *testing.T) {
	job := spec.Job{Mode: spec.Replace, Target: spec.Target{Table: "v"}}.WithDefaults()
	_, err := Build(Input{Job: job, Source: SourceTable{View: true, Columns: []SourceColumn{{Name: "id", Kind: Integer, Untraced: true}}}})
	require.ErrorContains(t, err, "needs SHOW VIEW")
}

func TestADayInShanghaiIsABareRange(t *testing.T) {
	shanghai := zone(t, "Asia/Shanghai")
	own := OwnPeriod(spec.Day, time.Date(2024, 3, 11, 2, 0, 0, 0, shanghai), true)
	for _, c := range []struct {
		kind     SourceKind
		unit     spec.Unit
		from, to any
	}{
		{Integer, spec.Seconds, int64(1710000000), int64(1710086400)},
		{Integer, spec.Milliseconds, int64(1710000000000), int64(1710086400000)},
		{Text, spec.Microseconds, "1710000000000000", "1710086400000000"},
		{Integer, "yyyymmdd", int64(20240310), int64(20240311)},
		{Text, "yyyy-mm-dd hh:mi:ss", "2024-03-10 00:00:00", "2024-03-11 00:00:00"},
		{Date, "", "2024-03-10", "2024-03-11"},
		{WallClock, "", "2024-03-10 00:00:00", "2024-03-11 00:00:00"},
		{Instant, "", time.Unix(1710000000, 0).UTC(), time.Unix(1710086400, 0).UTC()},
	} {
		field := NewTimeField(SourceColumn{Name: "made", Kind: c.kind}, c.unit, shanghai)
		require.Equal(t, Span{Column: "made", From: c.from, To: c.to}, field.Between(own.From, own.To))
	}
}

// Across daylight saving changes, every row that belongs to a time window must be inside the range that the source is queried for.
func TestSpansHoldEveryRowOfTheirWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zones := []string{"America/New_York", "America/Santiago", "Asia/Kolkata", "Australia/Lord_Howe"}
		location := zone(t, rapid.SampledFrom(zones).Draw(t, "zone"))
		_, change := time.Unix(rapid.Int64Range(1.6e9, 1.8e9).Draw(t, "near"), 0).In(location).ZoneBounds()
		at := time.Unix(max(change.Unix(), 1.6e9)+rapid.Int64Range(-9000, 9000).Draw(t, "offset"), 0)
		period := rapid.SampledFrom([]spec.Period{spec.Hour, spec.Day, spec.Month}).Draw(t, "period")

		unix := NewTimeField(SourceColumn{Kind: Integer}, spec.Seconds, location)
		start, end, ok := PeriodOf(period, PartitionName(period, unix.Wall(at.Unix())))
		require.True(t, ok)
		span := unix.Between(start, end)
		require.True(t, span.From.(int64) <= at.Unix() && at.Unix() < span.To.(int64), "%v is outside %v", at.Unix(), span)

		wall := NewTimeField(SourceColumn{Kind: WallClock}, "", location)
		later := at.Add(time.Duration(rapid.IntRange(0, 9000).Draw(t, "later")) * time.Second)
		require.LessOrEqual(t, wall.Since(at).From, later.In(location).Format(time.DateTime))
	})
}

func TestPropose(t *testing.T) {
	integer := func(name, comment string) SourceColumn {
		return SourceColumn{Name: name, Kind: Integer, Comment: comment}
	}
	for name, c := range map[string]struct {
		columns []SourceColumn
		row     []any
		exclude spec.ColumnPatterns
		want    string
	}{
		"seconds": {[]SourceColumn{integer("created_at", ""), integer("updated_at", "")},
			[]any{int64(1710000000), int64(1710000000)}, nil, "merge created_at seconds updated_at seconds"},
		"mixed": {[]SourceColumn{integer("addTime", ""), integer("gmt_modified", "")},
			[]any{int64(20240310), int64(1710000000000)}, nil, "merge addTime yyyymmdd gmt_modified milliseconds"},
		"by comment": {[]SourceColumn{integer("t1", "创建时间"), integer("t2", "最后更新时间")},
			[]any{int64(2024031012), int64(1710000000000000)}, nil, "merge t1 yyyymmddhh t2 microseconds"},
		"not times": {[]SourceColumn{integer("created_by", ""), integer("updated", "")}, []any{int64(7), int64(1)}, nil, "replace"},
		"part of row": {[]SourceColumn{integer("avatar_update_time", "")},
			[]any{int64(1710000000)}, nil, "replace   avatar_update_time seconds"},
		"excluded": {[]SourceColumn{integer("updated_at", "")}, nil, spec.ColumnPatterns{"UPDATED*"}, "replace"},
		"key excluded": {[]SourceColumn{integer("updated_at", "")},
			[]any{int64(1710000000)}, spec.ColumnPatterns{"id"}, "replace   updated_at seconds"},
	} {
		table := SourceTable{Key: []string{"id"}, Columns: append([]SourceColumn{integer("id", "")}, c.columns...)}
		p := Propose(spec.Source{Exclude: c.exclude}, table, [][]any{c.row}, time.UTC)
		parts := []string{string(p.Mode), p.Created.Column, string(p.Created.Unit), p.Updated.Column, string(p.Updated.Unit)}
		got := strings.Join(parts, " ")
		require.Equal(t, c.want, strings.TrimSpace(got), name)
	}
}

func TestAnIDIsNeverTakenForATime(t *testing.T) {
	table := SourceTable{Name: spec.TableName{Table: "pay_log"}, Columns: []SourceColumn{
		{Name: "order_id", Kind: Integer}, {Name: "tradeNo", Kind: Integer}, {Name: "paid", Kind: Integer},
	}}
	row := slices.Repeat([]any{int64(1710000000)}, len(WorthSampling(spec.Source{}, table)))
	require.Equal(t, "paid", Propose(spec.Source{}, table, [][]any{row}, time.UTC).Logged.Column)
}

func TestSplitScript(t *testing.T) {
	statements := SplitScript("-- a; note\nset odps.x = 1;\nINSERT INTO t SELECT 'a;\\'', `b;` /* ; */ FROM s -- it's\n;;SET odps.y=2; select 5-1/2")
	require.Equal(t, []ScriptStatement{
		{SQL: "INSERT INTO t SELECT 'a;\\'', `b;` /* ; */ FROM s;", Hints: map[string]string{"odps.x": "1"}},
		{SQL: "select 5-1/2;", Hints: map[string]string{"odps.x": "1", "odps.y": "2"}},
	}, statements)
}
