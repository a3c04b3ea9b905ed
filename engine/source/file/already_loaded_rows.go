package file

import (
	"path"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// ledger decides which rows of a folder's files are new, from the receipts of earlier loads. It compares content and not names,
// because logs get renamed, compressed and restarted.
type ledger struct {
	folder    folder
	selection *source.Selection
	// receipts are those of the files that the target will hold after this run, and files those that have new rows.
	receipts []source.Receipt
	files    []*file
}

// touched leaves out the files whose size and time are those of a receipt.
func (l *ledger) touched(found []*file) []*file {
	untouched := map[[2]string]bool{}
	for _, earlier := range l.selection.Earlier {
		untouched[[2]string{earlier.Name, earlier.Stamp}] = true
	}
	return slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return untouched[[2]string{f.name, f.stamp()}] })
}

// same finds the receipt of a file with the same rows.
func (l *ledger) same(f *file, receipts []source.Receipt) (source.Receipt, bool) {
	for _, r := range receipts {
		if r.Rows == f.receipt.Rows && r.Sum == f.receipt.Sum && !l.isOfAnotherDate(r) {
			return r, true
		}
	}
	return source.Receipt{}, false
}

// continued finds the longest earlier load whose rows are the first rows of this file. Only receipts that pass counts are tried.
func (l *ledger) continued(f *file, counts func(source.Receipt) bool) (longest source.Receipt, found bool) {
	for _, earlier := range l.selection.Earlier {
		if at, ok := f.reached[earlier.Rows]; ok && earlier.Rows > longest.Rows && at.Sum == earlier.Sum && counts(earlier) {
			longest, found = earlier, true
		}
	}
	return longest, found
}

// mayContinue reports whether a file could be the file of a receipt, after it has grown and perhaps been renamed by log rotation.
func (l *ledger) mayContinue(f *file, r source.Receipt) bool {
	return r.Name == f.name || (!l.folder.isUnchanged(r) && !l.isOfAnotherDate(r))
}

// admit enters an indexed file, and selects its new rows.
func (l *ledger) admit(f *file) {
	to := messages(l.selection.Tell)
	switch same, isLoaded := l.same(f, l.receipts); {
	case !l.selection.Appending:
		l.keep(f, f.start, 0)
	case l.folder.isUpload():
		// All of an upload is read, because its table may have changed since the last one.
		earlier, _ := l.continued(f, func(r source.Receipt) bool { return r.Name == f.name || r.Rows == f.receipt.Rows })
		l.keep(f, f.start, earlier.Rows)
	case !isLoaded:
		earlier, hasGrown := l.continued(f, func(r source.Receipt) bool { return l.mayContinue(f, r) })
		if hasGrown {
			to.remark("%s has grown. Its first %d {row was|rows were} loaded before, so only the rest is added.", f.name, earlier.Rows)
			l.supersede(earlier)
		}
		if earlier.Partition == l.selection.Partition {
			f.receipt.Partition = earlier.Partition
		}
		l.keep(f, f.reached[earlier.Rows], 0)
	case f.receipt.Rows == 0:
	case same.Name != f.name && l.folder.isUnchanged(same):
		to.notice("%s has the same rows as %s, which is already loaded, so nothing of it is added.", f.name, same.Name)
	default:
		l.supersede(same)
		f.receipt.Partition = same.Partition
	}
	l.receipts = append(l.receipts, f.receipt)
	for _, text := range f.notices {
		to.send(true, text)
	}
}

// keep selects a file's rows from a position to the end.
func (l *ledger) keep(f *file, from position, uploaded int64) {
	if from == f.start {
		f.receipt.Partition = l.selection.Partition
	}
	if l.selection.Adding != nil {
		isDated := slices.ContainsFunc(l.selection.Tables(), func(table spec.TableName) bool { return parameter.MatchString(table.Table) })
		hasForerunner := slices.ContainsFunc(l.selection.Earlier, func(r source.Receipt) bool {
			return r.Name == f.name || isDated && !l.isOfAnotherDate(r) && !l.folder.isUnchanged(r)
		})
		l.selection.Adding(source.NewRows{
			File: f.name, Earlier: chunk{f.name, f.start, from}.asRange(), Uploaded: uploaded,
			Grows: l.isLog(f), Replaces: hasForerunner && from == f.start && !l.isLog(f),
		})
	}
	later := slices.DeleteFunc(f.cuts, func(cut position) bool { return cut.Rows <= from.Rows })
	f.cuts, l.files = append([]position{from}, later...), append(l.files, f)
}

// supersede forgets a receipt that a newer one covers.
func (l *ledger) supersede(old source.Receipt) {
	l.receipts = slices.DeleteFunc(l.receipts, func(r source.Receipt) bool { return r == old })
}

// isGrowing reports whether lines are added to a file as to a log, rather than the file arriving whole.
func (l *ledger) isGrowing(f *file) bool {
	if declared := l.selection.Format.Growing; declared != nil || l.folder.isUpload() {
		return !l.folder.isUpload() && *declared
	}
	return l.selection.Appending && !f.isDelimited()
}

// isLog reports whether a file's lines are events, which another log may have too. JSON Lines are as often an export.
func (l *ledger) isLog(f *file) bool {
	return l.isGrowing(f) && (f.kind != spec.JSONLines || l.selection.Format.Growing != nil)
}

// isOfAnotherDate reports whether a receipt is of a file that only another date's run would read.
func (l *ledger) isOfAnotherDate(r source.Receipt) (dated bool) {
	matches := func(pattern string) bool {
		pattern = path.Clean(pattern)
		whole, _ := path.Match(pattern, r.Name)
		folder, _ := path.Match(pattern, path.Dir(r.Name))
		return whole || folder || pattern == r.Name
	}
	// A parameter such as ${yyyy/mm/dd} stands for several levels of folders.
	anyValue := func(parameter string) string {
		own, _ := l.selection.Filled("source.table", parameter)
		return "*" + strings.Repeat("/*", strings.Count(own, "/"))
	}
	for _, table := range l.selection.Tables() {
		if own, _ := l.selection.Filled("source.table", table.Table); matches(own) {
			return false
		}
		dated = dated || (strings.Contains(table.Table, "$") && matches(parameter.ReplaceAllStringFunc(table.Table, anyValue)))
	}
	return dated
}
