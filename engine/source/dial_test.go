package source

import (
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/sshtest"
)

func listen(t *testing.T, serve func(net.Conn)) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { serve(conn); _ = conn.Close() }()
		}
	}()
	return listener
}

func echoServer(t *testing.T) string {
	return listen(t, func(conn net.Conn) { _, _ = io.Copy(conn, conn) }).Addr().String()
}

func echo(conn net.Conn) error {
	if _, err := conn.Write([]byte("hello")); err != nil {
		return err
	}
	_, err := io.ReadFull(conn, make([]byte, len("hello")))
	return err
}

func TestDialThroughABastion(t *testing.T) {
	address, forbidden := echoServer(t), echoServer(t)
	hangsUp := listen(t, func(net.Conn) {}).Addr().(*net.TCPAddr)
	b := sshtest.New(t, address)
	stranger := sshtest.Public(t, sshtest.NewKey(t))
	locked := sshtest.PEM(t, b.Key, "open sesame")
	for name, c := range map[string]struct {
		edit    func(*spec.SSH)
		address string
		kind    fault.Kind
		says    string
	}{
		"a pinned key":         {edit: func(*spec.SSH) {}},
		"its RSA key":          {edit: func(s *spec.SSH) { s.HostKey = sshtest.Line(b.HostKeys[2]) + " root@bastion" }},
		"its RSA fingerprint":  {edit: func(s *spec.SSH) { s.HostKey = ssh.FingerprintSHA256(b.HostKeys[2]) }},
		"ssh-keyscan's lines":  {edit: func(s *spec.SSH) { s.HostKey = "# b:22 SSH-2.0\n[b]:22 " + sshtest.Line(b.HostKeys[1]) + "\n" }},
		"an old and a new key": {edit: func(s *spec.SSH) { s.HostKey = sshtest.Line(stranger) + "\n" + s.HostKey }},
		"a passphrase":         {edit: func(s *spec.SSH) { s.PrivateKey, s.Passphrase = locked, "open sesame" }},
		"no passphrase":        {edit: func(s *spec.SSH) { s.PrivateKey = locked }, kind: fault.Invalid, says: "ssh.passphrase"},
		"a path for a key":     {edit: func(s *spec.SSH) { s.PrivateKey = "~/.ssh/id" }, kind: fault.Invalid, says: "ssh.private_key"},
		"no pin":               {edit: func(s *spec.SSH) { s.HostKey = "" }, kind: fault.Login, says: "not pinned yet"},
		"another host key": {
			edit: func(s *spec.SSH) { s.HostKey = sshtest.Line(stranger) },
			kind: fault.Login, says: "not the pinned one",
		},
		"another fingerprint": {
			edit: func(s *spec.SSH) { s.HostKey = ssh.FingerprintSHA256(stranger) },
			kind: fault.Login, says: "not the pinned one",
		},
		"a revoked key": {
			edit: func(s *spec.SSH) { s.HostKey = "@revoked b " + s.HostKey },
			kind: fault.Login, says: "not the pinned one",
		},
		"another private key": {
			edit: func(s *spec.SSH) { s.PrivateKey = sshtest.PEM(t, sshtest.NewKey(t), "") },
			kind: fault.Login, says: "did not let",
		},
		"no SSH server":         {edit: func(s *spec.SSH) { s.Port = hangsUp.Port }, kind: fault.Network, says: "No SSH server answers"},
		"forwarding is refused": {edit: func(*spec.SSH) {}, address: forbidden, kind: fault.Network, says: "PermitOpen"},
	} {
		t.Run(name, func(t *testing.T) {
			connection := spec.Connection{SSH: b.Settings}
			c.edit(&connection.SSH)
			if c.address == "" {
				c.address = address
			}
			conn, err := Dial(t.Context(), connection, c.address)
			if c.kind != "" {
				require.ErrorContains(t, err, c.says)
				assert.Equal(t, c.kind, fault.From(err).Kind)
				return
			}
			require.NoError(t, err)
			defer conn.Close()
			require.NoError(t, echo(conn))
			assert.Equal(t, address, conn.RemoteAddr().String())
			require.NoError(t, conn.SetReadDeadline(time.Now()))
			require.ErrorIs(t, echo(conn), os.ErrDeadlineExceeded)
		})
	}
}

func TestSocketsShareALoginWhileItLasts(t *testing.T) {
	address := echoServer(t)
	b := sshtest.New(t, address)
	proxy := faultproxy.NewTCP(b.Settings.Address())
	defer proxy.Close()
	connection := spec.Connection{SSH: b.Settings}
	proxied, err := net.ResolveTCPAddr("tcp", proxy.Addr())
	require.NoError(t, err)
	connection.SSH.Port = proxied.Port
	loggedOut := func() bool {
		bastions.mu.Lock()
		defer bastions.mu.Unlock()
		return bastions.logins[connection.SSH] == nil
	}

	conns := make([]net.Conn, 32)
	var dialing sync.WaitGroup
	for i := range conns {
		dialing.Go(func() { conns[i], _ = Dial(t.Context(), connection, address) })
	}
	dialing.Wait()
	for _, conn := range conns {
		require.NotNil(t, conn)
		require.NoError(t, echo(conn))
		defer conn.Close()
	}
	assert.EqualValues(t, 1, b.Connections.Load())

	proxy.CutAll()
	require.Error(t, echo(conns[0]))
	require.Eventually(t, loggedOut, time.Minute, time.Millisecond)
	conn, err := Dial(t.Context(), connection, address)
	require.NoError(t, err)
	require.NoError(t, errors.Join(echo(conn), conn.Close()))
	require.Eventually(t, loggedOut, time.Minute, time.Millisecond, "the login ends with its last socket")
}

// This test uses the SSH library's server, because sshd would check the password against the machine's real users.
func TestAPasswordGoesOnlyToThePinnedBastion(t *testing.T) {
	signer, err := ssh.NewSignerFromSigner(sshtest.NewKey(t))
	require.NoError(t, err)
	var heard atomic.Int64
	config := &ssh.ServerConfig{PasswordCallback: func(_ ssh.ConnMetadata, password []byte) (*ssh.Permissions, error) {
		heard.Add(1)
		if string(password) != "right" {
			return nil, errors.New("wrong")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(signer)
	listener := listen(t, func(conn net.Conn) {
		if session, _, _, err := ssh.NewServerConn(conn, config); err == nil {
			_ = session.Wait()
		}
	})
	settings := spec.SSH{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, User: "sync", Password: "right"}
	for _, settings.HostKey = range []string{"", ssh.FingerprintSHA256(sshtest.Public(t, sshtest.NewKey(t)))} {
		step := CheckBastion(t.Context(), settings)
		require.NotNil(t, step.Fault)
		assert.Equal(t, sshtest.Line(signer.PublicKey()), step.HostKey)
	}
	assert.Zero(t, heard.Load())
	settings.HostKey = sshtest.Line(signer.PublicKey())
	assert.Nil(t, CheckBastion(t.Context(), settings).Fault)
	settings.Password = "wrong"
	require.ErrorContains(t, CheckBastion(t.Context(), settings).Fault, "did not let sync sign in")
}
