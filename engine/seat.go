package engine

import (
	"context"
	"sync"
	"time"

	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
)

// Host shares a worker's slots, a source's connections and a project's instances among runs. A run begins with a slot and
// its connections.
type Host interface {
	// StepAside gives both up, if it can.
	StepAside(ctx context.Context)
	// Resume returns when the run has a slot again and, if it reads, its connections.
	Resume(ctx context.Context, reads bool) error
	// Admit returns when the run may have an instance in flight, which it has until leave.
	Admit(ctx context.Context) (leave func(), err error)
}

// shortWait is too short to be worth stepping aside for.
const shortWait = 100 * time.Millisecond

// seat has a run step aside while it waits for MaxCompute, and resume when it next has work to do. Its Host may be nil.
type seat struct {
	Host
	usage *report.Meter

	mu sync.Mutex
	// source is as it was opened. reads counts the calls to it that are under way.
	source  source.Source
	reads   int
	waiting bool
}

// Await runs one instance, from its submission to its end.
func (s *seat) Await(ctx context.Context, instance func() error) error {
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

func (s *seat) stepAside(ctx context.Context) {
	if !s.waiting || s.reads > 0 {
		return
	}
	if pooled, ok := s.source.(source.Pooled); ok {
		pooled.CloseIdle()
	}
	s.StepAside(ctx)
}

// CountInstance notes that one has started.
func (s *seat) CountInstance() { s.usage.Instances.Add(1) }

// Work comes before moving rows to or from MaxCompute.
func (s *seat) Work(ctx context.Context) error { return s.resume(ctx, false) }

func (s *seat) resume(ctx context.Context, reads bool) (err error) {
	if s.Host != nil {
		s.locked(func() { err = s.Resume(ctx, reads) })
	}
	return err
}

func (s *seat) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func reading[T any](ctx context.Context, s *seat, call func() (T, error)) (none T, err error) {
	s.locked(func() { s.reads++ })
	defer s.locked(func() { s.reads-- })
	if err := s.resume(ctx, true); err != nil {
		return none, err
	}
	return call()
}

// seatedSource is a described source, which a run cannot ask without holding its connections.
type seatedSource struct {
	source.Source
	seat *seat
}

func (s seatedSource) Now(ctx context.Context) (time.Time, error) {
	return reading(ctx, s.seat, func() (time.Time, error) { return s.Source.Now(ctx) })
}

func (s seatedSource) Explain(ctx context.Context, query source.Query) (source.Explanation, error) {
	return reading(ctx, s.seat, func() (source.Explanation, error) { return s.Source.Explain(ctx, query) })
}

func (s seatedSource) Split(ctx context.Context, query source.Query, readers int) ([]source.Range, error) {
	return reading(ctx, s.seat, func() ([]source.Range, error) { return s.Source.Split(ctx, query, readers) })
}

func (s seatedSource) Sample(ctx context.Context, query source.Query, limit int) ([][]any, error) {
	return reading(ctx, s.seat, func() ([][]any, error) { return s.Source.Sample(ctx, query, limit) })
}

func (s seatedSource) Read(ctx context.Context, query source.Query, part source.Range, emit func([]any) error) error {
	_, err := reading(ctx, s.seat, func() (none struct{}, err error) { return none, s.Source.Read(ctx, query, part, emit) })
	return err
}
