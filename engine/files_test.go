package engine_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/odpstest"
)

// putFiles makes the source a folder, and writes files in it. One with no text is removed.
func (b *bed) putFiles(files map[string]string) {
	if b.request.Source.Type != spec.Folder {
		b.request.Source = spec.Connection{Name: "shop", Type: spec.Folder, Path: b.t.TempDir()}
	}
	for name, text := range files {
		if path := filepath.Join(b.request.Source.Path, name); text == "" {
			require.NoError(b.t, os.Remove(path))
		} else {
			require.NoError(b.t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
}

func TestAFileIsAddedOnceWhereverItsRunCrashes(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"{mode: append}", "{mode: append, created: day}"} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "", job).on("20240310")
			b.edit("{source: {table: '*.csv'}}")
			b.request.Tuning.PartitionsPerStatement = 1
			for crashAt := 1; ; crashAt++ {
				text := fmt.Sprintf("n,day\n%d,2024-03-10\n%[1]d,2024-03-11\n", crashAt)
				b.putFiles(map[string]string{"new.csv": text})
				b.savesLeft.Store(int64(crashAt))
				_, err := b.attempt(t.Context())
				// The next run is for another date, and finds the file under another name.
				b.on(fmt.Sprintf("202404%02d", crashAt%30+1)).putFiles(map[string]string{"new.csv": "", fmt.Sprint(crashAt, ".csv"): text})
				b.mustRun()
				require.Len(t, b.rows(), 2*crashAt, "after a crash at save %d", crashAt)
				if err == nil {
					break
				}
				require.ErrorIs(t, err, errCrash)
			}
		})
	}
}

func TestAddingAgainIsAlsoDoneOnce(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: append, source: {table: a.csv}}").on("20240310")
	b.putFiles(map[string]string{"a.csv": "n\n1\n"})
	b.mustRun()
	b.request.Agreed = []string{engine.ReloadFiles}
	b.savesLeft.Store(2)
	_, err := b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	b.mustRun()
	require.Equal(t, []string{"1", "1"}, b.rows())
}

func TestAnAppendByTimeOutlastsLostReplies(t *testing.T) {
	t.Parallel()
	b := newBed(t, filled("PRIMARY KEY", 60), "{mode: append, created: made}").on("20240310")
	proxy := b.proxy()
	b.onStep = func(name string) {
		switch name {
		case "Write partitions":
			proxy.Add(faultproxy.Rule{Kind: faultproxy.Submit, Times: 1, Fault: faultproxy.DropReply()})
		case "Check":
			b.crashed.Store(true)
		}
	}
	_, err := b.attempt(t.Context())
	require.ErrorIs(t, err, errCrash)
	b.onStep = nil
	require.EqualValues(t, 60, b.mustRun().Written)
	require.Equal(t, b.sourceRows(allRowsByDay), b.rows())
}

func TestAResumedRunCountsTheRowsOfItsEarlierAttempts(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"{mode: append}", "{mode: append, created: day}"} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, "", job).on("20240310")
			b.edit("{source: {table: '*.csv'}}")
			for crashAt := 1; ; crashAt++ {
				b.putFiles(map[string]string{fmt.Sprint(crashAt, ".csv"): fmt.Sprintf("n,day\n%d,2024-03-10\n%[1]d,2024-03-11\n", crashAt)})
				b.savesLeft.Store(int64(crashAt))
				if _, err := b.attempt(t.Context()); err == nil {
					break
				}
				result := b.mustRun()
				got := []int64{result.Read, result.Written, result.TargetRows}
				require.EqualValues(t, []int64{2, 2, int64(2 * crashAt)}, got, "after a crash at save %d", crashAt)
				require.Zero(t, b.mustRun().Written)
			}
		})
	}
}

func TestAnInterruptedLoadGoesOnOnlyWithTheSameFiles(t *testing.T) {
	t.Parallel()
	for last, meanwhile := range map[string]map[string]string{"2": nil, "3": {"b.csv": "id,at\n3,2024-03-11\n"}} {
		b := newBed(t, "", "{mode: merge, key: id, updated: at, deletes: remove, source: {table: '*.csv', columns: [id]}}")
		b.putFiles(map[string]string{"a.csv": "id,at\n1,2024-03-10\n", "b.csv": "id,at\n2,2024-03-10\n"})
		b.request.Tuning.SliceRows = 1
		b.proxy().Add(faultproxy.Rule{
			Kind: faultproxy.Commit, Skip: 1, Times: 1, Fault: faultproxy.Before(func(*http.Request) { b.crashed.Store(true) }),
		})
		_, err := b.attempt(t.Context())
		require.ErrorIs(t, err, errCrash)
		b.putFiles(meanwhile)
		b.mustRun()
		require.Equal(t, meanwhile == nil, strings.Contains(b.seen.String(), "Going on with an interrupted load"))
		require.Equal(t, []string{"1", last}, b.rows())
	}
}

func TestAMergeReadsAllOfAFolderInsideItsFormerOne(t *testing.T) {
	t.Parallel()
	b := newBed(t, "", "{mode: merge, key: id, updated: at, deletes: remove, source: {table: a.csv, columns: [id, v]}}")
	b.putFiles(map[string]string{"a.csv": "id,v,at\n1,old,2024-03-10\n"})
	b.mustRun()
	b.request.Source.Path = filepath.Join(b.request.Source.Path, "corrected")
	require.NoError(t, os.Mkdir(b.request.Source.Path, 0o700))
	b.putFiles(map[string]string{"a.csv": "id,v,at\n1,new,2024-03-01\n"})
	b.mustRun()
	require.Equal(t, []string{"1|new"}, b.rows())
}

// manyRows has JSON inside its rows, and may end in a total.
func manyRows(count int, total bool) string {
	var text strings.Builder
	text.WriteString("id,made,amount,note\n")
	for id := range count {
		fmt.Fprintf(&text, "%d,%d,2,{\"pin\":\"%060d\"}\n", id, 1709900000+id*10, id)
	}
	if total {
		fmt.Fprintf(&text, "Total,,%d,\n", 2*count)
	}
	return text.String()
}

func gzipped(text string) string {
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func TestARunReadsAFileAtMostTwice(t *testing.T) {
	t.Parallel()
	const rows = 4000
	jobs := map[string]string{
		"replace":              "{mode: replace}",
		"auto":                 "{mode: auto, key: id, deletes: remove}",
		"append":               "{mode: append}",
		"append by time":       "{mode: append, created: made}",
		"merge":                "{mode: merge, key: id, deletes: remove}",
		"merge by update time": "{mode: merge, key: id, updated: made, deletes: remove, reread_days: 7}",
		"window":               "{mode: window, key: id, created: made}",
		"window with no key":   "{mode: window, created: made}",
		"upload":               "{mode: append, created: made, source: {exclude: [pin]}}",
		"upload that replaces": "{mode: replace, overwrite_existing: true}",
	}
	forms := map[string]func(rows int, total bool) string{
		"small.csv": func(rows int, total bool) string { return manyRows(rows/100, total) },
		"large.csv": manyRows,
		"large.gz":  func(rows int, total bool) string { return gzipped(manyRows(rows, total)) },
	}
	for title, job := range jobs {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			for name, content := range forms {
				b := newBed(t, "", job).on("20240310")
				b.edit("{source: {table: " + name + "}}")
				b.putFiles(map[string]string{})
				path := filepath.Join(b.request.Source.Path, name)
				tasks := []engine.Task{engine.Sync, engine.Sync, engine.Scan, engine.Verify}
				if strings.HasPrefix(title, "upload") {
					b.request.Source, tasks = spec.Connection{Name: "shop", Type: spec.Upload, Path: path}, tasks[:3]
				} else if !strings.HasPrefix(title, "append") {
					tasks = append(tasks, engine.Repair)
				}
				for step, task := range tasks {
					// The file grows for the second run, and again for Repair to have work.
					text := content(rows+100*[]int{0, 1, 1, 1, 2}[step], step > 0)
					require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
					b.request.Task = task
					read := b.mustRun().FileBytes
					require.GreaterOrEqual(t, read, int64(len(text)), "%s, step %d", name, step)
					reads := 2
					if strings.HasPrefix(job, "{mode: append") && b.request.Source.Type == spec.Upload && step == 1 {
						reads++ // to find the rows to leave out
					}
					require.LessOrEqual(t, read, int64(reads*len(text)), "%s, step %d", name, step)
				}
			}
		})
	}
}

func TestASecondUploadDownloadsNothing(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"{mode: append}", "{mode: append, created: day}"} {
		b := newBed(t, "", job).on("20240310")
		b.edit("{source: {table: a.csv}}")
		b.request.IndexDir = t.TempDir()
		b.request.Source = spec.Connection{Name: "shop", Type: spec.Upload, Path: filepath.Join(t.TempDir(), "stored")}
		require.NoError(t, os.WriteFile(b.request.Source.Path, []byte("id,price,day\n1,1.50,2024-03-13\n2,2,2024-03-14\n"), 0o600))
		b.mustRun()
		require.NoError(t, os.WriteFile(b.request.Source.Path, []byte("id,price,day\n3,3,2024-03-14\n1,1.5,2024-03-13\n"), 0o600))
		_, err := b.attempt(t.Context())
		require.ErrorContains(t, err, "holds 1 of the 2 rows", job)
		require.NotContains(t, b.seen.String(), "into the row index", job)
	}
}

// undownloadable returns a job whose table cannot be downloaded, since it has a DOUBLE and its project controls downloads.
func undownloadable(t *testing.T) *bed {
	b := newBedOn(t, odpstest.NewOf(t, sandbox.Profile{DownloadControl: true}), "", "{mode: append}").on("20240310")
	b.edit("{source: {table: '*.csv', format: {fields: [{name: n, type: DOUBLE}]}}}")
	b.putFiles(map[string]string{"a.csv": "n\n1\n2\n"})
	b.mustRun()
	return b
}

func TestNothingIsAddedUnaskedToATableThatCannotBeCompared(t *testing.T) {
	t.Parallel()
	b := undownloadable(t)
	b.putFiles(map[string]string{"b.csv": "n\n3\n"})
	require.EqualValues(t, 1, b.mustRun().Written, "its own rows need no download")

	b.request.IndexDir = t.TempDir()
	b.putFiles(map[string]string{"c.csv": "n\n2\n"})
	for _, b.request.Agreed = range [][]string{nil, {engine.OnlyNewRows}} {
		_, err := b.attempt(t.Context())
		require.ErrorContains(t, err, "could not be compared")
		require.ErrorContains(t, err, "GRANT Download")
		require.Len(t, b.rows(), 3)
	}
	b.box.GrantDownload()
	require.Zero(t, b.mustRun().Written)
}

// asReleased makes the job's state what the first format stored of its files, and takes away the hashes of its rows.
func (b *bed) asReleased() {
	var state engine.State
	require.NoError(b.t, json.Unmarshal(b.state, &state))
	now := state.Target
	target := map[string]any{"name": now.Name, "id": now.ID, "created": true, "loaded": now.Loaded, "receipts": now.Journal.Ledger.Receipts}
	released, err := json.Marshal(map[string]any{"table": state.Table, "target": target})
	require.NoError(b.t, err)
	b.state, b.request.IndexDir = released, b.t.TempDir()
}

func TestAReleasedJobGoesOnIfItsTableCannotBeDownloaded(t *testing.T) {
	t.Parallel()
	b := undownloadable(t)
	b.asReleased()
	b.putFiles(map[string]string{"b.csv": "n\n3\n4\n5\n"})
	require.EqualValues(t, 3, b.mustRun().Written)
	require.Contains(t, b.seen.String(), "could not be compared")

	b.putFiles(map[string]string{"c.csv": "n\n5\n6\n7\n"})
	_, err := b.attempt(t.Context())
	require.ErrorContains(t, err, "set equal_rows in the job")
}

func TestAFileInDatedFoldersBelongsToItsDate(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"${yyyy}/${mm}/${dd}/stock.csv", "${yyyy/mm/dd}/stock.csv"} {
		b := newBed(t, "", "{mode: append, source: {table: '"+path+"'}, target: {partition: 'pt=${bizdate}'}}")
		b.putFiles(nil)
		for _, day := range []string{"10", "11"} {
			require.NoError(t, os.MkdirAll(filepath.Join(b.request.Source.Path, "2024/03", day), 0o700))
			b.putFiles(map[string]string{"2024/03/" + day + "/stock.csv": "sku,n\nA,3\n"})
			b.on("202403" + day).mustRun()
		}
		require.Equal(t, []string{"A|3|20240310", "A|3|20240311"}, b.rows(), path)
	}
}

func TestTheLastLineOfADatedLogIsNotLeftForARunThatNeverReadsIt(t *testing.T) {
	t.Parallel()
	for schedule, want := range map[string][]string{"0 2 * * *": {"1", "2"}, "0 * * * *": {"1"}} {
		b := newBed(t, "", "{mode: append, schedule: '"+schedule+"', source: {table: '${bizdate}.log'}}").on("20240310")
		b.putFiles(map[string]string{"20240310.log": "id=1 v=\nid=2 v="})
		b.edit("{source: {columns: [id]}}")
		written := b.request.ScheduledAt
		b.request.ScheduledAt = written.Add(2 * time.Hour)
		require.NoError(t, os.Chtimes(filepath.Join(b.request.Source.Path, "20240310.log"), written, written))
		b.mustRun()
		require.Equal(t, want, b.rows(), schedule)
	}
}

func TestAnUploadWithACorrectedFormatIsNotAddedAgainUnasked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ text, first, second string }{
		"date format": {"id,day\n1,01/02/2024\n2,03/04/2024\n", "{date_format: dd/MM/yyyy}", "{date_format: MM/dd/yyyy}"},
		"null marker": {"id,note\n1,-\n2,-\n", "{}", "{null_marker: '-'}"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, "", "{mode: append, source: {table: a.csv, format: "+c.first+"}}")
			upload := func(at time.Time) {
				path := filepath.Join(t.TempDir(), "upload")
				require.NoError(t, os.WriteFile(path, []byte(c.text), 0o600))
				require.NoError(t, os.Chtimes(path, at, at))
				b.request.Source = spec.Connection{Name: "shop", Type: spec.Upload, Path: path}
			}
			upload(time.Now().Add(-time.Hour))
			b.mustRun()
			upload(time.Now())
			b.edit("{source: {format: " + c.second + "}}")
			_, err := b.attempt(t.Context())
			require.ErrorContains(t, err, engine.AddUncompared)
			require.Len(t, b.rows(), 2)
		})
	}
}
