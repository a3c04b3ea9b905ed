package binlog_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/binlogtest"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
)

var (
	started   *mysqltest.Server
	databases atomic.Int64
	// shared has GTIDs. The tests that need a server without them start their own.
	shared = sync.OnceValues(func() (_ *mysqltest.Server, err error) {
		flags := []string{"--loose-gtid-mode=ON", "--loose-enforce-gtid-consistency=ON"}
		started, err = mysqltest.Start(mysqltest.Options{Flags: append(flags, mysqltest.BinlogFlags...)})
		return started, err
	})
)

func TestMain(m *testing.M) {
	m.Run()
	if started != nil {
		started.Stop()
	}
}

func sharedServer(t *testing.T) *mysqltest.Server {
	server, err := shared()
	require.NoError(t, err)
	return server
}

// stream is a test job that follows the binlog, and copies the table t into ods.
type stream struct {
	*testing.T
	*mysqltest.Database
	project *odpstest.Project
	reader  *binlogtest.Reader
	request engine.Request
	last    engine.Result
}

func newStream(t *testing.T, server *mysqltest.Server, setup string) *stream {
	database, err := server.Database(fmt.Sprint("db", databases.Add(1)))
	require.NoError(t, err)
	t.Cleanup(func() { _ = database.DB.Close() })
	database.AllowBinlog(t)
	database.Exec(t, setup)
	s := &stream{T: t, Database: database, project: odpstest.New(t)}
	s.request = engine.Request{
		Source: database.Connection("UTC"), Target: s.project.Connection(), IndexDir: t.TempDir(), MaskKey: []byte("key"),
		Job: spec.Job{
			Name: "t", Mode: spec.Merge, Deletes: spec.RemoveDeleted, Changes: spec.Binlog,
			Source: spec.Source{Connection: database.Name, Table: "t"}, Target: spec.Target{Connection: "warehouse", Table: "ods"},
		},
	}
	return s
}

// sync runs the job if the binlog shows changes, and returns what that run read, such as "all".
func (s *stream) sync() string {
	s.Helper()
	if s.reader == nil {
		s.reader = &binlogtest.Reader{Connection: s.request.Source, Job: s.request.Job}
		s.Cleanup(s.reader.Stop)
	}
	changes, err := s.reader.Waiting(s.T)
	require.NoError(s, err)
	if changes.All.IsZero() && len(changes.Tables) == 0 {
		return "nothing"
	}
	s.Log(changes.All)
	request := s.request
	request.Changes = changes
	result, err := engine.Run(s.Context(), request)
	require.NoError(s, err)
	s.reader.Loaded()
	s.request.State, s.last = result.State, result
	if result.ComparedInFull {
		return "all"
	}
	return strconv.FormatInt(result.Read, 10)
}

func (s *stream) verify() {
	s.Helper()
	request := s.request
	request.Task, request.ScheduledAt = engine.Verify, time.Now().Add(24*time.Hour)
	_, err := engine.Run(s.Context(), request)
	require.NoError(s, err)
}

func (s *stream) rows(columns string) []string {
	rows := []string{}
	for _, row := range s.project.Query(s.T, "SELECT "+columns+" FROM ods") {
		rows = append(rows, strings.Join(row, " "))
	}
	slices.Sort(rows)
	return rows
}

// session runs statements on a new connection, and returns once the server has closed that connection.
func (s *stream) session(statements string) {
	s.Helper()
	own, err := s.Server.Database(s.request.Source.Database)
	require.NoError(s, err)
	var id int
	require.NoError(s, own.DB.QueryRow("SELECT CONNECTION_ID()").Scan(&id))
	own.Exec(s.T, strings.ReplaceAll(statements, "{db}", own.Name))
	require.NoError(s, own.DB.Close())
	for open := 1; open > 0; time.Sleep(time.Millisecond) {
		require.NoError(s, s.DB.QueryRow("SELECT count(*) FROM information_schema.processlist WHERE id = ?", id).Scan(&open))
	}
}

type testCase struct {
	Only           mysqltest.Flavor
	Alone          bool
	Job            yaml.Node
	Setup, Columns string
	Steps          []struct {
		Restart    bool
		SQL, Reads string
		Rows       []string
	}
}

func TestCases(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.yaml")
	require.NoError(t, err)
	var cases map[string]testCase
	require.NoError(t, yaml.Unmarshal(text, &cases))
	server := sharedServer(t)
	for name, c := range cases {
		if c.Only == "" || c.Only == server.Flavor {
			t.Run(name, func(t *testing.T) { c.play(t, server) })
		}
	}
}

func (c testCase) play(t *testing.T, server *mysqltest.Server) {
	if !c.Alone {
		t.Parallel()
	}
	s := newStream(t, server, c.Setup)
	if !c.Job.IsZero() {
		require.NoError(t, c.Job.Decode(&s.request.Job))
	}
	require.Equal(t, "all", s.sync())
	for _, step := range c.Steps {
		if step.Restart {
			s.reader.Stop()
		}
		s.session(step.SQL)
		require.Equal(t, step.Reads, s.sync(), step.SQL)
		if step.Rows == nil {
			s.verify()
		} else if c.Columns == "" {
			require.Equal(t, step.Rows, s.rows("*"), step.SQL)
		} else {
			require.Equal(t, step.Rows, s.rows(c.Columns), step.SQL)
		}
	}
	s.verify()
}
