package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app/uploads"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/models"
)

func TestUploading(t *testing.T) {
	w := newWorld(t, job("orders", "mode: replace"))
	server := w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	const to = " --connection warehouse --table people"
	w.write("a.csv", "id,zip,born\n1,007,01/02/2024\n")
	w.write("renamed.csv", "id,zip,born\r\n1,007,01/02/2024\r\n")
	w.write("b.csv", "born,id\n2024-03-10,2\nsoon,3\n")
	w.write("wrong.csv", "id,price\n4,1.5\n")

	w.expect(1, "upload a.csv"+to, "--date-format: a.csv, line 2: in 01/02/2024")
	w.expect(0, "upload a.csv --date-format dd/MM/yyyy --preview"+to, "`zip` STRING", "2024-02-01")
	w.expect(0, "upload a.csv --date-format dd/MM/yyyy"+to+" --json", `"written":1`)
	w.expect(0, "upload renamed.csv"+to, "The rows of renamed.csv are already loaded", "read as dd/MM/yyyy", "No rows were added.")
	w.expect(1, "upload b.csv --scan"+to, "Rejected row b.csv:3, column born")
	w.expect(1, "upload wrong.csv"+to, "people has no column price")
	w.expect(1, "upload a.csv --replace --partition-by born"+to, "--partition-by: Mode replace")
	w.write("huge.csv", "")
	require.NoError(t, os.Truncate(filepath.Join(w.dir, "huge.csv"), uploads.MaxUploadBytes+1))
	w.expect(1, "upload huge.csv"+to, "at most 10 GiB")
	w.requireIDs("people", "1")
	// A failed upload concerns only the user who sent it, so it does not make the business date incomplete.
	w.expect(1, "upload a.csv --connection warehouse --table others")
	w.expect(0, "status")
	w.write("exported.csv", "id,price,pt\n5,2.5,a\n")
	w.expect(0, "upload wrong.csv --connection warehouse --table parts --partition pt=a")
	w.expect(1, "upload exported.csv --connection warehouse --table parts --partition pt=a", "pt is a partition column of parts")

	// The server dies just after MaxCompute has committed.
	reached, release := w.hold(faultproxy.Commit, faultproxy.After)
	interrupted := w.start("upload b.csv --max-rejects 1" + to)
	w.await(reached)
	require.NoError(t, interrupted.Process.Kill())
	require.NoError(t, server.Process.Kill())
	_ = server.Wait()
	release()
	w.serve(models.Options{})
	w.expect(0, "upload b.csv --max-rejects 1"+to, "already loaded")
	require.NotContains(t, w.expect(0, "logs 9", "interrupted attempt").stdout.String(), "already loaded")
	w.expect(0, "runs --limit 1 --page 2 --json", `"id":9`, `"written":1`)
	w.requireIDs("people", "1 2")

	w.expect(0, "upload wrong.csv --add-columns --replace"+to)
	w.expect(0, "upload a.csv --date-format dd/MM/yyyy"+to)
	w.requireIDs("people", "1 4")
	require.NotContains(t, w.expect(0, "export").stdout.String(), "upload")
	require.Eventually(t, func() bool {
		left, err := os.ReadDir(filepath.Join(w.dir, "data", "uploads"))
		return err == nil && len(left) == 0
	}, patience, 10*time.Millisecond)
}

func TestATablesRulesHoldForLaterUploads(t *testing.T) {
	w := newWorld(t, job("orders", "mode: replace"))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	const to = " --connection warehouse --table people"
	w.write("a.csv", "id,Phone No,card\n1,tel1,card1\n")
	w.expect(1, "upload a.csv --exclude fone"+to, "--exclude: a.csv has no column fone")
	w.expect(1, "upload a.csv --mask fone=hash"+to, "--mask: a.csv has no column fone")
	w.expect(1, "upload a.csv --mask phone_no=hush"+to, "--mask: ")
	w.expect(0, "upload a.csv --mask phone-no=keep:1,0 --exclude card,*secret*"+to)

	// Neither a scan nor a failed load changes the masks that the table remembers.
	w.write("b.csv", "id,phone_no,card\n2,tel2,card2\n")
	w.expect(0, "upload b.csv --scan --mask phone_no=none"+to)
	w.expect(1, "upload b.csv --mask card=none"+to, "people has no column card", "--add-columns")
	w.expect(0, "upload b.csv --add-columns"+to, "as in earlier uploads to this table: card, *secret*, phone-no")
	w.write("c.csv", "id\n3\n")
	w.expect(0, "upload c.csv"+to)
	w.write("d.jsonl", `{"id":4,"PHONE NO":"tel4","more":[{"card":"card4","pin":"pin4","k":1}]}`)
	w.expect(1, "upload d.jsonl --add-columns --exclude pun"+to, "has no column pun")
	w.expect(0, "upload d.jsonl --add-columns --exclude pin"+to)
	w.write("bare.csv", "7,tel7\n")
	w.write("named.csv", "id,tel\n1,tel1\n")
	w.expect(0, "upload named.csv --mask tel=keep:1,0 --connection warehouse --table bare")
	w.expect(0, "upload bare.csv --header=false --preview --connection warehouse --table bare", "t***")
	w.write("e.csv", "id,phone_no\n5,tel5\n")
	w.expect(0, "upload e.csv --mask phone_no=none"+to)
	w.write("f.csv", "id,phone_no,card\n6,tel6,card6\n")
	w.expect(0, "upload f.csv"+to)
	w.requireIDs("people", "1 2 3 4 5 6")
	require.Equal(t, [][]string{
		{"1", "t***", "-"}, {"2", "t***", "-"}, {"3", "-", "-"}, {"4", "t***", `[{"k":1}]`}, {"5", "tel5", "-"},
		{"6", "tel6", "-"},
	},
		w.project.Query(t, "SELECT id, COALESCE(phone_no, '-'), COALESCE(more, '-') FROM people ORDER BY id LIMIT 10"))
}

func TestAnUploadAsksBeforeItDoublesRows(t *testing.T) {
	w := newWorld(t, job("orders", "mode: replace"))
	server := w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	w.expect(0, "backup saved")
	const to = " --connection warehouse --table people"
	w.write("a.csv", "id,v\n1,a\nx,b\n3\n")
	w.expect(1, "upload a.csv --type id=BIGINT --max-rejects 1"+to, "has only 1 field", "Correct the row in the source")
	w.expect(0, "upload a.csv --type id=BIGINT --max-rejects 2"+to)
	w.write("a.csv", "id,v\n1,a\n2,b\n")
	w.expect(0, "upload a.csv --preview"+to, "holds 1 of the 2 rows")
	w.expect(1, "upload a.csv"+to, "Adding all would double those", "--add-changed-files")
	w.write("a-v2.csv", "id;v\r\n1.0;a\r\n")
	w.expect(1, "upload a-v2.csv"+to, "holds 1 of the 1 row of a-v2.csv", "--add-changed-files")
	w.requireIDs("people", "1")
	w.expect(0, "upload a.csv --add-changed-files"+to)
	w.requireIDs("people", "1 1 2")

	server.stop()
	w.rename("data", "lost")
	w.expect(0, "restore saved")
	w.serve(models.Options{})
	w.expect(1, "upload a.csv"+to, "restored from a backup", "--after-restore")
	w.expect(0, "upload a.csv --connection warehouse --table others")
	w.write("b.csv", "id\n4\n")
	w.expect(0, "upload b.csv --after-restore"+to)
	w.write("c.csv", "id\n5\n")
	w.expect(0, "upload c.csv"+to)
	w.requireIDs("people", "1 1 2 4 5")
}
