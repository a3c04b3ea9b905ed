package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/models"
)

// lookAgain is how soon the first in line notices what another process has freed.
const lookAgain = 200 * time.Millisecond

// turnstile lines up this process's runs that wait for one thing, so that only the first asks for it.
type turnstile struct {
	mu   sync.Mutex
	line []*turn
}

type turn struct {
	run  *models.Run
	wake chan struct{}
}

// pass returns once take has given the run what it waits for.
func (t *turnstile) pass(ctx context.Context, run *models.Run, take func() (bool, error)) error {
	own := &turn{run, make(chan struct{}, 1)}
	t.mu.Lock()
	at, _ := slices.BinarySearchFunc(t.line, run, func(other *turn, run *models.Run) int {
		return cmp.Or(cmp.Compare(other.run.Priority, run.Priority), cmp.Compare(other.run.ID, run.ID))
	})
	t.line = slices.Insert(t.line, at, own)
	t.mu.Unlock()
	defer t.leave(own)
	for {
		var later <-chan time.Time
		if t.first() == own {
			if taken, err := take(); taken || err != nil {
				return err
			}
			later = time.After(lookAgain)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-own.wake:
		case <-later:
		}
	}
}

func (t *turnstile) first() *turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.line) == 0 {
		return nil
	}
	return t.line[0]
}

func (t *turnstile) leave(own *turn) {
	t.mu.Lock()
	t.line = slices.DeleteFunc(t.line, func(other *turn) bool { return other == own })
	t.mu.Unlock()
	t.nudge()
}

// nudge has the first in line ask again.
func (t *turnstile) nudge() {
	if first := t.first(); first != nil {
		select {
		case first.wake <- struct{}{}:
		default:
		}
	}
}

// turnstileOf returns the line for what a connection caps: a source's connections, or a project's instances.
func (r *Runner) turnstileOf(connectionID int64) *turnstile {
	found, _ := r.turnstiles.LoadOrStore(connectionID, &turnstile{})
	line, _ := found.(*turnstile)
	return line
}
