// Package drivers opens and tests a source of any type. It is the only importer of the concrete sources. What each one
// can do is in spec.Drivers.
package drivers

import (
	"context"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/source/mongo"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/source/mysql/binlog"
	"github.com/maxsync/maxsync/engine/source/postgres"
	"github.com/maxsync/maxsync/engine/source/shards"
	"github.com/maxsync/maxsync/engine/source/sqlserver"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// driver holds the functions of one source type. Each expects a connection with its defaults filled in.
type driver struct {
	open func(context.Context, spec.Connection) (source.Source, error)
	test func(context.Context, spec.Connection) probe.Report
	// follow reads the change log. It is set only if spec.Drivers says that the type has a binlog.
	follow func(context.Context, source.LogRequest) error
	Syntax
}

// Syntax checks a user's SQL without a server, for an import. Both functions are nil for a source that has no SQL.
type Syntax struct {
	CheckFilter, CheckQuery func(sql string) error
}

var registry = map[spec.ConnectionType]driver{
	spec.MySQL: {
		open: opener(mysql.Open), test: mysql.Test, follow: binlog.Follow,
		Syntax: Syntax{mysql.CheckFilter, mysql.CheckQuery},
	},
	spec.PostgreSQL: {open: opener(postgres.Open), test: postgres.Test},
	spec.SQLServer:  {open: opener(sqlserver.Open), test: sqlserver.Test, Syntax: Syntax{sqlserver.CheckFilter, sqlserver.CheckQuery}},
	spec.MongoDB:    {open: opener(mongo.Open), test: mongo.Test},
	spec.Folder:     {open: opener(openFiles), test: file.Test},
	spec.Upload:     {open: opener(openFiles), test: file.Test},
	spec.Intake:     {open: opener(file.OpenEvents), test: file.TestEvents},
}

// opener adapts a concrete Open function. On failure it returns a nil interface, and not an interface holding a nil pointer.
func opener[S source.Source](
	open func(context.Context, spec.Connection) (S, error),
) func(context.Context, spec.Connection) (source.Source, error) {
	return func(ctx context.Context, connection spec.Connection) (source.Source, error) {
		opened, err := open(ctx, connection)
		if err != nil {
			return nil, err
		}
		return opened, nil
	}
}

func openFiles(_ context.Context, connection spec.Connection) (*file.Source, error) {
	return file.Open(connection)
}

func find(connection spec.Connection) (driver, error) {
	found, ok := registry[connection.Type]
	if !ok {
		return found, fault.At("source.connection", "%s is not a source. Choose a connection that rows can be read from.", connection.Name)
	}
	return found, nil
}

// Open opens a source. If the connection has peers, which hold shards on other servers, it opens those too. The caller must close
// it.
func Open(ctx context.Context, connection spec.Connection) (source.Source, error) {
	found, err := find(connection)
	if err != nil {
		return nil, err
	}
	if len(connection.Peers) == 0 {
		return found.open(ctx, connection.WithDefaults())
	}
	var servers shards.Servers
	for _, server := range connection.Servers() {
		opened, err := found.open(ctx, server.WithDefaults())
		if err != nil {
			_ = servers.Close()
			return nil, err
		}
		servers = append(servers, shards.Server{Name: server.Name, Source: opened})
	}
	return servers, nil
}

// FollowLog reads a server's log of changes until it meets an error. The connection's driver must have a Binlog.
func FollowLog(ctx context.Context, request source.LogRequest) error {
	request.Connection = request.Connection.WithDefaults()
	return registry[request.Connection.Type].follow(ctx, request)
}

// NoFile returns a source for an upload job whose file has been loaded and deleted. It only describes the loaded columns.
func NoFile(connection spec.Connection) source.Source { return file.None(connection) }

// Test tries a source step by step, beginning with its bastion if it has one.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	found, err := find(connection)
	if err != nil {
		return probe.Report{Steps: []probe.Step{{Name: i18n.New("Settings"), Fault: fault.From(err)}}}
	}
	var report probe.Report
	if !connection.SSH.IsZero() {
		report.Steps = append(report.Steps, source.CheckBastion(ctx, connection.SSH))
	}
	if report.Err() == nil {
		report.Steps = append(report.Steps, found.test(ctx, connection.WithDefaults()).Steps...)
	}
	return report
}

// SyntaxOf returns the checks of one type's SQL.
func SyntaxOf(kind spec.ConnectionType) Syntax { return registry[kind].Syntax }
