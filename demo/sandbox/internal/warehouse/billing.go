package warehouse

import (
	"slices"

	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/translate"
)

const maxPartitionsRead = 10000

// Read is one read of a table, as the service would bill it.
type Read struct {
	Table string `json:"table"`
	// Partitions are the partitions that are left after pruning, each written as a=1/b=2.
	Partitions []string `json:"partitions"`
	// Columns are the data columns that the statement depends on. Partition columns are not billed.
	Columns []string `json:"columns"`
	// Rows and Bytes measure what was read: the listed columns in the listed partitions, uncompressed.
	Rows  int64 `json:"rows"`
	Bytes int64 `json:"bytes"`
}

// Write is what an INSERT or a CREATE TABLE AS wrote.
type Write struct {
	Table      string   `json:"table"`
	Partitions []string `json:"partitions"`
	Rows       int64    `json:"rows"`
}

// account prunes the partitions of each scan in a plan, refuses a scan that reads too much, and records what would be billed.
func (x *execution) account(plan *translate.Plan) error {
	for _, scan := range plan.Scans {
		keys, err := x.pruned(scan)
		if err != nil {
			return err
		}
		if len(keys) > maxPartitionsRead {
			return refusal.SQL(refusal.Semantic, "a query can read at most %d partitions of %s", maxPartitionsRead, scan.Table.Name)
		}
		read := bill(scan, keys)
		x.Reads = append(x.Reads, read)
		if err := x.w.widenFor(x.ctx, read.Rows); err != nil {
			return err
		}
	}
	return nil
}

func (x *execution) pruned(scan *translate.Scan) (keys []string, err error) {
	if query := scan.Pruning(); query != "" {
		err = x.query(query, func(row []any) error {
			keys = append(keys, row[0].(string))
			return nil
		})
		slices.Sort(keys)
		return keys, err
	}
	if scan.Table.Partitioned() && !x.hints.On("odps.sql.allow.fullscan") {
		return nil, refusal.SQL(refusal.Semantic, "physical plan generation failed: Table(%s,%s) is full scan with all partitions, "+
			"please specify partition predicates.", x.w.Project, scan.Table.Name)
	}
	return scan.Table.Keys(), nil
}

func bill(scan *translate.Scan, keys []string) Read {
	read := Read{Table: scan.Table.Name.String()}
	for i, column := range scan.Table.Columns {
		if scan.Used[i] {
			read.Columns = append(read.Columns, column.Name)
		}
	}
	for _, key := range keys {
		partition := scan.Table.Partitions[key]
		read.Rows += partition.Rows
		for i, size := range partition.Bytes {
			if scan.Used[i] {
				read.Bytes += size
			}
		}
		if key != "" {
			read.Partitions = append(read.Partitions, scan.Table.Spec(key))
		}
	}
	return read
}
