package modeltest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/source/eventlog"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/intake"
)

// An intake keeps no rows to compare with, so its histories have a model of their own: each event that was
// acknowledged is in the target or among the rejected events, once, after a run that succeeds, and never twice.
type pushHistory struct {
	*history
	connection spec.Connection
	// servers share one spool, as several processes do.
	servers []*eventlog.Spool
	events  []pushed
	batches []pushedBatch
	// periods are all that the job has partitioned by. partialJob is the job as it was at a crash between commits,
	// until a run succeeds.
	periods    []spec.Period
	partialJob *spec.Job
}

// pushed is an event, whose id is its index.
type pushed struct {
	tag   string
	at    time.Time
	isBad bool
}

type pushedBatch struct{ tag, key, body string }

func TestEachPushedEventArrivesOnceAfterAnyHistory(t *testing.T) {
	l := newLane(t)
	for n := range uint64(max(*histories/8, 1)) {
		t.Run(fmt.Sprint("seed=", *firstSeed+n), func(t *testing.T) {
			h := &pushHistory{history: newHistory(t, l, *firstSeed+n, nil)}
			h.random = rand.New(rand.NewPCG(h.seed, 2))
			h.play()
		})
	}
}

func (h *pushHistory) play() {
	defer h.dropTables()
	h.connection = spec.Connection{Name: "events", Type: spec.Intake, Spool: h.t.TempDir(), Protect: []string{"password"}}.WithDefaults()
	h.servers = []*eventlog.Spool{eventlog.Open(h.connection.Spool), eventlog.Open(h.connection.Spool)}
	// Each history has a table of its own, since the client paces the blocks of each.
	h.job = spec.Job{
		Name: "job", Mode: spec.Append, Target: spec.Target{Connection: "warehouse", Table: fmt.Sprint("ods_", h.seed)},
		Parallelism: pick(h.history, 1, 4),
		Source:      spec.Source{Connection: "events", Table: pick(h.history, "web.click", "web.*"), Exclude: []string{"phone"}},
		NewColumns:  pick(h.history, spec.HoldNewColumns, spec.FollowNewColumns),
	}
	if h.chance(85) {
		h.job.Created.Column = "at"
		h.setPeriod(pick(h.history, spec.Day, spec.Hour, spec.Minute))
	}
	for round := range 2 * rounds {
		for range h.random.IntN(4) {
			h.push()
		}
		h.disturb()
		h.run(round < 2*rounds-1)
	}
}

func (h *pushHistory) setPeriod(period spec.Period) {
	h.job.PartitionBy.Period, h.periods = period, append(h.periods, period)
}

func (h *pushHistory) push() {
	batch := pushedBatch{tag: pick(h.history, "web.click", "web.click", "web.view", "other"), key: fmt.Sprint(len(h.batches))}
	for i := range 1 + h.random.IntN(pick(h.history, 4, 4, 30)) {
		event := pushed{tag: batch.tag, at: h.now.Add(time.Duration(h.random.IntN(40)) * 97 * time.Minute), isBad: i > 0 && h.chance(10)}
		more := pick(h.history, "", "", `,"phone":"marker"`, `,"password":"marker"`, fmt.Sprintf(`,"new%d":1`, h.random.IntN(3)))
		if event.isBad {
			more += `,"id":0`
		}
		batch.body += fmt.Sprintf("{\"id\":%d,\"at\":%q%s}\n", len(h.events), event.at.Format(time.RFC3339), more)
		h.events = append(h.events, event)
	}
	h.batches = append(h.batches, batch)
	h.send(batch, false)
}

func (h *pushHistory) send(batch pushedBatch, isRepeat bool) {
	h.say("push batch %s to %s, again: %t\n%s", batch.key, batch.tag, isRepeat, batch.body)
	inlet := intake.Inlet{Connection: h.connection, Store: pick(h.history, h.servers...)}
	post := intake.Post{Tag: batch.tag, IdempotencyKey: batch.key, Body: strings.NewReader(batch.body)}
	receipt, err := inlet.Receive(h.t.Context(), post)
	require.NoError(h.t, err)
	require.Equal(h.t, isRepeat, receipt.Repeated)
}

func (h *pushHistory) disturb() {
	switch roll := h.random.IntN(100); {
	case roll < 15 && len(h.batches) > 0:
		h.send(pick(h.history, h.batches...), true)
	case roll < 25:
		h.say("a server restarts")
		h.servers[0] = eventlog.Open(h.connection.Spool)
	case roll < 45 || h.partialJob != nil && roll < 70:
		h.say("two days pass, and every upload expires")
		h.lane.secondsAhead.Add(48 * 3600)
	case roll < 75:
		approval := plan.Decision{Column: fmt.Sprint("new", h.random.IntN(3)), Action: plan.Approve}
		h.approvals.Decisions = append(h.approvals.Decisions, approval)
	case roll < 85:
		h.say("the job reads every web tag")
		h.job.Source.Table = "web.*"
	case h.job.Created.Column != "":
		h.setPeriod(pick(h.history, spec.Day, spec.Hour, spec.Minute))
		h.say("the period is now %s", h.job.PartitionBy.Period)
	}
}

// commitCrash ends a run just before one of its commits.
type commitCrash struct {
	*story
	left  int
	crash func()
}

func (c *commitCrash) Log(level engine.Level, message i18n.Text) {
	if c.story.Log(level, message); strings.Contains(message.String(), ", from upload ") {
		if c.left--; c.left == 0 {
			c.crash()
		}
	}
}

func (h *pushHistory) run(mayCrash bool) {
	h.lane.tick()
	h.now = h.now.Add(time.Minute)
	ctx, cancel := context.WithCancel(h.t.Context())
	defer cancel()
	request := engine.Request{
		Task: engine.Stream, Job: cloneJob(h.job), Source: h.connection, Target: h.lane.warehouse, Approvals: h.approvals, Tuning: h.tuning,
		ScheduledAt: h.now, WorkDir: h.dir, Observer: &h.story, Save: h.saveOrCrash(cancel),
	}
	if !mayCrash {
		request.Save = func(_ context.Context, state engine.State) (err error) {
			h.state, err = json.Marshal(state)
			return err
		}
	} else if h.chance(35) {
		request.Observer = &commitCrash{&h.story, 1 + h.random.IntN(4), func() {
			h.crashed, h.partialJob = true, new(cloneJob(h.job))
			cancel()
		}}
	}
	require.NoError(h.t, json.Unmarshal(h.state, &request.State))
	result, err := engine.Run(ctx, request)
	if result.MustStore {
		err = cmp.Or(request.Save(ctx, result.State), err)
	}
	h.say("RUN: crashed %t; %v; wrote %d", h.crashed, err, result.Written)
	h.judge(err == nil)
	h.sweep()
	switch {
	case err == nil:
		h.partialJob = nil
	case h.crashed:
	case h.partialJob != nil && fault.Is(err, fault.Invalid) && strings.Contains(err.Error(), "Change them back"):
		h.job = cloneJob(*h.partialJob)
		h.run(mayCrash)
	default:
		h.fail("a run refused for no reason: %v", err)
	}
}

// sweep deletes what the stored state says is loaded, as the server does.
func (h *pushHistory) sweep() {
	var state engine.State
	require.NoError(h.t, json.Unmarshal(h.state, &state))
	for _, path := range slices.Sorted(maps.Keys(state.LoadedSegments())) {
		if tag, name, _ := strings.Cut(path, "/"); h.chance(70) {
			require.NoError(h.t, h.servers[0].Delete(eventlog.Segment{Tag: tag, Name: name}))
		}
	}
}

func (h *pushHistory) judge(isGreen bool) {
	found := make([]int, len(h.events))
	for _, row := range h.readRows() {
		var id int
		_, _ = fmt.Sscan(row["id"], &id)
		event := h.events[id]
		wall := (&value.Clock{Zone: shanghai}).Wall(event.at.Unix())
		isPlaced := len(h.periods) == 0 ||
			slices.ContainsFunc(h.periods, func(p spec.Period) bool { return plan.PartitionName(p, wall) == row["pt"] })
		if found[id]++; event.isBad || !isPlaced || strings.Contains(fmt.Sprint(row), "marker") {
			h.fail("the target must not hold %v", row)
		}
	}
	require.NoError(h.t, h.servers[0].Rejects().Each(h.t.Context(), h.job.Name, func(kept eventlog.Rejected) error {
		var id int
		_, _ = fmt.Sscanf(string(kept.Text), `{"id":%d`, &id)
		if found[id]++; !h.events[id].isBad || strings.Contains(string(kept.Text), "marker") {
			h.fail("%s must not be among the rejected events: %s", kept.Text, kept.Reason)
		}
		return nil
	}))
	for id, event := range h.events {
		isWanted := h.job.Source.WantsTag(event.tag)
		if found[id] > 1 || isGreen && isWanted && found[id] == 0 || event.tag == "other" && found[id] > 0 {
			h.fail("event %d of %s is there %d times", id, event.tag, found[id])
		}
	}
}

func (h *pushHistory) readRows() (rows []map[string]string) {
	if _, err := h.lane.client.Metadata.Table(h.t.Context(), h.job.Target.Table); fault.Is(err, fault.NotFound) {
		return nil
	}
	result, err := h.lane.client.Results.Open(h.t.Context(), h.sql("SELECT * FROM "+h.job.Target.Table))
	require.NoError(h.t, err)
	require.NoError(h.t, result.Read(h.t.Context(), 0, result.Rows, func(values []value.Value) error {
		row := map[string]string{}
		for i, cell := range values {
			row[result.Columns[i].Name] = cellText(result.Columns[i].Type, cell)
		}
		rows = append(rows, row)
		return nil
	}))
	return rows
}
