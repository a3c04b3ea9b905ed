package maxcompute

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const routeLifetime = 10 * time.Minute

// routes caches each project's Tunnel endpoint, which saves short runs a round trip.
var routes sync.Map

type route struct {
	endpoint string
	found    time.Time
}

func (c *Client) tunnelEndpoint(ctx context.Context) (string, error) {
	if c.connection.TunnelEndpoint != "" {
		return c.connection.TunnelEndpoint, nil
	}
	key := c.connection.Endpoint + c.projectPath(c.connection.TunnelQuota)
	if known, ok := routes.Load(key); ok && time.Since(known.(route).found) < routeLifetime && !c.noRetries {
		return known.(route).endpoint, nil
	}
	var routed *url.URL
	ask := request{method: http.MethodGet, path: c.projectPath("tunnel"), query: query("service", "")}
	_, err := c.callOnce(ctx, ask, func(body []byte, _ any) (err error) {
		host := strings.TrimSpace(string(body))
		routed, err = url.Parse(c.endpoint.Scheme + "://" + host)
		if err != nil || host == "" || routed.Host != host {
			return errors.New("the Tunnel route is not a host")
		}
		return nil
	}, nil)
	if err != nil {
		return "", err
	}
	if !mayReceiveKeys(c.endpoint.Hostname(), routed.Hostname()) {
		return "", fault.New(fault.Invalid, "The endpoint sends Tunnel traffic to %s, which is outside its own domain.", routed.Host).
			WithFix("If that address is right, an admin can enter it as the connection's %s.", i18n.Setting("tunnel_endpoint"))
	}
	routes.Store(key, route{routed.String(), time.Now()})
	return routed.String(), nil
}

// mayReceiveKeys reports whether a Tunnel host that the endpoint has named is Alibaba Cloud's, or is in the endpoint's own
// domain.
func mayReceiveKeys(endpoint, routed string) bool {
	endpoint, routed = strings.ToLower(endpoint), strings.ToLower(routed)
	if routed == endpoint || spec.IsServiceHost(routed) {
		return true
	}
	_, parent, _ := strings.Cut(endpoint, ".")
	// This fails for a public suffix such as com.cn, under which anyone can register a name.
	_, public := publicsuffix.EffectiveTLDPlusOne(parent)
	return net.ParseIP(endpoint) == nil && public == nil && strings.HasSuffix(routed, "."+parent)
}

// tunnelTable builds a Tunnel request about a table or one of its partitions.
func (c *Client) tunnelTable(method, table string, partition spec.Partition, pairs ...string) request {
	r := request{method: method, tunnel: true, path: c.projectPath("tables", table), query: query(pairs...)}
	if c.connection.Schema != "" {
		r.path = c.projectPath("schemas", c.connection.Schema, "tables", table)
	}
	if len(partition) > 0 {
		r.query.Set("partition", partition.String())
	}
	return r
}

// tunnelResult builds a Tunnel request about the result of an instance.
func (c *Client) tunnelResult(instanceID string) request {
	return request{method: http.MethodGet, tunnel: true, path: c.projectPath("instances", instanceID), query: query()}
}
