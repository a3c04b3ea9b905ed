package app

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/policy"
	"github.com/maxsync/maxsync/engine/policy/sensitive"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/sheet"
)

// Sensitive reports to admins which columns that look sensitive have been loaded into MaxCompute. It uses stored findings, and
// calls no server.
type Sensitive struct{ app *App }

// Sensitive returns the report of sensitive columns.
func (a *App) Sensitive() Sensitive { return Sensitive{a} }

// Arrival is the form in which MaxCompute holds a column's values.
type Arrival string

// The values of Arrival.
const (
	InTheClear Arrival = "clear"
	// OldValues means that the values were loaded before the rule that now excludes or masks them. They stay until a rebuild.
	OldValues Arrival = "old_values"
	Masked    Arrival = "masked"
)

// Arrivals lists every Arrival, the most serious first.
var Arrivals = []Arrival{InTheClear, OldValues, Masked}

// ArrivalNames has the label of each Arrival.
var ArrivalNames = map[Arrival]i18n.Format{InTheClear: "In the clear", OldValues: "Old values remain", Masked: "Masked"}

// SensitiveColumn is a column, or a key inside its JSON, that looks sensitive and has reached MaxCompute.
type SensitiveColumn struct {
	sensitive.Finding
	Job              string    `json:"job"`
	SourceConnection string    `json:"source_connection"`
	SourceTable      string    `json:"source_table"`
	TargetConnection string    `json:"target_connection"`
	TargetTable      string    `json:"target_table"`
	TargetColumn     string    `json:"target_column"`
	Arrival          Arrival   `json:"arrival"`
	Mask             spec.Mask `json:"mask,omitempty"`
	// AllowedBy is the person who approved the column, or who saved the first version of the job that loads the column in this
	// form. It is empty for an approval that was stored without a name.
	AllowedBy string    `json:"allowed_by,omitempty"`
	AllowedAt time.Time `json:"allowed_at,omitzero"`

	job *models.Job
	// holder is the source column. For a JSON key, it is the column that holds the JSON.
	holder string
}

// SensitiveQuery picks columns. The search looks in the names of columns, tables and jobs.
type SensitiveQuery struct {
	Query
	Kind    sensitive.Kind `form:"kind"`
	Arrival Arrival        `form:"arrival"`
}

// List returns a page of sensitive columns, the most serious first.
func (s Sensitive) List(ctx context.Context, q SensitiveQuery) (Page[SensitiveColumn], error) {
	columns, err := s.find(ctx, q)
	if err != nil {
		return Page[SensitiveColumn]{}, err
	}
	page := PageOf(columns, q.Query)
	return page, findWhoAllowed(s.app.DB.Read(ctx), page.Items)
}

// All returns every column that matches a query, ignoring the query's page.
func (s Sensitive) All(ctx context.Context, q SensitiveQuery) ([]SensitiveColumn, error) {
	columns, err := s.find(ctx, q)
	if err != nil {
		return nil, err
	}
	return columns, findWhoAllowed(s.app.DB.Read(ctx), columns)
}

func (q SensitiveQuery) validate() error {
	if q.Kind != "" && !slices.Contains(sensitive.Kinds, q.Kind) {
		return fault.At("kind", "Choose one of: %s.",
			plan.JoinEach(sensitive.Kinds, ", ", func(kind sensitive.Kind) string { return string(kind) }))
	}
	if q.Arrival != "" && !slices.Contains(Arrivals, q.Arrival) {
		return fault.At("arrival", "Choose one of: %s.", "clear, old_values, masked")
	}
	return nil
}

func (q SensitiveQuery) picks(column SensitiveColumn) bool {
	names := strings.Join([]string{column.Column, column.SourceTable, column.TargetTable, column.TargetColumn, column.Job}, "\n")
	isFound := strings.Contains(strings.ToLower(names), strings.ToLower(strings.TrimSpace(q.Search)))
	return isFound && cmp.Or(q.Kind, column.Kind) == column.Kind && cmp.Or(q.Arrival, column.Arrival) == column.Arrival
}

func (s Sensitive) find(ctx context.Context, q SensitiveQuery) (columns []SensitiveColumn, err error) {
	if err := cmp.Or(Require(ctx, models.Admin), q.validate()); err != nil {
		return nil, err
	}
	var jobs []*models.Job
	withSource := models.WithConnections(s.app.DB.Read(ctx)).Where("source_id IS NOT NULL")
	if err := withSource.Order("name").Find(&jobs).Error; err != nil {
		return nil, err
	}
	var screen sensitive.Screen
	for _, job := range jobs {
		protect, err := job.Protect(s.app.DB.Read(ctx))
		if err != nil {
			return nil, err
		}
		for _, exposure := range job.State.Exposures(&screen, job.Spec.Source, protect) {
			if column := sensitiveColumn(job, exposure, protect); q.picks(column) {
				columns = append(columns, column)
			}
		}
	}
	slices.SortStableFunc(columns, func(a, b SensitiveColumn) int {
		return cmp.Or(
			slices.Index(Arrivals, a.Arrival)-slices.Index(Arrivals, b.Arrival),
			slices.Index(sensitive.Kinds, a.Kind)-slices.Index(sensitive.Kinds, b.Kind),
		)
	})
	return columns, nil
}

func sensitiveColumn(job *models.Job, exposure engine.Exposure, protect spec.ColumnPatterns) SensitiveColumn {
	column := SensitiveColumn{
		Finding: exposure.Finding, Job: job.Name, SourceConnection: job.Source.Name, SourceTable: job.Spec.Source.Tables()[0].String(),
		TargetConnection: job.Target.Name, TargetTable: job.Spec.Target.Table, TargetColumn: exposure.Target,
		Arrival: InTheClear, Mask: exposure.Mask, job: job, holder: exposure.Source,
	}
	// When a JSON column holds old values, only the keys that a rule now covers are OldValues. Its other keys are still loaded.
	isRuled := exposure.Column == exposure.Source || !column.verdict(job.Spec.Source, protect).Clear()
	if isRuled && slices.Contains(job.Lingering, exposure.Target) {
		column.Arrival, column.Mask = OldValues, ""
	} else if exposure.Mask != "" {
		column.Arrival = Masked
	}
	return column
}

func (c SensitiveColumn) verdict(source spec.Source, protect spec.ColumnPatterns) policy.Verdict {
	rules := policy.For(source).Protecting(protect)
	verdict := rules.Of(c.holder)
	if c.Column != c.holder {
		verdict = verdict.Or(rules.Inside(policy.Column{Name: c.holder}, c.Column))
	}
	return verdict
}

// passes reports whether a version of the job loads the column in the form, masked or not, that MaxCompute now holds.
func (c SensitiveColumn) passes(version models.JobVersion) bool {
	source, verdict := version.Spec.Source, c.verdict(version.Spec.Source, nil)
	isNamed := func(listed spec.Column) bool { return strings.EqualFold(listed.Name, c.holder) }
	isListed := len(source.Columns) == 0 || slices.ContainsFunc(source.Columns, isNamed) || source.Computed[c.holder] != ""
	sameTarget := strings.EqualFold(version.Spec.Target.Table, c.TargetTable)
	return sameTarget && isListed && !verdict.Hidden() && (verdict.Mask != "") == (c.Arrival == Masked)
}

func findWhoAllowed(tx *gorm.DB, columns []SensitiveColumn) error {
	histories := map[int64][]models.JobVersion{}
	for i := range columns {
		id := columns[i].job.ID
		if _, read := histories[id]; !read {
			var versions []models.JobVersion
			if err := tx.Where("job_id = ?", id).Order("version DESC").Find(&versions).Error; err != nil {
				return err
			}
			histories[id] = versions
		}
		columns[i].attribute(histories[id])
	}
	return nil
}

// attribute sets AllowedBy and AllowedAt. It finds the first version in the latest unbroken series of versions that load the
// column. versions must be newest first.
func (c *SensitiveColumn) attribute(versions []models.JobVersion) {
	if len(versions) == 0 {
		return
	}
	// If no version loads the column, it was added by an approval or under an earlier name. Start from the oldest version.
	first := len(versions) - 1
	if latest := slices.IndexFunc(versions, c.passes); latest >= 0 {
		for first = latest; first+1 < len(versions) && c.passes(versions[first+1]); {
			first++
		}
	}
	c.AllowedBy, c.AllowedAt = versions[first].Author, versions[first].CreatedAt
	for _, decision := range c.job.Approvals.Decisions {
		undated := decision.At.IsZero() && first == len(versions)-1
		isLater := !decision.At.Before(c.AllowedAt) || undated
		if decision.Action == plan.Approve && strings.EqualFold(decision.Column, c.holder) && isLater {
			c.AllowedBy, c.AllowedAt = decision.By, decision.At
		}
	}
}

var sensitiveHeadings = []i18n.Format{
	"Source connection", "Source table", "Column", "Why it looks sensitive", "In MaxCompute", "Mask",
	"MaxCompute connection", "Target table", "Target column", "Job", "Allowed by", "Allowed at (UTC)",
}

// WriteSensitiveColumns writes the report of sensitive columns as a spreadsheet.
func WriteSensitiveColumns(out io.Writer, format sheet.Format, lang i18n.Lang, columns []SensitiveColumn) error {
	var headings []sheet.Column
	for _, heading := range sensitiveHeadings {
		headings = append(headings, sheet.Column{Name: i18n.New(heading).In(lang)})
	}
	file, err := sheet.New(out, format, headings)
	if err != nil {
		return err
	}
	row := make([]*string, len(headings))
	for _, c := range columns {
		allowedAt := ""
		if !c.AllowedAt.IsZero() {
			allowedAt = c.AllowedAt.UTC().Format(time.DateTime)
		}
		cells := []string{
			c.SourceConnection, c.SourceTable, c.Column, c.Reason().In(lang),
			i18n.New(ArrivalNames[c.Arrival]).In(lang), string(c.Mask),
			c.TargetConnection, c.TargetTable, c.TargetColumn, c.Job, c.AllowedBy, allowedAt,
		}
		for i := range cells {
			row[i] = &cells[i]
		}
		if err := file.Write(row); err != nil {
			return err
		}
	}
	return file.Close()
}
