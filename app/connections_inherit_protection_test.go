package app

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/engine/spec"
)

func TestWhichConnectionsReadOneSource(t *testing.T) {
	mysql := func(host string, port int, database string) spec.Connection {
		return spec.Connection{Type: spec.MySQL, Host: host, Port: port, Database: database}
	}
	folder := func(path string) spec.Connection { return spec.Connection{Type: spec.Folder, Path: path} }
	for _, c := range []struct {
		a, b spec.Connection
		same bool
	}{
		{mysql("DB.example.", 0, "shop"), mysql("db.example", 3306, "crm"), true},
		{mysql("localhost", 0, "shop"), mysql("::1", 0, "crm"), true},
		{mysql("primary", 0, "shop"), mysql("replica", 0, "Shop"), true},
		{mysql("db", 3306, "shop"), mysql("db", 3307, "crm"), false},
		{folder("/var/log/"), folder("/var/log/shop"), true},
		{folder("/"), folder("/var"), true},
		{folder("/var/log"), folder("/var/logs"), false},
	} {
		require.Equal(t, []bool{c.same, c.same}, []bool{sameSource(c.a, c.b), sameSource(c.b, c.a)}, "%v", c)
	}
}
