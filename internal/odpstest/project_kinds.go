package odpstest

import (
	"flag"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
)

var chosen = flag.String("project", "1.0", "the kind of MaxCompute project for the tests that can use any: a key of odpstest's kinds, or real")

// kind is a variant of MaxCompute project that tests can run against, such as another type edition or one with slow SQL.
type kind struct {
	sandbox.Profile
	// expiringKeys makes the project's connection use machine credentials that expire in under a second.
	expiringKeys bool
}

// kinds are the values of the test flag -project. The Makefile lists them too, so keep the two in step.
var kinds = map[string]kind{
	"1.0":         {},
	"2.0":         {Profile: sandbox.Profile{Edition: sandbox.Edition2}},
	"hive":        {Profile: sandbox.Profile{Edition: sandbox.EditionHive}},
	"old-decimal": {Profile: sandbox.Profile{Edition: sandbox.Edition2, Settings: map[string]string{"odps.sql.decimal.odps2": "false"}}},
	"slow":        {Profile: sandbox.Profile{InstanceTime: 100 * time.Millisecond}},
	"locked":      {Profile: sandbox.Profile{DownloadControl: true}},
	"failing":     {Profile: sandbox.Profile{FailEvery: 5}},
	"expiring":    {expiringKeys: true},
	"harsh": {
		Profile: sandbox.Profile{
			Edition: sandbox.EditionHive, InstanceTime: 5 * time.Millisecond, DownloadControl: true, FailEvery: 5,
		},
		expiringKeys: true,
	},
}

// Chosen returns a project of the kind that the flag -project names, which ends with the test. A real one ignores config.
func Chosen(t testing.TB, config sandbox.Config) *Project {
	t.Helper()
	if *chosen == "real" {
		return openReal(t)
	}
	kind, ok := kinds[*chosen]
	require.True(t, ok, "there is no kind of project called %s", *chosen)
	config.Profile = kind.Profile
	p := startFor(t, config)
	if kind.expiringKeys {
		require.NoError(t, serveExpiringKeys())
		p.connection = WithMachineKeys(p.connection)
	}
	return p
}

// serveExpiringKeys starts one key server for the whole test process, because the product caches its credential providers for as
// long. Child processes inherit it through the environment.
var serveExpiringKeys = sync.OnceValue(func() error {
	environment := StartKeyServer(700 * time.Millisecond).Environment()
	environment["MAXSYNC_CREDENTIALS_HOSTS"] = "127.0.0.1"
	for name, value := range environment {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
})

// IsGentle reports whether the project is a sandbox that injects no failures and allows downloads, so that a test can count SQL
// instances exactly.
func (p *Project) IsGentle() bool {
	return !p.IsReal() && p.profile.FailEvery == 0 && !p.profile.DownloadControl
}

// ControlsDownloads reports whether the project refuses Tunnel downloads until GrantDownload allows them.
func (p *Project) ControlsDownloads() bool { return p.profile.DownloadControl }
