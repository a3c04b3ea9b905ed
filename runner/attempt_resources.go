package runner

import (
	"context"
	"errors"
	"math"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/models"
)

// maxDetached limits how many attempts of one process may give up their slots to wait for MaxCompute. Further attempts keep their
// slots while they wait.
const maxDetached = 256

// attemptHost holds an attempt's worker slot and source connections, and implements engine.Host. The engine gives both up with
// StepAside while it waits for MaxCompute, and takes them back with Resume. It never calls the two at the same time.
//
// To rule out a deadlock, an attempt always takes its connections first, and holds no slot while it waits for connections.
type attemptHost struct {
	*attempt
	hasSlot, hasSource, isDetached bool
	// detached is closed at the first StepAside, which frees the queue's goroutine for another delivery.
	detached chan struct{}
}

// StepAside implements engine.Host.
func (s *attemptHost) StepAside(ctx context.Context) {
	r := s.runner
	if !s.hasSlot {
		return
	}
	if !s.isDetached {
		if !tryTake(r.detached) {
			return
		}
		s.isDetached = true
		close(s.detached)
	}
	s.freeSlot()
	err := r.transact(ctx, func(d *dispatch) error {
		d.wakeSources(&s.run)
		return s.lease.update(d.tx, map[string]any{"aside": true, "connections": 0})
	})
	// If the update failed, the run still counts as holding its connections, which is wasteful but safe.
	s.hasSource = s.hasSource && err != nil
	s.notifySources()
}

// Resume implements engine.Host.
func (s *attemptHost) Resume(ctx context.Context, reads bool) error {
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
	err := r.slotQueue.acquire(ctx, &s.run, func() (bool, error) {
		s.hasSlot = tryTake(r.slots)
		return s.hasSlot, nil
	})
	if err != nil || !s.isDetached {
		return err
	}
	return s.update(ctx, "aside", false)
}

func (s *attemptHost) notifySources() {
	for _, id := range sourcesOf(s.run.SourceID, s.run.PeerIDs) {
		s.runner.queueFor(id).notify()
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

func (s *attemptHost) update(ctx context.Context, column string, value any) error {
	return models.Explain(s.lease.set(s.runner.db.Write(ctx), column, value))
}

// takeSource waits until the run has its source connections back. The run goes ahead of runs that have not begun, because dispatch
// counts its wanted_connections as taken.
func (s *attemptHost) takeSource(ctx context.Context) error {
	r, source := s.runner, *s.job.Source
	if err := s.update(ctx, "wanted_connections", s.run.Connections); err != nil {
		return err
	}
	return r.queueFor(source.ID).acquire(ctx, &s.run, func() (bool, error) {
		granted := false
		err := r.transact(ctx, func(d *dispatch) error {
			peers, err := s.job.Peers(d.tx)
			if err != nil {
				return err
			}
			for _, source := range append(peers, source) {
				load, loadErr := r.loadBefore(d.tx, models.Reservation{ID: math.MaxInt64, SourceID: source.ID})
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

// Admit implements engine.Host. It waits until the MaxCompute project is below its limit of running instances, counted over all
// processes.
func (s *attemptHost) Admit(ctx context.Context) (leave func(), err error) {
	r, target := s.runner, s.job.Target
	instances := r.queueFor(target.ID)
	err = instances.acquire(ctx, &s.run, func() (admitted bool, err error) {
		err = r.db.Tx(ctx, func(tx *gorm.DB) error {
			var inFlight int64
			err := tx.Model(&models.Run{}).Where("status = ? AND instance_on = ? AND id <> ?", models.Running, target.ID, s.run.ID).
				Count(&inFlight).Error
			admitted = inFlight < int64(target.Spec.WithDefaults().MaxInstances)
			if err != nil || !admitted {
				return err
			}
			return s.lease.set(tx, "instance_on", target.ID)
		})
		return admitted, err
	})
	return func() {
		// If this fails, the run counts against the limit until its next instance ends, or the run does.
		_ = s.update(context.WithoutCancel(ctx), "instance_on", nil)
		instances.notify()
	}, err
}

func (s *attemptHost) freeSlot() {
	if s.hasSlot {
		s.hasSlot = false
		<-s.runner.slots
		s.runner.slotQueue.notify()
	}
}

// releaseAll frees the attempt's slot and wakes the runs that wait for its connections. It is called once the outcome is stored.
func (s *attemptHost) releaseAll() {
	s.freeSlot()
	if s.isDetached {
		<-s.runner.detached
	}
	s.notifySources()
}

// noticeCancellations interrupts the cancelled runs that have stepped aside. Their deliveries have ended, so the queue cannot
// cancel them.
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
