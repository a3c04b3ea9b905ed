package migration

import (
	"context"

	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/spec"
)

// SampleTables samples tables, and discards the samples.
func (s Service) SampleTables(ctx context.Context, connection spec.Connection, tables []*planner.Table) error {
	return s.sampleTables(ctx, connection, tables, func(string, planner.Sample) error { return nil })
}
