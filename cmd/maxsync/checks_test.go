package main

import (
	"testing"

	"github.com/maxsync/maxsync/models"
)

func TestAFailedCheckShowsItsRowsAndCanBeOverruled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, job("orders", "mode: replace, checks: [{column: id, max: 2}]"))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(1, "run orders --wait", "1 row is wrong", "Some of the wrong rows of “id is at most 2”")
	w.expect(0, "checks orders", "id is at most 2", "failed")
	w.expect(0, "run orders --wait --ignore-checks", "1 row is wrong")
	w.requireIDs("orders", "1 2 3")
}
