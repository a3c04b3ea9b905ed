package handlers

import (
	"bytes"
	"slices"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/sheet"
	"github.com/maxsync/maxsync/views"
)

func (r request) sensitiveQuery() app.SensitiveQuery {
	return app.SensitiveQuery{Query: r.listQuery(), Kind: sensitive.Kind(r.Query("kind")), Arrival: app.Arrival(r.Query("arrival"))}
}

func (r request) sensitivePage() error {
	columns, err := r.app.Sensitive().List(r.ctx(), r.sensitiveQuery())
	if err != nil {
		return err
	}
	return r.render(views.SensitivePage(columns))
}

func (r request) sendSensitive() error {
	columns, err := r.app.Sensitive().All(r.ctx(), app.SensitiveQuery{})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := app.WriteSensitiveColumns(&file, sheet.XLSX, i18n.LangOf(r.ctx()), columns); err != nil {
		return err
	}
	return r.sendFile("sensitive-columns"+sheet.XLSX.Extension(), sheet.XLSX.ContentType(), file.Bytes())
}

// showColumns updates the job form for its source table, and marks the columns that look sensitive. In a new job, columns that
// look like credentials or ID numbers start out excluded, unless they are part of the table's key.
func (r request) showColumns(form *views.JobForm, draft *jobDraft) {
	source := &draft.job.Source
	form.Findings = r.app.Jobs().Screen(r.ctx(), draft.opened, *source, form.Table)
	if draft.tableChanged() && draft.opened.Spec.Name == "" {
		draft.values.Del("drawn.suggested")
		for _, finding := range form.Findings {
			column, _ := form.Table.Column(finding.Column)
			wouldLeave := !column.Protected && policy.For(*source).Of(finding.Column).Clear()
			if finding.Kind.StartsExcluded() && wouldLeave && !plan.InKey(form.Table.Key, finding.Column) {
				source.Exclude = append(source.Exclude, policy.AsRule(finding.Column))
				draft.values.Add("drawn.suggested", policy.AsRule(finding.Column))
			}
		}
	}
	form.Table = draft.show(form.Table)
}

// dropSuggestedExclusions removes the exclusions that showColumns made, once the person has chosen another table. A suggestion that
// the person has undone is forgotten, so that it counts as their own if they make it again.
func (d *jobDraft) dropSuggestedExclusions() {
	source := &d.job.Source
	suggested := slices.DeleteFunc(slices.Clone(d.posted["drawn.suggested"]), func(rule string) bool {
		return !slices.Contains(source.Exclude, rule)
	})
	if d.tableChanged() {
		source.Exclude = slices.DeleteFunc(slices.Clone(source.Exclude), func(rule string) bool { return slices.Contains(suggested, rule) })
	}
	d.values["drawn.suggested"] = suggested
}
