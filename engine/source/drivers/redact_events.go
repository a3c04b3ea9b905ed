package drivers

import (
	"github.com/maxsync/maxsync/engine/source/file"
	"github.com/maxsync/maxsync/engine/spec"
)

// Scrubber takes hidden fields out of pushed events, with the parsers that will later read them.
type Scrubber = file.Scrubber

// NewScrubber returns nil if neither the connection nor the selection has a rule.
func NewScrubber(connection spec.Connection, selection spec.Source) *Scrubber {
	return file.NewScrubber(connection, selection)
}
