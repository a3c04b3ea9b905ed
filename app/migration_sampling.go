package app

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

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy"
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
		err = s.app.runner.Later(s.app.db.Write(ctx), samplingChore, strconv.FormatInt(id, 10), 0)
	}
	return draft, err
}

var errDraftChanged = errors.New("the draft has changed")

// sample stops if the draft is discarded or changed, since a column may have been excluded. A page that still waits
// for samples asks again.
func (s Drafts) sample(ctx context.Context, arg string) error {
	ctx = AsOperator(ctx)
	id, _ := strconv.ParseInt(arg, 10, 64)
	draft, err := s.Get(ctx, id)
	if err == nil {
		err = s.sampleDraft(ctx, draft)
	}
	if err == nil || errors.Is(err, errDraftChanged) || fault.Is(err, fault.NotFound) {
		return nil
	}
	return s.update(ctx, id, func(_ *gorm.DB, row *models.MigrationDraft) error {
		row.Problem = Shown(WithLogger(ctx, s.app.runner.Logger), err)
		return nil
	})
}

func (s Drafts) sampleDraft(ctx context.Context, draft Draft) error {
	e, err := s.app.endsOf(ctx, draft.Spec, &batch{})
	if err != nil {
		return err
	}
	var mu sync.Mutex
	fresh, storedAt := map[string]migration.Sample{}, time.Now()
	tables := slices.DeleteFunc(draft.Plan.Unsampled(), func(t *migration.Table) bool { return !draft.Screened[t.Name] })
	err = s.app.sample(ctx, e.source, tables, func(table string, sample migration.Sample) error {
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

func (s Drafts) storeSamples(ctx context.Context, draft Draft, fresh map[string]migration.Sample) error {
	changed := false
	err := s.update(ctx, draft.ID, func(_ *gorm.DB, row *models.MigrationDraft) error {
		if row.Samples == nil {
			row.Samples = map[string]migration.Sample{}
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

// sample looks at the values of tables, several at a time, and hands each outcome to keep. A table that cannot be read
// is an outcome too; only a source that cannot be reached is an error.
func (a *App) sample(ctx context.Context, connection spec.Connection, tables []*migration.Table, keep func(table string, sample migration.Sample) error) error {
	turn := opening(func(ctx context.Context, from source.Source, connection spec.Connection) error {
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
		if err := a.borrow(ctx, connection, mostBorrowed, turn); err != nil {
			return err
		}
	}
	return nil
}

func sampleTable(ctx context.Context, from source.Source, connection spec.Connection, table *migration.Table) (migration.Sample, error) {
	sample, shape := migration.Sample{Of: table.SampleOf()}, table.Shape
	// The first shard speaks for all, and lacks the column that names it.
	shape.Columns = slices.DeleteFunc(slices.Clone(shape.Columns), func(column plan.SourceColumn) bool { return column.Name == table.ShardColumn })
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	selection := table.Samplable()
	proposal, err := engine.Propose(limited, from, connection, selection, shape)
	if sample.Proposal = proposal; err == nil {
		sample.Findings, err = screenValues(limited, from, selection, shape)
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

// screenValues returns what only a table's values can show: what is sensitive in them, and such keys of their JSON,
// whether or not a rule has those already.
func screenValues(ctx context.Context, from source.Source, selection spec.Source, shape plan.SourceTable) ([]sensitive.Finding, error) {
	query, rules := source.Query{Table: shape, Hidden: plan.HiddenColumns(selection, shape)}, policy.For(selection)
	for _, column := range shape.Columns {
		if rules.Decide(column.Lineage()).Clear() {
			query.Columns = append(query.Columns, column.Name)
		}
	}
	findings, err := source.Screen(ctx, from, query, policy.Rules{})
	return slices.DeleteFunc(findings, func(finding sensitive.Finding) bool {
		return finding.By != sensitive.ByValues && slices.Contains(query.Columns, finding.Column)
	}), err
}
