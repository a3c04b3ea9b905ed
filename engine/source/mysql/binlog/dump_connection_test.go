package binlog

import (
	"context"
	"io"
	"testing"

	"github.com/go-mysql-org/go-mysql/replication"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/mysql"
)

func TestOffsetsWrapInAFileOverFourGiB(t *testing.T) {
	event := func(kind replication.EventType, end uint32, body replication.Event) *replication.BinlogEvent {
		return &replication.BinlogEvent{Header: &replication.EventHeader{EventType: kind, LogPos: end, Timestamp: 2}, Event: body}
	}
	events := []*replication.BinlogEvent{
		event(replication.GTID_EVENT, 4_294_960_100, &replication.GTIDEvent{}),
		event(replication.TABLE_MAP_EVENT, 800, &replication.TableMapEvent{}),
		event(replication.XID_EVENT, 900, &replication.XIDEvent{}),
		event(replication.ROTATE_EVENT, 950, &replication.RotateEvent{NextLogName: []byte("binlog.1000000"), Position: firstOffset}),
		event(replication.FORMAT_DESCRIPTION_EVENT, 120, &replication.FormatDescriptionEvent{}),
	}
	before := source.Checkpoint{File: "binlog.999999", Offset: 4_294_960_000, Created: 1}
	log := &dump{position: mysql.LogStatus{File: before.File, Offset: uint64(before.Offset)}, created: 1, checkpoint: before}
	log.next = func(context.Context) (next *replication.BinlogEvent, err error) {
		if len(events) == 0 {
			return nil, io.EOF
		}
		next, events = events[0], events[1:]
		return next, nil
	}

	require.NoError(t, log.readTo(t.Context(), mysql.LogStatus{File: before.File, Offset: 1<<32 + 900}, &collector{}))
	require.Len(t, events, 2, "it must read the whole transaction, and no further")
	require.Equal(t, before, log.checkpoint, "the server cannot be asked for a place past 4 GiB")

	require.NoError(t, log.readTo(t.Context(), mysql.LogStatus{File: "binlog.1000000", Offset: 120}, &collector{}))
	require.Equal(t, source.Checkpoint{File: "binlog.1000000", Offset: 120, Created: 2}, log.checkpoint)
}

func TestWhichTablesAStatementMentions(t *testing.T) {
	for _, c := range []struct {
		text, table string
		want        bool
	}{
		{"truncate `orders`", "Orders", true},
		{"drop table shop.orders,x", "orders", true},
		{"drop table orders_old, _orders_gho", "orders", false},
		{"alter table 订单 add x int", "订单", true},
		{"alter table \xb6\xa9\xb5\xa5 add x int", "订单", true},
		{"alter table `a``b` add x int", "a`b", true},
	} {
		require.Equal(t, c.want, newStatement("", c.text).mentions(c.table), c.text)
	}
}
