// Package demo lets people try the console without a database or a MaxCompute project. It provides a sample shop to read,
// a sandbox in place of MaxCompute, and example jobs that copy the shop into the sandbox.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"path/filepath"
	"time"

	"github.com/maxsync/maxsync/demo/sample"
	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
)

const loopback = "127.0.0.1"

//go:embed examples.yaml
var examples []byte

// Examples returns the example jobs. A job comes after the jobs that it depends on.
func Examples() (spec.File, error) { return spec.ReadFile(bytes.NewReader(examples)) }

// Options holds the settings that are passed on to sandbox.Config.
type Options struct{ Discard, RateLimits bool }

// Servers is the running shop and sandbox.
type Servers struct {
	// Sample and Sandbox are the connections to the two servers.
	Sample, Sandbox spec.Connection
	// Clock is the sandbox's clock. Give it to the runner too.
	Clock Clock

	shop    *sample.Shop
	project *sandbox.Server
}

// Start starts the shop and the sandbox on loopback. Both keep the credentials of the last start, and its ports if those are free.
// The shop holds its rows as they were at shopTime.
func Start(ctx context.Context, state *State, shopTime time.Time, options Options) (_ *Servers, err error) {
	s := &Servers{
		Sample: spec.Connection{
			Name: "sample", Type: spec.MySQL, Timezone: sample.Zone, Protect: spec.ColumnPatterns{"*password*", "users.id_card"},
			Host: loopback, User: sample.User, Password: state.secret("sample password"), Database: sample.Database,
		},
		Sandbox: spec.Connection{
			Name: "sandbox", Type: spec.MaxCompute, Project: "demo",
			AccessKeyID: state.secret("access key id"), AccessKeySecret: state.secret("access key secret"),
		},
	}
	s.project, err = sandbox.Start(sandbox.Config{
		Profile: sandbox.Profile{Edition: sandbox.Edition2},
		Dir:     filepath.Join(state.dir, "sandbox"), Listen: Prefer(loopback, state.SandboxPort),
		Discard: options.Discard, RateLimits: options.RateLimits, Now: s.Clock.Now,
		Project: s.Sandbox.Project, AccessKeyID: s.Sandbox.AccessKeyID, AccessKeySecret: s.Sandbox.AccessKeySecret,
	})
	if err != nil {
		return nil, err
	}
	s.shop, err = sample.Start(ctx, sample.Config{
		Listen: Prefer(loopback, state.SamplePort), Password: s.Sample.Password, Opened: state.Opened, Today: shopTime,
	})
	if err != nil {
		return nil, errors.Join(err, s.project.Close())
	}
	s.Sample.Port, s.Sandbox.Endpoint = s.shop.Addr.Port, s.project.Endpoint()
	state.SamplePort, state.SandboxPort = s.Sample.Port, s.project.Addr().Port
	return s, nil
}

// MoveTo moves the shop's rows forward to a time, and then sets the clock to that time.
func (s *Servers) MoveTo(ctx context.Context, at time.Time) error {
	if err := s.shop.MoveTo(ctx, at); err != nil {
		return err
	}
	s.Clock.Set(at)
	return nil
}

// Close stops the shop and the sandbox.
func (s *Servers) Close() error { return errors.Join(s.shop.Close(), s.project.Close()) }
