package publish

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// A merge into a Delta table stages its rows on this machine, and upserts them with one session for each partition.

const (
	// sessionsPerGroup upsert sessions are sent before any of them is committed, with sessionsAtOnce in parallel.
	sessionsPerGroup = 32
	sessionsAtOnce   = 4
	// maxLocalBytes is the source size above which a first load uses a staging table and SQL after all. That needs no local disk
	// space, and can resume after an interruption.
	maxLocalBytes = 4 << 30
)

// ChooseUpserts sets Upserts if the target is a Delta table and the merge needs nothing that only SQL can do.
func (m *Merge) ChooseUpserts(table plan.TargetTable, isFirstLoad bool, sourceBytes int64) {
	isLarge := isFirstLoad && sourceBytes > maxLocalBytes
	// An upsert replaces a whole row, so only SQL can keep a row's old values in some columns, or mark it as deleted.
	if m.Upserts = table.IsDelta() && len(m.Carried) == 0 && m.MarkedAt == 0 && !isLarge; m.Upserts {
		m.Stage.Packed = ""
	}
}

// Upsert is one merge into a Delta table.
type Upsert struct {
	Target *Target
	Table  plan.TargetTable
	Merge  *Merge
}

// Write takes the local slices into the target, and returns the rows that the changed partitions then hold. It takes
// SQL only to add a partition, or to drop one that is left empty.
func (u Upsert) Write(ctx context.Context) (rows int64, err error) {
	u.Target.Log.Step(i18n.New("Write partitions"))
	if err := u.addPartitions(ctx); err != nil {
		return 0, err
	}
	var plain, left []*Rewrite
	for i := range u.Merge.Partitions {
		partition := &u.Merge.Partitions[i]
		if rows += partition.After; partition.isDropped() {
			continue
		} else if partition.MovedFrom {
			left = append(left, partition)
		} else {
			plain = append(plain, partition)
		}
	}
	// A row that moves must end up in one partition, whenever the run dies. So if any row moves, all sessions are stored before the
	// first is committed, and the partitions that rows leave come last.
	groups := slices.Collect(slices.Chunk(plain, sessionsPerGroup))
	if len(u.Merge.movedFrom()) > 0 {
		groups = [][]*Rewrite{slices.Concat(plain, left)}
	}
	for _, group := range groups {
		if err := u.sendGroup(ctx, group); err != nil {
			return 0, err
		}
		if err := u.Target.Save(ctx); err != nil {
			return 0, err
		}
		arriving := len(group) - len(left)
		for _, part := range [][]*Rewrite{group[:arriving], group[arriving:]} {
			if err := u.commitGroup(ctx, part); err != nil {
				return 0, err
			}
		}
	}
	return rows, u.drop(ctx, namesOf(u.Merge.Partitions, Rewrite.isDropped))
}

func (u Upsert) addPartitions(ctx context.Context) error {
	for names := range slices.Chunk(namesOf(u.Merge.Partitions, Rewrite.isNew), u.Target.PartitionsPerStatement) {
		u.Target.Log.Info("Adding %d {partition|partitions}: %s.", len(names), plan.ListNames(names))
		if err := u.Target.Execute(ctx, plan.AddPartitions(u.Target.Name, allNamed(u.Table, names)...)); err != nil {
			return err
		}
	}
	return nil
}

func (u Upsert) drop(ctx context.Context, names []string) error {
	for _, sql := range u.Target.dropStatements(u.Table, names) {
		if err := u.Target.Execute(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}

// sendGroup uploads one upsert session for each partition. It records their ids only if all succeeded, since a later run commits
// every session that it finds recorded.
func (u Upsert) sendGroup(ctx context.Context, group []*Rewrite) error {
	if err := u.Target.work(ctx); err != nil {
		return err
	}
	sessions := make([]*maxcompute.Upsert, len(group))
	err := inParallel(ctx, len(group), func(ctx context.Context, i int) error {
		return retry.Step(ctx, u.Target.RetryDelay, u.Target.Log.Warn, func() (err error) {
			partition := named(u.Table, group[i].Name)
			sessions[i], err = u.Target.Tunnel.SendUpsert(ctx, partition, u.Target.Uploads.Compression, u.Target.Local.committed...)
			return err
		})
	})
	if err != nil {
		return err
	}
	var records int64
	for i, session := range sessions {
		group[i].Session, records = session.ID, records+session.Records
	}
	u.Target.Log.Info("Upserting %d {change|changes} into %d {partition|partitions}.", records, len(group))
	return nil
}

func (u Upsert) commitGroup(ctx context.Context, group []*Rewrite) error {
	return inParallel(ctx, len(group), func(ctx context.Context, i int) error {
		landed, err := u.commitUpsert(ctx, group[i])
		if err == nil && !landed {
			return maxcompute.ErrCommitUnknown()
		}
		return err
	})
}

func (u Upsert) commitUpsert(ctx context.Context, partition *Rewrite) (landed bool, err error) {
	to := maxcompute.Destination{Table: u.Target.Name, Partition: named(u.Table, partition.Name)}
	outcome, err := u.Target.Tunnel.CommitUpsert(ctx, to, partition.Session)
	return outcome == maxcompute.Committed, err
}

// Recover commits the recorded sessions of an interrupted upsert, so that none can be committed later, over newer rows. Rows
// that were never sent are lost with their run, and the next comparison finds them again.
func (u Upsert) Recover(ctx context.Context) error {
	if err := u.Target.StopRunning(ctx); err != nil {
		return err
	}
	if err := u.Target.Save(ctx); err != nil {
		return err
	}
	landed := make([]bool, len(u.Merge.Partitions))
	err := inParallel(ctx, len(u.Merge.Partitions), func(ctx context.Context, i int) (err error) {
		if partition := &u.Merge.Partitions[i]; partition.Session != "" {
			landed[i], err = u.commitUpsert(ctx, partition)
		}
		return err
	})
	if err != nil {
		return err
	}
	var unfilled []string
	isWhole := true
	for i, partition := range u.Merge.Partitions {
		if isWhole = isWhole && (landed[i] || partition.isDropped()); !landed[i] && partition.isNew() {
			unfilled = append(unfilled, partition.Name)
		}
	}
	if isWhole {
		return u.drop(ctx, namesOf(u.Merge.Partitions, Rewrite.isDropped))
	}
	// Jobs downstream would take an empty partition for a finished day.
	counts, err := u.Target.CountPartitions(ctx, u.Table, unfilled)
	if err != nil {
		return err
	}
	if err := u.drop(ctx, slices.DeleteFunc(unfilled, func(name string) bool { return counts[name] > 0 })); err != nil {
		return err
	}
	for i, partition := range u.Merge.Partitions {
		if !landed[i] && counts[partition.Name] == 0 {
			u.Target.Unclaim(partition)
		}
	}
	return nil
}

func inParallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	all, ctx := errgroup.WithContext(ctx)
	all.SetLimit(sessionsAtOnce)
	for i := range count {
		all.Go(func() error { return work(ctx, i) })
	}
	return all.Wait()
}

func allNamed(table plan.TargetTable, names []string) (partitions []spec.Partition) {
	for _, name := range names {
		partitions = append(partitions, named(table, name))
	}
	return partitions
}
