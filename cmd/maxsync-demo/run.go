package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/demo"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/web"
)

// running is one start of the demo.
type running struct {
	options
	state   *demo.State
	servers *demo.Servers
	// token is the last start's, if there was one.
	token string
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
	if r.servers, err = demo.Start(ctx, r.state, o.Options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.servers.Close()) }()

	config := web.Config{
		Store: models.Options{Dir: o.dir}, Listen: o.listen,
		Logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if err := errors.Join(r.state.Save(), r.connect(ctx, config)); err != nil {
		return err
	}
	if host, port, _ := net.SplitHostPort(o.listen); port == "0" {
		config.Listen = demo.Prefer(host, r.state.ConsolePort)
	}
	return web.Run(ctx, config, func(server *web.Server) error { return r.ready(ctx, server) })
}

// connect points the demo's two connections at this start's servers, and leaves their other settings alone. It comes
// before the runner starts, so that a run that was interrupted does not go on at an old address.
func (r *running) connect(ctx context.Context, config web.Config) (err error) {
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

func (r *running) ready(ctx context.Context, server *web.Server) error {
	admin, err := server.EnsureAdmin(ctx, "demo", "Demo")
	if err != nil {
		return err
	}
	if !r.state.ExamplesAdded {
		if err := r.addExamples(app.WithPerson(ctx, admin), server.App); err != nil {
			return err
		}
	}
	r.state.ExamplesAdded, r.state.ConsolePort = true, server.Addr.(*net.TCPAddr).Port
	if err := r.state.Save(); err != nil {
		return err
	}
	if _, err := server.App.Tokens().Authenticate(ctx, r.token); err != nil {
		if r.token, err = server.Token(ctx, admin, envFile); err != nil {
			return err
		}
	}
	if !r.Discard {
		go demo.SendClicks(ctx, server.URL, r.token)
	}
	link, err := server.SignInLink(ctx, admin)
	if err != nil {
		return err
	}
	say(os.Stdout, "The demo is at %s. Its MaxCompute is a local stand-in, and its shop is made up.", server.URL)
	say(os.Stdout, "Sign in with this link, which works once:\n\n  %s\n", link)
	say(os.Stdout, "The settings for maxsync and other clients are in %s. Stop the demo with Ctrl-C.", envPath(r.dir))
	return writeEnv(r.dir, server.URL, r.token, r.servers.Sandbox)
}

// addExamples only queues their runs. Beside a benchmark they do not run unasked.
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
	if _, err := console.Files().Apply(ctx, examples); err != nil || r.Discard {
		return err
	}
	for _, job := range examples.Jobs {
		if job.Latency != 0 {
			// A stream starts by itself.
			continue
		}
		// After a start that was cut short, an append is refused because it has run already.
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
