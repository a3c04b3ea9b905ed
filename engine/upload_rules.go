package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/drivers"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/i18n"
)

// InTheClear, given as an upload's mask, ends the mask or exclusion of that name that earlier uploads have left.
const InTheClear spec.Mask = "none"

// uploadRules are the masks and exclusions that a table's last upload was written with.
type uploadRules struct {
	Exclude spec.ColumnPatterns  `json:"exclude,omitempty"`
	Mask    map[string]spec.Mask `json:"mask,omitempty"`
}

func (u uploadRules) names() []string {
	return slices.Concat(u.Exclude, slices.Sorted(maps.Keys(u.Mask)))
}

// WithEarlierRules adds to an upload's masks and exclusions those of the table's earlier uploads that it does not name.
func (s State) WithEarlierRules(asked spec.Source) spec.Source {
	earlier, own := s.UploadRules, uploadRules{asked.Exclude, asked.Mask}.names()
	isNamed := func(rule string) bool {
		return slices.ContainsFunc(own, func(name string) bool { return policy.HeaderKey(name) == policy.HeaderKey(rule) })
	}
	masks := map[string]spec.Mask{}
	maps.Copy(masks, earlier.Mask)
	maps.DeleteFunc(masks, func(rule string, _ spec.Mask) bool { return isNamed(rule) })
	maps.Copy(masks, asked.Mask)
	maps.DeleteFunc(masks, func(_ string, mask spec.Mask) bool { return mask == InTheClear })
	asked.Exclude, asked.Mask = slices.Concat(asked.Exclude, slices.DeleteFunc(slices.Clone(earlier.Exclude), isNamed)), masks
	return asked
}

// applyUploadRules holds an upload's new rules to its file, and tells of the earlier ones, which this file may not need.
func (r files) applyUploadRules(selection *source.Selection) {
	if !r.Source.Driver().Uploads || r.Task == Rebuild {
		return
	}
	earlier := r.state.UploadRules.names()
	var held []string
	for _, rule := range (uploadRules{selection.Exclude, selection.Mask}).names() {
		if slices.Contains(earlier, rule) {
			held = append(held, rule)
		} else if !spec.IsPattern(rule) {
			selection.Files.Required = append(selection.Files.Required, rule)
		}
	}
	if len(held) > 0 {
		selection.Tell(false, i18n.New("Masked or left out, as in earlier uploads to this table: %s.", strings.Join(held, ", ")))
	}
}

// rebuildsUploads reports a run that has no file, since uploads are deleted once they are loaded. The columns that the
// contract has recorded, over all of them, stand in for one.
func (r *run) rebuildsUploads() bool { return r.Source.Driver().Uploads && r.Task == Rebuild }

func (r *run) openSource(ctx context.Context) (source.Source, error) {
	if r.rebuildsUploads() {
		return drivers.NoFile(r.Source), nil
	}
	return OpenSource(ctx, r.Source)
}
