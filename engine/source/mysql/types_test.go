package mysql_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

type typeCase struct {
	declared string
	kind     plan.SourceKind
	// values alternates an SQL literal and the Go value that it must be read as. A Go string stands for a []byte.
	values    []any
	only, not mysqltest.Flavor
	// noKey is set for types that cannot be looked up.
	noKey bool
}

func instant(text string) time.Time {
	at, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		panic(err)
	}
	return at
}

var typeCases = []typeCase{
	{declared: "TINYINT(1)", kind: plan.Integer, values: []any{"0", int64(0), "5", int64(5), "-7", int64(-7), "-128", int64(-128)}},
	{declared: "TINYINT UNSIGNED", kind: plan.Integer, values: []any{"255", int64(255)}},
	{declared: "SMALLINT", kind: plan.Integer, values: []any{"-32768", int64(-32768)}},
	{declared: "MEDIUMINT", kind: plan.Integer, values: []any{"-8388608", int64(-8388608), "8388607", int64(8388607)}},
	{declared: "INT UNSIGNED", kind: plan.Integer, values: []any{"3000000001", int64(3000000001)}},
	{declared: "INT(6) ZEROFILL", kind: plan.Integer, values: []any{"42", int64(42)}},
	{declared: "BIGINT", kind: plan.Integer, values: []any{
		"-9223372036854775808", int64(math.MinInt64), "9223372036854775807", int64(math.MaxInt64),
		"9007199254740993", int64(9007199254740993), "9007199254740992", int64(9007199254740992),
	}},
	{declared: "BIGINT UNSIGNED", kind: plan.Unsigned, values: []any{
		"1", int64(1), "18000000000000000007", "18000000000000000007", "18000000000000000008", "18000000000000000008",
	}},
	{declared: "BIT(1)", kind: plan.Integer, values: []any{"0", int64(0), "1", int64(1)}},
	{declared: "BIT(12)", kind: plan.Integer, values: []any{"1029", int64(1029)}},
	{declared: "BIT(64)", kind: plan.Unsigned, values: []any{"~0", "18446744073709551615", "1", int64(1)}},
	{declared: "YEAR", kind: plan.Integer, values: []any{"0", int64(0), "1901", int64(1901), "2000", int64(2000), "2155", int64(2155)}},
	{declared: "DECIMAL(20,2)", kind: plan.Decimal, values: []any{
		"812345678901234567.89", "812345678901234567.89", "812345678901234567.88", "812345678901234567.88", "-0.5", "-0.50",
	}},
	{declared: "DECIMAL(18,10)", kind: plan.Decimal, values: []any{"0.0000000123", "0.0000000123"}},
	{declared: "DECIMAL(65,30)", kind: plan.Decimal, values: []any{
		"-" + strings.Repeat("9", 35) + "." + strings.Repeat("9", 30), "-" + strings.Repeat("9", 35) + "." + strings.Repeat("9", 30),
	}},
	{declared: "DECIMAL(8,3) ZEROFILL", kind: plan.Decimal, values: []any{"2.125", "2.125", "0", "0.000"}},
	{declared: "FLOAT", kind: plan.Float, values: []any{
		"0.1", float32(0.1), "16777215", float32(16777215),
		"3.4028234e38", float32(math.MaxFloat32), "1.1754944e-38", float32(1.1754944e-38),
	}},
	{declared: "FLOAT(7,2)", kind: plan.Float, values: []any{"1.1", float32(1.1)}},
	{declared: "DOUBLE", kind: plan.Double, values: []any{
		"0.30000000000000004", 0.30000000000000004, "-1.7976931348623157e308", -math.MaxFloat64,
	}},
	{declared: "DATE", kind: plan.Date, values: same("0000-00-00", "0000-06-15", "2023-00-00", "2023-04-00", "1965-03-02", "9999-12-31")},
	{
		declared: "DATETIME", kind: plan.WallClock,
		values: same("0000-00-00 00:00:00", "1958-11-20 08:00:00", "2024-03-10 02:30:00", "2024-05-06 00:00:00"),
	},
	{declared: "DATETIME(6)", kind: plan.WallClock, values: same("2024-02-03 04:05:06.000789", "9999-12-31 23:59:59.999999")},
	{declared: "TIMESTAMP NULL", kind: plan.Instant, values: []any{
		"'1970-01-01 00:00:01'", instant("1970-01-01T00:00:01Z"), "'2038-01-19 03:14:07'", instant("2038-01-19T03:14:07Z"),
		"'2024-11-03 05:30:00'", instant("2024-11-03T05:30:00Z"), "'2024-11-03 06:30:00'", instant("2024-11-03T06:30:00Z"),
		"'1988-07-15 12:00:00'", instant("1988-07-15T12:00:00Z"), "0", "0000-00-00 00:00:00",
	}},
	{declared: "TIMESTAMP(3) NULL", kind: plan.Instant, values: []any{"'2024-07-15 12:00:00.050'", instant("2024-07-15T12:00:00.05Z")}},
	{declared: "TIME", kind: plan.Text, values: same("-02:10:00", "130:05:09", "-838:59:59", "00:00:00")},
	{declared: "TIME(6)", kind: plan.Text, values: same("-00:00:00.000001", "838:59:58.999999")},
	{
		declared: "VARCHAR(20) COLLATE utf8mb4_bin", kind: plan.Text,
		values: append(same("ok🦊𠮷", "", "NULL", "?"), `'\\N'`, `\N`, `'a\0''b'`, "a\x00'b"),
	},
	{declared: "CHAR(5)", kind: plan.Text, values: same("ab")},
	{declared: "VARCHAR(20) CHARSET gbk", kind: plan.Text, values: same("订单", "昞")},
	{declared: "VARCHAR(20) CHARSET latin1", kind: plan.Text, values: same("café €")},
	{declared: "VARCHAR(20) CHARSET utf16", kind: plan.Text, values: same("🦊")},
	{declared: "LONGTEXT", kind: plan.Text, values: same(strings.Repeat("长", 100_000))},
	{declared: "ENUM('tin','gold','2','1')", kind: plan.Text, values: append(same("gold", "1", "2"), "1", "tin")},
	{declared: "SET('a','b','c')", kind: plan.Text, values: same("a,c", "")},
	{declared: "JSON", kind: plan.Text, noKey: true, values: same(`{"a": [9007199254740993, "🦊"]}`)},
	{declared: "BINARY(3)", kind: plan.Binary, values: []any{"X'ff'", "\xff\x00\x00"}},
	{declared: "VARBINARY(9)", kind: plan.Binary, values: []any{"X'00ff275c'", "\x00\xff'\\", "''", ""}},
	{declared: "BLOB", kind: plan.Binary, values: []any{"X'fe'", "\xfe"}},
	{declared: "POINT", kind: plan.Binary, noKey: true, values: []any{
		"POINT(1, 2)", "\x00\x00\x00\x00\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x00\x40",
	}},
	{declared: "INT INVISIBLE", kind: plan.Integer, not: mysqltest.MySQL57, values: []any{"3", int64(3)}},
	{declared: "UUID", kind: plan.Text, only: mysqltest.MariaDB, values: same("123e4567-e89b-12d3-a456-426655440000")},
	{declared: "INET6", kind: plan.Text, only: mysqltest.MariaDB, values: same("2001:db8::1")},
}

func same(texts ...string) []any {
	var values []any
	for _, text := range texts {
		values = append(values, "'"+text+"'", text)
	}
	return values
}

func TestEveryTypeIsReadAndLookedUpExactly(t *testing.T) { checkEveryType(t, mysqltest.NewDatabase(t)) }

func TestAServerThatPreparesNoStatementsGivesTheSameValues(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE floats (id INT PRIMARY KEY, f FLOAT, d DOUBLE, rounded DOUBLE(20,3));
		INSERT INTO floats SELECT n, (RAND(1) - 0.5) * POW(10, n % 70 - 35), (RAND(2) - 0.5) * POW(10, n % 600 - 300), n / 7e0
		FROM `+mysqltest.Numbers(1200)+`; INSERT INTO floats VALUES (0, -0e0, -0e0, 0); ANALYZE TABLE floats`)
	job := spec.Source{Table: "floats", Computed: map[string]string{"third": "f / 3", "same": "f", "part": "rounded / 3"}}
	want := jobLines(t, db.Connection(shanghai), job)

	setGlobal(t, db, "max_prepared_stmt_count", "0")
	require.Equal(t, want, jobLines(t, db.Connection(shanghai), job))
	checkEveryType(t, db)
}

func checkEveryType(t *testing.T, db *mysqltest.Database) {
	sources := []source.Source{open(t, db.Connection(shanghai)), open(t, db.Connection(newYork))}
	for i, c := range typeCases {
		if (c.only != "" && c.only != db.Server.Flavor) || c.not == db.Server.Flavor {
			continue
		}
		t.Run(c.declared, func(t *testing.T) {
			table := fmt.Sprintf("t%d", i)
			db.Exec(t, "CREATE TABLE "+table+" (id INT PRIMARY KEY, v "+c.declared+"); INSERT INTO "+table+" (id, v) VALUES (0, NULL)")
			want := [][]any{{nil}}
			for at := 0; at < len(c.values); at += 2 {
				db.Exec(t, fmt.Sprintf("INSERT INTO %s (id, v) VALUES (%d, %s)", table, at+1, c.values[at]))
				value := c.values[at+1]
				if text, ok := value.(string); ok {
					value = []byte(text)
				}
				want = append(want, []any{value})
			}
			for _, s := range sources {
				checkType(t, s, queryOf(t, s, table, "v"), c, want)
			}
		})
	}
}

func checkType(t *testing.T, s source.Source, query source.Query, c typeCase, want [][]any) {
	require.Equal(t, c.kind, query.Table.Columns[1].Kind)
	got, err := s.Sample(t.Context(), query, 100)
	require.NoError(t, err)
	require.Equal(t, want, got)
	if c.noKey {
		return
	}
	query.KeyColumns = []string{"v"}
	for _, row := range want[1:] {
		key := string(source.AppendText(nil, row[0]))
		query.Keys = [][]string{{key}}
		require.Equal(t, []string{key}, lines(t, s, query))
		query.Keys = [][]string{{key}, {key}} // MySQL compares an IN list by other rules than a single value
		require.Equal(t, []string{key}, lines(t, s, query))
	}
}

func TestTheServersDefaultsChangeNothing(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE `group` (`key` INT PRIMARY KEY, `unit ``price` CHAR(9), seen TIMESTAMP NULL, twice INT AS (`key` * 2));"+
		"INSERT INTO `group` VALUES (1, '🦊', '2024-05-06 13:15:00', DEFAULT), (2, 'a\\\\', NULL, DEFAULT)")
	setGlobal(t, db, "time_zone", "'-06:00'")
	setGlobal(t, db, "sql_mode", "'ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'")
	setGlobal(t, db, "init_connect", "'SET NAMES latin1, sql_select_limit = 1, autocommit = 0'")

	s := open(t, db.Connection(shanghai))
	query := queryOf(t, s, "group")
	query.Where = "`key` = 1 || `unit ``price` = \"a\\\\\""
	require.Equal(t, []string{"1|🦊|2024-05-06T13:15:00Z|2", `2|a\|<null>|4`}, lines(t, s, query))
	db.Exec(t, "DELETE FROM `group` WHERE `key` = 1")
	require.Len(t, lines(t, s, query), 1)
}

func TestAViewsExpressionsHaveTheKindsThatWereDescribed(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (n INT, f FLOAT, b BIT(8), at TIMESTAMP NULL); INSERT INTO t VALUES (3, 0.5, 65, '2024-05-06 21:15:00');
		CREATE VIEW v AS SELECT COUNT(*) a, SUM(n) b, MAX(f) c, AVG(f) d, MAX(b) e, MAX(at) f, MAX(DATE(at)) g, NULL h,
			MAX(n > 1) i FROM t`)
	s := open(t, db.Connection(shanghai))
	require.Equal(t, []string{"1|3|0.5|0.5|65|2024-05-06T21:15:00Z|2024-05-07|<null>|1"}, lines(t, s, queryOf(t, s, "v")))
}
