package binlog

import (
	"slices"
	"time"

	"github.com/maxsync/maxsync/engine/source"
)

// slowCommit is how long a batch waits for its commits before its keys are reported anyway, and then between two such reports.
const slowCommit = 15 * time.Second

// commitQueue holds each batch back until all its transactions are known to be committed, so that no checkpoint passes a row that
// a run could still read with its old values.
//
// Without GTIDs, MySQL only counts the commits under way, and on a busy server the count never reaches 0. But transactions commit
// in the order of the log. So with n commits under way, a batch is committed once n transactions have been logged after it.
type commitQueue struct {
	store func(source.LogBatch) error
	// checkpoint is that of the last committed batch.
	checkpoint source.Checkpoint
	held       []heldBatch
}

type heldBatch struct {
	source.LogBatch
	// logged counts the transactions that had been read by the end of the batch.
	logged             int
	readAt, reportedAt time.Time
}

func (b heldBatch) hasChanges() bool {
	return slices.ContainsFunc(b.Changes, func(c source.LoggedChanges) bool { return len(c.Keys) > 0 || !c.All.IsZero() })
}

func (q *commitQueue) add(batch source.LogBatch, logged int, now time.Time) {
	added := heldBatch{LogBatch: batch, logged: logged, readAt: now, reportedAt: now}
	if last := len(q.held) - 1; last >= 0 && q.held[last].logged == logged && !added.hasChanges() {
		q.held[last].Checkpoint, q.held[last].Through = batch.Checkpoint, batch.Through
		return
	}
	q.held = append(q.held, added)
}

// release stores the batches that are committed. running counts the commits that were under way after the last batch was read.
//
// With binlog_order_commits off, inOrder is false: later transactions may then overtake a slow one, so it is also given time.
func (q *commitQueue) release(running int, inOrder bool, now time.Time) error {
	for len(q.held) > 0 {
		first := q.held[0]
		isOvertaken := q.held[len(q.held)-1].logged-first.logged >= running
		isCommitted := running == 0 || isOvertaken && (inOrder || now.Sub(first.readAt) >= slowCommit)
		if !isCommitted {
			return q.reportEarly(now)
		}
		if err := q.store(first.LogBatch); err != nil {
			return err
		}
		q.checkpoint, q.held = first.Checkpoint, slices.Delete(q.held, 0, 1)
	}
	return nil
}

// reportEarly keeps streams going while a long transaction, which may be unrelated, keeps the count of commits above 0. It reports
// keys again and again, and leaves the checkpoint where it is.
func (q *commitQueue) reportEarly(now time.Time) error {
	if !slices.ContainsFunc(q.held, heldBatch.hasChanges) {
		last := q.held[len(q.held)-1]
		return q.store(source.LogBatch{Checkpoint: q.checkpoint, Changes: last.Changes, Through: last.Through})
	}
	for i, batch := range q.held {
		if !batch.hasChanges() || now.Sub(batch.reportedAt) < slowCommit {
			continue
		}
		if err := q.store(source.LogBatch{Checkpoint: q.checkpoint, Changes: slices.Clone(batch.Changes)}); err != nil {
			return err
		}
		q.held[i].reportedAt = now
		for at := range batch.Changes {
			batch.Changes[at].Rows = 0 // they have been counted
		}
	}
	return nil
}
