package apptest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/jobfile"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/odpstest"
	"github.com/maxsync/maxsync/models"
)

// Connected is an Install whose connection shop is a real MySQL database, and whose connection warehouse is the MaxCompute
// sandbox.
type Connected struct {
	*Install
	Shop *mysqltest.Database
}

func NewConnected(t *testing.T) Connected {
	c := Connected{New(t, ""), mysqltest.NewDatabase(t)}
	c.Shop.Exec(t, "CREATE TABLE t (id INT PRIMARY KEY, phone TEXT); INSERT INTO t VALUES (1, 'phone-marker'); CREATE TABLE u LIKE t")
	shop := c.Shop.Connection("UTC")
	shop.Name = "shop"
	_, err := c.Files().Apply(c.Ctx, spec.File{Connections: []spec.Connection{shop, odpstest.New(t).Connection()}})
	require.NoError(t, err)
	return c
}

func (c Connected) EditConnection(name string, edit func(*spec.Connection)) {
	saved, err := c.Connections().Get(c.Ctx, name)
	require.NoError(c.T, err)
	edit(&saved.Spec)
	_, err = c.Connections().Save(c.Ctx, app.ConnectionEdit{Name: name, Version: saved.Version, Definition: saved.Spec})
	require.NoError(c.T, err)
}

func (c Connected) Apply(text string) (jobfile.Applied, error) {
	file, err := spec.ReadFile(strings.NewReader(text))
	require.NoError(c.T, err)
	return c.Files().Apply(c.Ctx, file)
}

func ShopMigration(tables string) string {
	return "migrations: [{name: all, source: {connection: shop, tables: " + tables + `}, target: {connection: warehouse, table: "ods_{table}"}}]`
}

const UsersJob = "jobs: [{name: users, mode: replace, source: {connection: shop, table: t}, target: {connection: warehouse, table: users}}]"

func ShopMigrationWith(tables, more string) string {
	return strings.TrimSuffix(ShopMigration(tables), "}]") + ", " + more + "}]"
}

func (c Connected) Job(name string) models.Job {
	job, err := models.JobByName(c.DB.Read(c.Ctx), name)
	require.NoError(c.T, err)
	return job
}

func (c Connected) Preview(job string) string {
	review, err := c.Jobs().Plan(c.Ctx, job, "")
	require.NoError(c.T, err)
	rows, err := json.Marshal(review.Sample)
	require.NoError(c.T, err)
	return string(rows)
}
