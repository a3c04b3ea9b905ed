package e2e

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/runner"
)

// talkative fakes a run whose first attempt logs 1,200 lines and fails with a transient error, and whose second attempt succeeds.
func talkative(r *runner.Runner) {
	r.RetryDelay, r.Tick = time.Millisecond, 50*time.Millisecond
	tried := false
	r.Execute = func(_ context.Context, request engine.Request) (engine.Result, error) {
		if tried {
			return engine.Result{}, nil
		}
		tried = true
		for i := range 1200 {
			request.Observer.Log(engine.Info, i18n.New("%s", fmt.Sprintf("step %04d", i)))
		}
		return engine.Result{}, fault.New(fault.Transient, "%s", "busy")
	}
}

// showsLines waits until the log holds the lines from first to last, and no others.
func (b *browser) showsLines(first, last int) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(lines => lines.length === %d && lines[0].id === "L%d")(document.querySelectorAll(".log li"))`, last-first+1, first))
}

func TestPagingThroughTheLongLogOfAnEarlierAttempt(t *testing.T) {
	t.Parallel()
	s := newTunedSite(t, talkative)
	b := s.withUsersJob("mode: replace")
	b.open(s.run("users", app.RunRequest{}))
	b.sees("Attempt 2 for business date")
	log, err := s.App.Runs().Log(s.operator, 1, app.LogQuery{Attempt: 1})
	require.NoError(t, err)
	end := int(log.Length)

	b.fill("attempt", "1")
	b.showsLines(end-499, end)
	b.follow("Earlier")
	b.showsLines(end-999, end-500)
	b.follow("From the start")
	b.showsLines(1, 500)
	b.follow("Later")
	b.showsLines(501, 1000)
	b.follow("The latest")
	b.showsLines(end-499, end)
	download := eval[string](b, "fetch("+element(named("Download"))+".href).then(answer => answer.text())")
	require.Regexp(t, `(?s)step 0000.*step 1199`, download)

	b.fill("search", "step 0007")
	b.showsLines(9, 9)
}
