package source

import (
	"context"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// maxSkew is how far clocks may differ without a warning.
const maxSkew = 5 * time.Second

// CheckClock is the step of a connection's test that compares a server's clock with this machine's.
func CheckClock(ctx context.Context, s Source) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Clock"), Result: i18n.New("The server's clock agrees with MaxSync's.")}
	before := time.Now()
	now, err := s.Now(ctx)
	// Allow for the round trip: the server read its clock at some time between before and now.
	switch ahead, behind := time.Until(now), before.Sub(now); {
	case ahead > maxSkew:
		step.Warning, step.Result = true, i18n.New("The server's clock is %s ahead of MaxSync's.", spec.Duration(ahead.Round(time.Second)))
	case behind > maxSkew:
		step.Warning, step.Result = true, i18n.New("The server's clock is %s behind MaxSync's.", spec.Duration(behind.Round(time.Second)))
	}
	return step, err
}
