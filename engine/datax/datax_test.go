package datax_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/maxsync/maxsync/engine/datax"
	"github.com/maxsync/maxsync/engine/spec"
)

type object = map[string]any

// conversion is a case of testdata/conversions.yaml.
type conversion struct {
	Text, Plugin, Params    string
	Reader, Writer, Setting object
	Saved, Added            []spec.Connection
	Datasources             map[string]string
	Editor                  bool
	Job                     yaml.Node
	Scripts, Report         []string
}

func conversions(t testing.TB) (cases map[string]conversion) {
	file, err := os.Open("testdata/conversions.yaml")
	require.NoError(t, err)
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&cases))
	return cases
}

func over(base, top object) object {
	maps.Copy(base, top)
	maps.DeleteFunc(base, func(_ string, value any) bool { return value == nil })
	return base
}

func (c conversion) file() datax.File {
	reader := over(object{
		"username": "reader", "password": "SECRET1", "column": []string{"id"},
		"connection": []object{{"jdbcUrl": []string{"jdbc:mysql://db:3307/shop"}, "table": []string{"t"}}},
	}, c.Reader)
	writer := over(object{
		"odpsServer": "http://odps/api", "project": "ods", "accessId": "id", "accessKey": "SECRET2",
		"table": "ods_t", "column": []string{"id"}, "truncate": true,
	}, c.Writer)
	text, _ := json.Marshal(object{"job": object{"setting": c.Setting, "content": []object{{
		"reader": object{"name": cmp.Or(c.Plugin, "mysqlreader"), "parameter": reader},
		"writer": object{"name": "odpswriter", "parameter": writer},
	}}}})
	return datax.File{Name: "jobs/job.json", Text: cmp.Or(c.Text, string(text))}
}

func TestConversions(t *testing.T) {
	for name, c := range conversions(t) {
		t.Run(name, func(t *testing.T) {
			params, err := datax.ParseParams(c.Params)
			require.NoError(t, err)
			options := datax.Options{Params: params, Connections: c.Saved, Datasources: c.Datasources, MayAdd: !c.Editor}
			got := datax.Convert(c.file(), options)
			shown, err := json.Marshal(got)
			require.NoError(t, err)
			require.NotContains(t, string(shown), "SECRET")
			if c.checkReport(t, got.Report) {
				require.Empty(t, got.Jobs)
				require.Empty(t, got.Added)
				return
			}
			c.checkJobs(t, got)
			options.Connections = append(options.Connections, got.Added...)
			again := datax.Convert(c.file(), options)
			require.Equal(t, got.Jobs, again.Jobs)
			require.Empty(t, again.Added)
		})
	}
}

// checkReport asserts that the report has each entry that the test case expects. It returns true if the case expects a refusal.
func (c conversion) checkReport(t *testing.T, report datax.Report) (refused bool) {
	for _, wanted := range c.Report {
		outcome, rest, _ := strings.Cut(wanted, " ")
		key, words, _ := strings.Cut(rest, ": ")
		require.True(t, slices.ContainsFunc(report, func(entry datax.Entry) bool {
			return string(entry.Outcome) == outcome && strings.HasSuffix(entry.Key, key) && strings.Contains(entry.Message.String(), words)
		}), "%s in %v", wanted, report)
		refused = refused || outcome == string(datax.Refused)
	}
	return refused
}

func (c conversion) checkJobs(t *testing.T, got datax.Conversion) {
	require.NoError(t, got.Report.Err())
	want := spec.Job{
		Name: "job", Mode: spec.Replace, OverwriteExisting: true, Target: spec.Target{Connection: "ods", Table: "ods_t"},
		Source: spec.Source{Connection: "shop", Table: "t", Columns: []spec.Column{{Name: "id"}}},
	}
	if !c.Job.IsZero() {
		require.NoError(t, c.Job.Decode(&want))
	}
	var scripts []string
	for _, job := range got.Jobs {
		if job.Mode == spec.SQL {
			scripts = append(scripts, fmt.Sprint(job.Name, " ", job.After, " ", job.SQL))
		} else {
			require.Equal(t, want, job)
		}
	}
	require.Len(t, got.Jobs, len(c.Scripts)+1)
	require.Equal(t, c.Scripts, scripts)
	if c.Added != nil {
		require.Equal(t, c.Added, got.Added)
	}
}

// An unknown key that is added to any JSON object of a file must appear in the import report.
func TestNoKeyIsDroppedInSilence(t *testing.T) {
	for name, c := range conversions(t) {
		params, _ := datax.ParseParams(c.Params)
		options := datax.Options{Params: params, Connections: c.Saved, MayAdd: true}
		var root any
		if file := c.file(); json.Unmarshal([]byte(file.Text), &root) != nil || datax.Convert(file, options).Report.Err() != nil {
			continue
		}
		eachObject(root, func(holder object) {
			holder["novel"] = 1
			defer delete(holder, "novel")
			text, _ := json.Marshal(root)
			report := datax.Convert(datax.File{Name: "job", Text: string(text)}, options).Report
			require.Contains(t, fmt.Sprint(report), "novel", "%s: %s", name, text)
		})
	}
}

func eachObject(value any, visit func(object)) {
	inner, _ := value.([]any)
	if holder, ok := value.(object); ok {
		visit(holder)
		inner = slices.Collect(maps.Values(holder))
	}
	for _, item := range inner {
		eachObject(item, visit)
	}
}

func TestJobsAreNamedAfterTheirFiles(t *testing.T) {
	for file, want := range map[string]string{"a/b.c.JSON": "b.c", `C:\jobs\订单 (1).json`: "订单_1", "-x": "x", "pasted": "pasted"} {
		require.Equal(t, want, datax.JobName(file))
	}
}

func TestAMistakenParameterIsNotQuoted(t *testing.T) {
	_, err := datax.ParseParams("-Dpassword=my SECRET")
	require.ErrorContains(t, err, "Parameter 2 ")
	require.NotContains(t, err.Error(), "SECRET")
}

func TestOversizedFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("[", 33) + "1":               "nested at most",
		strings.Repeat("[", 1000):                   "nested at most",
		strings.Repeat(" ", datax.MaxFileBytes+1):   "bytes long",
		"{\"where\": \"\xd6\xd0\"}":                 "not UTF-8",
		"[" + strings.Repeat("1,", 100_000) + "]":   "at most 20,000 values",
		"[" + strings.Repeat("$big,", 10_000) + "]": "Parameters can add at most",
	} {
		options := datax.Options{Params: map[string]string{"big": strings.Repeat("x", 1<<20)}}
		got := datax.Convert(datax.File{Name: "job", Text: text}, options)
		require.ErrorContains(t, got.Report.Err(), want)
	}
}

func FuzzConvert(f *testing.F) {
	for _, c := range conversions(f) {
		f.Add(c.file().Text, c.Params)
	}
	f.Fuzz(func(t *testing.T, text, line string) {
		params, _ := datax.ParseParams(line)
		got := datax.Convert(datax.File{Name: "job", Text: text}, datax.Options{Params: params, MayAdd: true})
		require.Equal(t, got.Report.Err() != nil, len(got.Jobs) == 0)
		require.NoError(t, spec.File{Connections: got.Added, Jobs: got.Jobs}.Validate())
	})
}
