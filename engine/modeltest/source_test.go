package modeltest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

// The kinds of store. Whether a job reads one table, shards or a query is a setting of the job.
const (
	inMySQL      = "mysql"
	inPostgres   = "postgresql"
	inMongo      = "mongodb"
	inFolder     = "folder"
	inDatedFiles = "dated files"
)

// The shapes of a source's key.
const (
	integerKey   = "integer key"
	textKey      = "text key"
	compositeKey = "composite key"
	noKey        = "no key"
)

// The ways in which a source stores times.
const (
	unixSeconds = "unix seconds"
	wallClock   = "wall clock"
	instants    = "instants"
)

var shanghai = time.FixedZone("Asia/Shanghai", 8*3600)

// source is the model of what the application has stored, in two tables of one shape.
type source struct {
	store, key, times string
	// extension is csv or jsonl.
	extension string
	columns   []*column
	// fractions is set once amount has been widened from a whole number.
	fractions bool
	// bornIsText is set if a column of text holds the creation times.
	bornIsText bool
	// lacksKeys is set once a row has had no id.
	lacksKeys  bool
	records    []record
	lastSerial int
	// inserted has every row that there has been. firstHolder has, for a row with a reused key, the first row to have that key.
	inserted    []record
	firstHolder map[int]int
}

// column is known by its first name, whatever the source and the target call it later.
type column struct {
	id, name string
	// held is set for a new column until it is approved.
	held, approved, ignored bool
	dropped                 bool
	// followed is set once a run may have copied a held column, because the job followed new columns. It then stays in the copy.
	followed bool
	// undecided is set from when the column is dropped or renamed until a person says what to do.
	undecided bool
	// seenGone is set from when a run meets the source without the column until one succeeds with it. returned is set if it
	// has come back in that time.
	seenGone, returned bool
	// fixed is set if it has been renamed in the target. Were it renamed in the source too, it would be a new column.
	fixed bool
}

// record is a source row. It is recognised by its serial, whichever key a job uses.
type record struct {
	serial int
	table  string
	// file is the name, without its extension, of the file that holds the row.
	file string
	// cells has no entry for NULL.
	cells map[string]string
}

func (s *source) holdsFiles() bool { return s.store == inFolder || s.store == inDatedFiles }

func (s *source) speaksSQL() bool { return s.store == inMySQL || s.store == inPostgres }

// namesColumns reports whether the store says which columns it has, so that a dropped one can be told from one that is NULL.
func (s *source) namesColumns() bool { return s.speaksSQL() || s.extension == "csv" }

func (s *source) column(id string) *column {
	return s.columns[slices.IndexFunc(s.columns, func(c *column) bool { return c.id == id })]
}

func (s *source) present() []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return c.dropped })
}

func (s *source) keyNames() []string {
	if s.key == compositeKey {
		return []string{"region", "id"}
	}
	return []string{s.column("id").name}
}

func (s *source) timeCell(at time.Time) string {
	if s.times == wallClock {
		return at.In(shanghai).Format(time.DateTime)
	}
	return strconv.FormatInt(at.Unix(), 10)
}

func (h *history) drawStore() *source {
	s := &source{
		store:       pick(h, inMySQL, inMySQL, inMySQL, inPostgres, inMongo, inFolder, inFolder, inDatedFiles),
		key:         pick(h, integerKey, integerKey, textKey, compositeKey, noKey),
		times:       pick(h, unixSeconds, unixSeconds, wallClock, instants),
		firstHolder: map[int]int{},
	}
	for _, id := range []string{"id", "region", "serial", "note", "phone", "amount", "day", "born", "paid", "touched"} {
		s.columns = append(s.columns, &column{id: id, name: id})
	}
	switch {
	case s.store == inMongo:
		s.column("id").name = "_id"
		s.key, s.times = pick(h, integerKey, textKey), pick(h, unixSeconds, instants)
	case s.holdsFiles():
		s.extension, s.times = pick(h, "csv", "jsonl"), pick(h, unixSeconds, wallClock)
	}
	return s
}

func (h *history) drawSource() {
	s := h.drawStore()
	for h.theme.suits != nil && !h.theme.suits(s) {
		s = h.drawStore()
	}
	// The console saves a job with the format that it found. Jobs of exec, and older ones, have none.
	if s.holdsFiles() && h.seed%2 == 0 {
		h.approvals.Format = plan.FileFormat{Type: spec.FormatType(s.extension)}
	}
	h.source = s
	for _, c := range s.columns {
		h.approvals.Baseline = append(h.approvals.Baseline, c.name)
	}
	h.say("source: %s %s, %s, %s", s.store, s.extension, s.key, s.times)
	// Sources with no declared types learn them from values, so each table begins with a row that has them all.
	for _, table := range []string{"t0", "t1"} {
		h.insert(table, h.now.Add(-5*time.Hour)).cells["note"] = "first"
	}
	for range 2 + h.random.IntN(4) {
		h.insertAny()
	}
}

// stamp may be older than one that a run has seen, as when a transaction was open for some minutes.
func (h *history) stamp() string { return h.source.timeCell(h.ago(10 * time.Minute)) }

func (h *history) ago(atMost time.Duration) time.Time {
	return h.now.Add(-time.Duration(h.random.Int64N(int64(atMost)))).Truncate(time.Second)
}

func (h *history) insert(table string, born time.Time) record {
	s := h.source
	s.lastSerial++
	serial := s.lastSerial
	r := record{serial: serial, table: table, file: fmt.Sprint("part", h.runs/2), cells: map[string]string{
		"id": strconv.Itoa(serial), "region": strconv.Itoa(serial % 3), "serial": strconv.Itoa(serial),
		"phone": fmt.Sprintf("p138%07d", serial), "amount": strconv.Itoa(h.random.IntN(100)),
		"born": s.timeCell(born), "paid": s.timeCell(h.ago(72 * time.Hour)), "touched": h.stamp(),
		"day": born.In(shanghai).Format(dateLayout),
	}}
	switch s.key {
	case textKey:
		// MySQL's collation and a comparison of bytes put these in different orders.
		initials := []string{"a", "B", "é", "订"}
		if h.mayUseDelta() {
			initials = initials[:2]
		}
		r.cells["id"] = initials[serial%len(initials)] + strconv.Itoa(serial)
	case compositeKey:
		r.cells["id"] = strconv.Itoa(serial / 3)
	}
	if s.store == inDatedFiles {
		r.file = r.cells["day"]
	} else if h.chance(15) {
		// A shop's day ends after midnight.
		r.cells["day"] = born.In(shanghai).AddDate(0, 0, -1).Format(dateLayout)
	}
	for _, c := range s.present() {
		if isText(c.id) {
			h.setText(r, c.id)
		}
	}
	s.records, s.inserted = append(s.records, r), append(s.inserted, r)
	h.say("insert %d into %s, born %s", serial, table, born.In(shanghai).Format(time.DateTime))
	return r
}

func (h *history) setText(r record, id string) {
	r.cells[id] = fmt.Sprint("v", h.random.IntN(1000))
	if h.source.column(id).returned {
		r.cells[id] = returnedPrefix + r.cells[id]
	}
	// CSV spells NULL and empty text alike.
	if h.source.extension == "csv" {
		return
	}
	switch h.random.IntN(8) {
	case 0:
		delete(r.cells, id)
	case 1:
		r.cells[id] = ""
	}
}

// insertAny adds a row that is new, or late by days, or has no usable creation time.
func (h *history) insertAny() {
	r := h.insert(pick(h, "t0", "t0", "t0", "t1"), h.ago(pick(h, 26*time.Hour, 26*time.Hour, 5*24*time.Hour)))
	if h.source.store != inDatedFiles && h.chance(12) {
		h.say("  with no creation time")
		delete(r.cells, "born")
		if h.source.times == unixSeconds && h.chance(50) {
			r.cells["born"] = "0"
		} else if h.source.times == wallClock && h.source.store == inMySQL {
			r.cells["born"] = zeroDay
		}
	}
	if h.chance(25) {
		h.say("  with an old stamp")
		r.cells["touched"] = h.source.timeCell(h.now.AddDate(0, 0, -20))
		h.unstamped[r.serial] = true
	}
	if h.source.key == noKey && h.chance(20) {
		h.say("  twice")
		h.source.records = append(h.source.records, r)
	}
}

func (h *history) update(r record) {
	switch roll := h.random.IntN(10); {
	case roll < 2 && h.source.store != inDatedFiles:
		r.cells["born"] = h.source.timeCell(h.ago(4 * 24 * time.Hour))
	case roll < 5:
		h.setText(r, "note")
	case roll < 7 && h.source.fractions:
		r.cells["amount"] = fmt.Sprintf("%d.25", h.random.IntN(100))
	default:
		r.cells["amount"] = strconv.Itoa(h.random.IntN(100))
	}
	if h.chance(40) {
		h.unstamped[r.serial] = true
		h.say("update quietly: %v", r.cells)
		return
	}
	r.cells["touched"] = h.stamp()
	h.say("update: %v", r.cells)
}

// changeRows does what the application does between two runs.
func (h *history) changeRows() {
	s := h.source
	roll := h.random.IntN(100)
	if roll < 40 || len(s.records) < 3 || h.insertsOnly && roll < 85 {
		h.insertAny()
		return
	}
	h.filesEdited = true
	at := h.random.IntN(len(s.records))
	switch roll = h.random.IntN(100); {
	case roll < 60:
		h.update(s.records[at])
	case roll < 88:
		h.say("delete %d", s.records[at].serial)
		s.records = slices.Delete(s.records, at, at+1)
	case roll < 97:
		h.say("purge the rows before %d", s.records[at].serial)
		s.records = s.records[at:]
	default:
		h.say("delete every row")
		s.records = nil
	}
}

// correctRows deletes the rows with no key, and rounds the amounts that a target of whole numbers rejects.
func (h *history) correctRows() {
	h.say("correct the rows")
	h.source.records = slices.DeleteFunc(h.source.records, func(r record) bool { return r.cells["id"] == "" })
	h.filesEdited = h.filesEdited || h.source.lacksKeys
	for _, r := range h.source.records {
		if whole, _, hasFraction := strings.Cut(r.cells["amount"], "."); hasFraction {
			r.cells["amount"], r.cells["touched"] = whole, h.stamp()
		}
	}
	h.unchangedSinceRun = false
}

func cloneRecords(records []record) []record {
	clones := slices.Clone(records)
	for i, r := range clones {
		clones[i].cells = maps.Clone(r.cells)
		if i > 0 && records[i-1].serial == r.serial && records[i-1].file == r.file {
			// Identical rows of a table with no key share their cells, and so change together.
			clones[i].cells = clones[i-1].cells
		}
	}
	return clones
}

// changeColumns alters the source. Half of the time, a person decides about the change before a run has met it.
func (h *history) changeColumns() {
	s := h.source
	h.disturbed, h.columnsChanged, h.filesEdited = true, true, true
	texts := slices.DeleteFunc(s.present(), func(c *column) bool {
		return !isText(c.id) || c.held || c.fixed || c.returned || c.name != c.id
	})
	switch roll := h.random.IntN(4); {
	case roll == 0 && len(texts) > 0:
		h.dropColumn(pick(h, texts...))
	case roll == 1 && len(texts) > 0 && s.speaksSQL():
		c := pick(h, texts...)
		if _, isLoaded := columnOf(h.target().shape, c.id); !isLoaded {
			// With no loaded values to lose, a renamed column is one that has gone and one that is new.
			h.dropColumn(c)
			h.addColumn()
			break
		}
		c.name, c.undecided = c.id+renamedSuffix, true
		h.say("rename column %s to %s", c.id, c.name)
	case roll == 2 && !s.fractions && len(s.records) > 0:
		spoilAmount(h)
	default:
		h.addColumn()
	}
	if h.chance(50) {
		h.decide()
	}
}

func (h *history) dropColumn(c *column) {
	c.dropped, c.undecided = true, true
	h.say("drop column %s", c.name)
}

func (h *history) addColumn() {
	s := h.source
	id := fmt.Sprint("note", len(s.columns))
	s.columns = append(s.columns, &column{id: id, name: id, held: true})
	for _, r := range s.records {
		r.cells[id] = "default"
	}
	h.say("add column %s", id)
}

// decide answers every open question about a column.
func (h *history) decide() {
	for _, c := range h.source.columns {
		decision := plan.Decision{Column: c.id}
		switch {
		case c.undecided && c.dropped:
			decision.Action = plan.FillWithNull
		case c.undecided:
			decision.Action, decision.NewName = plan.FollowRename, c.name
		case !c.held || c.ignored:
			continue
		case h.chance(75) || h.everCopied[c.id]:
			decision.Action, c.held, c.approved = plan.Approve, false, true
		default:
			decision.Action, c.ignored = plan.Ignore, true
		}
		c.undecided, h.disturbed = false, true
		h.approvals.Decisions = append(h.approvals.Decisions, decision)
		h.say("decide %v", decision)
	}
}
