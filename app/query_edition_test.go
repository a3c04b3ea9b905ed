package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/models"
)

func TestAQueryRunsInItsProjectsEditionUnlessItSetsAnother(t *testing.T) {
	c := newCatalogued(t)
	const sql = "SELECT CAST(1 AS TINYINT)"
	for settings, want := range map[string]models.Status{"": models.Failed, "SET odps.sql.type.system.odps2 = true;\n": models.Succeeded} {
		query, err := c.Queries().Start(c.admin, QueryRequest{SQL: settings + sql})
		require.NoError(t, err)
		query, err = c.Queries().Get(c.admin, query.ID, time.Minute)
		require.NoError(t, err)
		require.Equal(t, want, query.Status, query.Error)
	}
	_, err := c.Queries().Start(c.admin, QueryRequest{SQL: "SET odps.sql.hive.compatible=true; SET odps.sql.allow.fullscan=true; " + sql})
	requireKind(t, fault.Invalid, err)
}
