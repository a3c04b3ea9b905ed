package odpstest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// realPrefix begins the variables that name a real project. Each ends in a connection's key, as in MAXSYNC_REAL_ENDPOINT.
const realPrefix = "MAXSYNC_REAL_"

func setting(key string) string { return os.Getenv(realPrefix + key) }

func openReal(t testing.TB) *Project {
	connection := spec.Connection{
		Name: "warehouse", Type: spec.MaxCompute, Endpoint: setting("ENDPOINT"), Project: setting("PROJECT"), Schema: setting("SCHEMA"),
		TunnelEndpoint: setting("TUNNEL_ENDPOINT"), KeySource: spec.KeySource(setting("CREDENTIALS")),
		AccessKeyID: setting("ACCESS_KEY_ID"), AccessKeySecret: setting("ACCESS_KEY_SECRET"), STSToken: setting("STS_TOKEN"),
	}.WithDefaults()
	require.NoError(t, connection.Validate(), "set the variables %s*: see docs/maxcompute.md", realPrefix)
	client, err := maxcompute.Open(connection, maxcompute.Options{})
	require.NoError(t, err)
	return &Project{Zone: time.UTC, Client: client, connection: connection}
}

// Robot is a chat robot for alerts.
type Robot struct{ Kind, URL, Secret string }

// RealRobot returns the chat robot that the MAXSYNC_REAL_ALERT_* variables describe. It is zero unless the tests run with -project
// real.
func RealRobot() Robot {
	if *chosen != "real" {
		return Robot{}
	}
	return Robot{setting("ALERT_KIND"), setting("ALERT_URL"), setting("ALERT_SECRET")}
}

// AsReal returns MAXSYNC_REAL_* variables that point a child process at this sandbox, overriding any real project in the
// environment.
func (p *Project) AsReal() (environment []string) {
	c := p.connection
	for key, value := range map[string]string{
		"ENDPOINT": c.Endpoint, "PROJECT": c.Project, "ACCESS_KEY_ID": c.AccessKeyID, "ACCESS_KEY_SECRET": c.AccessKeySecret,
		"SCHEMA": "", "TUNNEL_ENDPOINT": "", "CREDENTIALS": "", "STS_TOKEN": "",
	} {
		environment = append(environment, realPrefix+key+"="+value)
	}
	return environment
}

// IsReal reports whether the project is on the real MaxCompute service rather than a sandbox.
func (p *Project) IsReal() bool { return p.Server == nil }

// Scratch returns an unused table name. When the test ends, every table whose name starts with it is dropped, along with its
// staging tables.
func (p *Project) Scratch(t testing.TB) string {
	name := "maxsync_test_" + strings.ToLower(rand.Text()[:10])
	t.Cleanup(func() {
		var drops []string
		for _, prefix := range []string{name, plan.StagePrefix + name, plan.EditMarkPrefix + name} {
			require.NoError(t, p.Client.Metadata.Tables(context.Background(), prefix, func(table plan.TargetTable) error {
				// Check the prefix again, so that no unrelated table is dropped if the service ignored the filter.
				require.True(t, strings.HasPrefix(table.Name, prefix), table.Name)
				drop := plan.DropTable(table.Name)
				if table.View {
					drop = "DROP VIEW IF EXISTS " + plan.Name(table.Name) + ";"
				}
				drops = append(drops, drop)
				return nil
			}))
		}
		p.Exec(t, drops...)
	})
	return name
}
