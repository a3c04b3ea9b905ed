package sandbox_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aliyun/aliyun-odps-go-sdk/odps"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/account"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/data"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
)

const project, keyID, secret = "demo", "id", "secret"

// client drives a sandbox through the vendor's SDK.
type client struct {
	testing.TB
	server *sandbox.Server
	odps   *odps.Odps
	tunnel *tunnel.Tunnel
}

// closing is an account that closes each HTTP connection after its request. The SDK would leave all its connections open.
type closing struct{ account.Account }

func (c closing) SignRequest(request *http.Request, endpoint string) error {
	request.Close = true
	return c.Account.SignRequest(request, endpoint)
}

func withKeys(config sandbox.Config) sandbox.Config {
	config.Project, config.AccessKeyID, config.AccessKeySecret = project, keyID, secret
	return config
}

func start(t testing.TB, config sandbox.Config) client {
	t.Helper()
	server, err := sandbox.Start(withKeys(config))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	c := connect(t, server.Endpoint(), account.NewAliyunAccount(keyID, secret))
	c.server = server
	return c
}

func connect(t testing.TB, endpoint string, keys account.Account) client {
	t.Helper()
	service := odps.NewOdps(closing{keys}, endpoint)
	service.SetDefaultProjectName(project)
	return client{TB: t, odps: service, tunnel: tunnel.NewTunnel(service)}
}

func (c client) submit(sql string) *odps.Instance {
	c.Helper()
	hints := map[string]string{"odps.sql.type.system.odps2": "true", "odps.sql.decimal.odps2": "true", "odps.sql.submit.mode": "script"}
	instance, err := c.odps.ExecSQlWithHints(sql, hints)
	require.NoError(c, err)
	return instance
}

// try runs SQL, and returns the job's result as text, or the job's error message.
func (c client) try(sql string) (result string, succeeded bool) {
	c.Helper()
	instance := c.submit(sql)
	succeeded = instance.WaitForSuccess() == nil
	results, err := instance.GetResult()
	require.NoError(c, err)
	return strings.TrimSpace(results[0].Content()), succeeded
}

// run runs SQL that must succeed, and returns the result's rows without the header line.
func (c client) run(sql string) string {
	c.Helper()
	result, succeeded := c.try(sql)
	require.True(c, succeeded, "%s\n%s", sql, result)
	_, rows, _ := strings.Cut(result, "\n")
	return rows
}

func (c client) begin(table string, options ...tunnel.Option) *tunnel.UploadSession {
	c.Helper()
	session, err := c.tunnel.CreateUploadSession(project, table, options...)
	require.NoError(c, err)
	return session
}

func put(session *tunnel.UploadSession, block int, rows ...data.Record) error {
	writer, err := session.OpenRecordWriter(block)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if writer.Write(row) != nil {
			// Close reports the error.
			break
		}
	}
	return writer.Close()
}

func (c client) upload(table string, rows []data.Record, options ...tunnel.Option) {
	c.Helper()
	session := c.begin(table, options...)
	require.NoError(c, put(session, 0, rows...))
	require.NoError(c, session.Commit([]int{0}))
}

func (c client) readAll(reader *tunnel.RecordProtocReader, err error) (rows []data.Record) {
	c.Helper()
	require.NoError(c, err)
	defer reader.Close()
	require.NoError(c, reader.Iterator(func(row data.Record, err error) {
		require.NoError(c, err)
		rows = append(rows, row)
	}))
	return rows
}

func numbered(from, to int) (rows []data.Record) {
	for n := from; n <= to; n++ {
		rows = append(rows, data.Record{data.BigInt(n)})
	}
	return rows
}

// request sends a signed HTTP request directly. Use it for a call that the SDK has no method for, or that the SDK would retry.
func (c client) request(method, path, query string, body io.Reader) error {
	c.Helper()
	rest := c.odps.RestClient()
	values, err := url.ParseQuery(query)
	require.NoError(c, err)
	request, err := rest.NewRequestWithUrlQuery(method, path, body, values)
	require.NoError(c, err)
	reply, err := rest.Do(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}
