// Package sandbox is a strict local stand-in for MaxCompute. It serves the REST and Tunnel protocols over DuckDB.
package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// Config describes a sandbox, which holds one project.
type Config struct {
	// Dir is the directory that keeps the project across restarts. If Dir is "", tables are in memory, and Close removes all files.
	Dir string
	// Listen is the address to serve on. "" picks a free port on loopback.
	Listen string
	// Project, AccessKeyID and AccessKeySecret are required.
	Project, AccessKeyID, AccessKeySecret string
	// STSToken, if set, must come with every request.
	STSToken string
	Profile  Profile
	// Discard counts uploaded rows without decoding or storing them, for benchmarks.
	Discard bool
	// RateLimits applies the service's limits on sessions, blocks, commits and downloads.
	RateLimits bool
	// Now is the clock for rate limits, the expiry of sessions and the times of tables. It defaults to time.Now.
	// Signatures are always checked against the real time.
	Now func() time.Time
	// OnStatement is called with the SQL of each job as it is submitted, possibly from several goroutines.
	OnStatement func(sql string)
}

// Server is a running sandbox.
type Server struct {
	config    Config
	files     string // the directory of uploaded blocks and query results
	warehouse *warehouse.Warehouse
	listener  net.Listener
	http      *http.Server
	ctx       context.Context // ends when the server closes
	stop      context.CancelFunc
	busy      sync.WaitGroup // requests and jobs under way

	downloadGranted atomic.Bool
	byGUID          sync.Map // the submission of each job that has a Guid
	upserts         sync.Map // the upsert sessions, by id
	bucketMoves     atomic.Int64

	mu        sync.Mutex
	uploads   map[string]*upload
	downloads map[string]*download
	instances map[string]*instance
	controls  controls
	rates     map[rateKey][]time.Time
	stats     Stats
}

// Start opens the project and serves it.
func Start(config Config) (*Server, error) {
	if config.Project == "" || config.AccessKeyID == "" || config.AccessKeySecret == "" {
		return nil, errors.New("the sandbox needs a project, an access key id and its secret")
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cmp.Or(config.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	s := &Server{
		config: config, listener: listener, rates: map[rateKey][]time.Time{}, stats: Stats{Tables: map[string]TableStats{}},
		uploads: map[string]*upload{}, downloads: map[string]*download{}, instances: map[string]*instance{},
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.http = &http.Server{Handler: s.routes(), ReadHeaderTimeout: time.Minute, IdleTimeout: maxIdle}
	if err := s.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the sandbox: %w", err), listener.Close(), s.Close())
	}
	go s.http.Serve(bufferedListener{listener}) //nolint:errcheck // It ends only through Close.
	return s, nil
}

func (s *Server) open() (err error) {
	options := warehouse.Options{Project: s.config.Project, Discard: s.config.Discard, Now: s.config.Now, Allow: s.allow}
	if s.config.Dir == "" {
		s.files, err = os.MkdirTemp("", "maxsync-sandbox-")
	} else {
		options.File = s.config.databaseFile()
		s.files = options.File + ".files"
		err = os.MkdirAll(s.files, 0o700)
	}
	if err != nil {
		return err
	}
	options.Files, options.Scratch = s.files, filepath.Join(s.files, "scratch")
	var notes map[string][]byte
	if s.warehouse, notes, err = warehouse.Open(s.ctx, options); err != nil {
		return err
	}
	return s.restore(notes)
}

// databaseFile returns the path of the DuckDB file. Discard mode has its own file, so that row counts without rows are never mistaken for
// a stored project.
func (c Config) databaseFile() string {
	if c.Discard {
		return filepath.Join(c.Dir, "counts.duckdb")
	}
	return filepath.Join(c.Dir, "project.duckdb")
}

// restore brings back the upload sessions and instances of earlier processes.
func (s *Server) restore(notes map[string][]byte) (err error) {
	for key, body := range notes {
		if id, ok := strings.CutPrefix(key, instanceNote); ok {
			s.instances[id] = endedInstance()
			err = errors.Join(err, json.Unmarshal(body, &s.instances[id].instanceState))
			s.instances[id].failIfRunning(s.config.Now())
		} else if id, ok := strings.CutPrefix(key, uploadNote); ok {
			s.uploads[id] = &upload{}
			err = errors.Join(err, json.Unmarshal(body, &s.uploads[id].uploadState))
		}
	}
	return errors.Join(err, s.sweep())
}

// Addr is the address that was bound.
func (s *Server) Addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Endpoint is the URL to give to a client.
func (s *Server) Endpoint() string { return "http://" + s.listener.Addr().String() + apiPrefix }

// Close stops the server and its jobs.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	err := s.http.Close()
	s.busy.Wait()
	if s.warehouse != nil {
		err = errors.Join(err, s.warehouse.Close())
	}
	if s.config.Dir == "" {
		err = errors.Join(err, os.RemoveAll(s.files))
	}
	return err
}

// enter registers a request as in progress, so that Close waits for the request. It returns false if the server is closing.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.busy.Add(1)
	return true
}

// newID returns an id for an instance or a session. Like the service's ids, it starts with the time, so ids sort by age.
func (s *Server) newID() string {
	return fmt.Sprintf("%s%x", time.Now().UTC().Format("20060102150405"), s.warehouse.NewID())
}

// save stores a value under a key in the warehouse's journal, so that the value survives a restart.
func (s *Server) save(key string, body any) error {
	return s.warehouse.Transact(context.WithoutCancel(s.ctx), func(tx *warehouse.Tx) error {
		tx.Note(key, body)
		return nil
	})
}

// sweep removes the files that no table, no open session and no recent instance can use.
func (s *Server) sweep() error {
	deltas := map[string]bool{}
	for _, table := range s.warehouse.Tables(func(table *catalog.Table) bool { return table.Transactional }) {
		for file := range table.DeltaFiles {
			deltas[file] = true
		}
	}
	entries, err := os.ReadDir(s.files)
	for _, entry := range entries {
		if deltas[entry.Name()] {
			continue
		}
		id, _, _ := strings.Cut(entry.Name(), ".")
		if u := s.uploads[id]; u != nil && u.status(s.config.Now()) == normal {
			continue
		}
		if job := s.instances[id]; job != nil && !expired(job.Started, s.config.Now()) {
			continue
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.files, entry.Name())))
	}
	return err
}
