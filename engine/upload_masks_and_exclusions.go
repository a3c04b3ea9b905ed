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

// InTheClear is the mask "none". An upload gives it to a column to cancel the mask or exclusion that it would inherit from earlier
// uploads.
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

// applyUploadRules requires each new mask or exclusion to name a column of the file, so that a typo cannot leak a column. Rules
// inherited from earlier uploads need not match, and are only mentioned.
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

// rebuildsUploads reports whether this is a Rebuild of a table of uploads. Such a run has no file, since uploads are deleted once
// loaded, so it takes the source's columns from the contract.
func (r *run) rebuildsUploads() bool { return r.Source.Driver().Uploads && r.Task == Rebuild }

func (r *run) openSource(ctx context.Context) (source.Source, error) {
	if r.rebuildsUploads() {
		return drivers.NoFile(r.Source), nil
	}
	return OpenSource(ctx, r.Source)
}
