package load

import (
	"context"

	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
)

// Remainder is what is left of a load of several commits, some of whose sessions expired before a run could commit them.
// The next load reads the same input, and leaves out the partitions that have their rows.
type Remainder struct {
	Receipts []source.Receipt `json:"receipts"`
	Landed   []string         `json:"landed"`
	// Placement stands for the settings that gave each row its partition.
	Placement string `json:"placement"`
}

// settleCommits ends an interrupted load of several commits.
func (j *Journal) settleCommits(ctx context.Context, target *publish.Target) error {
	current := j.Current
	var landed []string
	for i, commit := range current.Commits {
		isIn, err := target.Settle(ctx, &current.Commits[i])
		if err != nil {
			return err
		}
		if isIn {
			landed = append(landed, publish.NameOf(commit.Partition))
		}
	}
	if len(landed) == len(current.Commits) {
		j.Land()
		return nil
	}
	if j.Remainder != nil {
		landed = append(landed, j.Remainder.Landed...)
	}
	if j.Current = nil; len(landed) > 0 {
		j.Remainder = &Remainder{Receipts: current.Input.Files.Receipts, Landed: landed, Placement: current.Input.ID}
	}
	return nil
}
