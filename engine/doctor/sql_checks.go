package doctor

import (
	"cmp"
	"context"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func sqlChecks() []check {
	const atEpoch = "SELECT TO_CHAR(FROM_UNIXTIME(0), 'yyyy-mm-dd hh:mi:ss');"
	return []check{
		{name: i18n.New("The merge statement updates, moves and deletes"), try: merges},
		{name: i18n.New("A merge fails if its staging table has changed"), try: refusesAChangedStage},
		{name: i18n.New("One script drops and then counts"), try: finishesInOneScript},
		{name: i18n.New("A dynamic overwrite leaves other partitions alone"), try: onOldRow(partitioned(notes()), sparesOtherPartitions)},
		{
			name: i18n.New("A script can have variables"),
			try:  gives(maxcompute.Statement{SQL: "@one := SELECT 1 AS n; SELECT n + 1 FROM @one;", Script: true}, "2"),
		},
		{
			name: i18n.New("A statement can name its time zone"),
			try:  gives(maxcompute.Statement{SQL: atEpoch, Zone: "America/Chicago"}, "1969-12-31 18:00:00"),
		},
		{
			name: i18n.New("A statement's time zone can be a fixed offset"),
			try:  gives(maxcompute.Statement{SQL: atEpoch, Zone: "+09:00"}, "1970-01-01 09:00:00"),
		},
		{name: i18n.New("DECIMAL becomes text without trailing zeros"), try: becomesText("DECIMAL(6,2)", text("2.50"), "2.5")},
		{
			name: i18n.New("DATETIME becomes text with its milliseconds"),
			try:  becomesText("DATETIME", number(1_123), "1970-01-01 00:00:01.123"),
		},
		{name: i18n.New("EXPLAIN checks a statement without running it"), try: onOldRow(notes(), explains)},
		{name: i18n.New("An instance is found by its job's name"), try: findsAnInstance},
		{name: i18n.New("Stopping an instance that has ended does no harm"), try: stopsAnEndedInstance},
	}
}

func gives(statement maxcompute.Statement, want string) experiment {
	return func(ctx context.Context, t *trial) error { return t.expectText(ctx, statement, want) }
}

func sparesOtherPartitions(ctx context.Context, t *trial, table plan.TargetTable) error {
	overwrite := "INSERT OVERWRITE TABLE " + plan.Name(table.Name) + " PARTITION (pt) SELECT 'new' AS note, 'b' AS pt;"
	if err := t.execute(ctx, overwrite); err != nil {
		return err
	}
	return t.expectRows(ctx, table.Name, "old|a", "new|b")
}

func explains(ctx context.Context, t *trial, table plan.TargetTable) error {
	explain := "EXPLAIN INSERT OVERWRITE TABLE " + plan.Name(table.Name)
	if err := t.execute(ctx, explain+" SELECT 'new' AS note;"); err != nil {
		return err
	}
	if t.execute(ctx, explain+" SELECT no_such_column FROM "+plan.Name(table.Name)+";") == nil {
		return fault.New(fault.Invalid, "EXPLAIN accepted a column that does not exist.")
	}
	return t.expectRows(ctx, table.Name, "old")
}

// becomesText copies a value into a STRING column as a rebuild does.
func becomesText(columnType string, v value.Value, want string) experiment {
	return func(ctx context.Context, t *trial) error {
		from, err := t.createWith(ctx, tableOf(column("note", columnType)), []value.Value{v})
		if err != nil {
			return err
		}
		to, err := t.create(ctx, notes())
		if err != nil {
			return err
		}
		if err := t.execute(ctx, plan.CopyRows(from, to, nil)); err != nil {
			return err
		}
		return t.expectRows(ctx, to.Name, want)
	}
}

// submit starts a statement that reads nothing, and so costs nothing.
func (t *trial) submit(ctx context.Context, ticket maxcompute.Ticket) (instanceID string, err error) {
	return t.client.SQL.Submit(ctx, maxcompute.Statement{SQL: "SELECT 1;", Ticket: ticket, Repeatable: true})
}

func findsAnInstance(ctx context.Context, t *trial) error {
	ticket := maxcompute.NewTicket()
	id, err := t.submit(ctx, ticket)
	if err != nil {
		return err
	}
	found, err := t.client.SQL.Find(ctx, ticket)
	return cmp.Or(err, same(found, id))
}

func stopsAnEndedInstance(ctx context.Context, t *trial) error {
	id, err := t.run(ctx, maxcompute.Statement{SQL: "SELECT 1;"})
	if err != nil {
		return err
	}
	return cmp.Or(t.client.SQL.Stop(ctx, id), t.client.SQL.Wait(ctx, id))
}
