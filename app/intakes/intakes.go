// Package intakes manages the connections that log events are pushed to: their secrets, the status of their spools, and the
// deletion of loaded events. Package intake speaks the protocols.
package intakes

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/access"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/intake"
	"github.com/maxsync/maxsync/models"
)

// Service manages intakes: the connections that other programs push log events to.
type Service struct {
	app    *app.App
	tokens access.Tokens
	// spools holds the *eventlog.Spool of each intake, keyed by its directory.
	spools  *sync.Map
	forward *ForwardListener
}

// New returns the intake service, and registers its hooks and background tasks with the runner.
func New(a *app.App, tokens access.Tokens) Service {
	s := Service{app: a, tokens: tokens, spools: &sync.Map{}, forward: &ForwardListener{}}
	a.Hooks.ConnectionCreated.Add(s.onConnectionCreated)
	a.Store.OnJobSaved(s.onJobSaved)
	a.Runner.Every(watchSpools, time.Minute, s.watch)
	a.Runner.Every("intake.tidy", time.Hour, s.deleteExpired)
	return s
}

// spool returns this process's single Spool for a directory, so that concurrent senders share one fsync.
func (s Service) spool(dir string) *eventlog.Spool {
	spool, known := s.spools.Load(dir)
	if !known {
		spool, _ = s.spools.LoadOrStore(dir, eventlog.Open(dir))
	}
	return spool.(*eventlog.Spool)
}

func (s Service) inlet(saved models.Connection) (intake.Inlet, error) {
	connection, err := s.app.DB.Decrypt(saved)
	if err != nil {
		return intake.Inlet{}, err
	}
	return intake.Inlet{Connection: connection, Store: s.spool(connection.Spool)}, nil
}

func allIntakes(tx *gorm.DB) (all []models.Connection, err error) {
	err = tx.Where("type = ?", spec.Intake).Find(&all).Error
	return all, err
}

func intakeByName(tx *gorm.DB, name string) (models.Connection, error) {
	saved, err := models.ConnectionByName(tx, name)
	if err == nil && !saved.Type.Driver().Events {
		err = fault.New(fault.NotFound, "%s is not an intake.", saved.Name)
	}
	return saved, err
}

// Inlets returns every intake with its secret, for the server that speaks the Forward protocol.
func (s Service) Inlets(ctx context.Context) ([]intake.Inlet, error) {
	if err := app.Require(ctx, models.Admin); err != nil {
		return nil, err
	}
	all, err := allIntakes(s.app.DB.Read(ctx))
	inlets := make([]intake.Inlet, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		inlets[i], err = s.inlet(all[i])
	}
	return inlets, err
}

// Admit authenticates a sender, and returns the Inlet that stores its events. secret must be the intake's own secret or an
// editor's API token. A sender with neither is not told whether the intake exists.
func (s Service) Admit(ctx context.Context, name, secret string) (inlet intake.Inlet, err error) {
	saved, err := intakeByName(s.app.DB.Read(ctx), name)
	if err == nil {
		inlet, err = s.inlet(saved)
	}
	if err == nil && inlet.Accepts(secret) {
		return inlet, nil
	} else if err != nil && !fault.Is(err, fault.NotFound) {
		return intake.Inlet{}, errTryLater(ctx, err)
	}
	person, refused := s.tokens.Authenticate(ctx, secret)
	if fault.Is(refused, fault.Unauthorized) {
		return intake.Inlet{}, fault.New(fault.Unauthorized, "This is neither the intake's secret nor an API token.").
			WithFix("Send the header Authorization: Bearer, with the secret that the connection's page shows.")
	} else if refused != nil {
		return intake.Inlet{}, errTryLater(ctx, refused)
	}
	if err := cmp.Or(app.Require(app.WithPerson(ctx, person), models.Editor), err); err != nil {
		return intake.Inlet{}, err
	}
	return inlet, nil
}

// errTryLater logs an internal failure, and returns a transient error, which becomes HTTP 503. Fluentd drops its batch after any
// other status. The cause is not returned, because the sender is not yet authenticated.
func errTryLater(ctx context.Context, cause error) error {
	if log, ok := app.LoggerOf(ctx); ok && ctx.Err() == nil {
		log.ErrorContext(ctx, "events were turned away", "error", cause)
	}
	return fault.New(fault.Transient, "This server cannot take events now.").WithFix("Send them again later. An admin will find the cause in the server's log.")
}

// Secret returns the secret that an intake's senders must give. With renew it first replaces the secret, so senders that have the
// old secret are refused.
func (s Service) Secret(ctx context.Context, name string, renew bool) (secret string, err error) {
	err = s.app.Change(ctx, models.Admin, func(tx *gorm.DB) error {
		saved, err := intakeByName(tx, name)
		if err != nil {
			return err
		}
		if !renew {
			connection, err := s.app.DB.Decrypt(saved)
			secret = connection.Password
			return cmp.Or(err, s.app.Record(tx, app.AreaConnection, saved.Name, "Looked at the secret."))
		}
		definition := saved.Spec
		secret = rand.Text()
		definition.Password = secret
		if err := s.app.Store.SaveConnection(tx, &saved, definition); err != nil {
			return err
		}
		return s.app.Record(tx, app.AreaConnection, saved.Name, "Replaced the secret.")
	})
	return secret, err
}

// Status is what an intake's spool holds. The spool is the directory in which events wait to be loaded.
type Status struct {
	SpoolBytes    int64       `json:"spool_bytes"`
	MaxSpoolBytes int64       `json:"max_spool_bytes"`
	Tags          []TagStatus `json:"tags"`
	// Rejected lists the jobs that have rejected events which are still stored.
	Rejected []RejectedCount `json:"rejected"`
}

// TagStatus is the events of one tag that are in the spool.
type TagStatus struct {
	Tag    string `json:"tag"`
	Events int64  `json:"events"`
	Bytes  int64  `json:"bytes"`
	// Since is when the oldest of these events arrived.
	Since time.Time `json:"since,omitzero"`
	// Jobs names the jobs that load this tag.
	Jobs []string `json:"jobs"`
}

// RejectedCount is how many events one job has rejected.
type RejectedCount struct {
	Job    string `json:"job"`
	Events int64  `json:"events"`
}

func (s Service) open(ctx context.Context, role models.Role, name string) (saved models.Connection, spool *eventlog.Spool, err error) {
	if err := app.Require(ctx, role); err != nil {
		return saved, nil, err
	}
	if saved, err = intakeByName(s.app.DB.Read(ctx), name); err != nil {
		return saved, nil, err
	}
	dir, err := s.app.DB.SpoolDir(saved)
	if err != nil {
		return saved, nil, err
	}
	return saved, s.spool(dir), nil
}

func jobsOn(tx *gorm.DB, connection models.Connection) (jobs []models.Job, err error) {
	err = tx.Where("source_id = ?", connection.ID).Order("lower(name)").Find(&jobs).Error
	return jobs, err
}

// Status says what waits in an intake's spool, and for which jobs.
func (s Service) Status(ctx context.Context, name string) (Status, error) {
	saved, spool, err := s.open(ctx, models.Viewer, name)
	if err != nil {
		return Status{}, err
	}
	status := Status{MaxSpoolBytes: int64(saved.Spec.WithDefaults().MaxSpoolMB) << 20, Tags: []TagStatus{}, Rejected: []RejectedCount{}}
	jobs, jobsErr := jobsOn(s.app.DB.Read(ctx), saved)
	tags, err := spool.Tags()
	err = cmp.Or(jobsErr, err)
	for i := 0; i < len(tags) && err == nil; i++ {
		var segments []eventlog.Segment
		segments, err = spool.Segments(ctx, tags[i])
		tag := TagStatus{Tag: tags[i], Jobs: []string{}}
		for _, segment := range segments {
			tag.Events, tag.Bytes, tag.Since = tag.Events+segment.Events, tag.Bytes+segment.Bytes, segments[0].Began
		}
		for _, job := range jobs {
			if job.Spec.Source.WantsTag(tag.Tag) {
				tag.Jobs = append(tag.Jobs, job.Name)
			}
		}
		status.Tags, status.SpoolBytes = append(status.Tags, tag), status.SpoolBytes+tag.Bytes
	}
	for i := 0; i < len(jobs) && err == nil; i++ {
		var events int64
		if events, err = spool.Rejects().Count(ctx, jobs[i].Name); events > 0 {
			status.Rejected = append(status.Rejected, RejectedCount{jobs[i].Name, events})
		}
	}
	return status, err
}
