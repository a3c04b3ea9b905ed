package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/models"
)

// crossProcessPoll is how often the first waiter tries again, since no notification comes when another process frees something.
const crossProcessPoll = 200 * time.Millisecond

// semaphoreQueue orders, by priority, this process's runs that wait for one limited resource, such as a worker slot or a source's
// connections. Only the first waiter tries to take the resource, so many waiters cost the database no more than one.
type semaphoreQueue struct {
	mu      sync.Mutex
	waiters []*waiter
}

type waiter struct {
	run  *models.Run
	wake chan struct{}
}

// acquire waits for the run's turn, and then calls take until take reports success.
func (q *semaphoreQueue) acquire(ctx context.Context, run *models.Run, take func() (bool, error)) error {
	self := &waiter{run, make(chan struct{}, 1)}
	q.mu.Lock()
	at, _ := slices.BinarySearchFunc(q.waiters, run, func(other *waiter, run *models.Run) int {
		return cmp.Or(cmp.Compare(other.run.Priority, run.Priority), cmp.Compare(other.run.ID, run.ID))
	})
	q.waiters = slices.Insert(q.waiters, at, self)
	q.mu.Unlock()
	defer q.leave(self)
	for {
		var later <-chan time.Time
		if q.first() == self {
			if taken, err := take(); taken || err != nil {
				return err
			}
			later = time.After(crossProcessPoll)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-self.wake:
		case <-later:
		}
	}
}

func (q *semaphoreQueue) first() *waiter {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiters) == 0 {
		return nil
	}
	return q.waiters[0]
}

func (q *semaphoreQueue) leave(self *waiter) {
	q.mu.Lock()
	q.waiters = slices.DeleteFunc(q.waiters, func(other *waiter) bool { return other == self })
	q.mu.Unlock()
	q.notify()
}

// notify makes the first waiter try again immediately.
func (q *semaphoreQueue) notify() {
	if first := q.first(); first != nil {
		select {
		case first.wake <- struct{}{}:
		default:
		}
	}
}

// queueFor returns the queue for what a saved connection limits: a source's connections, or a MaxCompute project's instances.
func (r *Runner) queueFor(connectionID int64) *semaphoreQueue {
	found, _ := r.connectionQueues.LoadOrStore(connectionID, &semaphoreQueue{})
	queue, _ := found.(*semaphoreQueue)
	return queue
}
