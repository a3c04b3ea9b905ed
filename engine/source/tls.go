package source

import (
	"crypto/tls"
	"crypto/x509"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// TLSConfig returns the settings of a connection's TLS mode, or nil if it is disabled.
func TLSConfig(connection spec.Connection) (*tls.Config, error) {
	skipsVerifying := connection.TLS != spec.TLSVerifyIdentity
	config := &tls.Config{ServerName: connection.Host, InsecureSkipVerify: skipsVerifying} //nolint:gosec // the mode says so
	if connection.TLSCA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(connection.TLSCA)) {
			return nil, fault.At("tls_ca", "Paste the authority's certificate in PEM, from BEGIN CERTIFICATE to END CERTIFICATE.")
		}
	}
	switch connection.TLS {
	case spec.TLSDisabled:
		config = nil
	case spec.TLSPreferred:
		// This mode accepts an unencrypted connection, so it also accepts the old TLS versions of many MySQL 5.7 servers.
		config.MinVersion = tls.VersionTLS10
		for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	case spec.TLSVerifyCA:
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, config.RootCAs) }
	}
	return config, nil
}

func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{Err: err}
	}
	return nil
}
