package mongo_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mongotest"
)

// PHP stores an array as a document with numeric keys, once an element has been removed from the array.
func TestRulesReachAnArrayThatHasBecomeADocument(t *testing.T) {
	const rule = "items.cost"
	for name, documents := range map[string][]string{
		"among arrays": {`{"_id": 1, "items": [{"cost": "SECRET"}]}`, `{"_id": 2, "items": {"1": {"cost": "SECRET", "sku": "kept"}}}`},
		"as columns":   {`{"_id": 2, "items": {"1": {"cost": "SECRET", "sku": "kept"}}}`},
	} {
		db := mongotest.NewDatabase(t)
		db.Insert(t, "t", documents...)
		protecting := db.Connection(shanghai)
		protecting.Protect = spec.ColumnPatterns{rule}
		for _, job := range []selected{
			choose(t, open(t, protecting), source.Selection{}),
			choose(t, open(t, db.Connection(shanghai)), source.Selection{Source: spec.Source{Exclude: spec.ColumnPatterns{rule}}}),
			choose(t, open(t, db.Connection(shanghai)), source.Selection{Source: spec.Source{Mask: map[string]spec.Mask{rule: spec.Hash}}}),
		} {
			lines := strings.Join(job.lines(t), " ")
			require.NotContains(t, lines, "SECRET", name)
			require.Contains(t, lines, "kept", name)
		}
	}
}
