package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

const (
	flushEvery = 400 * time.Millisecond
	// maxUnstored limits the log lines and statements held in memory while the database is slow. Further ones are dropped and
	// counted.
	maxUnstored = 50_000
)

// recorder collects an attempt's log, statements, rejected rows and progress; it implements engine.Observer. It only writes to
// memory, so copying rows never waits for the database.
type recorder struct {
	runID   int64
	attempt int
	now     func() time.Time

	mu      sync.Mutex
	secrets secrets
	pending records
	dropped int
}

// records is what a recorder has collected and not yet stored in the database.
type records struct {
	lines      []models.LogLine
	statements []models.Statement
	rejects    []models.Reject
	steps      []models.Step
	progress   engine.Progress
	lastLine   int64
	// changes counts the calls to the recorder since the last flush.
	changes int
}

func newRecorder(run models.Run, now func() time.Time) *recorder {
	return &recorder{runID: run.ID, attempt: run.Attempt, now: now}
}

func (r *recorder) record(change func(*records)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pending.changes++
	change(&r.pending)
}

// hide sets the secrets to redact. It takes the lock, because the goroutine that flushes is already running.
func (r *recorder) hide(these secrets) { r.record(func(*records) { r.secrets = these }) }

func (r *recorder) Log(level engine.Level, message i18n.Text) {
	r.record(func(p *records) {
		if len(p.lines) >= maxUnstored {
			r.dropped++
			return
		}
		r.addLine(level, message)
	})
}

func (r *recorder) addLine(level engine.Level, message i18n.Text) {
	r.pending.lastLine++
	r.pending.lines = append(r.pending.lines, models.LogLine{
		RunID: r.runID, Attempt: r.attempt, Line: r.pending.lastLine, At: r.now(), Level: level, Message: message,
	})
}

func (r *recorder) Step(name i18n.Text) {
	r.endStep()
	r.record(func(p *records) {
		p.steps = append(p.steps, models.Step{Name: r.secrets.hide(name), StartedAt: r.now().UTC()})
	})
}

func (r *recorder) endStep() {
	r.record(func(p *records) {
		if len(p.steps) > 0 {
			p.steps[len(p.steps)-1].FinishedAt = r.now().UTC()
		}
	})
}

func (r *recorder) Statement(statement engine.Statement) {
	r.record(func(p *records) {
		if len(p.statements) >= maxUnstored {
			r.dropped++
			return
		}
		p.statements = append(p.statements, models.Statement{
			RunID: r.runID, Attempt: r.attempt, At: r.now(),
			OnSource: statement.OnSource, SQL: statement.SQL, InstanceID: statement.InstanceID,
		})
	})
}

func (r *recorder) Progress(progress engine.Progress) {
	r.record(func(p *records) { p.progress = progress })
}

func (r *recorder) Reject(reject engine.Reject) {
	r.record(func(p *records) {
		p.rejects = append(p.rejects, models.Reject{
			RunID: r.runID, Attempt: r.attempt, Key: reject.Key, Column: reject.Column, Reason: reject.Reason,
		})
	})
}

// peek returns a copy of the pending records, with secrets redacted. They stay pending until forget is called, so a failed write
// to the database loses nothing.
func (r *recorder) peek() records {
	r.mu.Lock()
	if r.dropped > 0 {
		r.addLine(engine.Warn, i18n.New("%d {entry|entries} came too fast to be stored.", r.dropped))
		r.dropped = 0
	}
	p, hidden := r.pending, r.secrets
	p.lines, p.statements = slices.Clone(p.lines), slices.Clone(p.statements)
	p.rejects, p.steps = slices.Clone(p.rejects), slices.Clone(p.steps)
	r.mu.Unlock()

	for i, entry := range p.lines {
		p.lines[i].Message = hidden.hide(entry.Message)
	}
	for i, statement := range p.statements {
		p.statements[i].SQL = hidden.hideIn(statement.SQL)
	}
	for i, reject := range p.rejects {
		p.rejects[i].Key, p.rejects[i].Reason = hidden.hideIn(reject.Key), hidden.hide(reject.Reason)
		p.rejects[i].Column = models.Storable(reject.Column)
	}
	return p
}

func (r *recorder) forget(stored records) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := &r.pending
	p.lines, p.statements, p.rejects = p.lines[len(stored.lines):], p.statements[len(stored.statements):], p.rejects[len(stored.rejects):]
	p.changes -= stored.changes
}

// flushOften stores the recorder's pending records at short intervals, until stop is called.
func (a *attempt) flushOften(ctx context.Context) (stop func()) {
	return every(ctx, flushEvery, func(ctx context.Context) {
		pending := a.recorder.peek()
		if pending.changes == 0 {
			return
		}
		err := a.leased(ctx, func(tx *gorm.DB) error { return a.store(tx, pending) })
		if err == nil || errors.Is(err, errLeaseLost) {
			a.recorder.forget(pending)
			return
		}
		a.runner.Logger.Warn("a run's log could not be stored, and will be tried again", "run", a.run.ID, "error", err)
	})
}

func (a *attempt) store(tx *gorm.DB, pending records) error {
	return errors.Join(
		a.lease.update(tx, &models.Run{Progress: pending.progress, Steps: pending.steps}, "progress", "steps"),
		insert(tx, pending.lines), insert(tx, pending.statements), insert(tx, pending.rejects),
	)
}

// insert ignores rows that already exist, so a write can be repeated after a commit whose reply was lost.
func insert[T any](tx *gorm.DB, rows []T) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&rows).Error
}
