package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/manual"
)

func TestManualPrintsInTheUsersLanguage(t *testing.T) {
	for _, c := range []struct {
		lang, line, want string
		exitCode         int
	}{
		{"en", "manual", "many-jobs", 0},
		{"zh-CN", "manual", "批量操作", 0},
		{"zh-CN", "manual alerts.md#topics", "# 告警\n\n", 0},
		{"zh-CN", "manual architecture", "# Architecture", 0},
		{"en", "manual api --json", `"markdown":"# API`, 0},
		{"en", "manual nonsense", "The manual has no page nonsense. maxsync manual lists the pages.", 1},
	} {
		t.Setenv("MAXSYNC_LANG", c.lang)
		var output strings.Builder
		assert.Equal(t, c.exitCode, execute(t.Context(), strings.Fields(c.line), &output, &output), c.line)
		assert.Contains(t, output.String(), c.want, c.line)
	}
}

func TestAFailureNamesThePageThatHelps(t *testing.T) {
	badKey := &fault.Error{Kind: fault.Invalid, Fields: []fault.Field{{Path: "jobs[a].mdoe"}}}
	for _, c := range []struct {
		command   string
		concluded bool
		problem   *fault.Error
		want      manual.Topic
	}{
		{"run", true, &fault.Error{Kind: fault.Login}, manual.RunFailed},
		{"run", false, &fault.Error{Kind: fault.Network}, manual.Topic{}},
		{"verify", true, &fault.Error{Kind: fault.Data}, manual.WrongNumber},
		{"verify", true, &fault.Error{Kind: fault.Network}, manual.RunFailed},
		{"apply", false, badKey, manual.JobFiles},
		{"apply", false, &fault.Error{Kind: fault.Consent, Code: app.Repoint}, manual.Repointing},
		{"jobs", false, &fault.Error{Kind: fault.Unauthorized}, manual.Tokens},
	} {
		invocation := &cli{commandName: c.command, concluded: c.concluded}
		require.Equal(t, c.want, invocation.topicOf(c.problem), "%+v", c)
	}
}
