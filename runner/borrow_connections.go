package runner

import (
	"context"
	"math"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/models"
)

// SourceBusy is the Code of the fault with which Borrow gives up.
const SourceBusy = "source_busy"

// borrowPoll is the interval at which a borrower looks for a free connection.
var borrowPoll = retry.Between(25*time.Millisecond, 100*time.Millisecond)

func (r *Runner) reservationLease(reservation models.Reservation) lease {
	return newLease[models.Reservation](r, "id = ?", reservation.ID)
}

// Borrow reserves from 1 to want connections of a source while use runs, for work such as a preview. Borrowers and runs in all
// processes share the source's connection limit. Runs always leave one connection for borrowers, unless the limit is 1, and a
// borrower goes ahead of waiting runs.
func (r *Runner) Borrow(
	ctx context.Context, source models.Connection, want int, use func(ctx context.Context, connections int) error,
) error {
	// The reservation must be released even if ctx is cancelled.
	lasting := context.WithoutCancel(ctx)
	reservation := models.Reservation{SourceID: source.ID, LeaseUntil: r.leaseExpiry()}
	err := r.db.Tx(lasting, func(tx *gorm.DB) error {
		if err := tx.Create(&reservation).Error; err != nil {
			return err
		}
		return r.grant(tx, source, &reservation, want)
	})
	if err != nil {
		return err
	}
	defer r.giveBack(lasting, reservation)
	ctx, stopRenewing := r.reservationLease(reservation).keepAlive(ctx, nil)
	defer stopRenewing()
	connections, err := r.awaitConnections(ctx, source, reservation, want)
	if err != nil {
		return err
	}
	return use(ctx, connections)
}

// awaitConnections waits until a reservation is granted. It waits without limit for other borrowers, which are quick, but only for
// BorrowTimeout for runs, which may take hours.
func (r *Runner) awaitConnections(ctx context.Context, source models.Connection, reservation models.Reservation, want int) (int, error) {
	if reservation.Connections > 0 {
		return reservation.Connections, nil
	}
	deadline := time.Now().Add(r.BorrowTimeout)
	err := retry.Poll(ctx, borrowPoll, func() (bool, error) {
		load, err := r.loadBefore(r.db.Read(ctx), reservation)
		switch {
		case err != nil:
		case load.free(source) > 0:
			err = r.db.Tx(ctx, func(tx *gorm.DB) error { return r.grant(tx, source, &reservation, want) })
		case load.ByRuns >= capOf(source) && time.Now().After(deadline):
			err = fault.New(fault.Transient, "Runs are using every connection that %s allows.", source.Name).
				WithFix("Try again when they have ended. If an admin allows 2 or more, one is always kept free of runs.").WithCode(SourceBusy)
		}
		return reservation.Connections > 0, err
	})
	return reservation.Connections, err
}

// sourceLoad counts a source's connections that runs hold and that are borrowed, and the borrowers that wait ahead of a given one.
type sourceLoad struct{ ByRuns, Borrowed, Ahead int }

func (l sourceLoad) free(source models.Connection) int {
	return capOf(source) - l.ByRuns - l.Borrowed - l.Ahead
}

func capOf(source models.Connection) int { return source.Spec.WithDefaults().MaxConnections }

func (r *Runner) loadBefore(tx *gorm.DB, reservation models.Reservation) (load sourceLoad, err error) {
	err = tx.Raw(`SELECT (SELECT coalesce(sum(connections), 0) FROM runs WHERE status IN ? AND ?) AS by_runs,
		coalesce(sum(connections), 0) AS borrowed, count(*) FILTER (WHERE connections = 0 AND id < ?) AS ahead
		FROM loans WHERE source_id = ? AND lease_until > ?`,
		activeStatuses, models.Reading(reservation.SourceID), reservation.ID, reservation.SourceID, r.Now()).Scan(&load).Error
	return load, err
}

// grant gives a reservation its connections, if any is free. A borrower that wants several leaves one for the next borrower.
func (r *Runner) grant(tx *gorm.DB, source models.Connection, reservation *models.Reservation, want int) error {
	load, err := r.loadBefore(tx, *reservation)
	if err != nil || load.free(source) <= 0 {
		return err
	}
	reservation.Connections = max(min(want, load.free(source)-1), 1)
	return r.reservationLease(*reservation).set(tx, "connections", reservation.Connections)
}

func (r *Runner) giveBack(ctx context.Context, reservation models.Reservation) {
	err := r.transact(ctx, func(d *dispatch) error {
		d.wake(waitListFor(models.ForSource, reservation.SourceID))
		return d.tx.Delete(&reservation).Error
	})
	if err != nil {
		r.Logger.Warn("borrowed connections could not be given back, and are free when their lease expires", "error", err)
	}
}

// keptFromRuns returns how many of a source's connections runs may not use: the number that is always kept for borrowers, and the
// number that is kept now, which includes what borrowers hold or wait for.
func (d *dispatch) keptFromRuns(source models.Connection) (always, now int, err error) {
	if source.Type.HoldsFiles() {
		return 0, 0, nil
	}
	always = min(capOf(source)-1, 1)
	load, err := d.runner.loadBefore(d.tx, models.Reservation{ID: math.MaxInt64, SourceID: source.ID})
	return always, max(always, load.Borrowed+load.Ahead), err
}
