package mysql_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// moment is a row that holds one time as a TIMESTAMP (at), a unix number (made) and the zone's wall clock (wall).
type moment struct {
	unix int64
	wall string
}

// momentsTable has a row for each half hour around the changes of clocks in several zones.
func momentsTable(t *testing.T, db *mysqltest.Database, zone *time.Location) []moment {
	var moments []moment
	var values []string
	for _, day := range []string{"1988-07-14", "2024-03-09", "2024-04-06", "2024-07-14", "2024-10-05", "2024-11-02"} {
		for i := range 120 {
			at := instant(day + "T00:00:00Z").Add(time.Duration(i) * 30 * time.Minute)
			moments = append(moments, moment{at.Unix(), at.In(zone).Format(time.DateTime)})
			values = append(values, fmt.Sprintf("(%d, FROM_UNIXTIME(%[1]d), %[1]d, '%s')", at.Unix(), at.In(zone).Format(time.DateTime)))
		}
	}
	db.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, made INT, wall DATETIME, KEY (at)); INSERT INTO t VALUES "+strings.Join(values, ","))
	return moments
}

func onDay(day string) func(moment) bool {
	return func(m moment) bool { return strings.HasPrefix(m.wall, day) }
}

func TestAFilterMeansTheConnectionsZoneWithoutZoneTables(t *testing.T) {
	always := func(moment) bool { return true }
	cases := map[string]func(moment) bool{
		"made >= UNIX_TIMESTAMP('20240310') AND made < UNIX_TIMESTAMP('20240311')":                       onDay("2024-03-10"),
		"made >= UNIX_TIMESTAMP(20240715) AND made < UNIX_TIMESTAMP(DATE '2024-07-15' + INTERVAL 1 DAY)": onDay("2024-07-15"),
		"at >= '2024-11-03' AND '2024-11-04 00:00:00' > (at)":                                            onDay("2024-11-03"),
		"at BETWEEN STR_TO_DATE('2024/04/07', '%Y/%m/%d') AND '2024-04-07 23:59:59.5'":                   onDay("2024-04-07"),
		"at >= '2024/10/06' AND at < 20241007":                                                           onDay("2024-10-06"),
		"DATE(at) = '1988-07-15'":                                                                        onDay("1988-07-15"),
		"at LIKE '2024-07-15%'":                                                                          onDay("2024-07-15"),
		"FROM_UNIXTIME(made, '%Y%m%d') = '20241103'":                                                     onDay("2024-11-03"),
		"at IN ('2024-07-15 12:00:00', NULL, '2024-03-09 22:00:00')": func(m moment) bool {
			return m.wall == "2024-07-15 12:00:00" || m.wall == "2024-03-09 22:00:00"
		},
		"at >= '2024-03-10 02:15:00'":                          func(m moment) bool { return m.wall >= "2024-03-10 02:15:00" },
		"CONCAT(at, FROM_UNIXTIME(made)) = CONCAT(wall, wall)": always,
		"HOUR(at) = 1": func(m moment) bool { return m.wall[11:13] == "01" },
		"at = wall AND FROM_UNIXTIME(made) = wall AND UNIX_TIMESTAMP(at) = made AND at = FROM_UNIXTIME(made)": always,
		"FROM_UNIXTIME(UNIX_TIMESTAMP(wall)) = wall AND at > 0 AND at <> '0000-00-00 00:00:00'":               always,
	}
	for _, name := range []string{newYork, shanghai, "Australia/Lord_Howe", "Pacific/Kiritimati", "+05:30"} {
		t.Run(name, func(t *testing.T) {
			db := mysqltest.NewDatabase(t)
			zone, err := spec.LoadZone(name)
			require.NoError(t, err)
			moments := momentsTable(t, db, zone)
			s := open(t, db.Connection(name))
			query := queryOf(t, s, "t", "id")
			for where, keep := range cases {
				var want []string
				for _, m := range moments {
					if keep(m) {
						want = append(want, fmt.Sprint(m.unix))
					}
				}
				query.Where = where
				require.NotEmpty(t, want, where)
				require.Equal(t, want, lines(t, s, query), where)
			}
		})
	}
}

// On most days of the year, either New York or Sydney is on daylight saving time.
func TestNowIsTheZonesWallClock(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL); INSERT INTO t VALUES (1, NOW())")
	for _, name := range []string{newYork, "Australia/Sydney"} {
		connection := db.Connection(name)
		s := open(t, connection)
		query := queryOf(t, s, "t", "id")
		query.Where = fmt.Sprintf(`ABS(TIMESTAMPDIFF(MINUTE, NOW(), '%s')) < 20 AND TIMESTAMP(CURDATE(), CURTIME()) = CURRENT_TIMESTAMP
			AND at BETWEEN NOW() - INTERVAL 20 MINUTE AND NOW() AND UNIX_TIMESTAMP(NOW()) = UNIX_TIMESTAMP()`,
			time.Now().In(connection.Zone()).Format(time.DateTime))
		require.Equal(t, []string{"1"}, lines(t, s, query), name)
	}
}

func TestZeroDatesPassAFilterAsTheyDoInMySQL(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, wall DATETIME); INSERT INTO t VALUES (1, 0, 0), (2, NULL, NULL), (3, NOW(), NOW())")
	s := open(t, db.Connection(newYork))
	query := queryOf(t, s, "t", "id")
	filters := []string{
		"at = 0", "YEAR(at) = 0", "DATE(at) < '2020-01-01'", "at <= wall AND id < 3", "UNIX_TIMESTAMP(wall) IS NULL", "at IS NULL",
	}
	for _, query.Where = range filters {
		require.Equal(t, direct(t, db, query.Where), strings.Join(lines(t, s, query), " "), query.Where)
	}
}

func TestNestedConversionsAreBounded(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (made INT)")
	s := open(t, db.Connection(newYork))
	query := queryOf(t, s, "t")
	query.Where = strings.Repeat("UNIX_TIMESTAMP(DATE(FROM_UNIXTIME(", 25) + "made" + strings.Repeat(")))", 25)
	requireFilterFault(t, s.Read(t.Context(), query, source.Range{}, discard), "too often")
}
