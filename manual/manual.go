// Package manual reads the user's manual from Markdown files, renders its pages as HTML, and searches them.
//
// An English page is NAME.md, and its Chinese translation is zh/NAME.md. The two have the same headings in the same order.
package manual

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/maxsync/maxsync/docs"
	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

const (
	// Path is the address at which the console serves the manual.
	Path = "/manual"
	// ContentsPage is the name of the page that lists all other pages.
	ContentsPage = "README"
)

// folders says which folder holds the pages of each language.
var folders = map[i18n.Lang]string{i18n.English: ".", i18n.Chinese: "zh"}

// Manual is every page in both languages. It is safe for concurrent use.
type Manual struct {
	pages map[i18n.Lang]map[string]*Page
}

// Embedded returns the manual that is built into the program. It parses the pages when it is first called.
var Embedded = sync.OnceValue(func() *Manual {
	embedded, err := Read(docs.Files)
	if err != nil {
		panic(err) // Reading an embedded file cannot fail.
	}
	return embedded
})

// Read parses the pages in files, which is laid out as the docs folder is.
func Read(files fs.FS) (*Manual, error) {
	m := &Manual{pages: map[i18n.Lang]map[string]*Page{}}
	for lang, folder := range folders {
		m.pages[lang] = map[string]*Page{}
		names, err := fs.Glob(files, path.Join(folder, "*.md"))
		if err != nil {
			return nil, err
		}
		for _, file := range names {
			markdown, err := fs.ReadFile(files, file)
			if err != nil {
				return nil, err
			}
			page := newPage(file, lang, markdown)
			m.pages[lang][page.Name] = page
		}
	}
	for name, chinese := range m.pages[i18n.Chinese] {
		if english, found := m.pages[i18n.English][name]; found {
			shareAnchors(english, chinese)
		}
	}
	return m, nil
}

// Page returns a page in the reader's language, or in English if the page has no translation.
func (m *Manual) Page(lang i18n.Lang, name string) (*Page, error) {
	for _, each := range []i18n.Lang{lang, i18n.English} {
		if page, found := m.pages[each][name]; found {
			return page, nil
		}
	}
	return nil, fault.New(fault.NotFound, "The manual has no page %s.", name)
}

// Chapter is a group of pages in the contents, such as the tasks.
type Chapter struct {
	Title string
	Pages []*Page
}

// Contents returns a chapter for each second-level heading of the contents page, with the pages that are linked below the heading.
func (m *Manual) Contents(lang i18n.Lang) (chapters []Chapter) {
	contents, err := m.Page(lang, ContentsPage)
	if err != nil {
		return nil
	}
	for _, section := range contents.Sections {
		if section.Level != 2 {
			continue
		}
		chapter := Chapter{Title: section.Title}
		for _, name := range section.linkedPages {
			if page, err := m.Page(lang, name); err == nil {
				chapter.Pages = append(chapter.Pages, page)
			}
		}
		chapters = append(chapters, chapter)
	}
	return chapters
}

// PageName returns the name of the page that a file holds: "api" for both api.md and zh/api.md.
func PageName(file string) string { return strings.TrimSuffix(path.Base(file), ".md") }

// address returns where the console serves a page. The anchor may be empty.
func address(page, anchor string) string {
	served := Path
	if page != ContentsPage {
		served += "/" + page
	}
	if anchor != "" {
		served += "#" + anchor
	}
	return served
}
