// Package maxcompute talks to MaxCompute: metadata and SQL over REST, rows over Tunnel.
//
// The vendor's SDK signs each request. The requests themselves are made here, because the SDK's own take no context,
// repeat a commit blindly, and encode rows a hundred times more slowly.
package maxcompute

import (
	"cmp"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Options tune a Client. The zero value is right for production.
type Options struct {
	// Log hears of retries and waits. It is called from several goroutines.
	Log func(i18n.Text)
	// RetryDelay is the first pause before a request is repeated; later ones double. The default is half a second.
	RetryDelay time.Duration
	// StallTimeout is how long a request may go without moving a byte. The default is 90 seconds.
	StallTimeout time.Duration
	// Scanned, if it is set, hears how many bytes each instance that succeeds has read, at the cost of a request.
	Scanned func(bytes int64)
	// TempDir holds copies of the blocks that are on their way. The default is the system's.
	TempDir string
}

// Client is one project, reached with one set of keys. It is safe for concurrent use.
type Client struct {
	connection spec.Connection
	options    Options
	endpoint   *url.URL
	// impatient turns retries off, for a person who is waiting to hear what is wrong.
	impatient bool
	// reached is set by the first reply. Until then, a network fault is more likely a wrong address than an outage.
	reached atomic.Bool
}

// Open makes a client. It does no I/O.
func Open(connection spec.Connection, options Options) (*Client, error) {
	connection.Endpoint = strings.TrimRight(connection.Endpoint, "/")
	connection.TunnelEndpoint = strings.TrimRight(connection.TunnelEndpoint, "/")
	endpoint, err := url.Parse(connection.Endpoint)
	if err != nil || endpoint.Host == "" || endpoint.User != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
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
	return &Client{connection: connection, options: options, endpoint: endpoint}, nil
}

func errAddress() error {
	return fault.New(fault.Invalid, "Give an address such as https://service.cn-hangzhou.maxcompute.aliyun.com/api.")
}

// projectPath is the path of something in the project. Each part is escaped, so that no name can address anything else.
func (c *Client) projectPath(parts ...string) string {
	path := "/projects/" + url.PathEscape(c.connection.Project)
	for _, part := range parts {
		path += "/" + url.PathEscape(part)
	}
	return path
}

// query makes a query from names and values in turn. An empty value is a flag.
func query(pairs ...string) url.Values {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}
