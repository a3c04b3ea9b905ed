package api

import (
	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/alerts"
	"github.com/maxsync/maxsync/app/overview"
)

// RunsStarted counts the runs that a request made.
type RunsStarted struct {
	Started int `json:"started"`
}

type overviewQuery struct {
	Date  string `form:"date"`
	Owner string `form:"owner"`
}

func init() {
	handle("GET /overview", "getOverview", "Whether a business date is complete, and what keeps it from being so", func(c call, in overviewQuery) (overview.Summary, error) {
		return c.Days().OwnedBy(in.Owner).Overview(c, in.Date)
	})
	handle("POST /overview/run", "runGroup", "Run every job of one group of the overview",
		func(c call, in overview.GroupOfDate) (RunsStarted, error) {
			started, err := c.Days().RunGroup(c, in)
			return RunsStarted{started}, err
		})
	handle("GET /grid", "getGrid", "How each job stands for each business date",
		func(c call, in overview.GridQuery) (overview.Grid, error) {
			return c.Days().Grid(c, in)
		})
	handle("GET /volumes", "listTotals", "The rows and time of all jobs, by business date",
		func(c call, in overview.DateRange) (List[overview.DayVolume], error) {
			return listOf(c.Days().Totals(c, in))
		})
	handle("GET /jobs/:name/volumes", "listVolumes", "A job's rows and time by business date, with unusual days marked", func(c call, in overview.DateRange) (List[overview.DayVolume], error) {
		return listOf(c.Days().Volumes(c, c.name, in))
	})
	handle("GET /jobs/:name/checks", "listChecks", "How each of a job's checks came out, by business date",
		func(c call, _ none) (List[overview.CheckHistory], error) {
			return listOf(c.Days().Checks(c, c.name))
		})
	handle("GET /workers", "listWorkers", "List the processes that execute runs", func(c call, _ none) (List[app.Worker], error) {
		return listOf(c.Workers(c))
	})

	handle("GET /alerts", "listChannels", "List alert channels, without their secrets", func(c call, _ none) (List[alerts.Channel], error) {
		return listOf(c.Alerts().List(c))
	})
	handle("POST /alerts", "createChannel", "Add an alert channel", func(c call, in alerts.ChannelEdit) (alerts.Channel, error) {
		return c.Alerts().Save(c, 0, in)
	})
	handle("PUT /alerts/:id", "updateChannel", "Change an alert channel; an empty url or secret is kept",
		func(c call, in alerts.ChannelEdit) (alerts.Channel, error) {
			if channel, err := c.Alerts().Get(c, c.id); err != nil {
				return channel, err
			}
			return c.Alerts().Save(c, c.id, in)
		})
	handle("POST /alerts/:id/test", "testChannel", "Send a test message", func(c call, _ none) (none, error) {
		return none{}, c.Alerts().Test(c, c.id)
	})
	handle("DELETE /alerts/:id", "deleteChannel", "Delete an alert channel", func(c call, _ none) (none, error) {
		return none{}, c.Alerts().Delete(c, c.id)
	})
}
