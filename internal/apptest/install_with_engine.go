package apptest

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/engine"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// Loading is a Connected whose jobs are run by the real engine, on a table of four orders over two days.
type Loading struct {
	Connected
	Project *odpstest.Project
}

func NewLoading(t *testing.T, file string) Loading {
	l := Loading{Connected{New(t, ""), mysqltest.NewDatabase(t)}, odpstest.New(t)}
	l.Shop.Exec(t, `CREATE TABLE orders (id INT PRIMARY KEY, status INT, created_at DATETIME, updated_at DATETIME);
		INSERT INTO orders VALUES (1, 0, '2024-03-09 10:00', '2024-03-09 10:00'), (2, 0, '2024-03-09 11:00', '2024-03-09 11:00'),
			(3, 0, '2024-03-10 10:00', '2024-03-10 10:00'), (4, 0, '2024-03-10 11:00', '2024-03-10 11:00')`)
	shop := l.Shop.Connection("UTC")
	shop.Name = "shop"
	_, err := l.Files().Apply(l.Ctx, spec.File{Connections: []spec.Connection{shop, l.Project.Connection()}})
	require.NoError(t, err)
	_, err = l.Apply(file)
	require.NoError(t, err)
	return l
}

func OrdersJob(settings string) string {
	return "jobs: [{name: orders, source: {connection: shop, table: orders}, target: {connection: warehouse, table: ods_orders}, " + settings + "}]"
}

func OrdersMigration(settings string) string {
	return `migrations: [{name: all, source: {connection: shop, tables: [orders]}, target: {connection: warehouse, table: "ods_{table}"}, ` + settings + "}]"
}

func (l Loading) RunExpecting(job string, request app.RunRequest, want models.Status) models.Run {
	l.T.Helper()
	l.Outcomes.Store(job, engine.Run)
	l.Advance(2 * time.Second)
	started, err := l.Runs().Start(l.Ctx, job, request)
	require.NoError(l.T, err)
	l.WaitIdle(0)
	run, err := l.Runs().Get(l.Ctx, started[0].ID)
	require.NoError(l.T, err)
	require.Equal(l.T, want, run.Status, "%v", run.Error)
	return run
}

func (l Loading) IDs() string {
	return fmt.Sprint(l.Project.Query(l.T, "SELECT id FROM ods_orders WHERE pt <> '' ORDER BY id LIMIT 9"))
}
