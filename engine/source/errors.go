package source

import (
	"context"
	"errors"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/fault"
)

// Withheld replaces the server's message in a fault with its error code, if the job has privacy rules. The message could quote an
// excluded value, as in "Incorrect string value: '13812345678'", and faults are logged and stored.
func Withheld(problem *fault.Error, rules policy.Rules) *fault.Error {
	if !rules.Empty() && problem.Kind != fault.Login && problem.Kind != fault.Permission {
		problem.Detail = "#" + problem.Code
	}
	return problem
}

// Fault converts an error to what a source should return. nil, cancellation and an existing fault pass through. For any other
// error, which comes from the driver, it calls translate.
func Fault(ctx context.Context, err error, translate func() *fault.Error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	return translate()
}
