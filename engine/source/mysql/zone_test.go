package mysql_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

// timesDatabase has a time on a summer night, and both occurrences of the hour that Chicago repeats in November.
func timesDatabase(t *testing.T) *mysqltest.Database {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP(3) NULL, made INT, born DATE, KEY (at));
		INSERT INTO t VALUES (1, '2024-07-15 05:30:00.25', 1721021400, '1988-07-15'), (2, '2024-11-03 06:30:00', 1730615400, NULL),
			(3, '2024-11-03 07:30:00', 1730619000, NULL), (4, 0, 0, NULL), (5, NULL, NULL, NULL);
		CREATE VIEW plain AS SELECT id, at, born, RAND() luck FROM t;
		CREATE VIEW walls AS SELECT id, born, FROM_UNIXTIME(made) wall FROM t;
		CREATE VIEW deeper AS SELECT wall FROM walls;
		CREATE VIEW days AS SELECT id, at, DATE(at) day FROM t;
		CREATE VIEW chosen AS SELECT id FROM t WHERE at >= '2024-07-15';
		CREATE VIEW latest AS SELECT id, MAX(at) at FROM t GROUP BY id;
		CREATE TABLE virt (id INT PRIMARY KEY, made INT, wall DATETIME AS (FROM_UNIXTIME(made)) VIRTUAL);
		INSERT INTO virt (id, made) VALUES (1, 1721021400)`)
	return db
}

// requireRefused checks that both a run and a preview of the job are refused with the given words.
func requireRefused(t *testing.T, connection spec.Connection, job spec.Source, words ...string) {
	t.Helper()
	s, query := selectFrom(t, connection, job)
	_, splitErr := s.Split(t.Context(), query, 1)
	_, sampleErr := s.Sample(t.Context(), query, 10)
	for _, want := range words {
		requireFault(t, splitErr, fault.Invalid, want)
		requireFault(t, sampleErr, fault.Invalid, want)
	}
}

func TestTimesThatAViewWouldGetWrongAreRefused(t *testing.T) {
	db := timesDatabase(t)
	denver := db.Connection("America/Denver")
	db.Exec(t, "INSERT INTO t VALUES (6, '2024-07-15 06:30:00', 1721025000, NULL)")
	for _, grant := range []string{"GRANT SHOW VIEW ON " + db.Name + ".* TO ", "REVOKE SHOW VIEW ON " + db.Name + ".* FROM "} {
		db.Exec(t, grant+db.Name)
		for table, column := range map[string]string{"walls": "wall", "deeper": "wall", "chosen": "id", "virt": "wall"} {
			requireRefused(t, denver, spec.Source{Table: table}, "works out "+column+" of "+table, "at -07:00", "mysql_tzinfo_to_sql")
		}
		requireRefused(t, denver, spec.Source{Table: "days"}, "works out day of days")
		requireRefused(t, denver, spec.Source{Query: "SELECT t.at, w.wall FROM t JOIN walls w USING (id)"}, "works out wall of")

		own := spec.Source{Table: "plain", Where: "DATE(at) = '2024-07-15' AND at < NOW()", Computed: map[string]string{"h": "HOUR(at)"}}
		require.Regexp(t, `^6\|2024-07-15T06:30:00Z\|<null>\|0\.\d+\|0$`, jobLines(t, denver, own)[0])
		require.Len(t, jobLines(t, denver, spec.Source{Table: "latest"}), 6)
		require.Len(t, jobLines(t, denver, spec.Source{Table: "walls", Exclude: []string{"walls.wall"}}), 6)
		require.Equal(t, []string{"0"}, jobLines(t, denver, spec.Source{Query: "SELECT HOUR(at) FROM latest WHERE id = 6"}))
		require.Contains(t, jobLines(t, db.Connection("-07:00"), spec.Source{Table: "deeper"}), "2024-07-14 23:30:00")
	}
}

func TestAFilterMeansTheZoneOnAViewThatTheServerWorksOutFirst(t *testing.T) {
	db := timesDatabase(t)
	for _, job := range []spec.Source{
		{Table: "latest", Where: "DATE(at) = '2024-07-15'"},
		{Query: "SELECT id, at FROM t GROUP BY id, at HAVING DATE(at) = '2024-07-15'"},
		{Query: "SELECT id, at FROM t WHERE DATE(at) = '2024-07-15' AND at IN (SELECT MAX(at) FROM t GROUP BY id)"},
	} {
		require.Equal(t, []string{"1|2024-07-15T05:30:00.25Z"}, jobLines(t, db.Connection("America/Winnipeg"), job), job)
	}
}

func TestAZoneThatHasStoppedChangingRefusesOnlyTimesFromBefore(t *testing.T) {
	db := timesDatabase(t)
	job := spec.Source{Table: "walls"}
	require.Contains(t, jobLines(t, db.Connection(shanghai), job), "1|1988-07-15|2024-07-15 13:30:00")
	require.Contains(t, jobLines(t, db.Connection("Asia/Singapore"), job), "1|1988-07-15|2024-07-15 13:30:00")
	db.Exec(t, "INSERT INTO t (id, made) VALUES (6, UNIX_TIMESTAMP('1988-07-15'))")
	requireRefused(t, db.Connection(shanghai), job, "works out wall of walls", "mysql_tzinfo_to_sql")

	job.Where = "id < 6"
	require.Len(t, jobLines(t, db.Connection(shanghai), job), 5)
	s, query := selectFrom(t, db.Connection(shanghai), spec.Source{Table: "walls"})
	query.KeyColumns, query.Keys = []string{"id"}, [][]string{{"1"}}
	_, err := s.Split(t.Context(), query, 1)
	require.NoError(t, err)
}

func TestAZoneThatHasStoppedChangingRefusesNumbersMadeOfTimesFromBefore(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, made BIGINT, wall DATETIME, born DATE, h INT AS (HOUR(at)) VIRTUAL);
		INSERT INTO t (id, at, made, wall, born) VALUES (1, '2024-07-15 05:30:00', 1721021400000, '2024-07-15', '1988-07-15'),
			(2, '1988-01-15 05:30:00', 0, NULL, NULL);
		CREATE VIEW hours AS SELECT id, born, HOUR(at) h FROM t;
		CREATE VIEW beside AS SELECT id, at, HOUR(at) h FROM t;
		CREATE VIEW texts AS SELECT DATE_FORMAT(at, '%H:%i') h FROM t;
		CREATE VIEW counted AS SELECT COUNT(*) h FROM t WHERE HOUR(at) = 14;
		CREATE VIEW renamed AS SELECT HOUR(FROM_UNIXTIME(d.seconds)) h FROM (SELECT made DIV 1000 seconds FROM t) d;
		CREATE VIEW stamps AS SELECT UNIX_TIMESTAMP(wall) stamp FROM t;
		CREATE VIEW deeper AS SELECT stamp h FROM stamps`)
	connection, tables := db.Connection(shanghai), []string{"t", "hours", "beside", "texts", "counted", "renamed", "deeper"}
	split := func(job spec.Source) error {
		s, query := selectFrom(t, connection, job)
		_, err := s.Split(t.Context(), query, 1)
		return err
	}
	for _, table := range tables {
		require.NoError(t, split(spec.Source{Table: table}), table)
	}
	db.Exec(t, "INSERT INTO t (id, at, made, wall) VALUES (3, '1988-07-15 05:30:00', 584947800000, '1988-07-15 14:30:00')")
	for _, table := range tables {
		requireFault(t, split(spec.Source{Table: table}), fault.Invalid, "works out h of "+table)
	}
	requireFault(t, split(spec.Source{Query: "SELECT h FROM hours"}), fault.Invalid, "works out h of")
	require.Contains(t, jobLines(t, connection, spec.Source{Query: "SELECT id, HOUR(at) FROM beside"}), "3|14")

	db.Exec(t, "REVOKE SHOW VIEW ON "+db.Name+".* FROM "+db.Name)
	requireFault(t, split(spec.Source{Table: "beside"}), fault.Invalid, "works out h of beside")
	db.Exec(t, "DELETE FROM t WHERE id = 3")
	require.NoError(t, split(spec.Source{Table: "beside"}))
}

func TestTodaysSecondsAreNotTakenForMillisecondsOf1970(t *testing.T) {
	db := mysqltest.NewDatabase(t)
	db.Exec(t, `CREATE TABLE t (made BIGINT); INSERT INTO t VALUES (1721019600);
		CREATE VIEW hours AS SELECT HOUR(FROM_UNIXTIME(made)) h FROM t`)
	// Singapore was half an hour behind until 1982.
	s, query := selectFrom(t, db.Connection("Asia/Singapore"), spec.Source{Table: "hours"})
	_, err := s.Split(t.Context(), query, 1)
	require.NoError(t, err)
	db.Exec(t, "INSERT INTO t VALUES (332485200)")
	_, err = s.Split(t.Context(), query, 1)
	requireFault(t, err, fault.Invalid, "works out h of hours")
}

func TestAViewWorksOutTimesInTheZoneIfTheServerKnowsIt(t *testing.T) {
	db := timesDatabase(t)
	chicago := db.Connection("America/Chicago")
	loadZone(t, db, chicago.Zone())
	walls := []string{"1969-12-31 18:00:00", "2024-07-15 00:30:00", "2024-11-03 01:30:00", "2024-11-03 01:30:00", "<null>"}
	require.Equal(t, walls, jobLines(t, chicago, spec.Source{Table: "deeper"}))
	require.Equal(t, walls, jobLines(t, chicago, spec.Source{Query: "SELECT wall FROM walls"}))
	require.Equal(t, []string{"1|1721021400|2024-07-15 00:30:00"}, jobLines(t, chicago, spec.Source{Table: "virt"}))
	require.Subset(t, jobLines(t, chicago, spec.Source{Table: "latest"}), []string{"2|2024-11-03T06:30:00Z", "3|2024-11-03T07:30:00Z"})

	db.Exec(t, "INSERT INTO t (id, at) VALUES (6, '2024-07-15 04:30:00')")
	requireRefused(t, chicago, spec.Source{Table: "days"}, "works out day of", "reads a TIMESTAMP exactly")
	require.Subset(t, jobLines(t, chicago, spec.Source{Query: "SELECT id, day FROM days"}), []string{"1|2024-07-15", "6|2024-07-14"})
	computed := spec.Source{Table: "days", Exclude: []string{"day"}, Computed: map[string]string{"own": "DATE(at)"}}
	require.Subset(t, jobLines(t, chicago, computed),
		[]string{"1|2024-07-15T05:30:00.25Z|2024-07-15", "3|2024-11-03T07:30:00Z|2024-11-03", "6|2024-07-15T04:30:00Z|2024-07-14"})
}

// loadZone adds one zone to the server's zone tables, with its changes of offset up to two years from now.
func loadZone(t *testing.T, db *mysqltest.Database, zone *time.Location) {
	db.Exec(t, "INSERT IGNORE INTO mysql.time_zone VALUES (1, 'N'); INSERT IGNORE INTO mysql.time_zone_name VALUES (?, 1)", zone.String())
	for at := time.Unix(0, 0).In(zone); at.Before(time.Now().AddDate(2, 0, 0)); _, at = at.Add(48 * time.Hour).ZoneBounds() {
		abbreviation, offset := at.Zone()
		db.Exec(t, "INSERT IGNORE INTO mysql.time_zone_transition_type VALUES (1, ?, ?, ?, ?); INSERT IGNORE INTO mysql.time_zone_transition VALUES (1, ?, ?)",
			at.IsDST(), offset, at.IsDST(), abbreviation, at.Unix(), at.IsDST())
	}
	// A server that started with empty zone tables may never look at them again.
	require.NoError(t, db.Server.Restart())
}
