// Package pgtest gives tests a real PostgreSQL server on loopback.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

var (
	start     = sync.OnceValue(func() error { return server.start() })
	server    cluster
	databases atomic.Int64
)

// Main runs a package's tests, and then stops the server if one of them started it. Call it from TestMain.
func Main(m *testing.M) {
	defer Stop()
	m.Run()
}

// Stop stops the server, for a TestMain that has more to do than Main does.
func Stop() {
	if server.process != nil {
		_ = server.process.Process.Signal(syscall.SIGQUIT)
		_ = server.process.Wait()
	}
	_ = os.RemoveAll(server.dir)
}

// URL returns the address of a new, empty database.
func URL(t testing.TB) string {
	require.NoError(t, start())
	name := fmt.Sprint("test", databases.Add(1))
	require.NoError(t, server.exec("CREATE DATABASE "+name))
	return server.url(name)
}

// Each runs a test twice: on SQLite, with an empty url, and on a new PostgreSQL database.
func Each(t *testing.T, test func(t *testing.T, url string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, "") })
	t.Run("postgres", func(t *testing.T) { test(t, URL(t)) })
}

type cluster struct {
	bin, dir, port string
	// authority is the PEM of the server's self-signed certificate, which is valid only for 127.0.0.1.
	authority string
	owner     *syscall.Credential
	process   *exec.Cmd
}

func (c *cluster) start() error {
	if err := errors.Join(c.findPrograms(), c.makeDirectory(), c.pickPort()); err != nil {
		return err
	}
	initdb := c.command("initdb", "-D", c.dir, "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, out)
	}
	if err := c.secure(); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(c.dir, logFile))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	process := c.command("postgres", "-D", c.dir, "-h", "127.0.0.1", "-p", c.port, "-k", "", "-F", "-N", "300", "-l")
	process.Stderr = log
	if err := process.Start(); err != nil {
		return err
	}
	c.process = process
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := c.exec("SELECT 1"); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (c *cluster) findPrograms() error {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		return errors.New("PostgreSQL is not installed: install the package postgresql, or put initdb on PATH")
	}
	c.bin = filepath.Dir(found[len(found)-1])
	return nil
}

// makeDirectory creates the data directory. If the tests run as root, it is given to the user nobody, because PostgreSQL refuses to
// run as root.
func (c *cluster) makeDirectory() (err error) {
	if c.dir, err = os.MkdirTemp("", "pgtest"); err != nil || os.Geteuid() != 0 {
		return err
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(c.dir, uid, gid)
}

func (c *cluster) pickPort() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	c.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	return listener.Close()
}

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.bin, program), args...)
	command.Dir = c.dir
	command.SysProcAttr = processAttributes(c.owner)
	return command
}

func (c *cluster) url(database string) string {
	return "postgres://test@127.0.0.1:" + c.port + "/" + database + "?sslmode=disable"
}

func (c *cluster) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}
