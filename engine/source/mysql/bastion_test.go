package mysql_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/source"
	"github.com/maxsync/maxsync/engine/source/sourcetest"
	"github.com/maxsync/maxsync/internal/faultproxy"
	"github.com/maxsync/maxsync/internal/mysqltest"
	"github.com/maxsync/maxsync/internal/sshtest"
)

func TestAReadGoesOnAfterItsBastionIsCut(t *testing.T) {
	const count = 5000
	db := mysqltest.NewDatabase(t)
	db.Exec(t, "CREATE TABLE t (n INT PRIMARY KEY, pad TEXT); INSERT INTO t SELECT n, REPEAT('x', 200) FROM "+mysqltest.Numbers(count))
	bastion, connection := sshtest.New(t, db.Server.Addr()), db.Connection(newYork)
	proxy := faultproxy.NewTCP(bastion.Settings.Address())
	defer proxy.Close()
	connection.SSH = bastion.Settings
	connection.SSH.Port = int(netip.MustParseAddrPort(proxy.Addr()).Port())
	s := open(t, connection)
	query := queryOf(t, s, "t", "n", "pad")

	proxy.CutAfter(400_000)
	var got []string
	require.NoError(t, s.Read(t.Context(), query, source.Range{}, func(row []any) error {
		got = append(got, sourcetest.Line(row[:1]))
		return nil
	}))
	require.Equal(t, numbers(1, count), sorted(got))
	require.EqualValues(t, 2, bastion.Connections.Load())
}
