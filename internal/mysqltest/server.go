// Package mysqltest runs a real MySQL or MariaDB server on loopback for tests and benchmarks.
//
// MAXSYNC_TEST_FLAVOR chooses "mysql", "mysql57" or "mariadb". By default it is MySQL if that is installed, else MariaDB.
package mysqltest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	_ "github.com/go-sql-driver/mysql" // the driver behind DB
)

const (
	host         = "127.0.0.1"
	startTimeout = 3 * time.Minute
)

// Options configure a MySQL test server. Every field is optional.
type Options struct {
	// Dir holds the data, and is kept and reused. If it is empty, a temporary directory is used and removed.
	Dir    string
	Flavor Flavor
	// Flags are passed to the server after the defaults, which they override.
	Flags []string
}

// BinlogFlags are the mysqld flags that turn on a row-format binlog.
var BinlogFlags = []string{"--log-bin=binlog", "--server-id=1", "--binlog-format=ROW", "--sync-binlog=0"}

// Server is a server that this process started. It has no zone tables, and its own zone is UTC.
type Server struct {
	Flavor Flavor
	Port   int
	// CA is the PEM of the server's self-signed certificate, which is valid for 127.0.0.1 only.
	CA string
	// DB is an administrator's pool with no database chosen.
	DB *sql.DB

	program   program
	flags     []string
	dir       string
	temporary bool
	process   *os.Process
	exited    chan struct{}
	watchdog  *exec.Cmd
}

// Start starts a server and waits until it answers.
func Start(options Options) (*Server, error) {
	found, err := findProgram(cmp.Or(options.Flavor, Flavor(os.Getenv("MAXSYNC_TEST_FLAVOR"))))
	if err != nil {
		return nil, err
	}
	s := &Server{Flavor: found.flavor, program: found, flags: options.Flags, temporary: options.Dir == ""}
	if s.temporary {
		s.dir, err = os.MkdirTemp("", "maxsync-mysql-")
	} else {
		s.dir, err = filepath.Abs(options.Dir)
	}
	if err == nil {
		err = s.prepare()
	}
	if err == nil {
		err = s.launch()
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) prepare() error {
	if _, err := os.Stat(s.path("data")); err != nil {
		if err := s.program.copyTemplate(s.dir); err != nil {
			return err
		}
	}
	ca, err := os.ReadFile(s.path(certificateFile))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		return err
	}
	s.CA, s.Port = string(ca), listener.Addr().(*net.TCPAddr).Port
	s.DB, err = s.open("")
	return errors.Join(err, listener.Close())
}

// Addr returns host:port.
func (s *Server) Addr() string { return net.JoinHostPort(host, strconv.Itoa(s.Port)) }

// PID returns the id of the server's process.
func (s *Server) PID() int { return s.process.Pid }

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) open(database string) (*sql.DB, error) {
	const settings = "multiStatements=true&interpolateParams=true&sql_mode=%27NO_ENGINE_SUBSTITUTION%27&time_zone=%27%2B00%3A00%27"
	return sql.Open("mysql", fmt.Sprintf("root@tcp(%s)/%s?%s", s.Addr(), database, settings))
}

func (s *Server) launch() error {
	flags := append(s.program.flags(s.dir),
		"--bind-address="+host, "--port="+strconv.Itoa(s.Port), "--socket=server.sock", "--pid-file="+s.path("server.pid"),
		"--log-error="+s.path("error.log"), "--general-log-file="+s.path("general.log"),
		"--ssl-cert="+s.path(certificateFile), "--ssl-key="+s.path(keyFile),
		"--default-time-zone=+00:00", "--character-set-server=utf8mb4", "--max-connections=500", "--max-allowed-packet=128M",
		"--performance-schema=OFF", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=0")
	server := exec.Command(s.program.path, append(flags, s.flags...)...)
	if err := server.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = server.Process, exited
	go func() {
		_ = server.Wait() // await reports an early exit, with the server's log
		close(exited)
	}()
	if err := s.watch(); err != nil {
		return err
	}
	return s.await()
}

// watch starts a shell that kills mysqld if this process dies for any reason. The shell waits for a pipe from this process to
// close.
func (s *Server) watch() error {
	remove := ""
	if s.temporary {
		remove = s.dir
	}
	watchdog := exec.Command("sh", "-c", `read -r _; kill -9 "$0"; [ -z "$1" ] || rm -rf "$1"`, strconv.Itoa(s.process.Pid), remove)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watchdog.StdinPipe(); err != nil {
		return err
	}
	if err := watchdog.Start(); err != nil {
		return err
	}
	s.watchdog = watchdog
	return nil
}

func (s *Server) await() error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	for s.DB.PingContext(ctx) != nil {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-s.exited:
		case <-ctx.Done():
		}
		log, _ := os.ReadFile(s.path("error.log"))
		return fmt.Errorf("%s did not start:\n%s", s.program.path, log)
	}
	return nil
}

// Kill ends the server as a crash would. Its last second of commits may be lost.
func (s *Server) Kill() { s.end(syscall.SIGKILL) }

func (s *Server) end(signal os.Signal) {
	if s.process != nil {
		_ = s.process.Signal(signal) // it may have ended by itself
		<-s.exited
	}
	if s.watchdog != nil {
		_ = s.watchdog.Process.Kill()
		_ = s.watchdog.Wait()
	}
	s.process, s.watchdog = nil, nil
}

// Restart shuts the server down, unless it was killed, and starts it again on the same port and data.
func (s *Server) Restart() error {
	s.end(syscall.SIGTERM)
	return s.launch()
}

// Stop shuts the server down, and removes its data directory if that is temporary.
func (s *Server) Stop() {
	if s.DB != nil {
		_ = s.DB.Close()
	}
	if !s.temporary {
		s.end(syscall.SIGTERM)
		return
	}
	s.Kill()
	_ = os.RemoveAll(s.dir)
}

// LogQueries turns the general log on. The function that it returns gives all that any session has sent since.
func (s *Server) LogQueries() (func() (string, error), error) {
	if _, err := s.DB.Exec("SET GLOBAL general_log = ON"); err != nil {
		return nil, err
	}
	before, err := os.Stat(s.path("general.log"))
	if err != nil {
		return nil, err
	}
	return func() (string, error) {
		log, err := os.ReadFile(s.path("general.log"))
		if err != nil {
			return "", err
		}
		return string(log[before.Size():]), nil
	}, nil
}
