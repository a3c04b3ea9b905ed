package mode

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// SelectChanged is Select for a run that has been told which rows changed. It reads just those, unless why gives a reason
// for comparing every row, or the run has one of its own. Either way it reads up to the present, whatever its date.
func (m Mode) SelectChanged(r Run, why i18n.Text) Selection {
	usual := m.Select(r)
	if own, isFull := r.whyFull(); isFull {
		why = own
	}
	if why.IsZero() {
		return Selection{ByKey: true, Next: r.Progress, ExpiresBefore: usual.ExpiresBefore, Why: i18n.New("Reading the rows that the binlog names.")}
	}
	return Selection{Full: true, Stamps: usual.Stamps, Next: usual.Next, Why: why}
}

var subquery = regexp.MustCompile(`(?i)\bSELECT\b`)

// CheckLoggedFilter refuses to follow a log for a job whose rows can come and go with no change to them.
func CheckLoggedFilter(job spec.Job) error {
	if job.Changes == "" {
		return nil
	}
	filter := quotedSQL.ReplaceAllString(job.Source.Where, "")
	if found := cmp.Or(clockCall.FindString(filter), subquery.FindString(filter)); found != "" {
		return fault.At("source.where", "The filter uses %s, so a row can begin or cease to pass it with no change in the binlog. Use only the row's own columns.",
			strings.ToUpper(strings.TrimRight(found, "() \t\r\n")))
	}
	return nil
}
