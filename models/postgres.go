package models

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const postgresPoolSize = 8

func (db *DB) openPostgres(ctx context.Context, options Options) error {
	config, err := pgxpool.ParseConfig(options.URL)
	if err != nil || !strings.HasPrefix(options.URL, "postgres") {
		// Leave out the parser's error, which may quote the password.
		return fault.New(fault.Invalid, "Write the database's address as postgres://user:password@host:5432/name.")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	// A process that freezes inside a transaction must not hold up the others.
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = "20s"
	// Do not cache query plans: a plan that was made while a table was small would still be used after the table has grown.
	config.ConnConfig.RuntimeParams["plan_cache_mode"] = "force_custom_plan"

	db.pool = stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(readTimesInUTC))
	readers := stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(readTimesInUTC))
	db.closers = append(db.closers, db.pool.Close, readers.Close)
	db.pool.SetMaxOpenConns(postgresPoolSize)
	db.pool.SetMaxIdleConns(postgresPoolSize)
	readers.SetMaxOpenConns(postgresPoolSize)
	readers.SetMaxIdleConns(postgresPoolSize)
	if err := db.pool.PingContext(ctx); err != nil {
		return fault.New(fault.Network, "MaxSync cannot open its PostgreSQL database.").
			WithFix("Check the address, user and password in %s, and that the database exists.", i18n.Setting("--database")).WithCause(err)
	}
	if db.listener, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return err
	}
	db.closers = append(db.closers, func() error { db.listener.Close(); return nil })
	if db.write, err = db.openGORM(postgres.New(postgres.Config{Conn: db.pool})); err != nil {
		return err
	}
	db.read, err = db.openGORM(postgres.New(postgres.Config{Conn: readers}))
	return err
}

func readTimesInUTC(_ context.Context, conn *pgx.Conn) error {
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})
	return nil
}
