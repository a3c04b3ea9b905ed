package manual

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

func sampleManual(t *testing.T) *Manual {
	files := fstest.MapFS{}
	for name, markdown := range map[string]string{
		"README.md":    "# Manual\n\n## Tasks\n\n[Runs](runs.md), [Inside](inside.md)\n",
		"zh/README.md": "# 手册\n\n## 操作\n\n[运行](runs.md)、[内部](../inside.md)\n",
		"inside.md":    "# Inside\n\nFor contributors.\n",
		"runs.md":      "# Runs\n\nA backfill fills dates.\n\n## Backfill\n\nSet `max_rejects`.\n\n## Backfill\n",
		"zh/runs.md": "# 运行\n\n[English](../runs.md)\n\n[内部](../inside.md#inside) [目录](README.md) [示例](../../deploy/compose.yaml)\n\n" +
			"![图](../images/run.png)\n\n<script>alert(1)</script>\n\n[点我](javascript:alert(1))\n\n" +
			"## 补数据\n\n任务的运行失败后，Binlog 可能过期。\n\n```sh\nmaxsync run\n```\n\n## 补数据\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(markdown)}
	}
	pages, err := Read(files)
	require.NoError(t, err)
	return pages
}

func TestAPageIsRenderedForTheConsole(t *testing.T) {
	page, err := sampleManual(t).Page(i18n.Chinese, "runs")
	require.NoError(t, err)
	var html strings.Builder
	require.NoError(t, page.WriteHTML(&html, func(w io.Writer, language, code string) error {
		_, err := fmt.Fprintf(w, "[%s: %s]", language, code)
		return err
	}))
	for _, wanted := range []string{
		`<a href="/manual/inside#inside">内部</a> <a href="/manual">目录</a> 示例`,
		`<a href="/manual/images/run.png"><img src="/manual/images/run.png" alt="图"></a>`,
		`<span id="backfill"></span><h2 id="补数据">`,
		`<span id="backfill-1"></span><h2 id="补数据-1">`,
		"[sh: maxsync run]",
	} {
		assert.Contains(t, html.String(), wanted)
	}
	for _, unwanted := range []string{"<script", "javascript:", "<h1", "English"} {
		assert.NotContains(t, html.String(), unwanted)
	}
}

func TestAPageWithNoTranslationIsInEnglish(t *testing.T) {
	pages := sampleManual(t)
	listed := pages.Contents(i18n.Chinese)[0].Pages
	require.Equal(t, []string{"运行", "Inside"}, []string{listed[0].Title, listed[1].Title})
	_, err := pages.Page(i18n.Chinese, "zh/runs")
	require.True(t, fault.Is(err, fault.NotFound))
}

func TestSearch(t *testing.T) {
	pages := sampleManual(t)
	for _, c := range []struct {
		name, query string
		lang        i18n.Lang
		want        string
	}{
		{"a heading ranks first", "BACKFILL", i18n.English, "/manual/runs#backfill /manual/runs#backfill-1 /manual/runs"},
		{"every word must occur", "backfill max_rejects", i18n.English, "/manual/runs#backfill"},
		{"Chinese beside English", "binlog过期", i18n.Chinese, "/manual/runs#补数据"},
		{"a Chinese phrase that no page has as written", "任务运行失败", i18n.Chinese, "/manual/runs#补数据"},
		{"unrelated Chinese", "天气预报", i18n.Chinese, ""},
		{"only punctuation", `(*[\`, i18n.English, ""},
	} {
		var found []string
		for _, result := range pages.Search(c.lang, c.query) {
			found = append(found, result.URL)
		}
		assert.Equal(t, c.want, strings.Join(found, " "), c.name)
	}
	require.Contains(t, pages.Search(i18n.Chinese, "binlog")[0].Excerpt, Fragment{Text: "Binlog", Matched: true})
}
