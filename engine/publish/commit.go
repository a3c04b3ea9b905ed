package publish

import (
	"context"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Commit is an upload straight into the target, which overwrites a partition or appends to it. It is stored before it
// is committed, so that a later attempt can ask what became of it.
type Commit struct {
	UploadID  string         `json:"upload_id"`
	Partition spec.Partition `json:"partition,omitempty"`
	Overwrite bool           `json:"overwrite,omitempty"`
	// Before is the rows that an append found there, and After is what the partition should then hold.
	Before int64 `json:"before,omitempty"`
	After  int64 `json:"after"`
	// Answer is AddUnconfirmed or SkipUnconfirmed, once a person has said whether the rows arrived.
	Answer string `json:"answer,omitempty"`
}

// The two answers to the question whether an interrupted append's rows arrived. AddUnconfirmed is also the question's Code.
const (
	AddUnconfirmed  = "add_unconfirmed"
	SkipUnconfirmed = "skip_unconfirmed"
)

// RecoverCommit finds out what became of an interrupted commit, finishes it if it can, and reports whether its rows are in the target.
func (t *Target) RecoverCommit(ctx context.Context, c *Commit) (landed bool, err error) {
	if c.Answer != "" {
		return c.Answer == SkipUnconfirmed, nil
	}
	t.Log.Info("Asking what became of upload %s, from an interrupted attempt.", c.UploadID)
	to := maxcompute.Destination{Table: t.Name, Partition: c.Partition, Overwrite: c.Overwrite}
	outcome, err := t.Tunnel.UploadOutcome(ctx, to, c.UploadID)
	if err != nil || outcome == maxcompute.Committed {
		return err == nil, err
	}
	if outcome == maxcompute.NotCommitted {
		// The original commit request may still arrive. Committing the same session now makes that harmless: it can then neither
		// add the rows twice nor overwrite newer ones.
		if err := t.Save(ctx); err != nil {
			return false, err
		}
		err := t.Tunnel.CommitUpload(ctx, to, c.UploadID)
		if err == nil {
			return true, nil
		}
		// Only an expired session is sure never to be committed. While it is open, the next attempt must ask again.
		if outcome, askErr := t.Tunnel.UploadOutcome(ctx, to, c.UploadID); askErr != nil || outcome != maxcompute.Unknown {
			return false, err
		}
	}
	if c.Overwrite {
		return false, nil
	}
	have, err := t.RowsIn(ctx, c.Partition)
	if err != nil || have == c.Before || have == c.After {
		return err == nil && have != c.Before, err
	}
	// The session has expired and someone else has written to the partition, so only a person can tell.
	// Each answer settles one commit, since the others of the same load may have fared differently.
	if t.Unconfirmed != "" {
		c.Answer, t.Unconfirmed = t.Unconfirmed, ""
		return c.Answer == SkipUnconfirmed, nil
	}
	return false, fault.New(fault.Consent, "An interrupted run was adding %d {row|rows} to %d, and %s now holds %d, so it is unknown whether they arrived.",
		c.After-c.Before, c.Before, t.Place(c.Partition), have).
		WithFix("Look at the table. If the rows are missing, agree to add them (%s). If they are there, go on without them (%s).",
			i18n.Setting(AddUnconfirmed), i18n.Setting(SkipUnconfirmed)).
		WithCode(AddUnconfirmed)
}

// DropIfEmpty drops the empty partition that a failed upload created, since downstream jobs would take it for a finished day.
func (t *Target) DropIfEmpty(ctx context.Context, partition spec.Partition) {
	ctx, cancel := CleanupContext(ctx)
	defer cancel()
	rows, err := t.RowsIn(ctx, partition)
	if err == nil && rows == 0 {
		err = t.Execute(ctx, plan.DropPartitions(t.Name, partition))
	}
	if err != nil {
		t.Log.Warn("The empty partition %s could not be dropped. %s", partition, fault.From(err).Message)
	}
}
