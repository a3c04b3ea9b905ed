package mysql

import (
	"context"
	"regexp"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// shortRetention is the binlog retention below which the connection test warns: a stream could not resume after a night's stop.
const shortRetention = 12 * time.Hour

// check reports whether jobs can follow the binlog. It never fails the connection test, since most connections do not need it.
func (l *Log) check(ctx context.Context) (probe.Step, error) {
	step := probe.Step{Name: i18n.New("Binlog, for real-time sync")}
	status, err := l.LogStatus(ctx)
	if err == nil {
		err = l.checkReplicating(ctx, status)
	}
	step.Unavailable = err != nil
	switch {
	case fault.Is(err, fault.Permission):
		step.Result = i18n.New("Not available. %s Ask the database's administrator for this grant.", fault.From(err).Message)
		step.Statement = l.replicationGrant()
	case fault.Is(err, fault.Invalid):
		step.Result = i18n.New("Not available. %s %s", fault.From(err).Message, fault.From(err).Fix)
	case err != nil:
		step.Result = i18n.New("Not available. %s", fault.From(err).Message)
	case status.format != "ROW":
		step.Result = i18n.New("The binlog's format is %s, so most writes would make jobs compare whole tables. Ask for this setting.", status.format)
		step.Warning, step.Statement = true, "SET GLOBAL binlog_format = 'ROW';"
	case status.retention > 0 && status.retention < shortRetention:
		step.Result = i18n.New("The binlog can be followed, but is kept for only %s. After a longer stop, jobs compare whole tables.", spec.Duration(status.retention))
		step.Warning = true
	case status.retention > 0:
		step.Result = i18n.New("The binlog can be followed, and is kept for %s.", spec.Duration(status.retention))
	default:
		step.Result = i18n.New("The binlog can be followed. The server sets no time after which it is deleted, though a cloud's console may.")
	}
	return step, nil
}

func (l *Log) checkReplicating(ctx context.Context, status LogStatus) error {
	if !status.Logs(l.client.connection.Database) {
		return ErrNotLogged(l.client.connection.Database)
	}
	grants, err := l.client.ask(ctx, statement{sql: "SHOW GRANTS"})
	for _, grant := range grants {
		if mayReplicate.MatchString(grant.cells[0]) {
			return nil
		}
	}
	if err != nil {
		return l.client.explain(ctx, err, spec.TableName{})
	}
	return l.ErrMayNotReplicate()
}

var mayReplicate = regexp.MustCompile(`^GRANT .*(ALL PRIVILEGES|REPLICATION (SLAVE|REPLICA))(,.*)? ON \*\.\* `)
