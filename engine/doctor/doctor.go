// Package doctor checks that a real MaxCompute project behaves as MaxSync expects, and tries behaviours that the vendor does not
// document. It uses only its own scratch tables, so a report holds no user data.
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
	// checksAtOnce is how many checks run in parallel. Each statement takes some seconds, so this keeps the total to a few
	// minutes.
	checksAtOnce = 8
	checkTimeout = 15 * time.Minute
)

// experiment tries a behaviour on the scratch tables of a trial, and returns an error if the project behaves otherwise.
type experiment func(context.Context, *trial) error

// check tests one behaviour of the service. It uses its own tables, so that its failure does not affect other checks.
type check struct {
	name i18n.Text
	try  experiment
	// otherwise, if set, makes a failure only a warning, and says what the failure means for the user.
	otherwise i18n.Text
}

// Options tune an examination. The zero value is right for production.
type Options struct {
	// Progress is called after each check, never concurrently, with the report so far and the total number of steps.
	Progress   func(soFar probe.Report, steps int)
	RetryDelay time.Duration
}

// examination is the state of one call of Examine.
type examination struct {
	Options
	connection spec.Connection

	mu sync.Mutex
	// steps has one element for each step, which stays zero until the step has run.
	steps []probe.Step
	// left lists the scratch tables that could not be dropped, and dropErr is the first such error.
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

	// Stop if no table can be created, since every other check would fail for the same reason.
	if !e.run(ctx, first, check{name: i18n.New("A table can be created"), try: createsATable}) {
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
	e.steps[len(e.steps)-1] = e.cleanupStep()
	return e.report()
}

// run runs a check, stores its result in e.steps[at], and reports whether it passed.
func (e *examination) run(ctx context.Context, at int, c check) bool {
	if ctx.Err() != nil {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	t, err := newTrial(e.connection, e.RetryDelay)
	if err == nil {
		err = c.try(limited, t)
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

func (e *examination) cleanupStep() probe.Step {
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
