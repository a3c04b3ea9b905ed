package file

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// takeStock indexes the files, and keeps those parts of them that are not loaded yet.
func (s *Source) takeStock(ctx context.Context, found []*file) error {
	s.receipts, s.stops, s.marks = slices.Clone(s.selection.Earlier), stopsOf(s.selection.Earlier), map[uint32]bool{}
	untouched := map[[2]string]bool{}
	for _, earlier := range s.receipts {
		untouched[[2]string{earlier.Name, earlier.Stamp}] = s.connection.Type == spec.Folder
		s.rememberMarks(earlier)
	}
	touched := slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return untouched[[2]string{f.name, f.stamp()}] })
	if err := inParallel(ctx, s, touched, s.buildIndex); err != nil {
		return err
	}
	for _, f := range touched {
		if err := s.admit(f); err != nil {
			return err
		}
	}
	if s.selection.Account != nil {
		s.selection.Account(s.receipts, len(s.files) > 0)
	}
	if len(s.files) > 0 || !s.selection.Reviewing || len(found) == 0 {
		return nil
	}
	// A person who looks at a job with nothing left to load still wants to see its columns.
	s.files = found[len(found)-1:]
	return s.buildIndex(ctx, s.files[0])
}

// admit holds a file to the receipts. Content decides, not names: logs are renamed, packed and begun anew.
func (s *Source) admit(f *file) error {
	if !s.selection.Appending {
		s.keep(f, f.start)
		return nil
	}
	if same := slices.IndexFunc(s.receipts, func(r source.Receipt) bool { return r.Rows == f.receipt.Rows && r.Sum == f.receipt.Sum }); same >= 0 {
		s.admitRepeat(f, s.receipts[same])
		return nil
	}
	if earlier, ok := s.continued(f, func(r source.Receipt) bool { return r.Name == f.name || s.wasRenamed(r) }); ok {
		s.remark("%s has grown. Its first %d {row was|rows were} loaded before, so only the rest is added.", f.name, earlier.Rows)
		s.supersede(earlier)
		s.keep(f, f.reached[earlier.Rows])
		return nil
	}
	return s.admitRewritten(f)
}

func (s *Source) admitRepeat(f *file, same source.Receipt) {
	switch {
	case f.receipt.Rows == 0 && s.connection.Type == spec.Folder:
	case s.connection.Type == spec.Upload && same.Name == f.name && same.Stamp == f.stamp():
		// An earlier attempt has loaded this very upload.
	case s.connection.Type == spec.Upload || same.Name != f.name && s.isStillThere(same):
		s.notice("%s has the same rows as %s, which is already loaded, so nothing of it is added.", f.name, same.Name)
	default:
		s.supersede(same)
	}
	if s.connection.Type == spec.Folder {
		s.receipts = append(s.receipts, f.receipt)
	}
	s.tellChoices(f)
}

// continued finds the longest of the earlier loads that a file begins with.
func (s *Source) continued(f *file, counts func(source.Receipt) bool) (longest source.Receipt, found bool) {
	for _, earlier := range s.selection.Earlier {
		if at, ok := f.reached[earlier.Rows]; ok && earlier.Rows > longest.Rows && at.Sum == earlier.Sum && counts(earlier) {
			longest, found = earlier, true
		}
	}
	return longest, found
}

func (s *Source) wasRenamed(earlier source.Receipt) bool {
	return s.connection.Type == spec.Folder && !s.isStillThere(earlier)
}

func (s *Source) isStillThere(earlier source.Receipt) bool {
	info, err := s.root.Stat(earlier.Name)
	return err == nil && newFile(earlier.Name, earlier.Name, info).stamp() == earlier.Stamp
}

// supersede forgets a receipt that a newer one covers. An upload's is kept, since people send an old copy again.
func (s *Source) supersede(old source.Receipt) {
	if s.connection.Type == spec.Folder {
		s.receipts = slices.DeleteFunc(s.receipts, func(r source.Receipt) bool { return r.Name == old.Name && r.Stamp == old.Stamp && r.Sum == old.Sum })
	}
}

// admitRewritten is for a file that does not begin with anything that was loaded.
func (s *Source) admitRewritten(f *file) error {
	original, isEdited := s.originalOf(f)
	for _, earlier := range s.selection.Earlier {
		at, ok := f.reached[earlier.Rows-1]
		ok = ok && s.connection.Type == spec.Folder && earlier.Unended != nil && at.Sum == *earlier.Unended && f.receipt.Rows > at.Rows
		// With no row before that line, only its name says that this is the same file.
		if ok && (earlier.Name == f.name && (at.Rows > 0 || !isEdited) || at.Rows > 0 && !f.isDelimited() && s.wasRenamed(earlier)) {
			s.notice("%s, line %s was the last when it was loaded, and has changed since. It is added as it is now, and its earlier form stays in the table.", f.name, at.Line+1)
			s.supersede(earlier)
			s.keep(f, at)
			return nil
		}
	}
	cause := i18n.New("%s has many of the rows of %s.", f.name, original.Name)
	if original.Name == f.name {
		cause = i18n.New("%s has been edited since it was loaded.", f.name)
	}
	switch {
	case !isEdited:
	case s.selection.AddChanged:
		s.notice("%s All of it is added, so the rows that stayed the same are in the table twice.", cause)
	case s.connection.Type == spec.Upload && s.selection.Reviewing:
		s.notice("%s The load will ask before it doubles the rows that stayed the same.", cause)
	default:
		return s.errEdited(cause)
	}
	s.keep(f, f.start)
	return nil
}

func (s *Source) errEdited(cause i18n.Text) error {
	edited := fault.New(fault.Consent, "%s Adding it would double the rows that stayed the same, so nothing was added.", cause).WithCode(source.AddChanged)
	if s.connection.Type == spec.Upload {
		return edited.WithFix("Upload only the rows that the table lacks, or replace its rows with the file's (--replace). If all of the file's rows are new, agree to add it whole.")
	}
	return edited.WithFix("Take those rows out of it, or use mode replace. If all of its rows are new, agree to add changed files.")
}

// keep takes a file's rows from a position on.
func (s *Source) keep(f *file, from position) {
	later := slices.DeleteFunc(f.cuts, func(cut position) bool { return cut.Rows <= from.Rows })
	f.cuts = append([]position{from}, later...)
	s.files, s.receipts = append(s.files, f), append(s.receipts, f.receipt)
	s.rememberMarks(f.receipt)
	s.tellChoices(f)
}

func (s *Source) tellChoices(f *file) {
	for _, text := range f.told {
		s.tell(true, text)
	}
}
