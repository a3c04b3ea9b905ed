package eventlog

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// segmentBytes is the uncompressed size at which a writer seals a segment. Each segment is loaded by one reader.
	segmentBytes = 32 << 20
	// lockFiles is the number of lock files that the tags share. They are never removed, so no lock can vanish while it is held.
	lockFiles = 256
)

// tagLog is one process's view of a tag's folder. Other processes write there too, so each use begins with catchUp.
type tagLog struct {
	spool *Spool
	tag   string

	queueMu sync.Mutex
	queue   []*request
	writing bool

	// semaphore is held by the one goroutine that has, or waits for, the file lock. It guards the fields below.
	semaphore chan struct{}
	// open is the open segment. Its Name is empty if there is none.
	open Segment
	// unpacked is the uncompressed size of the open segment's events.
	unpacked int
	ids      idSet
}

// request is a batch that waits to be written.
type request struct {
	batch  *Batch
	header header
	frame  *[]byte
	done   chan error
}

var frames = sync.Pool{New: func() any { return new([]byte) }}

func (l *tagLog) dir() string { return filepath.Join(l.spool.dir, l.tag) }

// locked runs work while no other goroutine or process can change the tag's folder. If ctx ends first, work may still run.
func (l *tagLog) locked(ctx context.Context, work func() error) error {
	select {
	case l.semaphore <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-l.semaphore }()
		done <- l.withFileLock(work)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *tagLog) withFileLock(work func() error) error {
	path := filepath.Join(l.spool.dir, ".locks", fmt.Sprintf("%02x", crc32.ChecksumIEEE([]byte(l.tag))%lockFiles))
	lock := flock.New(path)
	defer lock.Close()
	err := lock.Lock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeDir(filepath.Dir(path)); err == nil {
			err = lock.Lock()
		}
	}
	if err != nil {
		return err
	}
	if err = work(); err != nil {
		// Discard the cached state, so that the next call reads it from the files.
		l.open, l.ids = Segment{}, idSet{}
	}
	return err
}

// submit queues a batch for writing. Batches that arrive during one disk sync are written together, with a single sync.
func (l *tagLog) submit(batch *Batch) <-chan error {
	r := &request{batch: batch, frame: frames.Get().(*[]byte), done: make(chan error, 1)}
	r.header, *r.frame = batch.frame(*r.frame, time.Now())
	l.queueMu.Lock()
	defer l.queueMu.Unlock()
	l.queue = append(l.queue, r)
	if !l.writing {
		l.writing = true
		go l.drain()
	}
	return r.done
}

func (l *tagLog) drain() {
	for group := l.takeQueue(); len(group) > 0; group = l.takeQueue() {
		l.semaphore <- struct{}{}
		err := l.withFileLock(func() error { return l.write(group) })
		<-l.semaphore
		for _, r := range group {
			l.spool.queued.Add(-int64(r.batch.Size()))
			frames.Put(r.frame)
			r.done <- err
		}
	}
}

func (l *tagLog) takeQueue() []*request {
	l.queueMu.Lock()
	defer l.queueMu.Unlock()
	group := l.queue
	l.queue, l.writing = nil, len(group) > 0
	return group
}

func (l *tagLog) write(group []*request) error {
	file, err := l.catchUp()
	if err == nil && file != nil && l.unpacked >= segmentBytes {
		err, file = errors.Join(l.seal(file), file.Close()), nil
	}
	if err == nil && file == nil {
		file, err = l.begin()
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if err := l.ids.load(l.dir()); err != nil {
		return err
	}
	before := l.open.Bytes
	out := bufio.NewWriterSize(io.NewOffsetWriter(file, before), 16<<10)
	for _, r := range group {
		r.batch.Outcome = l.ids.judge(r.header)
		if r.batch.Outcome == Stored {
			_, _ = out.Write(*r.frame)
			l.note(r.header)
		}
	}
	// Sync even if every batch was a duplicate: the process that wrote the first copy may have died before it synced.
	if err := errors.Join(out.Flush(), file.Sync()); err != nil {
		return errors.Join(err, file.Truncate(before))
	}
	l.spool.used.Add(l.open.Bytes - before)
	return nil
}

func (l *tagLog) note(h header) {
	l.open.Bytes, l.open.Events = l.open.Bytes+int64(headerBytes)+int64(h.size), l.open.Events+int64(h.count)
	l.unpacked += h.unpacked
	l.ids.addOpen(h)
}

// catchUp opens the open segment's file, and reads the frames that other processes have added. It returns nil if there is no such
// file.
func (l *tagLog) catchUp() (*os.File, error) {
	file, err := l.findOpen()
	if file == nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() > l.open.Bytes {
		rest := bufio.NewReader(io.NewSectionReader(file, l.open.Bytes, info.Size()-l.open.Bytes))
		err = eachFrame(rest, func(h header, _ []byte) error { l.note(h); return nil })
	}
	// Drop a batch that a crash left incomplete. It was never acknowledged, so the sender will retry it.
	if errors.Is(err, errTorn) {
		err = file.Truncate(l.open.Bytes)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (l *tagLog) findOpen() (*os.File, error) {
	if l.open.Name != "" {
		if file, err := os.OpenFile(l.spool.path(l.open), os.O_RDWR, 0); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	l.open, l.unpacked = Segment{}, 0
	l.ids.reopen()
	segments, err := l.spool.list(l.tag)
	for _, segment := range segments {
		if !segment.Sealed {
			l.open = Segment{Tag: l.tag, Name: segment.Name, Began: segment.Began}
			return os.OpenFile(l.spool.path(l.open), os.O_RDWR, 0)
		}
	}
	return nil, err
}

func (l *tagLog) begin() (*os.File, error) {
	if err := makeDir(l.dir()); err != nil {
		return nil, err
	}
	now := time.Now()
	l.unpacked = 0
	l.open = Segment{Tag: l.tag, Name: fmt.Sprintf(openName, now.UnixNano()), Began: now}
	file, err := os.OpenFile(l.spool.path(l.open), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syncDir(l.dir()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// seal closes the open segment and renames it. It saves the segment's IDs first, since they must outlive the segment.
func (l *tagLog) seal(file *os.File) error {
	open, sealed := l.open, l.open
	sealed.Name = fmt.Sprintf(sealedName, open.Began.UnixNano(), open.Events)
	l.open = (Segment{})
	if open.Events == 0 {
		return os.Remove(l.spool.path(open))
	}
	if err := errors.Join(file.Sync(), l.ids.storeOpen(l.dir(), open.Began)); err != nil {
		return err
	}
	if err := os.Rename(l.spool.path(open), l.spool.path(sealed)); err != nil {
		return err
	}
	return syncDir(l.dir())
}

// makeDir makes a folder and its parents so that they survive a loss of power.
func makeDir(dir string) error {
	err := os.Mkdir(dir, 0o700)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeDir(filepath.Dir(dir)); err == nil {
			err = os.Mkdir(dir, 0o700)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

func syncDir(dir string) error {
	opened, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(opened.Sync(), opened.Close())
}

// readDir is like os.ReadDir, but treats a missing folder as empty.
func readDir(dir string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
