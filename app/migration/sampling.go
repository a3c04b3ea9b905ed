package migration

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	planner "github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

const (
	samplingChore = "sample a draft"
	// storeSamplesEvery is how often progress is stored, and so how soon sampling notices that the draft has changed.
	storeSamplesEvery = 500 * time.Millisecond
	// samplingTurn is about how long sampling keeps its connections before runs and forms get a turn.
	samplingTurn = 2 * time.Second
)

// Sampled is Screened, and has the values of the tables that lack a strategy looked at in the background.
func (s Drafts) Sampled(ctx context.Context, id int64) (Draft, error) {
	draft, err := s.Screened(ctx, id)
	if err == nil && draft.Problem == nil && len(draft.Plan.Unsampled()) > 0 {
		err = s.app.Runner.Later(s.app.DB.Write(ctx), samplingChore, strconv.FormatInt(id, 10), 0)
	}
	return draft, err
}

var errDraftChanged = errors.New("the draft has changed")

// sample stops if the draft is discarded or changed, since a column may have been excluded. A page that still waits
// for samples asks again.
func (s Drafts) sample(ctx context.Context, arg string) error {
	ctx = app.AsOperator(ctx)
	id, _ := strconv.ParseInt(arg, 10, 64)
	draft, err := s.Get(ctx, id)
	if err == nil {
		err = s.sampleDraft(ctx, draft)
	}
	if err == nil || errors.Is(err, errDraftChanged) || fault.Is(err, fault.NotFound) {
		return nil
	}
	return s.update(ctx, id, func(_ *gorm.DB, row *models.MigrationDraft) error {
		row.Problem = app.Shown(app.WithLogger(ctx, s.app.Runner.Logger), err)
		return nil
	})
}

func (s Drafts) sampleDraft(ctx context.Context, draft Draft) error {
	e, err := s.migrations.endpointsOf(ctx, draft.Spec, &app.Batch{})
	if err != nil {
		return err
	}
	var mu sync.Mutex
	fresh, storedAt := map[string]planner.Sample{}, time.Now()
	tables := slices.DeleteFunc(draft.Plan.Unsampled(), func(t *planner.Table) bool { return !draft.Screened[t.Name] })
	err = s.migrations.sampleTables(ctx, e.source, tables, func(table string, sample planner.Sample) error {
		mu.Lock()
		defer mu.Unlock()
		if fresh[table] = sample; time.Since(storedAt) < storeSamplesEvery {
			return nil
		}
		defer func() { storedAt = time.Now() }()
		return s.storeSamples(ctx, draft, fresh)
	})
	if err != nil || len(fresh) == 0 {
		return err
	}
	return s.storeSamples(ctx, draft, fresh)
}

func (s Drafts) storeSamples(ctx context.Context, draft Draft, fresh map[string]planner.Sample) error {
	changed := false
	err := s.update(ctx, draft.ID, func(_ *gorm.DB, row *models.MigrationDraft) error {
		if row.Samples == nil {
			row.Samples = map[string]planner.Sample{}
		}
		for table, sample := range fresh {
			sample.Findings = sensitive.Merge(row.Samples[table].Findings, sample.Findings)
			row.Samples[table] = sample
		}
		changed = row.Version != draft.Version || row.Source.Version != draft.Source.Version
		return nil
	})
	if err == nil && changed {
		return errDraftChanged
	}
	return err
}

// sampleTables looks at the values of tables, several at a time, and hands each outcome to keep. A table that cannot be read
// is an outcome too; only a source that cannot be reached is an error.
func (s Service) sampleTables(ctx context.Context, connection spec.Connection, tables []*planner.Table, keep func(table string, sample planner.Sample) error) error {
	turn := app.WithOpenSource(func(ctx context.Context, from source.Source, connection spec.Connection) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(connection.MaxConnections)
		for end := time.Now().Add(samplingTurn); len(tables) > 0 && time.Now().Before(end); tables = tables[1:] {
			table := tables[0]
			group.Go(func() error {
				sample, err := sampleTable(ctx, from, connection, table)
				if err != nil {
					return err
				}
				return keep(table.Name, sample)
			})
		}
		return group.Wait()
	})
	for len(tables) > 0 {
		if err := s.app.Acquire(ctx, connection, app.MaxAcquired, turn); err != nil {
			return err
		}
	}
	return nil
}

func sampleTable(ctx context.Context, from source.Source, connection spec.Connection, table *planner.Table) (planner.Sample, error) {
	sample, shape := planner.Sample{Of: table.SampleOf()}, table.Shape
	// The first shard speaks for all, and lacks the column that names it.
	shape.Columns = slices.DeleteFunc(slices.Clone(shape.Columns), func(column plan.SourceColumn) bool { return column.Name == table.ShardColumn })
	limited, cancel := context.WithTimeout(ctx, app.CheckTimeout)
	defer cancel()
	selection := table.Samplable()
	proposal, err := engine.Propose(limited, from, connection, selection, shape)
	if sample.Proposal = proposal; err == nil {
		sample.Findings, err = app.ScreenValues(limited, from, selection, shape)
	}
	switch {
	case err == nil:
	case ctx.Err() == nil && limited.Err() != nil:
		sample.Problem = fault.New(fault.Transient, "%s did not answer in time.", table.Name)
	case ctx.Err() != nil || fault.Is(err, fault.Network) || fault.Is(err, fault.Login):
		return sample, cmp.Or(ctx.Err(), err)
	default:
		sample.Problem = fault.From(err)
	}
	return sample, nil
}
