package maxcompute

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/maxsync/maxsync/engine/probe"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	probeStallTimeout = 15 * time.Second
	// notableSkew is the clock difference that causes a warning. It is far above the one-second precision of the Date header.
	notableSkew = time.Minute
)

// connectionTest makes the steps of the report on a connection.
type connectionTest struct {
	client *Client
	api    *api
}

// Test tries a connection step by step, and changes nothing in the project.
func Test(ctx context.Context, connection spec.Connection) probe.Report {
	client, err := Open(connection, Options{StallTimeout: probeStallTimeout})
	if err != nil {
		return probe.Report{Steps: []probe.Step{{Name: i18n.New("Reach MaxCompute"), Fault: fault.From(err)}}}
	}
	c := connectionTest{client, client.SQL.api}
	c.api.noRetries = true
	var steps []probe.Step
	if connection.KeySource == spec.EnvironmentKeys {
		keys, err := c.api.keysFor(ctx, c.api.connection.Endpoint)
		steps = append(steps, c.outcome(probe.Step{Name: i18n.New("Get the machine's credentials"), Result: i18n.Raw(keys.provider)}, err))
		if err != nil {
			return probe.Report{Steps: steps}
		}
	}
	var project projectReply
	header, err := c.api.exchange(ctx, request{method: http.MethodGet, path: c.api.projectPath()}, decodeXML, &project)
	steps = append(steps, c.accessSteps(err)...)
	if err == nil {
		steps = append(steps, c.zoneStep(project), editionStep(project))
		if now, err := http.ParseTime(header.Get("Date")); err == nil {
			steps = append(steps, clockStep(time.Since(now)))
		}
		list := c.listStep(ctx)
		sql, instanceID := c.sqlStep(ctx)
		tunnel := c.tunnelStep(ctx)
		steps = append(steps, list, sql, tunnel)
		if instanceID != "" && tunnel.Fault == nil {
			steps = append(steps, c.downloadStep(ctx, project, instanceID))
		}
	}
	return probe.Report{Steps: steps}
}

// accessSteps turns the result of the first request into steps: reaching the service, signing in, and opening the project.
func (c connectionTest) accessSteps(err error) []probe.Step {
	reach := probe.Step{Name: i18n.New("Reach MaxCompute"), Result: i18n.Raw(c.api.endpoint.Host)}
	login := probe.Step{Name: i18n.New("Check the keys"), Result: i18n.New("The keys are accepted.")}
	open := probe.Step{Name: i18n.New("Open the project"), Result: i18n.Raw(c.api.connection.Project)}
	switch {
	case fault.Is(err, fault.Login):
		return []probe.Step{reach, c.outcome(login, err)}
	case err != nil && (refusalOf(err).Code == "" || fault.Retryable(err)):
		return []probe.Step{c.outcome(reach, err)}
	case fault.Is(err, fault.NotFound):
		err = c.api.advisor.explain(&refusal{Code: "NoSuchProject", Message: refusalOf(err).Message, RequestID: refusalOf(err).RequestID})
	}
	return []probe.Step{reach, login, c.outcome(open, err)}
}

// outcome turns a step into a failed one if there is an error.
func (c connectionTest) outcome(step probe.Step, err error) probe.Step {
	if err == nil {
		return step
	}
	step = probe.Step{Name: step.Name, Fault: fault.From(err)}
	if fault.Is(err, fault.Permission) {
		step.Statement = c.api.advisor.grant("Read, List, CreateTable, CreateInstance", "PROJECT "+c.api.connection.Project)
		if refusalOf(err).says("[4002]") {
			step.Statement = "ADD USER " + c.api.advisor.grantee() + ";\n" + step.Statement
		}
	}
	return step
}

func (c connectionTest) zoneStep(project projectReply) probe.Step {
	defaultZone := spec.Connection{Type: spec.MaxCompute}.WithDefaults().Timezone
	zone := cmp.Or(project.property("odps.sql.timezone"), project.property("odps.timezone"), defaultZone)
	step := probe.Step{Name: i18n.New("Project time zone"), Result: i18n.Raw(zone)}
	if ours := c.api.connection.WithDefaults().Timezone; ours != "" && ours != zone {
		step.Warning, step.Result = true, i18n.New("The project uses %s, but SQL jobs on this connection will use %s.", zone, ours)
	}
	return step
}

func editionStep(project projectReply) probe.Step {
	edition := i18n.New("the 1.0 edition")
	if project.isOn("odps.sql.hive.compatible") {
		edition = i18n.New("the Hive-compatible edition")
	} else if project.isOn("odps.sql.type.system.odps2") {
		edition = i18n.New("the 2.0 edition")
	}
	return probe.Step{Name: i18n.New("Data type edition"), Result: i18n.New("SQL jobs and queries run in the project's own: %s.", edition)}
}

func clockStep(ahead time.Duration) probe.Step {
	step := probe.Step{Name: i18n.New("Compare clocks"), Result: i18n.New("This machine's clock agrees with MaxCompute's.")}
	if skew := ahead.Abs().Round(time.Second); skew > 2*time.Second {
		step.Warning = skew >= notableSkew
		step.Result = i18n.New("This machine's clock differs from MaxCompute's by %s. At 15 minutes, requests are refused.", skew)
	}
	return step
}

func (c connectionTest) listStep(ctx context.Context) probe.Step {
	firstTable := c.client.Metadata.request(c.api.projectPath("tables"), "maxitems", "1", "expectmarker", "true")
	err := c.api.callOnce(ctx, firstTable, decodeXML, &page{})
	return c.outcome(probe.Step{Name: i18n.New("List tables"), Result: i18n.New("It works.")}, err)
}

// sqlStep runs SELECT 1, which reads no table and so costs nothing. It returns the instance's id on success.
func (c connectionTest) sqlStep(ctx context.Context) (step probe.Step, instanceID string) {
	step = probe.Step{Name: i18n.New("Run a statement"), Result: i18n.New("It works.")}
	limited, cancel := context.WithTimeout(ctx, probeStallTimeout)
	defer cancel()
	instanceID, err := c.client.SQL.Exec(limited, Statement{SQL: "SELECT 1;", Repeatable: true})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return probe.Step{Name: step.Name, Warning: true, Result: i18n.New("It was still waiting after %s. The project's quota may be busy.", probeStallTimeout)}, ""
	} else if err != nil {
		instanceID = ""
	}
	return c.outcome(step, err), instanceID
}

// downloadStep tests downloading a result. A refusal is only a warning, since jobs that replace or append need no downloads.
func (c connectionTest) downloadStep(ctx context.Context, project projectReply, instanceID string) probe.Step {
	step := probe.Step{Name: i18n.New("Download a result"), Result: i18n.New("It works.")}
	d, err := c.client.Results.openByTunnel(ctx, instanceID)
	if err == nil {
		err = d.Read(ctx, 0, d.Rows, func([]value.Value) error { return nil })
	}
	switch {
	case fault.Is(err, fault.Permission):
		step.Result = i18n.New("The account lacks Download. It is needed on a target to check it, to download it, and to merge into rows that are already there.")
	case err != nil:
		step.Warning, step.Result = true, fault.From(err).Message
		return step
	case project.isOn("odps.security.enabledownloadprivilege"):
		step.Result = i18n.New("It works, but the project controls downloads table by table. The account needs Download on each target.")
	default:
		return step
	}
	step.Warning, step.Statement = true, c.api.advisor.grant("Download", "TABLE <table>")
	return step
}

// tunnelStep asks Tunnel about a session that does not exist. An error with a Tunnel code shows that Tunnel is reachable and
// accepts the keys.
func (c connectionTest) tunnelStep(ctx context.Context) probe.Step {
	endpoint, err := c.api.tunnelEndpoint(ctx)
	if err == nil {
		err = c.api.callOnce(ctx, c.client.Tunnel.request(http.MethodGet, "maxsync_connection_test", nil, "uploadid", "none"), nil, nil)
		refused := refusalOf(err)
		isFromTunnel := refused.Code != "" && refused.status < 500
		if isFromTunnel && !refused.is("NoSuchProject") && !fault.Is(err, fault.Login) {
			err = nil
		}
	}
	return c.outcome(probe.Step{Name: i18n.New("Reach Tunnel"), Result: i18n.Raw(endpoint)}, err)
}
