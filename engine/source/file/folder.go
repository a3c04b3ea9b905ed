package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	maxFiles  = 10_000
	maxListed = 500
)

// file is one input file, with its detected layout and the index of its records.
type file struct {
	// name is shown in messages, and path is used to open the file. They differ only for an upload.
	name, path string
	size       int64
	modified   time.Time
	layout
	index
}

func newFile(name, path string, info fs.FileInfo) *file {
	return &file{name: name, path: path, size: info.Size(), modified: info.ModTime()}
}

func (f *file) stamp() string { return fmt.Sprint(f.size, "@", f.modified.UnixNano()) }

// isClutter reports whether a name is of the kind that editors and copying programs leave beside a file.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
}

// folder finds the files of a connection. Its root is nil if the source has no file.
type folder struct {
	connection spec.Connection
	root       *os.Root
}

func (d folder) isUpload() bool { return d.connection.Type == spec.Upload }

// isUnchanged reports whether the file of a receipt is still there as it was.
func (d folder) isUnchanged(r source.Receipt) bool {
	info, err := d.root.Stat(r.Name)
	return err == nil && newFile(r.Name, r.Name, info).stamp() == r.Stamp
}

func (d folder) list(ctx context.Context) ([]*file, error) {
	var files []*file
	err := fs.WalkDir(d.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return errUnreadable(d.connection.Path, err)
		case len(files) == maxListed:
			return fs.SkipAll
		case name != "." && isClutter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		}
		if info, err := d.root.Stat(name); err == nil && info.Mode().IsRegular() && !isClutter(entry.Name()) {
			files = append(files, newFile(name, name, info))
		}
		return ctx.Err()
	})
	return files, err
}

func errUnreadable(name string, cause error) error {
	return fault.New(fault.Permission, "%s cannot be read.", name).WithCause(cause).
		WithFix("MaxSync must be allowed to read it, and a link must be relative and stay inside the folder.")
}

var parameter = regexp.MustCompile(`\$\{[^}]*\}|\$\[[^\]]*\]|\$\w+`)

// find returns the selection's files in order of name.
func (d folder) find(selection *source.Selection) ([]*file, error) {
	if d.root == nil {
		return nil, nil // a source made by None has no folder
	}
	if d.isUpload() {
		stored := filepath.Base(d.connection.Path)
		info, err := d.root.Stat(stored)
		if err != nil {
			return nil, errUnreadable(selection.Table, err)
		}
		return []*file{newFile(selection.Table, stored, info)}, nil
	}
	var files []*file
	for _, table := range selection.Tables() {
		matched, err := d.findPattern(selection, table.Table)
		if err != nil {
			return nil, err
		}
		files = append(files, matched...)
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(files, func(a, b *file) bool { return a.name == b.name }), nil
}

func (d folder) findPattern(selection *source.Selection, template string) (files []*file, err error) {
	pattern, err := selection.Filled("source.table", template)
	if err != nil {
		return nil, err
	}
	files, err = d.match(pattern)
	if err != nil || len(files) > 0 {
		return files, err
	}
	// It is normal for a folder to be emptied after loading. A missing file is an error only if its pattern has a date, or if
	// nothing was ever loaded.
	emptied := pattern == template && len(selection.Earlier) > 0
	switch {
	case selection.Files.Rebuilding && len(selection.Loaded) > 0, emptied && !selection.Reviewing:
		return nil, nil
	case emptied:
		return nil, fault.New(fault.NotFound, "No file matches %s now, so there are no columns to show.", pattern).
			WithFix("Runs succeed, and add nothing, until one does.")
	case selection.Reviewing:
		// A job is often created before its first date's file exists, so preview the file of any other date.
		files, _ = d.match(parameter.ReplaceAllString(template, "*"))
		if len(files) > 0 {
			messages(selection.Tell).remark("No file matches %s yet, so the columns are those of %s.", pattern, files[len(files)-1].name)
			return files[len(files)-1:], nil
		}
	}
	problem := i18n.New("No file matches %s in the folder of %s.", pattern, d.connection.Name)
	return nil, &fault.Error{Kind: fault.NotFound, Message: problem, Fields: []fault.Field{{Path: "source.table", Message: problem}}}
}

// namesOf expands a pattern to file names. A folder expands to its files. A name that exists is not treated as a glob.
func (d folder) namesOf(pattern string) ([]string, error) {
	names := []string{pattern}
	switch info, err := d.root.Stat(pattern); {
	case !fs.ValidPath(pattern):
		return nil, errPath()
	case err == nil && info.IsDir():
		entries, err := fs.ReadDir(d.root.FS(), pattern)
		if err != nil {
			return nil, errUnreadable(pattern, err)
		}
		names = nil
		for _, entry := range entries {
			if !isClutter(entry.Name()) {
				names = append(names, path.Join(pattern, entry.Name()))
			}
		}
	case err != nil && strings.ContainsAny(pattern, "*?["):
		if names, err = fs.Glob(d.root.FS(), pattern); err != nil {
			return nil, errPath()
		}
		names = slices.DeleteFunc(names, func(name string) bool { return isClutter(path.Base(name)) && !isClutter(path.Base(pattern)) })
	}
	return names, nil
}

func errPath() error {
	return fault.At("source.table", "Give a path inside the connection's folder, such as logs/${bizdate}*.log.")
}

func (d folder) match(pattern string) ([]*file, error) {
	names, err := d.namesOf(path.Clean(pattern))
	if err != nil {
		return nil, err
	}
	if len(names) > maxFiles {
		return nil, fault.At("source.table", "%s matches more than %d files. Narrow it, as with ${bizdate}.", pattern, maxFiles)
	}
	var files []*file
	for _, name := range names {
		if info, err := d.root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errUnreadable(name, err)
		} else if err == nil && info.Mode().IsRegular() {
			files = append(files, newFile(name, name, info))
		}
	}
	return files, nil
}
