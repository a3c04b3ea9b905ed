package sandbox

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// The statuses that only an upsert session has.
const (
	committing = "committing"
	committed  = "committed"
	aborted    = "aborted"
)

const (
	routedServer     = "odps-tunnel-routed-server"
	maxUpsertRequest = 256 << 20
)

// upsert is a Tunnel session that changes one partition of a Delta table. The session is kept only in memory. After a restart it is "not
// found", whether or not it was committed. The real service's "not found" does not tell that either.
type upsert struct {
	slots int

	mu sync.Mutex
	uploadState
	// file is the delta file that a commit adds to the partition. It is created when the first block arrives.
	file   *os.File
	blocks *gob.Encoder
	delta  catalog.Delta
	count  int64
}

// MoveBuckets moves every bucket to another worker. Each open upsert session then gets the status 308, until its client sends to the new
// worker.
func (s *Server) MoveBuckets() { s.bucketMoves.Add(1) }

// worker returns the made-up address of the worker that serves a slot. Clients only send the address back in a header, so nothing listens
// there.
func (s *Server) worker(slot int) string {
	return fmt.Sprintf("192.0.2.%d:%d", slot%250+1, 8000+s.bucketMoves.Load())
}

func (s *Server) createUpsert(c call) error {
	table, key, err := s.target(c, "Update")
	if err != nil {
		return err
	}
	slots, err := strconv.Atoi(cmp.Or(c.query.Get("slotnum"), "1"))
	switch {
	case len(table.PrimaryKey) == 0:
		return refusal.Bad("InvalidArgument", "Only a table with a primary key takes upserts.")
	case err != nil || slots < 1:
		return refusal.Bad("InvalidArgument", "slotnum must be a positive number.")
	}
	if err := cmp.Or(checkPartition(table, key), s.admit(uploadRate, table.Name)); err != nil {
		return err
	}
	u := &upsert{slots: min(slots, table.Buckets), delta: catalog.Delta{Columns: len(table.Columns)}}
	u.uploadState = uploadState{ID: s.newID(), Status: normal, Created: s.config.Now(), Table: *table, Key: key}
	u.Table.Partitions = nil
	s.upserts.Store(u.ID, u)
	s.count(table.Name, func(stats *TableStats) { stats.UpsertSessions++ })
	return s.sendUpsert(c, u, normal)
}

// onUpsert wraps a handler, and passes it the upsert session that the request names.
func (s *Server) onUpsert(handle func(call, *upsert) error) byFlag {
	return byFlag{{"upsertid", func(c call) error {
		found, _ := s.upserts.Load(c.query.Get("upsertid"))
		u, exists := found.(*upsert)
		if !exists {
			return refusal.Missing("UpsertSessionNotFound", "The specified upsert session does not exist.")
		}
		if err := cmp.Or(u.checkResource(c), s.allow("Update", u.Table.Name)); err != nil {
			return err
		}
		return handle(c, u)
	}}}
}

// checkRoute refuses a request whose routing header does not name the worker that serves the bucket.
func (s *Server) checkRoute(c call, u *upsert, bucket int) error {
	switch asked, worker := c.Header.Get(routedServer), s.worker(bucket%u.slots); asked {
	case worker:
		return nil
	case "":
		return refusal.Bad("InvalidArgument", "The request lacks the header %s.", routedServer)
	default:
		c.reply.Header().Set(routedServer, worker)
		return refusal.New(http.StatusPermanentRedirect, "SlotReassignment", "Bucket %d has moved.", bucket)
	}
}

func (s *Server) getUpsert(c call, u *upsert) error {
	u.mu.Lock()
	status := u.status(s.config.Now())
	u.mu.Unlock()
	return s.sendUpsert(c, u, status)
}

func (s *Server) sendUpsert(c call, u *upsert, status string) error {
	slots := make([]map[string]any, u.slots)
	for slot := range slots {
		var buckets []int
		for bucket := slot; bucket < u.Table.Buckets; bucket += u.slots {
			buckets = append(buckets, bucket)
		}
		slots[slot] = map[string]any{"slot_id": strconv.Itoa(slot), "worker_addr": s.worker(slot), "buckets": buckets}
	}
	return c.json(map[string]any{
		"id": u.ID, "status": status, "slots": slots, "hasher": "default", "hash_key": u.Table.PrimaryKey,
		"quota_name": c.query.Get("quotaName"), "enable_partial_update": false,
		"schema": tunnelSchema(u.Table.Columns, u.Table.PartitionKeys),
	})
}

func (s *Server) putUpsert(c call, u *upsert) error {
	bucket, err := strconv.Atoi(c.query.Get("bucketid"))
	switch {
	case err != nil || bucket < 0 || bucket >= u.Table.Buckets:
		return refusal.Bad("InvalidArgument", "A bucket id is from 0 to %d.", u.Table.Buckets-1)
	case c.query.Get("slotid") != strconv.Itoa(bucket%u.slots):
		return refusal.Bad("InvalidArgument", "Bucket %d is not in slot %q.", bucket, c.query.Get("slotid"))
	case c.ContentLength <= 0 || c.ContentLength > maxUpsertRequest:
		return refusal.Bad("InvalidArgument", "An upsert needs a Content-Length, of at most %d.", maxUpsertRequest)
	}
	if err := s.checkRoute(c, u, bucket); err != nil {
		return err
	}
	block := warehouse.DeltaBlock{Encoding: c.Header.Get("Content-Encoding"), Records: make([]byte, c.ContentLength)}
	if _, err := io.ReadFull(c.idleLimitedBody(), block.Records); err != nil {
		return malformed(err)
	}
	count, err := s.checkUpserts(&u.Table, bucket, block)
	if said := c.query.Get("record_count"); err == nil && said != strconv.FormatInt(count, 10) {
		err = fmt.Errorf("record_count is %q, and there are %d records", said, count)
	}
	if err != nil {
		return malformed(err)
	}
	if err := s.keepUpserts(u, block, count); err != nil {
		return err
	}
	s.count(u.Table.Name, func(stats *TableStats) {
		stats.Blocks++
		stats.RowsUploaded += count
		stats.BytesUploaded += c.ContentLength
	})
	return nil
}

// checkUpserts validates and counts the records of a block. It refuses a record that was sent to the wrong bucket, because the real
// service might then keep two rows with the same key.
func (s *Server) checkUpserts(table *catalog.Table, bucket int, block warehouse.DeltaBlock) (int64, error) {
	if s.config.Discard {
		return records.Count(bytes.NewReader(block.Records), block.Encoding)
	}
	types, key := catalog.Types(table.Columns), table.KeyColumns()
	return records.ReadUpserts(bytes.NewReader(block.Records), block.Encoding, types, func(row []any, deletes bool) error {
		for i, v := range row {
			if v == nil && table.Columns[i].NotNull && (!deletes || slices.Contains(key, i)) {
				return fmt.Errorf("column %s is NOT NULL", table.Columns[i].Name)
			}
		}
		if own := records.Bucket(row, types, key, table.Buckets); own != bucket {
			return fmt.Errorf("a record of bucket %d was sent to bucket %d", own, bucket)
		}
		return nil
	})
}

func (s *Server) keepUpserts(u *upsert, block warehouse.DeltaBlock, count int64) (err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if err := u.checkOpen(s.config.Now()); err != nil {
		return err
	}
	if u.count += count; s.config.Discard {
		return nil
	}
	if u.file == nil {
		u.delta.File = u.ID + ".delta"
		if u.file, err = os.Create(filepath.Join(s.files, u.delta.File)); err != nil {
			return errors.Join(err, u.end(critical))
		}
		u.blocks = gob.NewEncoder(u.file)
	}
	u.delta.Bytes += int64(len(block.Records))
	if err := u.blocks.Encode(block); err != nil {
		return errors.Join(err, u.end(critical))
	}
	return nil
}

// end closes an upsert session's delta file. It also removes the file, unless a commit has added the file to the table.
func (u *upsert) end(status string) error {
	file := u.file
	if u.Status, u.file, u.blocks = status, nil, nil; file == nil {
		return nil
	}
	if status == committed {
		return file.Close()
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// commitUpsert commits an upsert session. Its first answer is "committing", so that a client has to poll for the result.
func (s *Server) commitUpsert(c call, u *upsert) error {
	if err := s.checkRoute(c, u, 0); err != nil {
		return err
	}
	status, err := s.commitOnce(u, s.config.Now())
	if err != nil {
		return err
	}
	return s.sendUpsert(c, u, status)
}

func (s *Server) commitOnce(u *upsert, now time.Time) (status string, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.Status == committed {
		return committed, nil
	}
	if err := cmp.Or(u.checkOpen(now), s.admit(commitRate, u.Table.Name)); err != nil {
		return "", err
	}
	err = s.warehouse.Update(s.ctx, func(tx *warehouse.Tx) error {
		table := tx.Table(u.Table.Name)
		if err := u.checkTable(table); err != nil {
			return err
		}
		if err := checkPartition(table, u.Key); err != nil {
			return err
		}
		return tx.Upsert(table, u.Key, u.delta, u.count)
	})
	if err != nil {
		return "", errors.Join(err, u.end(critical))
	}
	s.count(u.Table.Name, func(stats *TableStats) {
		stats.Commits++
		stats.RowsCommitted += u.count
	})
	return committing, u.end(committed)
}

func (s *Server) abortUpsert(c call, u *upsert) error {
	if err := s.checkRoute(c, u, 0); err != nil {
		return err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if err := u.checkOpen(s.config.Now()); err != nil {
		return err
	}
	return u.end(aborted)
}
