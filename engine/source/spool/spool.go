// Package spool keeps temporary copies of streams that would be slow to read again, all in one file.
//
// The copies may contain excluded values, so the file is encrypted with a key that exists only in memory.
package spool

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

const blockBytes = 256 << 10

// Spool is one encrypted temporary file. The zero value is ready, and creates the file on first use. It is safe for concurrent
// use.
type Spool struct {
	once sync.Once
	file *os.File
	key  cipher.Block
	size atomic.Int64
}

// Close frees the file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}

// Copy is one stream in a Spool. It is only a cache, so a failure to write it does not fail the read that feeds it.
type Copy struct {
	spool *Spool
	// blocks are offsets in the spool's file.
	blocks  []int64
	pending []byte
	failed  bool
}

// NewCopy begins a copy. An empty dir is the system's temporary directory.
func (s *Spool) NewCopy(dir string) *Copy {
	s.once.Do(func() {
		key := make([]byte, 16)
		_, _ = rand.Read(key) // rand.Read never fails
		s.key, _ = aes.NewCipher(key)
		if file, err := os.CreateTemp(dir, "maxsync-text-"); err == nil {
			s.file = file
			_ = os.Remove(file.Name()) // unlink now, so that even a killed process leaves no file
		}
	})
	return &Copy{spool: s, failed: s.file == nil}
}

func (s *Spool) keyStream(block int64) cipher.Stream {
	counter := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(counter, uint64(block))
	return cipher.NewCTR(s.key, counter)
}

// Write never fails. Finish says whether all was stored.
func (c *Copy) Write(text []byte) (int, error) {
	for c.pending = append(c.pending, text...); len(c.pending) >= blockBytes; {
		c.store(c.pending[:blockBytes])
		c.pending = append(c.pending[:0], c.pending[blockBytes:]...)
	}
	return len(text), nil
}

func (c *Copy) store(block []byte) {
	if c.failed {
		return
	}
	at := c.spool.size.Add(int64(len(block))) - int64(len(block))
	c.spool.keyStream(at).XORKeyStream(block, block)
	_, err := c.spool.file.WriteAt(block, at)
	c.blocks, c.failed = append(c.blocks, at), err != nil
}

// Finish ends the copy and returns it. It returns nil if any write failed, or if c is nil.
func (c *Copy) Finish() *Copy {
	if c == nil {
		return nil
	}
	c.store(c.pending)
	if c.failed {
		return nil
	}
	c.pending = nil
	return c
}

// Section returns the bytes of a finished copy between two offsets.
func (c *Copy) Section(from, to int64) io.Reader {
	return io.LimitReader(&section{Copy: c, at: from}, to-from)
}

type section struct {
	*Copy
	at    int64
	block io.Reader
}

func (s *section) Read(into []byte) (int, error) {
	within := s.at % blockBytes
	if s.block == nil || within == 0 {
		start := s.blocks[s.at/blockBytes]
		s.block = cipher.StreamReader{S: s.spool.keyStream(start), R: io.NewSectionReader(s.spool.file, start, blockBytes)}
		if _, err := io.CopyN(io.Discard, s.block, within); err != nil {
			return 0, err
		}
	}
	n, err := s.block.Read(into)
	s.at += int64(n)
	return n, err
}
