package runner

import (
	"context"
	"errors"
	"math"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// maxDetached bounds the attempts of a process that have stepped aside. Further ones keep their slots while they wait.
const maxDetached = 256

// seat is an attempt's engine.Host. The engine calls StepAside and Resume one at a time.
//
// An attempt always takes its connections before its slot, and holds neither while it waits for the other's sake, so no
// two can wait for each other.
type seat struct {
	*attempt
	hasSlot, hasSource, isDetached bool
	// detached is closed at the first step aside, which frees the queue's worker for another delivery.
	detached chan struct{}
}

// StepAside implements engine.Host.
func (s *seat) StepAside(ctx context.Context) {
	r := s.runner
	if !s.hasSlot || !s.isDetached && !tryTake(r.detached) {
		return
	}
	if !s.isDetached {
		s.isDetached = true
		close(s.detached)
	}
	s.freeSlot()
	err := r.transact(ctx, func(d *dispatch) error {
		d.stirSources(&s.run)
		return s.lease.update(d.tx, map[string]any{"aside": true, "connections": 0})
	})
	// If that failed, the run is only counted for connections that it does not use.
	s.hasSource = s.hasSource && err != nil
	s.nudgeSources()
}

// Resume implements engine.Host.
func (s *seat) Resume(ctx context.Context, reads bool) error {
	r := s.runner
	if reads && !s.hasSource && s.job.Source != nil {
		s.freeSlot()
		if err := s.takeSource(ctx); err != nil {
			return err
		}
	}
	if s.hasSlot {
		return nil
	}
	err := r.forSlot.pass(ctx, &s.run, func() (bool, error) {
		s.hasSlot = tryTake(r.slots)
		return s.hasSlot, nil
	})
	if err != nil || !s.isDetached {
		return err
	}
	return s.update(ctx, "aside", false)
}

func (s *seat) nudgeSources() {
	for _, id := range sourcesOf(s.run.SourceID, s.run.PeerIDs) {
		s.runner.turnstileOf(id).nudge()
	}
}

func tryTake(room chan struct{}) bool {
	select {
	case room <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s *seat) update(ctx context.Context, column string, value any) error {
	return models.Explain(s.lease.set(s.runner.db.Write(ctx), column, value))
}

// takeSource goes ahead of the runs that have not begun, which count what it wants as taken.
func (s *seat) takeSource(ctx context.Context) error {
	r, source := s.runner, *s.job.Source
	if err := s.update(ctx, "wanted_connections", s.run.Connections); err != nil {
		return err
	}
	return r.turnstileOf(source.ID).pass(ctx, &s.run, func() (bool, error) {
		granted := false
		err := r.transact(ctx, func(d *dispatch) error {
			peers, err := s.job.Peers(d.tx)
			if err != nil {
				return err
			}
			for _, source := range append(peers, source) {
				load, loadErr := r.loadBefore(d.tx, models.Loan{ID: math.MaxInt64, SourceID: source.ID})
				always, kept, err := d.keptFromRuns(source)
				granted = capOf(source)-kept-load.ByRuns >= min(s.run.Connections, capOf(source)-always)
				if err = errors.Join(loadErr, err); err != nil || !granted {
					return err
				}
			}
			return s.lease.update(d.tx, map[string]any{"connections": s.run.Connections, "wanted_connections": 0})
		})
		s.hasSource = granted && err == nil
		return s.hasSource, err
	})
}

// Admit implements engine.Host. The cap holds over all processes.
func (s *seat) Admit(ctx context.Context) (leave func(), err error) {
	r, target := s.runner, s.job.Target
	line := r.turnstileOf(target.ID)
	err = line.pass(ctx, &s.run, func() (admitted bool, err error) {
		err = r.db.Tx(ctx, func(tx *gorm.DB) error {
			var inFlight int64
			err := tx.Model(&models.Run{}).Where("status = ? AND instance_on = ? AND id <> ?", models.Running, target.ID, s.run.ID).Count(&inFlight).Error
			if admitted = inFlight < int64(target.Spec.WithDefaults().MaxInstances); err != nil || !admitted {
				return err
			}
			return s.lease.set(tx, "instance_on", target.ID)
		})
		return admitted, err
	})
	return func() {
		// If this fails, the run counts until its next instance or its end.
		_ = s.update(context.WithoutCancel(ctx), "instance_on", nil)
		line.nudge()
	}, err
}

func (s *seat) freeSlot() {
	if s.hasSlot {
		s.hasSlot = false
		<-s.runner.slots
		s.runner.forSlot.nudge()
	}
}

// vacate is called once the attempt's end is stored.
func (s *seat) vacate() {
	if s.freeSlot(); s.isDetached {
		<-s.runner.detached
	}
	s.nudgeSources()
}

// noticeCancellations tells the attempts that the queue can no longer reach.
func (r *Runner) noticeCancellations(ctx context.Context) error {
	if len(r.detached) == 0 {
		return nil
	}
	cancelled := r.db.Read(ctx).Select("id").Where("status = ? AND worker = ? AND cancelled_by IS NOT NULL", models.Running, r.worker.Name)
	return each(cancelled, func(run *models.Run) error {
		held, _ := r.held.Load(run.ID)
		if a, ok := held.(*attempt); ok {
			a.interrupt(errCancelled)
		}
		return nil
	})
}
