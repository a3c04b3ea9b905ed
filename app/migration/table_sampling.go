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
	// samplingTask names a background task. The name is stored in the database, so it must not change.
	samplingTask = "sample a draft"
	// storeSamplesEvery is how often sampling stores its progress. That is also when it notices that the draft has changed.
	storeSamplesEvery = 500 * time.Millisecond
	// samplingTurn is about how long sampling holds its database connections before it releases them, so that runs and forms get
	// a turn.
	samplingTurn = 2 * time.Second
)

// Sampled is Screened, and also starts sampling, in the background, the tables for which no mode has been proposed yet.
func (s Drafts) Sampled(ctx context.Context, id int64) (Draft, error) {
	draft, err := s.Screened(ctx, id)
	if err == nil && draft.Problem == nil && len(draft.Plan.Unsampled()) > 0 {
		err = s.app.Runner.Later(s.app.DB.Write(ctx), samplingTask, strconv.FormatInt(id, 10), 0)
	}
	return draft, err
}

var errDraftChanged = errors.New("the draft has changed")

// sample is the background task that samples the tables of the draft whose id is arg. It stops if the draft is discarded or
// changed, because a column may have been excluded. The page that waits for the samples then starts the task again.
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
		fresh[table] = sample
		if time.Since(storedAt) < storeSamplesEvery {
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

// sampleTables samples tables, several at a time, and calls keep with each result. A table that cannot be read gives a result
// with a Problem. Only an unreachable source gives an error.
func (s Service) sampleTables(
	ctx context.Context, connection spec.Connection, tables []*planner.Table,
	keep func(table string, sample planner.Sample) error,
) error {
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
	sample, shape := planner.Sample{Of: table.Fates.SampleOf()}, table.Shape
	// A group of shards is sampled through its first shard. The shard column is added by MaxSync, so the source does not have it.
	shape.Columns = slices.DeleteFunc(slices.Clone(shape.Columns), func(column plan.SourceColumn) bool {
		return column.Name == table.ShardColumn
	})
	limited, cancel := context.WithTimeout(ctx, app.CheckTimeout)
	defer cancel()
	selection := table.Fates.Samplable()
	proposal, err := engine.Propose(limited, from, connection, selection, shape)
	sample.Proposal = proposal
	if err == nil {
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
