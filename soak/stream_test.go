package soak

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
)

// follower is an account of its own, since the binlog's reader keeps connections between runs.
const follower = "follower"

var liveJob = spec.Job{
	Name: "live", Mode: spec.Merge, Deletes: spec.RemoveDeleted, Changes: spec.Binlog, Latency: spec.MinLatency,
	Source: spec.Source{Connection: follower, Table: "orders"}, Target: spec.Target{Connection: "warehouse", Table: "live", Delta: true},
}

func (s *shop) followerConnection() spec.Connection {
	connection := s.connection()
	connection.Name, connection.User = follower, follower
	s.Exec(s.t, fmt.Sprintf(`CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT SELECT ON shop.* TO %[1]s;
		GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %[1]s`, follower, connection.Password))
	return connection
}

// whileQuiet runs statements between two of the application's writes.
func (s *shop) whileQuiet(statements string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.DB.Exec(statements)
	return err
}

// unloggedChange is to the order with the least id, so that there is always one.
const unloggedChange = "SET sql_log_bin = 0; UPDATE orders SET version = version + 1, " + stamp + " ORDER BY id LIMIT 1; SET sql_log_bin = 1; "

func (s *shop) alter() error {
	return s.whileQuiet(unloggedChange + fmt.Sprintf("ALTER TABLE orders COMMENT '%d'", time.Now().UnixNano()))
}

// swap replaces the table as gh-ost does. The new one must not give out the id of a deleted order again.
func (s *shop) swap() error {
	s.swaps++
	return s.whileQuiet(unloggedChange + fmt.Sprintf(`CREATE TABLE _orders_gho LIKE orders; INSERT INTO _orders_gho SELECT * FROM orders;
		ALTER TABLE _orders_gho AUTO_INCREMENT = %d; RENAME TABLE orders TO _orders_del, _orders_gho TO orders; DROP TABLE _orders_del`,
		s.swaps*1_000_000))
}

// failOver makes the server pass for another, which has a change that the last one never logged.
func (s *shop) failOver() error {
	defer s.proxy.CutAll()
	return s.whileQuiet(unloggedChange + "SET GLOBAL server_id = @@server_id + 1; FLUSH LOGS")
}

// awaitStream returns once the live job has loaded every change up to a time. To pause and resume a stream spares it the
// wait for its turn.
func (s *soak) awaitStream(through time.Time) {
	var nudged time.Time
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		var stream app.Stream
		require.NoError(s.t, json.Unmarshal(s.server.get(api.Prefix+"/jobs/live/stream"), &stream))
		if stream.State != app.StreamPaused && stream.LoadedThrough != nil && stream.LoadedThrough.After(through) {
			return
		}
		require.False(s.t, s.t.Failed() || time.Since(began) > patience, "the stream did not catch up: %+v", stream)
		if time.Since(nudged) > spell || stream.State == app.StreamPaused {
			_ = s.server.post("/jobs/live/pause", struct{}{})
			_ = s.server.post("/jobs/live/resume", struct{}{})
			nudged = time.Now()
		}
	}
}

// endStream leaves the server idle.
func (s *soak) endStream() {
	require.NoError(s.t, s.server.post("/jobs/live/pause", struct{}{}))
	require.Eventually(s.t, func() bool {
		var running app.Page[api.Run]
		return json.Unmarshal(s.server.get(api.Prefix+"/runs?job=live&status=running"), &running) == nil && len(running.Items) == 0
	}, patience, 100*time.Millisecond)
}
