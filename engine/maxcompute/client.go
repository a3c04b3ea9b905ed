// Package maxcompute talks to MaxCompute: metadata and SQL over REST, and rows over Tunnel.
//
// The vendor's SDK is used only to sign requests. Its own requests take no context, retry a commit without checking the outcome,
// and encode rows a hundred times more slowly.
package maxcompute

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Options tune a Client. The zero value is right for production.
type Options struct {
	// Log receives messages about retries and waits. It is called from several goroutines.
	Log func(i18n.Text)
	// RetryDelay is the first pause before a request is repeated; later ones double. The default is half a second.
	RetryDelay time.Duration
	// StallTimeout is how long a request may go without moving a byte. The default is 90 seconds.
	StallTimeout time.Duration
	// Scanned, if set, is called with the bytes that each successful SQL instance has read. It costs one extra request.
	Scanned func(bytes int64)
	// TempDir holds copies of the blocks being uploaded, for retries. The default is the system's temporary directory.
	TempDir string
}

// Client is one project, reached with one set of keys. It and its parts are safe for concurrent use.
type Client struct {
	Metadata Metadata
	SQL      Instances
	Results  Results
	Tunnel   Tunnel
}

// Open makes a client. It does no I/O.
func Open(connection spec.Connection, options Options) (*Client, error) {
	connection.Endpoint = strings.TrimRight(connection.Endpoint, "/")
	connection.TunnelEndpoint = strings.TrimRight(connection.TunnelEndpoint, "/")
	endpoint, err := url.Parse(connection.Endpoint)
	if err != nil || endpoint.Host == "" || endpoint.User != nil || !slices.Contains([]string{"http", "https"}, endpoint.Scheme) {
		return nil, errAddress()
	}
	if connection.KeySource != spec.EnvironmentKeys && (connection.AccessKeyID == "" || connection.AccessKeySecret == "") {
		return nil, fault.New(fault.Login, "The MaxCompute connection lacks its AccessKey ID or secret.").
			WithFix("An admin can enter them on the connection's page.")
	}
	options.RetryDelay = cmp.Or(options.RetryDelay, 500*time.Millisecond)
	options.StallTimeout = cmp.Or(options.StallTimeout, 90*time.Second)
	if options.Log == nil {
		options.Log = func(i18n.Text) {}
	}
	advice := advisor{project: connection.Project, schema: connection.Schema, machineKeys: connection.KeySource == spec.EnvironmentKeys}
	a := &api{connection: connection, options: options, endpoint: endpoint, advisor: advice}
	return &Client{Metadata: Metadata{a}, SQL: Instances{a}, Results: Results{a, Instances{a}, Tunnel{a}}, Tunnel: Tunnel{a}}, nil
}

func errAddress() error {
	return fault.New(fault.Invalid, "Give an address such as https://service.cn-hangzhou.maxcompute.aliyun.com/api.")
}
