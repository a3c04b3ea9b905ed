package i18n

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func read(t *testing.T, stored string) (text Text) {
	require.NoError(t, json.Unmarshal([]byte(stored), &text))
	return text
}

func write(t *testing.T, text Text) string {
	data, err := json.Marshal(text)
	require.NoError(t, err)
	return string(data)
}

func TestTextSurvivesStorage(t *testing.T) {
	for want, text := range map[string]Text{
		"1 row of 100%":        New("%d {row|rows} of 100%%", 1),
		"12,345 rows in 12345": New("%d {row|rows} in %s", 12345, 12345),
		"b then a":             New("%[2]s then %[1]s", "a", "b"),
		"got %s {a|b}":         New("got %s", "%s {a|b}"),
		"outer inner x":        New("outer %s", New("inner %s", "x")),
		"${bizdate}":           New("${bizdate}"),
		"50%d":                 Raw("50%d"),
		"timeout, key, x":      Settings([]string{"timeout", "key", "x"}),
		"timeout":              Settings([]string{"timeout"}),
		"":                     New("%s", ""),
	} {
		back := read(t, write(t, text))
		require.Equal(t, want, back.String())
		for _, lang := range []Lang{English, Chinese} {
			require.Equal(t, text.In(lang), back.In(lang))
			require.Equal(t, text.Labelled(lang), back.Labelled(lang))
		}
		require.Equal(t, text.Pattern(), back.Pattern())
		require.Equal(t, write(t, text), write(t, back))
	}
}

func TestAStoredSentenceNeedsNoCatalog(t *testing.T) {
	stored := write(t, New("There is no job named %s.", "orders"))
	require.JSONEq(t, `{"text": "There is no job named orders.", "zh": "没有名为 orders 的任务。", "pattern": "`+read(t, stored).Pattern()+`"}`, stored)

	reworded := read(t, `{"text": ["Said no more: ", {"setting": "timeout"}], "zh": ["不再说：", {"setting": "timeout"}], "pattern": "a"}`)
	require.Equal(t, "Said no more: timeout", reworded.String())
	require.Equal(t, "第 7 行：不再说：“超时时间”", New("Line %s: %s", 7, reworded).Labelled(Chinese))
}

func TestASentenceOfTheFirstReleasesReadsAsItDid(t *testing.T) {
	text := read(t, `{"text": "Mode auto chose merge. It has a key, and at tells when a row last changed, so only changes are merged.",
		"format": "Mode auto chose %s. %s", "args": ["merge", {
			"text": "It has a key, and at tells when a row last changed, so only changes are merged.",
			"format": "It has a key, and %s tells when a row last changed, so only changes are merged.", "args": ["at"]}]}`)
	const chinese = "auto 模式选择了 merge。有主键，且 at 记录了每行的最后更新时间，因此只合并变更。"
	require.Equal(t, chinese, text.In(Chinese))
	require.Equal(t, chinese, read(t, write(t, text)).In(Chinese))
	require.Equal(t, "比对", read(t, `{"text": "Compare"}`).In(Chinese))
}

func TestAPatternIgnoresValues(t *testing.T) {
	require.Equal(t, New("a %s", New("b %s", 1)).Pattern(), New("a %s", read(t, write(t, New("b %s", 2)))).Pattern())
	require.NotEqual(t, New("a %s", New("b")).Pattern(), New("a %s", New("c")).Pattern())
}

func TestValuesCanBeChangedWithoutTheWords(t *testing.T) {
	text := New("a %s %s", "a", New("a %s", "ab"))
	require.Equal(t, "a A a AB", text.WithValues(strings.ToUpper).String())
	require.Equal(t, "a a a ab", text.String())
	require.Equal(t, "A A A AB", read(t, write(t, text)).WithValues(strings.ToUpper).String())
}

func TestASettingGoesByKeyOrByLabel(t *testing.T) {
	for setting, want := range map[Setting][2]string{
		"timeout":              {"timeout", "“Time limit”"},
		"date_format":          {"date_format", "“Date format”"},
		"source.columns[2].as": {"source.columns[2].as", "“Columns”"},
		"source.mask.a=b":      {"source.mask.a=b", "“Rules that mask columns: a=b”"},
		"mode=window":          {"window", "“Incremental by time”"},
		"created.unit=yyyymm":  {"yyyymm", "yyyymm"},
		"--add-columns":        {"--add-columns", "“A column that the table lacks”"},
		"password_env":         {"password_env", "“Variable that holds the password” (password_env in a job file)"},
	} {
		text := New("%s", setting)
		require.Equal(t, want, [2]string{text.In(English), text.Labelled(English)})
	}
	require.Equal(t, "timeout 有变更。", New("%s changes.", Setting("timeout")).In(Chinese))
	require.Equal(t, "“超时时间”有变更。", New("%s changes.", Setting("timeout")).Labelled(Chinese))
}

func TestOnlySentencesAreTranslated(t *testing.T) {
	require.Equal(t, "此项必填。", New("This is required.").In(Chinese))
	require.Equal(t, "This is required.", Raw("This is required.").In(Chinese))
}

func TestMatch(t *testing.T) {
	require.Equal(t, Chinese, Match("", "zh-CN,zh;q=0.9,en;q=0.8"))
	require.Equal(t, Chinese, Match("zh-TW"))
	require.Equal(t, English, Match("en", "zh-CN"))
	require.Equal(t, English, Match("de"))
}
