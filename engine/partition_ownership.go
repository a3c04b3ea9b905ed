package engine

import "github.com/maxsync/maxsync/engine/contract"

// owner says whose rows a partition of the target holds. A partition that has no entry was filled by someone else.
type owner string

const (
	own owner = "own"
	// kept partitions may hold rows or values that the source no longer has, because the job kept them before it was edited.
	kept owner = "kept"
	// snapshot partitions hold a past day's copy of the source, made before the job was edited.
	snapshot owner = "snapshot"
)

// owners maps a partition's name to whose rows the partition holds: the job's, or another writer's.
type owners map[string]owner

// after returns the partition owners after an edit of the job. For example, when a job stops keeping deleted rows, its own partitions
// become kept, so that a run asks before it removes rows from them.
func (t owners) after(edit contract.Edit) owners {
	after := owners{}
	for name, held := range t {
		switch after[name] = held; {
		case edit.EndsSnapshots:
			after[name] = snapshot
		case edit.EndsKeeping && held == own:
			after[name] = kept
		}
	}
	return after
}
