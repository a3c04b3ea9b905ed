package maxcompute_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

func machineWithKeys(t *testing.T, lifetime time.Duration) (*odpstest.KeyServer, spec.Connection) {
	server := odpstest.StartKeyServer(lifetime)
	t.Cleanup(server.Close)
	for name, value := range server.Environment() {
		t.Setenv(name, value)
	}
	maxcompute.ForgetMachineKeys()
	return server, odpstest.WithMachineKeys(project.Connection())
}

func TestTheMachinesKeysAreRenewedInTheMiddleOfAnUpload(t *testing.T) {
	const lifetime = 300 * time.Millisecond
	server, connection := machineWithKeys(t, lifetime)
	client, to := open(t, connection, maxcompute.Options{}), newNumbers(t)
	upload := start(t, client, to, maxcompute.UploadOptions{})
	time.Sleep(lifetime)
	require.NoError(t, writeNumbers(upload, 0, 100))
	_, err := upload.Finish(t.Context())
	require.NoError(t, err)
	time.Sleep(lifetime)
	require.NoError(t, upload.Commit(t.Context()))
	time.Sleep(lifetime)
	_, err = client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "INSERT INTO " + to.Table + " VALUES (100, 'note 100')"})
	require.NoError(t, err, "a statement that must not run twice is sent again, since it was never taken")
	requireNumbers(t, to.Table, 101)
	require.GreaterOrEqual(t, server.Issued.Load(), int64(4))
}

func TestARequestThatIsTriedOnceIsNotSpentOnExpiredKeys(t *testing.T) {
	_, connection := machineWithKeys(t, time.Hour)
	proxy, proxied := project.Proxy(t)
	connection.Endpoint = proxied.Endpoint
	proxy.Add(once(faultproxy.DownloadSession, faultproxy.Refuse(http.StatusUnauthorized, "AuthenticationRequestExpired", "expired")))
	_, counted := open(t, connection, maxcompute.Options{}).Tunnel.CountRows(t.Context(), newNumbers(t).Table, nil)
	require.True(t, counted, "the count would cost an instance")
}

func TestManyClientsShareOneSetOfKeys(t *testing.T) {
	server, connection := machineWithKeys(t, time.Hour)
	var clients errgroup.Group
	for range 20 {
		client := open(t, connection, maxcompute.Options{})
		clients.Go(func() error { _, err := client.Metadata.Schemas(t.Context()); return err })
	}
	require.NoError(t, clients.Wait())
	require.EqualValues(t, 1, server.Issued.Load())
	step := stepNamed(t, maxcompute.Test(t.Context(), connection), "Get the machine's credentials")
	require.Equal(t, "credential_uri", step.Result.String())
}

func TestKeysThatStillWorkOutlastAFailingProvider(t *testing.T) {
	server, connection := machineWithKeys(t, time.Minute)
	require.NoError(t, maxcompute.Test(t.Context(), connection).Err())
	server.Broken.Store(true)
	time.Sleep(time.Second)
	require.NoError(t, maxcompute.Test(t.Context(), connection).Err())
}

func TestAProvidersFailureShowsNoSecretAndDoesNotLast(t *testing.T) {
	server, connection := machineWithKeys(t, time.Hour)
	server.Broken.Store(true)
	client := open(t, connection, maxcompute.Options{})
	_, err := client.SQL.Exec(t.Context(), maxcompute.Statement{SQL: "SELECT 1"})
	requireFault(t, err, fault.Transient, "has given no credentials")
	require.ErrorContains(t, err, "Throttling.User")
	require.NotRegexp(t, "temporary-|marker", err.Error())
	server.Broken.Store(false)
	require.Eventually(t, func() bool { return maxcompute.Test(t.Context(), connection).Err() == nil }, time.Minute, 100*time.Millisecond)
}

func TestARefusalOfTheMachinesKeysQuotesNoneOfThem(t *testing.T) {
	machineWithKeys(t, time.Hour)
	proxy, connection := project.Proxy(t)
	proxy.Add(once(faultproxy.Metadata, func(e faultproxy.Exchange) {
		faultproxy.Refuse(http.StatusForbidden, "SignatureNotMatch", "signed with "+e.Request.Header.Get("authorization-sts-token"))(e)
	}))
	_, err := open(t, odpstest.WithMachineKeys(connection), maxcompute.Options{}).Metadata.Schemas(t.Context())
	requireFault(t, err, fault.Login, "refused the machine's credentials")
	require.ErrorContains(t, err, "signed with ***")
}

func TestTheMachinesKeysAreNoFallback(t *testing.T) {
	server, connection := machineWithKeys(t, time.Hour)
	connection.KeySource = ""
	requireFault(t, maxcompute.Test(t.Context(), connection).Err(), fault.Login, "lacks its AccessKey")
	connection.AccessKeyID, connection.AccessKeySecret = "unknown", "wrong"
	requireFault(t, maxcompute.Test(t.Context(), connection).Err(), fault.Login, "does not know this AccessKey ID")
	require.Zero(t, server.Issued.Load())
}

func TestTheMachinesKeysGoOnlyToAllowedHosts(t *testing.T) {
	server, connection := machineWithKeys(t, time.Hour)
	connection.AllowedHosts = nil
	requireFault(t, maxcompute.Test(t.Context(), connection).Err(), fault.Invalid, "are not sent to")
	require.Zero(t, server.Issued.Load())

	other, elsewhere := project.Proxy(t)
	connection.AllowedHosts = []string{strings.Split(connection.Endpoint, "/")[2]}
	connection.TunnelEndpoint = elsewhere.Endpoint
	_, err := open(t, connection, maxcompute.Options{}).Tunnel.StartUpload(t.Context(), newNumbers(t), maxcompute.UploadOptions{})
	requireFault(t, err, fault.Invalid, "are not sent to")
	require.Zero(t, other.Seen(faultproxy.Session))
}
