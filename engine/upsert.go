package engine

import "github.com/maxsync/maxsync/engine/publish"

// A run claims its partitions before it writes them, since a later run can finish a merge from its staging table. An
// upsert's rows go with their run, so the claim on what it left unwritten has to be taken back.

// prepareToUnclaim comes just before claim.
func (m *merger) prepareToUnclaim(merge *publish.Merge) {
	if !merge.Upserts {
		return
	}
	for i, partition := range merge.Partitions {
		merge.Partitions[i].Tenure = string(m.tenures[partition.Name])
	}
	// Once a first load has written some partitions, nothing else would tell the next run to read every row.
	m.progress.Recompare = m.progress.Recompare || len(m.comparison.Run.Held) == 0
}

func (r *run) unclaim(partition publish.Rewrite) {
	known := &r.state.Target
	if delete(known.Partitions, partition.Name); partition.Tenure == "" {
		return
	}
	if known.Partitions == nil {
		known.Partitions = tenures{}
	}
	known.Partitions[partition.Name] = tenure(partition.Tenure)
}
