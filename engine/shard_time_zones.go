package engine

import (
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// A job's dates and partitions use the time zone of its own connection. A peer, which is another server with some of the job's
// shards, may be in another zone. It evaluates the filter in that zone, and its DATETIME values are copied unchanged.

// zoneLags returns how far a peer's local time is behind that of the job's own connection, in January and in July.
func zoneLags(own, peer spec.Connection, year int) (lags []time.Duration) {
	for _, month := range []time.Month{time.January, time.July} {
		at := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
		_, ours := at.In(own.Zone()).Zone()
		_, theirs := at.In(peer.Zone()).Zone()
		lags = append(lags, time.Duration(ours-theirs)*time.Second)
	}
	return lags
}

// overlapForPeers returns the job's overlap, widened by the largest lag of any peer. A server whose local time is behind gives a
// new change an update time that looks old, which an incremental read would miss.
func overlapForPeers(overlap spec.Duration, own spec.Connection, year int) spec.Duration {
	var most time.Duration
	for _, peer := range own.Peers {
		for _, lag := range zoneLags(own, peer, year) {
			most = max(most, lag)
		}
	}
	return overlap + spec.Duration(most)
}

// checkPeersZones refuses a plan that converts a zoneless time into an instant while the shards are in different zones, since one
// zone would be applied to all of them.
func checkPeersZones(p *plan.Plan, own spec.Connection, year int) error {
	for _, peer := range own.Peers {
		if lags := zoneLags(own, peer, year); lags[0] == 0 && lags[1] == 0 {
			continue
		}
		for _, field := range p.Sourced() {
			if times := (plan.TimeField{Column: field.Source, Unit: field.Unit}); field.DependsOnZone() && !times.IsInstant() {
				return fault.At("source.shards", "%s is in the zone %s, and %s in %s. The column %s has no zone, so it cannot become a %s. Copy it as TIMESTAMP_NTZ or STRING.",
					own.Name, own.Timezone, peer.Name, peer.Timezone, field.Source.Name, field.Target.Type)
			}
		}
	}
	return nil
}
