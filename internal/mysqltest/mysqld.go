package mysqltest

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Flavor is a variant of the database server: current MySQL, MySQL 5.7 or MariaDB.
type Flavor string

// The MySQL-compatible servers that tests can start.
const (
	MySQL   Flavor = "mysql"
	MySQL57 Flavor = "mysql57"
	MariaDB Flavor = "mariadb"
)

const (
	certificateFile = "certificate.pem"
	keyFile         = "key.pem"
)

// program is an installed server.
type program struct {
	flavor  Flavor
	path    string
	version string
}

// CacheDir is where `make test` installs servers, and where their data may be kept.
func CacheDir() string {
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "maxsync")
	}
	return filepath.Join(os.Getenv("HOME"), ".cache", "maxsync")
}

func findProgram(wanted Flavor) (program, error) {
	cached := filepath.Join(CacheDir(), string(cmp.Or(wanted, MySQL)), "bin", "mysqld")
	for _, name := range []string{cached, "mysqld", "mariadbd", "/usr/sbin/mariadbd"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		version, err := exec.Command(path, "--version").Output()
		found := program{flavor: MySQL, path: path, version: string(version)}
		if strings.Contains(found.version, "MariaDB") {
			found.flavor = MariaDB
		} else if strings.Contains(found.version, "Ver 5.7.") {
			found.flavor = MySQL57
		}
		if err == nil && (wanted == "" || wanted == found.flavor) {
			return found, nil
		}
	}
	return program{}, fmt.Errorf("no server of flavour %q is installed: run scripts/install %s", wanted, cmp.Or(wanted, MySQL))
}

// flags returns the mysqld options that must be the same when a data directory is initialized and when it is served.
func (p program) flags(dir string) []string {
	flags := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir,
		"--innodb-use-native-aio=0", "--innodb-doublewrite=0",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--user=root")
	}
	if p.flavor == MariaDB {
		return append(flags, "--innodb-log-file-size=16M", "--debug-no-sync")
	}
	if p.flavor == MySQL57 {
		// MySQL 5.7 needs a server id to write a binlog, and conda-forge's build must be told where its messages and plugins are.
		// Without the last flag, a table's first TIMESTAMP column would be set on every update.
		root := filepath.Join(filepath.Dir(p.path), "..")
		return append(flags, "--innodb-log-file-size=16M", "--innodb-flush-method=nosync", "--sync-frm=0", "--server-id=1",
			"--lc-messages-dir="+filepath.Join(root, "share", "mysql"), "--plugin-dir="+filepath.Join(root, "lib", "plugin"),
			"--explicit-defaults-for-timestamp")
	}
	return append(flags, "--loose-innodb-redo-log-capacity=32M", "--innodb-flush-method=nosync", "--loose-mysqlx=OFF")
}

// copyTemplate copies a cached, initialized MySQL data directory to dir, because initializing a new one takes many seconds.
func (p program) copyTemplate(dir string) error {
	template := filepath.Join(CacheDir(), "mysql-templates", fmt.Sprintf("%s-%.6x", p.flavor, sha256.Sum256([]byte(p.version))))
	if _, err := os.Stat(template); err != nil {
		if err := p.makeTemplate(template); err != nil {
			return err
		}
	}
	return os.CopyFS(dir, os.DirFS(template))
}

func (p program) makeTemplate(template string) error {
	if err := os.MkdirAll(filepath.Dir(template), 0o750); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(template), "draft-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	initialise := exec.Command(p.path, append(p.flags(draft), "--initialize-insecure")...)
	if p.flavor == MariaDB {
		flags := append(p.flags(draft), "--auth-root-authentication-method=normal", "--skip-test-db")
		initialise = exec.Command("mariadb-install-db", flags...)
	}
	if output, err := initialise.CombinedOutput(); err != nil {
		return fmt.Errorf("initialise %s: %w\n%s", p.path, err, output)
	}
	if err := writeCertificate(draft); err != nil {
		return err
	}
	// Another test binary may have made the template meanwhile.
	if err := os.Rename(draft, template); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// writeCertificate uses RSA and PKCS #1, as the yaSSL of MySQL 5.7 reads nothing else.
func writeCertificate(dir string) error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "MaxSync test server"}, IPAddresses: []net.IP{net.ParseIP(host)},
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(20, 0, 0),
		IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	private := x509.MarshalPKCS1PrivateKey(key)
	return errors.Join(
		os.WriteFile(filepath.Join(dir, certificateFile), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600),
		os.WriteFile(filepath.Join(dir, keyFile), pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: private}), 0o600))
}
