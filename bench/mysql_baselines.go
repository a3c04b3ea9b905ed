package main

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps/data"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/datatype"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/tunnel"
	"github.com/go-sql-driver/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/maxsync/maxsync/engine/spec"
)

// baseline describes a table for the reference programs that MaxSync is compared with. The table's keys are 1 to Rows or, with
// HexKeys, evenly spread hexadecimal strings.
type baseline struct {
	Source, Target spec.Connection
	Table          string
	Rows           int
	HexKeys        bool
}

func (b baseline) connector(parseTime bool) (driver.Connector, error) {
	config := mysql.NewConfig()
	config.Addr = net.JoinHostPort(b.Source.Host, strconv.Itoa(b.Source.Port))
	config.User, config.Passwd, config.DBName, config.ParseTime = b.Source.User, b.Source.Password, b.Source.Database, parseTime
	return mysql.NewConnector(config)
}

// eachRange reads the table in as many parallel key ranges as MaxSync uses by default. The queries have parameters, so they use
// MySQL's binary protocol.
func (b baseline) eachRange(read func(number int, query string, after, upTo any) (rows int, err error)) error {
	var group errgroup.Group
	var total atomic.Int64
	bound := func(number int) any {
		if b.HexKeys {
			return string("0123456789abcdefg"[16*number/spec.DefaultParallelism])
		}
		return int64(b.Rows * number / spec.DefaultParallelism)
	}
	for number := range spec.DefaultParallelism {
		group.Go(func() error {
			rows, err := read(number, "SELECT * FROM "+b.Table+" WHERE id > ? AND id <= ?", bound(number), bound(number+1))
			total.Add(int64(rows))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return expectRows(b.Table, int(total.Load()), b.Rows)
}

// bareRead is the lower bound on a copy's time: it reads every row from the MySQL driver and discards it.
var bareRead = role("read", func(b baseline) error {
	connector, err := b.connector(false)
	if err != nil {
		return err
	}
	return b.eachRange(func(_ int, query string, after, upTo any) (int, error) {
		connection, err := connector.Connect(context.Background())
		if err != nil {
			return 0, err
		}
		defer connection.Close()
		statement, err := connection.Prepare(query)
		if err != nil {
			return 0, err
		}
		arguments := []driver.NamedValue{{Ordinal: 1, Value: after}, {Ordinal: 2, Value: upTo}}
		rows, err := statement.(driver.StmtQueryContext).QueryContext(context.Background(), arguments)
		if err != nil {
			return 0, err
		}
		for count, row := 0, make([]driver.Value, len(rows.Columns())); ; count++ {
			if err := rows.Next(row); errors.Is(err, io.EOF) {
				return count, nil
			} else if err != nil {
				return count, err
			}
		}
	})
})

// sdkCopy is the straightforward way to copy a table: database/sql rows into the Alibaba Cloud SDK's record writer, one block for
// each key range.
var sdkCopy = role("sdk", func(b baseline) error {
	connector, err := b.connector(true)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	client := tunnel.NewTunnel(project{b.Target}.sdk())
	session, err := client.CreateUploadSession(b.Target.Project, b.Table, tunnel.SessionCfg.WithSnappyFramedCompressor())
	if err != nil {
		return err
	}
	blocks := make([]int, spec.DefaultParallelism)
	err = b.eachRange(func(number int, query string, after, upTo any) (int, error) {
		rows, err := db.Query(query, after, upTo)
		if err != nil {
			return 0, err
		}
		defer rows.Close()
		blocks[number] = number
		return writeBlock(session, number, rows)
	})
	if err != nil {
		return err
	}
	return session.Commit(blocks)
})

func writeBlock(session *tunnel.UploadSession, block int, rows *sql.Rows) (count int, err error) {
	writer, err := session.OpenRecordWriter(block)
	if err != nil {
		return 0, err
	}
	columns := session.Schema().Columns
	targets, values := make([]any, len(columns)), make([]func() data.Data, len(columns))
	for i, column := range columns {
		targets[i], values[i] = scanTarget(column.Type)
	}
	for record := make(data.Record, len(columns)); rows.Next(); count++ {
		if err := rows.Scan(targets...); err != nil {
			return count, err
		}
		for i, value := range values {
			record[i] = value()
		}
		if err := writer.Write(record); err != nil {
			return count, err
		}
	}
	return count, errors.Join(rows.Err(), writer.Close())
}

func scanTarget(columnType datatype.DataType) (target any, value func() data.Data) {
	switch columnType.ID() {
	case datatype.BIGINT:
		return scanned(func(v int64) data.Data { return data.BigInt(v) })
	case datatype.DOUBLE:
		return scanned(func(v float64) data.Data { return data.Double(v) })
	case datatype.TIMESTAMP_NTZ:
		return scanned(func(v time.Time) data.Data { return data.TimestampNtz(v) })
	case datatype.DECIMAL:
		return scanned(func(v string) data.Data { return data.NewDecimal(12, 2, v) })
	}
	return scanned(func(v string) data.Data { return data.String(v) })
}

func scanned[T any](convert func(T) data.Data) (any, func() data.Data) {
	var v T
	return &v, func() data.Data { return convert(v) }
}

func expectRows(table string, got, want int) error {
	if got != want {
		return fmt.Errorf("%s: %d rows in place of %d", table, got, want)
	}
	return nil
}
