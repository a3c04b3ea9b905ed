package maxcompute

import (
	"bytes"
	"io"
	"os"
)

// spool keeps a block's bytes in case they must be resent. It uses a file, unless the block is known to be small. A write error
// is saved in err and not returned, since a block that succeeds the first time needs no copy.
type spool struct {
	dir      string
	inMemory bool
	memory   []byte
	// file may be reused from an earlier block, so it can be longer than size. Overwriting a file costs a third as much as
	// growing one.
	file *os.File
	size int64
	err  error
}

func (s *spool) write(p []byte) {
	at := s.size
	s.size += int64(len(p))
	if s.inMemory {
		s.memory = append(s.memory, p...)
		return
	}
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp(s.dir, "maxsync-block-")
		if s.err == nil {
			_ = os.Remove(s.file.Name()) // unlink now, so that even a killed process leaves no rows on disk
		}
	}
	if s.err != nil {
		return
	}
	if _, s.err = s.file.WriteAt(p, at); s.err != nil {
		discard(s.file) // free the space, since the disk may be full
		s.file = nil
	}
}

func (s *spool) reader() io.Reader {
	if s.inMemory {
		return bytes.NewReader(s.memory)
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

func discard(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
		_ = os.Remove(file.Name()) // for systems that cannot remove an open file
	}
}
