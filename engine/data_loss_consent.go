package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// question records the loss of rows that a run last asked about. A person's consent holds only for that loss.
type question struct {
	// About is a digest of the contract and the partition that the run was going to write.
	About string `json:"about"`
	// Rows counts the rows that would be lost, by partition.
	Rows map[string]int64 `json:"rows"`
}

// covers reports whether a loss is the one that was asked about. It allows 1% more rows, since a busy source deletes a few more
// while the person reads the question.
func (q *question) covers(about string, rows map[string]int64) bool {
	if q == nil || q.About != about {
		return false
	}
	var more int64
	for name, count := range rows {
		more += max(count-q.Rows[name], 0)
	}
	return more <= total(q.Rows)/100
}

// consent stops a run to ask a person before it removes or replaces rows that exist only in the target.
type consent struct{ *run }

func (c consent) mayAdopt() bool { return c.Job.OverwriteExisting || c.agreed(OverwriteExisting) }

func askToAdopt(question *fault.Error) error {
	return question.WithFix("Choose another target, or let the job replace them (%s).", i18n.Setting("overwrite_existing")).
		WithCode(OverwriteExisting)
}

func errNotOwn(place string, rows int64) error {
	return askToAdopt(fault.New(fault.Consent, "%s already holds %d {row|rows} that this job did not write.", place, rows))
}

// toLose stops the run until a person has agreed to lose these rows, which are counted by partition. Of them, unmatched rows would
// not be removed, but match no source row and so may end up in the target twice.
// If ask is not nil, it is the question, in place of the general one.
func (c consent) toLose(byPartition map[string]int64, unmatched int64, ask *fault.Error) error {
	maps.DeleteFunc(byPartition, func(_ string, rows int64) bool { return rows == 0 })
	rows, partitions := total(byPartition), slices.Sorted(maps.Keys(byPartition))
	if rows == 0 {
		return nil
	}
	known, about := &c.state.Target, load.InputID(c.wanted, c.plan.Partition)
	if c.agreed(AcceptLoss) && known.Asked.covers(about, byPartition) {
		if rows > unmatched {
			c.notice(i18n.New("As agreed, %d {row|rows} that only the target held {is|are} given up.", rows-unmatched))
		}
		return nil
	}
	asking := fault.New(fault.Consent, "%s holds %d {row|rows} that may exist nowhere else, and that this run would remove or replace.", c.target.Name, rows)
	if partitions[0] != "" {
		asking = fault.New(fault.Consent, "%s holds %d {row|rows} that may exist nowhere else, and that this run would remove or replace, in %d {partition|partitions}: %s.",
			c.target.Name, rows, len(partitions), plan.ListNames(partitions))
	}
	asking = asking.WithFix("To keep them, change the job back or choose a new target table. Or agree to lose them (%s).", i18n.Setting("accept_loss"))
	if unmatched > 0 {
		asking = fault.New(fault.Consent, "Since the job was changed, a key may not stand for the same row as before. This run would replace %d {row|rows} of %s. Another %d that the source lacks would stay, and could be there twice or be replaced later.",
			rows-unmatched, c.target.Name, unmatched).
			WithFix("If the source has only updated or deleted those rows, agree to go on (%s). Otherwise change the job back, or choose a new target table.", i18n.Setting("accept_loss"))
	}
	return load.OnceRecorded(cmp.Or(ask, asking).WithCode(AcceptLoss), func() { known.Asked = &question{About: about, Rows: byPartition} })
}

// toDate asks before someone runs a past date of a job whose filter uses NOW() or the like, since it would load today's rows under
// that date. A scheduled run that is only late is not stopped.
func (c consent) toDate() error {
	call := mode.ClockInFilter(c.Job)
	if call == "" || c.Scheduled || !mode.IsPast(c.ScheduledAt, c.Now()) || c.agreed(LoadToday) {
		return nil
	}
	return fault.New(fault.Consent, "The filter uses %s, so this run would load today's rows as those of business date %s.", call, params.BusinessDate(c.ScheduledAt)).
		WithFix("Use a date parameter such as ${bizdate} in the filter (%s). Or agree, if today's rows are what you want.", i18n.Setting("source.where")).WithCode(LoadToday)
}

// toOverwrite asks before a full copy replaces a partition's rows, if they are not the job's own or cannot be copied again.
func (c consent) toOverwrite(ctx context.Context, rows int64) error {
	name, place := publish.NameOf(c.plan.Partition), c.target.Place(c.plan.Partition)
	mayBeFinal := c.Manual && mode.MayBeFinalSnapshot(c.Job, c.state.Target.Progress.ComparedAt, c.Now().In(c.plan.Zone))
	isPast := mayBeFinal || mode.IsPastSnapshot(c.Job, c.ScheduledAt, c.Now())
	if isPast && rows > 0 && mode.IsCutOff(c.Job) {
		// Such a job can also fill past dates. A partition that was filled late holds nothing that belongs to its own day.
		stamps, err := c.target.Stamps(ctx, c.plan.Target)
		if err != nil {
			return err
		}
		isPast = !mode.IsPast(c.ScheduledAt, time.Unix(stamps[name].Modified, 0))
	}
	switch held := c.owners[name]; {
	case rows == 0:
		return nil
	case held == "" && !c.state.Target.Created && !c.mayAdopt():
		return errNotOwn(place, rows)
	// In a table that the job created, a partition that someone else filled is a loss to agree to, and not a table to adopt.
	case held == kept || held == snapshot || held == "" && c.state.Target.Created:
		return c.toLose(map[string]int64{name: rows}, 0, nil)
	case isPast && !c.agreed(ReplaceSnapshot):
		return errPastSnapshot(place)
	case mode.IsPast(c.ScheduledAt, c.Now()) && len(c.plan.Partition) > 0:
		return c.toLoseGoneValues(ctx)
	}
	return nil
}

func errPastSnapshot(place string) error {
	return fault.New(fault.Consent, "%s is a past day's snapshot. Running it again would replace that day's rows with today's, for good.", place).
		WithFix("Agree to replace the snapshot if that is what you want.").WithCode(ReplaceSnapshot)
}

// toLoseGoneValues asks before a past date's partition is replaced, if it holds values of a column that the source has since
// dropped.
func (c consent) toLoseGoneValues(ctx context.Context) error {
	var gone []string
	for _, column := range c.wanted.Columns {
		if column.Gone && !column.Emptied {
			gone = append(gone, column.Target)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	rows, err := c.target.RowsWithValues(ctx, c.plan.Partition, gone)
	if err != nil {
		return err
	}
	return c.toLose(map[string]int64{publish.NameOf(c.plan.Partition): rows}, 0, nil)
}

// toMerge asks before a merge removes or replaces rows that may exist nowhere else. Which rows those are depends on who owns each
// partition, and on whether the job keeps deleted rows.
func (c consent) toMerge(found *compare.Outcome, before map[string]int64, counts Counts) error {
	var foreign, replaced, reused int64
	lost := map[string]int64{}
	for name, loss := range found.Losses {
		replaced, reused = replaced+loss.Replaced+loss.Moved, reused+loss.Reused
		switch held := c.owners[name]; {
		case held == snapshot || c.edit.RisksValues || found.MayGoBack.Load():
			lost[name] = loss.Deleted + loss.Copies + loss.Moved + loss.Replaced
		// Adopting a table lets the job replace its rows. It does not let the job remove rows from partitions that others filled.
		case held == "" && name == "":
			foreign += loss.Deleted + loss.Copies + loss.Replaced
		case held == "":
			lost[name], foreign = loss.Deleted+loss.Copies+loss.Moved, foreign+loss.Replaced
		case held == kept || c.mode.Keeps:
			lost[name] = loss.Deleted + loss.Copies + loss.Reused
			if c.mode.KeyInPartition && (name != plan.StrayPartition || c.edit.NewPlaces) {
				lost[name] += loss.Moved
			}
		}
	}
	changesLoadedDate := replaced > 0 || counts.Written > 0 && counts.Unchanged > 0
	if changesLoadedDate && mode.KeepsSnapshots(c.plan) && mode.IsPast(c.ScheduledAt, c.Now()) && !c.agreed(ReplaceSnapshot) {
		return errPastSnapshot(c.target.Name + " " + params.BusinessDate(c.ScheduledAt))
	}
	if foreign > 0 && !c.state.Target.Adopted && !c.mayAdopt() {
		return errNotOwn(c.target.Name, foreign)
	}
	// After some edits a row's key is written differently. A loaded row then seems to be missing from the source, while the same
	// row is added again under its new key (mayDouble). After a change of source table, a different row may later arrive with a
	// kept row's key, and replace it (mayBeReplaced).
	isRekeyed := c.edit.NewSpelling && (counts.Written > 0 || c.Job.FiltersByDate())
	isRepartitioned := c.edit.NewTimes && c.mode.KeyInPartition && len(c.plan.Key) > 0
	mayDouble := isRekeyed || isRepartitioned
	mayBeReplaced := (c.edit.NewOrigin && !c.mode.KeyInPartition) || (c.edit.RisksValues && c.Job.FiltersByDate() && len(c.plan.Key) > 0)
	if c.edit.NewOrigin && !mayDouble && !mayBeReplaced {
		// In a window, only a row with no creation time is replaced by a row of another partition.
		maps.DeleteFunc(found.Unmatched, func(name string, _ int64) bool { return name != plan.StrayPartition })
		mayBeReplaced = len(found.Unmatched) > 0
	}
	if c.edit.Adopts && len(c.plan.Key) > 0 && !c.Job.FiltersByDate() {
		// In an adopted table, a partition that gains rows while none of its old rows matches the source probably has its keys
		// written differently, so the run would double them.
		maps.DeleteFunc(found.Unmatched, func(name string, rows int64) bool { return found.Losses[name] == nil || rows < before[name] })
		mayDouble = len(found.Unmatched) > 0
	}
	if len(c.edit.Claims) > 0 && !mayDouble {
		// A kept row loses those values too, if the source ever gives it again.
		for name, rows := range found.Unmatched {
			lost[name] += rows
		}
		mayBeReplaced = false
	}
	if !mayDouble && !mayBeReplaced {
		var ask *fault.Error
		switch {
		case len(c.edit.Claims) > 0:
			ask = fault.New(fault.Consent, "The job would now fill %s, where the target holds values that the job did not write. %d {row|rows} may lose them.", plan.ListNames(c.edit.Claims), total(lost)).
				WithFix("To keep those values, rename that column in the target. Or agree to lose them (%s).", i18n.Setting("accept_loss"))
		case found.MayGoBack.Load():
			ask = fault.New(fault.Consent, "A later date is already merged. This date would replace %d {row|rows} that may be newer than its own.", total(lost)).
				WithFix("In a merge, name an update time (%s) and copy that column, so that the newer row stays. Or agree to replace them.", i18n.Setting("updated"))
			if c.plan.Updated != nil && c.state.HasLoaded(c.plan.Updated.Column.Name) {
				ask = ask.WithFix("Their update times do not tell which version is newer. Agree to replace them (%s), and then run the later dates again.", i18n.Setting("accept_loss"))
			}
		case reused > 0 && reused == total(lost):
			ask = fault.New(fault.Consent, "%d loaded {row has|rows have} the key of a source row with another creation time, and would be replaced by it.", reused).
				WithFix("If the source uses its keys again, add the creation time to the job's %s, and both rows stay. Or agree to replace them (%s).", i18n.Setting("key"), i18n.Setting("accept_loss"))
		}
		return c.toLose(lost, 0, ask)
	}
	for name, rows := range found.Unmatched {
		lost[name] += rows
	}
	return c.toLose(lost, total(found.Unmatched), nil)
}

// toAdopt asks before the first merge into a table that someone else created and filled.
func (c consent) toAdopt(ctx context.Context) error {
	known := &c.state.Target
	if !c.plan.Exists || known.Created || known.Adopted || known.Contract != nil || c.mode.KeyInPartition || c.mayAdopt() {
		return nil
	}
	if !c.plan.ByTime() {
		if rows, err := c.target.RowsIn(ctx, c.plan.Partition); err != nil || rows > 0 {
			return cmp.Or(err, errNotOwn(c.target.Name, rows))
		}
		return nil
	}
	stamps, err := c.target.Stamps(ctx, c.plan.Target)
	if err != nil {
		return err
	}
	counts, err := c.target.CountPartitions(ctx, c.plan.Target, slices.Sorted(maps.Keys(stamps)))
	if err != nil || len(counts) == 0 {
		return err
	}
	return askToAdopt(fault.New(fault.Consent, "%s already holds %d {row|rows} that this job did not write, in %d {partition|partitions}: %s.",
		c.target.Name, total(counts), len(counts), plan.ListNames(slices.Sorted(maps.Keys(counts)))))
}

func total(counts map[string]int64) (rows int64) {
	for _, count := range counts {
		rows += count
	}
	return rows
}

func (c consent) toEmpty(place string, rows int64) error {
	if rows == 0 || c.Job.AllowEmpty || c.agreed(AllowEmpty) {
		return nil
	}
	return fault.New(fault.Consent, "The source gave no rows, which would empty %s of its %d {row|rows}. They were kept.", place, rows).
		WithFix("Check the source and the filter. If no rows is right, let the job empty its target (%s).", i18n.Setting("allow_empty")).WithCode(AllowEmpty)
}

// weighClaims puts every row that the run replaces at risk, if the columns that the job begins to fill hold any value.
func (c consent) weighClaims(ctx context.Context) error {
	if len(c.edit.Claims) == 0 {
		return nil
	}
	rows, err := c.target.RowsWithValues(ctx, nil, c.edit.Claims)
	if c.edit.RisksValues = c.edit.RisksValues || rows > 0; rows == 0 {
		c.edit.Claims = nil
	}
	return err
}

// toEdit refuses to run a job whose edit would double the rows that it loaded before. An empty target has no such rows.
func (c consent) toEdit(ctx context.Context) error {
	refusal := c.edit.Refusal
	if refusal == nil {
		return c.weighClaims(ctx)
	}
	if empty, err := c.target.IsEmpty(ctx, c.plan.Target); err != nil || empty {
		return err
	}
	return refusal
}
