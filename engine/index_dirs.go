package engine

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/maxsync/maxsync/engine/load"
)

// addedRows is added to a target's name to name its second row index. An append of files keeps that index, by values, to find rows
// that are already loaded.
const addedRows = " added"

// indexDirs finds the row indexes of the targets at one MaxCompute endpoint. root is empty if no index is kept between runs.
type indexDirs struct{ root, endpoint string }

func (r Request) indexes() indexDirs { return indexDirs{r.IndexDir, r.Target.Endpoint} }

func (d indexDirs) of(target string) string {
	return filepath.Join(d.root, load.InputID(d.endpoint, target))
}

// drop removes both indexes of a target.
func (d indexDirs) drop(target string) error {
	if d.root == "" {
		return nil
	}
	return cmp.Or(os.RemoveAll(d.of(target)), dropUnlessInUse(d.of(target+addedRows)))
}
