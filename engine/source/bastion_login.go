package source

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// loginTimeout is shorter than every database driver's connect timeout, so that the error blames the bastion and not the
// database.
const loginTimeout = 8 * time.Second

// hostKeyTypes are requested in this order. A bastion usually has host keys of several types, and shows one in each handshake.
var hostKeyTypes = []string{ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521, ssh.KeyAlgoRSA}

var errNotPinned = errors.New("the host key is not pinned")

// CheckBastion is the first step of a connection test that goes through an SSH bastion. If the bastion's host key is not pinned,
// the step fails and returns that key for the user to confirm.
func CheckBastion(ctx context.Context, settings spec.SSH) probe.Step {
	step := probe.Step{Name: i18n.New("SSH bastion")}
	client, key, err := logIn(ctx, settings)
	if err == nil {
		_ = client.Close()
		step.Result = i18n.New("Signed in to %s as %s. Its host key is the pinned one, %s.",
			settings.Address(), settings.User, ssh.FingerprintSHA256(key))
	} else if errors.Is(err, errNotPinned) {
		step.HostKey = strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
	}
	step.Fault = fault.From(err)
	return step
}

// logIn signs in to a bastion. It returns the bastion's host key even on failure, if one was shown. No password or private key is
// used until the host key has been verified.
func logIn(ctx context.Context, settings spec.SSH) (*ssh.Client, ssh.PublicKey, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	methods, err := authMethods(settings)
	if err != nil {
		return nil, nil, err
	}
	pins := settings.Pins()
	mayBePinned := func(keyType string) bool {
		return slices.ContainsFunc(pins, func(pin spec.Pin) bool { return pin.Type == "" || pin.Type == keyType })
	}
	others := slices.DeleteFunc(slices.Clone(hostKeyTypes), mayBePinned)
	untried := slices.DeleteFunc(slices.Clone(hostKeyTypes), func(keyType string) bool { return !mayBePinned(keyType) })
	var first ssh.PublicKey
	for {
		client, key, err := handshake(ctx, settings, methods, slices.Concat(untried, others))
		switch {
		case err == nil:
			return client, key, nil
		case key != nil && !errors.Is(err, errNotPinned):
			return nil, key, notAdmitted(settings, err)
		case first == nil && key == nil:
			return nil, nil, fault.New(fault.Network, "No SSH server answers at %s.", settings.Address()).
				WithFix("Check the bastion's host and port, and that its firewall admits the machine where MaxSync runs.").WithCause(err)
		case first == nil:
			first = key
		}
		// A pinned fingerprint does not say its key's type, so try each type in turn.
		if key == nil || !slices.Contains(untried, key.Type()) || len(untried) == 1 {
			return nil, first, notPinned(settings, first)
		}
		untried = slices.DeleteFunc(untried, func(keyType string) bool { return keyType == key.Type() })
	}
}

func handshake(ctx context.Context, settings spec.SSH, methods []ssh.AuthMethod, keyTypes []string) (*ssh.Client, ssh.PublicKey, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", settings.Address())
	if err != nil {
		return nil, nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	if at := slices.Index(keyTypes, ssh.KeyAlgoRSA); at >= 0 {
		keyTypes = slices.Insert(keyTypes, at, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
	}
	// The callback runs on another goroutine, and again at each later exchange of keys.
	shown := make(chan ssh.PublicKey, 1)
	config := &ssh.ClientConfig{User: settings.User, Auth: methods, HostKeyAlgorithms: keyTypes}
	config.HostKeyCallback = func(_ string, _ net.Addr, key ssh.PublicKey) error {
		select {
		case shown <- key:
		default:
		}
		if !slices.ContainsFunc(settings.Pins(), func(pin spec.Pin) bool { return pin.Fingerprint == ssh.FingerprintSHA256(key) }) {
			return errNotPinned
		}
		return nil
	}
	conn, channels, requests, err := ssh.NewClientConn(socket, settings.Address(), config)
	var key ssh.PublicKey
	if len(shown) > 0 {
		key = <-shown
	}
	if err != nil {
		return nil, key, err
	}
	return ssh.NewClient(conn, channels, requests), key, nil
}

func authMethods(settings spec.SSH) (methods []ssh.AuthMethod, err error) {
	if settings.PrivateKey != "" {
		signer, err := parsePrivateKey(settings)
		if err != nil {
			return nil, err
		}
		methods = append(methods, ssh.PublicKeys(signer))
	}
	if settings.Password != "" {
		// A bastion that uses PAM may accept the password only through keyboard-interactive authentication.
		answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
			return slices.Repeat([]string{settings.Password}, len(questions)), nil
		}
		methods = append(methods, ssh.Password(settings.Password), ssh.KeyboardInteractive(answer))
	}
	return methods, nil
}

func parsePrivateKey(settings spec.SSH) (ssh.Signer, error) {
	text := []byte(strings.TrimSpace(settings.PrivateKey))
	signer, err := ssh.ParsePrivateKey(text)
	if _, isLocked := errors.AsType[*ssh.PassphraseMissingError](err); isLocked {
		if signer, err = ssh.ParsePrivateKeyWithPassphrase(text, []byte(settings.Passphrase)); err != nil {
			return nil, fault.At("ssh.passphrase", "The private key is encrypted. Give the passphrase that opens it.")
		}
	}
	if err != nil {
		return nil, fault.At("ssh.private_key", "Give the whole private key, from its BEGIN line to its END line, and not its path or its public key.")
	}
	return signer, nil
}

func notPinned(settings spec.SSH, key ssh.PublicKey) *fault.Error {
	fingerprint := ssh.FingerprintSHA256(key)
	problem := fault.New(fault.Login, "The bastion %s shows the host key %s, which is not the pinned one. Nothing was sent to it.", settings.Address(), fingerprint)
	if settings.HostKey == "" {
		problem = fault.New(fault.Login, "The bastion %s shows the host key %s, which is not pinned yet.", settings.Address(), fingerprint)
	}
	problem = problem.WithCause(errNotPinned).
		WithFix("Ask the bastion's administrator whether this is its key. If it is, give it as %s.", i18n.Setting("ssh.host_key"))
	problem.Detail = ""
	return problem
}

func notAdmitted(settings spec.SSH, err error) *fault.Error {
	if !strings.Contains(err.Error(), "unable to authenticate") && !strings.Contains(err.Error(), "authentication failures") {
		return bastionCut(settings, err)
	}
	return fault.New(fault.Login, "The bastion %s did not let %s sign in.", settings.Address(), settings.User).
		WithFix("Check the user and its private key or password, and that the public key is in the user's authorized_keys.").WithCause(err)
}

func bastionCut(settings spec.SSH, err error) *fault.Error {
	return fault.New(fault.Network, "The connection to the bastion %s was cut.", settings.Address()).WithCause(err)
}

func notForwarded(settings spec.SSH, address string, err error) *fault.Error {
	switch refusal, refused := errors.AsType[*ssh.OpenChannelError](err); {
	case !refused:
		return bastionCut(settings, err)
	case refusal.Reason == ssh.Prohibited:
		return fault.New(fault.Network, "The bastion %s does not let %s connect to %s.", settings.Address(), settings.User, address).
			WithFix("Ask the bastion's administrator to allow it, with AllowTcpForwarding and PermitOpen.").WithCause(err)
	}
	return fault.New(fault.Network, "The bastion %s cannot reach %s.", settings.Address(), address).
		WithFix("Give the database's host and port as the bastion knows them, and check that the database admits the bastion.").WithCause(err)
}
