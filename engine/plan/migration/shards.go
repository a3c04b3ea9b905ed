package migration

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
)

// WithShards returns a copy of a shard group's saved job with newly found shards added. Shards that have disappeared from the
// source stay in the job, because only a person may decide to give up their rows. It fails if the shards' columns differ.
func (t *Table) WithShards(added []spec.TableName) (*Member, error) {
	if t.shardsErr != nil {
		return nil, t.shardsErr
	}
	member := new(*t.Member)
	shards := slices.Concat(member.Job.Source.Shards, added)
	if len(shards) == len(t.Shards) {
		// Use the order that the migration's rules produce, so that applying the migration again reports no change.
		shards = t.Shards
	}
	member.Job.Source.Shards, member.Base.Source.Shards = shards, shards
	return member, member.Job.Validate()
}

// Connection returns the source's connection as the table's job reads it, with only the peers that have its shards.
func (t *Table) Connection() spec.Connection {
	// Ignore the error: a shard on a connection that the migration no longer names is rejected when the job is saved or run.
	connection, _ := t.plan.Source.Reading(t.Job.Source, t.plan.Source.Peers)
	return connection
}
