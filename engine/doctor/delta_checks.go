package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// deltaKeys is how many keys a bucket check writes. With a wrong hash, all 8 would find the right bucket only once in 16^8 tries.
const deltaKeys = 8

// deltaChecks returns the checks of Delta tables. They only warn, since a project without Delta tables still serves other jobs.
func deltaChecks() []check {
	avoid := i18n.New("Use ordinary tables as targets in this project.")
	checks := []check{
		{i18n.New("A Delta table with a primary key can be created"), keepsDefinition(deltaTable("BIGINT")), avoid},
		{i18n.New("An upsert shows only at its commit, and changes its partition's stamp"), upsertsAtCommit, avoid},
	}
	for _, keyType := range []string{"BIGINT", "STRING", "DECIMAL(10,2)", "DATE", "DATETIME", "TIMESTAMP"} {
		checks = append(checks, check{
			i18n.New("An upsert finds the bucket of a %s key", keyType), findsBuckets(keyType),
			i18n.New("Use an ordinary table as the target of a job with such a key."),
		})
	}
	return checks
}

func deltaTable(keyType string) plan.TargetTable {
	table := tableOf(column("id", keyType), column("note", "STRING"))
	table.Transactional, table.PrimaryKey, table.Buckets, table.Columns[0].NotNull = true, []string{"id"}, plan.DefaultBuckets, true
	return table
}

// sendUpsert deletes the first key, and sets the note of the other keys to "new". It returns a function that commits the upsert.
func (t *trial) sendUpsert(
	ctx context.Context, table plan.TargetTable, partition spec.Partition, keys []value.Value,
) (commit func() error, err error) {
	changes := t.client.Tunnel.NewChanges(table)
	defer changes.Close()
	writer, operation := changes.NewWriter(), maxcompute.Delete
	for _, key := range keys {
		copy(writer.Row(), []value.Value{key, text("new")})
		if err := writer.Write([]byte(publish.NameOf(partition)), operation); err != nil {
			return nil, err
		}
		operation = maxcompute.Put
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	session, err := t.client.Tunnel.SendUpsert(ctx, partition, "", changes)
	return func() error {
		outcome, err := t.client.Tunnel.CommitUpsert(ctx, maxcompute.Destination{Table: table.Name, Partition: partition}, session.ID)
		return cmp.Or(err, same(outcome, maxcompute.Committed))
	}, err
}

func upsertsAtCommit(ctx context.Context, t *trial) error {
	table, err := t.create(ctx, partitioned(deltaTable("BIGINT")))
	if err != nil {
		return err
	}
	target := &publish.Target{Client: t.client, Name: table.Name}
	insert := "INSERT INTO TABLE " + plan.Name(table.Name) + " PARTITION (pt = 'a') VALUES (1, 'old'), (2, 'old');"
	if err := t.execute(ctx, insert); err != nil {
		return err
	}
	before, err := target.Stamps(ctx, table)
	if err != nil {
		return err
	}
	commit, err := t.sendUpsert(ctx, table, pt("a"), []value.Value{number(1), number(2), number(3)})
	if err != nil {
		return err
	}
	if err := cmp.Or(t.expectRows(ctx, table.Name, "1|old|a", "2|old|a"), commit()); err != nil {
		return err
	}
	after, err := target.Stamps(ctx, table)
	if err == nil && after["a"] == before["a"] {
		return fault.New(fault.Data, "The partition's modification time stayed the same.")
	}
	return cmp.Or(err, t.expectRows(ctx, table.Name, "2|new|a", "3|new|a"))
}

// findsBuckets inserts rows by SQL, and then upserts the same keys. If MaxSync computed a wrong bucket, the old rows would
// remain.
func findsBuckets(keyType string) experiment {
	return func(ctx context.Context, t *trial) error {
		table, err := t.create(ctx, deltaTable(keyType))
		if err != nil {
			return err
		}
		var keys []value.Value
		var rows []string
		for n := range int64(deltaKeys) {
			key := sampleKey(table.Columns[0].Type, n)
			keys = append(keys, key)
			rows = append(rows, "("+plan.Literal(*table.Columns[0].Type.Text(key, time.UTC))+")")
		}
		insert := fmt.Sprintf("INSERT OVERWRITE TABLE %s SELECT CAST(`id` AS %s), 'old' FROM VALUES %s `given` (`id`);",
			plan.Name(table.Name), keyType, strings.Join(rows, ", "))
		if _, err := t.run(ctx, maxcompute.Statement{SQL: insert, Zone: "UTC"}); err != nil {
			return err
		}
		commit, err := t.sendUpsert(ctx, table, nil, keys)
		if err != nil {
			return err
		}
		query := maxcompute.Statement{SQL: plan.SelectRows(table.Name, []string{"note"})}
		return cmp.Or(commit(), t.expectText(ctx, query, strings.Join(slices.Repeat([]string{"new"}, deltaKeys-1), "|")))
	}
}

func sampleKey(keyType value.Type, n int64) value.Value {
	const day, second = 19_792, 1_710_028_800 // 2024-03-10
	switch keyType.Kind {
	case value.String, value.Decimal:
		return text(fmt.Sprintf("%d.5", n*1001-2000))
	case value.Date:
		return number(day + n)
	case value.DateTime:
		return number((second + n) * 1000)
	case value.Timestamp:
		return value.Value{Int: second + n, Nanos: 123_456_000}
	}
	return number((n - 2) << 33)
}
