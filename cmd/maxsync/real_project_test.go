package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/capture"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// `make test-real` runs this file's tests against a real MaxCompute project. Otherwise they use a sandbox and a fake chat robot.

const scratchMigration = `
migrations:
  - {name: shop-all, source: {connection: shop, tables: ["*"]}, target: {connection: warehouse, table: "%s_{table}"},
     mode: auto, deletes: remove}
`

// newProjectWorld serves a migration into tables whose names begin with scratch, in the project that -project names.
func newProjectWorld(t *testing.T) (w *world, scratch string) {
	w = &world{shell: newShell(t), source: mysqltest.NewDatabase(t), project: odpstest.Chosen(t, sandbox.Config{})}
	scratch = w.project.Scratch(t)
	w.patience = time.Hour
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "ALIBABA_CLOUD_") || strings.HasPrefix(variable, "MAXSYNC_CREDENTIALS_HOSTS=") {
			w.env = append(w.env, variable)
		}
	}
	w.source.Exec(t, `CREATE TABLE orders (id INT PRIMARY KEY, note TEXT COMMENT '备注', total DECIMAL(8,2), created_at INT, updated_at INT);
		INSERT INTO orders VALUES (1, '订单', 1.25, 1710000000, 1710000000), (2, 'b', 2.5, 1710100000, 1710100000),
			(3, NULL, 4, 1710100000, 1710100000);
		CREATE TABLE tags (id INT, tag TEXT); INSERT INTO tags VALUES (1, 'a')`)
	shop := w.source.Connection("Asia/Shanghai")
	shop.Name = "shop"
	connections, err := spec.YAML(spec.File{Connections: []spec.Connection{shop, w.project.Connection()}})
	require.NoError(t, err)
	w.write("jobs.yaml", connections+fmt.Sprintf(scratchMigration, scratch))
	w.serve(models.Options{})
	w.expect(0, "apply -f jobs.yaml")
	return w, scratch
}

func (w *world) requireLines(file string, want ...string) {
	w.t.Helper()
	text, err := os.ReadFile(filepath.Join(w.dir, file))
	require.NoError(w.t, err)
	require.ElementsMatch(w.t, want, slices.DeleteFunc(strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n"),
		func(line string) bool { return line == "" }))
}

func TestInAProjectTheDoctorFindsNoFault(t *testing.T) {
	t.Parallel()
	w, _ := newProjectWorld(t)
	t.Log(w.expect(0, "doctor --connection warehouse", " 0 failed.").stdout.String())
}

func TestInAProjectAMigrationIsLoadedQueriedAndDownloaded(t *testing.T) {
	t.Parallel()
	w, scratch := newProjectWorld(t)
	orders := scratch + "_orders"
	w.expect(0, "run shop-all --wait")
	w.requireIDs(orders, "1 2 3")
	w.source.Exec(t, "DELETE FROM orders WHERE id = 2; UPDATE orders SET total = 5 WHERE id = 3; INSERT INTO orders VALUES (4, 'd', 0.01, 1710200000, 1710200000)")
	w.expect(0, "run shop-all --wait")
	w.expect(0, "verify shop-all", "2 of 2 succeeded")

	w.expect(0, "query --full-scan --output sum.csv SELECT(COUNT(*))AS`n`,SUM(total)AS`total`FROM`"+orders+"`")
	w.requireLines("sum.csv", "n,total", "3,6.26")
	w.expect(0, "catalog refresh")
	w.expect(0, "catalog show "+orders, "备注")
	w.expect(0, "catalog preview "+orders+" pt=20240310", "订单")
	w.expect(0, "catalog download "+orders+" orders.csv")
	w.requireLines("orders.csv", "id,note,total,created_at,updated_at,pt",
		"1,订单,1.25,1710000000,1710000000,20240310", "3,,5,1710100000,1710100000,20240311", "4,d,0.01,1710200000,1710200000,20240312")
}

func TestInAProjectFilesAreUploadedOnce(t *testing.T) {
	t.Parallel()
	w, scratch := newProjectWorld(t)
	to := " --connection warehouse --table " + scratch
	w.write("a.csv", "id,zip,born\n1,007,2024-02-01\n")
	w.write("b.csv", "id,zip,born,price\n2,100000,1990-12-31,1.5\n")
	w.expect(0, "upload a.csv"+to)
	w.expect(0, "upload a.csv"+to, "already loaded")
	w.expect(0, "upload b.csv --add-columns"+to)
	require.ElementsMatch(t, [][]string{
		{"1", "007", "2024-02-01", odpstest.Null}, {"2", "100000", "1990-12-31", "1.5"},
	}, w.project.Query(t, "SELECT * FROM "+scratch))
}

func TestInAProjectARobotGetsATestAlert(t *testing.T) {
	t.Parallel()
	var received capture.Output
	own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&received, r.Body)
		_, _ = io.WriteString(w, `{"errcode":0}`)
	}))
	defer own.Close()
	w := &world{shell: newShell(t)}
	robot := odpstest.RealRobot()
	w.serve(models.Options{})
	w.env = append(w.env, "MAXSYNC_ALERT_URL="+cmp.Or(robot.URL, own.URL), "MAXSYNC_ALERT_SECRET="+robot.Secret)
	w.expect(0, "alerts add robot --kind "+cmp.Or(robot.Kind, "dingtalk"))
	w.expect(0, "alerts test robot")
	if robot.URL == "" {
		require.Contains(t, received.String(), "MaxSync")
	}
}
