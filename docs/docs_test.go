package docs_test

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark/ast"
	tableast "github.com/yuin/goldmark/extension/ast"

	"github.com/maxsync/maxsync/i18n"
	"github.com/maxsync/maxsync/manual"
)

const repository = ".."

// englishOnly lists the files that need no translation.
var englishOnly = []string{"docs/architecture.md", "docs/performance.md", "docs/sandbox.md"}

// file is a parsed Markdown file. Its path is relative to the repository.
type file struct {
	path     string
	markdown []byte
	document ast.Node
	sections []manual.Section
}

// files holds the manual, the READMEs and the changelogs, by path.
type files map[string]file

func readFiles(t *testing.T) files {
	all := files{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/zh/*.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, each := range paths {
			markdown, err := os.ReadFile(each)
			require.NoError(t, err)
			name, document := strings.TrimPrefix(each, repository+"/"), manual.Parse(markdown)
			all[name] = file{name, markdown, document, manual.Sections(document, markdown)}
		}
	}
	return all
}

// inEnglish returns the path of the English file for the path of a page or an image in either language.
var inEnglish = strings.NewReplacer("docs/zh/", "docs/", ".zh-CN.", ".").Replace

// inChinese returns the path that the translation of an English page or image has.
func inChinese(english string) string {
	if folder, name := path.Split(english); folder == "docs/" {
		return "docs/zh/" + name
	}
	extension := path.Ext(english)
	return strings.TrimSuffix(english, extension) + ".zh-CN" + extension
}

func exists(name string) bool {
	_, err := os.Stat(filepath.Join(repository, name))
	return err == nil
}

// link is where a link or an image leads. The path is relative to the repository, or is a full address such as https://….
type link struct{ path, anchor string }

func (l link) isExternal() bool { return strings.Contains(l.path, ":") }

func (f file) links() (links []link) {
	for _, node := range manual.Nodes[ast.Node](f.document) {
		var destination []byte
		switch node := node.(type) {
		case *ast.Link:
			destination = node.Destination
		case *ast.Image:
			destination = node.Destination
		default:
			continue
		}
		address, _ := url.PathUnescape(string(destination))
		target, anchor, _ := strings.Cut(address, "#")
		if target == "" {
			target = f.path
		} else if !strings.Contains(target, ":") {
			target = path.Join(path.Dir(f.path), target)
		}
		links = append(links, link{target, anchor})
	}
	return links
}

// heading returns the position of the heading that has an anchor, or -1.
func (f file) heading(anchor string) int {
	return slices.IndexFunc(f.sections, func(section manual.Section) bool { return section.Anchor == anchor })
}

func TestEveryLinkResolves(t *testing.T) {
	all := readFiles(t)
	for _, from := range all {
		for _, to := range from.links() {
			switch {
			case to.isExternal():
			case !exists(to.path):
				t.Errorf("%s links to %s, which does not exist", from.path, to.path)
			case to.anchor != "" && all[to.path].heading(to.anchor) < 0:
				t.Errorf("%s links to %s#%s, but that file has no such heading%s", from.path, to.path, to.anchor, all.suggestAnchor(to))
			}
		}
	}
}

// suggestAnchor helps with a link to a Chinese page that has an English anchor, which works in the console but not on GitHub.
func (all files) suggestAnchor(to link) string {
	position, sections := all[inEnglish(to.path)].heading(to.anchor), all[to.path].sections
	if position < 0 || position >= len(sections) {
		return ""
	}
	return "; write #" + sections[position].Anchor
}

func TestALinkStaysInTheReadersLanguage(t *testing.T) {
	for _, from := range readFiles(t) {
		for _, to := range from.links() {
			wanted := inEnglish(to.path)
			if from.path != inEnglish(from.path) && exists(inChinese(wanted)) {
				wanted = inChinese(wanted)
			}
			switchesLanguage := inEnglish(to.path) == inEnglish(from.path) || path.Base(inEnglish(to.path)) == "README.md"
			if to.path != wanted && exists(to.path) && !switchesLanguage {
				t.Errorf("%s links to %s; link to %s", from.path, to.path, wanted)
			}
		}
	}
}

// comment matches a comment of YAML, the shell or SQL, up to the end of its line.
var comment = regexp.MustCompile(`(?m)(^|[ \t]+)(#|--)( .*)?$`)

// outline lists what a page and its translation must share, one line for each heading, table, example, link and image.
func (all files) outline(f file) (lines []string) {
	for _, node := range manual.Nodes[ast.Node](f.document) {
		switch node := node.(type) {
		case *ast.Heading:
			lines = append(lines, fmt.Sprintf("heading of level %d", node.Level))
		case *tableast.Table:
			lines = append(lines, fmt.Sprintf("table of %d columns and %d rows", len(node.Alignments), node.ChildCount()-1))
		case *ast.FencedCodeBlock:
			code := comment.ReplaceAllString(string(node.Lines().Value(f.markdown)), "")
			lines = append(lines, fmt.Sprintf("example in %q", node.Language(f.markdown)))
			lines = append(lines, strings.Split(code, "\n")...)
		}
	}
	for _, to := range f.links() {
		line := "link to " + inEnglish(to.path)
		if to.anchor != "" && !to.isExternal() {
			line += fmt.Sprintf(", heading %d", all[to.path].heading(to.anchor)+1)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestBothLanguagesAreInStep(t *testing.T) {
	all := readFiles(t)
	for name, page := range all {
		if name != inEnglish(name) {
			assert.True(t, exists(inEnglish(name)), "%s has no English page", name)
		} else if translation, found := all[inChinese(name)]; found {
			if difference := firstDifference(all.outline(page), all.outline(translation)); difference != "" {
				t.Errorf("%s and %s differ %s", name, translation.path, difference)
			}
		} else if !slices.Contains(englishOnly, name) {
			t.Errorf("%s has no translation %s", name, inChinese(name))
		}
	}
}

func firstDifference(english, chinese []string) string {
	english, chinese = append(english, "the end"), append(chinese, "the end")
	for i := range min(len(english), len(chinese)) {
		if english[i] != chinese[i] {
			return fmt.Sprintf("after %q: English has %q, and Chinese has %q", english[max(0, i-3):i], english[i], chinese[i])
		}
	}
	return ""
}

// cellBorder matches a | that divides the cells of a table. Inside a cell, even in code, a | is written \|.
var cellBorder = regexp.MustCompile(`(^|[^\\])\|`)

func TestMarkdownShowsAsItIsWritten(t *testing.T) {
	for name, page := range readFiles(t) {
		if len(page.sections) == 0 || page.sections[0].Level != 1 {
			t.Errorf("%s does not begin with a title", name)
		}
		if len(manual.Nodes[*ast.RawHTML](page.document))+len(manual.Nodes[*ast.HTMLBlock](page.document)) > 0 {
			t.Errorf("%s has raw HTML, which the console leaves out; put <…> in backquotes", name)
		}
		for _, paragraph := range manual.Nodes[*ast.Text](page.document) {
			text := string(page.markdown[paragraph.Segment.Start:min(paragraph.Segment.Stop+1, len(page.markdown))])
			isLeftOver := strings.Contains(string(paragraph.Value(page.markdown)), "*") && strings.Contains(text, "**")
			if isLeftOver && paragraph.Parent().Kind() != ast.KindCodeSpan {
				t.Errorf("%s shows asterisks at %q: write **粗体**。 with the punctuation outside, or put a space after the **", name, text)
			}
		}
		headerBorders := 0
		for line := range strings.Lines(string(page.markdown)) {
			borders := len(cellBorder.FindAllString(line, -1))
			switch {
			case !strings.HasPrefix(line, "| ") && !strings.HasPrefix(line, "|-"):
				headerBorders = 0
			case headerBorders == 0:
				headerBorders = borders
			case borders > headerBorders:
				t.Errorf("%s has a row with more cells than its table, which are not shown: %s", name, line)
			}
		}
	}
}

func readManual(t *testing.T) *manual.Manual {
	pages, err := manual.Read(os.DirFS("."))
	require.NoError(t, err)
	return pages
}

func TestEveryPageIsInTheContentsOnce(t *testing.T) {
	names, err := filepath.Glob("*.md")
	require.NoError(t, err)
	for _, lang := range []i18n.Lang{i18n.English, i18n.Chinese} {
		listed := map[string]int{manual.ContentsPage: 1}
		for _, chapter := range readManual(t).Contents(lang) {
			for _, page := range chapter.Pages {
				listed[page.Name]++
			}
		}
		for _, name := range names {
			if count := listed[manual.PageName(name)]; count != 1 {
				t.Errorf("docs/%s is %d times in the contents for %s", name, count, lang)
			}
		}
	}
}

func TestEveryTopicThatTheProgramLinksToExists(t *testing.T) {
	pages := readManual(t)
	for _, topic := range manual.Topics {
		for _, lang := range []i18n.Lang{i18n.English, i18n.Chinese} {
			page, err := pages.Page(lang, topic.Page())
			if err != nil {
				t.Errorf("manual/topics.go names docs/%s.md, which does not exist", topic.Page())
				break
			}
			var html strings.Builder
			require.NoError(t, page.WriteHTML(&html, func(io.Writer, string, string) error { return nil }))
			_, anchor, hasAnchor := strings.Cut(topic.URL(), "#")
			if hasAnchor && !strings.Contains(html.String(), ` id="`+anchor+`"`) {
				t.Errorf("manual/topics.go names docs/%s.md#%s, which is no heading in %s", topic.Page(), anchor, lang)
			}
		}
	}
}
