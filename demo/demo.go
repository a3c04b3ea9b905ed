// Package demo runs what a console needs to be tried with no servers of one's own: a sample shop, a sandbox in place of
// MaxCompute, and example jobs between them.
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

// Examples returns the example jobs, each after those that it depends on.
func Examples() (spec.File, error) { return spec.ReadFile(bytes.NewReader(examples)) }

// Options are those of the sandbox.
type Options struct{ Discard, RateLimits bool }

// Servers is the running shop and sandbox.
type Servers struct {
	// Sample and Sandbox are the connections to them.
	Sample, Sandbox spec.Connection

	shop    *sample.Shop
	project *sandbox.Server
}

// Start starts both on loopback, with the keys that they had before and, if those are free, the same ports.
func Start(ctx context.Context, state *State, options Options) (_ *Servers, err error) {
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
		Dir:     filepath.Join(state.dir, "sandbox"), Listen: Prefer(loopback, state.SandboxPort), Discard: options.Discard, RateLimits: options.RateLimits,
		Project: s.Sandbox.Project, AccessKeyID: s.Sandbox.AccessKeyID, AccessKeySecret: s.Sandbox.AccessKeySecret,
	})
	if err != nil {
		return nil, err
	}
	s.shop, err = sample.Start(ctx, sample.Config{Listen: Prefer(loopback, state.SamplePort), Password: s.Sample.Password, Opened: state.Opened, Today: time.Now()})
	if err != nil {
		return nil, errors.Join(err, s.project.Close())
	}
	s.Sample.Port, s.Sandbox.Endpoint = s.shop.Addr.Port, s.project.Endpoint()
	state.SamplePort, state.SandboxPort = s.Sample.Port, s.project.Addr().Port
	return s, nil
}

// Close stops both.
func (s *Servers) Close() error { return errors.Join(s.shop.Close(), s.project.Close()) }
