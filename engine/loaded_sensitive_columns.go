package engine

import (
	"context"
	"slices"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// Holdings lists the columns whose values the job has sent to MaxCompute: to its target, or to the staging table of an interrupted
// first load.
func (s State) Holdings() plan.Holdings {
	held := s.Target.Contract.Holdings()
	if staged := s.staged(); s.Target.Contract == nil {
		held = staged.Holdings()
	}
	for _, column := range s.Target.Loaded {
		if !slices.ContainsFunc(held.Columns, func(known plan.Holding) bool { return known.Target == column.Target }) {
			held.Columns = append(held.Columns, plan.Holding{LoadedColumn: column})
		}
	}
	// A state of the first version does not record which exclude, mask and protect rules were applied inside its JSON columns, until
	// bind has converted it.
	for i := range held.Columns {
		held.Columns[i].Nested = held.Columns[i].Nested && s.Legacy == nil
	}
	return held
}

// staged returns the contract of an interrupted first load, or nil.
func (s State) staged() *contract.Contract {
	if current := s.Target.Journal.Current; current != nil && current.Checkpoint != nil {
		return &current.Checkpoint.Contract
	}
	return nil
}

// Lingering names the target's columns that still hold values which the job's column rules, or its connection's, now exclude or mask. It
// contacts no server. shape describes the source table, and may be zero.
func (s State) Lingering(source spec.Source, protect spec.ColumnPatterns, approvals plan.Approvals, shape plan.SourceTable) []string {
	names := s.Holdings().Lingering(policy.For(source).Protecting(protect), approvals, shape)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, s.undropped()))))
}

// undropped names the columns that a rebuild has cleaned, for as long as the old table, which still has their values, is not
// dropped.
func (s State) undropped() []string {
	if len(s.Pending.Leftovers) == 0 {
		return nil
	}
	return s.Target.Scrubbed
}

// Exposure is a column of a target, or a key inside one, that looks sensitive.
type Exposure struct {
	// Finding names the column as the source does.
	sensitive.Finding
	// Source is the source column with the sensitive value, and Target is the column that it is copied to.
	Source string    `json:"source"`
	Target string    `json:"target"`
	Mask   spec.Mask `json:"mask,omitempty"`
	// Left is set if the job no longer loads the column, which may still hold its values.
	Left bool `json:"left,omitempty"`
}

// Exposures lists everything that looks sensitive among the columns that the job has written. For a column whose values no run has
// sampled, screen judges by the name alone.
func (s State) Exposures(screen *sensitive.Screen, source spec.Source, protect spec.ColumnPatterns) (all []Exposure) {
	rules := policy.For(source).Protecting(protect)
	for _, held := range s.Holdings().Columns {
		var column contract.Column
		if s.Target.Contract != nil {
			column, _ = s.Target.Contract.Column(held.Target)
		}
		if !column.Watched {
			named := plan.SourceColumn{Name: held.Source, Kind: held.Kind}
			column.Findings = []sensitive.Finding{plan.Judge(screen, source.Tables()[0].Table, named)}
		}
		for _, finding := range column.Findings {
			exposure := Exposure{Finding: finding, Source: held.Source, Target: held.Target, Mask: held.Mask, Left: column.Left}
			if finding.Column != held.Source {
				key := rules.Inside(policy.Column{Name: held.Source, Origins: held.Origins}, finding.Column)
				isMet := len(rules.Unmet(s.Holdings().Rules, held.Unmet)) == 0
				if key.Hidden() && isMet {
					continue
				}
				if exposure.Mask == "" && isMet {
					exposure.Mask = key.Mask
				}
			}
			if finding.Found() {
				all = append(all, exposure)
			}
		}
	}
	return all
}

func (r Request) rules() policy.Rules { return policy.For(r.Job.Source).Protecting(r.Source.Protect) }

// lingering names the target's columns that, once a run has written under a contract and a plan, still hold values which are now
// excluded or masked.
func (s State) lingering(wanted contract.Contract, p *plan.Plan) []string {
	names := slices.Clone(s.undropped())
	for _, column := range wanted.Columns {
		if column.IsStale() {
			names = append(names, column.Target)
		}
	}
	for _, column := range p.Lingering {
		if known, _ := wanted.Column(column.Target); !known.Emptied {
			names = append(names, column.Target)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func lingeringNotices(wanted contract.Contract, names []string) (notices []i18n.Text) {
	for _, name := range names {
		switch column, _ := wanted.Column(name); {
		case column.Left || !column.IsStale():
			notices = append(notices, i18n.New("%s is now excluded, but values loaded earlier may remain in the target. Rebuild the target to remove them.", name))
		case column.Mask != "":
			notices = append(notices, i18n.New("%s is now masked, but clear values loaded earlier may remain in the target. Rebuild the target to mask them.", name))
		default:
			notices = append(notices, i18n.New("The JSON that was loaded earlier into %s may hold keys that are now excluded or masked. Rebuild the target to apply the rules to it.", name))
		}
	}
	return notices
}

// checkMasksFit stops a run if a newly masked column is not a text column in the target, since a mask always gives text.
func checkMasksFit(p *plan.Plan, task Task) error {
	if len(p.Unmaskable) == 0 || task == Rebuild || task == Scan {
		return nil
	}
	return fault.New(fault.Invalid, "A mask gives text, but %s was loaded as another type, so nothing was written.", plan.ListNames(p.Unmaskable)).
		WithFix("Rebuild the target. That masks the loaded values and makes the column STRING.")
}

// noteReplaced clears the record of earlier masks and exclusions once a run has rewritten every row, because no unmasked value is left
// then.
func (r *run) noteReplaced(ctx context.Context) {
	hasHistory := func(column contract.Column) bool {
		return len(column.Masks)+len(column.Unmet) > 0 || column.Left && !column.Emptied
	}
	if !slices.ContainsFunc(r.wanted.Columns, hasHistory) || r.mode.Adds || r.mode.Keeps && !r.mode.Overwrites {
		return
	}
	isWhole := r.result.ComparedInFull && r.result.Rejected == 0 && r.state.Target.Health.Difference == nil
	if r.mode.Overwrites {
		stamps, err := r.target.Stamps(ctx, r.plan.Target)
		isWhole = err == nil && len(stamps) == 1
	}
	if isWhole {
		r.wanted.Replaced()
	}
	if isWhole && r.mode.Overwrites {
		r.wanted.Overwritten()
	}
}
