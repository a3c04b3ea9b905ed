package main

import (
	"sync/atomic"
	"time"

	"github.com/maxsync/maxsync/demo/sandbox"
)

// metered is a MaxCompute sandbox that runs inside this process, so that its uploads and SQL can be counted and timed.
type metered struct {
	project
	server    *sandbox.Server
	submitted atomic.Int64
}

func (b *bench) meteredSandbox() (*metered, error) {
	settings, err := b.sandboxSettings(storing)
	if err != nil {
		return nil, err
	}
	m, config := &metered{}, settings.config()
	config.OnStatement = func(string) { m.submitted.Add(1) }
	if m.server, err = sandbox.Start(config); err != nil {
		return nil, err
	}
	m.project = settings.at(m.server.Endpoint())
	return m, nil
}

// cost is the MaxCompute work that one run caused. bytesRead is uncompressed, as MaxCompute bills it.
type cost struct {
	rowsUploaded, bytesUploaded, bytesRead, rowsWritten int64
	instances                                           int
	// sqlSeconds is how long any SQL instance was running.
	sqlSeconds float64
	// read and written hold the target's partitions that SQL read and rewrote.
	read, written map[string]bool
	// downloads counts the Tunnel sessions that read the target.
	downloads int
}

func (m *metered) costOf(target string, work func() error) (cost, error) {
	before, stopTimer := m.server.Stats(), m.timeSQL()
	err := work()
	c := cost{sqlSeconds: stopTimer().Seconds(), read: map[string]bool{}, written: map[string]bool{}}
	after := m.server.Stats()
	for name, table := range after.Tables {
		c.rowsUploaded += table.RowsUploaded - before.Tables[name].RowsUploaded
		c.bytesUploaded += table.BytesUploaded - before.Tables[name].BytesUploaded
	}
	c.downloads = after.Tables[target].DownloadSessions - before.Tables[target].DownloadSessions
	note := func(noted map[string]bool, table string, partitions []string) {
		for _, partition := range partitions {
			if table == target {
				noted[partition] = true
			}
		}
	}
	for _, statement := range after.Statements[len(before.Statements):] {
		c.instances++
		for _, read := range statement.Reads {
			c.bytesRead += read.Bytes
			note(c.read, read.Table, read.Partitions)
		}
		for _, write := range statement.Writes {
			c.rowsWritten += write.Rows
			note(c.written, write.Table, write.Partitions)
		}
	}
	return c, err
}

// timeSQL starts measuring how long any SQL statement is running. It polls, because the sandbox, like MaxCompute, reports an
// instance's times only in whole seconds.
func (m *metered) timeSQL() (stop func() time.Duration) {
	const interval = 5 * time.Millisecond
	stopped, total := make(chan struct{}), make(chan time.Duration)
	go func() {
		var running time.Duration
		for last := time.Now(); ; last = time.Now() {
			select {
			case <-stopped:
				total <- running
				return
			case <-time.After(interval):
			}
			if int(m.submitted.Load()) > len(m.server.Stats().Statements) {
				running += time.Since(last)
			}
		}
	}()
	return func() time.Duration {
		close(stopped)
		return <-total
	}
}

// untouchedReads counts needless reads of the target: partitions that SQL read although none of their rows changed, plus Tunnel
// downloads.
func (c cost) untouchedReads(changed map[string]bool) int {
	reads := c.downloads
	for partition := range c.read {
		if !changed[partition] {
			reads++
		}
	}
	return reads
}
