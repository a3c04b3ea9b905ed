package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app/jobstore"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

// Bulk applies one action, such as pause or delete, to many jobs.
type Bulk struct{ app *App }

// Bulk returns the service that applies one action to many jobs.
func (a *App) Bulk() Bulk { return Bulk{a} }

// BulkAction is what to do to each job.
type BulkAction string

// The values of BulkAction.
const (
	BulkRun        BulkAction = "run"
	BulkPause      BulkAction = "pause"
	BulkResume     BulkAction = "resume"
	BulkReschedule BulkAction = "reschedule"
	BulkReassign   BulkAction = "reassign"
	BulkPrioritize BulkAction = "prioritize"
	BulkDelete     BulkAction = "delete"
)

// BulkActions lists the actions, in the order in which a page offers them.
var BulkActions = []BulkAction{BulkRun, BulkPause, BulkResume, BulkReschedule, BulkReassign, BulkPrioritize, BulkDelete}

// BulkRequest picks jobs, and says what to do to them.
type BulkRequest struct {
	Action BulkAction `json:"action"`
	// Jobs has names of jobs, patterns such as ods_*, and names of migrations, each of which stands for all its jobs.
	Jobs []string `json:"jobs"`
	// OwnedBy limits the request to the jobs that one person owns.
	OwnedBy string `json:"owned_by,omitempty"`
	// Date is the business date for the action "run". It defaults to yesterday.
	Date string `json:"date,omitempty"`
	// Schedule, Owner and Priority are the new values for the actions that set them. An empty value removes the setting.
	Schedule *string        `json:"schedule,omitempty"`
	Owner    *string        `json:"owner,omitempty"`
	Priority *spec.Priority `json:"priority,omitempty"`
	// Revision is copied from a preview. If it is set, the request is refused when it would no longer do exactly what the preview
	// showed.
	Revision string `json:"revision,omitempty"`
}

// BulkOutcome says whether a bulk request changes a job, leaves it unchanged, or is refused for that job.
type BulkOutcome string

// The values of BulkOutcome.
const (
	BulkRefused   BulkOutcome = "refused"
	BulkAffected  BulkOutcome = "affected"
	BulkUnchanged BulkOutcome = "unchanged"
)

// BulkItem is the outcome of a bulk request for one job.
type BulkItem struct {
	Job     string      `json:"job"`
	Outcome BulkOutcome `json:"outcome"`
	// Was is the schedule, owner or priority that the request replaces.
	Was    string    `json:"was,omitempty"`
	Reason i18n.Text `json:"reason,omitzero"`
	job    models.Job
}

// BulkResult is what a bulk request would do, or has done. A job that is refused does not stop the other jobs.
type BulkResult struct {
	Summary  i18n.Text           `json:"summary"`
	Counts   map[BulkOutcome]int `json:"counts"`
	Items    []BulkItem          `json:"items"`
	Revision string              `json:"revision"`
}

// Preview says what Apply would do, and changes nothing.
func (s Bulk) Preview(ctx context.Context, request BulkRequest) (BulkResult, error) {
	if err := cmp.Or(Require(ctx, models.Editor), request.validate()); err != nil {
		return BulkResult{}, err
	}
	tx := s.app.DB.Read(ctx)
	items, err := request.pick(tx)
	if err == nil {
		err = s.judge(tx, request, items)
	}
	return request.sumUp(items, false), err
}

// Apply carries out a bulk request. It uses one transaction for each batch of jobs, so that runs and other people are not blocked
// for long.
func (s Bulk) Apply(ctx context.Context, request BulkRequest) (BulkResult, error) {
	result, err := s.Preview(ctx, request)
	if err != nil {
		return BulkResult{}, err
	}
	if request.Revision != "" && request.Revision != result.Revision {
		return BulkResult{}, fault.New(fault.Conflict, "The jobs have changed since the preview, so nothing was done.").WithFix("Preview it again.")
	}
	pending, err := inBulkOrder(s.app.DB.Read(ctx), request.Action, result.Items)
	if err != nil {
		return BulkResult{}, err
	}
	// The request must not stop halfway if the person closes the browser.
	ctx = context.WithoutCancel(ctx)
	for some := range slices.Chunk(pending, request.Action.batchSize(len(pending))) {
		err := s.app.Change(ctx, models.Editor, func(tx *gorm.DB) error { return s.applyToEach(tx, request, some) })
		if err != nil {
			return BulkResult{}, err
		}
	}
	return request.sumUp(result.Items, true), nil
}

// batchSize returns how many of a request's jobs to change in one transaction. Each batch of deletions rewrites the row of the jobs'
// migration, which lists all its tables. With batches of a fixed size, the time would grow with the square of the number of tables.
func (a BulkAction) batchSize(jobs int) int {
	const savesPerMigration = 20
	if a != BulkDelete {
		return JobsPerTransaction
	}
	return max(JobsPerTransaction, 1+min(jobs, spec.MaxMigrationTables)/savesPerMigration)
}

// refuse marks the item as refused if err is about the item's job, and returns nil. It returns any other error, such as a
// database failure.
func (item *BulkItem) refuse(err error) error {
	problem := fault.From(err)
	if problem == nil || !slices.Contains([]fault.Kind{fault.Invalid, fault.Conflict, fault.Consent, fault.NotFound}, problem.Kind) {
		return err
	}
	item.Outcome, item.Reason = BulkRefused, problem.Message
	if len(problem.Fields) > 0 {
		item.Reason = problem.Fields[0].Text()
	}
	return nil
}

func (r BulkRequest) validate() error {
	var problems fault.Fields
	if !slices.Contains(BulkActions, r.Action) {
		problems.Add("action", "Choose one of: %s.", "run, pause, resume, reschedule, reassign, prioritize, delete")
	}
	if len(r.Jobs) == 0 {
		problems.Add("jobs", "Name at least one job, or give a pattern such as ods_*.")
	}
	for _, value := range []struct {
		path   string
		action BulkAction
		given  bool
	}{
		{"schedule", BulkReschedule, r.Schedule != nil},
		{"owner", BulkReassign, r.Owner != nil},
		{"priority", BulkPrioritize, r.Priority != nil},
	} {
		if r.Action == value.action && !value.given {
			problems.Add(value.path, "This is required.")
		} else if r.Action != value.action && value.given {
			problems.Add(value.path, "Only %s takes this. Leave it out.", value.action)
		}
	}
	if r.Date != "" && r.Action != BulkRun {
		problems.Add("date", "Only %s takes this. Leave it out.", BulkRun)
	}
	if len(problems) > 0 {
		return problems.Err()
	}
	var sample spec.Job
	r.edit(&sample)
	if sample.Schedule != "" {
		_, err := spec.ParseSchedule(sample.Schedule)
		problems.Include("schedule", err)
	}
	problems.Include("", sample.ValidateOwnership())
	return problems.Err()
}

// edit applies the request's action to a job's definition, and returns the previous value of the schedule, owner or priority. It
// does nothing for run and delete.
func (r BulkRequest) edit(job *spec.Job) (was string) {
	switch r.Action {
	case BulkPause, BulkResume:
		job.Paused = r.Action == BulkPause
	case BulkReschedule:
		was, job.Schedule = job.Schedule, strings.TrimSpace(*r.Schedule)
	case BulkReassign:
		was, job.Owner = job.Owner, strings.TrimSpace(*r.Owner)
	case BulkPrioritize:
		was, job.Priority = string(job.Priority), *r.Priority
		if job.Priority == spec.NormalPriority {
			job.Priority = ""
		}
	}
	return was
}

// pick returns the jobs that the request names, sorted by name. A name or pattern that matches no job is refused, because it is
// probably a typing mistake.
func (r BulkRequest) pick(tx *gorm.DB) (items []BulkItem, err error) {
	var jobs []models.Job
	var migrations []models.Migration
	err = cmp.Or(
		tx.Select("id", "name", "spec", "owner", "source_id", "migration_id").Preload("Source").Order("lower(name)").Find(&jobs).Error,
		tx.Select("id", "name").Find(&migrations).Error)
	if err != nil {
		return nil, err
	}
	// MaxSync makes a job for each table that is uploaded to. Such a job only holds runs, so bulk actions skip it.
	jobs = slices.DeleteFunc(jobs, models.Job.LoadsUploads)
	migrationNames, byName := map[int64]string{}, map[string][]int{}
	for _, migration := range migrations {
		migrationNames[migration.ID] = strings.ToLower(migration.Name)
	}
	for i, job := range jobs {
		byName[strings.ToLower(job.Name)] = []int{i}
		if job.MigrationID != nil {
			byName[migrationNames[*job.MigrationID]] = append(byName[migrationNames[*job.MigrationID]], i)
		}
	}
	picked := make([]bool, len(jobs))
	for _, name := range r.Jobs {
		found := byName[strings.ToLower(name)]
		for i := 0; spec.IsPattern(name) && i < len(jobs); i++ {
			if spec.Match(name, jobs[i].Name) {
				found = append(found, i)
			}
		}
		if len(found) == 0 {
			return nil, fault.At("jobs", "No job fits %s.", name)
		}
		for _, i := range found {
			picked[i] = true
		}
	}
	for i, job := range jobs {
		ownerMatches := r.OwnedBy == "" || job.Owner == NormalLogin(r.OwnedBy)
		if picked[i] && ownerMatches {
			items = append(items, BulkItem{Job: job.Name, Outcome: BulkAffected, job: job})
		}
	}
	return items, nil
}

func (s Bulk) judge(tx *gorm.DB, request BulkRequest, items []BulkItem) error {
	switch request.Action {
	case BulkRun:
		ids := make([]int64, len(items))
		for i, item := range items {
			ids[i] = item.job.ID
		}
		refusals, err := s.app.Runner.Refusals(tx, runner.Request{Date: request.Date}, ids)
		for i, id := range ids {
			err = cmp.Or(err, items[i].refuse(refusals[id]))
		}
		return err
	case BulkDelete:
		return refuseAwaited(tx, items)
	}
	for i := range items {
		item, edited := &items[i], items[i].job.Spec
		item.Was = request.edit(&edited)
		if len(edited.Differences(item.job.Spec)) == 0 {
			item.Outcome = BulkUnchanged
		} else if request.Action == BulkReschedule {
			_ = item.refuse(edited.Validate()) // it finds only faults of the job
		}
	}
	return nil
}

// refuseAwaited refuses the deletion of each job that is upstream of a job which is not being deleted.
func refuseAwaited(tx *gorm.DB, items []BulkItem) error {
	var followers []models.Job
	if err := tx.Select("name", "spec").Where("id IN (SELECT job_id FROM dependencies)").Order("id").Find(&followers).Error; err != nil {
		return err
	}
	going := map[string]*BulkItem{}
	for i, item := range items {
		going[strings.ToLower(item.Job)] = &items[i]
	}
	staying := slices.DeleteFunc(followers, func(job models.Job) bool { return going[strings.ToLower(job.Name)] != nil })
	for i := 0; i < len(staying); i++ {
		for _, name := range staying[i].Spec.After {
			if item := going[strings.ToLower(name)]; item != nil && item.Outcome != BulkRefused {
				_ = item.refuse(jobstore.ErrAwaited(item.Job, staying[i].Name)) // it is a conflict
				staying = append(staying, item.job)
			}
		}
	}
	return nil
}

// inBulkOrder returns the affected items in the order in which to process them: upstream jobs first, or last for a deletion.
func inBulkOrder(tx *gorm.DB, action BulkAction, items []BulkItem) ([]*BulkItem, error) {
	pending := slices.DeleteFunc(PointersTo(items), func(item *BulkItem) bool { return item.Outcome != BulkAffected })
	depths, err := runner.Depths(tx)
	slices.SortStableFunc(pending, func(a, b *BulkItem) int { return depths[a.job.ID] - depths[b.job.ID] })
	if action == BulkDelete {
		slices.Reverse(pending)
	}
	return pending, err
}

// applyToEach applies a request to some items, and marks as refused each item whose job does not allow it.
func (s Bulk) applyToEach(tx *gorm.DB, request BulkRequest, items []*BulkItem) error {
	if request.Action == BulkDelete {
		return s.deleteEach(tx, items)
	}
	return ForEach(tx, items, func(tx *gorm.DB, item *BulkItem) error {
		return item.refuse(tx.Transaction(func(tx *gorm.DB) error { return s.applyTo(tx, request, item.job.ID) }))
	})
}

// deleteEach deletes jobs together, so that their migration is saved once. That fails if a job has changed since the preview.
// Each half is then tried by itself, until that job is found and refused.
func (s Bulk) deleteEach(tx *gorm.DB, items []*BulkItem) error {
	err := tx.Transaction(func(tx *gorm.DB) error { return s.deleteTogether(tx, items) })
	if err == nil || len(items) == 1 {
		return items[0].refuse(err)
	}
	half := len(items) / 2
	return ForEach(tx, [][]*BulkItem{items[:half], items[half:]}, s.deleteEach)
}

func (s Bulk) deleteTogether(tx *gorm.DB, items []*BulkItem) (err error) {
	jobs := make([]models.Job, len(items))
	for i, item := range items {
		if jobs[i], err = models.JobByID(tx, item.job.ID); err != nil {
			return err
		}
	}
	return s.app.deleteJobs(tx, jobs...)
}

func (s Bulk) applyTo(tx *gorm.DB, request BulkRequest, jobID int64) error {
	by := Actor(tx.Statement.Context).Login
	if request.Action == BulkRun {
		_, err := s.app.Runs().Enqueue(tx, runner.Request{Date: request.Date, By: by}, Extras{}, jobID)
		return err
	}
	job, err := models.JobByID(tx, jobID)
	if err != nil {
		return err
	}
	before := job.Spec
	request.edit(&job.Spec)
	if err := s.app.Store.SaveJob(tx, &job, by); err != nil {
		return err
	}
	return s.app.Record(tx, AreaJob, job.Name, "Changed %s.", i18n.Settings(ChangedKeys(before, job.Spec)))
}

func (r BulkRequest) sumUp(items []BulkItem, done bool) BulkResult {
	result := BulkResult{Items: items, Counts: map[BulkOutcome]int{}}
	var affected strings.Builder
	for _, item := range items {
		result.Counts[item.Outcome]++
		if item.Outcome == BulkAffected {
			fmt.Fprintln(&affected, item.job.ID, item.Was)
		}
	}
	result.Revision = HashOf(string(r.Action) + affected.String())[:16]
	result.Summary = r.describe(result.Counts[BulkAffected])
	if done {
		result.Summary = i18n.New("Done for %d {job|jobs}.", result.Counts[BulkAffected])
	}
	if count := result.Counts[BulkUnchanged]; count > 0 {
		result.Summary = JoinText(result.Summary, i18n.New("%d {job needs|jobs need} no change.", count))
	}
	if count := result.Counts[BulkRefused]; count > 0 {
		result.Summary = JoinText(result.Summary, i18n.New("%d {job is|jobs are} left out.", count))
	}
	return result
}

func (r BulkRequest) describe(count int) i18n.Text {
	var edited spec.Job
	r.edit(&edited)
	switch {
	case r.Action == BulkRun && r.Date == "":
		return i18n.New("%d {job|jobs} will run for yesterday.", count)
	case r.Action == BulkRun:
		return i18n.New("%d {job|jobs} will run for business date %s.", count, r.Date)
	case r.Action == BulkPause:
		return i18n.New("%d {job|jobs} will be paused, and their automatic runs that have not begun will be cancelled.", count)
	case r.Action == BulkResume:
		return i18n.New("%d {job|jobs} will be resumed.", count)
	case r.Action == BulkDelete:
		return i18n.New("%d {job|jobs} will be deleted, with all their runs. This cannot be undone. Their tables in MaxCompute stay.", count)
	case r.Action == BulkPrioritize:
		return i18n.New("%d {job|jobs} will get the priority %s.", count, i18n.New(priorityWords[edited.Priority]))
	case edited.Owner != "":
		return i18n.New("%d {job|jobs} will get the owner %s.", count, edited.Owner)
	case r.Action == BulkReassign:
		return i18n.New("%d {job|jobs} will have no owner.", count)
	case edited.Schedule != "":
		return i18n.New("%d {job|jobs} will get the schedule %s. A job whose new time for its next date has passed runs at once.", count, edited.Schedule)
	}
	return i18n.New("%d {job|jobs} will have no schedule.", count)
}

var priorityWords = map[spec.Priority]i18n.Format{spec.HighPriority: "High", "": "Normal", spec.LowPriority: "Low"}

// JobsPerTransaction is how many jobs a long operation changes in one transaction, so that other writers get a turn in between.
const JobsPerTransaction = 50
