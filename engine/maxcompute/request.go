package maxcompute

import (
	"context"
	"encoding/xml"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
)

// maxReplyBytes limits a reply that is read into memory. The largest real reply is a 10,000-row result, of at most 10 MB.
const maxReplyBytes = 64 << 20

// transport is shared by all clients, so that a short run can reuse an open connection. It is used without an http.Client, so
// redirects are never followed.
var transport = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: 10 * time.Second, Control: limitUnsent}).DialContext,
	TLSHandshakeTimeout: 10 * time.Second,
	IdleConnTimeout:     30 * time.Second,
	MaxIdleConnsPerHost: maxOpenBlocks,
	DisableCompression:  true,
}

// api signs, sends and retries the requests of one client, to REST and to Tunnel.
type api struct {
	connection spec.Connection
	options    Options
	endpoint   *url.URL
	advisor    advisor
	// noRetries turns retries off, so that a connection test reports a problem immediately.
	noRetries bool
	// reached is set after the first reply. Before that, a network error is probably a wrong address, and is retried fewer times.
	reached atomic.Bool
}

// request is one call. It goes to the REST endpoint unless tunnel is set.
type request struct {
	method string
	tunnel bool
	path   string
	query  url.Values
	header http.Header
	body   io.Reader
	// length is the size of body, or 0 for a stream.
	length int64
}

// projectPath returns the URL path of something in the project. Each part is escaped, so that a name cannot alter the path.
func (a *api) projectPath(parts ...string) string {
	path := "/projects/" + url.PathEscape(a.connection.Project)
	for _, part := range parts {
		path += "/" + url.PathEscape(part)
	}
	return path
}

// query builds URL parameters from alternating names and values. An empty value makes a flag.
func query(pairs ...string) url.Values {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}

// decodeXML zeroes its target before decoding, because an earlier, truncated reply may have filled part of it.
func decodeXML(body []byte, into any) error {
	reflect.ValueOf(into).Elem().SetZero()
	return xml.Unmarshal(body, into)
}

// call sends a request that is safe to repeat, retries transient errors, and decodes the reply.
func (a *api) call(ctx context.Context, r request, decode func([]byte, any) error, into any) error {
	return a.retry(ctx, func() error { return a.callOnce(ctx, r, decode, into) })
}

func (a *api) callOnce(ctx context.Context, r request, decode func([]byte, any) error, into any) error {
	_, err := a.exchange(ctx, r, decode, into)
	return err
}

// exchange sends a request once, and returns the reply's header. A nil decode ignores the body.
func (a *api) exchange(ctx context.Context, r request, decode func([]byte, any) error, into any) (http.Header, error) {
	response, err := a.send(ctx, r)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return nil, err
	}
	if decode != nil {
		if err := decode(body, into); err != nil {
			return nil, oddReply(err)
		}
	}
	return response.Header, nil
}

// send sends a request so that the service acts on it at most once. If the keys have just expired, it resends immediately with new
// keys. It does not resend a request with a body, which can be read only once.
func (a *api) send(ctx context.Context, r request) (*http.Response, error) {
	response, err := a.roundTrip(ctx, r)
	if r.body == nil && refusalOf(err).turnedAway {
		return a.roundTrip(ctx, r)
	}
	return response, err
}

// roundTrip signs and sends a request. It fails on any status but 2xx, and on a stall, even while the reply's body is being read.
func (a *api) roundTrip(ctx context.Context, r request) (*http.Response, error) {
	base := a.connection.Endpoint
	if r.tunnel {
		var err error
		if base, err = a.tunnelEndpoint(ctx); err != nil {
			return nil, err
		}
	}
	keys, err := a.keysFor(ctx, base)
	if err != nil {
		return nil, err
	}
	watch := newWatchdog(ctx, a.options.StallTimeout)
	signed, err := a.sign(watch, keys, base, r)
	if err != nil {
		watch.stop()
		return nil, err
	}
	response, err := transport.RoundTrip(signed)
	if err != nil {
		defer watch.stop()
		return nil, watch.explain(err)
	}
	a.reached.Store(true)
	response.Body = replyBody{response.Body, watch}
	if response.StatusCode/100 != 2 {
		defer func() { _ = response.Body.Close() }()
		refused := readRefusal(response)
		_, signature, _ := strings.Cut(signed.Header.Get("Authorization"), ":")
		refused.redact(keys.secret, keys.token, signature)
		return nil, a.advisor.explain(refused)
	}
	return response, nil
}

func (a *api) sign(watch *watchdog, keys keys, base string, r request) (*http.Request, error) {
	values := query("curr_project", a.connection.Project)
	maps.Copy(values, r.query)
	if quota := a.connection.TunnelQuota; quota != "" && (r.tunnel || values.Has("service")) {
		values.Set("quotaName", quota)
	}
	// Not every server reads "+" as a space, and the signature covers the decoded query.
	address := base + r.path + "?" + strings.ReplaceAll(values.Encode(), "+", "%20")
	signed, err := http.NewRequestWithContext(watch.ctx, r.method, address, nil)
	if err != nil {
		return nil, errAddress()
	}
	watch.host = signed.URL.Host
	if r.body != nil {
		signed.Body, signed.ContentLength = io.NopCloser(requestBody{r.body, watch}), r.length
	}
	maps.Copy(signed.Header, r.header)
	signed.Header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	signed.Header.Set("User-Agent", "MaxSync")
	if r.tunnel {
		signed.Header.Set("x-odps-tunnel-version", "5")
		signed.Header.Set("odps-tunnel-date-transform", "v1")
		signed.Header.Set("odps-tunnel-sdk-support-schema-evolution", "true")
	}
	return signed, keys.signer(a.connection.Region).SignRequest(signed, base)
}
