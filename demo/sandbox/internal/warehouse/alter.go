package warehouse

import (
	"cmp"
	"fmt"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/syntax"
)

func (x *execution) alter(alter *syntax.Alter) error {
	table, err := x.editable(alter.Name, "Alter")
	if err != nil {
		return err
	}
	table.Altered = x.w.Now()
	switch {
	case alter.AddPartitions != nil:
		err = x.addPartitions(table, alter)
	case alter.DropPartitions != nil:
		err = x.dropPartitions(table, alter)
	case alter.AddColumns != nil:
		err = x.addColumns(table, alter)
	case alter.Column != "":
		err = changeColumn(table, alter)
	case alter.RenameTo != "":
		err = x.rename(table, catalog.Name{Schema: table.Name.Schema, Table: alter.RenameTo})
	case alter.Comment != nil:
		table.Comment = *alter.Comment
	default:
		err = setLifecycle(table, alter.Lifecycle)
	}
	return cmp.Or(err, semantic(table.Check()))
}

func (x *execution) rename(table *catalog.Table, name catalog.Name) error {
	if x.Table(name) != nil {
		return x.alreadyExists(name, false)
	}
	x.tables[table.Name], x.tables[name] = nil, table
	table.Name = name
	return nil
}

func changeColumn(table *catalog.Table, alter *syntax.Alter) error {
	i := catalog.Index(table.Columns, alter.Column)
	switch {
	case i < 0:
		return semantic(fmt.Errorf("column %s cannot be resolved", alter.Column))
	case alter.Comment != nil:
		table.Columns[i].Comment = *alter.Comment
	default:
		table.Columns[i].Name = alter.RenameTo
	}
	return nil
}

func (x *execution) addColumns(table *catalog.Table, alter *syntax.Alter) error {
	columns, err := x.declared(alter.AddColumns)
	if err != nil {
		return err
	}
	added := ""
	for _, column := range columns {
		if alter.Lenient && catalog.Index(table.Columns, column.Name) >= 0 {
			continue
		}
		if column.NotNull {
			return semantic(fmt.Errorf("added column %s cannot be NOT NULL", column.Name))
		}
		added += fmt.Sprintf(", CAST(NULL AS %s) AS c%d", column.Type.Storage(), len(table.Columns))
		table.Columns = append(table.Columns, column)
	}
	if !table.Stored || added == "" {
		return nil
	}
	// Copy the table, because DuckDB cannot ALTER a table whose rows have changed in the same transaction.
	return x.exec(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT *%s FROM %[1]s", table.Storage(), added))
}

func filterOf(table *catalog.Table, spec syntax.PartitionSpec) (catalog.Filter, error) {
	values := map[string]string{}
	for _, level := range spec {
		values[level.Column] = level.Value
	}
	filter, err := table.NewFilter(values)
	return filter, semantic(err)
}

func (x *execution) addPartitions(table *catalog.Table, alter *syntax.Alter) error {
	for _, spec := range alter.AddPartitions {
		filter, err := filterOf(table, spec)
		switch {
		case err != nil:
			return err
		case !filter.Complete():
			return semantic(fmt.Errorf("a new partition of %s needs a value for every level", table.Name))
		case !alter.Lenient && table.Matching(filter) != nil:
			return refusal.SQL(refusal.DDL, "partition %s already exists", table.Spec(catalog.Key(filter)))
		}
		if err := x.AddPartition(table, catalog.Key(filter)); err != nil {
			return err
		}
	}
	return nil
}

// named returns the keys of the partitions that some PARTITION clauses match.
func named(table *catalog.Table, specs []syntax.PartitionSpec, ifExists bool) (keys []string, err error) {
	for _, spec := range specs {
		filter, err := filterOf(table, spec)
		if err != nil {
			return nil, err
		}
		matching := table.Matching(filter)
		if len(matching) == 0 && !ifExists {
			return nil, semantic(fmt.Errorf("partition not found: %s", table.Spec(catalog.Key(filter))))
		}
		keys = append(keys, matching...)
	}
	return keys, nil
}

func (x *execution) dropPartitions(table *catalog.Table, alter *syntax.Alter) error {
	keys, err := named(table, alter.DropPartitions, alter.Lenient)
	if err != nil {
		return err
	}
	err = x.clear(table, keys)
	for _, key := range keys {
		delete(table.Partitions, key)
	}
	return err
}

func (x *execution) truncate(truncate *syntax.Truncate) error {
	table, err := x.editable(truncate.Name, "Update")
	switch {
	case err != nil:
		return err
	case truncate.Partitions == nil && table.Partitioned():
		return semantic(fmt.Errorf("table %s is partitioned, so TRUNCATE needs a PARTITION clause", table.Name))
	case truncate.Partitions == nil:
		return x.clear(table, []string{""})
	}
	keys, err := named(table, truncate.Partitions, false)
	if err != nil {
		return err
	}
	return x.clear(table, keys)
}
