package demo

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/maxsync/maxsync/fault"
)

const (
	stateFile = "demo.json"
	// shopAge is how long the sample shop has been open when a demo first starts.
	shopAge = 60 * 24 * time.Hour
)

// State is what a demo remembers from one start to the next.
type State struct {
	// Seed is random. The shop's password and the sandbox's AccessKey are derived from it.
	Seed string `json:"seed"`
	// Opened is the shop's first day.
	Opened        time.Time `json:"opened"`
	ConsolePort   int       `json:"console_port"`
	SamplePort    int       `json:"sample_port"`
	SandboxPort   int       `json:"sandbox_port"`
	ExamplesAdded bool      `json:"examples_added"`
	// NeedsHistory is true from the creation of the state until the example jobs are added.
	NeedsHistory bool `json:"needs_history,omitempty"`

	dir  string
	lock *flock.Flock
}

// OpenState reads the state in a directory, or makes a new state. It locks the directory against other demos until Close.
func OpenState(dir string) (*State, error) {
	s := &State{Seed: rand.Text(), Opened: time.Now().Add(-shopAge), dir: dir, lock: flock.New(filepath.Join(dir, "demo.lock"))}
	unusable := func(err error) error {
		return fault.New(fault.Invalid, "The demo cannot keep its data in %s.", dir).
			WithFix("Give --data another directory.").WithCause(err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unusable(err)
	}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, unusable(err)
	} else if !locked {
		return nil, fault.New(fault.Conflict, "Another demo is running in %s.", dir).WithFix("Give --data another directory.")
	}
	saved, err := os.ReadFile(filepath.Join(dir, stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		s.NeedsHistory = true
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(saved, s)
	}
	if err != nil {
		return nil, errors.Join(unusable(err), s.Close())
	}
	return s, nil
}

// Save writes the state to demo.json atomically.
func (s *State) Save() error {
	encoded, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(s.dir, stateFile), bytes.NewReader(encoded))
}

// Close lets another demo use the directory.
func (s *State) Close() error { return s.lock.Unlock() }

func (s *State) secret(purpose string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(s.Seed+purpose)))
}

// Prefer returns host:port if that port is free. Otherwise it returns host:0, which lets the system pick a port.
func Prefer(host string, port int) string {
	address := net.JoinHostPort(host, strconv.Itoa(port))
	if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
		return address
	}
	return net.JoinHostPort(host, "0")
}
