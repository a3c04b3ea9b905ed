package modeltest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// A history has this many rounds of changes, each followed by a run and by the runs that answer its questions.
const rounds = 5

// history is the life of one job, all drawn from one seed.
type history struct {
	t      *testing.T
	lane   *lane
	tally  *tally
	seed   uint64
	random *rand.Rand
	dir    string
	story  story
	now    time.Time
	runs   int
	// dates has the business date of each run so far.
	dates []string
	theme theme

	source *source
	// files has the text of the source's files, by path.
	files map[string]string
	// insertsOnly makes the application mostly add rows, as it does where a person has chosen window or append.
	insertsOnly  bool
	sourceBackup []record
	targets      map[string]*target

	job       spec.Job
	approvals plan.Approvals
	tuning    engine.Tuning
	state     []byte
	backup    *backup
	indexDir  string
	crashed   bool
	// reachedSuccess is set if the last run ended well, even if it crashed while that was stored.
	reachedSuccess bool
	// peerIsDown is set for a run whose second connection leads to no server.
	peerIsDown bool

	following
	facts
}

// facts is what the oracle needs to know of the past, beyond the rows of the source and of the target.
type facts struct {
	// greenJob is the job as it last succeeded.
	greenJob spec.Job
	// disturbed is set if anything but an edit, since the last success, gives a run cause to refuse.
	disturbed, columnsChanged bool
	// unchangedSinceRun is set until anything happens. equal is set if the last run left nothing for Verify to find.
	unchangedSinceRun, equal bool
	// asked is the code of the last run's question.
	asked string
	// filesEdited is set once a file has changed other than by growing.
	filesEdited bool
	// restored is set once MaxSync's backup has been restored, and justRestored from then until a run succeeds.
	restored, justRestored bool
	// everEdited is set once an edit may have changed which rows the job loads.
	everEdited bool
	// unstamped has the serials of the rows that changed without a new update time since all rows were compared.
	unstamped  map[int]bool
	lastInFull time.Time
	// scheduledDates are the business dates that have had a scheduled run succeed.
	scheduledDates map[string]bool
	// loadedUntil is the end of the latest date that a window has loaded since it was last edited.
	loadedUntil time.Time
	// everCopied has the ids of the columns that any target has had.
	everCopied map[string]bool
}

func newHistory(t *testing.T, l *lane, seed uint64, counted *tally) *history {
	h := &history{
		t: t, lane: l, tally: counted, seed: seed, random: rand.New(rand.NewPCG(seed, 1)), dir: t.TempDir(),
		now: time.Date(2024, 2, 28, 2, 30, 0, 0, shanghai), targets: map[string]*target{}, state: []byte("{}"),
	}
	h.facts = facts{
		unstamped: map[int]bool{}, scheduledDates: map[string]bool{}, everCopied: map[string]bool{},
		lastInFull: h.now,
	}
	h.indexDir = filepath.Join(h.dir, "index0")
	h.tuning = engine.Tuning{RetryDelay: time.Millisecond, PartitionsPerStatement: pick(h, 0, 0, 2)}
	return h
}

func pick[T any](h *history, choices ...T) T { return choices[h.random.IntN(len(choices))] }

func (h *history) chance(percent int) bool { return h.random.IntN(100) < percent }

func (h *history) play() {
	defer h.dropTables()
	defer h.stopFollowing()
	h.drawTheme()
	h.drawSource()
	h.drawJob()
	request := h.drawRequest()
	h.runAndAnswer(request)
	for range rounds {
		h.takeBackups()
		if h.chance(12) {
			// The same date again, with nothing changed.
			request.Task = pick(h, engine.Sync, engine.Verify)
			h.runAndAnswer(request)
			continue
		}
		h.unchangedSinceRun = false
		h.now = h.now.Add(pick(h, time.Hour, 2*time.Hour, 24*time.Hour, 24*time.Hour, 24*time.Hour, 72*time.Hour))
		for range h.random.IntN(5) {
			h.changeRows()
		}
		disturbances := pick(h, 0, 1, 1, 1, 2)
		if h.theme.happen != nil && h.chance(65) {
			h.theme.happen(h)
			h.unchangedSinceRun = false
			disturbances /= 2
		}
		for range disturbances {
			h.disturb()
		}
		if h.reader != nil && h.chance(30) {
			h.disturbLog()
		}
		request = h.drawRequest()
		// MongoDB's driver would wait many seconds for the server to come back.
		if len(h.job.Source.Connections()) > 1 && h.source.store == inMySQL && request.Task == engine.Sync && h.chance(25) {
			h.say("the server of %s is down", peerConnection)
			h.peerIsDown, h.disturbed = true, true
			if err := h.run(request); err == nil {
				h.fail("the run succeeded without one of its servers")
			}
			h.peerIsDown = false
		}
		h.runAndAnswer(request)
		h.keepStreaming()
	}
}

func (h *history) disturb() {
	h.unchangedSinceRun = false
	switch roll := h.random.IntN(100); {
	case roll < 7:
		h.changeIdentity()
	case roll < 42:
		h.edit()
	case roll < 56:
		h.changeColumns()
	case roll < 76:
		h.writeAsAStranger()
	case roll < 83:
		h.restoreSource()
	case roll < 90:
		h.restoreBackup()
	default:
		h.harmIndex()
	}
}

func (h *history) drawRequest() engine.Request {
	request := engine.Request{Task: engine.Sync}
	if h.runs > 0 && h.chance(15) {
		request.Task = pick(h, engine.Verify, engine.Repair, engine.Rebuild)
	}
	year, month, day := h.now.In(h.zone()).Date()
	today := time.Date(year, month, day, 0, 0, 0, 0, h.zone())
	request.ScheduledAt = today.AddDate(0, 0, pick(h, 0, 0, 0, 0, 0, -1, -2, 1))
	if request.Task == engine.Sync && h.chance(50) {
		request.Scheduled, request.ScheduledAt = true, h.now.Truncate(time.Hour)
	}
	if h.chance(8) {
		// Agreeing to a loss that nobody has named must not count.
		request.Agreed = []string{pick(h, engine.AcceptLoss, engine.OverwriteExisting)}
	}
	if noon := request.ScheduledAt.Add(-time.Duration(12+request.ScheduledAt.Hour()) * time.Hour); h.filtersByDate() && noon.Before(h.now) {
		for _, table := range sourceTables {
			h.insert(table, noon)
		}
	}
	return request
}

// runDate runs a business date by hand.
func (h *history) runDate(date string) {
	day, err := time.ParseInLocation(dateLayout, date, h.zone())
	require.NoError(h.t, err)
	h.runAndAnswer(engine.Request{Task: engine.Sync, ScheduledAt: day.AddDate(0, 0, 1)})
}

// runAndAnswer runs the job, and then does what a person or the runner might do about a failure.
func (h *history) runAndAnswer(request engine.Request) {
	for range 4 {
		err := h.run(request)
		hasRejects := fault.Is(err, fault.Data) && (h.source.fractions || h.source.lacksKeys) && request.Task == engine.Sync
		switch {
		case err == nil:
			return
		case failedCheck(err) || misfitCheck(err):
			h.answerCheck(&request, err)
		case h.crashed:
			if h.chance(50) {
				return
			}
		case h.asked == plan.ColumnGone:
			h.decide()
			h.unchangedSinceRun = false
		case h.asked != "" && h.chance(70):
			request.Agreed = union(request.Agreed, []string{h.asked})
			if h.chance(15) {
				// The answer must not cover what comes to be at stake after the question.
				h.unchangedSinceRun = false
				h.writeAsAStranger()
			}
		case h.edited() && h.chance(80):
			h.say("take the edits back")
			h.setJob(cloneJob(h.greenJob))
			h.unchangedSinceRun, request.Agreed = false, nil
		case hasRejects && h.chance(50):
			_ = h.run(engine.Request{Task: engine.Rebuild, ScheduledAt: request.ScheduledAt}) // it is judged like any run
		case hasRejects:
			h.correctRows()
		default:
			return
		}
	}
}

var errCrash = errors.New("crashed")

// complete writes the source, and fills in a request as the runner does.
func (h *history) complete(request engine.Request) engine.Request {
	h.runs++
	h.lane.tick()
	request.Job, request.Approvals, request.Tuning = cloneJob(h.job), h.approvals, h.tuning
	request.Source, request.Target = h.writeSource(), h.lane.warehouse
	request.Target.Name = h.job.Target.Connection
	request.MaskKey, request.WorkDir, request.Now = []byte(maskKey), h.dir, func() time.Time { return h.now }
	request.IndexDir = h.indexDir
	require.NoError(h.t, json.Unmarshal(h.state, &request.State))
	if *trace {
		request.Observer = &h.story
	}
	return request
}

// execute calls the engine, perhaps with a crash.
func (h *history) execute(request engine.Request) (engine.Result, error) {
	ctx, cancel := context.WithCancel(h.t.Context())
	defer cancel()
	request.Save = h.saveOrCrash(cancel)
	result, err := engine.Run(ctx, request)
	if h.reachedSuccess = err == nil; !result.MustStore {
		return result, err
	}
	// A crash may come just before or just after the outcome is stored.
	return result, cmp.Or(request.Save(ctx, result.State), err)
}

// run makes a run, and judges what it did.
func (h *history) run(request engine.Request) error {
	request = h.complete(request)
	h.giveChanges(&request)
	r := &run{history: h, request: request}
	h.dates = append(h.dates, r.date())
	if r.agreed(engine.AcceptLoss) {
		h.target().changeOrigins(func(o *origin) { o.released = o.released || o.named })
	}
	h.say("RUN %s for %s at %s, scheduled %t, agreed %v",
		request.Task, r.date(), h.now.Format(time.DateTime), request.Scheduled, request.Agreed)

	for _, c := range h.source.present() {
		c.followed = c.followed || c.held && r.followsNewColumns()
	}

	var err error
	if r.result, err = h.execute(request); h.reachedSuccess {
		defer func() { h.scheduledDates[r.date()] = h.scheduledDates[r.date()] || request.Scheduled }()
	}
	if err == nil && !h.crashed && request.Changes != nil {
		h.reader.Loaded()
		h.tally.add(fmt.Sprintf("succeeded: %s by the binlog, comparing all rows: %t", r.mode(), r.result.ComparedInFull))
	}
	ending := "succeeded"
	if h.crashed {
		ending = "crashed"
	} else if err != nil {
		ending = "refused: " + cmp.Or(fault.From(err).Code, string(fault.From(err).Kind))
	}
	h.say("  %s; %v; read %d, wrote %d", ending, err, r.result.Read, r.result.Written)
	h.tally.add("runs")
	h.tally.add(ending)
	if err == nil {
		h.tally.add(fmt.Sprintf("succeeded: %s from %s", r.mode(), h.source.store))
	}
	r.judge(err)
	if *trace {
		h.say("  target:%v", h.target().rows)
	}
	return err
}

// story is a history in words.
type story struct {
	mu    sync.Mutex
	lines []string
}

func (s *story) add(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines = append(s.lines, line)
}

func (s *story) Log(_ engine.Level, message i18n.Text) { s.add("    | " + message.String()) }
func (s *story) Step(name i18n.Text)                   { s.add("    | step " + name.String()) }
func (s *story) Statement(statement engine.Statement)  { s.add("    | " + statement.SQL) }
func (s *story) Reject(reject engine.Reject)           { s.add(fmt.Sprint("    | rejected ", reject)) }
func (s *story) Progress(engine.Progress)              {}

func (h *history) say(format string, args ...any) { h.story.add(fmt.Sprintf(format, args...)) }

func (h *history) fail(format string, args ...any) {
	lines := slices.Concat(h.story.lines, []string{"the target before that run:" + h.target().rows.String()})
	h.t.Fatalf("seed %d: %s\n\n%s", h.seed, fmt.Sprintf(format, args...), strings.Join(lines, "\n"))
}
