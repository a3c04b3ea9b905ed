package publish

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

// A staging table has the target's columns that have a source, and the partition that each row is bound for. It is
// itself partitioned into slices, each committed on its own.
const (
	partitionColumn = "maxsync_partition"
	sliceColumn     = "maxsync_slice"
	// deletedSlice holds the keys that leave a partition. Its name sorts after those of the numbered slices.
	deletedSlice = "deleted"
)

var text = value.Type{Kind: value.String}

// Stage describes a staging table.
type Stage struct {
	Name    string              `json:"name"`
	Columns []plan.TargetColumn `json:"columns"`
	// Packed is set only if the target has MaxCompute's maximum number of columns, which leaves no room for a partition column. It
	// names the column whose staged values are prefixed with the row's partition, as in "20240310|=42".
	Packed string `json:"packed,omitempty"`
	// Made is set once the table may exist.
	Made bool `json:"made,omitempty"`
}

// NewStage names a staging table for a plan's rows.
func NewStage(p *plan.Plan) (*Stage, error) {
	stage := &Stage{Name: scratchName(p.Target.Name)}
	for _, field := range p.Sourced() {
		stage.Columns = append(stage.Columns, plan.TargetColumn{Name: field.Target.Name, Type: field.Target.Type})
	}
	if len(stage.Columns) < spec.MaxColumns {
		return stage, nil
	}
	for _, kind := range []value.Kind{value.BigInt, value.String} {
		if at := slices.IndexFunc(stage.Columns, func(c plan.TargetColumn) bool { return c.Type.Kind == kind }); at >= 0 {
			stage.Packed = stage.Columns[at].Name
			return stage, nil
		}
	}
	return nil, fault.At("source.columns", "A table of %d columns can be staged only if one of them is BIGINT or STRING. Leave one out.", spec.MaxColumns)
}

func scratchName(target string) string {
	return plan.StageName(target, strings.ToLower(rand.Text()[:10]))
}

func (s *Stage) packedAt() int {
	return slices.IndexFunc(s.Columns, func(column plan.TargetColumn) bool { return column.Name == s.Packed })
}

func (s *Stage) table(target string) plan.TargetTable {
	table := plan.TargetTable{
		Name: s.Name, Comment: "MaxSync's staging table for " + target, Lifecycle: plan.StageDays, Temporary: true,
		Columns: slices.Clone(s.Columns), PartitionColumns: []plan.TargetColumn{{Name: sliceColumn, Type: text}},
	}
	if at := s.packedAt(); at >= 0 {
		table.Columns[at].Type = text
	} else {
		table.Columns = append(table.Columns, plan.TargetColumn{Name: partitionColumn, Type: text})
	}
	return table
}

// Row returns the staged form of a row, and may change the row to make it.
func (s *Stage) Row(values []value.Value, partition []byte) []value.Value {
	if s.Packed == "" {
		return append(values, value.Value{Bytes: partition})
	}
	at := s.packedAt()
	packed := append(slices.Clone(partition), '|')
	if !values[at].Null {
		packed = s.Columns[at].Type.Append(append(packed, '='), values[at], nil)
	}
	values[at] = value.Value{Bytes: packed}
	return values
}

// selectRows selects some columns, and the partition, from the staging table. comparison chooses the slices: "<" for the uploaded
// rows, "=" for the deleted keys, and "<=" for both.
func (s *Stage) selectRows(columns []string, comparison string) string {
	list, partition := make([]string, len(columns)), plan.Name(partitionColumn)
	packed := plan.Name(s.Packed)
	bar := "INSTR(" + packed + ", '|')"
	for i, column := range columns {
		if list[i] = plan.Name(column); column == s.Packed {
			unpacked := "IF(LENGTH(" + packed + ") = " + bar + ", CAST(NULL AS STRING), SUBSTR(" + packed + ", " + bar + " + 2))"
			list[i] = "CAST(" + unpacked + " AS " + s.Columns[s.packedAt()].Type.String() + ") AS " + packed
		}
	}
	if s.Packed != "" {
		partition = "SUBSTR(" + packed + ", 1, " + bar + " - 1) AS " + partition
	}
	return "SELECT " + strings.Join(append(list, partition), ", ") + " " + s.from(comparison)
}

func (s *Stage) from(comparison string) string {
	return "FROM " + plan.Name(s.Name) + " WHERE " + plan.Name(sliceColumn) + " " + comparison + " " + plan.Literal(deletedSlice)
}

// HasStage reports whether this attempt has created a staging table.
func (t *Target) HasStage(stage *Stage) bool { return t.staging == stage.Name }

// MakeStage creates a staging table, once.
func (t *Target) MakeStage(ctx context.Context, stage *Stage) (err error) {
	if stage.Made = true; !t.HasStage(stage) {
		if err = t.Execute(ctx, plan.CreateTable(stage.table(t.Name))); err == nil {
			t.staging = stage.Name
		}
	}
	return err
}

// OpenSlice starts the upload of a numbered slice of rows, or with a negative number that of the deleted keys. It creates
// the staging table first. A slice is overwritten whole, so a lost commit is simply done again.
func (t *Target) OpenSlice(ctx context.Context, stage *Stage, number int) (*maxcompute.Upload, error) {
	table, name := stage.table(t.Name), fmt.Sprintf("%05d", number)
	if number < 0 {
		name = deletedSlice
	}
	if err := t.MakeStage(ctx, stage); err != nil {
		return nil, err
	}
	slice := spec.Partition{{Column: sliceColumn, Value: name}}
	return t.OpenUpload(ctx, maxcompute.Destination{Table: stage.Name, Partition: slice, Overwrite: true}, table.Columns)
}
