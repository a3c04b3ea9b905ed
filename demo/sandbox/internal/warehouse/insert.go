package warehouse

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
)

const maxDynamicPartitions = 10000

func (x *execution) insert(insert *syntax.Insert) error {
	table, err := x.editable(insert.Name, "Update")
	if err != nil {
		return err
	}
	static, err := staticLevels(table, insert.Partition)
	if err != nil {
		return err
	}
	plan, err := translate.Insert(x.env(), insert, table, static)
	if err != nil {
		return err
	}
	if err := x.account(plan); err != nil {
		return err
	}
	// Put the query's rows in a temporary table first, because the query may read the partitions that it overwrites.
	if err := x.exec("CREATE TEMP TABLE incoming AS " + plan.SQL); err != nil {
		return err
	}
	added, err := x.measure(table)
	if err != nil {
		return err
	}
	if static.Complete() && len(added) == 0 {
		added[catalog.Key(static)] = catalog.Partition{}
	}
	if err := x.publish(table, added, insert.Overwrite); err != nil {
		return err
	}
	return x.checkUnique(table)
}

// staticLevels validates the PARTITION clause of an INSERT, and returns the values of its static partition columns.
func staticLevels(table *catalog.Table, spec syntax.PartitionSpec) (catalog.Filter, error) {
	if len(spec) != len(table.PartitionKeys) {
		return nil, semantic(fmt.Errorf("table %s has %d partition columns, and the PARTITION clause names %d",
			table.Name, len(table.PartitionKeys), len(spec)))
	}
	values, dynamic := map[string]string{}, false
	for i, level := range spec {
		dynamic = dynamic || level.Dynamic
		switch {
		case level.Dynamic && level.Column != table.PartitionKeys[i].Name, dynamic && !level.Dynamic:
			return nil, semantic(fmt.Errorf("partition column %s is unknown or out of order: static levels come first", level.Column))
		case !level.Dynamic:
			values[level.Column] = level.Value
		}
	}
	static, err := table.NewFilter(values)
	if err == nil && slices.Contains(static[:len(values)], "") {
		err = errors.New("static partition levels come before dynamic ones")
	}
	return static, semantic(err)
}

// measure counts the rows and bytes that an INSERT adds to each partition, and validates the partitions' values.
func (x *execution) measure(table *catalog.Table) (map[string]catalog.Partition, error) {
	added := map[string]catalog.Partition{}
	byPartition := fmt.Sprintf("SELECT c%d, %s FROM incoming GROUP BY 1", len(table.Columns), totalsOf(table))
	return added, x.query(byPartition, func(row []any) error {
		key, _ := row[0].(string)
		if err := checkKey(table, key); err != nil {
			return refusal.SQL(refusal.Partition, "invalid dynamic partition value: %v", err)
		}
		if len(added) == maxDynamicPartitions {
			return refusal.SQL(refusal.Partition, "a single statement can write at most %d dynamic partitions", maxDynamicPartitions)
		}
		added[key] = readTotals(row[1:])
		return nil
	})
}

// totalsOf returns the SQL aggregates for a table's row count and column sizes. readTotals reads their results.
func totalsOf(table *catalog.Table) string {
	totals := []string{"count(*)"}
	for i, column := range table.Columns {
		totals = append(totals, "CAST(coalesce("+sizeOf(fmt.Sprintf("c%d", i), column.Type)+", 0) AS BIGINT)")
	}
	return strings.Join(totals, ", ")
}

func readTotals(row []any) catalog.Partition {
	partition := catalog.Partition{Rows: row[0].(int64)}
	for _, size := range row[1:] {
		partition.Bytes = append(partition.Bytes, size.(int64))
	}
	return partition
}

// sizeOf returns a SQL aggregate for the total bytes of a column. The aggregate fails the job if a value exceeds the size limit.
func sizeOf(column string, t value.Type) string {
	if t.Width() > 0 {
		return fmt.Sprintf("%d * count(%s)", t.Width(), column)
	}
	length := "strlen(" + column + ")"
	if t.Kind == value.Binary {
		length = "octet_length(" + column + ")"
	}
	tooLong := refusal.SQL(refusal.Argument, "a value exceeds the maximum field size %d", records.MaxFieldSize)
	return fmt.Sprintf("sum(if(%s > %d, error(%s), %[1]s))", length, records.MaxFieldSize, translate.Quote(tooLong.Message))
}

func checkKey(table *catalog.Table, key string) error {
	values := catalog.Values(key)
	if len(values) != len(table.PartitionKeys) {
		return fmt.Errorf("%.140q is NULL, empty or holds a comma", key)
	}
	for i, text := range values {
		if err := catalog.CheckPartitionValue(table.PartitionKeys[i], text); err != nil {
			return err
		}
	}
	return nil
}

// publish moves the rows of an INSERT from the temporary table incoming into the target table.
func (x *execution) publish(table *catalog.Table, added map[string]catalog.Partition, overwrite bool) error {
	keys := slices.Sorted(maps.Keys(added))
	if overwrite {
		if err := x.clear(table, keys); err != nil {
			return err
		}
	}
	write := Write{Table: table.Name.String()}
	for _, key := range keys {
		if err := x.grow(table, key, added[key]); err != nil {
			return err
		}
		if write.Rows += added[key].Rows; key != "" {
			write.Partitions = append(write.Partitions, table.Spec(key))
		}
	}
	x.Writes = append(x.Writes, write)
	if write.Rows == 0 || x.w.Discard {
		return x.exec("DROP TABLE incoming")
	}
	if err := x.makeStorage(table); err != nil {
		return err
	}
	return x.exec(fmt.Sprintf("INSERT INTO %s SELECT c%d, * EXCLUDE (c%[2]d) FROM incoming; DROP TABLE incoming",
		table.Storage(), len(table.Columns)))
}
