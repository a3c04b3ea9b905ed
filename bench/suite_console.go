package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

func init() {
	register(suite{name: "console", title: "pages of a large install, while syncs run", run: runConsole})
}

const (
	consoleJobs      = 2000
	consoleNights    = 500
	consoleLogLines  = 1_000_000
	requestsPerRound = 25
	busyJobs         = 2
	busyRows         = 200_000
)

type page struct{ name, path string }

func consolePages(yesterday time.Time, lines int) []page {
	daysAgo := func(days int) string { return yesterday.AddDate(0, 0, -days).Format(params.DateLayout) }
	return []page{
		{"Overview", "/"},
		{"Grid", "/grid"},
		{"History", "/runs"},
		{"History of one job", "/jobs/job_0007/runs"},
		{"History of one job, succeeded", "/jobs/job_0007/runs?status=succeeded"},
		{"History of one migration", "/runs?migration=part_0"},
		{"History, failed", "/runs?status=failed"},
		{"History, a week long ago", "/runs?from=" + daysAgo(406) + "&to=" + daysAgo(400)},
		{"History, failed in a year long ago", "/runs?status=failed&from=" + daysAgo(465) + "&to=" + daysAgo(100)},
		{"History, by name", "/runs?search=job_001"},
		{"A job, with its charts", "/jobs/job_0007"},
		{"The end of the long log", "/runs/1"},
		{"A line in the middle of it", fmt.Sprint("/runs/1?after=", lines/2)},
	}
}

// console is a running install, and a browser's session with it.
type console struct {
	*web.Server
	browser browser
	pages   []page
	// synced counts the background syncs that ran while the pages were timed.
	synced int
}

func runConsole(ctx context.Context, b *bench) error {
	sink, err := b.sandbox(discarding)
	if err != nil {
		return err
	}
	source, err := b.generated(ctx, narrow, b.scaled(busyRows))
	if err != nil {
		return err
	}
	jobs, lines := max(b.scaled(consoleJobs), 200), b.scaled(consoleLogLines)
	small, err := b.console(ctx, source, sink, jobs/10, lines/10)
	if err != nil {
		return err
	}
	large, err := b.console(ctx, source, sink, jobs, lines)
	if err != nil {
		return err
	}
	times, err := timePages(ctx, b.rounds*requestsPerRound, small, large)
	if err != nil {
		return err
	}
	b.say("On SQLite. The large install has %d jobs, %d runs and a log of %d lines, and the small one a tenth of each. One run in %d has failed. "+
		"They answered in turns, each while %d of its jobs copied %d rows again and again (%d and %d syncs in all).",
		jobs, jobs*consoleNights, lines, failEvery, busyJobs, source.rows, large.synced, small.synced)
	var rows [][]string
	var targets []target
	slowest := 0.0
	for i, page := range large.pages {
		smallTime, largeTime := median(times[0][i]), median(times[1][i])
		rows, slowest = append(rows, []string{page.name, format("%.1f", smallTime), format("%.1f", largeTime)}), max(slowest, largeTime)
		targets = append(targets, atMost(page.name+", against a tenth of the size", "%.2fx", largeTime/smallTime, 2))
	}
	b.table([]string{"Median time of a whole page", "A tenth, ms", "Large, ms"}, rows)
	b.targets(append(targets, atMost("The slowest page", "%.0f ms", slowest, 100))...)
	return nil
}

func (b *bench) console(ctx context.Context, source table, sink project, jobs, lines int) (*console, error) {
	dir, err := os.MkdirTemp(b.dir, "console-")
	if err != nil {
		return nil, err
	}
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	config := web.Config{Store: models.Options{Dir: dir}, Listen: "127.0.0.1:0", Logger: logger}
	file := spec.File{Connections: []spec.Connection{source.source, sink.Connection}}
	for n := range busyJobs {
		job := source.job(sink)
		job.Name, job.Target.Table = fmt.Sprint("busy_", n), fmt.Sprintf("busy_%d_%d", jobs, n)
		file.Jobs = append(file.Jobs, job)
	}
	yesterday, err := past{jobs, consoleNights, lines}.seed(ctx, config.Store, file)
	if err != nil {
		return nil, err
	}
	_, link, err := admit(app.AsOperator(ctx), dir)
	if err != nil {
		return nil, err
	}
	c := &console{pages: consolePages(yesterday, lines)}
	serving, stop := context.WithCancel(ctx)
	ready, ended := make(chan *web.Server), make(chan error, 1)
	go func() { ended <- web.Run(serving, config, func(s *web.Server) error { ready <- s; return nil }) }()
	select {
	case c.Server = <-ready:
		b.cleanup(func() {
			stop()
			if err := <-ended; err != nil {
				log.Print(err)
			}
		})
		c.browser.site = c.URL
		return c, c.browser.signIn(link)
	case err := <-ended:
		stop()
		return nil, err
	}
}

// keepSyncing runs the busy_N jobs again and again until ctx ends, as background load while pages are timed.
func (c *console) keepSyncing(ctx context.Context) error {
	operator := app.AsOperator(context.WithoutCancel(ctx))
	for ctx.Err() == nil {
		var runs []models.Run
		for n := range busyJobs {
			started, err := c.App.Runs().Start(operator, fmt.Sprint("busy_", n), app.RunRequest{})
			if err != nil {
				return err
			}
			runs = append(runs, started...)
		}
		for _, run := range runs {
			var err error
			for err == nil && !run.Status.Finished() {
				run, err = c.App.Runs().Wait(operator, run.ID, app.MaxWait)
			}
			if c.synced++; run.Status != models.Succeeded {
				return errors.Join(err, fmt.Errorf("a sync ended as %s: %w", run.Status, run.Error))
			}
		}
	}
	return nil
}

// timePages returns the times of each console's pages.
func timePages(ctx context.Context, requests int, consoles ...*console) (times [][][]float64, err error) {
	syncing, stop := context.WithCancel(ctx)
	ended := make(chan error, len(consoles))
	for _, c := range consoles {
		times = append(times, make([][]float64, len(c.pages)))
		go func() { ended <- c.keepSyncing(syncing) }()
	}
	for turn := 0; turn < requests*len(times[0])*len(consoles) && err == nil; turn++ {
		which, page := turn%len(consoles), turn/len(consoles)%len(times[0])
		var took time.Duration
		_, took, err = consoles[which].browser.send(consoles[which].pages[page].path, nil)
		times[which][page] = append(times[which][page], took.Seconds()*1000)
	}
	stop()
	for range consoles {
		err = errors.Join(err, <-ended)
	}
	return times, err
}
