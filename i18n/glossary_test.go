package i18n

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// glossary maps each Chinese term that translations must not use to the preferred term, which is DataWorks' where it has one.
var glossary = map[string]string{
	"连接":    "数据源",
	"拒绝行":   "脏数据",
	"错误行":   "脏数据",
	"加载":    "同步, or 导入 for a file",
	"全量复制":  "全量同步",
	"同步模式":  "同步方式",
	"同步策略":  "同步方式",
	"日期参数":  "调度参数",
	"回填":    "补数据",
	"工作节点":  "工作进程",
	"吊销":    "撤销",
	"凭据":    "凭证",
	"信任字段":  "可信字段",
	"通配模式":  "通配规则",
	"数据文件夹": "数据存放目录",
	"替身":    "沙箱",
}

// networkConnection matches 连接 in the sense of a network connection, which is allowed. A saved connection is 数据源.
var networkConnection = regexp.MustCompile(`(无法|加密|网络|空闲|数据库|一个)连接|连接(数|中断|被)`)

func TestChineseKeepsToTheGlossary(t *testing.T) {
	texts := map[Format]string{}
	for _, file := range []string{"README.zh-CN.md", "demo/examples.yaml"} {
		content, err := os.ReadFile("../" + file)
		require.NoError(t, err)
		texts[Format(file)] = string(content)
	}
	for _, catalog := range []map[Format]string{texts, chinese()} {
		for english, text := range catalog {
			for old, word := range glossary {
				if strings.Contains(networkConnection.ReplaceAllString(text, ""), old) {
					t.Errorf("%q: write %s, not %s", english, word, old)
				}
			}
		}
	}
}

func TestAWordOfTheGlossaryMeansOneThing(t *testing.T) {
	rejected, connection := regexp.MustCompile(`(?i)\breject`), regexp.MustCompile(`(?i)connect|datasource`)
	for english, text := range chinese() {
		if rejected.MatchString(string(english)) && !strings.Contains(text, "脏数据") {
			t.Errorf("%q: a rejected row is 脏数据", english)
		}
		if strings.Contains(text, "数据源") && !connection.MatchString(string(english)) {
			t.Errorf("%q: 数据源 is a connection; the side that is read is 来源, 源端 or 源表", english)
		}
	}
}
