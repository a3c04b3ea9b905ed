package mode

import (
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
