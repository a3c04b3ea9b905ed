package load

import "errors"

// acknowledged is a failure with a change to the job's state that waits for it to be recorded.
type acknowledged struct {
	error
	change func()
}

func (a *acknowledged) Unwrap() error { return a.error }

// OnceRecorded attaches to a failure a change of the job's state that is right only after a person can see the failure, such as
// "the next run may add these rows again". If the change were saved at once, and the worker then died, the automatic retry would
// go ahead with nobody told. So the change is stored in the transaction that marks the run as failed, or not at all.
func OnceRecorded(failure error, change func()) error { return &acknowledged{failure, change} }

// Acknowledge makes the change that OnceRecorded attached to a failure, and reports whether there was one.
func Acknowledge(failure error) bool {
	found, ok := errors.AsType[*acknowledged](failure)
	if ok {
		found.change()
	}
	return ok
}
