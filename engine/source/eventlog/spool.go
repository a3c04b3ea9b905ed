package eventlog

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// MaxTags is how many tags a spool can have at the same time.
	MaxTags = 1000
	// measureEvery is how often a spool's size is measured again on disk, since other processes also write to it.
	measureEvery = 2 * time.Second
	// maxQueuedBytes limits the batches waiting in memory when the disk is slow, or another process holds the lock.
	maxQueuedBytes = 256 << 20

	// A segment's name begins with its creation time in nanoseconds. A sealed segment's name also has its number of events.
	openName   = "%016x.open"
	sealedName = "%016x-%d.events"
)

// Spool is the events of one connection. It holds no file open, and is safe for concurrent use.
type Spool struct {
	dir string

	mu         sync.Mutex
	logs       map[string]*tagLog
	measuredAt time.Time
	used       atomic.Int64
	queued     atomic.Int64
}

// Segment is a file of one tag's events.
type Segment struct {
	Tag, Name     string
	Began         time.Time
	Events, Bytes int64
	Sealed        bool
}

// Path names a segment within its spool.
func (s Segment) Path() string { return s.Tag + "/" + s.Name }

// Open returns the spool in a folder, which is made at the first write.
func Open(dir string) *Spool { return &Spool{dir: dir, logs: map[string]*tagLog{}} }

func (s *Spool) path(segment Segment) string { return filepath.Join(s.dir, segment.Tag, segment.Name) }

func (s *Spool) log(tag string) *tagLog {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.logs[tag] == nil {
		s.logs[tag] = &tagLog{spool: s, tag: tag, semaphore: make(chan struct{}, 1)}
	}
	return s.logs[tag]
}

// Append stores batches, and returns once they are synced to disk. It refuses them if the spool already holds maxBytes; 0 means
// no limit. After a transient fault, some batches may still have been stored, and the caller must not reuse any Batch value.
func (s *Spool) Append(ctx context.Context, maxBytes int64, batches ...*Batch) error {
	if err := s.admit(maxBytes, batches); err != nil {
		return err
	}
	var results []<-chan error
	for _, batch := range batches {
		if batch.Len() > 0 {
			s.queued.Add(int64(batch.Size()))
			results = append(results, s.log(batch.Tag).submit(batch))
		}
	}
	for _, result := range results {
		select {
		case err := <-result:
			if err != nil {
				return errUnwritable(err)
			}
		case <-ctx.Done():
			return errUnwritable(ctx.Err())
		}
	}
	return nil
}

// Full is the Code of the fault for a spool with no room. The batches were not touched, and can be passed to Append again.
const Full = "spool_full"

func errUnwritable(cause error) error {
	return fault.New(fault.Transient, "The events could not be written to disk.").WithFix("Send them again later.").WithCause(cause)
}

func (s *Spool) admit(maxBytes int64, batches []*Batch) error {
	if maxBytes > 0 && s.Used() >= maxBytes {
		return fault.New(fault.Transient, "The spool is full, with %d MiB of events that wait to be loaded.", s.used.Load()>>20).
			WithFix("Send these again later. Look for a job that is paused or failing, or raise %s.", i18n.Setting("max_spool_mb")).WithCode(Full)
	}
	if s.queued.Load() > maxQueuedBytes {
		return fault.New(fault.Transient, "Events arrive faster than the disk takes them.").WithFix("Send them again later.").WithCode(Full)
	}
	fresh := map[string]bool{}
	for _, batch := range batches {
		s.mu.Lock()
		_, known := s.logs[batch.Tag]
		s.mu.Unlock()
		if known || fresh[batch.Tag] {
			continue
		}
		if err := spec.CheckTag(batch.Tag); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(s.dir, batch.Tag)); err != nil {
			fresh[batch.Tag] = true
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	tags, err := s.Tags()
	if err != nil {
		return errUnwritable(err)
	} else if len(tags)+len(fresh) > MaxTags {
		return fault.New(fault.Invalid, "A connection can have %d tags at once, and this would be one more.", MaxTags).
			WithFix("Keep ids and file names out of tags, and put them in a field.")
	}
	return nil
}

// Used is about how many bytes the segments take.
func (s *Spool) Used() int64 {
	s.mu.Lock()
	isStale := time.Since(s.measuredAt) > measureEvery
	if isStale {
		s.measuredAt = time.Now()
	}
	s.mu.Unlock()
	if isStale {
		s.measure()
	}
	return s.used.Load()
}

// measure adds up the sizes of the segments. It ignores read errors, which the next write will report.
func (s *Spool) measure() {
	var used int64
	tags, _ := s.Tags()
	for _, tag := range tags {
		segments, _ := s.list(tag)
		for _, segment := range segments {
			used += segment.Bytes
		}
	}
	s.used.Store(used)
}

// Tags lists the tags in order.
func (s *Spool) Tags() (tags []string, err error) {
	entries, err := readDir(s.dir)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			tags = append(tags, entry.Name())
		}
	}
	return tags, err
}

// list returns a tag's segments, oldest first. It leaves Events at 0 for the open segment.
func (s *Spool) list(tag string) (segments []Segment, err error) {
	entries, err := readDir(filepath.Join(s.dir, tag))
	for _, entry := range entries {
		segment := Segment{Tag: tag, Name: entry.Name(), Sealed: true}
		var nanos int64
		if _, err := fmt.Sscanf(segment.Name, sealedName, &nanos, &segment.Events); err != nil {
			if _, err := fmt.Sscanf(segment.Name, openName, &nanos); err != nil {
				continue
			}
			segment.Sealed = false
		}
		// Skip a segment that was sealed or deleted since the listing.
		if info, err := entry.Info(); err == nil {
			segment.Began, segment.Bytes = time.Unix(0, nanos), info.Size()
			segments = append(segments, segment)
		}
	}
	return segments, err
}

// Segments lists a tag's segments, the oldest first.
func (s *Spool) Segments(ctx context.Context, tag string) ([]Segment, error) {
	return s.segments(ctx, tag, false)
}

// Seal seals a tag's open segment, and lists all its segments. Every acknowledged event is then in a sealed segment.
func (s *Spool) Seal(ctx context.Context, tag string) ([]Segment, error) {
	return s.segments(ctx, tag, true)
}

func (s *Spool) segments(ctx context.Context, tag string, seals bool) ([]Segment, error) {
	l := s.log(tag)
	var segments []Segment
	err := l.locked(ctx, func() error {
		file, err := l.catchUp()
		if file != nil {
			defer file.Close()
			if seals {
				err = l.seal(file)
			}
		}
		if err != nil {
			return err
		}
		segments, err = s.list(tag)
		for i := range segments {
			if segments[i].Name == l.open.Name {
				segments[i] = l.open
			}
		}
		return err
	})
	if err != nil {
		return nil, errUnusable(s.dir, err)
	}
	return segments, nil
}

func errUnusable(dir string, cause error) error {
	return fault.New(fault.Transient, "The spool %s cannot be used.", dir).WithCause(cause)
}

// Read visits the events of a sealed segment. An event's text lasts only for the call.
func (s *Spool) Read(ctx context.Context, segment Segment, visit func(Event) error) error {
	file, err := os.Open(s.path(segment))
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Transient, "The events of %s were deleted while they were being read.", segment.Path())
	} else if err != nil {
		return errUnusable(s.dir, err)
	}
	defer file.Close()
	var events int64
	err = eachFrame(bufio.NewReaderSize(file, 64<<10), func(h header, frame []byte) error {
		events += int64(h.count)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return eachEvent(h, frame, visit)
	})
	lacksEvents := err == nil && events != segment.Events
	if errors.Is(err, errTorn) || lacksEvents {
		return fault.New(fault.Invalid, "The spool's file %s is damaged.", s.path(segment)).
			WithFix("Put back a sound copy. Or move the file away, to go on without its %d {event|events}.", segment.Events)
	}
	return err
}

// Delete removes a sealed segment.
func (s *Spool) Delete(segment Segment) error {
	err := os.Remove(s.path(segment))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		s.used.Add(-segment.Bytes)
	}
	return err
}

// Tidy removes a tag's expired IDs. It also removes the tag itself if it is empty and has been unused for keepIDs.
func (s *Spool) Tidy(ctx context.Context, tag string, now time.Time) error {
	l := s.log(tag)
	return l.locked(ctx, func() error {
		info, err := os.Stat(l.dir())
		if err == nil {
			err = pruneIDs(l.dir(), now)
		}
		if err != nil || now.Sub(info.ModTime()) <= keepIDs {
			return err
		}
		// os.Remove fails harmlessly on a folder that still holds a file.
		_ = os.Remove(filepath.Join(l.dir(), idsFolder))
		if os.Remove(l.dir()) == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.logs, tag)
		}
		return nil
	})
}
