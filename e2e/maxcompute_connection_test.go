package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

func TestAProjectIsExaminedFromItsConnectionsPage(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.project = odpstest.NewOf(t, sandbox.Profile{DownloadControl: true})
	s.connect()
	b := s.signIn(models.Admin)
	b.open("/connections/warehouse")
	b.sees("GRANT Download ON TABLE")
	b.shot("connection-project")
	b.follow("Examine the project")
	b.follow("Start")
	b.sees("It goes on if you leave this page")
	b.sees("Download the report", "The values of v cannot be read back exactly", "A merge matches keys of DATE")
	b.shot("examination")

	s.project.GrantDownload()
	b.follow("Examine again")
	b.sees("1 to note, 0 failed.")
}

func TestAConnectionGivesUpItsKeyForTheMachinesCredentials(t *testing.T) {
	keys := odpstest.StartKeyServer(time.Hour)
	t.Cleanup(keys.Close)
	for name, value := range keys.Environment() {
		t.Setenv(name, value)
	}
	s := newSite(t)
	s.connect()
	b := s.signIn(models.Admin)
	b.open("/connections/warehouse/edit")
	b.fill("credentials", string(spec.EnvironmentKeys))
	b.sees("Any saved key is forgotten")
	require.NotContains(t, b.text("main"), "AccessKey Secret")
	b.press("Test")
	b.sees("credential_uri", "The connection works.")
	b.shot("connection-machine-keys")
	b.follow("Save")
	b.sees("The machine's own, with no saved key", "The connection works.")
	saved, err := s.App.Connections().Get(s.operator, "warehouse")
	require.NoError(t, err)
	require.Empty(t, saved.Secrets)
	require.Empty(t, saved.Spec.AccessKeyID)
}
