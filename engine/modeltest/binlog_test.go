package modeltest

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	engineSource "github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/internal/binlogtest"
)

// mysqlRow is a row as it is written to one of the source's tables.
type mysqlRow struct {
	Table  string
	Values []any
}

// following is the state of a history whose job has followed the binlog.
type following struct {
	reader *binlogtest.Reader
	// subscription is what the reader was asked for. The runner starts another when that changes.
	subscription string
	// written is what the source's tables hold, if this history has filled them.
	written []mysqlRow
	// unlogged has the next write reach the source but not its log, as on a server that takes over.
	unlogged bool
}

func (h *history) mayFollowLog(job spec.Job) bool {
	job.Changes = spec.Binlog
	return h.source.store == inMySQL && job.Validate() == nil
}

// writeChanges touches only the rows that differ, so that the log names no others.
func (h *history) writeChanges(rows []mysqlRow, columns []string) {
	text := func(row mysqlRow) string {
		encoded, _ := json.Marshal(row)
		return string(encoded)
	}
	statements := "SET sql_mode = '', binlog_row_image = " + []string{"FULL", "FULL", "MINIMAL"}[h.runs%3] + "; "
	if h.unlogged {
		statements += "SET sql_log_bin = 0; "
	}
	statements += "BEGIN; "
	var values []any
	added := slices.Clone(rows)
	for _, old := range h.written {
		if at := slices.IndexFunc(added, func(row mysqlRow) bool { return text(row) == text(old) }); at >= 0 {
			added = slices.Delete(added, at, at+1)
			continue
		}
		statements += "DELETE FROM " + old.Table + " WHERE `" + strings.Join(columns, "` <=> ? AND `") + "` <=> ? LIMIT 1; "
		values = append(values, old.Values...)
	}
	for _, row := range added {
		statements += "INSERT INTO " + row.Table + " VALUES (?" + strings.Repeat(", ?", len(columns)-1) + "); "
		values = append(values, row.Values...)
	}
	h.lane.mysql.Exec(h.t, statements+"COMMIT; SET sql_log_bin = 1", values...)
	h.unlogged = false
}

// disturbLog never gives a run cause to refuse.
func (h *history) disturbLog() {
	switch h.random.IntN(4) {
	case 0:
		h.say("kill the binlog's reader")
		h.reader.Stop()
	case 1:
		h.say("fail over to another server")
		h.reader.FailOver()
		h.unlogged = true
	case 2:
		h.say("swap an empty table in, as an online schema change does, and fill it")
		h.lane.mysql.Exec(h.t, "CREATE TABLE _t0_new LIKE t0; RENAME TABLE t0 TO _t0_old, _t0_new TO t0; DROP TABLE _t0_old")
		h.written = slices.DeleteFunc(h.written, func(row mysqlRow) bool { return row.Table == "t0" })
	default:
		h.lane.mysql.Exec(h.t, "FLUSH LOGS")
	}
}

// keepStreaming makes the runs between two rounds, in which only rows change.
func (h *history) keepStreaming() {
	for h.reader != nil && h.chance(60) {
		h.now, h.unchangedSinceRun = h.now.Add(3*time.Minute), false
		for range 1 + h.random.IntN(4) {
			h.changeRows()
		}
		h.runAndAnswer(engine.Request{Task: engine.Sync, ScheduledAt: h.now})
	}
}

// giveChanges does what the runner does: a scheduled run takes none, one by hand compares every row, and others read by key.
func (h *history) giveChanges(request *engine.Request) {
	if h.job.Changes == "" || !h.mayFollowLog(h.job) {
		h.stopFollowing()
		return
	}
	if wanted := describe(spec.Job{Source: h.job.Source, Key: h.job.Key}); wanted != h.subscription {
		h.stopFollowing()
		h.reader, h.subscription = &binlogtest.Reader{Connection: request.Source, Job: cloneJob(h.job)}, wanted
	}
	changes, err := h.reader.Waiting(h.t)
	require.NoError(h.t, err)
	switch {
	case request.Task != engine.Sync || request.Scheduled && h.chance(30):
	case h.chance(10):
		request.Changes, request.Scheduled = &engineSource.Changes{All: i18n.New("Comparing every row with what was loaded.")}, false
	default:
		request.Changes, request.Scheduled, request.ScheduledAt = changes, false, h.now
		h.say("the binlog names rows of %d tables. %s", len(changes.Tables), changes.All)
	}
}

func (h *history) stopFollowing() {
	if h.reader != nil {
		h.reader.Stop()
	}
	h.reader, h.subscription = nil, ""
}
