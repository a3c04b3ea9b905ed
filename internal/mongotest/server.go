// Package mongotest gives tests and benchmarks a real MongoDB server on loopback.
package mongotest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/maxsync/maxsync/internal/mysqltest"
)

const (
	// Password is the password of every test user. It is distinctive, so that tests can check that it never leaks into logs or
	// pages.
	Password = "mongo-S3cret@:/marker"
	host     = "127.0.0.1"
	rootUser = "root"
)

// Server is a running mongod that asks for passwords.
type Server struct {
	Port int
	// Root is signed in as a user who may do anything.
	Root *mongo.Client

	dir     string
	process *exec.Cmd
	exited  chan struct{}
}

var (
	shared      *Server
	startShared = sync.OnceValue(func() (err error) {
		shared, err = Start(Options{})
		return err
	})
)

// Main runs a package's tests, and then stops the shared server if one of them started it. Call it from TestMain.
func Main(m *testing.M) {
	defer Stop()
	m.Run()
}

// Stop stops the shared server, for a TestMain that has more to do than Main does.
func Stop() {
	if shared != nil {
		shared.Close()
	}
}

// Options configure a dedicated MongoDB server, for a test that cannot use the shared server.
type Options struct {
	// ReplicaSet makes the server the only member of a set of this name.
	ReplicaSet string
	// CacheGB is the size of the WiredTiger cache. It defaults to MongoDB's minimum, 0.25.
	CacheGB float64
	Flags   []string
}

// Start starts a server with an empty directory of its own. The caller closes it.
func Start(settings Options) (*Server, error) {
	program, err := findProgram()
	if err != nil {
		return nil, err
	}
	s := &Server{exited: make(chan struct{})}
	if s.dir, err = os.MkdirTemp("", "mongotest"); err != nil {
		return nil, err
	}
	if err = s.launch(program, settings); err == nil {
		err = s.setUp(settings)
	}
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.Close()
		return nil, fmt.Errorf("start mongod: %w\n%s", err, log[max(len(log)-2000, 0):])
	}
	return s, nil
}

func findProgram() (string, error) {
	for _, name := range []string{filepath.Join(mysqltest.CacheDir(), "mongodb", "bin", "mongod"), "mongod"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("MongoDB is not installed: run scripts/install mongodb, or put mongod on PATH")
}

func (s *Server) launch(program string, settings Options) error {
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		return err
	}
	s.Port = listener.Addr().(*net.TCPAddr).Port
	key := filepath.Join(s.dir, "key")
	if err := errors.Join(listener.Close(), os.WriteFile(key, []byte("membersonly"), 0o600)); err != nil {
		return err
	}
	flags := append([]string{
		"--dbpath", s.dir, "--logpath", filepath.Join(s.dir, "log"), "--bind_ip", host, "--port", strconv.Itoa(s.Port),
		"--nounixsocket", "--auth",
		"--wiredTigerCacheSizeGB", fmt.Sprint(max(settings.CacheGB, 0.25)), "--setParameter", "diagnosticDataCollectionEnabled=false",
		"--setParameter", "enableTestCommands=1", "--setParameter", "scramSHA256IterationCount=5000",
	}, settings.Flags...)
	if settings.ReplicaSet != "" {
		flags = append(flags, "--replSet", settings.ReplicaSet, "--keyFile", key)
	}
	process := exec.Command(program, flags...)
	process.SysProcAttr = processAttributes()
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	go func() {
		_ = process.Wait()
		close(s.exited)
	}()
	return nil
}

// setUp creates the root user, through MongoDB's localhost exception. It first initiates the replica set, if there is one.
func (s *Server) setUp(settings Options) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	direct := func() *options.ClientOptions { return options.Client().SetHosts([]string{s.Addr()}).SetDirect(true) }
	anonymous, err := mongo.Connect(direct().SetServerSelectionTimeout(time.Second))
	if err != nil {
		return err
	}
	defer func() { _ = anonymous.Disconnect(ctx) }()
	commands := []bson.D{{{Key: "createUser", Value: rootUser}, {Key: "pwd", Value: Password}, {Key: "roles", Value: bson.A{"root"}}}}
	if settings.ReplicaSet != "" {
		set := bson.M{"_id": settings.ReplicaSet, "members": bson.A{bson.M{"_id": 0, "host": s.Addr()}}}
		commands = append([]bson.D{{{Key: "replSetInitiate", Value: set}}}, commands...)
	}
	for _, command := range commands {
		run := func() error { return anonymous.Database("admin").RunCommand(ctx, command).Err() }
		for err = run(); err != nil; err = run() {
			select {
			case <-s.exited:
				return err
			case <-ctx.Done():
				return err
			case <-time.After(100 * time.Millisecond):
			}
		}
	}
	s.Root, err = mongo.Connect(direct().SetAuth(options.Credential{Username: rootUser, Password: Password}))
	return err
}

// Addr returns host:port.
func (s *Server) Addr() string { return net.JoinHostPort(host, strconv.Itoa(s.Port)) }

// Close ends the server and removes its data.
func (s *Server) Close() {
	if s.Root != nil {
		_ = s.Root.Disconnect(context.Background())
	}
	if s.process != nil {
		_ = s.process.Process.Kill()
		<-s.exited
	}
	_ = os.RemoveAll(s.dir)
}
