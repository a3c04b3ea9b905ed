package engine_test

import "github.com/maxsync/maxsync/internal/pgtest"

func (s step) arrangePostgres(b *bed) {
	if s.Postgres == "" {
		return
	}
	if b.pg == nil {
		b.pg = pgtest.NewDatabase(b.t)
		b.request.Source = b.pg.Connection("Asia/Shanghai")
	}
	b.pg.Exec(b.t, s.Postgres)
}
