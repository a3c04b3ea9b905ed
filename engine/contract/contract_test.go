package contract

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
)

func settingsOf(t reflect.Type, prefix string) (paths []string) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if path := prefix + name; path == "source" || path == "target" {
			paths = append(paths, settingsOf(field.Type, path+".")...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestEverySettingOfAJobHasAClass(t *testing.T) {
	require.ElementsMatch(t, settingsOf(reflect.TypeFor[spec.Job](), ""), slices.Collect(maps.Keys(Classes)),
		"Classes must say what each field of spec.Job does to loaded rows")
}

var orders = plan.SourceTable{Key: []string{"id"}, Columns: []plan.SourceColumn{
	{Name: "id", Kind: plan.Integer}, {Name: "code", Kind: plan.Text}, {Name: "phone", Kind: plan.Text},
	{Name: "made", Kind: plan.WallClock}, {Name: "changed", Kind: plan.WallClock},
}}

// settings are a job and its source's connection, to which each of some YAML mappings is applied in turn.
type settings struct {
	spec.Job   `yaml:",inline"`
	Connection spec.Connection `yaml:"connection"`
}

func settingsFrom(t *testing.T, layers ...yaml.Node) settings {
	s := settings{
		Job:        spec.Job{Name: "orders", Source: spec.Source{Table: "orders"}, Target: spec.Target{Table: "ods_orders"}},
		Connection: spec.Connection{Type: spec.MySQL, Host: "db", Database: "shop", Timezone: "Asia/Shanghai"},
	}
	for _, layer := range layers {
		require.NoError(t, layer.Decode(&s))
	}
	return settings{s.WithDefaults(), s.Connection.WithDefaults()}
}

// planAfter plans a job into the table that an earlier plan made, which may be nil.
func (s settings) planAfter(t *testing.T, earlier *plan.Plan) *plan.Plan {
	input := plan.Input{Job: s.Job, ScheduledAt: time.Unix(1.7e9, 0).In(s.Connection.Zone()), Source: orders, Owned: true}
	if name := s.Source.ShardColumn; name != "" {
		input.Source.Columns = append(slices.Clip(orders.Columns), plan.SourceColumn{Name: name, Kind: plan.Text})
	}
	if earlier != nil {
		input.Target, input.Loaded, input.Written = &earlier.Target, earlier.Loads(), earlier.Loads()
	}
	built, err := plan.Build(input)
	require.NoError(t, err)
	return built
}

func TestEdits(t *testing.T) {
	var groups []struct {
		Job   yaml.Node
		Edits []struct {
			Edit    yaml.Node
			Effect  Effect
			Refused bool
			Says    string
		}
	}
	data, err := os.ReadFile("testdata/edits.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &groups))
	require.NotEmpty(t, groups)
	for _, group := range groups {
		before := settingsFrom(t, group.Job)
		for _, c := range group.Edits {
			name, _ := yaml.Marshal(&c.Edit)
			t.Run(string(before.Mode)+" "+strings.TrimSpace(string(name)), func(t *testing.T) {
				loaded, after := before.planAfter(t, nil), settingsFrom(t, group.Job, c.Edit)
				stored, p := Of(loaded, before.Connection, nil), after.planAfter(t, loaded)
				wanted := Of(p, after.Connection, &stored)
				edit := Compare(&stored, wanted, p)
				var notes string
				for _, note := range edit.Notes {
					notes += note.String() + "\n"
				}
				require.Equal(t, c.Effect, edit.Effect, notes)
				require.Equal(t, c.Refused, edit.Refusal != nil, notes)
				require.Contains(t, notes, c.Says)
				require.Equal(t, c.Effect == Same, notes == "", notes)
				require.True(t, edit.Recompare || c.Effect == Same || c.Effect == Extend, "such an edit must reach every row")
				require.Equal(t, Same, Compare(&wanted, wanted, nil).Effect, "an edit is over once it is written")
				require.Equal(t, Same, Compare(nil, wanted, p).Effect, "a new target has no rows to harm")
			})
		}
	}
}

func TestASettingWithNoClassIsNotHarmless(t *testing.T) {
	stored := OfJob(spec.Job{Mode: spec.Merge, Deletes: spec.RemoveDeleted}, spec.Connection{}, time.UTC)
	wanted := stored
	wanted.Settings = map[string]string{"source.yet_to_come": "true"}
	require.Equal(t, Reload, Compare(&stored, wanted, nil).Effect)
}
