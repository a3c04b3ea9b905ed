package maxcompute

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
	"github.com/maxsync/maxsync/i18n"
)

// abandonTimeout limits the time spent stopping an instance after the caller has cancelled.
const abandonTimeout = 15 * time.Second

// Instances runs SQL statements, each of which is an instance in MaxCompute.
type Instances struct{ api *api }

type instanceReply struct {
	XMLName xml.Name `xml:"Instance"`
	Status  string
	Tasks   []taskReply `xml:"Tasks>Task"`
}

type taskReply struct {
	Name, Status string
	// ResultDescriptor is JSON with the types of a query's columns. Older services leave it out.
	ResultDescriptor string
	Result           struct {
		Transform string `xml:",attr"`
		Text      string `xml:",chardata"`
	}
}

func (s Instances) request(instanceID, flag string) request {
	return request{method: http.MethodGet, path: s.api.projectPath("instances", instanceID), query: query(flag, "")}
}

// Wait returns when an instance has ended, with nil only if it succeeded. If ctx ends first, it stops the instance.
func (s Instances) Wait(ctx context.Context, instanceID string) error {
	failure, err := s.Outcome(ctx, instanceID)
	return cmp.Or(err, failure)
}

// Outcome is like Wait, but separates the failure of the statement from an error that leaves its outcome unknown.
func (s Instances) Outcome(ctx context.Context, instanceID string) (failure, err error) {
	instance, err := s.watch(ctx, instanceID)
	if err != nil {
		return nil, err
	}
	for _, task := range instance.Tasks {
		switch strings.ToLower(task.Status) {
		case "success":
		case "failed":
			return s.failureOf(ctx, instanceID), nil
		default:
			return fault.New(fault.Conflict, "Instance %s was stopped in MaxCompute before it finished.", instanceID).WithCode(task.Status).
				WithFix("Ask the project's owner why, then run the job again."), nil
		}
	}
	return nil, nil //nolint:nilnil // both results are errors
}

// Ended reports whether an instance has ended, so that Wait would return immediately.
func (s Instances) Ended(ctx context.Context, instanceID string) (bool, error) {
	var instance instanceReply
	err := s.api.call(ctx, s.request(instanceID, "instancestatus"), decodeXML, &instance)
	return instance.terminated(), err
}

func (s Instances) watch(ctx context.Context, instanceID string) (instanceReply, error) {
	pause, ended := s.instancePauses()
	instance, err := s.awaitEnd(ctx, instanceID, pause)
	if err == nil {
		ended()
	} else if !fault.Is(err, fault.NotFound) {
		s.abandon(ctx, instanceID)
	}
	if err == nil && len(instance.Tasks) == 0 {
		err = oddReply(errors.New("the instance has no task"))
	}
	if err == nil && s.api.options.Scanned != nil && instance.succeeded() {
		s.api.options.Scanned(s.scanned(ctx, instanceID, instance.Tasks[0].Name))
	}
	return instance, err
}

func (s Instances) awaitEnd(ctx context.Context, instanceID string, pause retry.Interval) (instance instanceReply, err error) {
	ask := func(flag string, into *instanceReply) error {
		return (&backoff{api: s.api, patient: true}).retry(ctx, func() error {
			return s.api.callOnce(ctx, s.request(instanceID, flag), decodeXML, into)
		})
	}
	// The task's status usually includes the instance's. If not, ask for the instance's, and then for the task's final status.
	ended := false
	err = retry.Poll(ctx, pause, func() (bool, error) {
		if err := ask("taskstatus", &instance); err != nil || ended || instance.Status != "" {
			return ended || instance.terminated(), err
		}
		var alone instanceReply
		err := ask("instancestatus", &alone)
		ended = alone.terminated()
		return ended && instance.succeeded(), err
	})
	return instance, err
}

func (i instanceReply) terminated() bool { return strings.EqualFold(i.Status, "Terminated") }

func (i instanceReply) succeeded() bool {
	return len(i.Tasks) == 1 && strings.EqualFold(i.Tasks[0].Status, "Success")
}

func (s Instances) failureOf(ctx context.Context, instanceID string) error {
	task, err := s.taskResult(ctx, instanceID)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		task.Result.Text = err.Error() // still report the statement as failed
	}
	return s.api.advisor.explain(&refusal{Message: task.Result.Text, instance: instanceID})
}

// taskResult fetches the text that a task ended with: its error, or up to 10,000 rows of CSV.
func (s Instances) taskResult(ctx context.Context, instanceID string) (taskReply, error) {
	var instance instanceReply
	if err := s.api.call(ctx, s.request(instanceID, "result"), decodeXML, &instance); err != nil {
		return taskReply{}, err
	}
	if len(instance.Tasks) == 0 {
		return taskReply{}, oddReply(errors.New("the instance has no task"))
	}
	task := instance.Tasks[0]
	if strings.EqualFold(task.Result.Transform, "Base64") {
		text, err := base64.StdEncoding.DecodeString(strings.TrimSpace(task.Result.Text))
		if err != nil {
			return taskReply{}, oddReply(err)
		}
		task.Result.Text = string(text)
	}
	return task, nil
}

// Stop terminates an instance and waits until it has ended. It is not an error if the instance has already ended or is unknown.
func (s Instances) Stop(ctx context.Context, instanceID string) error {
	err := s.api.retry(ctx, func() error {
		terminate := []byte("<Instance><Status>Terminated</Status></Instance>")
		return s.api.callOnce(ctx, xmlRequest(http.MethodPut, s.api.projectPath("instances", instanceID), terminate), nil, nil)
	})
	// The service refuses to terminate an instance that has ended, so check its status before reporting an error.
	if refused := refusalOf(err); err == nil || refused.status == http.StatusConflict || refused.is("InvalidStateSetting") {
		_, err = s.awaitEnd(ctx, instanceID, usualPause)
	} else if ended, statusErr := s.Ended(ctx, instanceID); statusErr == nil && ended {
		return nil
	}
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// abandon stops an instance that nobody is waiting for any more. It works even if ctx has been cancelled.
func (s Instances) abandon(ctx context.Context, instanceID string) {
	if instanceID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
	defer cancel()
	if err := s.Stop(ctx, instanceID); err != nil {
		s.api.options.Log(i18n.New("Instance %s could not be stopped, and may still be running.", instanceID))
	}
}
