package sandbox

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
)

type tableXML struct {
	XMLName                          xml.Name `xml:"Table"`
	Name                             string
	ID                               string `xml:"TableId"`
	Owner, Project, SchemaName, Type string
	Comment                          string `xml:",omitempty"`
	CreationTime, LastModifiedTime   string
	Schema                           *embeddedJSON
}

type embeddedJSON struct {
	Format string `xml:",attr"`
	Text   string `xml:",chardata"`
}

type tablesXML struct {
	XMLName xml.Name `xml:"Tables"`
	Tables  []tableXML
	pageEnd
}

type partitionXML struct {
	XMLName                                     xml.Name         `xml:"Partition"`
	Name                                        string           `xml:",omitempty"`
	Columns                                     []partitionLevel `xml:"Column"`
	CreationTime, LastDDLTime, LastModifiedTime int64
	PartitionSize, PartitionRecordCount         int64
	Schema                                      *embeddedJSON
}

type partitionLevel struct {
	Name  string `xml:",attr"`
	Value string `xml:",attr"`
}

// jsonText encodes fields as JSON. The fields are plain data, so encoding cannot fail.
func jsonText(fields map[string]any) string {
	data, _ := json.Marshal(fields)
	return string(data)
}

// describeColumns describes columns for a JSON reply. REST and Tunnel use different keys for "nullable", so the caller names the key.
func describeColumns(columns []catalog.Column, nullableKey string) []map[string]any {
	described := make([]map[string]any, len(columns))
	for i, c := range columns {
		described[i] = map[string]any{
			"name": c.Name, "type": strings.ToLower(c.Type.String()), "comment": c.Comment, nullableKey: !c.NotNull,
		}
		if c.Default != "" {
			described[i]["hasDefaultValue"], described[i]["defaultValue"] = true, c.DefaultText
		}
	}
	return described
}

func tableType(table *catalog.Table) string {
	if table.IsView() {
		return "VIRTUAL_VIEW"
	}
	return "MANAGED_TABLE"
}

func (s *Server) summarize(table *catalog.Table) tableXML {
	lastChange := slices.MaxFunc([]time.Time{table.Modified, table.Altered}, time.Time.Compare)
	return tableXML{
		Name: table.Name.Table, ID: strconv.FormatInt(table.ID, 16), Owner: owner, Project: s.config.Project,
		SchemaName: table.Name.Schema, Type: tableType(table), Comment: table.Comment,
		CreationTime: httpTime(table.Created), LastModifiedTime: httpTime(lastChange),
	}
}

func (s *Server) describe(table *catalog.Table) tableXML {
	var total catalog.Partition
	for _, partition := range table.Partitions {
		total.Add(partition)
	}
	described := s.summarize(table)
	described.Schema = &embeddedJSON{"Json", jsonText(map[string]any{
		"tableName": table.Name.Table, "owner": owner, "comment": table.Comment,
		"columns": describeColumns(table.Columns, "isNullable"), "partitionKeys": describeColumns(table.PartitionKeys, "isNullable"),
		"createTime": table.Created.Unix(), "lastDDLTime": table.Altered.Unix(), "lastModifiedTime": table.Modified.Unix(),
		"lifecycle": cmp.Or(table.Lifecycle, -1), "size": total.Size(), "recordNum": total.RecordCount(),
		"isVirtualView": table.IsView(), "viewText": table.ViewText, "FileNum": len(table.Partitions), "PhysicalSize": total.Size(),
		"Reserved": jsonText(map[string]any{
			"Transactional": strconv.FormatBool(table.Transactional), "PrimaryKey": table.PrimaryKey, "BucketNum": table.Buckets,
		}),
	})}
	return described
}

// table returns the table that a request names, if the caller has the given privilege on the table.
func (s *Server) table(c call, privilege string) (*catalog.Table, error) {
	table := s.warehouse.Table(c.tableName())
	if table == nil {
		return nil, c.missing("NoSuchTable", "ODPS-0130131:Table not found - '%s.%s' table not found", s.config.Project, c.tableName())
	}
	return table, s.allow(privilege, table.Name)
}

func (s *Server) getTable(c call) error {
	table, err := s.table(c, "Describe")
	if err != nil {
		return err
	}
	c.setTimes(map[string]time.Time{"x-odps-creation-time": table.Created, "Last-Modified": table.Modified})
	return c.xml(s.describe(table))
}

// getTables describes several tables in one request. It leaves out a table that does not exist, or that the caller may not see.
func (s *Server) getTables(c call) error {
	var request struct {
		Tables []struct{ Name, Schema string } `xml:"Table"`
	}
	if err := c.readXML(&request); err != nil {
		return err
	}
	var reply tablesXML
	for _, wanted := range request.Tables {
		name := catalog.Name{Schema: strings.ToLower(cmp.Or(wanted.Schema, c.schema())), Table: strings.ToLower(wanted.Name)}
		if table := s.warehouse.Table(name); table != nil && s.allow("Describe", name) == nil {
			reply.Tables = append(reply.Tables, s.describe(table))
		}
	}
	return c.xml(reply)
}

func (s *Server) listTables(c call) error {
	_, err := s.schemaCreated(c)
	if err := cmp.Or(err, s.allow("List", catalog.Name{Schema: catalog.DefaultSchema})); err != nil {
		return err
	}
	schema, prefix, marker, kind := c.schema(), strings.ToLower(c.query.Get("name")), c.query.Get("marker"), c.query.Get("type")
	tables, end := page(c, s.warehouse.Tables(func(t *catalog.Table) bool {
		return t.Name.Schema == schema && t.Name.Table >= marker && strings.HasPrefix(t.Name.Table, prefix) &&
			(kind == "" || strings.EqualFold(kind, tableType(t)))
	}), func(t *catalog.Table) string { return t.Name.Table })
	reply := tablesXML{pageEnd: end}
	for _, table := range tables {
		reply.Tables = append(reply.Tables, s.summarize(table))
	}
	return c.xml(reply)
}

func describePartition(table *catalog.Table, key string) partitionXML {
	p := table.Partitions[key]
	described := partitionXML{
		CreationTime: p.Created.Unix(), LastDDLTime: p.Created.Unix(), LastModifiedTime: p.Modified.Unix(),
		PartitionSize: p.Size(), PartitionRecordCount: p.RecordCount(),
	}
	for i, text := range catalog.Values(key) {
		described.Columns = append(described.Columns, partitionLevel{table.PartitionKeys[i].Name, text})
	}
	return described
}

// partitions finds the request's table, and the keys of the partitions that the request's filter matches.
func (s *Server) partitions(c call) (*catalog.Table, []string, error) {
	table, err := s.table(c, "Describe")
	if err != nil {
		return nil, nil, err
	}
	if !table.Partitioned() {
		return nil, nil, refusal.Bad("InvalidParameter", "ODPS-0110031:Invalid table - %s is not a partitioned table", table.Name)
	}
	filter, err := table.ParseFilter(c.query.Get("partition"))
	if err != nil {
		return nil, nil, refusal.Bad("InvalidParameter", "%v", err)
	}
	return table, table.Matching(filter), nil
}

func (s *Server) listPartitions(c call) error {
	table, keys, err := s.partitions(c)
	if err != nil {
		return err
	}
	reply := struct {
		XMLName    xml.Name `xml:"Partitions"`
		Partitions []partitionXML
		pageEnd
	}{}
	keys, reply.pageEnd = page(c, keys, itself)
	for _, key := range keys {
		described := describePartition(table, key)
		if c.query.Has("name") {
			described.Name = table.Spec(key)
		}
		reply.Partitions = append(reply.Partitions, described)
	}
	return c.xml(reply)
}

func (s *Server) getPartition(c call) error {
	table, keys, err := s.partitions(c)
	if err != nil {
		return err
	}
	if len(keys) == 0 || len(catalog.Values(c.query.Get("partition"))) != len(table.PartitionKeys) {
		return refusal.Missing("NoSuchPartition", "The specified partition does not exist.")
	}
	p := describePartition(table, keys[0])
	p.Schema = &embeddedJSON{"Json", jsonText(map[string]any{
		"createTime": p.CreationTime, "lastDDLTime": p.LastDDLTime, "lastModifiedTime": p.LastModifiedTime,
		"partitionSize": p.PartitionSize, "partitionRecordNum": p.PartitionRecordCount, "FileNum": 1, "PhysicalSize": p.PartitionSize,
	})}
	return c.xml(p)
}
