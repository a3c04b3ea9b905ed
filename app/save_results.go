package app

import (
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/i18n"
)

// TablesEdit is one effect that saving a migration has on loaded rows, with the tables that it applies to.
type TablesEdit struct {
	Tables []string `json:"tables"`
	engine.Edit
}

// Effect says whether applying a job file creates an item, updates it or leaves it unchanged.
type Effect string

// The values of Effect.
const (
	Created   Effect = "created"
	Updated   Effect = "updated"
	Unchanged Effect = "unchanged"
)

// AppliedItem is the result of applying one connection, migration or job of a job file.
type AppliedItem struct {
	Kind   Area   `json:"kind"`
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Changes lists the settings in which an updated item differs from the saved one.
	Changes []Change  `json:"changes,omitempty"`
	Notice  i18n.Text `json:"notice,omitzero"`
	// Edit is the effect of an updated job on its loaded rows. Edits is the same for the tables of an updated migration.
	Edit  engine.Edit  `json:"edit,omitzero"`
	Edits []TablesEdit `json:"edits,omitempty"`
}
