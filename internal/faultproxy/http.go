// Package faultproxy stands between MaxSync and a server in tests and benchmarks, and makes the network misbehave.
package faultproxy

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// Kind is what a request to MaxCompute does.
type Kind string

// The kinds of request. Any matches them all.
const (
	Any             Kind = ""
	Route           Kind = "route"            // asks for Tunnel's address
	Session         Kind = "session"          // opens an upload
	Block           Kind = "block"            // sends a block
	Status          Kind = "status"           // asks about an upload
	Commit          Kind = "commit"           // commits an upload
	Submit          Kind = "submit"           // starts a SQL instance
	Poll            Kind = "poll"             // asks about instances
	Stop            Kind = "stop"             // terminates an instance
	DownloadSession Kind = "download_session" // opens a download
	Download        Kind = "download"         // reads rows
	Metadata        Kind = "metadata"         // anything else
)

// KindOf classifies a MaxCompute REST or Tunnel request by its method, path and query.
func KindOf(r *http.Request) Kind {
	query := r.URL.Query()
	switch {
	case query.Has("service"):
		return Route
	case query.Has("uploads"), query.Has("slotnum"):
		return Session
	case query.Has("uploadid"), query.Has("upsertid"):
		return map[string]Kind{http.MethodPut: Block, http.MethodGet: Status, http.MethodPost: Commit}[r.Method]
	case query.Has("data"):
		return Download
	case query.Has("downloads"), query.Has("downloadid"):
		return DownloadSession
	case strings.Contains(r.URL.Path, "/instances") && !query.Has("instancesummary"):
		return map[string]Kind{http.MethodPut: Stop, http.MethodGet: Poll, http.MethodPost: Submit}[r.Method]
	}
	return Metadata
}

// Rule injects a fault into the requests that it matches.
type Rule struct {
	Kind Kind
	// Match narrows the rule further; nil matches all.
	Match func(*http.Request) bool
	// Skip lets this many matching requests pass first.
	Skip int
	// Times is how many requests get the fault. 0 means every matching request.
	Times int
	Fault Fault
}

// Limits slow the proxy down. Zero values are no limit.
type Limits struct {
	BlockBytesPerSecond int
	RoundTrip           time.Duration
}

// ServiceLimits imitate the upload speed and latency of real MaxCompute, as seen from a nearby city.
var ServiceLimits = Limits{BlockBytesPerSecond: 10_000_000, RoundTrip: 20 * time.Millisecond}

// HTTP is a reverse proxy for MaxCompute's REST and Tunnel calls. It keeps the Host header, so a server that routes
// Tunnel to the host it was called by sends that traffic through the proxy too.
type HTTP struct {
	server    *httptest.Server
	transport *http.Transport
	forward   http.Handler
	path      string
	closing   chan struct{}

	mu     sync.Mutex
	rules  []*Rule
	limits Limits
	seen   map[Kind]int
	faults int
}

// New starts a proxy for an endpoint, on a free loopback port. It panics if it cannot.
func New(endpoint string) *HTTP {
	target, err := url.Parse(endpoint)
	if err != nil {
		panic(fmt.Errorf("proxy target: %w", err))
	}
	p := &HTTP{path: target.Path, closing: make(chan struct{}), seen: map[Kind]int{}}
	p.transport = &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 64, WriteBufferSize: 64 << 10}
	p.forward = &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host },
		Transport:    p.transport,
		ErrorLog:     log.New(io.Discard, "", 0),
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { hangUp() },
	}
	p.server = httptest.NewServer(http.HandlerFunc(p.serve))
	return p
}

// Endpoint returns the proxy's URL, for use in place of the real MaxCompute endpoint.
func (p *HTTP) Endpoint() string { return p.server.URL + p.path }

// Close cuts all connections and stops the proxy.
func (p *HTTP) Close() {
	close(p.closing)
	p.server.CloseClientConnections()
	p.server.Close()
	p.transport.CloseIdleConnections()
}

// CutAll cuts every open connection. New ones still work.
func (p *HTTP) CutAll() { p.server.CloseClientConnections() }

// Add adds fault rules. If several rules match a request, the first applies.
func (p *HTTP) Add(rules ...Rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, rule := range rules {
		p.rules = append(p.rules, &rule)
	}
}

// AddRandom injects a random one of the faults into a fraction (share) of the requests of a kind. With no faults given, it uses
// transientFaults.
func (p *HTTP) AddRandom(seed uint64, share float64, kind Kind, faults ...Fault) {
	if len(faults) == 0 {
		faults = transientFaults()
	}
	random := rand.New(rand.NewPCG(seed, 0)) // only used in Match, under the lock
	for i, fault := range faults {
		each := share / float64(len(faults))
		chance := each / (1 - each*float64(i))
		p.Add(Rule{Kind: kind, Fault: fault, Match: func(*http.Request) bool { return random.Float64() < chance }})
	}
}

// Clear removes all rules.
func (p *HTTP) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = nil
}

// Limit sets the limits for later requests.
func (p *HTTP) Limit(limits Limits) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limits = limits
}

// Seen counts the requests of a kind so far.
func (p *HTTP) Seen(kind Kind) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.seen[kind]
}

// Faults returns how many faults have been injected so far.
func (p *HTTP) Faults() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.faults
}

func (p *HTTP) serve(w http.ResponseWriter, r *http.Request) {
	kind := KindOf(r)
	fault, limits := p.admit(kind, r)
	// Add half of the round trip now, and half at the end. The second sleep delays a short reply, which net/http buffers until the
	// handler returns.
	time.Sleep(limits.RoundTrip / 2)
	defer time.Sleep(limits.RoundTrip / 2)
	if kind == Block && limits.BlockBytesPerSecond > 0 {
		r.Body = newSlowBody(r, limits.BlockBytesPerSecond)
	}
	fault(Exchange{Writer: w, Request: r, proxy: p})
}

func (p *HTTP) admit(kind Kind, r *http.Request) (Fault, Limits) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen[kind]++
	p.seen[Any]++
	for _, rule := range p.rules {
		if rule.takes(kind, r) {
			p.faults++
			return rule.Fault, p.limits
		}
	}
	return Exchange.forward, p.limits
}

func (rule *Rule) takes(kind Kind, r *http.Request) bool {
	isOtherKind := rule.Kind != Any && rule.Kind != kind
	if rule.Times < 0 || isOtherKind {
		return false
	}
	if rule.Match != nil && !rule.Match(r) {
		return false
	}
	if rule.Skip > 0 {
		rule.Skip--
		return false
	}
	if rule.Times == 1 {
		rule.Times = -1
	} else if rule.Times > 1 {
		rule.Times--
	}
	return true
}
