package mode

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// SelectChanged is Select for a run that has the changed keys from the binlog. It reads only those keys, unless there is a reason
// to compare every row: the caller gives one in why, or the run has its own.
func (m Mode) SelectChanged(r Run, why i18n.Text) Selection {
	usual := m.Select(r)
	if own, isFull := r.whyFull(); isFull {
		why = own
	}
	if why.IsZero() {
		why = i18n.New("Reading the rows that the binlog names.")
		return Selection{ByKey: true, Next: r.Progress, ExpiresBefore: usual.ExpiresBefore, Why: why}
	}
	return Selection{Full: true, Stamps: usual.Stamps, Next: usual.Next, Why: why}
}

var subquery = regexp.MustCompile(`(?i)\bSELECT\b`)

// CheckLoggedFilter refuses to follow the binlog for a job whose filter uses the clock or a subquery. A row can then enter or leave
// the filter without being changed, which the binlog would not show.
func CheckLoggedFilter(job spec.Job) error {
	if job.Changes == "" {
		return nil
	}
	filter := quotedSQL.ReplaceAllString(job.Source.Where, "?")
	if found := cmp.Or(clockCall.FindString(filter), subquery.FindString(filter)); found != "" {
		return fault.At("source.where", "The filter uses %s, so a row can begin or cease to pass it with no change in the binlog. Use only the row's own columns.",
			strings.ToUpper(strings.TrimRight(found, "() \t\r\n")))
	}
	return nil
}
