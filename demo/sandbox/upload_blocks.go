package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

const (
	maxBlockID = 19999
	maxIdle    = 120 * time.Second
)

// block is a block of records that was uploaded through Tunnel. It is kept in a file, as it was sent, until its session commits.
type block struct {
	File, Encoding string
	Rows           int64
	Created        time.Time
}

// idleReader counts the bytes of a request's body, and fails if the client sends nothing for too long.
type idleReader struct {
	body       io.Reader
	controller *http.ResponseController
	renewed    time.Time
	size       int64
}

func (c call) idleLimitedBody() *idleReader {
	return &idleReader{body: c.Body, controller: http.NewResponseController(c.reply)}
}

func (r *idleReader) Read(into []byte) (int, error) {
	if now := time.Now(); now.Sub(r.renewed) > time.Second {
		r.renewed = now
		if err := r.controller.SetReadDeadline(now.Add(maxIdle)); err != nil {
			return 0, err
		}
	}
	n, err := r.body.Read(into)
	r.size += int64(n)
	return n, err
}

func (s *Server) putBlock(c call) error {
	u, state, err := s.upload(c)
	if err != nil {
		return err
	}
	id, err := strconv.Atoi(c.query.Get("blockid"))
	if err != nil || id < 0 || id > maxBlockID {
		return refusal.Bad("InvalidBlockID", "A block id is from 0 to %d.", maxBlockID)
	}
	if err := cmp.Or(refuseArrow(c), state.checkOpen(s.config.Now()), s.admit(blockRate, state.Table.Name)); err != nil {
		return err
	}
	body := c.idleLimitedBody()
	b, err := s.receive(body, c.Header.Get("Content-Encoding"), state)
	if err == nil {
		err = s.keep(u, id, b)
	}
	if err != nil {
		s.removeBlock(b)
		return err
	}
	s.count(state.Table.Name, func(stats *TableStats) {
		stats.Blocks++
		stats.RowsUploaded += b.Rows
		stats.BytesUploaded += body.size
	})
	return nil
}

func refuseArrow(c call) error {
	if c.query.Has("arrow") {
		return refusal.Bad("InvalidArgument", "The sandbox speaks Tunnel's record format, not Arrow.")
	}
	return nil
}

// receive writes an uploaded block to a file, and validates the block's records on the way.
func (s *Server) receive(body io.Reader, encoding string, state uploadState) (b block, err error) {
	b = block{Encoding: encoding, Created: s.config.Now()}
	if s.config.Discard {
		b.Rows, err = records.Count(body, encoding)
		return b, malformed(err)
	}
	file, err := os.CreateTemp(s.files, state.ID+".*.block")
	if err != nil {
		return b, err
	}
	b.File = filepath.Base(file.Name())
	columns := state.Table.Columns
	b.Rows, err = decode(io.TeeReader(body, file), encoding, columns, func(row []any) error {
		for i, v := range row {
			if v == nil && columns[i].NotNull {
				return fmt.Errorf("column %s is NOT NULL", columns[i].Name)
			}
		}
		return nil
	})
	return b, errors.Join(malformed(err), file.Close())
}

func malformed(err error) error {
	if err == nil {
		return nil
	}
	return refusal.Bad("MalformedDataStream", "The data stream you provided was not well-formed or did not validate against schema: %v.", err)
}

func decode(in io.Reader, encoding string, columns []catalog.Column, each func([]any) error) (int64, error) {
	plain, err := records.Decompress(in, encoding)
	if err != nil {
		return 0, err
	}
	defer plain.Close()
	return records.Read(plain, catalog.Types(columns), each)
}

// keep adds a block to its upload session. It replaces an earlier block with the same id.
func (s *Server) keep(u *upload, id int, b block) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if err := u.checkOpen(s.config.Now()); err != nil {
		return err
	}
	next := u.uploadState
	next.Blocks = maps.Clone(next.Blocks)
	next.Blocks[id] = b
	if err := s.save(uploadNote+next.ID, next); err != nil {
		return err
	}
	s.removeBlock(u.Blocks[id])
	u.Blocks = next.Blocks
	return nil
}

func (s *Server) readBlock(b block, columns []catalog.Column, each func([]any) error) error {
	file, err := os.Open(filepath.Join(s.files, b.File))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = decode(file, b.Encoding, columns, each)
	return err
}

func (s *Server) removeBlock(b block) {
	if b.File != "" {
		// If the file cannot be removed now, the next start of the sandbox removes it.
		_ = os.Remove(filepath.Join(s.files, b.File))
	}
}
