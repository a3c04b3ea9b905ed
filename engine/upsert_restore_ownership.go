package engine

import "github.com/maxsync/maxsync/engine/publish"

// A run records itself as the owner of its partitions before it writes them, because a later run can finish the merge from the
// staging table. An upsert into a Delta table is staged in a local file, which is lost with the run. So the ownership of partitions
// that an interrupted upsert did not write has to be undone.

// prepareToUnclaim notes each partition's present owner in the load, so that unclaim can restore it.
func (m *merger) prepareToUnclaim(merge *publish.Merge) {
	if !merge.Upserts {
		return
	}
	for i, partition := range merge.Partitions {
		merge.Partitions[i].Owner = string(m.owners[partition.Name])
	}
	// If a first load is interrupted after some partitions, the target is no longer empty, and only this flag makes the next run
	// read every row.
	m.progress.Recompare = m.progress.Recompare || len(m.comparison.Run.Held) == 0
}

func (t *targetState) unclaim(partition publish.Rewrite) {
	if delete(t.Partitions, partition.Name); partition.Owner == "" {
		return
	}
	if t.Partitions == nil {
		t.Partitions = owners{}
	}
	t.Partitions[partition.Name] = owner(partition.Owner)
}
