package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// saveOrCrash returns a run's Save. In some runs, one call stops the run, just before or just after its state is stored.
func (h *history) saveOrCrash(stop context.CancelFunc) func(context.Context, engine.State) error {
	h.crashed = false
	crashAt, storesFirst := 0, h.chance(30)
	// Each crash multiplies the tables that the next run may start from.
	if h.chance(25) && len(h.target().unfinished) < 6 {
		crashAt = 1 + h.random.IntN(pick(h, 4, 10))
	}
	var mu sync.Mutex
	saves := 0
	return func(_ context.Context, state engine.State) (err error) {
		mu.Lock()
		defer mu.Unlock()
		if h.crashed {
			return errCrash
		}
		if saves++; saves != crashAt || storesFirst {
			h.state, err = json.Marshal(state)
		}
		if saves != crashAt {
			return err
		}
		h.say("  crash at save %d, stored %t", saves, storesFirst)
		h.crashed = true
		stop()
		return errCrash
	}
}

// backup is a backup of MaxSync's own database. Restoring it takes back the edits that were made since.
type backup struct {
	job         spec.Job
	state       []byte
	loadedUntil time.Time
}

func (h *history) takeBackups() {
	if h.sourceBackup == nil || h.chance(20) {
		h.sourceBackup = cloneRecords(h.source.records)
	}
	if (h.backup == nil || h.chance(20)) && !h.edited() && !h.disturbed {
		h.say("back MaxSync up")
		h.backup = &backup{cloneJob(h.job), h.state, h.loadedUntil}
	}
}

func (h *history) restoreBackup() {
	// A backup may not know that a column went. If it has come back since, its new values look like ordinary updates.
	note := h.source.column("note")
	if h.backup == nil || note.returned {
		return
	}
	note.seenGone = false
	h.say("restore MaxSync's backup")
	var state engine.State
	require.NoError(h.t, json.Unmarshal(h.backup.state, &state))
	restored, err := json.Marshal(state.Restored())
	require.NoError(h.t, err)
	saved := *h.backup
	h.setJob(cloneJob(saved.job))
	h.state, h.loadedUntil = restored, saved.loadedUntil
	h.disturbed, h.restored, h.justRestored = true, true, true
	for _, t := range h.targets {
		t.attempts = nil
		clear(t.addedFiles)
		for date := range t.interrupted {
			t.interrupted[date] = true
		}
	}
}

func (h *history) restoreSource() {
	h.source.records = cloneRecords(h.sourceBackup)
	h.say("restore the source:")
	for _, r := range h.source.records {
		h.unstamped[r.serial] = true
		h.say("  %v", r.cells)
	}
	h.filesEdited = true
}

// harmIndex never gives a run cause to refuse, since the index is only a cache.
func (h *history) harmIndex() {
	var files []string
	_ = filepath.WalkDir(h.indexDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	// The number of files is the engine's business, so it must not change what is drawn.
	roll, which, where := h.random.IntN(6), h.random.Int(), h.random.Int()
	if roll < 2 || len(files) == 0 {
		h.indexDir = pick(h, filepath.Join(h.dir, "index0"), filepath.Join(h.dir, "index1"), filepath.Join(h.dir, "index1"), "")
		h.say("go on with the index of worker %q", filepath.Base(h.indexDir))
		return
	}
	path := files[which%len(files)]
	data, err := os.ReadFile(path)
	require.NoError(h.t, err)
	switch {
	case roll == 2:
		h.say("lose the index")
		err = os.RemoveAll(h.indexDir)
	case roll == 3 || len(data) == 0:
		h.say("lose the index's file %s", filepath.Base(path))
		err = os.Remove(path)
	case roll == 4:
		h.say("cut the index's file %s short", filepath.Base(path))
		err = os.WriteFile(path, data[:where%len(data)], 0o600)
	default:
		h.say("flip a bit of byte %d of the index's file %s", where%len(data), filepath.Base(path))
		data[where%len(data)] ^= 1
		err = os.WriteFile(path, data, 0o600)
	}
	require.NoError(h.t, err)
}

// copyRows returns a statement that writes some rows of a table's partition to another, with some columns replaced.
func copyRows(verb string, from plan.TargetTable, source row, filter, table, partition string, replaced map[string]string) string {
	var picks []string
	for _, c := range from.Columns {
		expression := "`" + c.Name + "`"
		if replacement, found := replaced[columnID(c.Name)]; found {
			expression = strings.ReplaceAll(replacement, "TYPE", c.Type.String())
		}
		picks = append(picks, expression)
	}
	for _, level := range from.PartitionColumns {
		table += fmt.Sprintf(" PARTITION (%s = '%s')", level.Name, partition)
		filter += fmt.Sprintf(" AND %s = '%s'", level.Name, source.partition())
	}
	return fmt.Sprintf("INSERT %s TABLE %s SELECT %s FROM %s WHERE %s", verb, table, strings.Join(picks, ", "), from.Name, filter)
}

// strangersRow returns a statement that adds a row whose key the source has never had.
func (h *history) strangersRow(from *target, table, partition string) string {
	h.source.lastSerial++
	key := fmt.Sprintf("CAST(%d AS TYPE)", 9000+h.source.lastSerial)
	like := pick(h, from.rows...)
	replaced := map[string]string{"id": key, "serial": key}
	return copyRows("INTO", from.shape, like, "serial = "+like.serial(), table, partition, replaced) + " LIMIT 1"
}

// writeAsAStranger changes the target behind the job's back.
func (h *history) writeAsAStranger() {
	t := h.target()
	if len(t.rows) == 0 {
		return
	}
	victim := pick(h, t.rows...)
	name, partition, isVictim := t.shape.Name, victim.partition(), "serial = "+victim.serial()
	var statement string
	hasOneNote := t.shape.ColumnIndex("note") >= 0 && t.shape.ColumnIndex("note"+aliasSuffix) < 0
	switch roll := h.random.IntN(15); {
	case roll == 14 && hasOneNote && len(t.unfinished) == 0 && !h.columnsChanged:
		h.source.lastSerial++
		h.renameAsAStranger("note", fmt.Sprint("theirs", h.source.lastSerial))
		return
	// A Delta table takes no second row under one key.
	case roll < 2, roll < 3 && t.shape.IsDelta():
		statement = h.strangersRow(t, name, partition)
	case roll < 3:
		statement = copyRows("INTO", t.shape, victim, isVictim, name, partition, nil)
	case roll < 6:
		h.changeAmountAsAStranger()
		return
	case roll < 8:
		statement = copyRows("OVERWRITE", t.shape, victim, "NOT "+isVictim, name, partition, nil)
	case roll < 9:
		statement = "DROP TABLE " + name
	case partition == "":
		statement = "TRUNCATE TABLE " + name
	case roll < 11:
		statement = fmt.Sprintf("ALTER TABLE %s DROP PARTITION (%s = '%s')", name, t.shape.PartitionColumns[0].Name, partition)
	default:
		// Today's partition is one that the job will want tomorrow.
		partition = pick(h, "manual", "20230101", h.now.In(h.zone()).Format(dateLayout))
		statement = h.strangersRow(t, name, partition)
	}
	h.runAsAStranger(statement, partition)
}

func (h *history) changeAmountAsAStranger() {
	t := h.target()
	if len(t.rows) == 0 {
		return
	}
	victim := pick(h, t.rows...)
	amount := map[string]string{"amount": "CASE WHEN serial = " + victim.serial() + " THEN CAST(777 AS TYPE) ELSE amount END"}
	h.runAsAStranger(copyRows("OVERWRITE", t.shape, victim, "TRUE", t.shape.Name, victim.partition(), amount), victim.partition())
}

func (h *history) runAsAStranger(statement, partition string) {
	h.say("a stranger runs: %s", statement)
	h.lane.tick()
	h.sql(statement)
	h.noticeStranger(partition, origin{foreign: true})
}

func (h *history) renameAsAStranger(from, to string) {
	t := h.target()
	h.say("a stranger renames the target's column %s to %s", from, to)
	h.sql("ALTER TABLE " + t.shape.Name + " CHANGE COLUMN " + from + " RENAME TO " + to)
	t.rows = t.rows.changed(func(r *row) {
		*r = r.with(to, r.cell(from)...)
		delete(r.cells, from)
	})
	t.shape, _ = h.readTarget()
	h.disturbed, h.columnsChanged, h.source.column(from).fixed = true, true, true
}

// noticeStranger reads the target after someone else has written to a partition. New rows in a partition that had
// rows share their fate. Others get the origin that is given.
func (h *history) noticeStranger(partition string, otherwise origin) {
	t := h.target()
	shape, found := h.readTarget()
	c := compare(t.rows, found)
	neighbours := slices.Concat(t.starts()...).in(partition)
	t.shape, t.rows = shape, slices.Concat(c.matched, c.extra.changed(func(r *row) {
		if r.origin = otherwise; len(neighbours) > 0 {
			r.origin = neighbours[0].origin
		}
	}))
	// An unfinished load may overwrite what the stranger did, or be applied on top of it.
	for i, outcome := range t.unfinished {
		loosened := outcome.changed(func(r *row) {
			r.optional = r.optional || shape.Name == "" || slices.Contains(r.partitions, partition)
		})
		t.unfinished[i] = append(loosened, t.rows.in(partition).changed(func(r *row) { r.optional = true })...)
	}
	if shape.Name == "" {
		h.loadedUntil = time.Time{}
	}
	h.disturbed = true
}

// makeStrangersTable makes another tool's table, of the shape of the job's target, and returns its name.
func (h *history) makeStrangersTable() string {
	from, name := h.target(), fmt.Sprintf("theirs_%d_%d", h.seed, h.source.lastSerial)
	define := func(columns []plan.TargetColumn) string {
		var definitions []string
		for _, c := range columns {
			definitions = append(definitions, "`"+c.Name+"` "+c.Type.String())
		}
		return " (" + strings.Join(definitions, ", ") + ")"
	}
	create, partitions := "CREATE TABLE "+name+define(from.shape.Columns), []string{""}
	if len(from.shape.PartitionColumns) > 0 {
		create += " PARTITIONED BY" + define(from.shape.PartitionColumns)
		partitions = []string{"20230101", pick(h, from.rows...).partition()}
	}
	h.sql(create)
	for _, partition := range partitions {
		h.sql(h.strangersRow(from, name, partition))
	}
	return name
}
