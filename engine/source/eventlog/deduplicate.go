package eventlog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Duplicates are detected among a tag's latest maxIDs batches with an ID, for up to keepIDs, which is how long Fluentd retries.
const (
	maxIDs  = 100_000
	keepIDs = 72 * time.Hour

	idsFolder = "ids"
	idBytes   = len(ID{}) + 4
)

// idSet remembers the IDs of a tag's batches, each with the checksum of its events. The IDs of a sealed segment are saved in a
// separate file, which is kept after the segment is deleted.
type idSet struct {
	// recent takes new ids. When it is full it becomes older, so that at least maxIDs are always known.
	recent, older map[ID]uint32
	// open holds the open segment's IDs, in the format of an ID file.
	open []byte
	// loaded names the ID files that have been read. isCurrent is set if no other process can have added a file since then.
	loaded    map[string]bool
	isCurrent bool
}

func (s *idSet) judge(h header) Outcome {
	sum, known := s.recent[h.id]
	if !known {
		sum, known = s.older[h.id]
	}
	switch {
	case !known:
		return Stored
	case sum != h.sum:
		return Differs
	}
	return Repeated
}

func (s *idSet) add(id ID, sum uint32) {
	if s.recent == nil || len(s.recent) >= maxIDs {
		s.older, s.recent = s.recent, map[ID]uint32{}
	}
	s.recent[id] = sum
}

func (s *idSet) addOpen(h header) {
	if h.id != (ID{}) {
		s.add(h.id, h.sum)
		s.open = order.AppendUint32(append(s.open, h.id[:]...), h.sum)
	}
}

// reopen marks the set as out of date, because another process may have sealed the open segment.
func (s *idSet) reopen() { s.open, s.isCurrent = nil, false }

func (s *idSet) load(tagDir string) error {
	if s.isCurrent {
		return nil
	}
	entries, err := readDir(filepath.Join(tagDir, idsFolder))
	if err != nil {
		return err
	}
	loaded := map[string]bool{}
	for _, entry := range entries {
		loaded[entry.Name()] = true
		if s.loaded[entry.Name()] {
			continue
		}
		stored, err := os.ReadFile(filepath.Join(tagDir, idsFolder, entry.Name()))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		s.addStored(stored)
	}
	// Add the open segment's IDs last, since they are the newest and should be forgotten last.
	s.addStored(s.open)
	s.loaded, s.isCurrent = loaded, true
	return nil
}

func (s *idSet) addStored(stored []byte) {
	for ; len(stored) >= idBytes; stored = stored[idBytes:] {
		s.add(ID(stored), order.Uint32(stored[len(ID{}):]))
	}
}

// storeOpen saves the open segment's IDs to a file. After a crash, the same segment may be sealed again with more IDs. The file's
// name includes their number, so that no process mistakes the new file for one that it has already read.
func (s *idSet) storeOpen(tagDir string, began time.Time) error {
	stored, dir := s.open, filepath.Join(tagDir, idsFolder)
	s.open = nil
	if len(stored) == 0 {
		return nil
	}
	if err := makeDir(dir); err != nil {
		return err
	}
	name := fmt.Sprintf("%016x-%d", began.UnixNano(), len(stored)/idBytes)
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(stored)
	return errors.Join(err, file.Sync(), file.Close(), syncDir(dir))
}

// pruneIDs removes the ID files that are beyond maxIDs or older than keepIDs.
func pruneIDs(tagDir string, now time.Time) error {
	entries, err := readDir(filepath.Join(tagDir, idsFolder))
	newer := 0
	for _, entry := range slices.Backward(entries) {
		info, statErr := entry.Info()
		if statErr != nil {
			continue
		}
		if newer >= maxIDs || now.Sub(info.ModTime()) > keepIDs {
			err = errors.Join(err, os.Remove(filepath.Join(tagDir, idsFolder, entry.Name())))
		}
		newer += int(info.Size()) / idBytes
	}
	return err
}
