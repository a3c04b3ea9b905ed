package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"github.com/maxsync/maxsync/engine/load"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// countedByTunnel is the most partitions that are counted through Tunnel download sessions, which cost no SQL. MaxCompute allows a
// table only 200 such sessions in 5 minutes.
const countedByTunnel = 8

// events is a run that adds pushed events. It uploads them straight into their partitions, so it rewrites none, and
// needs SQL only to make the table.
type events struct{ *run }

// admit refuses Verify and Repair, since loaded events are deleted. If the job sets no limit on rejected rows, it lifts the limit,
// so that one bad event does not stop the stream.
func (e events) admit() error {
	if e.Task == Verify || e.Task == Repair {
		return fault.New(fault.Invalid, "Events are deleted once they are loaded, so there is nothing to compare the target with.")
	}
	if e.Job.MaxRejects == 0 && e.Job.MaxRejectPercent == 0 && e.Task == Sync {
		e.Job.MaxRejects = math.MaxInt64
	}
	return nil
}

// complete tells the source of pushed events which format to parse and, after a partly committed load, which segments to read
// again.
func (e events) complete(selection *source.Selection) {
	// The format that the first load used is reused and never guessed again, because a small batch may hold only malformed events.
	if known := e.state.Target.EventFormat; selection.Saved.Type == "" && known.Type != "" {
		selection.Saved.Type, selection.Saved.Separator, selection.Saved.KeySeparator = known.Type, known.Separator, known.KeySeparator
	}
	if remainder := e.journal().Remainder; remainder != nil && e.Task == Sync {
		selection.Only = remainder.Receipts
	}
}

func (e events) append(ctx context.Context) error {
	earlier, isRemainder := direct(e).addedFromFiles(), e.journal().Remainder != nil
	if err := e.load(ctx); err != nil {
		return err
	}
	for _, done := range earlier {
		e.result.Add(done.Counts)
	}
	if !isRemainder {
		return nil
	}
	// The events that came after the interrupted load are still to be added.
	e.close()
	switch err := e.prepare(ctx, false); {
	case errors.Is(err, errNothingNew):
		return nil
	case err != nil:
		return err
	}
	return e.append(ctx)
}

func (e events) load(ctx context.Context) error {
	placement := load.InputID(e.Job.Created, e.Job.PartitionBy, e.plan.Zone.String(), e.Job.Source.Tables(), e.Job.Source.Format)
	scatter := &transfer.Scatter{Open: func(name string) (*maxcompute.Upload, error) {
		return e.target.OpenUpload(ctx, maxcompute.Destination{Table: e.target.Name, Partition: e.partition(name)}, e.plan.Target.Columns)
	}}
	if remainder := e.journal().Remainder; remainder != nil {
		if scatter.Skip = remainder.Landed; remainder.Placement != placement {
			return fault.At("partition_by", "An interrupted load has reached only some of its partitions, and the job's tags, format or partitions have changed since. Change them back for one run.")
		}
	}
	current, tasks, err := direct(e).begin(ctx)
	if err != nil {
		return err
	}
	e.log.Step(i18n.New("Copy rows"))
	scatter.Tasks = tasks
	found, sent, err := e.reader.Scatter(ctx, scatter)
	current.Input.ID, current.Counts, e.result.Counts = placement, found.Counts, unwritten(found.Counts)
	if err = cmp.Or(err, e.reader.CheckRejectShare(found.Counts), checkPeriods(len(sent))); err != nil {
		return err
	}
	names := make([]string, len(sent))
	for i, upload := range sent {
		names[i] = upload.Partition
	}
	before, err := e.count(ctx, names)
	if err != nil {
		return err
	}
	var claimed []string
	for _, upload := range sent {
		partition, held := e.partition(upload.Partition), before[upload.Partition]
		commit := publish.Commit{UploadID: upload.UploadID, Partition: partition, Before: held, After: held + upload.Rows}
		current.Commits = append(current.Commits, commit)
		claimed = append(claimed, publish.NameOf(partition))
	}
	direct(e).claim(current, claimed...)
	if e.table.Format.Type != "" {
		e.state.Target.EventFormat = e.table.Format
	}
	if err := e.commitAll(ctx, current); err != nil {
		return err
	}
	return e.check(ctx, current, names)
}

// partition returns the target's partition for a name such as 20240310. If the job is not partitioned by time, there is only one.
func (e events) partition(name string) spec.Partition {
	if !e.plan.ByTime() {
		return e.plan.Partition
	}
	return spec.Partition{{Column: strings.ToLower(e.plan.Target.PartitionColumns[0].Name), Value: name}}
}

func (e events) count(ctx context.Context, names []string) (map[string]int64, error) {
	if !e.plan.ByTime() && len(names) > 0 {
		rows, err := e.target.RowsIn(ctx, e.plan.Partition)
		return map[string]int64{"": rows}, err
	}
	counts := map[string]int64{}
	for _, name := range names {
		counted := len(names) <= countedByTunnel
		if counted {
			counts[name], counted = e.target.Tunnel.CountRows(ctx, e.target.Name, e.partition(name))
		}
		if !counted {
			return e.target.CountPartitions(ctx, e.plan.Target, names)
		}
	}
	return counts, nil
}

func (e events) commitAll(ctx context.Context, current *load.Load) error {
	e.log.Step(i18n.New("Commit"))
	if err := e.journal().Publish(ctx, e.target); err != nil {
		return err
	}
	for _, commit := range current.Commits {
		rows, place := commit.After-commit.Before, e.target.Place(commit.Partition)
		e.log.Info("Adding %d {row|rows} to %s, from upload %s.", rows, place, commit.UploadID)
		to := maxcompute.Destination{Table: e.target.Name, Partition: commit.Partition}
		if err := e.target.Tunnel.CommitUpload(ctx, to, commit.UploadID); err != nil {
			return err
		}
	}
	e.journal().Complete()
	return nil
}

// check makes sure that each partition holds at least the rows that the load should have left. Other writers may have added more.
func (e events) check(ctx context.Context, done *load.Load, names []string) error {
	e.log.Step(i18n.New("Check"))
	e.result.Counts, e.result.Partition, e.result.TargetRows = done.Counts, e.plan.Partition.String(), 0
	counts, err := e.count(ctx, names)
	if err != nil {
		return err
	}
	for i, commit := range done.Commits {
		have := counts[names[i]]
		if have < commit.After {
			return direct(e).failCount(done, e.target.Place(commit.Partition), have, commit.After)
		}
		if e.result.TargetRows += have; e.plan.ByTime() {
			e.result.PartitionsWritten++
		}
	}
	e.log.Info("Checked: what was written holds %d {row|rows}, as it should.", e.result.TargetRows)
	return nil
}

// remarkOnMinutes warns that partitions by the minute soon reach MaxCompute's limit.
func (e events) remarkOnMinutes() {
	days := publish.MaxPartitions / (24 * 60)
	if e.plan.ByTime() && e.Job.PartitionBy.Period == spec.Minute && e.Job.Target.Lifecycle > days {
		e.plan.Remarks = append(e.plan.Remarks, i18n.New("A table can have %d partitions, which by the minute is %d days. Give a shorter %s.", publish.MaxPartitions, days, i18n.Setting("target.lifecycle")))
	}
}

// LoadedSegments names the segments of an intake's spool whose events the job's target holds.
func (s State) LoadedSegments() map[string]bool {
	loaded := map[string]bool{}
	for _, receipt := range s.Target.Journal.Ledger.Receipts[""] {
		loaded[receipt.Name] = true
	}
	return loaded
}
