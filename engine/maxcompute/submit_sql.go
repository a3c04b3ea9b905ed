package maxcompute

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/fault/retry"
)

// SubmitUnknown is the code of the fault that Submit returns when it cannot tell whether a statement started.
const SubmitUnknown = "SubmitUnknown"

// projectBusy is the fault code for a submit that gets HTTP 409. Like the vendor's SDKs, the client retries that for minutes.
const projectBusy = "ProjectBusy"

// submitGrace is how long a cancelled Submit still waits for the instance's id, which is needed to stop the instance.
const submitGrace = 3 * time.Second

// Statement is SQL text with the session settings that it needs.
type Statement struct {
	SQL string
	// Zone is an IANA name or an offset such as +08:00. Empty is UTC.
	Zone string
	// FullScan allows reading a partitioned table with no partition filter.
	FullScan bool
	// Script allows several statements.
	Script bool
	// Repeatable means that running the statement twice does no harm.
	Repeatable bool
	// ProjectTypes leaves the data type edition to the project, as an analyst's own SQL expects.
	ProjectTypes bool
	// OldDecimal is for a table with the 1.0 edition's DECIMAL. Without it, a bare DECIMAL means DECIMAL(38,18).
	OldDecimal bool
	// Hints are the user's own SET values, which override MaxSync's defaults.
	Hints map[string]string
	// Ticket names the statement, so that Find can locate it later. If it is zero, Submit makes one.
	Ticket Ticket
}

// Ticket is a unique name given to a statement before it is sent, so that its instance can be found even if the reply is lost.
type Ticket struct {
	Name   string    `json:"name"`
	Issued time.Time `json:"issued"`
}

// NewTicket makes a ticket for one statement.
func NewTicket() Ticket {
	return Ticket{Name: "maxsync_" + strings.ToLower(rand.Text()), Issued: time.Now()}
}

// Exec submits a statement and waits for it.
func (s Instances) Exec(ctx context.Context, statement Statement) (instanceID string, err error) {
	if instanceID, err = s.Submit(ctx, statement); err != nil {
		return "", err
	}
	return instanceID, s.Wait(ctx, instanceID)
}

// Submit starts a statement. If the reply is lost, it looks for the instance by the ticket's name, and resends only a Repeatable
// statement that it cannot find. If ctx ends, it stops the instance and returns the id with the error, since the statement may
// already have run.
func (s Instances) Submit(ctx context.Context, statement Statement) (instanceID string, err error) {
	ticket := cmp.Or(statement.Ticket, NewTicket())
	job, err := s.encodeJob(ticket.Name, statement)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return "", err
	}
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(submitGrace, cancel) })()

	for pauses := (backoff{api: s.api}); ; {
		var again bool
		instanceID, again, err = s.trySubmit(lingering, job, ticket, statement.Repeatable)
		if !again {
			break
		}
		if err = pauses.pause(ctx, err); err != nil {
			break
		}
	}
	if ctx.Err() != nil {
		s.abandon(ctx, instanceID)
		return instanceID, ctx.Err()
	}
	return instanceID, err
}

// trySubmit sends a job once. After an error, again tells whether it is safe to send it once more.
func (s Instances) trySubmit(ctx context.Context, job []byte, ticket Ticket, repeatable bool) (id string, again bool, err error) {
	id, err = s.postJob(ctx, job)
	if !mayHaveStarted(err) {
		return id, err != nil, err
	}
	id, searchErr := s.Find(ctx, ticket)
	switch {
	case id != "":
		return id, false, nil
	case repeatable:
		return "", !fault.Retryable(searchErr), err
	}
	return "", false, fault.New(fault.Conflict, "MaxCompute's reply was lost, so it is not known whether the statement started.").
		WithFix("Look for job %s among the project's instances before you run it again.", ticket.Name).WithCode(SubmitUnknown).WithCause(err)
}

func mayHaveStarted(err error) bool {
	return fault.Retryable(err) && !neverLeft(err) && !isThrottled(err) && !refusalOf(err).turnedAway
}

func (s Instances) postJob(ctx context.Context, job []byte) (instanceID string, err error) {
	r := xmlRequest(http.MethodPost, s.api.projectPath("instances"), job)
	header, err := s.api.exchange(ctx, r, nil, nil)
	if refused := refusalOf(err); refused.status == http.StatusConflict {
		refused.turnedAway = true
		return "", fault.New(fault.Transient, "The project has too many instances running.").WithCode(projectBusy).WithCause(refused)
	} else if err != nil {
		return "", err
	}
	location := header.Get("Location")
	if !strings.Contains(location, "instances/") {
		return "", oddReply(errors.New("no instance in the Location header"))
	}
	return path.Base(location), nil
}

func xmlRequest(method, path string, body []byte) request {
	header := http.Header{"Content-Type": {"application/xml"}}
	return request{method: method, path: path, header: header, body: bytes.NewReader(body), length: int64(len(body))}
}

// Find returns the id of the instance that was submitted with a ticket, or "". It looks three times, because the request may
// still have been in flight when the connection broke.
func (s Instances) Find(ctx context.Context, ticket Ticket) (instanceID string, err error) {
	const clockTolerance, longestSubmit = 15 * time.Minute, time.Hour
	name, since := ticket.Name, ticket.Issued
	until := since.Add(min(time.Since(since), longestSubmit))
	errFound := errors.New("found")
	seen := map[string]bool{}
	check := func(p page) error {
		for _, listed := range p.Instance {
			if seen[listed.Name] {
				continue
			}
			seen[listed.Name] = true
			var instance instanceReply
			if err := s.api.call(ctx, s.request(listed.Name, "taskstatus"), decodeXML, &instance); err != nil {
				return err
			}
			if len(instance.Tasks) > 0 && instance.Tasks[0].Name == name {
				instanceID = listed.Name
				return errFound
			}
		}
		return nil
	}
	for look := range 3 {
		period := fmt.Sprintf("%d:%d", since.Add(-clockTolerance).Unix(), until.Add(clockTolerance).Unix())
		filter := query("jobname", name, "onlyowner", "yes", "daterange", period)
		r := request{method: http.MethodGet, path: s.api.projectPath("instances"), query: filter}
		if err = retry.Sleep(ctx, time.Duration(2*look)*s.api.options.RetryDelay); err == nil {
			err = s.api.list(ctx, r, "Instances", check)
		}
		if err != nil {
			break
		}
	}
	if instanceID != "" {
		return instanceID, nil
	}
	return "", err
}

func (s Instances) encodeJob(name string, statement Statement) ([]byte, error) {
	hints, err := s.hints(statement)
	if err != nil {
		return nil, err
	}
	settings, err := json.Marshal(hints)
	if err != nil {
		return nil, err
	}
	sql := strings.TrimSpace(statement.SQL)
	if !utf8.ValidString(sql) || strings.ContainsFunc(sql, notInXML) {
		return nil, fault.New(fault.Invalid, "The statement holds a control character or bytes that are not UTF-8, which cannot be sent to MaxCompute.").
			WithFix(`Remove them, or write them as escapes such as \001.`)
	}
	if !strings.HasSuffix(sql, ";") {
		sql += "\n;" // on its own line, in case the last one ends in a comment
	}
	guid := guidOf(name)
	// The service wants the elements in this order.
	return xml.Marshal(struct {
		XMLName  xml.Name   `xml:"Instance"`
		JobName  string     `xml:"Job>Name"`
		Priority int        `xml:"Job>Priority"`
		GUID     string     `xml:"Job>Guid"`
		TaskName string     `xml:"Job>Tasks>SQL>Name"`
		Config   []property `xml:"Job>Tasks>SQL>Config>Property"`
		Query    string     `xml:"Job>Tasks>SQL>Query"`
	}{
		JobName: name, Priority: s.priority(statement), GUID: guid, TaskName: name, Query: sql,
		Config: []property{{"type", "sql"}, {"settings", string(settings)}, {"uuid", guid}},
	})
}

// guidOf derives a UUID from a ticket's name, with which the service detects a resent job. Only the Java SDK's changelog promises
// that, so Submit still looks for the instance before resending.
func guidOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// notInXML is true of the characters that encoding/xml would silently replace.
func notInXML(r rune) bool {
	isControl := r < ' ' && r != '\t' && r != '\n' && r != '\r'
	return isControl || r == 0xFFFE || r == 0xFFFF
}
