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

// Tunnel moves rows into and out of tables.
type Tunnel struct{ api *api }

const routeLifetime = 10 * time.Minute

// routes caches each project's Tunnel endpoint, which saves short runs a round trip.
var routes sync.Map

type route struct {
	endpoint string
	found    time.Time
}

func (a *api) tunnelEndpoint(ctx context.Context) (string, error) {
	if a.connection.TunnelEndpoint != "" {
		return a.connection.TunnelEndpoint, nil
	}
	key := a.connection.Endpoint + a.projectPath(a.connection.TunnelQuota)
	if known, ok := routes.Load(key); ok && time.Since(known.(route).found) < routeLifetime && !a.noRetries {
		return known.(route).endpoint, nil
	}
	var routed *url.URL
	ask := request{method: http.MethodGet, path: a.projectPath("tunnel"), query: query("service", "")}
	err := a.callOnce(ctx, ask, func(body []byte, _ any) (err error) {
		host := strings.TrimSpace(string(body))
		routed, err = url.Parse(a.endpoint.Scheme + "://" + host)
		if err != nil || host == "" || routed.Host != host {
			return errors.New("the Tunnel route is not a host")
		}
		return nil
	}, nil)
	if err != nil {
		return "", err
	}
	if !mayReceiveKeys(a.endpoint.Hostname(), routed.Hostname()) {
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

// request builds a Tunnel request about a table or one of its partitions.
func (t Tunnel) request(method, table string, partition spec.Partition, pairs ...string) request {
	r := request{method: method, tunnel: true, path: t.api.projectPath("tables", table), query: query(pairs...)}
	if schema := t.api.connection.Schema; schema != "" {
		r.path = t.api.projectPath("schemas", schema, "tables", table)
	}
	if len(partition) > 0 {
		r.query.Set("partition", partition.String())
	}
	return r
}
