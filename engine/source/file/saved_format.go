package file

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// foundFormat returns the format that the selected files share, which is saved with the job.
func foundFormat(files []*file, spellings []plan.Spelling) plan.FileFormat {
	found := plan.FileFormat{Spellings: spellings}
	filled := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.receipt.Rows == 0 && !f.hasHeader })
	if len(filled) == 0 || slices.ContainsFunc(filled, func(f *file) bool { return !f.kind.IsVariantOf(filled[0].kind) }) {
		return found
	}
	last := filled[len(filled)-1]
	found.Type, found.Separator, found.KeySeparator = last.kind, last.shownSeparator(), string(last.keySeparator)
	hasLogFormat := !last.isDelimited() && last.kind != spec.JSONLines
	isLog := hasLogFormat || slices.ContainsFunc(filled, isNamedAsLog)
	// If a file has had no final newline for a day, its writer never adds one. Treated as a growing log, the file would never
	// have its last line loaded.
	found.Grows = isLog && !slices.ContainsFunc(filled, func(f *file) bool { return f.endsInLine && time.Since(f.modified) > 24*time.Hour })
	return found
}

func isNamedAsLog(f *file) bool {
	words := strings.FieldsFunc(strings.ToLower(f.name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.Contains(words, "log") || (f.kind == spec.JSONLines && (f.endsInLine || slices.Contains(words, "logs")))
}

func (l *layout) shownSeparator() string {
	if l.kind == spec.XLSX {
		return ""
	}
	return string(l.separator)
}

// useSavedFormat applies the log format that was saved with the job, and reports whether the file's lines match it. CSV, TSV and
// xlsx are not handled here, because their layout is detected for each file.
func (f *file) useSavedFormat(saved plan.FileFormat, format spec.Format, h head) bool {
	if saved.Type == "" || saved.Type.IsTable() || saved.Type == spec.Pattern {
		return false
	}
	trial := f.layout
	trial.kind, trial.separator, trial.keySeparator = saved.Type, []byte(saved.Separator), []byte(saved.KeySeparator)
	lines := h.records(trial)
	// A new log may have no complete line yet. Assume that it has the saved format.
	hasWholeLine := strings.Contains(string(h.text[f.start.Offset:]), string(f.lineEnd))
	fits := !hasWholeLine && !slices.Contains([]string{".csv", ".tsv"}, extensionOf(f.name))
	if saved.Type == spec.KeyValue {
		fits = fits || trial.guessPairs(format, lines)
	} else {
		fits = fits || trial.reads(format, lines)
	}
	if fits {
		f.layout = trial
	}
	return fits
}

// checkKind fails if a file's format differs from the format saved with the job. If the job gives the format explicitly, the
// difference only causes a notice.
func (d detector) checkKind(f *file, h head) error {
	format, lines := d.format, h.records(f.layout)
	expected, own := cmp.Or(format.Type, d.saved.Type), f.kind
	asJSON := layout{kind: spec.JSONLines, storage: f.storage}
	switch {
	case expected == "" || len(lines) == 0:
		return nil
	case format.Type == "" && f.isDelimited() && format.Header == nil && asJSON.reads(format, lines):
		own = spec.JSONLines
	case format.Type != "" && !f.isDelimited() && f.kind != spec.KeyValue && !f.reads(format, lines):
		own = guessKind(f.layout, spec.Format{}, h)
	}
	if own.IsVariantOf(expected) {
		return nil
	}
	hasSeparator := func(line headRecord) bool { return strings.ContainsAny(string(line.text), ",;\t|\x01") }
	if own == spec.CSV && !slices.ContainsFunc(lines, hasSeparator) {
		// CSV is only the fallback guess, and these lines have no separator, so keep the expected format.
		f.kind = expected
		return nil
	}
	problem := i18n.New("%s looks like %s, but this job reads %s. If its files have changed, set %s to %s.", f.name, own, expected, i18n.Setting("type"), own)
	if format.Type != "" {
		f.notices = append(f.notices, problem)
		return nil
	}
	return fault.At("source.format.type", "%s", problem)
}

// checkSeparator suggests another separator if the job's separator worked for earlier files but does not split this file.
func (d detector) checkSeparator(f *file, h head) {
	format, other := d.format, *f
	if format.Separator == "" || !d.wasDivided || evenness(f.headRows(format, h)) > 0 {
		return
	}
	other.separator = nil
	if other.findSeparator(spec.Format{}, h) == nil && evenness(other.headRows(format, h)) > 0 {
		f.notices = append(f.notices, i18n.New("%s seems to be divided by %s, and not by the job's %s.",
			f.name, plan.ShowSeparator(string(other.separator)), i18n.Setting("separator")))
	}
}

// noteSpelling saves the order of day and month, and the decimal mark, that a column's values prove. Later files with only
// ambiguous values, such as 01/02/2024, are then read in the same way.
func (n *inference) noteSpelling(t *columnStats) {
	note := func(proof example, pattern string) {
		n.spellings = plan.JoinSpellings(n.spellings, []plan.Spelling{{Separator: proof.file.shownSeparator(), Pattern: pattern}})
	}
	for i, number := range []example{t.point.proof, t.comma.proof} {
		if date := t.proofs[i]; date.exists() && t.Kind.IsTime() {
			note(date, plan.DatePatterns(date.text)[i])
		}
		if number.exists() && t.isNumeric() && t.mark == decimalMarks[i] {
			note(number, plan.NumberPatterns[i])
		}
	}
}

// recall reports which of two patterns for an ambiguous value was proved by the job's earlier files with the same separator.
func (n *inference) recall(t *columnStats, doubt example, patterns [2]string) (first, second bool) {
	isProved := func(pattern string) bool {
		return slices.Contains(n.proved, plan.Spelling{Separator: doubt.file.shownSeparator(), Pattern: pattern})
	}
	first, second = isProved(patterns[0]), isProved(patterns[1])
	if first != second && !t.unselected && !n.haveMixedSeparators() {
		// Warn for an upload, which may come from anyone. A folder is usually filled by one program, so a remark is enough.
		pattern := patterns[slices.IndexFunc(patterns[:], isProved)]
		n.to.send(n.isUpload, i18n.New("The values of %s can be read in two ways. They are read as %s, like those of earlier files.", t.Name, pattern))
	}
	return first, second
}
