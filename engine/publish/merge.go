package publish

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// MaxPartitions is MaxCompute's limit for a table.
const MaxPartitions = 60_000

// Merge describes how staged rows are written into the target's partitions. It is stored with the load, and holds all that a later
// run needs to finish it, even if the source or the job has changed. Each of its statements is safe to repeat.
type Merge struct {
	Stage *Stage `json:"stage"`
	// Rows counts the staged rows and deleted keys.
	Rows int64 `json:"rows"`
	// Key names the columns by which a staged row replaces one in its partition. With none, rows are only added.
	Key []string `json:"key,omitempty"`
	// DropsNullKeys also removes the rows with a NULL in their key, since a join on the deleted keys cannot match NULL.
	DropsNullKeys bool `json:"drops_null_keys,omitempty"`
	// Carried names the target's columns that have no source. An updated row keeps its old values in them.
	Carried []string `json:"carried,omitempty"`
	// Unsent is set, for an append, for as long as it is certain that none of its rows has reached the target.
	Unsent bool `json:"unsent,omitempty"`
	// Upserts is set if the rows are staged in local files and upserted into a Delta table. A later run can then finish only the
	// sessions that were sent.
	Upserts bool `json:"upserts,omitempty"`
	// MarkedAt, if set, is the unix time to write into deleted_at. Deleted rows are then marked, and not removed.
	MarkedAt int64 `json:"marked_at,omitempty"`
	// Versions is set for a history table. Partitions then lists only the partition of current versions.
	Versions *Versions `json:"versions,omitempty"`
	// Partitions are in order of name.
	Partitions []Rewrite `json:"partitions"`
}

// Rewrite is what a merge does to one partition.
type Rewrite struct {
	Name   string `json:"name"`
	Before int64  `json:"before,omitempty"`
	After  int64  `json:"after,omitempty"`
	// Whole is set if the staged rows take the place of all its rows, and MovedFrom if a row leaves it for another.
	Whole     bool `json:"whole,omitempty"`
	MovedFrom bool `json:"moved_from,omitempty"`
	// Session is the id of the upsert session that holds all of the partition's changes. It is stored before the session is
	// committed.
	Session string `json:"session,omitempty"`
	// Owner is, for an upsert, who owned the partition before. It is restored if the upsert never arrives.
	Owner string `json:"owner,omitempty"`
}

func namesOf(partitions []Rewrite, pick func(Rewrite) bool) (names []string) {
	for _, partition := range partitions {
		if pick == nil || pick(partition) {
			names = append(names, partition.Name)
		}
	}
	return names
}

// Names names the partitions that the merge changes.
func (m *Merge) Names() []string { return append(namesOf(m.Partitions, nil), m.closedNames()...) }

func (m *Merge) closedNames() []string {
	if m.Versions == nil || m.Versions.Closed == 0 {
		return nil
	}
	return []string{m.Versions.endDate()}
}

// isDropped reports whether the partition is left with no rows. A dynamic INSERT OVERWRITE cannot empty a partition, so it has to
// be dropped.
func (r Rewrite) isDropped() bool { return r.After == 0 && r.Name != "" }

// isNew is true of a partition that may not exist yet.
func (r Rewrite) isNew() bool { return r.Before == 0 && r.After > 0 && r.Name != "" }

func (t *Target) dropStatements(table plan.TargetTable, emptied []string) (statements []string) {
	for names := range slices.Chunk(emptied, t.PartitionsPerStatement) {
		t.Log.Info("Dropping %d {partition|partitions} with no rows left.", len(names))
		statements = append(statements, plan.DropPartitions(t.Name, allNamed(table, names)...))
	}
	return statements
}

// Write rewrites the partitions that keep or gain rows.
func (t *Target) Write(ctx context.Context, table plan.TargetTable, m *Merge) error {
	t.Log.Step(i18n.New("Write partitions"))
	filled := slices.DeleteFunc(slices.Clone(m.Partitions), Rewrite.isDropped)
	if m.Versions != nil {
		// A history table needs its statement even if no current version remains, since that statement also closes the old
		// versions.
		filled = m.Partitions
	}
	rounds := []bool{true}
	// A row that moves takes its carried values from its old partition. So if several statements are needed, a first round adds all
	// rows, and only a second round deletes.
	if len(filled) > t.PartitionsPerStatement && len(m.Carried) > 0 && len(m.movedFrom()) > 0 {
		rounds = []bool{false, true}
	}
	for _, deletes := range rounds {
		for group := range slices.Chunk(filled, t.PartitionsPerStatement) {
			if len(table.PartitionColumns) > 0 {
				t.Log.Info("Writing %d {partition|partitions}: %s.", len(group), plan.ListNames(namesOf(group, nil)))
			}
			err := t.send(ctx, m, m.Overwrite(table, group, deletes))
			if err != nil && strings.Contains(fault.From(err).Detail, stageChanged) {
				return fault.New(fault.Data, "Someone changed the staging table %s during the run, so its rows were not written.", m.Stage.Name).WithFix("Run the job again.")
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// send runs one statement of a merge. If the statement fails and certainly wrote nothing, it keeps Unsent set.
func (t *Target) send(ctx context.Context, m *Merge, sql string) error {
	unsent, sent := m.Unsent, t.sent
	m.Unsent = false
	err := t.Execute(ctx, sql)
	if id := t.Pending.Running.Instance; err != nil && unsent && t.sent == sent+1 && !IsSubmitUnknown(err) {
		if id == "" {
			m.Unsent = true
		} else if failure, askErr := t.SQL.Outcome(ctx, id); askErr == nil {
			m.Unsent = failure != nil
		}
		// If this is not stored, the next run goes by the counts.
		_ = t.Save(ctx)
	}
	return err
}

// Recount updates the expected row counts of an append that has written nothing yet. Otherwise rows that someone else has added
// meanwhile would be taken for its own.
func (t *Target) Recount(ctx context.Context, table plan.TargetTable, m *Merge) error {
	if !m.Unsent {
		return nil
	}
	counts, err := t.CountPartitions(ctx, table, m.Names())
	if err != nil {
		return err
	}
	for i, partition := range m.Partitions {
		m.Partitions[i].Before, m.Partitions[i].After = counts[partition.Name], counts[partition.Name]+partition.After-partition.Before
	}
	return nil
}

// Finish drops the partitions that are left empty and the staging table, and counts those that were written. One script
// does all three, since each instance takes the service seconds.
func (t *Target) Finish(ctx context.Context, table plan.TargetTable, m *Merge) (map[string]int64, error) {
	t.Log.Step(i18n.New("Check"))
	script := append(t.dropStatements(table, namesOf(m.Partitions, Rewrite.isDropped)), plan.DropTable(m.Stage.Name))
	filled := append(namesOf(m.Partitions, func(r Rewrite) bool { return !r.isDropped() }), m.closedNames()...)
	first := filled[:min(len(filled), partitionsPerQuery)]
	if len(first) == 0 {
		_, err := t.execute(ctx, maxcompute.Statement{SQL: strings.Join(script, "\n"), Script: true})
		return nil, err
	}
	id, err := t.execute(ctx, maxcompute.Statement{SQL: strings.Join(append(script, countPresent(table, first)+";"), "\n"), Script: true})
	if err != nil {
		return nil, err
	}
	counts, err := t.readCounts(ctx, id)
	if err != nil {
		return nil, err
	}
	rest, err := t.CountPartitions(ctx, table, filled[len(first):])
	maps.Copy(counts, rest)
	return counts, err
}

// Check compares the row count of each written partition with the expected count, and returns their sum.
func (t *Target) Check(table plan.TargetTable, m *Merge, counts map[string]int64) (rows int64, err error) {
	for _, partition := range m.Partitions {
		if have := counts[partition.Name]; have != partition.After {
			return 0, ErrCountDiffers(t.Place(named(table, partition.Name)), have, partition.After)
		}
		rows += partition.After
	}
	if err := t.checkClosed(table, m.Versions, counts); err != nil {
		return 0, err
	}
	t.Log.Info("Checked: what was written holds %d {row|rows}, as it should.", rows)
	return rows, nil
}

func named(table plan.TargetTable, name string) spec.Partition {
	if len(table.PartitionColumns) == 0 {
		return nil
	}
	return spec.Partition{{Column: table.PartitionColumns[0].Name, Value: name}}
}
