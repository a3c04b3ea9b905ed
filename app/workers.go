package app

import (
	"cmp"
	"context"
	"time"

	"github.com/maxsync/maxsync/models"
)

// Worker is a process that executes runs: `maxsync serve` or `maxsync worker`.
type Worker struct {
	Name      string    `json:"name"`
	Host      string    `json:"host"`
	PID       int       `json:"pid"`
	Slots     int       `json:"slots"`
	StartedAt time.Time `json:"started_at"`
	SeenAt    time.Time `json:"seen_at"`
	// Alive is false once the worker has sent no heartbeat for a whole lease. Other workers then take over its runs.
	Alive bool        `json:"alive"`
	Runs  []WorkerRun `json:"runs"`
}

// WorkerRun is a run that a worker is executing.
type WorkerRun struct {
	ID     int64  `json:"id"`
	Job    string `json:"job"`
	Worker string `json:"-"`
	// Aside is true while the run waits for MaxCompute, and so occupies none of the worker's slots.
	Aside bool `json:"aside,omitempty"`
}

// BusySlots counts the slots that the worker's runs occupy.
func (w Worker) BusySlots() (busy int) {
	for _, run := range w.Runs {
		if !run.Aside {
			busy++
		}
	}
	// A run that has just been delivered may still be waiting for a slot.
	return min(busy, w.Slots)
}

// Workers returns the workers that have been seen in the last day, except those that stopped cleanly.
func (a *App) Workers(ctx context.Context) ([]Worker, error) {
	if err := Require(ctx, models.Admin); err != nil {
		return nil, err
	}
	var rows []models.Worker
	var running []WorkerRun
	err := cmp.Or(
		a.DB.Read(ctx).Order("host, started_at").Find(&rows).Error,
		a.DB.Read(ctx).Table("runs").Select("runs.id, jobs.name AS job, worker, aside").Joins("JOIN jobs ON jobs.id = job_id").
			Where("status = ?", models.Running).Order("runs.id").Scan(&running).Error,
	)
	workers := make([]Worker, len(rows))
	for i, row := range rows {
		workers[i] = Worker{Name: row.Name, Host: row.Host, PID: row.PID, Slots: row.Slots, StartedAt: row.StartedAt, SeenAt: row.SeenAt}
		workers[i].Alive = row.SeenAt.After(a.aliveSince())
		for _, run := range running {
			if run.Worker == row.Name {
				workers[i].Runs = append(workers[i].Runs, run)
			}
		}
	}
	return workers, err
}

func (a *App) aliveSince() time.Time { return a.Now().Add(-a.Runner.Lease) }
