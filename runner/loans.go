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

func (r *Runner) loanLease(loan models.Loan) lease {
	return newLease[models.Loan](r, "id = ?", loan.ID)
}

// Borrow lends use from 1 to want connections of a source, out of the cap that its runs share in all processes.
// Runs leave one for this, unless the cap is 1, and a borrower goes ahead of those that wait.
func (r *Runner) Borrow(ctx context.Context, source models.Connection, want int, use func(ctx context.Context, connections int) error) error {
	// A loan must be given back however ctx ends.
	lasting := context.WithoutCancel(ctx)
	loan := models.Loan{SourceID: source.ID, LeaseUntil: r.leaseExpiry()}
	err := r.db.Tx(lasting, func(tx *gorm.DB) error {
		if err := tx.Create(&loan).Error; err != nil {
			return err
		}
		return r.grant(tx, source, &loan, want)
	})
	if err != nil {
		return err
	}
	defer r.giveBack(lasting, loan)
	ctx, stopRenewing := r.loanLease(loan).keepAlive(ctx, nil)
	defer stopRenewing()
	connections, err := r.awaitLoan(ctx, source, loan, want)
	if err != nil {
		return err
	}
	return use(ctx, connections)
}

// awaitLoan waits for other loans, which are short, but only for LoanPatience for runs, which may take hours.
func (r *Runner) awaitLoan(ctx context.Context, source models.Connection, loan models.Loan, want int) (int, error) {
	if loan.Connections > 0 {
		return loan.Connections, nil
	}
	deadline := time.Now().Add(r.LoanPatience)
	err := retry.Poll(ctx, borrowPoll, func() (bool, error) {
		load, err := r.loadBefore(r.db.Read(ctx), loan)
		switch {
		case err != nil:
		case load.free(source) > 0:
			err = r.db.Tx(ctx, func(tx *gorm.DB) error { return r.grant(tx, source, &loan, want) })
		case load.ByRuns >= capOf(source) && time.Now().After(deadline):
			err = fault.New(fault.Transient, "Runs are using every connection that %s allows.", source.Name).
				WithFix("Try again when they have ended. If an admin allows 2 or more, one is always kept free of runs.").WithCode(SourceBusy)
		}
		return loan.Connections > 0, err
	})
	return loan.Connections, err
}

// sourceLoad counts the connections that are held, and the loans that wait ahead of one.
type sourceLoad struct{ ByRuns, Lent, Ahead int }

func (l sourceLoad) free(source models.Connection) int {
	return capOf(source) - l.ByRuns - l.Lent - l.Ahead
}

func capOf(source models.Connection) int { return source.Spec.WithDefaults().MaxConnections }

func (r *Runner) loadBefore(tx *gorm.DB, loan models.Loan) (load sourceLoad, err error) {
	err = tx.Raw(`SELECT (SELECT coalesce(sum(connections), 0) FROM runs WHERE status IN ? AND ?) AS by_runs,
		coalesce(sum(connections), 0) AS lent, count(*) FILTER (WHERE connections = 0 AND id < ?) AS ahead
		FROM loans WHERE source_id = ? AND lease_until > ?`, holding, models.Reading(loan.SourceID), loan.ID, loan.SourceID, r.Now()).Scan(&load).Error
	return load, err
}

// grant gives a loan its connections, if any is free. One that wants several leaves one for the next.
func (r *Runner) grant(tx *gorm.DB, source models.Connection, loan *models.Loan, want int) error {
	load, err := r.loadBefore(tx, *loan)
	if err != nil || load.free(source) <= 0 {
		return err
	}
	loan.Connections = max(min(want, load.free(source)-1), 1)
	return r.loanLease(*loan).set(tx, "connections", loan.Connections)
}

func (r *Runner) giveBack(ctx context.Context, loan models.Loan) {
	err := r.transact(ctx, func(d *dispatch) error {
		d.stir(lineFor(models.ForSource, loan.SourceID))
		return d.tx.Delete(&loan).Error
	})
	if err != nil {
		r.Logger.Warn("borrowed connections could not be given back, and are free when their lease lapses", "error", err)
	}
}

// keptFromRuns returns how much of a source's cap is always left for loans, and how much is now, with those that are out or wait.
func (d *dispatch) keptFromRuns(source models.Connection) (always, now int, err error) {
	if source.Type.HoldsFiles() {
		return 0, 0, nil
	}
	always = min(capOf(source)-1, 1)
	load, err := d.runner.loadBefore(d.tx, models.Loan{ID: math.MaxInt64, SourceID: source.ID})
	return always, max(always, load.Lent+load.Ahead), err
}
