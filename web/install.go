// Package web assembles an install, from its database to its routes, and serves it over HTTP.
package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// DefaultListen is a loopback address, so that the console is not open to the network unless an admin chooses that.
const DefaultListen = "127.0.0.1:8080"

const stopTimeout = 30 * time.Second

// Config is the settings of a server or worker. Only Store.Dir is required.
type Config struct {
	Store models.Options
	// Listen is host:port, where port 0 picks a free one.
	Listen string
	// ForwardListen, if it is set, is the host:port on which Fluentd's Forward protocol is spoken.
	ForwardListen string
	// PublicURL is the address that people use, if that is not Listen: behind a proxy, say. Links are made from it.
	PublicURL string
	// TLSCert and TLSKey name PEM files. With them the server speaks only TLS, on both addresses.
	TLSCert, TLSKey string
	// TrustedProxies lists the addresses or networks whose X-Forwarded-For is believed.
	TrustedProxies []string
	Logger         *slog.Logger
	// Tune changes the runner's settings before it starts.
	Tune func(*runner.Runner)
}

// Install is an open database with its services and its runner, which is not yet started.
type Install struct {
	App    *services.Set
	db     *models.DB
	runner *runner.Runner
	log    *slog.Logger
}

// Open opens an install. The caller closes it.
func Open(ctx context.Context, config Config) (*Install, error) {
	db, err := models.Open(ctx, config.Store)
	if err != nil {
		return nil, err
	}
	runs, err := runner.New(ctx, db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	runs.Logger = cmp.Or(config.Logger, slog.Default())
	if config.Tune != nil {
		config.Tune(runs)
	}
	return &Install{App: services.New(app.New(db, runs)), db: db, runner: runs, log: runs.Logger}, nil
}

// Close stops the runner and closes the database. Runs that do not finish in time are released, to be tried again.
func (i *Install) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	return errors.Join(i.runner.Stop(ctx), i.db.Close())
}

// Work executes runs, with no HTTP server, until ctx ends. It calls ready once it has begun.
func Work(ctx context.Context, config Config, ready func() error) (err error) {
	install, err := Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	if err := install.runner.Start(ctx); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
