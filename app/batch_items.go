package app

import (
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

// TablesEdit is what saving a migration does to the loaded rows of some of its tables.
type TablesEdit struct {
	Tables []string `json:"tables"`
	engine.Edit
}

// Effect is what applying a file does to one of its items.
type Effect string

// The effects.
const (
	Created   Effect = "created"
	Updated   Effect = "updated"
	Unchanged Effect = "unchanged"
)

// AppliedItem is one item of a file.
type AppliedItem struct {
	Kind   Area   `json:"kind"`
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Changes is how an updated item differs from what is saved.
	Changes []Change  `json:"changes,omitempty"`
	Notice  i18n.Text `json:"notice,omitzero"`
	// Edit is what an updated job does to its loaded rows, and Edits the same for a migration's tables.
	Edit  engine.Edit  `json:"edit,omitzero"`
	Edits []TablesEdit `json:"edits,omitempty"`
}
