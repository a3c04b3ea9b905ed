package spec

import (
	"regexp"
	"unicode/utf8"

	"github.com/maxsync/maxsync/fault"
)

// Priority decides whose runs go first when several wait for a source, a target or a worker.
type Priority string

// The priorities. A job with none is normal.
const (
	HighPriority   Priority = "high"
	NormalPriority Priority = "normal"
	LowPriority    Priority = "low"
)

const maxLoginLength = 100

var loginPattern = regexp.MustCompile(`^[\pL\pN][\pL\pN_.@+-]*$`)

// CheckLogin checks the form of a user name.
func CheckLogin(login string) error {
	if !loginPattern.MatchString(login) || utf8.RuneCountInString(login) > maxLoginLength {
		return fault.New(fault.Invalid, "Use up to 100 letters, digits and the marks _ - . @ + and start with a letter or digit.")
	}
	return nil
}

// ValidateOwnership checks a job's owner and priority alone.
func (j Job) ValidateOwnership() error {
	var problems fault.Fields
	if j.Owner != "" {
		problems.Include("owner", CheckLogin(j.Owner))
	}
	if j.Priority != "" {
		checkChoice(&problems, "priority", j.Priority, HighPriority, NormalPriority, LowPriority)
	}
	return problems.Err()
}
