package api

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

// Backfill is a set of runs over a range of dates. If no date needed a run, ID and Total are 0.
type Backfill struct {
	ID       int64                 `json:"id"`
	From     string                `json:"from"`
	To       string                `json:"to"`
	Dates    models.BackfillDates  `json:"dates"`
	Total    int                   `json:"total"`
	Counts   map[models.Status]int `json:"counts"`
	Finished bool                  `json:"finished"`
}

func backfillOf(b app.Backfill, err error) (Backfill, error) {
	return Backfill{ID: b.ID, From: b.FromDate, To: b.ToDate, Dates: b.Dates, Total: b.Total, Counts: b.Counts, Finished: b.Finished()}, err
}

func init() {
	handle("POST /jobs/:name/backfills", "startBackfill", "Run a job over a range of business dates",
		func(c call, in app.BackfillRequest) (Backfill, error) {
			return backfillOf(c.Backfills().Start(c, c.name, in))
		})
	handle("POST /jobs/:name/backfills/preview", "previewBackfill", "List the runs that a backfill would make",
		func(c call, in app.BackfillRequest) (List[app.PlannedRun], error) {
			return listOf(c.Backfills().Preview(c, c.name, in))
		})
	handle("GET /backfills/:id", "getBackfill", "Get a backfill, waiting up to wait seconds for it to finish",
		func(c call, in LongPoll) (Backfill, error) {
			return backfillOf(c.Backfills().Wait(c, c.id, in.duration()))
		})
	handle("POST /backfills/:id/cancel", "cancelBackfill", "Cancel a backfill's unfinished runs", func(c call, _ none) (none, error) {
		return none{}, c.Backfills().Cancel(c, c.id)
	})
}
