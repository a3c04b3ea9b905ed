package web

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/handlers/api"
	"github.com/maxsync/maxsync/models"
)

var (
	markerSeeds = flag.Int("marker-seeds", 2, "how many random histories of rules to play")
	markerSeed  = flag.Uint64("marker-seed", 1, "the seed of the first; the others count up from it")
)

const markerSchema = `
	CREATE TABLE users (id INT PRIMARY KEY, phone VARCHAR(40), email VARCHAR(40), password VARCHAR(40), profile JSON, made INT);
	CREATE TABLE orders (id INT PRIMARY KEY, phone VARCHAR(40), extra TEXT, made INT);
	CREATE TABLE accounts (email VARCHAR(40) PRIMARY KEY, id INT, made INT);
	CREATE TABLE events (phone VARCHAR(40), email VARCHAR(40), seen DATE, id INT);
	CREATE VIEW contacts AS SELECT id, phone AS reach, profile->>'$.idCard' AS document, password AS secret FROM users`

// Each table is loaded in another way: kept rows by time, snapshots, a mirror with a key to mask, and appends with rejects.
const markerMigration = `{
	"name": "m", "source": {"connection": "shop", "tables": ["*"]}, "target": {"connection": "warehouse", "table": "ods_{table}"},
	"deletes": "keep", "overrides": {
		"users": {"mode": "merge", "created": {"column": "made", "unit": "yyyymmdd"}},
		"orders": {"mode": "replace", "target": {"partition": "pt=${bizdate}"}},
		"accounts": {"mode": "merge", "deletes": "remove"},
		"events": {"mode": "append", "max_rejects": 1000, "source": {"zero_dates": "reject"}},
		"contacts": {"mode": "replace"}}}`

// markerRules says which fields each rule covers. It is written out, so that the model shares no code with package policy.
var markerRules = map[string][]string{
	"phone":          {"users.phone", "users.profile.phone", "orders.phone", "orders.extra.receiver.phone", "events.phone"},
	"users.phone":    {"users.phone", "users.profile.phone"},
	"receiver.phone": {"orders.extra.receiver.phone"},
	"receiver":       {"orders.extra.receiver.phone"},
	"*mail":          {"users.email", "orders.extra.items.email", "events.email", "accounts.email"},
	"events.email":   {"events.email"},
	"id_card":        {"users.profile.idCard"},
}

// protectedFields are covered by the connection's rule, whatever the migration says.
var protectedFields = []string{"users.password", "orders.extra.password"}

var markerPattern = regexp.MustCompile(`mark\d+end`)

// marker is a value of the source. It is secret if a rule has covered its field ever since it was written.
type marker struct {
	field  string
	secret bool
}

type markerHistory struct {
	walker
	random    *rand.Rand
	migration spec.Migration
	markers   map[string]*marker
	rows      int
	// arrived counts the markers that were met in MaxCompute, which shows that the search can find one.
	arrived int
	story   []string
}

func TestNoMarkerLeavesUnderAnyHistoryOfRules(t *testing.T) {
	for seed := *markerSeed; seed < *markerSeed+uint64(*markerSeeds); seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			h := &markerHistory{walker: walker{newScenario(t, "")}, random: rand.New(rand.NewPCG(seed, 0)), markers: map[string]*marker{}}
			defer func() { t.Log(strings.Join(h.story, "\n")) }()
			h.source.Exec(t, markerSchema)
			require.NoError(t, json.Unmarshal([]byte(markerMigration), &h.migration))
			for day := 1; day <= 5; day++ {
				h.playDay(day)
			}
			require.Positive(t, h.arrived)
		})
	}
}

func (h *markerHistory) playDay(day int) {
	for range 1 + h.random.IntN(3) {
		h.editRules()
	}
	h.writeRows(day)
	queries, err := h.source.Server.LogQueries()
	require.NoError(h.t, err)
	h.apply()
	h.checkTargets("after the edit")
	h.runAll(engine.Sync, day)
	h.arrived += h.checkTargets("after a sync")
	if h.random.IntN(2) == 0 || day == 5 {
		h.runAll(engine.Rebuild, day)
		for _, table := range markerTables {
			require.Empty(h.t, h.job(table).Lingering, table)
		}
		h.checkTargets("after a rebuild")
	}
	h.readEverything()
	sent, err := queries()
	require.NoError(h.t, err)
	require.Contains(h.t, sent, "`users`")
	h.requireNoSecret("a query", sent)
	h.checkExcludedAreUnnamed(sent)
	h.checkFiles()
}

var markerTables = []string{"accounts", "contacts", "events", "orders", "users"}

func (h *markerHistory) editRules() {
	source, names := &h.migration.Source, slices.Sorted(maps.Keys(markerRules))
	rule := names[h.random.IntN(len(names))]
	source.Exclude = slices.DeleteFunc(source.Exclude, func(other string) bool { return other == rule })
	delete(source.Mask, rule)
	delete(source.Except, rule)
	if source.Mask == nil {
		source.Mask, source.Except = map[string]spec.Mask{}, spec.Exceptions{}
	}
	switch roll := h.random.IntN(7); {
	case roll == 0:
		return
	// The only rule allowed on a key column is the hash mask.
	case roll < 3 || rule == "*mail":
		source.Mask[rule] = spec.Hash
	case roll == 3:
		source.Mask[rule] = "keep:1,1"
	default:
		source.Exclude = append(source.Exclude, rule)
	}
	if rule == "phone" && h.random.IntN(2) == 0 {
		source.Except[rule] = spec.ColumnPatterns{"orders.phone"}
	}
}

func (h *markerHistory) ruledFields() map[string]bool {
	source, ruled := h.migration.Source, map[string]bool{}
	for _, rule := range slices.Concat(source.Exclude, slices.Collect(maps.Keys(source.Mask))) {
		for _, field := range markerRules[rule] {
			if !slices.Contains(source.Except[rule], field) {
				ruled[field] = true
			}
		}
	}
	for _, field := range protectedFields {
		ruled[field] = true
	}
	return ruled
}

func (h *markerHistory) writeRows(day int) {
	ruled := h.ruledFields()
	for _, known := range h.markers {
		known.secret = known.secret && ruled[known.field]
	}
	fill := func(sql string) string {
		h.rows++
		sql = strings.NewReplacer("$id", fmt.Sprint(h.rows), "$made", fmt.Sprint(20240300+day)).Replace(sql)
		return regexp.MustCompile(`<[\w.]+>`).ReplaceAllStringFunc(sql, func(place string) string {
			field, text := strings.Trim(place, "<>"), fmt.Sprintf("mark%dend", len(h.markers))
			h.markers[text] = &marker{field: field, secret: ruled[field]}
			return text
		})
	}
	for _, seen := range []string{"2024-03-01", "0000-00-00"} {
		h.source.Exec(h.t, fill(`
			INSERT INTO users VALUES ($id, '<users.phone>', '<users.email>', '<users.password>',
				'{"phone": "<users.profile.phone>", "idCard": "<users.profile.idCard>", "level": 1}', $made);
			INSERT INTO orders VALUES ($id, '<orders.phone>', '{"receiver": {"phone": "<orders.extra.receiver.phone>"},
				"items": [{"email": "<orders.extra.items.email>"}], "password": "<orders.extra.password>"}', $made);
			INSERT INTO accounts VALUES ('<accounts.email>', $id, $made);
			INSERT IGNORE INTO events VALUES ('<events.phone>', '<events.email>', '`+seen+`', $id)`))
	}
	for _, table := range []string{"users", "orders", "accounts"} {
		h.source.Exec(h.t, fmt.Sprintf("DELETE FROM %s WHERE id = %d", table, 1+h.random.IntN(h.rows)))
	}
}

// fetch returns an answer, in which there must be no secret.
func (h *markerHistory) fetch(request, body string) string {
	status, answer := h.ask("admin", request, body)
	require.Less(h.t, status, http.StatusInternalServerError, "%s: %s", request, answer)
	require.NotContains(h.t, []int{http.StatusUnauthorized, http.StatusNotFound}, status, "%s: %s", request, answer)
	h.requireNoSecret(request, answer)
	return answer
}

func (h *markerHistory) requireNoSecret(place, text string) {
	for _, found := range markerPattern.FindAllString(text, -1) {
		require.False(h.t, h.markers[found].secret, "%s holds %s, of %s", place, found, h.markers[found].field)
	}
}

func (h *markerHistory) apply() {
	file, err := json.Marshal(spec.File{Migrations: []spec.Migration{h.migration}})
	require.NoError(h.t, err)
	source := h.migration.Source
	h.story = append(h.story, fmt.Sprint("exclude ", source.Exclude, ", mask ", source.Mask, ", except ", source.Except))
	status, answer := h.ask("admin", "POST /api/v1/apply", string(file))
	require.Equal(h.t, http.StatusOK, status, answer)
	h.requireNoSecret("apply", answer)
}

func (h *markerHistory) job(table string) (job api.Job) {
	require.NoError(h.t, json.Unmarshal([]byte(h.fetch("GET /api/v1/jobs/m."+table, "")), &job))
	return job
}

func (h *markerHistory) runAll(task engine.Task, day int) {
	h.story = append(h.story, string(task))
	for _, table := range markerTables {
		var run api.Run
		order := fmt.Sprintf(`{"task": %q, "date": "%d"}`, task, 20240300+day)
		answer := h.finish(table, h.fetch("POST /api/v1/jobs/m."+table+"/runs", order), models.Succeeded)
		require.NoError(h.t, json.Unmarshal([]byte(answer), &run))
		for _, path := range []string{"", "/log", "/log.txt", "/rejects", "/statements"} {
			h.fetch(fmt.Sprint("GET /api/v1/runs/", run.ID, path), "")
		}
		for _, path := range []string{"", "/rejects", "/sql"} {
			h.fetch(fmt.Sprint("GET /runs/", run.ID, path), "")
		}
	}
}

// checkTargets reads every table of the project. A value that a rule now covers may be there only in a column that its
// job calls lingering. It returns how many markers it met.
func (h *markerHistory) checkTargets(when string) (met int) {
	var names []string
	require.NoError(h.t, h.project.Client.Metadata.Tables(h.t.Context(), "", func(table plan.TargetTable) error {
		names = append(names, table.Name)
		return nil
	}))
	ruled := h.ruledFields()
	for _, name := range names {
		require.NotContains(h.t, name, plan.StagePrefix)
		table, err := h.project.Client.Metadata.Table(h.t.Context(), name)
		require.NoError(h.t, err)
		lingering := h.job(strings.TrimPrefix(name, "ods_")).Lingering
		for _, row := range h.project.Query(h.t, "SELECT * FROM "+name+";") {
			for i, column := range table.Columns {
				h.requireNoSecret(name, row[i])
				for _, found := range markerPattern.FindAllString(row[i], -1) {
					met++
					if ruled[h.markers[found].field] {
						require.Contains(h.t, lingering, column.Name, "%s, %s holds %s, of %s", when, name, found, h.markers[found].field)
					}
				}
			}
		}
	}
	return met
}

func (h *markerHistory) readEverything() {
	for _, path := range []string{
		"/export", "/overview", "/runs", "/audit", "/migrations/m",
		"/migrations/m/plan", "/sensitive-columns", "/sensitive-columns/download",
	} {
		h.fetch("GET /api/v1"+path, "")
	}
	for _, path := range []string{"/", "/runs", "/migrations/m", "/admin/sensitive"} {
		h.fetch("GET "+path, "")
	}
	for _, table := range markerTables {
		h.fetch("GET /api/v1/jobs/m."+table+"/plan", "")
		for _, tab := range []string{"", "/preview", "/edit", "/versions"} {
			h.fetch("GET /jobs/m."+table+tab, "")
		}
		for _, tab := range []string{"", "/preview", "/lineage"} {
			h.fetch("GET /catalog/tables/warehouse.ods_"+table+tab, "")
		}
	}
}

// checkExcludedAreUnnamed holds the queries that read rows to the stronger rule: they do not even name such a column.
func (h *markerHistory) checkExcludedAreUnnamed(sent string) {
	reads := regexp.MustCompile("(?m)SELECT [^\n]* FROM [^\n]*`(users|contacts)`").FindAllString(sent, -1)
	require.NotEmpty(h.t, reads)
	exclude := h.migration.Source.Exclude
	for _, read := range reads {
		require.NotRegexp(h.t, "`(password|secret)`", read)
		if slices.Contains(exclude, "phone") || slices.Contains(exclude, "users.phone") {
			require.NotRegexp(h.t, "`(phone|reach)`", read)
		}
	}
}

// checkFiles reads the database, the server's log and the row indexes.
func (h *markerHistory) checkFiles() {
	inFolders := 0
	require.NoError(h.t, filepath.WalkDir(h.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if filepath.Dir(path) != h.dir {
			inFolders++
		}
		data, err := os.ReadFile(path)
		h.requireNoSecret(path, string(data))
		return err
	}))
	require.Positive(h.t, inFolders, "no row index was found")
}
