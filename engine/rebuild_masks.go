package engine

import (
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/convert"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// scrubber applies a job's masks and JSON rules to the values that its target already holds. It does so in Go and not in SQL,
// because the secret key of the hash mask must not be sent to MaxCompute.
type scrubber struct {
	run *run
	// masked names the target's columns to mask whole, and filtered the columns whose JSON has keys to remove or mask.
	masked, filtered []string
	// doubled names the columns whose clear values look like hashes. Values that are already hashed cannot be told from them, and
	// get hashed twice.
	doubled []string
}

func newScrubber(r *run) *scrubber {
	s := &scrubber{run: r}
	for _, column := range r.wanted.Columns {
		isRemoved := slices.ContainsFunc(r.plan.Lingering, func(gone plan.LoadedColumn) bool { return gone.Target == column.Target })
		switch {
		case isRemoved || !column.IsStale() || r.state.Target.Contract == nil:
		case column.Mask == "":
			s.filtered = append(s.filtered, column.Target)
		default:
			s.masked = append(s.masked, column.Target)
			if s.holdsHashes(column.Target) && column.LooksHashed {
				s.doubled = append(s.doubled, column.Target)
			}
		}
	}
	return s
}

func (s *scrubber) holdsHashes(target string) bool {
	stored, _ := s.run.state.Target.Contract.Column(target)
	return slices.Contains(stored.Holding().AllMasks(), spec.Hash)
}

// retyped returns the table with STRING as the type of each column whose masked values might not fit its present type.
func (s *scrubber) retyped(table plan.TargetTable) plan.TargetTable {
	table.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		if slices.Contains(s.masked, column.Name) || slices.Contains(s.filtered, column.Name) && column.Type.Size > 0 {
			table.Columns[i].Type = value.Type{Kind: value.String}
		}
	}
	return table
}

// changedKeyColumn names a key column whose values, masked here, may differ from those that a run would produce from the source. It
// returns "" if there is none.
func (s *scrubber) changedKeyColumn() string {
	for _, field := range s.run.plan.Key {
		if !slices.Contains(s.masked, field.Target.Name) {
			continue
		}
		have := s.run.plan.Target.Columns[s.run.plan.Target.ColumnIndex(field.Target.Name)].Type
		hasOneSpelling := have.IsInteger() || have.Kind == value.Decimal || have.Kind == value.Date || have.Kind == value.String
		if !hasOneSpelling || slices.Contains(s.doubled, field.Target.Name) {
			return field.Target.Name
		}
	}
	return ""
}

// edits returns a function for each column whose values must be rewritten.
func (s *scrubber) edits(table plan.TargetTable) publish.Edits {
	edits := publish.Edits{}
	for _, target := range table.Columns {
		if column, _ := s.run.wanted.Column(target.Name); slices.Contains(s.masked, target.Name) {
			edits[target.Name] = s.maskEdit(column, target.Type)
		} else if slices.Contains(s.filtered, target.Name) {
			filter := s.newFilter(column)
			edits[target.Name] = func(cell value.Value) ([]byte, bool) { return filter.Apply(cell.Bytes) }
		}
	}
	return edits
}

func (s *scrubber) maskEdit(column contract.Column, have value.Type) func(value.Value) ([]byte, bool) {
	mask := convert.NewMasker(column.Mask, s.run.MaskKey)
	if s.holdsHashes(column.Target) && !column.LooksHashed {
		mask = s.maskOnce(column.Mask)
	}
	var field plan.Field
	if at := s.run.plan.Target.ColumnIndex(column.Target); !column.Left {
		field = s.run.plan.Fields[at]
	}
	filter := s.newFilter(column)
	var text []byte
	return func(cell value.Value) ([]byte, bool) {
		text = s.appendAsSource(text[:0], cell, have, field.Source)
		inner, _ := filter.Apply(text)
		return mask(inner), true
	}
}

// maskOnce returns a masker that leaves values alone if they are hashed already. Masking the middle of a value twice changes
// nothing, so only hashes need this care.
func (s *scrubber) maskOnce(mask spec.Mask) func([]byte) []byte {
	apply := convert.NewMasker(mask, s.run.MaskKey)
	return func(text []byte) []byte {
		if policy.LooksHashed(text) {
			return text
		}
		return apply(text)
	}
}

func (s *scrubber) newFilter(column contract.Column) *policy.Filter {
	rules, lineage := s.run.rules(), policy.Column{Name: column.Source, Origins: column.Origins}
	filter := &policy.Filter{Path: column.Source, Mask: column.Mask, NewMasker: s.maskOnce}
	// The column of a document's remaining fields holds top-level fields, so their paths have no prefix.
	if column.Source == s.run.Job.Source.RemainingColumn {
		filter.Path, lineage = "", policy.Column{}
	}
	filter.Decide = func(path string) policy.Verdict { return rules.Inside(lineage, path) }
	if keys, ok := s.run.source.(source.KeyDecider); ok {
		filter.Decide = func(path string) policy.Verdict {
			return rules.Inside(lineage, path).Or(keys.DecideKey(column.Source, path))
		}
	}
	return filter
}

// appendAsSource writes a loaded value as the source would send it, such as 1.50 for a DECIMAL(10,2), so that its hash equals the
// hash that a run computes.
func (s *scrubber) appendAsSource(dst []byte, cell value.Value, have value.Type, from plan.SourceColumn) []byte {
	switch {
	case have.Kind == value.Binary:
		return append(dst, cell.Bytes...)
	case from.Kind == plan.Binary && s.run.plan.Edition == spec.Types1:
		if decoded, err := hex.AppendDecode(dst, cell.Bytes); err == nil && !policy.LooksHashed(cell.Bytes) {
			return decoded
		}
	case have.Kind == value.Boolean && from.Kind != plan.Boolean:
		return value.Type{Kind: value.BigInt}.Append(dst, cell, nil)
	case have.Kind == value.Decimal || have.Kind > value.Date:
		whole, fraction, _ := strings.Cut(string(have.Append(nil, cell, s.zoneOf(from))), ".")
		if fraction = strings.TrimRight(fraction, "0"); fraction == "" && from.Scale == 0 {
			return append(dst, whole...)
		}
		return append(dst, whole+"."+fraction+strings.Repeat("0", max(from.Scale-len(fraction), 0))...)
	}
	return have.Append(dst, cell, s.run.plan.Zone)
}

func (s *scrubber) zoneOf(from plan.SourceColumn) *time.Location {
	if from.Kind == plan.Instant {
		return time.UTC
	}
	return s.run.plan.Zone
}

// outcome returns the job's record of the target's columns as it will be after the rebuild.
func (s *scrubber) outcome(table plan.TargetTable) *rebuilt {
	known := targetState{Contract: s.run.state.Target.Contract, Loaded: slices.Clone(s.run.state.Target.Loaded)}
	if known.follow(table); known.Contract == nil {
		return &rebuilt{Loaded: known.Loaded, Scrubbed: s.run.result.Lingering}
	}
	known.Contract.Rules = s.run.wanted.Rules
	for i, stored := range known.Contract.Columns {
		wanted, _ := s.run.wanted.Column(stored.Target)
		column := &known.Contract.Columns[i]
		if column.Unmet = nil; !slices.Contains(s.masked, stored.Target) {
			continue
		}
		column.Masks = slices.DeleteFunc(slices.Clone(wanted.Masks), func(mask spec.Mask) bool {
			return policy.ShowsMore(mask, wanted.Mask)
		})
		column.Mask, column.Form, column.Spelling, column.Zoned = wanted.Mask, wanted.Form, wanted.Spelling, wanted.Zoned
		if at := slices.IndexFunc(known.Loaded, func(loaded plan.LoadedColumn) bool { return loaded.Target == stored.Target }); at >= 0 {
			known.Loaded[at] = column.LoadedColumn
		}
	}
	return &rebuilt{Contract: known.Contract, Loaded: known.Loaded, Scrubbed: s.run.result.Lingering}
}
