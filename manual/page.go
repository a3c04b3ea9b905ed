package manual

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/maxsync/maxsync/i18n"
)

// Page is one page of the manual in one language.
type Page struct {
	Name, Title string
	Lang        i18n.Lang
	Markdown    []byte
	// Sections has an entry for each heading, in order. The first heading is the page's title.
	Sections []Section
	// file is the page's path in the docs folder, to which the page's links are relative.
	file string
}

// Section is a heading with the text that follows it, up to the next heading.
type Section struct {
	Level int
	Title string
	// Anchor is the id that GitHub gives the heading.
	Anchor string
	// translatedAnchor is the Anchor of the same heading in the other language. A served page has both ids, so one link
	// works for readers of either language.
	translatedAnchor string
	plainText        string
	linkedPages      []string
}

// URL returns the address at which the console serves the page.
func (p *Page) URL() string { return address(p.Name, "") }

// tables aligns cells with an attribute, because the console's content security policy forbids inline styles.
var tables = extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))

var parser = goldmark.New(goldmark.WithExtensions(tables)).Parser()

// Parse returns the syntax tree of a Markdown file.
func Parse(markdown []byte) ast.Node { return parser.Parse(text.NewReader(markdown)) }

// Nodes returns the nodes of type T in a syntax tree, in the order in which they are written.
func Nodes[T ast.Node](root ast.Node) (found []T) {
	if node, matches := root.(T); matches {
		found = append(found, node)
	}
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		found = append(found, Nodes[T](child)...)
	}
	return found
}

func newPage(file string, lang i18n.Lang, markdown []byte) *Page {
	page := &Page{Name: PageName(file), Lang: lang, Markdown: markdown, file: file}
	document := Parse(markdown)
	page.Sections = Sections(document, markdown)
	if len(page.Sections) > 0 {
		page.Title = page.Sections[0].Title
	}
	return page
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// Sections divides a parsed file at its headings. Text before the first heading belongs to no section.
func Sections(document ast.Node, markdown []byte) (sections []Section) {
	anchorUses := map[string]int{}
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, isHeading := block.(*ast.Heading); isHeading {
			title := plainText(heading, markdown)
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
			anchorUses[anchor]++
			if earlier := anchorUses[anchor] - 1; earlier > 0 {
				anchor += "-" + strconv.Itoa(earlier)
			}
			sections = append(sections, Section{Level: heading.Level, Title: title, Anchor: anchor})
		} else if len(sections) > 0 {
			sections[len(sections)-1].add(block, markdown)
		}
	}
	return sections
}

func (s *Section) add(block ast.Node, markdown []byte) {
	s.plainText = strings.TrimSpace(s.plainText + " " + plainText(block, markdown))
	for _, link := range Nodes[*ast.Link](block) {
		if file, _, _ := strings.Cut(string(link.Destination), "#"); path.Ext(file) == ".md" {
			s.linkedPages = append(s.linkedPages, PageName(file))
		}
	}
}

// plainText returns the words of a node on one line, without Markdown's marks.
func plainText(root ast.Node, markdown []byte) string {
	var out strings.Builder
	for _, node := range Nodes[ast.Node](root) {
		if node.Type() == ast.TypeBlock {
			out.WriteByte(' ')
		}
		switch node := node.(type) {
		case *ast.Text:
			out.Write(util.UnescapePunctuations(node.Value(markdown)))
			if node.SoftLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.FencedCodeBlock:
			out.Write(node.Lines().Value(markdown))
		}
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// shareAnchors pairs the headings of a page and its translation by position, and gives each heading the anchor of its pair.
func shareAnchors(english, chinese *Page) {
	for i := range min(len(english.Sections), len(chinese.Sections)) {
		english.Sections[i].translatedAnchor = chinese.Sections[i].Anchor
		chinese.Sections[i].translatedAnchor = english.Sections[i].Anchor
	}
}
