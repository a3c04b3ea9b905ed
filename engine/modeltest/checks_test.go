package modeltest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/check"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
)

// drawChecks names each check for its column. Their limits are such that some tables keep them and others do not.
func (h *history) drawChecks(job *spec.Job) {
	all := []spec.Check{
		{Name: "note", NotNull: spec.Names{"note"}, Warn: true},
		{Name: "serial", Unique: spec.Names{"serial"}, Warn: true},
		{Name: "amount", Unique: spec.Names{"amount"}, Warn: true},
		{Name: "amount", Column: "amount", Max: pick[spec.Literal](h, "80", "95"), Warn: h.chance(60)},
		{Name: "rows", MinRows: 4, Warn: true},
	}
	job.Checks = slices.DeleteFunc(all, func(spec.Check) bool { return h.chance(20) })
}

func failedCheck(err error) bool { return err != nil && fault.From(err).Code == check.Failed }

// misfitCheck reports whether a run refused a check whose column the job no longer loads as it did.
func misfitCheck(err error) bool {
	isOfCheck := func(field fault.Field) bool { return strings.HasPrefix(field.Path, "checks[") }
	return err != nil && slices.ContainsFunc(fault.From(err).Fields, isOfCheck)
}

// failedAfterWrite is set for a run that did all its work and was not recorded as a success, just as after a late crash.
func (r *run) failedAfterWrite() bool {
	return slices.ContainsFunc(r.result.Checks, func(found engine.CheckResult) bool { return found.Written })
}

// checked returns the rows that the checks are of.
func (r *run) checked(found rows) rows {
	switch {
	case r.job.Mode == spec.History:
		return found.in(plan.CurrentVersions)
	case r.job.Target.Partition != "":
		return found.in(r.partitionFor(""))
	}
	return found.where(func(held row) bool { return !held.isMarked || r.job.Deletes != spec.MarkDeleted })
}

func wrongRows(declared spec.Check, all rows) (wrong int64) {
	for _, held := range all {
		cell := held.cell(declared.Name)[0]
		limit, _ := strconv.ParseFloat(string(declared.Max), 64)
		number, _ := strconv.ParseFloat(cell, 64)
		isShared := len(all.where(func(other row) bool { return other.cell(declared.Name)[0] == cell })) > 1
		switch kind := declared.Kind(); {
		case kind == spec.NotNullCheck && cell == null, kind == spec.UniqueCheck && cell != null && isShared,
			kind == spec.RangeCheck && number > limit:
			wrong++
		}
	}
	return wrong
}

// judgeChecks holds each verdict of a run that has written to the rows that the target has now.
func (r *run) judgeChecks(found rows) {
	if r.request.Task != engine.Sync || r.shape.Name == "" {
		return
	}
	if len(r.result.Checks) != len(r.job.Checks) {
		r.fail("%d checks have %d verdicts", len(r.job.Checks), len(r.result.Checks))
	}
	checked := r.checked(found)
	for at, result := range r.result.Checks {
		wrong := wrongRows(r.job.Checks[at], checked)
		isPartial := strings.HasPrefix(result.Finding.String(), "At least")
		r.tally.add("check " + string(result.Verdict))
		switch {
		case result.Kind == spec.MinRowsCheck:
			countsAll := r.job.Created.Column == "" || r.mode() == spec.Merge
			if countsAll && result.Verdict != report.Skipped && result.Count != int64(len(checked)) {
				r.fail("a check counted %d of %d rows", result.Count, len(checked))
			}
		case result.Verdict == report.Skipped:
			r.fail("a check was not judged: %+v", result)
		case result.Verdict == report.Passed && wrong > 0:
			r.fail("a check passed over %d wrong rows: %+v", wrong, result)
		case !isPartial && result.Count != wrong:
			r.fail("a check counted %d of %d wrong rows: %+v", result.Count, wrong, result)
		}
	}
}

// mayStopWrite reports whether the source has a row that breaks a check which fails a run.
func (r *run) mayStopWrite() bool {
	return slices.ContainsFunc(r.job.Checks, func(declared spec.Check) bool { return !declared.Warn && wrongRows(declared, r.fresh()) > 0 })
}

// answerCheck does what a person might do about a check that has stopped a run.
func (h *history) answerCheck(request *engine.Request, err error) {
	if failedCheck(err) && h.chance(50) {
		request.Agreed = union(request.Agreed, []string{engine.IgnoreChecks})
		return
	}
	h.say("take the checks out")
	h.job.Checks, h.greenJob.Checks = nil, nil
}
