package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/demo"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
	"github.com/maxsync/maxsync/web"
)

// running holds the state of the demo from its start until it stops.
type running struct {
	options
	state   *demo.State
	servers *demo.Servers
	runner  *runner.Runner
	// token is the API token in demo.env. The token of the last start is kept while it is valid.
	token string
	// historyFrom is the time at which the history begins. It is zero if this start makes no history.
	historyFrom time.Time
	background  sync.WaitGroup
}

func run(ctx context.Context, o options) (err error) {
	r := &running{options: o}
	if r.state, err = demo.OpenState(o.dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.state.Close()) }()
	if r.token, err = takeEnv(o.dir); err != nil {
		return err
	}
	shopTime := time.Now()
	if r.state.NeedsHistory && o.historyDays > 0 && !o.Discard {
		r.historyFrom = historyStart(o.historyDays)
		shopTime = r.historyFrom
	}
	if r.servers, err = demo.Start(ctx, r.state, shopTime, o.Options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.servers.Close()) }()

	config := web.Config{
		Store: models.Options{Dir: o.dir, Now: r.servers.Clock.Now}, Listen: o.listen,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if err := errors.Join(r.state.Save(), r.connect(ctx, config)); err != nil {
		return err
	}
	if host, port, _ := net.SplitHostPort(o.listen); port == "0" {
		config.Listen = demo.Prefer(host, r.state.ConsolePort)
	}
	config.Tune = func(runs *runner.Runner) { r.runner, runs.Now = runs, r.servers.Clock.Now }
	ctx, stop := context.WithCancel(ctx)
	defer r.background.Wait()
	defer stop()
	return web.Run(ctx, config, func(server *web.Server) error { return r.ready(ctx, server) })
}

// connect saves the current addresses of the shop and the sandbox in their connections, and leaves the other settings alone.
// It is called before the runner starts, so that an interrupted run does not resume with an old address.
func (r *running) connect(ctx context.Context, config web.Config) (err error) {
	// A run's sample rows are hidden if its connection was edited after it, so the connections must be older than the history.
	if !r.historyFrom.IsZero() {
		r.servers.Clock.Set(r.historyFrom)
		defer r.servers.Clock.Reset()
	}
	install, err := web.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	ctx = app.AsOperator(ctx)
	var file spec.File
	for _, ours := range []spec.Connection{r.servers.Sample, r.servers.Sandbox} {
		saved, err := install.App.Connections().Get(ctx, ours.Name)
		switch {
		case fault.Is(err, fault.NotFound):
			file.Connections = append(file.Connections, ours)
		case err != nil:
			return err
		case saved.Type == ours.Type:
			c := saved.Spec
			c.Host, c.Port, c.User, c.Password, c.Database = ours.Host, ours.Port, ours.User, ours.Password, ours.Database
			c.Endpoint, c.Project, c.AccessKeyID, c.AccessKeySecret = ours.Endpoint, ours.Project, ours.AccessKeyID, ours.AccessKeySecret
			c.TunnelEndpoint, c.KeySource = "", ""
			file.Connections = append(file.Connections, c)
		}
	}
	// The servers may have other ports than at the last start, but they hold the same data.
	_, err = install.App.Files().Apply(ctx, file, app.Repoint)
	return err
}

// ready is called once the console answers requests. It adds the examples to a new demo, and tells the user how to sign in.
func (r *running) ready(ctx context.Context, server *web.Server) error {
	admin, err := server.EnsureAdmin(ctx, "demo", "Demo")
	if err != nil {
		return err
	}
	// The token and the link are made before the clock is set back. Otherwise they would expire as the history moves forward.
	if _, err := server.App.Tokens().Authenticate(ctx, r.token); err != nil {
		if r.token, err = server.Token(ctx, admin, envFile); err != nil {
			return err
		}
	}
	link, err := server.SignInLink(ctx, admin)
	if err != nil {
		return err
	}
	ctx = app.WithPerson(ctx, admin)
	if !r.state.ExamplesAdded {
		if err := r.addExamples(ctx, server.App); err != nil {
			return err
		}
	}
	r.state.ExamplesAdded, r.state.NeedsHistory, r.state.ConsolePort = true, false, server.Addr.(*net.TCPAddr).Port
	if err := r.state.Save(); err != nil {
		return err
	}
	say(os.Stdout, "The demo is at %s. Its MaxCompute is a local stand-in, and its shop is made up.", server.URL)
	say(os.Stdout, "Sign in with this link, which works once:\n\n  %s\n", link)
	say(os.Stdout, "The settings for maxsync and other clients are in %s. Stop the demo with Ctrl-C.", envPath(r.dir))
	if !r.Discard {
		r.background.Go(func() {
			if !r.historyFrom.IsZero() {
				r.makeHistory(ctx, server.App)
			}
			demo.SendClicks(ctx, server.URL, r.token)
		})
	}
	return writeEnv(r.dir, server.URL, r.token, r.servers.Sandbox)
}

// makeHistory runs the past days while the console is open, and ends with the clock at the real time. If the demo is stopped
// before the end, the scheduler of the next start makes up the missed days, as it does after any downtime.
func (r *running) makeHistory(ctx context.Context, console *services.Set) {
	say(os.Stdout, "The example jobs are now running for the past %d {day|days}, one day after another.", r.historyDays)
	err := history{servers: r.servers, runner: r.runner, runs: console.Runs()}.play(ctx)
	if ctx.Err() != nil {
		return
	}
	err = errors.Join(err, r.servers.MoveTo(ctx, time.Now()))
	r.servers.Clock.Reset()
	if err = errors.Join(err, uploadExample(ctx, console)); err != nil {
		say(os.Stderr, "Error: %s", fault.From(err).In(i18n.OfEnvironment()))
		return
	}
	say(os.Stdout, "The history is complete.")
}

// addExamples saves the example jobs. With a history, it saves them as of the history's first day, and their schedules run them.
// With --discard nothing runs, so that a benchmark is not disturbed. Otherwise each job is started once.
func (r *running) addExamples(ctx context.Context, console *services.Set) error {
	examples, err := demo.Examples()
	if err != nil {
		return err
	}
	if r.Discard {
		for i := range examples.Jobs {
			examples.Jobs[i].Schedule = ""
		}
	}
	hasHistory := !r.historyFrom.IsZero()
	if hasHistory {
		r.servers.Clock.Set(r.historyFrom)
	}
	if _, err := console.Files().Apply(ctx, examples); err != nil {
		return err
	}
	if r.Discard || hasHistory {
		return nil
	}
	for _, job := range examples.Jobs {
		if job.Latency != 0 {
			// A real-time job starts by itself.
			continue
		}
		// If an earlier start was stopped at this point, the append job has already run, and asks for consent to run again.
		if _, err := console.Runs().Start(ctx, job.Name, app.RunRequest{}); err != nil && !fault.Is(err, fault.Consent) {
			return err
		}
	}
	return uploadExample(ctx, console)
}

func uploadExample(ctx context.Context, console *services.Set) error {
	name, content, job := demo.AccessLog(time.Now())
	upload, err := console.Uploads().Receive(ctx, name, content)
	if err == nil {
		_, err = console.Uploads().Load(ctx, upload.ID, uploads.Order{Definition: job})
	}
	return err
}
