package binlog

import (
	"context"
	"slices"

	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/i18n"
)

// collector turns events into the changes of each subscription.
type collector struct {
	*tables
	subscribers []*subscriber
	// size counts the bytes of keys since the last batch.
	size int
	// logged counts the transactions that have been read.
	logged int
	// transaction is a counter for the current transaction, and touched lists the subscribers that it has changed.
	transaction int
	touched     []*subscriber
	// prepared holds the changes of each prepared but uncommitted XA transaction, by id. lastPrepared is the latest id.
	prepared     map[string]map[*subscriber]source.LoggedChanges
	lastPrepared string
}

// subscriber is a subscription with its changes since the last batch.
type subscriber struct {
	source.Subscription
	source.LoggedChanges
	// keysBefore is the length that Keys had when the current transaction first touched this subscriber.
	keysBefore int
	isTouched  bool
	// key is nil until the table's rows can be read.
	key *keyReader
}

func (s *subscriber) markAllRows(why i18n.Text) {
	if s.All.IsZero() {
		s.All, s.Keys, s.keysBefore = why, nil, 0
	}
}

// useKey sets the key columns for the keys that follow. If they change within a batch, the whole table is marked as changed.
func (s *subscriber) useKey(columns []string) {
	if len(s.Keys) > 0 && !slices.Equal(s.KeyColumns, columns) {
		s.markAllRows(altered(s.Table))
	}
	s.KeyColumns = columns
}

func newCollector(ctx context.Context, server *mysql.Log, wanted []source.Subscription, foldsNames bool) (*collector, error) {
	c := &collector{transaction: 1, prepared: map[string]map[*subscriber]source.LoggedChanges{}}
	for _, subscription := range wanted {
		c.subscribers = append(c.subscribers, &subscriber{Subscription: subscription})
	}
	c.tables = newTables(server, c.subscribers, foldsNames)
	return c, c.link(ctx)
}

func (c *collector) isFull() bool { return c.size > maxBatchBytes }

func (c *collector) take() (taken []source.LoggedChanges) {
	for _, s := range c.subscribers {
		taken, s.LoggedChanges = append(taken, s.LoggedChanges), source.LoggedChanges{}
	}
	c.size = 0
	c.begin()
	return taken
}

func (c *collector) begin() {
	for _, s := range c.touched {
		s.isTouched = false
	}
	c.transaction, c.touched = c.transaction+1, c.touched[:0]
}

func (c *collector) touch(s *subscriber) {
	if !s.isTouched {
		s.isTouched, s.keysBefore, c.touched = true, len(s.Keys), append(c.touched, s)
	}
}

func (c *collector) markAllTables(why i18n.Text) {
	for _, s := range c.subscribers {
		c.touch(s)
		s.markAllRows(why)
	}
}

// markAllRows marks a table for a full comparison, along with every table that a cascading foreign key can reach from it.
func (c *collector) markAllRows(t *table, why i18n.Text) {
	for _, reached := range t.withDescendants() {
		for _, s := range reached.subscribers {
			c.touch(s)
			s.markAllRows(why)
		}
	}
}

func (c *collector) collect(ctx context.Context, event *replication.BinlogEvent) error {
	switch body := event.Event.(type) {
	case *replication.RowsEvent:
		return c.collectRows(ctx, event.Header.EventType, body)
	case *replication.QueryEvent:
		return c.collectStatement(ctx, string(body.Schema), string(body.Query))
	case *replication.TransactionPayloadEvent:
		for _, inner := range body.Events {
			if err := c.collect(ctx, inner); err != nil {
				return err
			}
		}
	case *replication.GTIDEvent, *replication.GtidTaggedLogEvent, *replication.MariadbGTIDEvent:
		c.logged++
		c.begin()
	case *replication.ExecuteLoadQueryEvent:
		c.markAllTables(wroteByStatement())
	case *replication.FormatDescriptionEvent:
		// CreateTimestamp is set only in the first file after a restart. The server may have crashed, been restored or run
		// without a log.
		if body.CreateTimestamp != 0 {
			c.markAllTables(i18n.New("The server has been restarted, so it compares every row."))
			return c.forget(ctx, c.all()...)
		}
	case *replication.GenericEvent:
		c.collectOther(event.Header.EventType, body.Data)
	}
	return nil
}

func (c *collector) collectOther(kind replication.EventType, data []byte) {
	if kind == replication.INCIDENT_EVENT {
		c.markAllTables(i18n.New("The server reports that its binlog lacks some changes, so it compares every row."))
	}
	// No XA COMMIT follows a transaction that is committed in one phase.
	if isOnePhase := len(data) > 0 && data[0] != 0; kind == replication.XA_PREPARE_LOG_EVENT && isOnePhase {
		delete(c.prepared, c.lastPrepared)
	}
}

// prepare saves a copy of an XA transaction's changes, to report again at its commit. SELECT cannot see the rows before then.
func (c *collector) prepare(id string) {
	held := map[*subscriber]source.LoggedChanges{}
	for _, s := range c.touched {
		held[s] = source.LoggedChanges{All: s.All, KeyColumns: s.KeyColumns, Keys: slices.Clone(s.Keys[s.keysBefore:])}
	}
	c.prepared[id], c.lastPrepared = held, id
}

func (c *collector) commitPrepared(id string) {
	held, isKnown := c.prepared[id]
	delete(c.prepared, id)
	if !isKnown {
		c.markAllTables(i18n.New("An XA transaction was committed whose rows were logged before the reader began, so it compares every row."))
	}
	for s, changes := range held {
		if !changes.All.IsZero() {
			s.markAllRows(changes.All)
		} else if s.useKey(changes.KeyColumns); s.All.IsZero() {
			s.Keys = append(s.Keys, changes.Keys...)
			c.size += len(changes.Keys)
		}
	}
}

func (c *collector) collectRows(ctx context.Context, kind replication.EventType, event *replication.RowsEvent) error {
	t := c.find(string(event.Table.Schema), string(event.Table.Table))
	if t == nil {
		return nil
	}
	if err := c.describe(ctx, t, event.Table); err != nil {
		return err
	}
	for _, s := range t.subscribers {
		if t.rows != nil {
			s.useKey(s.key.names)
		}
	}
	if t.rows == nil || !t.rows.each(kind, event, func(before, after image) { c.collectRow(t, before, after) }) {
		c.markAllRows(t, i18n.New("The binlog's rows of %s do not match its columns, or cannot be decoded, so it compares every row.", t.name))
	}
	return nil
}

// collectRow records the keys of one changed row. before is nil for an insert, and after is nil for a delete.
func (c *collector) collectRow(t *table, before, after image) {
	for _, s := range t.subscribers {
		c.touch(s)
		s.Rows++
		if !s.All.IsZero() {
			continue
		}
		keys, ok := s.key.appendKeys(s.Keys, before, after)
		c.size += len(keys) - len(s.Keys)
		s.Keys = keys
		switch {
		case !ok:
			s.markAllRows(i18n.New("The binlog does not give the key of a changed row in a form that can be looked up, so it compares every row."))
		case len(keys) > 2*maxBatchBytes:
			s.markAllRows(source.TooManyChanges())
		}
	}
	for _, child := range t.children {
		// Mark the child table only once for each transaction, which can have millions of rows.
		if child.lastTriggered != c.transaction && child.isTriggered(before, after) {
			child.lastTriggered = c.transaction
			c.markAllRows(child.table, i18n.New("A foreign key may have passed on a change of %s, which the binlog does not show, so it compares every row.", t.name))
		}
	}
}
