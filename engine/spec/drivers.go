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

// Driver says what one type of connection is and can do. Code asks it for a property, and never compares types.
// Package source/drivers opens the sources.
type Driver struct {
	Type ConnectionType
	// Title is the product's name. One that is no product has its title in views.
	Title string
	// Fields are the keys of a connection of this type, besides name and type.
	Fields []string

	// Target is set for what jobs write. Every other driver is a source.
	Target bool

	// Database is set for a server that holds tables. It can be migrated whole, sharded over servers, and reached through
	// a bastion. Pages borrow its connections out of the cap that runs share.
	Database bool
	// Port is a database's usual one.
	Port int
	// DefaultSchema is set if tables lie in schemas. A table is then named schema.table, and a bare name is usually in this one.
	DefaultSchema string
	// Anonymous lets a database be read with no user.
	Anonymous bool
	// Declared is set if the server declares each column's type. Other sources infer types from values.
	Declared bool
	// Queries lets a job read a SELECT in place of a table.
	Queries bool
	// Expressions is set if the source works out computed columns. For any other, they are constants.
	Expressions bool
	// Binlog is set if jobs can follow the server's log of changes.
	Binlog bool
	// Charsets lets a job name the real charset of text that the server takes for latin1.
	Charsets bool
	// Documents is set if a table is a collection of documents, each with an _id, whose columns come from a sample.
	Documents bool

	// Files is set if a job's table is a pattern of paths, which it reads in a format.
	Files bool
	// Folder is set if the files stay at the connection's path, where each run looks for them.
	Folder bool
	// Uploads is set if each run is handed one file, which is then deleted. MaxSync makes the connection and its jobs itself.
	Uploads bool
	// Events is set if senders push events to it, with its password as their secret. A job's table is then a pattern of
	// tags, and its files are the segments of the connection's spool.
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

// Driver returns the type's driver. That of an unknown type has no property.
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

// HoldsFiles is short for the driver's Files.
func (t ConnectionType) HoldsFiles() bool { return t.Driver().Files }

// Has reports whether a connection of the driver has a field, by its key in a file.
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

// titlesOf names the drivers that have a property, for a message.
func titlesOf(has func(Driver) bool) string {
	var titles []string
	for _, driver := range Drivers {
		if has(driver) {
			titles = append(titles, driver.Title)
		}
	}
	return strings.Join(titles, " / ")
}
