package app

import (
	"cmp"
	"context"
	"syscall"

	"github.com/maxsync/maxsync/models"
)

// LowDisk is the free space in the data directory below which the overview shows a warning. One large load can need this much
// temporarily.
const LowDisk = 2 << 30

// Metrics is the health of the install itself: its queue, workers, alerts and disk.
type Metrics struct {
	// Runs counts the unfinished runs by status.
	Runs                      map[models.Status]int64
	Workers                   int64
	Channels, FailingChannels int64
	PendingAlerts             int64
	// FreeBytes is the free space in the data directory of the process that answers the request.
	FreeBytes uint64
}

// Metrics returns the install's current metrics.
func (a *App) Metrics(ctx context.Context) (metrics Metrics, err error) {
	if err := Require(ctx, models.Viewer); err != nil {
		return metrics, err
	}
	var counts struct{ Waiting, Queued, Running, Workers, Channels, Failing, Pending int64 }
	var disk syscall.Statfs_t
	err = cmp.Or(syscall.Statfs(a.DB.Dir, &disk), a.DB.Read(ctx).Raw(`SELECT
		(SELECT count(*) FROM runs WHERE status = ?) AS waiting,
		(SELECT count(*) FROM runs WHERE status = ?) AS queued,
		(SELECT count(*) FROM runs WHERE status = ?) AS running,
		(SELECT count(*) FROM workers WHERE seen_at > ?) AS workers,
		(SELECT count(*) FROM alert_channels) AS channels,
		(SELECT count(*) FROM alert_channels WHERE failures > 0) AS failing,
		(SELECT count(*) FROM pending_alerts) AS pending`,
		models.Waiting, models.Queued, models.Running, a.aliveSince()).Scan(&counts).Error)
	return Metrics{
		Runs:    map[models.Status]int64{models.Waiting: counts.Waiting, models.Queued: counts.Queued, models.Running: counts.Running},
		Workers: counts.Workers, Channels: counts.Channels, FailingChannels: counts.Failing, PendingAlerts: counts.Pending,
		FreeBytes: disk.Bavail * uint64(disk.Bsize),
	}, err
}
