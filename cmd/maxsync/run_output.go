package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func (c *cli) logLine(at time.Time, level engine.Level, message i18n.Text) {
	c.logLines([]api.LogLine{{At: at, Level: level, Message: message}})
}

// logLines prints log lines in one write. Writing each line separately would take a third of the time of showing a long log.
func (c *cli) logLines(lines []api.LogLine) {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = app.LogText(line.At.Local().Format(time.TimeOnly), line.Level, line.Message.In(c.lang))
	}
	if len(lines) > 0 {
		c.line(strings.Join(texts, "\n"))
	}
}

func (c *cli) notices(notices ...i18n.Text) {
	for _, notice := range notices {
		if !notice.IsZero() {
			c.say("Notice: %s", notice)
		}
	}
}

func (c *cli) describeEdit(edit engine.Edit) {
	for _, note := range edit.Notes {
		c.say("Loaded rows: %s", note)
	}
}

func (c *cli) describeTablesEdits(edits []app.TablesEdit) {
	for _, edit := range edits {
		for _, note := range edit.Notes {
			c.say("Loaded rows of %s: %s", app.Listed(edit.Tables), note)
		}
	}
}

func (c *cli) describeReject(reject engine.Reject) {
	if reject.Column == "" {
		c.say("Rejected row %s: %s", reject.Key, reject.Reason)
		return
	}
	c.say("Rejected row %s, column %s: %s", reject.Key, reject.Column, reject.Reason)
}

func (c *cli) describeChanges(changes []plan.ColumnChange) {
	for _, change := range changes {
		switch change.Kind {
		case plan.Added:
			c.say("The new column %s is held back until it is approved or ignored.", change.Column)
			if change.Finding.Found() {
				c.say("%s looks sensitive (%s). To take it masked, answer %s=approve:hash.", change.Column, change.Finding.Reason(), change.Column)
			}
			if change.Succeeds != "" {
				c.say("The source no longer has %s, which is excluded or masked. This may be that column under a new name.", change.Succeeds)
			}
		case plan.Gone:
			c.say("The column %s is gone from the source.", change.Column)
		case plan.Wider:
			c.say("The column %s has become %s. maxsync rebuild widens the target's.", change.Column, change.Type)
		}
	}
}

// describeResult prints a finished run's notices, row counts and usage.
func (c *cli) describeResult(result engine.Result) {
	c.notices(result.Notices...)
	switch {
	case result.Verification != nil:
		c.describeVerification(*result.Verification)
	case result.Mode == spec.Merge || result.Mode == spec.Window || result.Mode == spec.History:
		// Leave out the target's row count. These modes count only the partitions that they wrote, which would be mistaken for the
		// whole table.
		c.say("Rows: %d read, %d written, %d rejected, %d removed.", result.Read, result.Written, result.Rejected, result.Removed)
		if result.Added+result.Changed == result.Written {
			c.say("Of those read: %d added, %d changed, %d unchanged.", result.Added, result.Changed, result.Unchanged)
		}
	case result.Mode == spec.Append && result.Written+result.Rejected == 0:
		// When there is nothing to append, the engine may not have counted the target's rows.
		c.say("No rows were added.")
	case result.Mode != spec.SQL:
		c.say("Rows: %d read, %d written, %d rejected; %d in the target.", result.Read, result.Written, result.Rejected, result.TargetRows)
	}
	c.describeUsage(result.Usage)
}

func (c *cli) describeVerification(verification engine.Verification) {
	var rows [][]string
	for _, p := range verification.Partitions {
		if !p.Differs() {
			continue
		}
		example := ""
		if len(p.Samples) > 0 {
			example = p.Samples[0].Key
		}
		rows = append(rows, []string{cmp.Or(p.Name, "-"), i18n.Count(p.SourceRows), i18n.Count(p.TargetRows),
			i18n.Count(p.Missing), i18n.Count(p.Extra), i18n.Count(p.Changed), example})
	}
	if len(rows) > 0 {
		c.table([]i18n.Format{"PARTITION", "SOURCE", "TARGET", "MISSING", "EXTRA", "CHANGED", "SAMPLE"}, rows)
	}
	c.say("Partitions: %d compared, %d different.", len(verification.Partitions), len(rows))
	if verification.Repaired && len(rows) > 0 {
		c.say("The differences have been repaired.")
	}
}

func exposureNotices(findings []sensitive.Finding) (notices []i18n.Text) {
	for _, finding := range findings {
		notices = append(notices, i18n.New("%s looks sensitive, and would leave as it is (%s).", finding.Column, finding.Reason()))
	}
	return notices
}
