package web

import (
	"context"
	"crypto/tls"
	"net"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/intakes"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/intake"
)

// listenForward returns nil unless the server was asked to speak the Forward protocol.
func listenForward(config Config) (net.Listener, error) {
	secure, err := loadTLS(config)
	if err != nil || config.ForwardListen == "" {
		return nil, err
	}
	listener, err := net.Listen("tcp", config.ForwardListen)
	if err != nil {
		return nil, fault.New(fault.Invalid, "MaxSync cannot listen on %s.", config.ForwardListen).
			WithFix("Give --forward-listen a free address of this machine, as host:port.").WithCause(err)
	}
	if secure != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: secure.Certificates})
	}
	return listener, nil
}

// serveForward accepts the Forward protocol in the background. It returns a function that stops it, and waits until the senders'
// connections are closed.
func (s *Server) serveForward(ctx context.Context, listener net.Listener, config Config) (stop func()) {
	service := s.App.Intakes()
	service.SetForwardListener(intakes.ForwardListener{Port: listener.Addr().(*net.TCPAddr).Port, TLS: config.TLSCert != ""})
	ctx, cancel := context.WithCancel(app.AsOperator(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		intake.Forward{Inlets: service.Inlets, Logger: s.log}.Serve(ctx, listener)
	}()
	return func() {
		cancel()
		<-stopped
	}
}
