package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/records"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/value"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// download is a Tunnel session that reads one partition of a table, or the result of an instance.
type download struct {
	id                     string
	resource               string
	created                time.Time
	columns, partitionKeys []catalog.Column
	rows                   int64
	// read returns a range of rows. It fails immediately if the rows have changed since the session began.
	read func(ctx context.Context, columns []int, start, count int64) (warehouse.Rows, error)
}

func (c call) resource() string { return cmp.Or(c.PathValue("instance"), c.tableName().String()) }

func (s *Server) createTableDownload(c call) error {
	table, key, err := s.target(c, "Select")
	if err != nil {
		return err
	}
	denied := cmp.Or(s.allow("Download", table.Name), s.allowDownload(c, "tables/"+table.Name.String()))
	if err := cmp.Or(checkPartition(table, key), denied); err != nil {
		return err
	}
	if err := s.admit(downloadRate, table.Name); err != nil {
		return err
	}
	if table.Transactional {
		return refusal.Bad("InvalidArgument", "A transactional table cannot be downloaded by Tunnel.")
	}
	s.count(table.Name, func(stats *TableStats) { stats.DownloadSessions++ })
	// The session's copy of the table holds only one partition, so that the other partitions can be garbage collected.
	seen := *table
	seen.Partitions = map[string]catalog.Partition{key: table.Partitions[key]}
	return s.openDownload(c, &download{
		columns: seen.Columns, partitionKeys: seen.PartitionKeys, rows: seen.Partitions[key].Rows,
		read: func(ctx context.Context, columns []int, start, count int64) (warehouse.Rows, error) {
			if s.config.Discard {
				return nil, refusal.Bad("InvalidArgument", "This sandbox discards rows, so they cannot be downloaded.")
			}
			return s.warehouse.Read(ctx, &seen, key, columns, start, count), s.warehouse.Unchanged(&seen, key)
		},
	})
}

func (s *Server) createResultDownload(c call) error {
	_, state, err := s.instance(c)
	switch {
	case err != nil:
		return err
	case state.Status != succeeded:
		return refusal.New(http.StatusConflict, "StatusConflict", "The instance has not succeeded.")
	case state.Columns == nil:
		return refusal.Bad("InstanceTypeNotSupported", "Only the result of a SELECT can be downloaded.")
	case c.query.Has("instance_tunnel_limit_enabled"):
		state.Rows = min(state.Rows, maxShownRows)
	}
	object := "instances/" + state.ID
	if len(state.Reads) > 0 {
		object = "tables/" + state.Reads[0].Table
	}
	if err := s.allowDownload(c, object); err != nil {
		return err
	}
	if err := s.admit(resultRate, catalog.Name{}); err != nil {
		return err
	}
	return s.openDownload(c, &download{
		columns: state.Columns, rows: state.Rows,
		read: func(_ context.Context, columns []int, start, count int64) (warehouse.Rows, error) {
			return projected(s.resultRows(state, start, count), columns), nil
		},
	})
}

func projected(rows warehouse.Rows, columns []int) warehouse.Rows {
	return func(each func([]any) error) error {
		narrow := make([]any, len(columns))
		return rows(func(row []any) error {
			for i, index := range columns {
				narrow[i] = row[index]
			}
			return each(narrow)
		})
	}
}

func (s *Server) openDownload(c call, d *download) error {
	d.id, d.resource, d.created = s.newID(), c.resource(), s.config.Now()
	s.mu.Lock()
	s.downloads[d.id] = d
	s.mu.Unlock()
	if c.query.Get("asyncmode") == "true" && s.config.Profile.InstanceTime > 0 {
		reply := tunnelSession(c, d.created, normal, nil, nil)
		reply["DownloadID"], reply["Status"], reply["RecordCount"] = d.id, "initiating", 0
		return c.json(reply)
	}
	return d.send(c)
}

func (d *download) send(c call) error {
	reply := tunnelSession(c, d.created, normal, d.columns, d.partitionKeys)
	reply["DownloadID"], reply["RecordCount"] = d.id, d.rows
	return c.json(reply)
}

func (s *Server) download(c call) (*download, error) {
	s.mu.Lock()
	d := s.downloads[c.query.Get("downloadid")]
	s.mu.Unlock()
	switch {
	case d == nil:
		return nil, refusal.Missing("NoSuchDownload", "The specified download id does not exist.")
	case d.resource != c.resource():
		return nil, refusal.Bad("InvalidResourceSpec", "The download session belongs to another table or instance.")
	case expired(d.created, s.config.Now()):
		return nil, refusal.New(http.StatusConflict, "StatusConflict", "The download session has expired.")
	}
	return d, nil
}

func (s *Server) getDownload(c call) error {
	d, err := s.download(c)
	if err != nil {
		return err
	}
	return d.send(c)
}

func (s *Server) readDownload(c call) error {
	d, err := s.download(c)
	if err := cmp.Or(err, refuseArrow(c)); err != nil {
		return err
	}
	var start, count int64
	if _, err := fmt.Sscanf(c.query.Get("rowrange"), "(%d,%d)", &start, &count); err != nil || start < 0 || count < 0 || start > d.rows {
		return refusal.Bad("InvalidRowRange", "The specified row range is not valid.")
	}
	columns, types, err := d.pick(c.query.Get("columns"))
	if err != nil {
		return err
	}
	rows, err := d.read(c.Context(), columns, start, min(count, d.rows-start))
	if err != nil {
		return err
	}
	if c.stream(types, rows) != nil {
		// The status 200 has already been sent, so only a broken connection can tell the client of the failure.
		panic(http.ErrAbortHandler)
	}
	return nil
}

// pick returns the positions and types of the columns that a download request names. An empty list means all columns.
func (d *download) pick(names string) (columns []int, types []value.Type, err error) {
	if names == "" {
		for i := range d.columns {
			columns = append(columns, i)
		}
		return columns, catalog.Types(d.columns), nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := catalog.Index(d.columns, name)
		if i < 0 {
			return nil, nil, refusal.Bad("InvalidColumnSpec", "The specified column %q does not exist.", name)
		}
		columns, types = append(columns, i), append(types, d.columns[i].Type)
	}
	return columns, types, nil
}

func (c call) stream(types []value.Type, rows warehouse.Rows) error {
	c.reply.Header().Set("Content-Type", "application/octet-stream")
	encoding := c.Header.Get("Accept-Encoding")
	compressor := records.Compress(c.reply, encoding)
	if compressor == nil {
		return writeRows(c.reply, types, rows)
	}
	c.reply.Header().Set("Content-Encoding", encoding)
	return cmp.Or(writeRows(compressor, types, rows), compressor.Close())
}

func writeRows(out io.Writer, types []value.Type, rows warehouse.Rows) error {
	writer := records.NewWriter(out, types)
	if err := rows(writer.Write); err != nil {
		return err
	}
	return writer.Close()
}
