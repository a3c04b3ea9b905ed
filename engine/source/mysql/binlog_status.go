package mysql

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/source/sqlsource"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// Log asks a server what the reader of its binlog needs to know: where the log ends, what is committed, and what its tables are.
type Log struct{ client *client }

// OpenLog validates the settings. It does not connect until the first query.
func OpenLog(connection spec.Connection) (*Log, error) {
	client, _, err := newClient(connection, new(sqlsource.DefaultSettings()))
	return &Log{client}, err
}

// Close closes the sessions.
func (l *Log) Close() error { return l.client.pool.Close() }

// LogStatus holds a server's binlog settings, and the position at which its binlog now ends.
type LogStatus struct {
	// Server identifies the server, so that a failover behind the same address is noticed.
	Server string
	File   string
	Offset uint64
	// MariaDB is set for a MariaDB server. FoldsNames is set if table names are case-insensitive.
	MariaDB, FoldsNames bool
	// Encrypted is set if the session that read the status uses TLS.
	Encrypted bool
	// CommitsInOrder is set if transactions become visible in the order of the log.
	CommitsInOrder bool

	format        string
	retention     time.Duration
	only, ignored []string
}

// Logs reports whether the server's filters let a database's changes into the log.
func (l LogStatus) Logs(database string) bool {
	if len(l.only) > 0 {
		return slices.Contains(l.only, database)
	}
	return !slices.Contains(l.ignored, database)
}

// ErrNotLogged is the fault of a database that the server's filters keep out of its log.
func ErrNotLogged(database string) *fault.Error {
	return fault.New(fault.Invalid, "The server leaves the database %s out of its binlog.", database).
		WithFix("Ask the database's administrator to change %s.", "binlog-do-db / binlog-ignore-db")
}

// ErrMayNotReplicate is the fault of a user who lacks the grants for reading the log.
func (l *Log) ErrMayNotReplicate() *fault.Error {
	return fault.New(fault.Permission, "The user %s may not read the binlog.", l.client.connection.User).
		WithFix("Ask the database's administrator to run: %s", l.replicationGrant())
}

func (l *Log) replicationGrant() string {
	return "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + l.client.faults().account() + ";"
}

// LogStatus reads the binlog's status. It fails if the server keeps no binlog, or is a replica that does not log what it applies.
func (l *Log) LogStatus(ctx context.Context) (LogStatus, error) {
	set, err := l.client.named(ctx, "SHOW GLOBAL VARIABLES", "version", "server_uuid", "server_id", "hostname", "port", "log_bin",
		"binlog_format", "binlog_order_commits", "lower_case_table_names", "log_slave_updates", "log_replica_updates",
		"binlog_expire_logs_seconds", "expire_logs_days", "read_only")
	if err != nil {
		return LogStatus{}, err
	}
	if set["log_bin"] != "ON" {
		return LogStatus{}, fault.New(fault.Invalid, "The server keeps no binlog.").
			WithFix("Ask the database's administrator to turn on log_bin, or on PolarDB loose_polar_log_bin.")
	}
	skipsReplicatedChanges := cmp.Or(set["log_replica_updates"], set["log_slave_updates"]) == "OFF"
	if skipsReplicatedChanges && (set["read_only"] != "OFF" || l.isReplica(ctx)) {
		return LogStatus{}, fault.New(fault.Invalid, "The server is a replica that does not log the changes which it applies.").
			WithFix("Connect to the primary, or ask the database's administrator to turn on log_slave_updates.")
	}
	session, err := l.client.named(ctx, "SHOW SESSION STATUS", "Ssl_version")
	if err != nil {
		return LogStatus{}, err
	}
	seconds := cmp.Or(parseCount(set["binlog_expire_logs_seconds"]), parseCount(set["expire_logs_days"])*24*60*60)
	status := LogStatus{
		Server:         strings.Join([]string{set["server_uuid"], set["server_id"], set["hostname"], set["port"]}, " "),
		MariaDB:        strings.Contains(set["version"], "MariaDB"),
		FoldsNames:     set["lower_case_table_names"] != "0",
		Encrypted:      session["ssl_version"] != "",
		CommitsInOrder: set["binlog_order_commits"] != "OFF",
		format:         set["binlog_format"], retention: time.Duration(seconds) * time.Second,
	}
	return status, l.findLogEnd(ctx, &status, set["version"])
}

func (l *Log) isReplica(ctx context.Context) bool {
	rows, err := l.client.ask(ctx, statement{sql: "SHOW REPLICA STATUS"})
	if err != nil {
		rows, _ = l.client.ask(ctx, statement{sql: "SHOW SLAVE STATUS"})
	}
	return len(rows) > 0
}

func (l *Log) findLogEnd(ctx context.Context, status *LogStatus, version string) error {
	show := "SHOW BINARY LOG STATUS"
	if status.MariaDB || beforeBinaryLogStatus.MatchString(version) {
		show = "SHOW MASTER STATUS"
	}
	rows, err := l.client.ask(ctx, statement{sql: show})
	err = l.client.explain(ctx, err, spec.TableName{})
	if fault.Is(err, fault.Permission) || (err == nil && len(rows) == 0) {
		return l.ErrMayNotReplicate()
	} else if err != nil {
		return err
	}
	list := func(column string) []string {
		return strings.FieldsFunc(rows[0].get(column), func(r rune) bool { return r == ',' })
	}
	status.File, status.Offset = rows[0].get("File"), uint64(parseCount(rows[0].get("Position"))) //nolint:gosec // never negative
	status.only, status.ignored = list("Binlog_Do_DB"), list("Binlog_Ignore_DB")
	return nil
}

var (
	beforeBinaryLogStatus = regexp.MustCompile(`^(5\.|8\.[01]\.)`)
	// ownedGTID matches one entry of gtid_owned: a transaction's number, and the id of its thread.
	ownedGTID = regexp.MustCompile(`\d+#\d+`)
)

// commitPoll is the interval at which a server is asked whether its logged transactions have been committed.
var commitPoll = retry.Between(20*time.Millisecond, 200*time.Millisecond)

// AwaitCommits waits until SELECT sees the transactions that were in the log when the status was taken. A server logs a transaction
// before it commits it, so a row that is read immediately may still have its old values.
//
// MySQL does not say which transactions without a GTID are under way, so they cannot be awaited. anonymous is their number.
func (l *Log) AwaitCommits(ctx context.Context, status LogStatus) (anonymous int, err error) {
	if status.MariaDB {
		return 0, retry.Poll(ctx, commitPoll, func() (bool, error) { return l.hasCommitted(ctx, status) })
	}
	if err := l.awaitOwnedGTIDs(ctx); err != nil {
		return 0, err
	}
	counted, err := l.client.named(ctx, "SHOW GLOBAL STATUS", "Ongoing_anonymous_transaction_count")
	return int(parseCount(counted["ongoing_anonymous_transaction_count"])), err
}

// hasCommitted reports whether MariaDB has committed everything up to a binlog position. It also returns true after a failover or
// a reset of the binlog, when that position would never be reached.
func (l *Log) hasCommitted(ctx context.Context, status LogStatus) (bool, error) {
	last, err := l.client.named(ctx, "SHOW SESSION STATUS", "Binlog_snapshot_file", "Binlog_snapshot_position")
	offset, _ := strconv.ParseUint(last["binlog_snapshot_position"], 10, 64)
	if committed := (LogStatus{File: last["binlog_snapshot_file"], Offset: offset}); err != nil || committed.HasReached(status) {
		return true, err
	}
	now, err := l.LogStatus(ctx)
	return now.Server != status.Server || !now.HasReached(status), err
}

func (l *Log) awaitOwnedGTIDs(ctx context.Context) error {
	var awaited []string
	return retry.Poll(ctx, commitPoll, func() (bool, error) {
		text, err := l.client.askOne(ctx, "SELECT @@global.gtid_owned")
		owned := ownedGTID.FindAllString(text, -1)
		if awaited == nil {
			awaited = owned
		}
		awaited = slices.DeleteFunc(slices.Clone(awaited), func(gtid string) bool { return !slices.Contains(owned, gtid) })
		return len(awaited) == 0, l.client.explain(ctx, err, spec.TableName{})
	})
}

// HasReached reports whether this binlog position is at or after another. File names are compared by length first, because
// their number gains a digit after 999999.
func (l LogStatus) HasReached(other LogStatus) bool {
	return cmp.Or(cmp.Compare(len(l.File), len(other.File)), cmp.Compare(l.File, other.File), cmp.Compare(l.Offset, other.Offset)) >= 0
}
