package engine_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// step is one run of a scenario in testdata: what changes before it, how it is run, and what it must give.
type step struct {
	MySQL string `yaml:"mysql"`
	// Postgres holds statements, and makes PostgreSQL the source.
	Postgres string
	// Documents are put in the collection t, and then the commands of Mongo run. Either makes MongoDB the source.
	Documents, Mongo []string
	ODPS             []string
	Files            map[string]string
	// Events are pushed, by their tags, to an intake that becomes the source. Kept is the text of all that it has rejected.
	Events map[string]string
	Kept   []string
	// Job, Source and Target are laid over the job and its connections, and last.
	Job, Source, Target yaml.Node
	Decide              []string // column, action and perhaps the new name
	DaysLater           int      `yaml:"days_later"`
	// Now sets the clock.
	Now time.Time
	// PerStatement is how many partitions a statement writes. A query reads ten times as many.
	PerStatement int `yaml:"per_statement"`

	Date, From, To string
	Task           engine.Task
	Agree          []string
	// Due is the time of a scheduled run, in place of Date.
	Due time.Time
	// CrashAt names the step from which nothing more is stored. Nothing is expected of such a run.
	CrashAt string `yaml:"crash_at"`
	// Unreported has the worker die after the run, before it records how the run ended.
	Unreported bool

	Fails  string
	Says   []string // in the log, the notices or the rejected rows
	Never  string   // in any of those, the error, the state, the target or a query to MySQL or PostgreSQL
	Result map[string]any
	// Health is what the stored state then knows of a difference.
	Health *struct{ Partitions, Lost []string }
	// Checks has each check's verdict and count, and Sample the wrong rows of the first that did not pass.
	Checks, Sample []string
	// Instances is the most SQL instances that the run may take.
	Instances  *int
	Columns    string
	Rows       []string
	Partitions []string
}

// scenarioTable finds the names of a scenario's tables in MaxCompute, which are ods, or ods_ and more.
var scenarioTable = regexp.MustCompile(`\bods(_\w+)?\b`)

// readScenarios reads a file of them, with another name in place of ods.
func readScenarios(t *testing.T, file, table string) (scenarios map[string][]step) {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(scenarioTable.ReplaceAll(data, []byte(table+"$1"))))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&scenarios), file)
	return scenarios
}

var laterSQL = regexp.MustCompile(`\bWITH (RECURSIVE|\w+ AS)\b| OVER \(`)

// needsMySQL8 reports whether a step's own SQL, or its job's, is of a kind that MySQL 5.7 lacks.
func (s step) needsMySQL8() bool {
	job, _ := yaml.Marshal(&s.Job)
	return laterSQL.MatchString(s.MySQL) || laterSQL.Match(job)
}

// TestScenarios uses the kind of project that the flag -project names.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	for _, file := range files {
		for name, steps := range readScenarios(t, file, "ods") {
			if mysqltest.Shared(t).Flavor == mysqltest.MySQL57 && slices.ContainsFunc(steps, step.needsMySQL8) {
				continue
			}
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+name, func(t *testing.T) {
				// The general log is the whole server's, so a scenario that reads it runs alone.
				if !slices.ContainsFunc(steps, func(s step) bool { return s.Never != "" }) {
					t.Parallel()
				}
				b := newBedOn(t, odpstest.Chosen(t, sandbox.Config{}), "", "")
				if b.box.IsReal() {
					b.table = b.box.Scratch(t)
					b.request.Job.Target.Table, b.request.Tuning.RetryDelay = b.table, time.Second
					steps = readScenarios(t, file, b.table)[name]
				} else {
					defer b.requireOnlyScenarioTables()
				}
				require.NotEmpty(t, steps)
				for i, step := range steps {
					t.Logf("step %d", i+1)
					if step.arrange(b); step.CrashAt != "" {
						b.crashAt(step.CrashAt)
					} else {
						step.run(b)
					}
				}
			})
		}
	}
}

// requireOnlyScenarioTables keeps `make test-real` from writing to a table of the project's owner.
func (b *bed) requireOnlyScenarioTables() {
	require.NoError(b.t, b.box.Client.Metadata.Tables(b.t.Context(), "", func(table plan.TargetTable) error {
		name := strings.TrimPrefix(strings.TrimPrefix(table.Name, plan.StagePrefix), plan.EditMarkPrefix)
		require.Regexp(b.t, scenarioTable, name, "name a scenario's other tables ods_something")
		return nil
	}))
}

// runScenarios runs some in a process of their own, and returns what it printed. The name is anchored at both ends, or a
// caller whose own name began with it would start itself without end.
func runScenarios(t *testing.T, pattern, project string, environment ...string) string {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestScenarios$/"+pattern, "-test.v", "-project="+project)
	command.Env = append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestTheRunnersOwnZoneChangesNothing(t *testing.T) {
	t.Parallel()
	for _, zone := range []string{"America/Chicago", "Asia/Shanghai"} {
		require.Contains(t, runScenarios(t, "values", "1.0", "TZ="+zone), "--- PASS: TestScenarios/values/times")
	}
}

func (s step) arrange(b *bed) {
	if s.MySQL != "" {
		b.db.Exec(b.t, s.MySQL)
	}
	s.arrangeMongo(b)
	s.arrangePostgres(b)
	if s.Files != nil {
		b.putFiles(s.Files)
	}
	for _, tag := range slices.Sorted(maps.Keys(s.Events)) {
		b.push(tag, s.Events[tag])
	}
	for _, sql := range s.ODPS {
		b.box.Exec(b.t, sql)
	}
	for into, node := range map[any]yaml.Node{&b.request.Job: s.Job, &b.request.Source: s.Source, &b.request.Target: s.Target} {
		if !node.IsZero() {
			require.NoError(b.t, node.Decode(into))
		}
	}
	if words := append(s.Decide, ""); len(s.Decide) > 0 {
		decision := plan.Decision{Column: words[0], Action: plan.Action(words[1]), NewName: words[2]}
		b.request.Approvals.Decisions = append(b.request.Approvals.Decisions, decision)
	}
	if s.Date != "" {
		b.on(s.Date)
	}
	b.request.Manual = s.Due.IsZero()
	if b.request.Scheduled = !s.Due.IsZero(); b.request.Scheduled {
		b.request.ScheduledAt = s.Due
	}
	if s.PerStatement > 0 {
		b.request.Tuning.PartitionsPerStatement = s.PerStatement
	}
	if !s.Now.IsZero() {
		b.later = time.Until(s.Now)
	}
	b.later += time.Duration(s.DaysLater) * 24 * time.Hour
	b.unreported = s.Unreported
	b.request.Task, b.request.Agreed, b.request.From, b.request.To = s.Task, s.Agree, s.From, s.To
}

func (s step) run(b *bed) {
	t := b.t
	queries := func() (string, error) { return "", nil }
	if s.Never != "" && b.pg != nil {
		queries = b.pg.LogQueries(t)
	} else if s.Never != "" {
		var err error
		queries, err = b.db.Server.LogQueries()
		require.NoError(t, err)
	}
	counted, earlier := s.Instances != nil && b.box.IsGentle(), 0
	if counted {
		earlier = b.instances()
	}
	result, err := b.persist()
	if counted {
		require.LessOrEqual(t, b.instances()-earlier, *s.Instances, b.seen.String())
	}
	if s.Fails == "" {
		require.NoError(t, err, b.seen.String())
	} else {
		require.ErrorContains(t, err, s.Fails, b.seen.String())
	}
	require.Empty(t, b.stages())
	for _, text := range s.Says {
		require.Contains(t, b.seen.String(), text)
	}
	s.checkResult(t, result)
	s.checkVerdicts(b, result)
	s.checkTarget(b)
	if s.Never != "" {
		sent, logErr := queries()
		require.NoError(t, logErr)
		require.True(t, b.mongo != nil || b.pg != nil || s.Files != nil || s.Events != nil || strings.Contains(sent, b.db.Name))
		require.NotRegexp(t, s.Never, fmt.Sprint(sent, b.seen, err, result.Notices, b.rows()))
	}
}

func (s step) checkResult(t *testing.T, result engine.Result) {
	data, err := json.Marshal(result)
	require.NoError(t, err)
	var got map[string]any
	require.NoError(t, yaml.Unmarshal(data, &got))
	for name, want := range s.Result {
		if want == 0 && got[name] == nil {
			continue
		}
		require.Equal(t, want, got[name], "%s in %s", name, data)
	}
}

func (s step) checkTarget(b *bed) {
	if s.Kept != nil {
		require.Equal(b.t, s.Kept, b.kept())
	}
	if s.Health != nil {
		var state engine.State
		require.NoError(b.t, json.Unmarshal(b.state, &state))
		health := state.Health()
		require.ElementsMatch(b.t, s.Health.Partitions, cmp.Or(health.Difference, &engine.Difference{}).Partitions)
		require.ElementsMatch(b.t, s.Health.Lost, health.Lost)
	}
	if s.Rows != nil {
		require.Equal(b.t, slices.Sorted(slices.Values(s.Rows)), slices.Sorted(slices.Values(b.rows())), b.seen.String())
	}
	if s.Partitions != nil {
		require.Equal(b.t, s.Partitions, b.partitions())
	}
	if s.Columns != "" {
		table, err := b.box.Client.Metadata.Table(b.t.Context(), b.table)
		require.NoError(b.t, err)
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, column.Name+" "+column.Type.String())
		}
		require.Equal(b.t, s.Columns, strings.Join(columns, ", "))
	}
}
