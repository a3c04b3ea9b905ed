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
	// transaction numbers the present one, and touched are the subscribers that it has changed.
	transaction int
	touched     []*subscriber
	// prepared has the changes of each XA transaction that is yet to be committed, by its id. lastPrepared is the latest.
	prepared     map[string]map[*subscriber]source.LoggedChanges
	lastPrepared string
}

// subscriber is a subscription with its changes since the last batch.
type subscriber struct {
	source.Subscription
	source.LoggedChanges
	// keysBefore is how many bytes of its keys came before the present transaction, if that has touched it.
	keysBefore int
	isTouched  bool
	// key is nil until the table's rows can be read.
	key *keyReader
}

func (s *subscriber) doubt(why i18n.Text) {
	if s.All.IsZero() {
		s.All, s.Keys, s.keysBefore = why, nil, 0
	}
}

// useKey says which columns the next keys are of. A batch's keys must all be of the same.
func (s *subscriber) useKey(columns []string) {
	if len(s.Keys) > 0 && !slices.Equal(s.KeyColumns, columns) {
		s.doubt(altered(s.Table))
	}
	s.KeyColumns = columns
}

func newCollector(ctx context.Context, server *mysql.Source, wanted []source.Subscription, foldsNames bool) (*collector, error) {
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

func (c *collector) doubtAll(why i18n.Text) {
	for _, s := range c.subscribers {
		c.touch(s)
		s.doubt(why)
	}
}

// doubt is for a table's subscribers, and for those of each table that a cascade can reach from it.
func (c *collector) doubt(t *table, why i18n.Text) {
	for _, reached := range t.withDescendants() {
		for _, s := range reached.subscribers {
			c.touch(s)
			s.doubt(why)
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
		c.begin()
	case *replication.ExecuteLoadQueryEvent:
		c.doubtAll(wroteByStatement())
	case *replication.FormatDescriptionEvent:
		// Only the first file after a start has this time. The server may have crashed, been restored, or run with no log.
		if body.CreateTimestamp != 0 {
			c.doubtAll(i18n.New("The server has been restarted, so it compares every row."))
			return c.forget(ctx, c.all()...)
		}
	case *replication.GenericEvent:
		c.collectOther(event.Header.EventType, body.Data)
	}
	return nil
}

func (c *collector) collectOther(kind replication.EventType, data []byte) {
	if kind == replication.INCIDENT_EVENT {
		c.doubtAll(i18n.New("The server reports that its binlog lacks some changes, so it compares every row."))
	}
	// No XA COMMIT follows a transaction that is committed in one phase.
	if isOnePhase := len(data) > 0 && data[0] != 0; kind == replication.XA_PREPARE_LOG_EVENT && isOnePhase {
		delete(c.prepared, c.lastPrepared)
	}
}

// prepare keeps a copy of an XA transaction's changes. Its rows are logged now, but SELECT sees them only after its commit.
func (c *collector) prepare(id string) {
	held := map[*subscriber]source.LoggedChanges{}
	for _, s := range c.touched {
		held[s] = source.LoggedChanges{All: s.All, KeyColumns: s.KeyColumns, Keys: slices.Clone(s.Keys[s.keysBefore:])}
	}
	c.prepared[id], c.lastPrepared = held, id
}

func (c *collector) commitPrepared(id string) {
	held, isKnown := c.prepared[id]
	if delete(c.prepared, id); !isKnown {
		c.doubtAll(i18n.New("An XA transaction was committed whose rows were logged before the reader began, so it compares every row."))
	}
	for s, changes := range held {
		if !changes.All.IsZero() {
			s.doubt(changes.All)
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
		c.doubt(t, i18n.New("The binlog's rows of %s do not match its columns, or cannot be decoded, so it compares every row.", t.name))
	}
	return nil
}

// collectRow takes one row, of which an insert has no image before and a delete none after.
func (c *collector) collectRow(t *table, before, after image) {
	for _, s := range t.subscribers {
		c.touch(s)
		if s.Rows++; !s.All.IsZero() {
			continue
		}
		keys, ok := s.key.appendKeys(s.Keys, before, after)
		c.size += len(keys) - len(s.Keys)
		switch s.Keys = keys; {
		case !ok:
			s.doubt(i18n.New("The binlog does not give the key of a changed row in a form that can be looked up, so it compares every row."))
		case len(keys) > 2*maxBatchBytes:
			s.doubt(source.TooManyChanges())
		}
	}
	for _, child := range t.children {
		// Once for each transaction is enough, and a transaction can have millions of rows.
		if child.lastSetOff != c.transaction && child.isSetOff(before, after) {
			child.lastSetOff = c.transaction
			c.doubt(child.table, i18n.New("A foreign key may have passed on a change of %s, which the binlog does not show, so it compares every row.", t.name))
		}
	}
}
