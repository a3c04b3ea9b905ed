package source

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// LogRequest asks a driver to follow one server's change log, such as MySQL's binlog.
type LogRequest struct {
	Connection    spec.Connection
	Subscriptions []Subscription
	Checkpoint    Checkpoint
	// Interval is the pause after the log has been read to its end.
	Interval time.Duration
	// Now supplies the time for LogBatch.Through.
	Now func() time.Time
	// Store is called for each batch, even an empty one.
	Store func(LogBatch) error
}

// Subscription asks for the changes of one table.
type Subscription struct {
	// Table always includes its database.
	Table spec.TableName
	// Key lists the key columns to report. If it is empty, the table's own key is used.
	Key []string
	// Rules (exclude, mask and protect) stop the values of an excluded or protected column from being read, even if the column is part
	// of the key.
	Rules policy.Rules
	// IsNew is set if the table was not followed before the checkpoint, and so needs one full comparison.
	IsNew bool
}

// Subscribe returns the subscription for one of a job's tables on a connection.
func Subscribe(job spec.Job, table spec.TableName, connection spec.Connection) Subscription {
	return Subscription{
		Table: spec.TableName{Database: cmp.Or(table.Database, connection.Database), Table: table.Table},
		Key:   slices.DeleteFunc(slices.Clone(job.Key), func(name string) bool { return strings.EqualFold(name, job.Source.ShardColumn) }),
		Rules: policy.For(job.Source).With(connection).In(table.Table),
	}
}

// Checkpoint is a binlog position between two transactions, from which a reader resumes. The zero value means the log's end.
//
// It holds no GTIDs. They would allow resuming on another server after a failover, but that server may lack some transactions, so
// its tables must be compared in full anyway.
type Checkpoint struct {
	Server string `json:"server"`
	File   string `json:"file"`
	Offset uint32 `json:"offset"`
	// Created is the binlog file's creation time. It distinguishes the file from one of the same name after a reset or a restore.
	Created uint32 `json:"created"`
}

// LogBatch holds the changes up to a checkpoint. All of them are visible to SELECT. Store the changes and the checkpoint in one
// transaction.
type LogBatch struct {
	Checkpoint Checkpoint
	// Changes has an element for each subscription.
	Changes []LoggedChanges
	// Through is a time up to which every commit has been reported. It is zero if the reader has not yet reached the log's end.
	Through time.Time
}

// LoggedChanges holds the changes of one subscription in one batch.
type LoggedChanges struct {
	// Rows counts the changed rows that the log had.
	Rows int64
	// All, if set, means that any row may have changed, and gives the reason. Keys is then empty.
	All        i18n.Text
	KeyColumns []string
	Keys       PackedKeys
	// Fault is set if the server does not log the table.
	Fault *fault.Error
}

// TooManyChanges is the reason given when a table has so many changed keys that it is compared in full.
func TooManyChanges() i18n.Text {
	return i18n.New("Too many changes were waiting to look each one up, so it compares every row.")
}
