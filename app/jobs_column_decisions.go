package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
)

func DescribeColumnChanges(changes []plan.ColumnChange) i18n.Text {
	byKind := map[plan.ChangeKind][]string{}
	for _, change := range changes {
		byKind[change.Kind] = append(byKind[change.Kind], change.Column)
	}
	if gone := byKind[plan.Gone]; len(gone) > 0 {
		return i18n.New("Runs stop until someone decides about what is gone from the source: %s.", strings.Join(gone, ", "))
	}
	added := i18n.New("New in the source, and not read until someone approves: %s.", strings.Join(byKind[plan.Added], ", "))
	wider := i18n.New("Wider in the source than in the target, until that is rebuilt: %s.", strings.Join(byKind[plan.Wider], ", "))
	switch {
	case len(byKind[plan.Wider]) == 0:
		return added
	case len(byKind[plan.Added]) == 0:
		return wider
	}
	return i18n.New("%s %s", added, wider)
}

// Decide stores a person's decisions about columns that were added to, dropped from or renamed in a job's source. The next run
// applies the decisions.
func (s Jobs) Decide(ctx context.Context, name string, decisions ...plan.Decision) error {
	return s.app.changeJob(ctx, name, func(tx *gorm.DB, job models.Job) error {
		if len(decisions) == 0 {
			return fault.At("decisions", "This is required.")
		}
		for _, decision := range decisions {
			if err := checkDecision(job, decision); err != nil {
				return err
			}
			decision.By = Actor(ctx).Login
			if decision.Mask != "" {
				if err := s.app.maskDecided(tx, &job, decision); err != nil {
					return err
				}
			}
			decision.At = s.app.Now()
			job.Approvals.Decisions = append(job.Approvals.Decisions, decision)
			job.Changes = slices.DeleteFunc(job.Changes, func(change plan.ColumnChange) bool {
				return change.Column == decision.Column || change.Column == decision.NewName
			})
			answer := map[plan.Action]i18n.Text{
				plan.Approve: i18n.New("approve"), plan.Ignore: i18n.New("ignore"), plan.FillWithNull: i18n.New("null"),
				plan.FollowRename: i18n.New("follow %s", decision.NewName),
			}[decision.Action]
			if decision.Mask != "" {
				answer = i18n.New("%s, masked by %s", answer, decision.Mask)
			}
			if err := s.app.Record(tx, AreaJob, job.Name, "Decided on the column %s: %s.", decision.Column, answer); err != nil {
				return err
			}
		}
		if len(job.Changes) == 0 {
			job.Changes = nil
		}
		if err := tx.Model(&job).Select("approvals", "changes").UpdateColumns(&job).Error; err != nil {
			return err
		}
		if err := s.app.Runner.WakeStream(tx, job.ID); err != nil {
			return err
		}
		// If a renamed column is masked under its new name, the target still holds its unmasked values under the old name.
		return UpdateLingering(tx, &job, plan.SourceTable{})
	})
}

// checkDecision validates a decision. Only a column that a run has reported as changed, or that was ignored earlier, can be
// decided on. So nobody can approve a column before it exists.
func checkDecision(job models.Job, decision plan.Decision) error {
	waiting := slices.IndexFunc(job.Changes, func(change plan.ColumnChange) bool { return change.Column == decision.Column })
	ignored := slices.ContainsFunc(job.Approvals.Decisions, func(earlier plan.Decision) bool {
		return earlier.Column == decision.Column && earlier.Action == plan.Ignore
	})
	switch {
	case waiting < 0 && !ignored:
		return fault.At("column", "No change to the column %s waits for a decision.", decision.Column)
	case waiting >= 0 && job.Changes[waiting].Kind == plan.Wider:
		return fault.At("column", "%s has become wider. Rebuild the target to follow it.", decision.Column)
	case waiting >= 0 && job.Changes[waiting].Kind == plan.Gone:
		if decision.Action != plan.FollowRename && decision.Action != plan.FillWithNull {
			return fault.At("action", "Choose one of: %s.", "follow, null")
		}
		if decision.Action == plan.FillWithNull && job.Changes[waiting].Needed {
			return fault.At("action", "The job's key, filter or partitions rest on this column, so it cannot go on with NULL.")
		}
	case decision.Action != plan.Approve && decision.Action != plan.Ignore:
		return fault.At("action", "Choose one of: %s.", "approve, ignore")
	}
	if decision.Mask != "" && decision.Action != plan.Approve && decision.Action != plan.FollowRename {
		return fault.At("mask", "Give a mask only with approve or follow.")
	}
	if err := decision.Mask.Check(); decision.Mask != "" && err != nil {
		return AtPath("mask", err)
	}
	if (decision.Action == plan.FollowRename) != (decision.NewName != "") {
		return fault.At("new_name", "Give the column's new name with follow, and only then.")
	}
	return nil
}

// maskDecided adds the mask that was chosen with a decision to the job's own mask rules, and saves the job.
func (a *App) maskDecided(tx *gorm.DB, job *models.Job, decision plan.Decision) error {
	source, rule := &job.Spec.Source, decision.Subject()
	if policy.For(*source).Of(rule).Mask == decision.Mask {
		return nil
	}
	// An existing rule with this name may come from the job's migration and cover other columns. Add a rule for this table alone
	// instead of changing it.
	if source.Mask[rule] != "" || slices.Contains(source.Exclude, rule) {
		rule = source.Tables()[0].Table + "." + rule
	}
	masks := map[string]spec.Mask{}
	maps.Copy(masks, source.Mask)
	masks[rule], source.Mask = decision.Mask, masks
	if err := job.Spec.Validate(); err != nil {
		return err
	}
	return a.Store.SaveJob(tx, job, decision.By)
}
