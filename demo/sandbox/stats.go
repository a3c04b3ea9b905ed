package sandbox

import (
	"maps"
	"slices"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// Stats count what the sandbox has served since it started. A signed GET of /api/sandbox/stats returns them as JSON.
type Stats struct {
	// Tables is keyed by a table's lower-case name, or by schema.table outside the default schema. A dropped table keeps its entry.
	Tables map[string]TableStats `json:"tables"`
	// Statements are the SQL jobs that have ended, in the order in which they ended.
	Statements []Statement `json:"statements"`
	// Throttled counts the requests that a rate limit refused.
	Throttled int `json:"throttled"`
}

// TableStats counts one table's Tunnel traffic. A block that is sent twice is counted twice.
type TableStats struct {
	UploadSessions   int `json:"upload_sessions"`
	UpsertSessions   int `json:"upsert_sessions"`
	Blocks           int `json:"blocks"`
	Commits          int `json:"commits"`
	DownloadSessions int `json:"download_sessions"`

	RowsUploaded  int64 `json:"rows_uploaded"`
	RowsCommitted int64 `json:"rows_committed"`
	// BytesUploaded is measured on the wire, after compression.
	BytesUploaded int64 `json:"bytes_uploaded"`
}

// Statement is one SQL job. Only a job that succeeded has reads and writes.
type Statement struct {
	Instance string `json:"instance"`
	SQL      string `json:"sql"`
	Priority int    `json:"priority"`
	// Status is Success, Failed or Cancelled.
	Status string  `json:"status"`
	Reads  []Read  `json:"reads"`
	Writes []Write `json:"writes"`
}

// Read is one read of a table, as the service would bill it: Table, Partitions, Columns, Rows and Bytes.
type Read = warehouse.Read

// Write is what a statement wrote to a table: Table, Partitions and Rows.
type Write = warehouse.Write

// Stats returns a copy of the counters.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Stats{Tables: maps.Clone(s.stats.Tables), Statements: slices.Clone(s.stats.Statements), Throttled: s.stats.Throttled}
}

func (s *Server) count(table catalog.Name, change func(*TableStats)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.stats.Tables[table.String()]
	change(&stats)
	s.stats.Tables[table.String()] = stats
}
