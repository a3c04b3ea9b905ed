package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/i18n"
)

func init() { commands = append(commands, decideCommand) }

func decideCommand(c *cli) *cobra.Command {
	summary := i18n.New("Answer a change in a job's source columns, or list those that wait")
	return c.clientCommand("decide NAME [COLUMN=DECISION]", summary, func(ctx context.Context, server *client, args []string) error {
		decisions, err := parseDecisions(args[1:])
		if err == nil && len(decisions) > 0 {
			_, err = post[struct{}](ctx, server, route("jobs", args[0], "decisions"), api.Decisions{Decisions: decisions})
		}
		if err != nil {
			return err
		}
		job, err := get[api.Job](ctx, server, route("jobs", args[0]), nil)
		if err != nil {
			return err
		}
		return c.answer(api.List[plan.ColumnChange]{Items: job.Changes}, func() {
			if c.describeChanges(job.Changes); len(job.Changes) == 0 {
				c.say("No change waits for a decision.")
			}
		})
	})
}

// parseDecisions parses decisions about changed columns, each written COLUMN=ACTION. To follow a rename, write
// COLUMN=follow:NEW_NAME. That action and approve may end in a mask, as in COLUMN=approve:hash.
func parseDecisions(texts []string) (decisions []plan.Decision, err error) {
	for _, text := range texts {
		column, answer, _ := strings.Cut(text, "=")
		action, rest, _ := strings.Cut(answer, ":")
		decision, valid := plan.Decision{Column: column, Action: plan.Action(action)}, false
		switch decision.Action {
		case plan.Approve:
			decision.Mask = spec.Mask(rest)
			valid = rest == "" || decision.Mask.Check() == nil
		case plan.FollowRename:
			decision.NewName, valid = rest, rest != ""
			if name, mask, _ := strings.Cut(rest, ":"); spec.Mask(mask).Check() == nil {
				decision.NewName, decision.Mask = name, spec.Mask(mask)
			}
		case plan.Ignore, plan.FillWithNull:
			valid = rest == ""
		}
		if !valid || column == "" {
			return nil, fault.New(fault.Invalid, "Write a decision as COLUMN=approve, COLUMN=ignore, COLUMN=null or COLUMN=follow:NEW_NAME.").
				WithFix("To mask the column, end approve or follow with the mask, as in COLUMN=approve:hash.")
		}
		decisions = append(decisions, decision)
	}
	return decisions, nil
}
