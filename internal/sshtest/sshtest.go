// Package sshtest gives tests a real OpenSSH server on loopback, to use as a bastion.
package sshtest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"github.com/maxsync/maxsync/engine/spec"
)

// Bastion is an OpenSSH server that accepts one key for the current user, and allows only port forwarding.
type Bastion struct {
	// Settings are the SSH settings of a connection through this bastion, with its Ed25519 host key pinned.
	Settings spec.SSH
	// Key is the private key of Settings.
	Key crypto.Signer
	// HostKeys are the bastion's public Ed25519, ECDSA and RSA host keys.
	HostKeys []ssh.PublicKey
	// Connections counts the TCP connections that the bastion has accepted.
	Connections atomic.Int64
}

const config = `AuthorizedKeysFile %[1]s/authorized_keys
HostKey %[1]s/host0
HostKey %[1]s/host1
HostKey %[1]s/host2
PermitOpen %[2]s
AllowTcpForwarding local
ForceCommand /bin/false
PasswordAuthentication no
KbdInteractiveAuthentication no
StrictModes no
UsePAM no
`

// New starts a bastion that forwards to some addresses, as host:port, and to no other.
func New(t testing.TB, addresses ...string) *Bastion {
	t.Helper()
	program, err := exec.LookPath("sshd")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/sshd")
	}
	require.NoError(t, err, "OpenSSH's server is not installed: run scripts/install sshd")
	me, err := user.Current()
	require.NoError(t, err)
	dir, b := t.TempDir(), &Bastion{Key: NewKey(t)}
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	ecdsaKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	for i, key := range []crypto.Signer{NewKey(t), ecdsaKey, rsaKey} {
		write(fmt.Sprint("host", i), PEM(t, key, ""))
		b.HostKeys = append(b.HostKeys, Public(t, key))
	}
	write("authorized_keys", Line(Public(t, b.Key))+"\n")
	write("config", fmt.Sprintf(config, dir, strings.Join(addresses, " ")))
	said, err := exec.Command(program, "-t", "-f", filepath.Join(dir, "config")).CombinedOutput()
	require.NoError(t, err, "sshd cannot start; scripts/install sshd prepares it: %s", said)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go b.serve(listener, program, filepath.Join(dir, "config"))
	b.Settings = spec.SSH{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, User: me.Username,
		PrivateKey: PEM(t, b.Key, ""), HostKey: Line(b.HostKeys[0]),
	}
	return b
}

// serve starts an sshd for each connection, as inetd does. It ends with its connection, so none outlives the tests.
func (b *Bastion) serve(listener net.Listener, program, config string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		b.Connections.Add(1)
		if socket, err := conn.(*net.TCPConn).File(); err == nil {
			sshd := exec.Command(program, "-i", "-q", "-f", config)
			sshd.Stdin, sshd.Stdout = socket, socket
			if sshd.Start() == nil {
				go func() { _ = sshd.Wait() }()
			}
			_ = socket.Close()
		}
		_ = conn.Close()
	}
}

// NewKey makes an Ed25519 key.
func NewKey(t testing.TB) crypto.Signer {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	return key
}

// PEM writes a private key as ssh-keygen does, encrypted if there is a passphrase.
func PEM(t testing.TB, key crypto.Signer, passphrase string) string {
	block, err := ssh.MarshalPrivateKey(key, "")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(key, "", []byte(passphrase))
	}
	require.NoError(t, err)
	return string(pem.EncodeToMemory(block))
}

// Public returns a key's public half.
func Public(t testing.TB, key crypto.Signer) ssh.PublicKey {
	public, err := ssh.NewPublicKey(key.Public())
	require.NoError(t, err)
	return public
}

// Line writes a public key as a .pub file has it.
func Line(key ssh.PublicKey) string { return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) }
