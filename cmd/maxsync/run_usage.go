package main

import (
	"time"

	"github.com/maxsync/maxsync/engine"
)

func (c *cli) describeUsage(usage engine.Usage) {
	if usage == (engine.Usage{}) {
		return
	}
	c.say("Time: %s reading, %s uploading, %s waiting for %d SQL {instance|instances}, which scanned %d {byte|bytes}.",
		usage.Reading.Round(time.Millisecond), usage.Uploading.Round(time.Millisecond), usage.Waiting.Round(time.Millisecond),
		usage.Instances, usage.BytesScanned)
}
