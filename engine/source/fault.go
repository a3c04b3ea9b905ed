package source

import (
	"context"
	"errors"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/fault"
)

// Withheld returns a server's refusal with its own words only if there are no rules. Those words may quote a value that a
// rule hides, as "Incorrect string value: '13812345678'" does, and a fault is logged and stored. The error's number stays.
func Withheld(problem *fault.Error, rules policy.Rules) *fault.Error {
	if !rules.Empty() && problem.Kind != fault.Login && problem.Kind != fault.Permission {
		problem.Detail = "#" + problem.Code
	}
	return problem
}

// Fault returns what a source reports for an error. translate is called only for one of the driver's own, while the
// caller still waits.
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
