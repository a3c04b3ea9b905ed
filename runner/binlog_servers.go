package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/models"
)

// logServer is a MySQL server and an account, with the tables whose changes jobs follow there.
type logServer struct {
	name string
	// connection is the oldest of the saved connections that use this server and account.
	connection models.Connection
	tables     []followedTable
	// serversOf has, by job id, the names of all the servers that the job reads. Every logServer shares this map.
	serversOf map[int64][]string
	// digest changes with the connection or the list of tables, and the server's reader is then restarted.
	digest string
}

type followedTable struct {
	source.Subscription
	jobID int64
	// named is the table's name as it is written in the job.
	named spec.TableName
	// digest changes with the table, its key or its column rules. The changes stored so far may then be incomplete, so the reader
	// treats the table as new.
	digest string
}

func (s *logServer) jobIDs() (ids []int64) {
	for _, table := range s.tables {
		ids = append(ids, table.jobID)
	}
	return slices.Compact(ids)
}

func digestOf(values ...any) string {
	text, _ := json.Marshal(values) // plain values cannot fail
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// streamsVersion is a cheap fingerprint that changes whenever a streaming job or any connection is edited.
type streamsVersion struct{ Streams, JobIDs, JobVersions, ConnectionVersions int64 }

func versionOfStreams(tx *gorm.DB) (version streamsVersion, err error) {
	err = tx.Raw(`SELECT count(*) AS streams, coalesce(sum(jobs.id), 0) AS job_ids, coalesce(sum(jobs.version), 0) AS job_versions,
		CASE WHEN count(*) = 0 THEN 0 ELSE (SELECT sum(version) FROM connections) END AS connection_versions
		FROM streams JOIN jobs ON jobs.id = streams.job_id`).Scan(&version).Error
	return version, err
}

// logServers groups, by server, the tables of all jobs that follow a binlog.
func logServers(tx *gorm.DB) (map[string]*logServer, error) {
	connections := map[string]models.Connection{}
	err := each(tx.Model(&models.Connection{}), func(c *models.Connection) error { connections[strings.ToLower(c.Name)] = *c; return nil })
	if err != nil {
		return nil, err
	}
	servers, serversOf := map[string]*logServer{}, map[int64][]string{}
	withSpec := func(tx *gorm.DB) *gorm.DB { return tx.Select("id", "spec") }
	err = each(tx.Preload("Job", withSpec).Order("job_id"), func(stream *models.Stream) error {
		if stream.Job == nil || stream.Job.Spec.Changes == "" {
			return nil
		}
		reads := stream.Job.Spec.Source
		for _, table := range reads.Tables() {
			connection := connections[strings.ToLower(reads.ConnectionOf(table))]
			name := serverName(connection.Spec.WithDefaults())
			server := cmp.Or(servers[name], &logServer{name: name, connection: connection, serversOf: serversOf})
			servers[name] = server
			if connection.ID < server.connection.ID {
				server.connection = connection
			}
			server.tables = append(server.tables, followTable(*stream, table, connection.Spec))
			if !slices.Contains(serversOf[stream.JobID], name) {
				serversOf[stream.JobID] = append(serversOf[stream.JobID], name)
			}
		}
		return nil
	})
	for _, server := range servers {
		parts := []any{server.connection.ID, server.connection.Version}
		for _, table := range server.tables {
			parts = append(parts, table.digest, serversOf[table.jobID])
		}
		server.digest = digestOf(parts...)
	}
	return servers, err
}

// serverName includes the account, because another account on the same server may be allowed to see other tables.
func serverName(connection spec.Connection) string {
	host, bastion := strings.ToLower(connection.Host), strings.ToLower(connection.SSH.Host)
	return fmt.Sprintf("%s@%s:%d %s", connection.User, host, connection.Port, bastion)
}

func followTable(stream models.Stream, named spec.TableName, connection spec.Connection) followedTable {
	wanted := source.Subscribe(stream.Job.Spec, named, connection)
	digest := digestOf(stream.JobID, stream.CreatedAt.UnixMicro(), named, wanted.Table, wanted.Key, wanted.Rules.Digest(""))
	return followedTable{Subscription: wanted, jobID: stream.JobID, named: named, digest: digest}
}
