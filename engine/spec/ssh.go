package spec

import (
	"cmp"
	"net"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/maxsync/maxsync/fault"
)

// SSHPort is a bastion's usual port.
const SSHPort = 22

// SSH is the bastion (jump host) through which a database is reached. The connection's host name is then resolved by the bastion.
type SSH struct {
	Host string `json:"host,omitempty" yaml:"host,omitempty"`
	Port int    `json:"port,omitempty" yaml:"port,omitempty"`
	User string `json:"user,omitempty" yaml:"user,omitempty"`
	// PrivateKey is in PEM, and Passphrase decrypts it. Password is for a bastion that uses password login, with or without a key.
	PrivateKey    string `json:"private_key,omitempty" yaml:"private_key,omitempty"`
	PrivateKeyEnv string `json:"private_key_env,omitempty" yaml:"private_key_env,omitempty"`
	Passphrase    string `json:"passphrase,omitempty" yaml:"passphrase,omitempty"`
	PassphraseEnv string `json:"passphrase_env,omitempty" yaml:"passphrase_env,omitempty"`
	Password      string `json:"password,omitempty" yaml:"password,omitempty"`
	PasswordEnv   string `json:"password_env,omitempty" yaml:"password_env,omitempty"`
	// HostKey lists the accepted host keys of the bastion. Each line is a public key, a known_hosts line, or a SHA256 fingerprint.
	HostKey string `json:"host_key,omitempty" yaml:"host_key,omitempty"`
}

// IsZero reports whether there is no bastion.
func (s SSH) IsZero() bool { return s == SSH{} }

// Address returns the bastion's host:port.
func (s SSH) Address() string { return net.JoinHostPort(s.Host, strconv.Itoa(cmp.Or(s.Port, SSHPort))) }

// Pin is one accepted host key of a bastion.
type Pin struct {
	Fingerprint string
	// Type is the key's algorithm, such as ssh-ed25519. It is empty if only a fingerprint was given.
	Type string
}

var fingerprintPattern = regexp.MustCompile(`^SHA256:[A-Za-z0-9+/]{43}$`)

// Pins parses HostKey into the accepted host keys. It returns nil if any line is invalid.
func (s SSH) Pins() (pins []Pin) {
	for line := range strings.Lines(s.HostKey) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if fingerprintPattern.MatchString(line) {
			pins = append(pins, Pin{Fingerprint: line})
			continue
		}
		// This also parses a known_hosts line, whose host names are read as key options. A line with a marker such as @revoked
		// fails.
		key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
		if err != nil {
			return nil
		}
		pins = append(pins, Pin{Fingerprint: ssh.FingerprintSHA256(key), Type: key.Type()})
	}
	return pins
}

func (s SSH) validate(problems *fault.Fields) {
	checkHost(problems, "ssh.host", s.Host)
	checkRange(problems, "ssh.port", cmp.Or(s.Port, SSHPort), 1, 65535)
	checkRequired(problems, "ssh.user", s.User)
	if s.HostKey != "" && len(s.Pins()) == 0 {
		problems.Add("ssh.host_key", "Give a public key, such as ssh-ed25519 AAAA…, or its fingerprint, such as SHA256:…")
	}
}
