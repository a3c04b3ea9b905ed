package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

const lockPoll = 50 * time.Millisecond

// stateDir is the directory in which maxsync exec keeps the job state that a server would keep in its database.
type stateDir string

// storedJob is the content of a state file: what maxsync exec remembers about one job and target table between runs.
type storedJob struct {
	State     engine.State   `json:"state"`
	Approvals plan.Approvals `json:"approvals"`
	// Appended is where earlier releases listed the business dates that an append job had loaded.
	Appended []string `json:"appended,omitempty"`
}

// stateFile is an open state file, with the lock on its job's target table.
type stateFile struct {
	storedJob
	path string
	lock *flock.Flock
}

func openStateDir(path string) (stateDir, error) {
	if path == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", stateError(err)
		}
		path = filepath.Join(config, "maxsync", "state")
	}
	return stateDir(path), stateError(os.MkdirAll(path, 0o700))
}

// lock takes a file lock. If another process holds it, lock calls waiting and then blocks. A process that dies releases its locks.
func (d stateDir) lock(ctx context.Context, name string, waiting func()) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(string(d), name+".lock"))
	locked, err := lock.TryLock()
	if err != nil || locked {
		return lock, stateError(err)
	}
	waiting()
	_, err = lock.TryLockContext(ctx, lockPoll)
	return lock, err
}

// maskKey returns the key for hashing masked columns. All jobs share one key, so that their hashed columns can still be joined.
func (d stateDir) maskKey(ctx context.Context) ([]byte, error) {
	lock, err := d.lock(ctx, "mask", func() {})
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	path := filepath.Join(string(d), "mask.key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text() + rand.Text())
		err = atomic.WriteFile(path, bytes.NewReader(key))
	}
	return key, stateError(err)
}

func (d stateDir) open(ctx context.Context, job spec.Job, target spec.Connection, waiting func()) (*stateFile, error) {
	table := models.TargetKey(target, job.Target.Table)
	lock, err := d.lock(ctx, digest(table), waiting)
	if err != nil {
		return nil, err
	}
	file := &stateFile{path: filepath.Join(string(d), digest(strings.ToLower(job.Name)+"\x00"+table)+".json"), lock: lock}
	data, err := os.ReadFile(file.path)
	if err == nil {
		err = json.Unmarshal(data, &file.storedJob)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(stateError(fmt.Errorf("%s: %w", file.path, err)), lock.Close())
	}
	return file, nil
}

// enterAppended migrates a state file of an earlier release, by moving its list of appended dates into the state's ledger.
func (f *stateFile) enterAppended(schedule runner.Schedule) error {
	for _, entry := range f.Appended {
		// For a DataX job, the date is followed by a digest of the job's settings.
		date, _, _ := strings.Cut(entry, " ")
		at, err := schedule.TimeFor(date)
		if err != nil {
			return err
		}
		f.State = f.State.WithAdded(at)
	}
	f.Appended = nil
	return nil
}

func (f *stateFile) save(_ context.Context, state engine.State) error {
	f.State = state
	data, err := json.Marshal(f.storedJob)
	if err != nil {
		return err
	}
	return stateError(atomic.WriteFile(f.path, bytes.NewReader(data)))
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func stateError(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Invalid, "The jobs' state could not be read or written.").
		WithFix("Give --state a directory that this user can write.").WithCause(err)
}
