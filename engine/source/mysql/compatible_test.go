package mysql_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/demo/sample"
	"github.com/maxsync/maxsync/engine/source/mysql"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/engine/spec"
)

// The sample shop's server is not real MySQL. Its EXPLAIN and information_schema give much less information.
func TestAServerThatIsOnlyCompatible(t *testing.T) {
	shop, err := sample.Start(t.Context(), sample.Config{
		Listen: "127.0.0.1:0", Password: "secret", Opened: instant("2024-03-01T00:00:00Z"), Today: instant("2024-03-12T00:00:00Z"),
	})
	require.NoError(t, err)
	t.Cleanup(func() { _ = shop.Close() })
	connection := spec.Connection{
		Type: spec.MySQL, Host: "127.0.0.1", Port: shop.Addr.Port, User: sample.User, Password: "secret",
		Database: sample.Database, Timezone: sample.Zone,
	}
	require.NoError(t, mysql.Test(t.Context(), connection).Err())

	s := open(t, connection)
	tables, err := s.Tables(t.Context(), "")
	require.NoError(t, err)
	require.NotEmpty(t, tables)
	for _, table := range tables {
		query := queryOf(t, s, table.Name.Table)
		require.Equal(t, sorted(lines(t, s, query)), sorted(sourcetest.SplitLines(t, s, query, 3)...), table.Name)
	}

	query := queryOf(t, s, "users", "uid")
	query.Where = "created_at >= 1710000000"
	want := lines(t, s, query)
	require.NotEmpty(t, want)
	for _, query.Where = range []string{"DATE(FROM_UNIXTIME(created_at)) >= '2024-03-10'", "created_at >= UNIX_TIMESTAMP('20240310')"} {
		require.Equal(t, want, lines(t, s, query), query.Where)
	}
	explanation, err := s.Explain(t.Context(), query)
	require.NoError(t, err)
	require.Equal(t, "by_created", explanation.Index)

	connection.Protect = []string{"users.name"}
	require.Equal(t, ".P..", marks(describe(t, open(t, connection), "paid_orders")))
}
