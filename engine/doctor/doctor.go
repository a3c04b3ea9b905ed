// Package doctor tries, on scratch tables in a MaxCompute project, each behaviour of the service that MaxSync relies on,
// and those of which the vendor's documentation says nothing. It reads no other table, so a report holds nobody's rows.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// checksAtOnce keeps an examination to a few minutes, at some seconds a statement.
	checksAtOnce = 8
	checkTimeout = 15 * time.Minute
)

// check is one behaviour. It has tables of its own, so that its failure hides no other.
type check struct {
	name i18n.Text
	try  func(*trial, context.Context) error
	// otherwise says what follows if the project differs. With it, that is a warning. Without it, MaxSync relies on the behaviour.
	otherwise i18n.Text
}

// Options tune an examination. The zero value is right for production.
type Options struct {
	// Progress hears, one call at a time, the report so far and how many steps it will have.
	Progress   func(soFar probe.Report, steps int)
	RetryDelay time.Duration
}

// examination is the state of one call of Examine.
type examination struct {
	Options
	connection spec.Connection

	mu sync.Mutex
	// steps has a place for each step, which is zero until it has been tried.
	steps []probe.Step
	// left are the scratch tables that could not be dropped, and dropErr is why.
	left    []string
	dropErr error
}

// Examine runs every check, whatever the others found, and drops its tables even if ctx ends.
func Examine(ctx context.Context, connection spec.Connection, options Options) probe.Report {
	connection = connection.WithDefaults()
	tested := maxcompute.Test(ctx, connection)
	if err := tested.Err(); fault.Is(err, fault.Login) || fault.Is(err, fault.Network) {
		return tested
	}
	checks := slices.Concat(tableChecks(), typeChecks(connection.Types), tunnelChecks(), sqlChecks(), deltaChecks(), unconfirmedChecks())
	first := len(tested.Steps)
	options.RetryDelay = cmp.Or(options.RetryDelay, time.Second)
	e := &examination{Options: options, connection: connection, steps: append(tested.Steps, make([]probe.Step, 1+len(checks)+1)...)}

	// Without a table, every check would only repeat this one's fault.
	if !e.run(ctx, first, check{name: i18n.New("A table can be created"), try: (*trial).createsATable}) {
		return e.report()
	}
	var running errgroup.Group
	running.SetLimit(min(checksAtOnce, connection.MaxInstances))
	for i, c := range checks {
		running.Go(func() error {
			e.run(ctx, first+1+i, c)
			return nil
		})
	}
	_ = running.Wait()
	e.steps[len(e.steps)-1] = e.tidiness()
	return e.report()
}

// run fills in a step, and reports whether the behaviour is there.
func (e *examination) run(ctx context.Context, at int, c check) bool {
	if ctx.Err() != nil {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	t, err := newTrial(e.connection, e.RetryDelay)
	if err == nil {
		err = c.try(t, limited)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fault.New(fault.Transient, "It was still waiting after %s. The project's quota may be busy.", checkTimeout)
	}
	left, dropErr := t.dropTables(ctx)

	e.mu.Lock()
	defer e.mu.Unlock()
	e.steps[at], e.left, e.dropErr = c.step(err), append(e.left, left...), cmp.Or(e.dropErr, dropErr)
	if e.Progress != nil {
		e.Progress(e.report(), len(e.steps))
	}
	return err == nil
}

func (c check) step(err error) probe.Step {
	step, problem := probe.Step{Name: c.name}, fault.From(err)
	switch {
	case err == nil:
	case c.otherwise.IsZero():
		step.Fault = problem
	case fault.Retryable(err) || fault.Is(err, fault.Permission):
		step.Warning, step.Result = true, i18n.New("It could not be tried. %s %s", problem.Message, problem.Detail)
	default:
		step.Warning, step.Result = true, i18n.New("Not in this project. %s %s %s", c.otherwise, problem.Message, problem.Detail)
	}
	return step
}

func (e *examination) tidiness() probe.Step {
	step := probe.Step{Name: i18n.New("Scratch tables are dropped")}
	if len(e.left) > 0 {
		step.Fault = fault.New(fault.From(e.dropErr).Kind, "These are left: %s.", strings.Join(e.left, ", ")).
			WithFix("Ask the project's owner to drop them.").WithCause(e.dropErr)
	}
	return step
}

func (e *examination) report() probe.Report {
	return probe.Report{Steps: slices.DeleteFunc(slices.Clone(e.steps), func(step probe.Step) bool { return step.Name.IsZero() })}
}
