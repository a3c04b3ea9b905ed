package sandbox

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// The statuses of a Tunnel session.
const (
	normal   = "normal"
	closing  = "closing"
	closed   = "closed"
	critical = "critical"
)

const (
	uploadNote      = "upload/"
	sessionLifetime = 24 * time.Hour
)

// uploadState is the part of an upload session that survives a restart.
type uploadState struct {
	ID, Status string
	Created    time.Time
	// Table is the table as it was when the session began, without its partitions.
	Table     catalog.Table
	Key       string
	Overwrite bool
	// Blocks is never modified in place. A change makes a new map, so copies of the state can share the map.
	Blocks map[int]block
}

type upload struct {
	mu sync.Mutex
	uploadState
}

func expired(created, now time.Time) bool { return now.Sub(created) > sessionLifetime }

func (u *uploadState) status(now time.Time) string {
	if u.Status == normal && expired(u.Created, now) {
		return "expired"
	}
	return u.Status
}

func (u *uploadState) checkOpen(now time.Time) error {
	if status := u.status(now); status != normal {
		return refusal.New(http.StatusConflict, "StatusConflict", "You cannot use upload session %s, whose status is %s.", u.ID, status)
	}
	return nil
}

func (u *upload) snapshot() uploadState {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.uploadState
}

// target returns the table and the partition key that a Tunnel request names. The partition need not exist.
func (s *Server) target(c call, privilege string) (*catalog.Table, string, error) {
	table, err := s.table(c, privilege)
	if err != nil {
		return nil, "", err
	}
	spec := c.query.Get("partition")
	filter, err := table.ParseFilter(spec)
	switch {
	case table.IsView():
		return nil, "", refusal.Bad("InvalidProjectTable", "Tunnel cannot read or write the view %s.", table.Name)
	case table.Partitioned() && spec == "":
		return nil, "", refusal.Bad("MissingPartitionSpec", "You need to specify a partitionspec along with the specified table.")
	case err != nil:
		return nil, "", refusal.Bad("InvalidPartitionSpec", "The specified partitionspec is not valid: %v.", err)
	case !filter.Complete():
		return nil, "", refusal.Bad("InvalidPartitionSpec", "The specified partitionspec lacks a level.")
	}
	return table, catalog.Key(filter), nil
}

func checkPartition(table *catalog.Table, key string) error {
	if _, exists := table.Partitions[key]; !exists {
		return refusal.Missing("NoSuchPartition", "The specified partition does not exist.")
	}
	return nil
}

func (s *Server) createUpload(c call) error {
	table, key, err := s.target(c, "Update")
	if err != nil {
		return err
	}
	if len(table.PrimaryKey) > 0 {
		return refusal.Bad("InvalidArgument", "A table with a primary key takes upserts, not batch uploads.")
	}
	if err := s.admit(uploadRate, table.Name); err != nil {
		return err
	}
	state := uploadState{
		ID: s.newID(), Status: normal, Created: s.config.Now(), Table: *table, Key: key,
		Overwrite: c.query.Get("overwrite") == "true", Blocks: map[int]block{},
	}
	state.Table.Partitions = nil
	if err = checkPartition(table, key); err != nil && c.query.Get("create_partition") == "true" {
		err = s.createPartition(&state)
	}
	if err != nil {
		return err
	}
	if err := s.save(uploadNote+state.ID, state); err != nil {
		return err
	}
	s.mu.Lock()
	s.uploads[state.ID] = &upload{uploadState: state}
	s.mu.Unlock()
	s.count(table.Name, func(stats *TableStats) { stats.UploadSessions++ })
	return s.sendUpload(c, state)
}

func (s *Server) createPartition(state *uploadState) error {
	return s.warehouse.Update(s.ctx, func(tx *warehouse.Tx) error {
		table := tx.Table(state.Table.Name)
		if err := cmp.Or(state.checkTable(table), s.allow("Alter", state.Table.Name)); err != nil {
			return err
		}
		return tx.AddPartition(table, state.Key)
	})
}

// checkTable fails if the table was replaced, or its columns changed, since the upload session began.
func (u *uploadState) checkTable(table *catalog.Table) error {
	switch {
	case table == nil || table.ID != u.Table.ID:
		return refusal.New(http.StatusConflict, "TableModified", "The table has been dropped or replaced since the upload initiated.")
	case len(table.Columns) != len(u.Table.Columns):
		return refusal.New(http.StatusConflict, "SchemaModified", "The table's schema has changed since the upload initiated.")
	}
	return nil
}

func (s *Server) upload(c call) (*upload, uploadState, error) {
	s.mu.Lock()
	u := s.uploads[c.query.Get("uploadid")]
	s.mu.Unlock()
	if u == nil {
		return nil, uploadState{}, refusal.Missing("NoSuchUpload", "The specified upload id does not exist.")
	}
	state := u.snapshot()
	return u, state, cmp.Or(state.checkResource(c), s.allow("Update", state.Table.Name))
}

func (u *uploadState) checkResource(c call) error {
	filter, err := u.Table.ParseFilter(c.query.Get("partition"))
	if err != nil || u.Table.Name != c.tableName() || catalog.Key(filter) != u.Key {
		return refusal.Bad("InvalidResourceSpec", "The upload session belongs to another table or partition.")
	}
	return nil
}

func (s *Server) getUpload(c call) error {
	_, state, err := s.upload(c)
	if err != nil {
		return err
	}
	return s.sendUpload(c, state)
}

func tunnelSession(c call, created time.Time, status string, columns, partitionKeys []catalog.Column) map[string]any {
	return map[string]any{
		"Status": status, "Owner": owner, "Initiated": httpTime(created), "QuotaName": c.query.Get("quotaName"),
		"Schema": tunnelSchema(columns, partitionKeys),
	}
}

func tunnelSchema(columns, partitionKeys []catalog.Column) map[string]any {
	return map[string]any{"columns": describeColumns(columns, "nullable"), "partitionKeys": describeColumns(partitionKeys, "nullable")}
}

func (s *Server) sendUpload(c call, state uploadState) error {
	blocks := []map[string]any{}
	for _, id := range slices.Sorted(maps.Keys(state.Blocks)) {
		b := state.Blocks[id]
		blocks = append(blocks, map[string]any{"BlockID": id, "RecordCount": b.Rows, "CreateTime": b.Created.Unix()})
	}
	reply := tunnelSession(c, state.Created, state.status(s.config.Now()), state.Table.Columns, state.Table.PartitionKeys)
	maps.Copy(reply, map[string]any{
		"UploadID": state.ID, "IsOverwrite": state.Overwrite, "MaxFieldSize": records.MaxFieldSize, "UploadedBlockList": blocks,
	})
	return c.json(reply)
}

func (s *Server) commitUpload(c call) error {
	u, state, err := s.upload(c)
	if err != nil {
		return err
	}
	if err := s.admit(commitRate, state.Table.Name); err != nil {
		return err
	}
	if err := u.beginCommit(s.config.Now()); err != nil {
		return err
	}
	state = u.snapshot()
	state.Status = closed
	// Use the server's context and not the request's, because a commit continues even if its client disconnects.
	err = s.warehouse.Update(s.ctx, func(tx *warehouse.Tx) error { return s.load(tx, state) })
	if err != nil && s.ctx.Err() != nil {
		// The saved state of the session is still open, so the session can be committed after a restart.
		return err
	} else if err != nil {
		state.Status = critical
		err = errors.Join(err, s.save(uploadNote+state.ID, state))
	} else {
		s.count(state.Table.Name, func(stats *TableStats) {
			stats.Commits++
			stats.RowsCommitted += state.rows()
		})
	}
	u.mu.Lock()
	u.Status = state.Status
	u.mu.Unlock()
	for _, b := range state.Blocks {
		s.removeBlock(b)
	}
	if err != nil {
		return err
	}
	return s.sendUpload(c, state)
}

func (u *upload) beginCommit(now time.Time) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	err := u.checkOpen(now)
	if err == nil {
		u.Status = closing
	}
	return err
}

func (u *uploadState) rows() (rows int64) {
	for _, b := range u.Blocks {
		rows += b.Rows
	}
	return rows
}

// load stores an upload session's blocks in its table, and saves the session's state in the same transaction.
func (s *Server) load(tx *warehouse.Tx, state uploadState) error {
	table := tx.Table(state.Table.Name)
	if err := state.checkTable(table); err != nil {
		return err
	}
	if err := checkPartition(table, state.Key); err != nil {
		return err
	}
	tx.Note(uploadNote+state.ID, state)
	return tx.Load(table, state.Key, state.Overwrite, state.rows(), func(each func([]any) error) error {
		for _, id := range slices.Sorted(maps.Keys(state.Blocks)) {
			if err := s.readBlock(state.Blocks[id], table.Columns, each); err != nil {
				return err
			}
		}
		return nil
	})
}
