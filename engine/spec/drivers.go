package spec

import (
	"slices"
	"strings"
)

// ConnectionType names a driver.
type ConnectionType string

// The types of connection.
const (
	MySQL      ConnectionType = "mysql"
	PostgreSQL ConnectionType = "postgresql"
	SQLServer  ConnectionType = "sqlserver"
	MongoDB    ConnectionType = "mongodb"
	MaxCompute ConnectionType = "maxcompute"
	Folder     ConnectionType = "folder"
	Intake     ConnectionType = "intake"
	// Upload stands for the files that people upload. Each run is handed its own.
	Upload ConnectionType = "upload"
)

// Driver describes the capabilities of one type of connection. Other code tests these fields instead of comparing connection types.
// Package source/drivers opens the sources.
type Driver struct {
	Type ConnectionType
	// Title is the product's name, such as "MySQL". It is empty for folders, intakes and uploads, whose translated titles are in
	// package views.
	Title string
	// Fields are the keys of a connection of this type, besides name and type.
	Fields []string

	// Target is set for MaxCompute, which jobs write to. Every other driver is a source.
	Target bool

	// Database is set for a database server. Such a source supports migrations, shards on several servers, and SSH bastions.
	// Console previews and runs share its limit on open connections.
	Database bool
	// Port is the database's default port.
	Port int
	// DefaultSchema is set for a database with schemas. Its tables are named schema.table, and a name with no schema usually means
	// this schema.
	DefaultSchema string
	// Anonymous is set if the database can be read without a user name.
	Anonymous bool
	// Declared is set if the server declares each column's type. Other sources infer types from values.
	Declared bool
	// Queries lets a job read a SELECT in place of a table.
	Queries bool
	// Expressions is set if a computed column can be a SQL expression that the source evaluates. Other sources allow only
	// constants.
	Expressions bool
	// Binlog is set if jobs can follow the server's log of changes.
	Binlog bool
	// Charsets is set if a job can give the real encoding of columns that the server declares as latin1.
	Charsets bool
	// Documents is set if a table is a collection of documents, each with an _id, whose columns come from a sample.
	Documents bool

	// Files is set if a job's table is a file path pattern, and the job has a file format such as CSV.
	Files bool
	// Folder is set if the files stay at the connection's path, where each run looks for them.
	Folder bool
	// Uploads is set if each run is handed one file, which is then deleted. MaxSync makes the connection and its jobs itself.
	Uploads bool
	// Events is set if senders push events to the connection, using its password as their secret. A job's table is then a tag
	// pattern, and the files that it reads are the segment files in which the events are buffered.
	Events bool
}

var databaseFields = strings.Fields("timezone host port user password database tls tls_ca ssh max_connections protect trust")

// Drivers lists every type of connection, in the order that pages offer them.
var Drivers = []Driver{
	{
		Type: MySQL, Title: "MySQL", Fields: databaseFields, Port: 3306,
		Database: true, Declared: true, Queries: true, Expressions: true, Charsets: true, Binlog: true,
	},
	{
		Type: MaxCompute, Title: "MaxCompute", Target: true,
		Fields: strings.Fields(`timezone endpoint project credentials access_key_id access_key_secret sts_token tunnel_endpoint schema
			quota tunnel_quota region types max_instances priority`),
	},
	{Type: Folder, Fields: strings.Fields("timezone path max_connections protect"), Files: true, Folder: true},
	{
		Type: MongoDB, Title: "MongoDB", Port: 27017, Database: true, Anonymous: true, Documents: true,
		Fields: slices.Concat(databaseFields, strings.Fields("hosts replica_set auth_database read_preference")),
	},
	{
		Type: PostgreSQL, Title: "PostgreSQL", Fields: databaseFields, Port: 5432, DefaultSchema: "public",
		Database: true, Declared: true, Queries: true, Expressions: true,
	},
	{
		Type: SQLServer, Title: "SQL Server", Fields: databaseFields, Port: 1433, DefaultSchema: "dbo",
		Database: true, Declared: true, Queries: true, Expressions: true,
	},
	{Type: Intake, Fields: strings.Fields("timezone password max_spool_mb max_connections protect"), Files: true, Events: true},
	{Type: Upload, Fields: strings.Fields("timezone max_connections protect"), Files: true, Uploads: true},
}

// Driver returns the driver of a connection type. For an unknown type it returns an empty Driver, never nil.
func (t ConnectionType) Driver() *Driver {
	for i := range Drivers {
		if Drivers[i].Type == t {
			return &Drivers[i]
		}
	}
	return &Driver{}
}

// Driver returns the driver of the connection's type.
func (c Connection) Driver() *Driver { return c.Type.Driver() }

// HoldsFiles reports whether connections of this type provide files (a folder, uploads or an intake) rather than tables.
func (t ConnectionType) HoldsFiles() bool { return t.Driver().Files }

// Has reports whether connections of this type have a field, given by its YAML key such as "ssh".
func (d *Driver) Has(field string) bool { return slices.Contains(d.Fields, field) }

// AddableTypes lists the types of connection that a person can add.
func AddableTypes() (types []ConnectionType) {
	for _, driver := range Drivers {
		if !driver.Uploads {
			types = append(types, driver.Type)
		}
	}
	return types
}

// titlesOf lists the names of the drivers that have a capability, such as "MySQL / PostgreSQL", for an error message.
func titlesOf(has func(Driver) bool) string {
	var titles []string
	for _, driver := range Drivers {
		if has(driver) {
			titles = append(titles, driver.Title)
		}
	}
	return strings.Join(titles, " / ")
}
