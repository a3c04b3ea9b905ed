package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExecAddsNoDateThatAnEarlierReleaseListed(t *testing.T) {
	w := newWorld(t, job("adds", "mode: append"))
	state := t.TempDir()
	exec := "exec jobs.yaml --state " + state + " --date "
	w.expect(0, exec+"20240310")
	files, _ := filepath.Glob(filepath.Join(state, "*.json"))
	require.Len(t, files, 1)
	var memory map[string]any
	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &memory))
	memory["appended"] = []string{"20240308"}
	data, _ = json.Marshal(memory)
	require.NoError(t, os.WriteFile(files[0], data, 0o600))

	w.expect(1, exec+"20240308", "already added", "--repeat-append")
	w.expect(0, exec+"20240309")
	w.expect(1, exec+"20240308", "already added")
	w.requireIDs("adds", "1 1 2 2 3 3")
}

func TestExecKeepsARowIndexAndAsksBeforeALoss(t *testing.T) {
	w := newWorld(t, job("orders", "mode: merge, deletes: keep"))
	state := t.TempDir()
	exec := "exec jobs.yaml --state " + state
	w.expect(0, exec, "3 added, 0 changed, 0 unchanged")
	require.DirExists(t, filepath.Join(state, "index"))
	w.source.Exec(t, "UPDATE orders SET note = 'quietly' WHERE id = 2; DELETE FROM orders WHERE id = 3")
	w.expect(0, exec, "0 added, 1 changed, 1 unchanged")

	text, err := os.ReadFile(filepath.Join(w.dir, "jobs.yaml"))
	require.NoError(t, err)
	w.write("jobs.yaml", strings.Replace(string(text), "deletes: keep", "deletes: remove", 1))
	w.expect(1, exec, "holds 1 row", "--accept-loss")
	w.expect(0, exec+" --accept-loss", "1 removed")
}
