package manual

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	tableast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// ExampleWriter writes the HTML of a fenced example. The language is the word after the fence, such as "yaml".
type ExampleWriter func(w io.Writer, language, code string) error

// WriteHTML renders the page without its title, which the console shows in its own heading. Raw HTML in the page is left out.
func (p *Page) WriteHTML(w io.Writer, writeExample ExampleWriter) error {
	document := Parse(p.Markdown)
	p.rewriteLinks(document)
	blocks := &blockRenderer{page: p, writeExample: writeExample}
	const beforeGoldmarksOwn = 1
	markdown := goldmark.New(
		goldmark.WithExtensions(tables),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(blocks, beforeGoldmarksOwn))),
	)
	return markdown.Renderer().Render(w, p.Markdown, document)
}

// rewriteLinks turns the paths of files, which work in a clone or a release archive, into addresses of the console.
func (p *Page) rewriteLinks(document ast.Node) {
	for _, image := range Nodes[*ast.Image](document) {
		image.Destination = []byte(path.Join(Path, path.Dir(p.file), string(image.Destination)))
		linkToFullSize(image)
	}
	for _, link := range Nodes[*ast.Link](document) {
		file, anchor, _ := strings.Cut(string(link.Destination), "#")
		target := path.Join(path.Dir(p.file), file)
		switch {
		case file == "" || path.IsAbs(file) || strings.Contains(file, ":"):
			// An anchor of this page, or a full address, works as it is written.
		case strings.HasPrefix(target, "../"):
			// The program embeds only the docs folder, so a file such as ../deploy/compose.yaml has no address.
			unlink(link)
		case PageName(target) == p.Name && target != p.file:
			// The console has its own switch of language, so the link to the page's translation is left out.
			link.Parent().RemoveChild(link.Parent(), link)
		default:
			link.Destination = []byte(address(PageName(target), anchor))
		}
	}
}

// linkToFullSize lets a reader open a screenshot that a small screen has shrunk.
func linkToFullSize(image *ast.Image) {
	link := ast.NewLink()
	link.Destination = image.Destination
	image.Parent().ReplaceChild(image.Parent(), image, link)
	link.AppendChild(link, image)
}

// unlink replaces a link with the link's text.
func unlink(link *ast.Link) {
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
}

// blockRenderer writes the headings, tables and examples of one page with the console's markup.
type blockRenderer struct {
	page         *Page
	writeExample ExampleWriter
	// headingsSeen counts the headings rendered so far, so it is the index of the next heading in page.Sections.
	headingsSeen int
}

func (r *blockRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindHeading, r.heading)
	registry.Register(ast.KindFencedCodeBlock, r.example)
	registry.Register(tableast.KindTable, r.table)
}

func (r *blockRenderer) heading(w util.BufWriter, markdown []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	// A heading inside a list or a quotation begins no section, and is shown as ordinary text.
	if node.Parent().Kind() != ast.KindDocument {
		return ast.WalkContinue, nil
	}
	section := r.page.Sections[r.headingsSeen]
	r.headingsSeen++
	if section.translatedAnchor != "" && section.translatedAnchor != section.Anchor {
		fmt.Fprintf(w, `<span id="%s"></span>`, section.translatedAnchor)
	}
	if section.Level == 1 {
		fmt.Fprintf(w, `<span id="%s"></span>`, section.Anchor)
	} else {
		title := util.EscapeHTML([]byte(plainText(node, markdown)))
		fmt.Fprintf(w, `<h%d id="%s"><a href="#%[2]s">%s</a></h%[1]d>`, section.Level, section.Anchor, title)
	}
	return ast.WalkSkipChildren, nil
}

func (r *blockRenderer) example(w util.BufWriter, markdown []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	language := node.(*ast.FencedCodeBlock).Language(markdown)
	code := strings.TrimRight(string(node.Lines().Value(markdown)), "\n")
	return ast.WalkContinue, r.writeExample(w, string(language), code)
}

// table puts a table in a box that the keyboard can scroll, named after the table's section.
func (r *blockRenderer) table(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		fmt.Fprint(w, "</table></div>")
		return ast.WalkContinue, nil
	}
	var label []byte
	if r.headingsSeen > 0 {
		label = util.EscapeHTML([]byte(r.page.Sections[r.headingsSeen-1].Title))
	}
	fmt.Fprintf(w, `<div class="table-responsive" tabindex="0" role="group" aria-label="%s"><table class="table">`, label)
	return ast.WalkContinue, nil
}
