package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
)

// drainTimeout is how long requests in progress may take once the server is stopping. Long polls and downloads are then cut off.
const drainTimeout = 2 * time.Second

// Server is a running console.
type Server struct {
	*Install
	// Addr is the address that was bound. URL is the address for people to open, without a trailing slash.
	Addr net.Addr
	URL  string
	// ForwardAddr is nil unless the server speaks the Forward protocol.
	ForwardAddr net.Addr
}

// Run serves the console and executes runs until ctx ends, and then stops gracefully. It calls ready once requests are
// being answered; an error from ready stops the server.
func Run(ctx context.Context, config Config, ready func(*Server) error) (err error) {
	listener, address, err := listen(config)
	if err != nil {
		return err
	}
	defer listener.Close()
	forward, err := listenForward(config)
	if err != nil {
		return err
	} else if forward != nil {
		defer forward.Close()
	}
	install, err := Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	server := &Server{Install: install, Addr: listener.Addr(), URL: address}
	handler, err := server.routes(config)
	if err != nil {
		return err
	}
	// A server must start on a full disk too, so that people can read what is wrong.
	if err := install.App.SetConsoleURL(app.AsOperator(ctx), address); err != nil {
		install.log.Warn("alerts may link to an old address", "error", err)
	}
	if err := install.runner.Start(ctx); err != nil {
		return err
	}
	if forward != nil {
		server.ForwardAddr = forward.Addr()
		defer server.serveForward(ctx, forward, config)()
	}
	failed, stop := server.serve(listener, handler)
	defer stop()
	if err := ready(server); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

func (s *Server) serve(listener net.Listener, handler http.Handler) (failed <-chan error, stop func()) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    256 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
	errs := make(chan error, 1)
	go func() { errs <- server.Serve(listener) }()
	return errs, func() {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}
}

// listen binds the address, and returns the URL by which people reach it.
func listen(config Config) (net.Listener, string, error) {
	public, err := CheckPublicURL(config.PublicURL)
	if err != nil {
		return nil, "", err
	}
	secure, err := loadTLS(config)
	if err != nil {
		return nil, "", err
	}
	address := cmp.Or(config.Listen, DefaultListen)
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", fault.New(fault.Invalid, "MaxSync cannot listen on %s.", address).
			WithFix("Give --listen a free address of this machine, as host:port.").WithCause(err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	local := url.URL{Scheme: "http", Host: bound.String()}
	if bound.IP.IsUnspecified() {
		local.Host = net.JoinHostPort("127.0.0.1", strconv.Itoa(bound.Port))
	}
	if secure != nil {
		listener, local.Scheme = tls.NewListener(listener, secure), "https"
	}
	return listener, cmp.Or(public, local.String()), nil
}

// CheckPublicURL validates --public-url, and returns it in lower case without a trailing slash, so that a path can be appended.
// An empty address is valid.
func CheckPublicURL(address string) (string, error) {
	address = strings.ToLower(strings.TrimRight(address, "/"))
	parsed, err := url.Parse(address)
	isOrigin := err == nil && parsed.Host != "" && slices.Contains([]string{"http://" + parsed.Host, "https://" + parsed.Host}, address)
	if address != "" && !isOrigin {
		return "", fault.New(fault.Invalid, "Write --public-url with no path, as in https://maxsync.example.com.")
	}
	return address, nil
}

func loadTLS(config Config) (*tls.Config, error) {
	if config.TLSCert == "" && config.TLSKey == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(config.TLSCert, config.TLSKey)
	if err != nil {
		return nil, fault.New(fault.Invalid, "The TLS certificate could not be loaded.").
			WithFix("Give --tls-cert and --tls-key the PEM files of a certificate and its key.").WithCause(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}}, nil
}
