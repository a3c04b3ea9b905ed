package handlers

import (
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

const shardsField = "source.shards"

func encodeShards(shards []spec.TableName) url.Values {
	entries := []string{}
	for _, shard := range shards {
		entries = append(entries, shard.String())
	}
	return url.Values{shardsField: entries}
}

// decodeShards reads one shard, or a range of shards, from each line of the field. A line that equals a saved shard keeps that
// shard, because a name that contains a dot can be parsed in two ways.
func decodeShards(posted url.Values, source *spec.Source, driver *spec.Driver) error {
	if !posted.Has(shardsField) {
		return nil
	}
	saved := map[string]spec.TableName{}
	for _, shard := range source.Shards {
		saved[shard.String()] = shard
	}
	var shards []spec.TableName
	for _, line := range lines(posted[shardsField]) {
		if shard, found := saved[line]; found {
			shards = append(shards, shard)
			continue
		}
		for _, name := range spec.ExpandRange(line) {
			shards = append(shards, driver.ParseTable(name))
		}
		if len(shards) > spec.MaxShards {
			return fault.At(shardsField, "There can be at most %d of these.", spec.MaxShards)
		}
	}
	source.Shards = shards
	if len(shards) > 0 {
		source.Table = ""
	} else if len(saved) > 0 {
		source.ShardColumn = ""
	}
	return nil
}

// atShards moves each error at source.shards[N] to the single field that lists all shards.
func atShards(err error) error {
	if err == nil || len(fault.From(err).Fields) == 0 {
		return err
	}
	problem := *fault.From(err)
	problem.Fields = slices.Clone(problem.Fields)
	for i, field := range problem.Fields {
		if strings.HasPrefix(field.Path, shardsField+"[") {
			problem.Fields[i].Path = shardsField
		}
	}
	return &problem
}

// postedDriver returns the driver of the source connection that a job's form names. If there is no such connection, all of the
// driver's properties are false.
func (r request) postedDriver(values url.Values) *spec.Driver {
	connection, _ := r.app.Connections().Get(r.ctx(), values.Get("source.connection"))
	return connection.Type.Driver()
}
