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

// LogRequest asks for one server's log of changes to be followed.
type LogRequest struct {
	Connection    spec.Connection
	Subscriptions []Subscription
	Checkpoint    Checkpoint
	// Interval is the pause after the log has been read to its end.
	Interval time.Duration
	// Now is the clock of LogBatch.Through.
	Now func() time.Time
	// Store is called for each batch, even an empty one.
	Store func(LogBatch) error
}

// Subscription asks for the changes of one table.
type Subscription struct {
	// Table has its database.
	Table spec.TableName
	// Key defaults to the table's own.
	Key []string
	// Rules keep the values of a hidden column from being taken, even as a key.
	Rules policy.Rules
	// IsNew is set if the table's changes up to the checkpoint have not been stored.
	IsNew bool
}

// Subscribe returns the subscription to one of a job's tables, which a connection reaches.
func Subscribe(job spec.Job, table spec.TableName, connection spec.Connection) Subscription {
	return Subscription{
		Table: spec.TableName{Database: cmp.Or(table.Database, connection.Database), Table: table.Table},
		Key:   slices.DeleteFunc(slices.Clone(job.Key), func(name string) bool { return strings.EqualFold(name, job.Source.ShardColumn) }),
		Rules: policy.For(job.Source).With(connection).In(table.Table),
	}
}

// Checkpoint is a place between two transactions, from which a reader goes on. The zero Checkpoint is the log's end.
//
// It holds no GTIDs. They would let a reader go on at another server, but that one may lack transactions which the last
// had, so its tables must be compared in any case.
type Checkpoint struct {
	Server string `json:"server"`
	File   string `json:"file"`
	Offset uint32 `json:"offset"`
	// Created is when the file was begun. It tells the file from one of the same name after a reset or a restore.
	Created uint32 `json:"created"`
}

// LogBatch is the changes up to a checkpoint, all of which SELECT can see. The two must be stored together.
type LogBatch struct {
	Checkpoint Checkpoint
	// Changes has an element for each subscription.
	Changes []LoggedChanges
	// Through is a time before which nothing else was committed. It is zero if the log has more to be read.
	Through time.Time
}

// LoggedChanges are those of one subscription.
type LoggedChanges struct {
	// Rows counts the changed rows that the log had.
	Rows int64
	// All, if it is set, is why any row may have changed. There are then no Keys.
	All        i18n.Text
	KeyColumns []string
	Keys       PackedKeys
	// Fault is set if the server does not log the table.
	Fault *fault.Error
}

// TooManyChanges is why a table with very many changed keys is compared in full.
func TooManyChanges() i18n.Text {
	return i18n.New("Too many changes were waiting to look each one up, so it compares every row.")
}
