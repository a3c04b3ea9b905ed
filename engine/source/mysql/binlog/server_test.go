package binlog_test

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/source/mysql/binlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/binlogtest"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
)

const oneRow = "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (0, '')"

func (s *stream) throughProxy() *faultproxy.TCP {
	proxy := faultproxy.NewTCP(s.Server.Addr())
	s.Cleanup(proxy.Close)
	_, port, _ := net.SplitHostPort(proxy.Addr())
	s.request.Source.Port, _ = strconv.Atoi(port)
	return proxy
}

func ownServer(t *testing.T, flags ...string) *mysqltest.Server {
	server, err := mysqltest.Start(mysqltest.Options{Flags: append(mysqltest.BinlogFlags[:4:4], flags...)})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

func TestATransactionIsCutTwice(t *testing.T) {
	s := newStream(t, sharedServer(t), oneRow)
	proxy := s.throughProxy()
	s.sync()
	s.reader.Stop()
	s.Exec(t, "INSERT INTO t SELECT n, REPEAT('v', 200) FROM "+mysqltest.Numbers(5000))
	for _, bytes := range []int64{200_000, 400_000} {
		proxy.CutAfter(bytes)
		err := binlog.Follow(t.Context(), source.LogRequest{
			Connection: s.request.Source.WithDefaults(), Checkpoint: s.reader.Checkpoint(), Now: time.Now,
			Subscriptions: []source.Subscription{source.Subscribe(s.request.Job, spec.TableName{Table: "t"}, s.request.Source)},
			Store:         func(source.LogBatch) error { return errors.New("a checkpoint was stored inside the transaction") },
		})
		require.True(t, fault.IsTransient(err), err)
	}
	require.Equal(t, "5000", s.sync())
	s.verify()
}

// testSlowCommit has the first load begin while a row is in the log and not yet committed.
func testSlowCommit(t *testing.T, server *mysqltest.Server) {
	s := newStream(t, server, oneRow)
	slow, quick := "sync_binlog = 1, GLOBAL binlog_group_commit_sync_delay = 1000000", "sync_binlog = 0, GLOBAL binlog_group_commit_sync_delay = 0"
	if server.Flavor == mysqltest.MariaDB {
		slow, quick = "binlog_commit_wait_count = 9, GLOBAL binlog_commit_wait_usec = 1000000", "binlog_commit_wait_count = 0"
	}
	s.Exec(t, "SET GLOBAL "+slow)
	defer s.Exec(t, "SET GLOBAL "+quick)
	var inserting sync.WaitGroup
	inserting.Go(func() {
		_, err := s.DB.Exec("INSERT INTO t VALUES (7, '')")
		assert.NoError(t, err)
	})
	time.Sleep(200 * time.Millisecond)
	require.Equal(t, "all", s.sync())
	inserting.Wait()
	s.sync()
	require.Equal(t, []string{"0", "7"}, s.rows("id"))
}

func TestALoadBeginsDuringASlowCommit(t *testing.T) { testSlowCommit(t, sharedServer(t)) }

func TestAServerWithoutGTIDsLosesItsLogAndIsReplaced(t *testing.T) {
	t.Parallel()
	server := ownServer(t)
	testSlowCommit(t, server)
	s := newStream(t, server, oneRow)
	proxy := s.throughProxy()
	s.sync()
	next := 0
	// goesOn checks that a row which the reader could not see arrives, and that it then reads by key again.
	goesOn := func(after string) {
		t.Helper()
		require.Equal(t, "all", s.sync(), after)
		next++
		s.Exec(t, "INSERT INTO t VALUES (?, '')", next)
		require.Equal(t, "1", s.sync(), after)
		s.verify()
	}

	s.reader.Stop()
	s.Exec(t, "UPDATE t SET v = 'purged'; FLUSH LOGS; FLUSH LOGS")
	require.Eventually(t, func() bool {
		// The server keeps a file until the last reader's thread has noticed that it is gone.
		_, err := s.DB.Exec("FLUSH LOGS; PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY")
		_, stillThere := s.DB.Exec("SHOW BINLOG EVENTS IN 'binlog.000001' LIMIT 1")
		return err == nil && stillThere != nil
	}, time.Minute, 50*time.Millisecond)
	goesOn("a purge")

	require.NoError(t, server.Restart())
	require.Eventually(t, func() bool { return s.DB.Ping() == nil }, time.Minute, 10*time.Millisecond)
	s.session("SET sql_log_bin = 0; UPDATE t SET v = 'restarted'")
	goesOn("a restart")

	other, err := sharedServer(t).Database(s.request.Source.Database)
	require.NoError(t, err)
	defer other.DB.Close()
	other.AllowBinlog(t)
	other.Exec(t, oneRow+"; INSERT INTO t SELECT n + 100, 'other' FROM "+mysqltest.Numbers(110))
	before, err := mysql.OpenLog(s.request.Source.WithDefaults())
	require.NoError(t, err)
	defer before.Close()
	status, err := before.LogStatus(t.Context())
	require.NoError(t, err)
	proxy.Redirect(other.Server.Addr())
	_, err = before.AwaitCommits(t.Context(), status)
	require.NoError(t, err, "it must not wait for the other server to reach this one's place")
	s.Database = other
	goesOn("a failover")
	require.Len(t, s.rows("id"), 112)
}

func binlogStep(t *testing.T, connection spec.Connection) probe.Step {
	report := mysql.Test(t.Context(), connection.WithDefaults())
	require.NoError(t, report.Err())
	return report.Steps[len(report.Steps)-1]
}

func TestAUserWithoutTheGrantsIsToldWhatToAskFor(t *testing.T) {
	t.Parallel()
	s := newStream(t, sharedServer(t), oneRow)
	for _, grant := range []string{"SLAVE", "CLIENT"} {
		s.Exec(t, fmt.Sprintf("REVOKE REPLICATION %s ON *.* FROM `%s`", grant, s.request.Source.Database))
		reader := &binlogtest.Reader{Connection: s.request.Source, Job: s.request.Job}
		_, err := reader.Waiting(t)
		require.True(t, fault.Is(err, fault.Permission), "%s: %v", grant, err)
		step := binlogStep(t, s.request.Source)
		require.Contains(t, step.Result.String(), "may not read the binlog")
		require.Contains(t, fault.From(err).Fix.String(), step.Statement)
		s.Exec(t, step.Statement)
		require.Contains(t, binlogStep(t, s.request.Source).Result.String(), "can be followed")
	}
}

func TestALogThatLacksChangesIsRefused(t *testing.T) {
	t.Parallel()
	s := newStream(t, ownServer(t, "--binlog-do-db=other", "--log-slave-updates=OFF"), oneRow)
	for _, want := range []string{"out of its binlog", "is a replica that does not log"} {
		_, err := (&binlogtest.Reader{Connection: s.request.Source, Job: s.request.Job}).Waiting(t)
		require.ErrorContains(t, err, want)
		require.Contains(t, binlogStep(t, s.request.Source).Result.String(), want)
		s.Exec(t, "SET GLOBAL read_only = ON")
	}
}

func TestAnotherWritersRowIsFoundEvenWithANewRowIndex(t *testing.T) {
	t.Parallel()
	s := newStream(t, sharedServer(t), oneRow)
	s.sync()
	s.project.Exec(t, "INSERT INTO ods VALUES (9, 'theirs');")
	s.request.IndexDir = t.TempDir()
	s.Exec(t, "INSERT INTO t VALUES (1, '')")
	require.Equal(t, "all", s.sync())
	require.Equal(t, []string{"0", "1"}, s.rows("id"))

	s.request.IndexDir = t.TempDir()
	s.Exec(t, "INSERT INTO t VALUES (2, '')")
	require.Equal(t, "1", s.sync(), "another worker's own writes are no cause")
}

func TestARejectedChangeIsToldOfUntilEveryRowIsCompared(t *testing.T) {
	t.Parallel()
	s := newStream(t, sharedServer(t), "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, '1'), (2, '2')")
	s.request.Job.MaxRejects, s.request.Job.Source.Columns = 5, []spec.Column{{Name: "id"}, {Name: "v", Type: "BIGINT"}}
	s.sync()
	s.Exec(t, "UPDATE t SET v = 'oops' WHERE id = 1")
	s.sync()
	s.Exec(t, "UPDATE t SET v = '3' WHERE id = 2")
	s.sync()
	require.Contains(t, fmt.Sprint(s.last.Notices), "rejected")
}

// mysqlWithoutGTIDs never starts MariaDB, which tells the position of its last commit.
func mysqlWithoutGTIDs(t *testing.T) *mysqltest.Server {
	options := mysqltest.Options{Flags: mysqltest.BinlogFlags}
	if sharedServer(t).Flavor == mysqltest.MariaDB {
		options.Flavor = mysqltest.MySQL
	}
	server, err := mysqltest.Start(options)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

// Semi-synchronous replication with no replica keeps a transaction in the log, and uncommitted, for as long as the test likes.
func TestWithoutGTIDsNoCommitIsTooSlow(t *testing.T) {
	t.Parallel()
	s := newStream(t, mysqlWithoutGTIDs(t), oneRow)
	s.sync()
	s.Exec(t, "INSTALL PLUGIN rpl_semi_sync_master SONAME 'semisync_master.so'")
	s.Exec(t, "SET GLOBAL rpl_semi_sync_master_timeout = 600000, GLOBAL rpl_semi_sync_master_enabled = ON")
	before := s.reader.Checkpoint()
	var updating sync.WaitGroup
	updating.Go(func() {
		_, err := s.DB.Exec("UPDATE t SET v = 'slow'")
		assert.NoError(t, err)
	})
	require.Eventually(t, s.reader.HasChanges, time.Minute, 50*time.Millisecond)
	s.reader.Loaded() // by a run that saw the old value
	assert.Equal(t, before, s.reader.Checkpoint())
	s.Exec(t, "SET GLOBAL rpl_semi_sync_master_enabled = OFF")
	updating.Wait()
	s.sync()
	require.Equal(t, []string{"slow"}, s.rows("v"))
}

func TestWithoutGTIDsALongTransactionDoesNotStallAStream(t *testing.T) {
	t.Parallel()
	s := newStream(t, mysqlWithoutGTIDs(t), oneRow+"; CREATE TABLE other (id INT PRIMARY KEY)")
	s.sync()
	// The server counts this session among its running commits, as it does a replica's applier.
	long, err := s.DB.Conn(t.Context())
	require.NoError(t, err)
	defer long.Close()
	_, err = long.ExecContext(t.Context(), "SET gtid_next = 'ANONYMOUS'; BEGIN; INSERT INTO other VALUES (1)")
	require.NoError(t, err)

	s.Exec(t, "UPDATE t SET v = 'last in the log'")
	require.Eventually(t, s.reader.HasChanges, time.Minute, 50*time.Millisecond)
	s.Exec(t, "INSERT INTO other VALUES (2)")
	s.sync()
	require.Equal(t, []string{"last in the log"}, s.rows("v"))
	require.Equal(t, "nothing", s.sync())
}
