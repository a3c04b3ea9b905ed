package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/aliyun/aliyun-odps-go-sdk/odps"
	"github.com/aliyun/aliyun-odps-go-sdk/odps/account"

	"github.com/maxsync/maxsync/demo/sandbox"
	"github.com/maxsync/maxsync/engine/maxcompute"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
)

// Whether a MaxCompute sandbox discards uploaded rows, to measure the client alone, or stores them.
const (
	discarding = true
	storing    = false
)

// project is the connection to a MaxCompute sandbox, with helpers to run SQL on it and to check its tables.
type project struct{ spec.Connection }

type sandboxSettings struct {
	Dir, Secret string
	Discard     bool
}

func (b *bench) sandboxSettings(discard bool) (sandboxSettings, error) {
	dir, err := os.MkdirTemp(b.dir, "sandbox-")
	return sandboxSettings{dir, rand.Text(), discard}, err
}

func (s sandboxSettings) config() sandbox.Config {
	p := s.at("")
	return sandbox.Config{
		Dir: s.Dir, Discard: s.Discard, Project: p.Project, AccessKeyID: p.AccessKeyID, AccessKeySecret: p.AccessKeySecret,
	}
}

func (s sandboxSettings) at(endpoint string) project {
	return project{spec.Connection{
		Name: "sandbox", Type: spec.MaxCompute, Endpoint: endpoint, Project: "bench", AccessKeyID: "bench", AccessKeySecret: s.Secret,
	}}
}

// servedSandbox runs a sandbox in a child process and prints its endpoint. It stops when standard input closes, which also happens
// if the parent dies.
var servedSandbox = role("sandbox", func(settings sandboxSettings) error {
	server, err := sandbox.Start(settings.config())
	if err != nil {
		return err
	}
	if err = json.NewEncoder(os.Stdout).Encode(server.Endpoint()); err == nil {
		_, err = io.Copy(io.Discard, os.Stdin)
	}
	return errors.Join(err, server.Close())
})

// sandbox starts an empty sandbox in a process of its own.
func (b *bench) sandbox(discard bool) (project, error) {
	settings, err := b.sandboxSettings(discard)
	if err != nil {
		return project{}, err
	}
	command := servedSandbox(settings)
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return project{}, err
	}
	b.cleanup(func() {
		_ = input.Close()
		_ = process.Wait()
	})
	var endpoint string
	if err := json.NewDecoder(output).Decode(&endpoint); err != nil {
		return project{}, fmt.Errorf("start the sandbox: %w", err)
	}
	return settings.at(endpoint), nil
}

func (p project) sdk() *odps.Odps {
	client := odps.NewOdps(account.NewAliyunAccount(p.AccessKeyID, p.AccessKeySecret), p.Endpoint)
	client.SetDefaultProjectName(p.Project)
	return client
}

// sql runs a statement. If each is not nil, it is given the rows of the result.
func (p project) sql(ctx context.Context, statement string, each func(row []value.Value) error) error {
	client, err := maxcompute.Open(p.Connection, maxcompute.Options{})
	if err != nil {
		return err
	}
	instance, err := client.SQL.Exec(ctx, maxcompute.Statement{SQL: statement + ";", FullScan: true})
	if err == nil && each != nil {
		_, err = client.Results.Read(ctx, instance, each)
	}
	return err
}

func (p project) expectRows(ctx context.Context, table string, rows int) error {
	return p.sql(ctx, "SELECT COUNT(*) FROM "+table, func(row []value.Value) error { return expectRows(table, int(row[0].Int), rows) })
}

// createClassic makes a table's target with types that DataX can write.
func (p project) createClassic(ctx context.Context, t table) error {
	columns := t.definitions(func(k kind) string { return k.classic })
	return p.sql(ctx, fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s)", t.name, columns), nil)
}

// filling adds a check to a contender: after each run, its target tables are counted and then emptied, so that no run passes
// because of an earlier run's rows.
func (p project) filling(c contender, tables ...table) contender {
	c.check = func(ctx context.Context) error {
		for _, t := range tables {
			if err := errors.Join(p.expectRows(ctx, t.name, t.rows), p.sql(ctx, "TRUNCATE TABLE "+t.name, nil)); err != nil {
				return err
			}
		}
		return nil
	}
	return c
}

// download returns a table's rows as sorted lines of exact text.
func (p project) download(ctx context.Context, table string) (lines []string, err error) {
	client, err := maxcompute.Open(p.Connection, maxcompute.Options{})
	if err != nil {
		return nil, err
	}
	rows, err := client.Tunnel.OpenTable(ctx, table, nil)
	if err != nil {
		return nil, err
	}
	err = rows.Read(ctx, 0, rows.Rows, func(row []value.Value) error {
		cells := make([]*string, len(row))
		for i, cell := range row {
			cells[i] = rows.Columns[i].Type.Text(cell, time.UTC)
		}
		line, err := json.Marshal(cells)
		lines = append(lines, string(line))
		return err
	})
	slices.Sort(lines)
	return lines, err
}
