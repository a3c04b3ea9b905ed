package handlers

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine/plan/migration"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/views"
)

var (
	tablesStep       = step{views.TablesStep, wizard.showTables, wizard.submitTables}
	rulesStep        = step{views.ColumnsStep, wizard.showRules, wizard.submitRule}
	columnsByTable   = step{views.ColumnsStep, wizard.showColumnsByTable, nil}
	tableColumnsStep = step{views.ColumnsStep, wizard.showTableColumns, wizard.submitTableColumns}
)

func (w wizard) candidates() []migration.Candidate {
	return slices.DeleteFunc(w.draft.Plan.Listed(), func(c migration.Candidate) bool { return !w.shows(c, false) })
}

func (w wizard) patternValues() url.Values {
	return url.Values{"source.tables": w.draft.Spec.Source.Tables, "source.skip": w.draft.Spec.Source.Skip}
}

func (w wizard) showTables() error {
	candidates := w.candidates()
	slices.SortStableFunc(candidates, w.order())
	view := w.view(versioned(w.patternValues()))
	return w.renderAfter(w.problem, views.TablesStepPage(view, app.PageOf(candidates, w.listQuery())))
}

func (w wizard) submitTables() (string, error) {
	name := w.PostForm("table")
	switch w.do() {
	case "tick":
		return w.changeSource(func(source *spec.MigrationSource) { migration.Choose(source, w.Request.PostForm.Has("chosen"), name) })
	case "all", "none":
		return w.changeSource(func(source *spec.MigrationSource) { w.chooseShown(source, w.do() == "all") })
	case "group":
		var group spec.ShardGroup
		if err := decodeForm(w.Request.PostForm, &group); err != nil {
			return "", err
		}
		return "", w.app.Drafts().AddShards(w.ctx(), w.draft, group)
	case "ungroup":
		return "", w.change(func(definition *spec.Migration) error {
			for _, candidate := range w.draft.Plan.Candidates {
				if candidate.Name == name && candidate.ShardColumn != "" {
					migration.Ungroup(definition, candidate)
				}
			}
			return nil
		})
	}
	if err := w.checkVersion(versionOf(w.patternValues())); err != nil {
		return "", err
	}
	return w.changeSource(func(source *spec.MigrationSource) {
		source.Tables, source.Skip = lines(w.PostFormArray("source.tables")), lines(w.PostFormArray("source.skip"))
	})
}

// chooseShown selects or deselects every table that the page's filter shows. With no filter, it also resets the table patterns.
func (w wizard) chooseShown(source *spec.MigrationSource, chosen bool) {
	var names []string
	for _, candidate := range w.candidates() {
		names = append(names, candidate.Name)
	}
	if len(names) == len(w.draft.Plan.Listed()) {
		source.Tables, source.Skip = nil, nil
		if chosen {
			source.Tables = spec.Names{"*"}
		}
	}
	migration.Choose(source, chosen, names...)
}

func (w wizard) showRules() error {
	rules := slices.DeleteFunc(w.draft.Plan.Rules(), func(rule migration.RuleMatches) bool {
		return !strings.Contains(strings.ToLower(rule.Rule), w.search())
	})
	return w.renderAfter(w.problem, views.RulesStepPage(w.view(nil), app.PageOf(rules, w.listQuery())))
}

func (w wizard) submitRule() (string, error) {
	if w.do() == "remove" {
		return w.changeSource(func(source *spec.MigrationSource) { migration.RemoveRule(source, w.PostForm("rule")) })
	}
	if w.do() == "hash" {
		return w.changeSource(func(source *spec.MigrationSource) { w.draft.Plan.HashKind(source, sensitive.Kind(w.PostForm("kind"))) })
	}
	rules := lines(strings.FieldsFunc(w.PostForm("rule"), func(r rune) bool { return r == ',' || r == '，' }))
	next := ""
	if w.do() == "next" {
		next = w.url(views.StrategyStep)
	}
	if len(rules) == 0 && next == "" && w.PostForm("then") == "" {
		return "", fault.At("rule", "This is required.")
	} else if len(rules) == 0 {
		return next, nil
	}
	return next, w.change(func(definition *spec.Migration) error {
		for _, rule := range rules {
			migration.AddRule(&definition.Source, rule, spec.Mask(w.PostForm("mask")))
		}
		input := w.draft.Plan.Input
		input.Previous, input.Definition = w.draft.Spec, *definition
		if err := migration.New(input).CheckRules(); err != nil {
			return fault.At("rule", "%s", fault.From(err).Message)
		}
		return nil
	})
}

func (w wizard) showColumnsByTable() error {
	return w.render(views.ColumnsByTablePage(w.view(nil), w.tablePage(true)))
}

func (w wizard) showTableColumns() error {
	table, err := w.table()
	if err != nil {
		return err
	}
	return w.renderAfter(w.problem, views.TableColumnsPage(w.view(versioned(columnValues(table))), table))
}

// columnValues returns, for each column of a table, whether it is copied and its mask. The form's version is a hash of these
// values.
func columnValues(table *migration.Table) url.Values {
	values := url.Values{}
	for _, column := range table.Report.Columns() {
		values["fate."+column.Name] = []string{string(column.Fate), string(column.Mask)}
	}
	return values
}

func (w wizard) submitTableColumns() (string, error) {
	table, err := w.table()
	if err != nil {
		return "", err
	}
	if err := w.checkVersion(versionOf(columnValues(table))); err != nil {
		return "", err
	}
	_, err = w.changeSource(func(source *spec.MigrationSource) {
		for _, column := range table.Report.Columns() {
			copied, mask := slices.Contains(w.PostFormArray("copied"), column.Name), spec.Mask(w.PostForm("mask."+column.Name))
			maskChanged := copied && mask != column.Mask
			changed := copied != column.Fate.Leaves() || maskChanged
			if slices.Contains(w.PostFormArray("shown"), column.Name) && changed {
				table.Rules.SetColumn(source, column.Name, copied, mask)
			}
		}
	})
	return w.url(views.ColumnsStep, "tables"), err
}

var (
	strategyStep      = step{views.StrategyStep, wizard.showStrategies, wizard.submitStrategies}
	tableStrategyStep = step{views.StrategyStep, wizard.showTableStrategy, wizard.submitTableStrategy}
)

func (w wizard) deletesValues() url.Values {
	return url.Values{"deletes": {string(w.draft.Spec.Deletes)}}
}

func (w wizard) showStrategies() error {
	view := w.view(versioned(w.deletesValues()))
	page := w.tablePage(true, (*migration.Table).Failing, (*migration.Table).NeedsDecision)
	return w.renderAfter(w.problem, views.StrategyStepPage(view, page))
}

func (w wizard) submitStrategies() (string, error) {
	switch w.do() {
	case "real-time", "scheduled":
		return w.setRealTime(w.do() == "real-time")
	case "ticked":
		isTicked := func(t *migration.Table) bool { return slices.Contains(w.PostFormArray("table"), t.Name) }
		return w.setStrategies(w.draft.Plan.Select(isTicked))
	case "shown":
		return w.setStrategies(w.filtered(true))
	}
	if err := w.checkVersion(versionOf(w.deletesValues())); err != nil {
		return "", err
	}
	return w.url(views.TargetStep), w.change(func(definition *spec.Migration) error {
		definition.Deletes = cmp.Or(spec.Deletes(w.PostForm("deletes")), definition.Deletes)
		if definition.Deletes == "" && w.draft.Plan.NeedsDeletes() {
			return fault.At("deletes", "%s", fault.From(spec.ErrDeletesUndecided()).Message)
		}
		return nil
	})
}

// setStrategies applies the posted mode and time columns to all of the tables. If the choice is invalid for any table, no table
// is changed.
func (w wizard) setStrategies(tables []*migration.Table) (string, error) {
	var choice migration.Strategy
	if err := decodeForm(w.Request.PostForm, &choice); err != nil {
		return "", err
	}
	if len(tables) == 0 {
		return "", fault.New(fault.Invalid, "Tick the tables to change first.")
	}
	choice.Updated.Unit = choice.Created.Unit
	back := views.WithQuery(w.url(views.StrategyStep), "search", w.PostForm("search"), "show", w.PostForm("show"))
	return back, w.change(func(definition *spec.Migration) error { return migration.SetStrategies(definition, tables, choice) })
}

func (w wizard) showTableStrategy() error {
	table, err := w.table()
	if err != nil {
		return err
	}
	return w.renderAfter(w.problem, views.TableStrategyPage(w.view(versioned(encodeForm(table.Strategy()))), table))
}

func (w wizard) submitTableStrategy() (string, error) {
	table, err := w.table()
	if err != nil {
		return "", err
	}
	if w.do() == "leave" {
		return w.url(views.StrategyStep), w.leaveOut(table)
	}
	if err := w.checkVersion(versionOf(encodeForm(table.Strategy()))); err != nil {
		return "", err
	}
	var choice migration.Strategy
	return w.url(views.StrategyStep), w.change(func(definition *spec.Migration) error {
		if err := decodeForm(w.Request.PostForm, &choice); err != nil {
			return err
		}
		return table.SetStrategy(definition, choice)
	})
}
