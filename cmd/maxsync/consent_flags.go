package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

var consents = []struct {
	code string
	help i18n.Text
}{
	{engine.AllowEmpty, i18n.New("agree to empty the target if the source has no rows")},
	{engine.OverwriteExisting, i18n.New("agree to take over a table or partition that holds rows which this job did not write")},
	{engine.AcceptLoss, i18n.New("agree to lose the rows that the last run named, which may exist only in the target")},
	{engine.ReplaceSnapshot, i18n.New("agree to replace a past day's snapshot with today's rows")},
	{engine.IgnoreChecks, i18n.New("let the run succeed with a warning if a check fails")},
	{engine.LoadToday, i18n.New("agree to load today's rows for a past date, where the filter reads the clock")},
	{app.AfterRestore, i18n.New("agree to add rows that may have been added after the backup that was restored")},
	{engine.RepeatAppend, i18n.New("agree to add a date's rows a second time")},
	{engine.ReloadFiles, i18n.New("agree to add files that are already loaded a second time")},
	{engine.AddChanged, i18n.New("agree to add, whole, a file of which the table holds some rows")},
	{engine.OnlyNewRows, i18n.New("add only those of a file's rows that the table does not hold")},
	{engine.AddUncompared, i18n.New("agree to add, whole, a file that could not be compared with the table")},
	{engine.AddUnconfirmed, i18n.New("agree to add the rows of an interrupted append, which may have arrived already")},
	{engine.SkipUnconfirmed, i18n.New("take the rows of an interrupted append to have arrived, and go on")},
}

func consentFlag(code string) string { return strings.ReplaceAll(code, "_", "-") }

// consentFlags adds a flag for each consent, such as --accept-loss, and returns a function that lists the consents given. A
// consent is meant for one run, so it is never read from an environment variable, which would apply to every run.
func (c *cli) consentFlags(cmd *cobra.Command) (agreed func() []string) {
	for _, consent := range consents {
		noEnvFlags{cmd}.toggle(consentFlag(consent.code), consent.help.In(c.lang))
	}
	return func() (codes []string) {
		for _, consent := range consents {
			if given, _ := cmd.Flags().GetBool(consentFlag(consent.code)); given {
				codes = append(codes, consent.code)
			}
		}
		return codes
	}
}

// consentHint returns a sentence that names the flag or command with which to answer a run's question.
func consentHint(problem *fault.Error) i18n.Text {
	if problem.Code == engine.ColumnGone {
		return i18n.New("Answer with maxsync decide, or for exec with --decide: COLUMN=follow:NEW_NAME or COLUMN=null.")
	}
	if problem.Code == engine.AddUnconfirmed {
		return i18n.New("To answer, repeat the command with --%s or --%s.", consentFlag(engine.AddUnconfirmed),
			consentFlag(engine.SkipUnconfirmed))
	}
	if problem.Code == engine.AddChanged {
		return i18n.New("To answer, repeat the command with --%s or --%s.", consentFlag(engine.OnlyNewRows), consentFlag(engine.AddChanged))
	}
	if problem.Code == app.Repoint {
		return i18n.New("To agree, repeat the command with --%s.", app.Repoint)
	}
	for _, consent := range consents {
		if problem.Code == consent.code {
			return i18n.New("To agree for one run, repeat the command with --%s.", consentFlag(consent.code))
		}
	}
	return i18n.Text{}
}
