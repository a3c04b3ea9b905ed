package file

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
)

// selectNewRows indexes the files, and selects the parts of them that are not yet loaded. It returns the profile of their values.
func (s *Source) selectNewRows(ctx context.Context, found []*file) (*profile, error) {
	s.receipts, s.stops = slices.Clone(s.selection.Earlier), slices.Clone(s.selection.Earlier)
	slices.SortFunc(s.stops, func(a, b source.Receipt) int { return cmp.Compare(a.Rows, b.Rows) })
	untouched := map[[2]string]bool{}
	for _, earlier := range s.receipts {
		untouched[[2]string{earlier.Name, earlier.Stamp}] = true
	}
	touched := slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return untouched[[2]string{f.name, f.stamp()}] })
	values, err := s.indexAll(ctx, touched)
	if err != nil {
		return nil, err
	}
	for _, f := range touched {
		if !s.selection.Appending {
			s.keep(f, f.start, 0)
		} else if s.connection.Type == spec.Upload {
			s.admitUpload(f)
		} else {
			s.admit(f)
		}
	}
	if s.selection.Account != nil {
		s.selection.Account(s.receipts, len(s.files) > 0)
	}
	if len(s.files) > 0 || !s.selection.Reviewing || len(found) == 0 {
		return values, nil
	}
	// With nothing left to load, a preview uses the last file, so that it has columns to show.
	s.files = found[len(found)-1:]
	return s.buildIndex(ctx, s.files[0], s.cores(), true)
}

func (s *Source) cores() int { return min(max(s.connection.MaxConnections, 1), runtime.GOMAXPROCS(0)) }

// indexAll indexes files in parallel. The profile that it returns leaves out files that are already loaded.
func (s *Source) indexAll(ctx context.Context, files []*file) (*profile, error) {
	var mu sync.Mutex
	all := s.newProfile()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.cores())
	for _, f := range files {
		group.Go(func() error {
			values, err := s.buildIndex(ctx, f, max(s.cores()/len(files), 1), false)
			if err == nil && (s.connection.Type == spec.Upload || s.indexOfSame(f, s.selection.Earlier) < 0) {
				mu.Lock()
				defer mu.Unlock()
				all.merge(values)
			}
			return err
		})
	}
	return all, group.Wait()
}

func (s *Source) indexOfSame(f *file, receipts []source.Receipt) int {
	return slices.IndexFunc(receipts, func(r source.Receipt) bool {
		return r.Rows == f.receipt.Rows && r.Sum == f.receipt.Sum && !s.isOfAnotherDate(r)
	})
}

// mayContinue reports whether a file could be the file of a receipt, after it has grown and perhaps been renamed by log rotation.
func (s *Source) mayContinue(f *file, r source.Receipt) bool {
	return r.Name == f.name || (!s.isStillThere(r) && !s.isOfAnotherDate(r))
}

// admitUpload selects all of an upload, and asks the engine to look for duplicates in the target table. Receipts are not enough,
// because the table may have changed since the last upload.
func (s *Source) admitUpload(f *file) {
	earlier, _ := s.continued(f, func(r source.Receipt) bool { return r.Name == f.name || r.Rows == f.receipt.Rows })
	s.keep(f, f.start, earlier.Rows)
}

// admit decides which rows of a folder's file are new, by comparing it with the receipts of earlier loads. It compares content
// and not names, because logs get renamed, compressed and restarted.
func (s *Source) admit(f *file) {
	if same := s.indexOfSame(f, s.receipts); same >= 0 {
		s.admitRepeat(f, s.receipts[same])
		return
	}
	if earlier, ok := s.continued(f, func(r source.Receipt) bool { return s.mayContinue(f, r) }); ok {
		s.remark("%s has grown. Its first %d {row was|rows were} loaded before, so only the rest is added.", f.name, earlier.Rows)
		s.supersede(earlier)
		s.keep(f, f.reached[earlier.Rows], 0)
		return
	}
	s.keep(f, f.start, 0)
}

// isGrowing reports whether lines are added to a file as to a log, rather than the file arriving whole.
func (s *Source) isGrowing(f *file) bool {
	if declared := s.selection.Format.Growing; declared != nil || s.connection.Type == spec.Upload {
		return s.connection.Type == spec.Folder && *declared
	}
	return s.selection.Appending && !f.isDelimited()
}

// isOfAnotherDate reports whether a receipt is of a file that only another date's run would read.
func (s *Source) isOfAnotherDate(r source.Receipt) (dated bool) {
	matches := func(pattern string) bool {
		pattern = path.Clean(pattern)
		whole, _ := path.Match(pattern, r.Name)
		folder, _ := path.Match(pattern, path.Dir(r.Name))
		return whole || folder || pattern == r.Name
	}
	for _, table := range s.selection.Tables() {
		if own, _ := s.selection.Filled("source.table", table.Table); matches(own) {
			return false
		}
		dated = dated || (strings.Contains(table.Table, "$") && matches(parameter.ReplaceAllString(table.Table, "*")))
	}
	return dated
}

func (s *Source) admitRepeat(f *file, same source.Receipt) {
	switch {
	case f.receipt.Rows == 0:
	case same.Name != f.name && s.isStillThere(same):
		s.notice("%s has the same rows as %s, which is already loaded, so nothing of it is added.", f.name, same.Name)
	default:
		s.supersede(same)
	}
	s.receipts = append(s.receipts, f.receipt)
	s.sendNotices(f)
}

// continued finds the longest earlier load whose rows are the first rows of this file. Only receipts that pass counts are tried.
func (s *Source) continued(f *file, counts func(source.Receipt) bool) (longest source.Receipt, found bool) {
	for _, earlier := range s.selection.Earlier {
		if at, ok := f.reached[earlier.Rows]; ok && earlier.Rows > longest.Rows && at.Sum == earlier.Sum && counts(earlier) {
			longest, found = earlier, true
		}
	}
	return longest, found
}

func (s *Source) isStillThere(earlier source.Receipt) bool {
	info, err := s.root.Stat(earlier.Name)
	return err == nil && newFile(earlier.Name, earlier.Name, info).stamp() == earlier.Stamp
}

// supersede forgets a receipt that a newer one covers.
func (s *Source) supersede(old source.Receipt) {
	s.receipts = slices.DeleteFunc(s.receipts, func(r source.Receipt) bool { return r == old })
}

// keep selects a file's rows from a position to the end, and adds the file's receipt.
func (s *Source) keep(f *file, from position, uploaded int64) {
	if from == f.start {
		f.receipt.Partition = s.selection.Partition
	}
	if s.selection.Adding != nil {
		hasLoadedName := slices.ContainsFunc(s.selection.Earlier, func(r source.Receipt) bool { return r.Name == f.name })
		s.selection.Adding(source.NewRows{
			File: f.name, Earlier: chunk{f.name, f.start, from}.asRange(), Uploaded: uploaded,
			Replaces: hasLoadedName && from == f.start && !s.isGrowing(f),
		})
	}
	later := slices.DeleteFunc(f.cuts, func(cut position) bool { return cut.Rows <= from.Rows })
	f.cuts = append([]position{from}, later...)
	s.files, s.receipts = append(s.files, f), append(s.receipts, f.receipt)
	s.sendNotices(f)
}

func (s *Source) sendNotices(f *file) {
	for _, text := range f.notices {
		s.tell(true, text)
	}
}
