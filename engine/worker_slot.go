package engine

import (
	"context"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
)

// Host is the worker that runs a job. It shares its slots, each source's connections and each project's SQL instances among runs. A
// run starts with one slot and its source connections.
type Host interface {
	// StepAside releases the run's slot and source connections for other runs to use, if it can.
	StepAside(ctx context.Context)
	// Resume returns when the run has a slot again and, if it reads, its connections.
	Resume(ctx context.Context, reads bool) error
	// Admit blocks until the run may start a SQL instance. The run calls leave when the instance has ended.
	Admit(ctx context.Context) (leave func(), err error)
}

// shortWait is how long a run waits for MaxCompute before it releases its slot. A shorter wait is not worth the release.
const shortWait = 100 * time.Millisecond

// slot releases a run's worker slot and source connections while the run waits for MaxCompute, and takes them again when the run
// has rows to move. Its Host may be nil.
type slot struct {
	Host
	usage *report.Meter

	mu sync.Mutex
	// source is the opened source, whose idle connections are closed on release. reads counts the calls to it that are under way.
	source  source.Source
	reads   int
	waiting bool
}

// Await calls instance, which submits a SQL instance and waits for its end. The slot is released if that takes long.
func (s *slot) Await(ctx context.Context, instance func() error) error {
	defer s.usage.Waiting.Since(time.Now())
	if s.Host == nil {
		return instance()
	}
	s.locked(func() { s.waiting = true })
	defer s.locked(func() { s.waiting = false })
	defer time.AfterFunc(shortWait, func() { s.locked(func() { s.stepAside(ctx) }) }).Stop()
	leave, err := s.Admit(ctx)
	if err != nil {
		return err
	}
	defer leave()
	return instance()
}

func (s *slot) stepAside(ctx context.Context) {
	if !s.waiting || s.reads > 0 {
		return
	}
	if pooled, ok := s.source.(source.Pooled); ok {
		pooled.CloseIdle()
	}
	s.StepAside(ctx)
}

// CountInstance counts a SQL instance that has started.
func (s *slot) CountInstance() { s.usage.Instances.Add(1) }

// Work takes the slot again. It is called before rows are uploaded to MaxCompute or downloaded from it.
func (s *slot) Work(ctx context.Context) error { return s.resume(ctx, false) }

func (s *slot) resume(ctx context.Context, reads bool) (err error) {
	if s.Host != nil {
		s.locked(func() { err = s.Resume(ctx, reads) })
	}
	return err
}

func (s *slot) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func reading[T any](ctx context.Context, s *slot, call func() (T, error)) (none T, err error) {
	s.locked(func() { s.reads++ })
	defer s.locked(func() { s.reads-- })
	if err := s.resume(ctx, true); err != nil {
		return none, err
	}
	return call()
}

// slotSource wraps a source so that every call first takes back the run's source connections, if they were released.
type slotSource struct {
	source.Source
	slot *slot
}

func (s slotSource) Now(ctx context.Context) (time.Time, error) {
	return reading(ctx, s.slot, func() (time.Time, error) { return s.Source.Now(ctx) })
}

func (s slotSource) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	return reading(ctx, s.slot, func() (source.Explanation, error) { return s.Source.Explain(ctx, query) })
}

func (s slotSource) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	return reading(ctx, s.slot, func() ([]source.Range, error) { return s.Source.Split(ctx, query, readers) })
}

func (s slotSource) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	return reading(ctx, s.slot, func() ([][]any, error) { return s.Source.Sample(ctx, query, limit) })
}

func (s slotSource) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	_, err := reading(ctx, s.slot, func() (none struct{}, err error) { return none, s.Source.Read(ctx, query, part, emit) })
	return err
}
