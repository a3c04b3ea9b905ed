package main

import (
	"testing"

	"github.com/maxsync/maxsync/models"
)

func TestAStreamIsListedAndResumed(t *testing.T) {
	w := newWorld(t, job("orders", merge+", changes: binlog, paused: true")+job("copy", "mode: replace"))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "streams", "orders", "paused", "LAG")
	w.expect(0, "streams --search copy --json", `"items":[]`)
	w.expect(1, "streams --state slow", "failing, differs")
	w.expect(0, "runs --task stream --json", `"items":[]`)
	w.expect(1, "runs --task steam", "sync, stream")
	w.expect(0, "streams resume orders", "Resumed orders.")
	w.expect(0, "streams --state paused --json", `"items":[]`)
	w.expect(0, "streams pause orders", "Paused orders.")
	w.expect(0, "streams --json", `"state":"paused"`, `"latency":"3m"`)
}
