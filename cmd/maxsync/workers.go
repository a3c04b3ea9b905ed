package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, workersCommand) }

func workersCommand(c *cli) *cobra.Command {
	summary := i18n.New("List the processes that execute runs")
	return c.clientCommand("workers", summary, func(ctx context.Context, server *client, _ []string) error {
		return show(ctx, c, server, route("workers"), nil, c.describeWorkers)
	})
}

func (c *cli) describeWorkers(workers api.List[app.Worker]) {
	var rows [][]string
	for _, worker := range workers.Items {
		status := c.text("Alive")
		if !worker.Alive {
			status = c.text("Silent")
		}
		rows = append(rows, []string{
			worker.Name, status, fmt.Sprint(worker.BusySlots(), "/", worker.Slots), worker.SeenAt.Local().Format(time.DateTime),
		})
	}
	c.table([]i18n.Format{"WORKER", "STATUS", "RUNS", "LAST SEEN"}, rows)
}
