package source

import (
	"context"
	"errors"

	"github.com/maxsync/maxsync/fault"
)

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
