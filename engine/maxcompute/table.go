package maxcompute

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
)

type tableReply struct {
	XMLName                            xml.Name `xml:"Table"`
	ID                                 string   `xml:"TableId"`
	Name, Owner, Comment, Type, Schema string
	LastModifiedTime                   string
}

// tableSchema is the JSON that REST and Tunnel both use for a table's shape.
type tableSchema struct {
	Columns, PartitionKeys                        []schemaColumn
	Comment, Owner, ViewText, Reserved            string
	CreateTime, LastModifiedTime, Size            int64
	Lifecycle                                     int
	IsVirtualView, IsMaterializedView, IsExternal bool
}

type schemaColumn struct {
	Name, Type, Comment string
	// REST sends IsNullable, and Tunnel sends Nullable. A column with neither is nullable.
	IsNullable, Nullable *bool
}

func targetColumns(columns []schemaColumn) []plan.TargetColumn {
	var converted []plan.TargetColumn
	for _, column := range columns {
		nullable := cmp.Or(column.IsNullable, column.Nullable)
		converted = append(converted, plan.TargetColumn{
			Name: column.Name, Type: value.ParseType(column.Type), Comment: column.Comment, NotNull: nullable != nil && !*nullable,
		})
	}
	return converted
}

// Metadata describes and lists a project's schemas, tables and partitions.
type Metadata struct{ api *api }

// request builds a REST request about tables, in the connection's schema.
func (m Metadata) request(path string, pairs ...string) request {
	r := request{method: http.MethodGet, path: path, query: query(pairs...)}
	if m.api.connection.Schema != "" {
		r.query.Set("curr_schema", m.api.connection.Schema)
	}
	return r
}

// Table describes a table or view. It returns a fault.NotFound if there is none of that name.
func (m Metadata) Table(ctx context.Context, name string) (plan.TargetTable, error) {
	var basic, extended tableReply
	var both errgroup.Group
	path := m.api.projectPath("tables", name)
	both.Go(func() error { return m.api.call(ctx, m.request(path), decodeXML, &basic) })
	both.Go(func() error { return m.api.call(ctx, m.request(path, "extended", ""), decodeXML, &extended) })
	if err := both.Wait(); fault.Is(err, fault.NotFound) {
		missing := fault.New(fault.NotFound, "Project %s has no table %s.", m.api.connection.Project, name)
		return plan.TargetTable{}, missing.WithCode(fault.From(err).Code)
	} else if err != nil {
		return plan.TargetTable{}, err
	}
	var schema, more tableSchema
	if err := cmp.Or(json.Unmarshal([]byte(basic.Schema), &schema), json.Unmarshal([]byte(extended.Schema), &more)); err != nil {
		return plan.TargetTable{}, oddReply(err)
	}
	var reserved struct {
		Transactional string
		PrimaryKey    []string
		BucketNum     json.RawMessage
	}
	if err := json.Unmarshal([]byte(cmp.Or(more.Reserved, "{}")), &reserved); err != nil {
		return plan.TargetTable{}, oddReply(err)
	}
	table := basic.describe(schema)
	table.ID = cmp.Or(basic.ID, strconv.FormatInt(schema.CreateTime, 10))
	table.Transactional, table.PrimaryKey = strings.EqualFold(reserved.Transactional, "true"), reserved.PrimaryKey
	if table.IsDelta() {
		table.Buckets, _ = strconv.Atoi(strings.Trim(string(reserved.BucketNum), `"`))
	}
	return table, nil
}

func (t tableReply) describe(schema tableSchema) plan.TargetTable {
	return plan.TargetTable{
		Name: t.Name, ID: t.ID, Owner: cmp.Or(schema.Owner, t.Owner), Comment: cmp.Or(schema.Comment, t.Comment),
		Columns: targetColumns(schema.Columns), PartitionColumns: targetColumns(schema.PartitionKeys),
		Lifecycle: max(schema.Lifecycle, 0), Bytes: max(schema.Size, 0),
		View:     schema.IsVirtualView || schema.IsMaterializedView || strings.HasSuffix(t.Type, "_VIEW"),
		ViewText: schema.ViewText, External: schema.IsExternal || t.Type == "EXTERNAL_TABLE",
		Created: epochTime(schema.CreateTime), Modified: epochTime(schema.LastModifiedTime),
	}
}

func epochTime(seconds int64) time.Time {
	if seconds <= 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// page is one page of any list: of tables, schemas, partitions or instances.
type page struct {
	XMLName   xml.Name
	Marker    string
	Table     []tableReply
	Partition []partitionReply
	Schema    []struct{ Name string }
	Instance  []struct{ Name string }
}

// list walks a paged list whose root element has the given name.
func (a *api) list(ctx context.Context, r request, root string, each func(page) error) error {
	r.query.Set("expectmarker", "true")
	for {
		var next page
		if err := a.call(ctx, r, decodeXML, &next); err != nil {
			return err
		}
		if next.XMLName.Local != root {
			return oddReply(xml.UnmarshalError("expected <" + root + ">"))
		}
		if err := each(next); err != nil || next.Marker == "" {
			return err
		}
		r.query.Set("marker", next.Marker)
	}
}

// Tables lists the tables and views whose names start with prefix. Each has only its name, owner, kind and, if the service
// reports it, the time of its last change.
func (m Metadata) Tables(ctx context.Context, prefix string, each func(plan.TargetTable) error) error {
	r := m.request(m.api.projectPath("tables"), "extended", "")
	if prefix != "" {
		r.query.Set("name", prefix)
	}
	return m.api.list(ctx, r, "Tables", func(p page) error {
		for _, table := range p.Table {
			listed := table.describe(tableSchema{})
			listed.Modified, _ = http.ParseTime(table.LastModifiedTime)
			if err := each(listed); err != nil {
				return err
			}
		}
		return nil
	})
}

// Schemas lists the schemas of a project that has them.
func (m Metadata) Schemas(ctx context.Context) ([]string, error) {
	var names []string
	r := request{method: http.MethodGet, path: m.api.projectPath("schemas"), query: query()}
	err := m.api.list(ctx, r, "Schemas", func(p page) error {
		for _, schema := range p.Schema {
			names = append(names, schema.Name)
		}
		return nil
	})
	return names, err
}

// PartitionInfo is what the service knows of a partition without reading it.
type PartitionInfo struct {
	Partition spec.Partition
	// Rows is -1 where the service has not counted them.
	Rows              int64
	Bytes             int64
	Created, Modified time.Time
}

type partitionReply struct {
	Column []struct {
		Name  string `xml:",attr"`
		Value string `xml:",attr"`
	}
	CreationTime, LastModifiedTime, PartitionSize int64
	PartitionRecordCount                          *int64
}

// Partitions lists all the partitions of a table.
func (m Metadata) Partitions(ctx context.Context, table string) ([]PartitionInfo, error) {
	var all []PartitionInfo
	err := m.api.list(ctx, m.request(m.api.projectPath("tables", table), "partitions", ""), "Partitions", func(p page) error {
		for _, partition := range p.Partition {
			all = append(all, partition.describe())
		}
		return nil
	})
	return all, err
}

func (p partitionReply) describe() PartitionInfo {
	info := PartitionInfo{Rows: *cmp.Or(p.PartitionRecordCount, new(int64(-1))), Bytes: p.PartitionSize}
	info.Created, info.Modified = epochTime(p.CreationTime), epochTime(p.LastModifiedTime)
	for _, column := range p.Column {
		info.Partition = append(info.Partition, spec.Level{Column: column.Name, Value: column.Value})
	}
	return info
}

// HasPartition reports whether a partition exists. It returns false, with no error, if the table does not exist.
func (m Metadata) HasPartition(ctx context.Context, table string, partition spec.Partition) (bool, error) {
	levels := make([]string, len(partition))
	for i, level := range partition {
		levels[i] = level.Column + "='" + level.Value + "'"
	}
	var reply struct {
		XMLName xml.Name `xml:"Partition"`
	}
	err := m.api.call(ctx, m.request(m.api.projectPath("tables", table), "partition", strings.Join(levels, ",")), decodeXML, &reply)
	if fault.Is(err, fault.NotFound) {
		return false, nil
	}
	return err == nil, err
}
