package migration

import (
	"slices"

	"github.com/maxsync/maxsync/engine/spec"
)

// WithShards returns the member of a group with more of the group's shards.
// Shards that the source has lost stay in the job, since only a person may give up their rows. It fails if the shards
// are not of one shape.
func (t *Table) WithShards(added []spec.TableName) (*Member, error) {
	if t.misfit != nil {
		return nil, t.misfit
	}
	member := new(*t.Member)
	shards := slices.Concat(member.Job.Source.Shards, added)
	if len(shards) == len(t.Shards) {
		// In the rules' own order, applying the migration again finds nothing to change.
		shards = t.Shards
	}
	member.Job.Source.Shards, member.Base.Source.Shards = shards, shards
	return member, member.Job.Validate()
}

// Connection returns the source's connection as the table's job reads it, with only the peers that have its shards.
func (t *Table) Connection() spec.Connection {
	// A shard on a connection that the rules no longer name is refused when the job is saved or run, and not here.
	connection, _ := t.plan.Source.Reading(t.Job.Source, t.plan.Source.Peers)
	return connection
}
