package app

import (
	"cmp"
	"context"
	"time"

	"github.com/maxsync/maxsync/models"
)

// Worker is a process that executes runs: a server or a worker.
type Worker struct {
	Name      string    `json:"name"`
	Host      string    `json:"host"`
	PID       int       `json:"pid"`
	Slots     int       `json:"slots"`
	StartedAt time.Time `json:"started_at"`
	SeenAt    time.Time `json:"seen_at"`
	// Alive is false once it has been silent for a whole lease. Its runs have then gone to others.
	Alive bool        `json:"alive"`
	Runs  []WorkerRun `json:"runs"`
}

// WorkerRun is a run that a worker has in hand.
type WorkerRun struct {
	ID     int64  `json:"id"`
	Job    string `json:"job"`
	Worker string `json:"-"`
	// Aside is set while it waits for MaxCompute, and so holds no slot.
	Aside bool `json:"aside,omitempty"`
}

// BusySlots counts the slots that its runs hold.
func (w Worker) BusySlots() (busy int) {
	for _, run := range w.Runs {
		if !run.Aside {
			busy++
		}
	}
	// A run that has just been delivered may be waiting for one.
	return min(busy, w.Slots)
}

// Workers returns those that have been seen in the last day and did not stop cleanly.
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
