package engine

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/report"
	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/i18n"
)

// sampledRows is how many rows are sampled to judge whether a column looks sensitive. Runs keep sampling a column until one has
// read that many.
const sampledRows = 60

// profiler profiles the rows that a run reads anyway: which columns hold JSON, and which values look sensitive or hashed. It stores no
// value.
type profiler struct {
	plan  *plan.Plan
	rules policy.Rules
	// texts are the text columns, which are inspected in every row. full is set once enough rows are sampled.
	texts []*profiledText
	full  atomic.Bool

	mutex   sync.Mutex
	rows    int
	samples map[string]profiledSample
	screen  sensitive.Screen
}

type profiledText struct {
	read             int
	target           string
	nested, hashLike atomic.Bool
}

type profiledSample struct {
	*sensitive.Sample
	read int
}

func newProfiler(planned *plan.Plan, wanted *contract.Contract, rules policy.Rules) *profiler {
	p := &profiler{plan: planned, rules: rules, samples: map[string]profiledSample{}}
	for _, field := range planned.Sourced() {
		if field.Source.Kind == plan.Text {
			p.texts = append(p.texts, &profiledText{read: field.Read, target: field.Target.Name})
		}
		if column, _ := wanted.Column(field.Target.Name); !column.Screened && field.Mask == "" && field.Source.IsWorthSampling() {
			p.samples[field.Target.Name] = profiledSample{sensitive.NewSample(field.Source.Name), field.Read}
		}
	}
	return p
}

// see inspects one row of the source. Several goroutines may call it concurrently.
func (p *profiler) see(cells []any) {
	for _, column := range p.texts {
		text, _ := cells[column.read].([]byte)
		if policy.MayBeJSON(text) {
			if !column.nested.Load() && bytes.IndexByte(text, '{') >= 0 {
				column.nested.Store(true)
			}
		} else if policy.LooksHashed(text) && !column.hashLike.Load() {
			column.hashLike.Store(true)
		}
	}
	if !p.full.Load() {
		p.sample(cells)
	}
}

func (p *profiler) sample(cells []any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, sample := range p.samples {
		if cell := cells[sample.read]; cell != nil {
			sample.Add(source.AppendText(nil, cell))
		}
	}
	p.rows++
	p.full.Store(p.rows >= sampledRows)
}

// record writes the profile into wanted, the contract of this run. stored is the previous contract, and may be nil.
func (p *profiler) record(wanted, stored *contract.Contract) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	wanted.Columns = slices.Clone(wanted.Columns)
	at := func(target string) *contract.Column {
		return &wanted.Columns[slices.IndexFunc(wanted.Columns, func(column contract.Column) bool { return column.Target == target })]
	}
	for _, text := range p.texts {
		column := at(text.target)
		column.LooksHashed = column.LooksHashed || text.hashLike.Load()
		if text.nested.Load() && !column.Nested && column.Mask == "" {
			// Earlier releases copied JSON in a text column unfiltered, so the rows that they loaded may break any of today's
			// exclude, mask and protect rules.
			if _, loaded := stored.Renamed(p.plan.Renames).Column(text.target); loaded && !column.Watched {
				column.Unmet = p.rules.Unmet(stored.Rules, nil)
			}
			column.Nested = true
		}
	}
	for _, field := range p.plan.Sourced() {
		column := at(field.Target.Name)
		var found []sensitive.Finding
		if sample, sampled := p.samples[column.Target]; sampled {
			found, column.Screened = p.screen.Findings(sample.Sample), p.rows >= sampledRows
		}
		if named := plan.Judge(&p.screen, p.plan.Job.Source.Tables()[0].Table, field.Source); named.Found() {
			found = sensitive.Merge(found, []sensitive.Finding{named})
		}
		column.Findings, column.Watched = sensitive.Merge(column.Findings, found), true
	}
}

// reviewFindings says what looks sensitive among the columns that a run would copy as they are.
func (r reviewer) reviewFindings(ctx context.Context, review *Review) error {
	query := source.Query{Table: r.table, Hidden: r.plan.Hidden}
	for _, field := range r.plan.Sourced() {
		if field.Mask == "" {
			query.Columns = append(query.Columns, field.Source.Name)
		}
	}
	// An error is ignored: the preview's sample rows report it, and columns are still judged by their names.
	review.Findings, _ = source.Screen(ctx, r.source, query, r.rules())
	return ctx.Err()
}

// followedNotices warn of each new column that looks sensitive, and that `new_columns: follow` copies with no approval.
func (p *profiler) followedNotices(table plan.SourceTable, approvals plan.Approvals) (notices []i18n.Text) {
	for _, field := range p.plan.Sourced() {
		isNew := p.plan.Exists && slices.Contains(plan.ColumnNames(p.plan.Missing), field.Target.Name)
		if !isNew || field.Mask != "" {
			continue
		}
		if finding := plan.Judge(&p.screen, table.Name.Table, field.Source); finding.Found() && !approvals.Approves(field.Source.Name) {
			notices = append(notices, i18n.New("The new column %s looks sensitive (%s), and is copied as it is.", field.Source.Name, finding.Reason()))
		}
	}
	return notices
}

// logExposed warns of sensitive-looking columns in an upload, since the command line and the API can load one with no preview.
func logExposed(log report.Log, exposures []Exposure) {
	for _, exposure := range exposures {
		if exposure.Mask == "" && !exposure.Left {
			log.Warn("%s looks sensitive (%s), and was loaded as it is.", exposure.Column, exposure.Reason())
		}
	}
}
