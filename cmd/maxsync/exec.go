package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func init() { commands = append(commands, execCommand) }

// execOptions is what the flags of exec ask for.
type execOptions struct {
	date, job, state string
	decisions        []string
	credentialsHosts []string
	agreed           func() []string
	dataxOptions
	connections string
	// report is set once a file for DataX or DataWorks has been converted.
	report datax.Report
}

// execResult is the JSON output of maxsync exec, with a run for each job in the file.
type execResult struct {
	Status models.Status `json:"status"`
	Runs   []execRun     `json:"runs"`
	Report datax.Report  `json:"report,omitempty"`
}

type execRun struct {
	Job          string         `json:"job"`
	BusinessDate string         `json:"business_date,omitempty"`
	Status       models.Status  `json:"status"`
	Result       *engine.Result `json:"result,omitempty"`
	Error        *fault.Error   `json:"error,omitempty"`
}

func execCommand(c *cli) *cobra.Command {
	var options execOptions
	cmd := c.command("exec FILE", i18n.New("Run the jobs of a file, with no server"), func(ctx context.Context, args []string) error {
		return c.execFile(ctx, args[0], options)
	})
	c.dataxFlags(cmd, &options.dataxOptions)
	cmd.Flags().StringVar(&options.connections, "connections", "", c.text("a job file with the connections that a DataWorks file's datasources mean"))
	c.dateFlag(cmd, &options.date)
	c.credentialsHostsFlag(cmd, &options.credentialsHosts)
	options.agreed = c.consentFlags(cmd)
	cmd.Flags().StringVar(&options.job, "job", "", c.text("run only the job of this name"))
	cmd.Flags().StringVar(&options.state, "state", "", c.text("the directory for the jobs' state and the mask key; by default in the user's configuration directory"))
	cmd.Flags().StringArrayVar(&options.decisions, "decide", nil, c.text("answer a change in the source's columns, as COLUMN=DECISION"))
	return cmd
}

func (c *cli) exec(ctx context.Context, file spec.File, options execOptions) error {
	jobs, err := jobsToExec(file, options.job)
	if err != nil {
		return err
	}
	executor, err := c.newExecutor(ctx, file.Connections, options)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(executor.decisions, func(decision plan.Decision) bool { return decision.Mask != "" }) {
		return fault.New(fault.Invalid, "exec does not edit the job file. Put the mask in its source.mask, and decide without one.")
	}
	if len(executor.decisions) > 0 && len(jobs) > 1 {
		return fault.At("--decide", "Name the job with --job.")
	}
	result := execResult{Status: models.Succeeded, Report: options.report}
	var first *fault.Error
	failed := map[string]bool{}
	for _, job := range jobs {
		run := execRun{Job: job.Name, Status: models.Skipped}
		if blocked := slices.IndexFunc(job.After, func(name string) bool { return failed[strings.ToLower(name)] }); blocked >= 0 {
			c.say("Skipped %s, because %s did not succeed.", job.Name, job.After[blocked])
		} else {
			run = executor.run(ctx, job)
		}
		failed[strings.ToLower(job.Name)] = run.Status != models.Succeeded
		if result.Runs = append(result.Runs, run); run.Error != nil {
			result.Status, first = run.Status, cmp.Or(first, run.Error)
		}
		if run.Status == models.Cancelled {
			break
		}
		if run.Error != nil && len(jobs) > 1 {
			c.say("%s failed: %s", job.Name, run.Error.In(c.lang))
		}
	}
	return conclude(c, result, first)
}

// jobsToExec validates a job file before anything runs, and returns its jobs in the order in which to run them.
func jobsToExec(file spec.File, only string) ([]spec.Job, error) {
	if err := file.Validate(); err != nil {
		return nil, err
	}
	if len(file.Migrations) > 0 && only == "" {
		return nil, fault.New(fault.Invalid, "The migration %s needs a server.", file.Migrations[0].Name).
			WithFix("Save it with maxsync apply, and then use maxsync run.")
	}
	jobs, cycle := spec.InOrder(file.Jobs)
	if cycle != nil {
		return nil, spec.ErrCycle(cycle)
	}
	jobs = slices.DeleteFunc(jobs, func(job spec.Job) bool { return only != "" && !strings.EqualFold(job.Name, only) })
	switch {
	case len(jobs) == 0 && only != "":
		return nil, fault.New(fault.NotFound, "There is no job named %s.", only)
	case len(jobs) == 0:
		return nil, fault.New(fault.Invalid, "The file has no job to run.")
	}
	var problems fault.Fields
	used := map[string]bool{}
	for i, job := range jobs {
		source, target, err := job.Connections(file.Connections)
		problems.Include(spec.Place("jobs", i, job.Name), err)
		for _, connection := range append(source.Servers(), target) {
			used[connection.Name] = true
		}
	}
	for i, connection := range file.Connections {
		for _, credential := range connection.Credentials() {
			if used[connection.Name] && *credential.Env != "" {
				problems.Add(spec.Place("connections", i, connection.Name)+"."+credential.Key+"_env", "The variable %s is not set.",
					*credential.Env)
			}
		}
	}
	return jobs, problems.Err()
}
