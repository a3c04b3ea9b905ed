package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/compare"
	"github.com/maxsync/maxsync/engine/contract"
	"github.com/maxsync/maxsync/engine/mode"
	"github.com/maxsync/maxsync/engine/params"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/publish"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/transfer"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	previewRows     = 10
	previewScanRows = 1_000_000
	// previewCellBytes keeps a review small whatever the cells hold.
	previewCellBytes = 500
)

// Check validates a job against its source (table, columns, filter, key and time columns), without contacting MaxCompute. It
// returns the source table, and what the job's edit does to loaded rows. Problems with the job are faults of kind Invalid, by
// field.
func Check(ctx context.Context, request Request) (plan.SourceTable, Edit, error) {
	r, err := newRun(request)
	if err != nil {
		return plan.SourceTable{}, Edit{}, err
	}
	defer r.close()
	if r.Job.Mode == spec.SQL {
		_, err := script{r}.statements()
		return plan.SourceTable{}, Edit{Effect: Same}, err
	}
	// If the next run would ask a person something, the job can still be saved.
	if err = r.prepare(ctx, true); fault.Is(err, fault.Consent) {
		return r.table, r.state.Compare(r.declared, r.Source, r.Target, nil), nil
	} else if err != nil {
		return r.table, Edit{}, err
	}
	_, err = r.source.Explain(ctx, r.reader.Query(r.plan, nil))
	return r.table, r.state.Compare(r.declared, r.Source, r.Target, r.plan), cmp.Or(err, checker{r}.review())
}

// Compare says what an edited job would do to the rows that its target holds, without contacting any server. If p is nil, it cannot
// tell what happens to columns and keys.
func (s State) Compare(job spec.Job, source, target spec.Connection, p *plan.Plan) Edit {
	s, _ = s.clone()
	job, source = job.WithDefaults(), source.WithDefaults()
	zone := job.Zone(source, target.WithDefaults())
	s.bind(job, source, zone)
	stored := s.Target.Contract
	switch {
	case stored == nil || job.Mode == spec.SQL:
		return Edit{Effect: Same}
	case s.Target.Name != targetName(job, target):
		return Edit{Effect: Reload, Notes: []i18n.Text{i18n.New("The job now fills another table, from the start. The earlier one stays as it is.")}}
	case p == nil:
		return contract.Compare(stored, stored.Under(s.Chosen.applyTo(job), source, zone), nil)
	case !p.Exists:
		p = stored.Foresee(p)
	}
	return contract.Compare(stored, contract.Of(p, source, stored), p)
}

// ClockWarning returns a warning if the job's filter uses NOW() or the like, so that every business date would get today's rows.
func ClockWarning(job spec.Job) i18n.Text { return mode.ClockWarning(job) }

// reviewer is a run that only says what it would do.
type reviewer struct{ *run }

// Preview says what Run would do, and changes nothing. Problems with the job come back by field.
func Preview(ctx context.Context, request Request) (Review, error) {
	started, err := newRun(request)
	if err != nil {
		return Review{}, err
	}
	r := reviewer{started}
	defer r.close()
	review := Review{
		Job: r.Job, Edit: Edit{Effect: Same}, BusinessDate: params.BusinessDate(r.ScheduledAt),
		Columns: []ReviewColumn{}, Sample: [][]*string{},
	}
	if r.Job.Mode == spec.SQL {
		review.Select, err = r.expand(r.Job.SQL)
		return review, err
	}
	if err = r.openTarget(); err == nil {
		err = r.prepare(ctx, true)
	}
	for _, column := range r.table.Columns {
		if !plan.IsHidden(r.Job.Source, column) && plan.MaskOf(r.Job.Source, column.Name) == "" {
			review.Readable = append(review.Readable, column.Name)
		}
	}
	if review.Changes = r.result.Changes; err != nil {
		return review, err
	}
	r.reviewPlan(&review)
	if err := checker(r).review(); err != nil {
		return review, err
	}
	if err := r.reviewFindings(ctx, &review); err != nil {
		return review, err
	}
	if err := r.reviewOverlap(ctx, &review); err != nil {
		return review, err
	}
	spans, window, err := r.reviewIncrement(ctx, &review)
	if err != nil {
		return review, err
	}
	explanation, err := r.source.Explain(ctx, r.reader.Query(r.plan, spans))
	if err != nil {
		return review, err
	}
	review.Select, review.EstimatedRows = explanation.Statement, explanation.Rows
	review.Index, review.IndexAdvice = explanation.Index, explanation.Advice
	if review.FirstLoad {
		review.EstimatedRows = r.table.Rows
	}
	// With no index, finding a window's rows can take a scan of the table.
	if window != (plan.Window{}) && (review.Index != "" || r.table.Rows <= previewScanRows) {
		window.NoStrays = true
		if err := r.reviewSample(ctx, &review, window); err != nil || len(review.Sample)+len(review.SampleRejects) > 0 {
			return review, err
		}
	}
	return review, r.reviewSample(ctx, &review, plan.Window{})
}

func (r reviewer) reviewPlan(review *Review) {
	p := r.plan
	review.Job, review.Reason, review.Excluded = r.Job, r.reason, p.Hidden
	review.Format = r.table.Format
	review.TargetExists, review.DDL, review.Partition = p.Exists, strings.Join(p.DDL(), "\n"), p.Partition.String()
	for _, column := range r.table.Columns {
		if column.Placeholders {
			review.Placeholders = append(review.Placeholders, column.Name)
		}
	}
	review.Notices = slices.Concat(r.files.told, p.Notices, p.Remarks)
	if review.Edit = r.edit; r.state.Target.Contract == nil && r.State.Target.Name != r.state.Target.Name {
		review.Edit = r.State.Compare(r.declared, r.Source, r.Target, nil)
	}
	if r.mode.Compares() {
		review.Job.Key = p.KeyNames()
	}
	for _, field := range p.Fields {
		review.Columns = append(review.Columns, ReviewColumn{
			Source: field.Source.Name, SourceType: field.Source.Type, Target: field.Target.Name, TargetType: field.Target.Type.String(),
			Mask: field.Mask, Comment: field.Target.Comment,
			Key: slices.ContainsFunc(p.Key, func(key plan.Field) bool { return key.Target.Name == field.Target.Name }),
		})
	}
	known := r.state.Target
	isForeign := p.Exists && !known.Created && r.owners[publish.NameOf(p.Partition)] == "" && (r.mode.Overwrites || known.Contract == nil)
	if isForeign && !r.mode.Adds && !r.mode.KeyInPartition && !r.Job.OverwriteExisting {
		review.Notices = append(review.Notices, i18n.New("%s exists, and this job did not create it. If it holds rows, the run will ask before it replaces them.", p.Target.Name))
	}
	review.Notices = append(review.Notices, lingeringNotices(r.wanted, r.result.Lingering)...)
	if warning := ClockWarning(r.Job); !warning.IsZero() {
		review.Notices = append(review.Notices, warning)
	}
}

// reviewIncrement fills in the time window and the merge statement of an incremental run. For a new job, that is its second run. It
// returns that run's time ranges, and the window of the next run.
func (r reviewer) reviewIncrement(ctx context.Context, review *Review) ([]plan.Span, plan.Window, error) {
	if !r.mode.Compares() {
		return nil, plan.Window{}, nil
	}
	readAt, err := r.source.Now(ctx)
	if err != nil {
		return nil, plan.Window{}, err
	}
	progress, held := r.state.Target.Progress, map[string]int64{}
	for name := range r.owners {
		held[name] = 1
	}
	review.FirstLoad = len(held) == 0 || progress.Recompare || r.edit.Recompare
	progress.Recompare = review.FirstLoad
	_, next := r.selection(progress, held, readAt)
	own := plan.OwnPeriod(r.Job.PartitionBy.Period, r.ScheduledAt, r.Scheduled)
	var spans, shown []plan.Span
	switch {
	case r.mode.KeyInPartition:
		spans = mode.Selection{Recent: cmp.Or(next.Recent, own)}.Spans(r.plan, r.Now())
		shown = []plan.Span{r.plan.Created.Between(own.From, own.To)}
	case r.plan.Updated != nil && r.Job.RereadDays != nil:
		spans = mode.Selection{Since: cmp.Or(next.Since, readAt.Add(-time.Duration(r.Job.Overlap)))}.Spans(r.plan, r.Now())
		shown = spans
	}
	for _, span := range shown {
		field := r.plan.Created
		if r.plan.Updated != nil && r.plan.Updated.Column.Name == span.Column {
			field = r.plan.Updated
		}
		bound := WindowBound{Column: span.Column}
		bound.RawFrom, bound.From = field.Show(span.From)
		bound.RawTo, bound.To = field.Show(span.To)
		review.Window = append(review.Window, bound)
	}
	stage, err := publish.NewStage(r.plan)
	if err != nil {
		return nil, plan.Window{}, err
	}
	stage.Name = plan.StageName(r.plan.Target.Name, "run")
	example := publish.Rewrite{Name: r.plan.SolePartition()}
	if r.plan.ByTime() {
		example.Name = plan.PartitionName(r.Job.PartitionBy.Period, own.From)
	}
	merge := compare.NewMerge(r.plan, stage)
	if r.mode.Marks {
		merge.MarkedAt = r.Now().Unix()
	}
	if r.mode.Versions {
		// The statement depends only on whether any version stays current, and whether any is closed.
		example.After = 1
		merge.Versions = &publish.Versions{Date: review.BusinessDate, Closed: 1}
	}
	merge.Partitions = []publish.Rewrite{example}
	if merge.ChooseUpserts(r.plan.Target, false, 0); !merge.Upserts {
		review.MergeSQL = merge.Overwrite(r.plan.Target, merge.Partitions, true)
	}
	return spans, cmp.Or(next.Recent, next.Window), nil
}

func (r reviewer) reviewSample(ctx context.Context, review *Review, window plan.Window) error {
	spans := mode.Selection{Full: true, Window: window}.Spans(r.plan, r.Now())
	garbled := map[spec.Charset][]string{}
	defer func() { review.Notices = append(review.Notices, garbledNotices(garbled)...) }()
	return r.reader.Sample(ctx, window, spans, previewRows, func(row *transfer.Row, reject *Reject) {
		if reject != nil {
			review.SampleRejects = append(review.SampleRejects, *reject)
			return
		}
		if r.Source.Driver().Charsets {
			noteGarbled(garbled, r.plan.Fields, row.Values)
		}
		cells := make([]*string, len(row.Values))
		for i, field := range r.plan.Fields {
			if field.IsOwn && field.Target.Name == plan.StartDate {
				cells[i] = new(review.BusinessDate)
			} else if cells[i] = field.Target.Type.Text(row.Values[i], r.plan.Zone); cells[i] != nil && len(*cells[i]) > previewCellBytes {
				*cells[i] = strings.ToValidUTF8((*cells[i])[:previewCellBytes], "") + "…"
			}
		}
		review.Sample = append(review.Sample, cells)
		if r.plan.ByTime() {
			review.SamplePartitions = append(review.SamplePartitions, string(row.Partition))
		}
	})
}
