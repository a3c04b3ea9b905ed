package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox/internal/catalog"
	"github.com/maxsync/maxsync/demo/sandbox/internal/refusal"
	"github.com/maxsync/maxsync/demo/sandbox/internal/warehouse"
)

// The statuses of an instance's SQL task.
const (
	running   = "Running"
	succeeded = "Success"
	failed    = "Failed"
	cancelled = "Cancelled"
)

const (
	instanceNote = "instance/"
	// quickJob is how long the request that submits a job waits for the job to end. A client then need not poll for a quick job.
	quickJob = 250 * time.Millisecond
)

// instanceState is the part of an instance that survives a restart.
type instanceState struct {
	ID, Task, SQL   string
	Priority        int
	Status, Failure string
	Started, Ended  time.Time
	warehouse.Outcome
}

type instance struct {
	instanceState // guarded by Server.mu
	cancel        context.CancelFunc
	done          chan struct{}
}

type sqlTask struct {
	Name, Query string
	Config      []property `xml:"Config>Property"`
}

func endedInstance() *instance {
	job := &instance{cancel: func() {}, done: make(chan struct{})}
	close(job.done)
	return job
}

// failIfRunning marks an instance as failed if the sandbox was killed while the instance ran. Such an instance has changed nothing,
// because success is saved in the same transaction as the changes.
func (state *instanceState) failIfRunning(now time.Time) {
	if state.Status == running {
		state.Status, state.Ended = failed, now
		state.Failure = refusal.SQL(refusal.Internal, "the service restarted while the job ran").Message
	}
}

// hints adds the task's own settings to the project's settings. The task's settings take precedence.
func (task sqlTask) hints(hints map[string]string) (map[string]string, error) {
	var settings map[string]any
	for _, p := range task.Config {
		if p.Name == "settings" && json.Unmarshal([]byte(p.Value), &settings) != nil {
			return nil, refusal.Bad("InvalidArgument", "The task's settings are not a JSON object.")
		}
	}
	for key, setting := range settings {
		hints[key] = fmt.Sprint(setting)
	}
	return hints, nil
}

type jobRequest struct {
	Priority int       `xml:"Job>Priority"`
	GUID     string    `xml:"Job>Guid"`
	Tasks    []sqlTask `xml:"Job>Tasks>SQL"`
}

func (s *Server) createInstance(c call) error {
	var request jobRequest
	if err := cmp.Or(c.readXML(&request), s.allow("CreateInstance", catalog.Name{Schema: catalog.DefaultSchema})); err != nil {
		return err
	}
	if len(request.Tasks) != 1 {
		return refusal.Bad("InvalidArgument", "The sandbox runs jobs of exactly one SQL task.")
	}
	job, err := s.submitOnce(request, c.byOwner())
	if err != nil {
		return err
	}
	select {
	case <-job.done:
	case <-time.After(quickJob):
	}
	c.reply.Header().Set("Location", "http://"+c.Host+c.URL.Path+"/"+s.snapshot(job).ID)
	c.reply.WriteHeader(http.StatusCreated)
	return nil
}

// submitOnce submits a job. If a job with the same Guid was submitted before, it returns that job's instance.
func (s *Server) submitOnce(request jobRequest, byOwner bool) (*instance, error) {
	if request.GUID == "" {
		return s.submit(request, byOwner)
	}
	once, _ := s.byGUID.LoadOrStore(request.GUID, sync.OnceValues(func() (*instance, error) { return s.submit(request, byOwner) }))
	return once.(func() (*instance, error))()
}

func (s *Server) submit(request jobRequest, byOwner bool) (*instance, error) {
	task := request.Tasks[0]
	hints, err := task.hints(s.config.Profile.settings())
	if err != nil {
		return nil, err
	}
	if s.config.OnStatement != nil {
		s.config.OnStatement(task.Query)
	}
	state := instanceState{
		ID: s.newID(), Task: task.Name, SQL: task.Query, Priority: request.Priority, Status: running, Started: s.config.Now(),
	}
	if err := s.save(instanceNote+state.ID, state); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.ctx)
	job := &instance{instanceState: state, cancel: cancel, done: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instances[state.ID] = job
	delay, failure := s.injectedFault(byOwner)
	s.busy.Go(func() {
		defer close(job.done)
		defer cancel()
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
		s.finish(job, s.execute(ctx, state, hints, failure))
	})
	return job, nil
}

// execute runs a job, saves the instance's final state, and returns that state.
func (s *Server) execute(ctx context.Context, state instanceState, hints map[string]string, failure error) instanceState {
	success := state
	err := withoutPanic(func() error {
		if failure != nil {
			return failure
		}
		return s.warehouse.Run(ctx, warehouse.Job{
			SQL: state.SQL, Hints: hints,
			Output: func() (io.WriteCloser, error) { return os.Create(s.resultFile(state.ID)) },
			Finish: func(tx *warehouse.Tx, outcome warehouse.Outcome) {
				success.Status, success.Ended, success.Outcome = succeeded, s.config.Now(), outcome
				tx.Note(instanceNote+state.ID, success)
			},
		})
	})
	refused := refusal.SQL(refusal.Internal, "%v", err)
	errors.As(err, &refused)
	switch state.Ended = s.config.Now(); {
	case err == nil:
		return success
	case s.ctx.Err() != nil:
		state.failIfRunning(state.Ended)
	case ctx.Err() != nil:
		state.Status = cancelled
	default:
		state.Status, state.Failure = failed, refused.Message
	}
	if err := s.save(instanceNote+state.ID, state); err != nil {
		slog.Error("sandbox: save an instance", "id", state.ID, "error", err)
	}
	return state
}

// withoutPanic turns a panic into an error, so that a bug in the sandbox fails one job and does not end the process.
func withoutPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

func (s *Server) finish(job *instance, state instanceState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job.instanceState = state
	s.stats.Statements = append(s.stats.Statements, Statement{
		Instance: state.ID, SQL: state.SQL, Priority: state.Priority, Status: state.Status, Reads: state.Reads, Writes: state.Writes,
	})
}

func (s *Server) resultFile(id string) string { return filepath.Join(s.files, id+".result") }

func (s *Server) snapshot(job *instance) instanceState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return job.instanceState
}

func (s *Server) instance(c call) (*instance, instanceState, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job := s.instances[c.PathValue("instance")]
	if job == nil {
		return nil, instanceState{}, c.missing("NoSuchInstance", "Instance not found - '%s'.", c.PathValue("instance"))
	}
	return job, job.instanceState, nil
}

type instanceXML struct {
	XMLName                                 xml.Name `xml:"Instance"`
	Name, Owner, StartTime, EndTime, Status string
}

func (state *instanceState) describe() instanceXML {
	described := instanceXML{
		Name: state.ID, Owner: owner, StartTime: httpTime(state.Started), EndTime: httpTime(state.Ended), Status: "Terminated",
	}
	if state.Status == running {
		described.Status = running
	}
	return described
}

func (s *Server) getInstance(c call) error {
	_, state, err := s.instance(c)
	if err != nil {
		return err
	}
	c.setTimes(map[string]time.Time{"x-odps-start-time": state.Started, "x-odps-end-time": state.Ended})
	return c.xml(state.describe())
}

func (s *Server) listInstances(c call) error {
	from, to := int64(0), int64(1<<62)
	// If the range leaves out a bound, that end of the range stays open.
	_, _ = fmt.Sscanf(c.query.Get("daterange"), "%d:%d", &from, &to)
	var all []instanceXML
	s.mu.Lock()
	for _, job := range s.instances {
		described, started := job.describe(), job.Started.Unix()
		if started >= from && started < to && strings.EqualFold(described.Status, cmp.Or(c.query.Get("status"), described.Status)) {
			all = append(all, described)
		}
	}
	s.mu.Unlock()
	slices.SortFunc(all, func(a, b instanceXML) int { return strings.Compare(a.Name, b.Name) })
	instances, end := page(c, all, func(i instanceXML) string { return i.Name })
	return c.xml(struct {
		XMLName   xml.Name `xml:"Instances"`
		Instances []instanceXML
		pageEnd
	}{Instances: instances, pageEnd: end})
}

func (s *Server) cancelInstance(c call) error {
	var request struct{ Status string }
	job, state, err := s.instance(c)
	switch err := cmp.Or(err, c.readXML(&request)); {
	case err != nil:
		return err
	case request.Status != "Terminated":
		return refusal.Bad("InvalidArgument", "An instance can only be set to Terminated.")
	case state.Status != running:
		return refusal.New(http.StatusConflict, "InvalidStateSetting", "The instance has already terminated.")
	}
	job.cancel()
	<-job.done
	return nil
}
