// Package probe defines the report that "Test connection" gives, for any type of connection.
package probe

import (
	"context"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Step is the result of one part of a connection test, such as signing in.
type Step struct {
	Name   i18n.Text `json:"name"`
	Result i18n.Text `json:"result,omitzero"`
	// Warning marks a result that works but deserves a look, such as a clock that is off.
	Warning bool `json:"warning,omitempty"`
	// Unavailable marks an optional feature that the server does not offer, such as the binlog. The connection still works.
	Unavailable bool         `json:"unavailable,omitempty"`
	Fault       *fault.Error `json:"fault,omitempty"`
	// Statement is SQL to pass on to whoever runs the server, such as the missing GRANT.
	Statement string `json:"statement,omitempty"`
	// HostKey is the public key that a bastion showed, if it is not pinned.
	HostKey string `json:"host_key,omitempty"`
}

// Report lists the steps in order. It ends at the first fault that makes the rest pointless.
type Report struct {
	Steps []Step `json:"steps"`
}

// Check runs one step. If it returns an error, only the Name of its Step is used.
type Check func(context.Context) (Step, error)

// Continue runs checks in order and appends their steps, until a step has a fault. failed converts a check's error to its step.
func Continue(ctx context.Context, steps []Step, failed func(context.Context, i18n.Text, error) Step, checks ...Check) Report {
	for _, check := range checks {
		if steps[len(steps)-1].Fault != nil {
			break
		}
		step, err := check(ctx)
		if err != nil {
			step = failed(ctx, step.Name, err)
		}
		steps = append(steps, step)
	}
	return Report{Steps: steps}
}

// Err returns the first fault, or nil if the connection works.
func (r Report) Err() error {
	for _, step := range r.Steps {
		if step.Fault != nil {
			return step.Fault
		}
	}
	return nil
}
