package load

import (
	"context"

	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
)

// Remainder describes a load of pushed events that reached only some of its partitions, because the other upload sessions expired.
// The next load reads the same segments again, and skips the partitions in Landed.
type Remainder struct {
	Receipts []source.Receipt `json:"receipts"`
	Landed   []string         `json:"landed"`
	// Placement is a digest of the settings that gave each event its partition. They must not change until the load is finished.
	Placement string `json:"placement"`
}

// recoverCommits finishes an interrupted load that has one commit for each partition.
func (j *Journal) recoverCommits(ctx context.Context, target *publish.Target) error {
	current := j.Current
	var landed []string
	for i, commit := range current.Commits {
		isIn, err := target.RecoverCommit(ctx, &current.Commits[i])
		if err != nil {
			return err
		}
		if isIn {
			landed = append(landed, publish.NameOf(commit.Partition))
		}
	}
	if len(landed) == len(current.Commits) {
		j.Complete()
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
